import re
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evicard.base.findings import CheckFailed
from evicard.typeset.shaping import bundled_fonts
from evicard.typeset.wrapping import wrap

FACE = bundled_fonts().face()


def glyphs(text):
    return re.findall(rb"#\0(\w+)", FACE.lines[text].uses)


@pytest.mark.parametrize("text", ["0x43", "a->b", "1/2", "!=", "fi", "--flag", "(c)", "12:30"])
def test_each_character_is_drawn_as_itself(text):
    assert glyphs(text) == [glyph for character in text for glyph in glyphs(character)]


@pytest.mark.parametrize("word", ["AVATAR", "747", "07:41", "a74f"])
def test_every_kind_of_word_is_kerned(word):
    assert FACE.lines[word].advance < sum(FACE.lines[letter].advance for letter in word)


def test_tabular_digits_have_one_width():
    tabular = bundled_fonts().face(False, False, True)
    assert tabular.lines["111"].advance == tabular.lines["808"].advance == tabular.lines["747"].advance
    assert FACE.lines["111"].advance < FACE.lines["808"].advance


def test_fallback_fonts_supply_signs_and_emoji():
    assert [key[:1] for key in glyphs("a∧😀")] == [b"R", b"M", b"E"]


@pytest.mark.parametrize(
    ("text", "ems", "lines"),
    [
        ("검증을 통과하지 못했다", 7, ["검증을 통과하지", "못했다"]),
        ("PASS_EXPERIMENTAL_INTEGRATION", 12, ["PASS_EXPERIMENTAL_", "INTEGRATION"]),
        ("가" * 80, 26, ["가" * 30, "가" * 30, "가" * 20]),
        ("latency=-12,345.678e-9", 8, ["latency=", "-12,345.678e-9"]),
        ("こんにちは。さようなら", 6, ["こんにちは。", "さようなら"]),
        ("it took 767 ms.", 5.5, ["it took", "767 ms."]),
        ("it took 767 msgs", 5.5, ["it took 767", "msgs"]),
        ("a\n\nb\tc", 9, ["a", "", "b c"]),
    ],
)
def test_where_lines_break(text, ems, lines):
    assert wrap(text, FACE, ems * 1000) == lines


def test_a_number_too_wide_for_its_place_is_refused_not_broken():
    with pytest.raises(CheckFailed, match="too wide"):
        wrap("1" * 40, FACE, 5000)


@given(
    st.lists(
        st.text("가나다라ab_/.-", min_size=1, max_size=40) | st.from_regex(r"[0-9]{1,3}\.[0-9]{2}%", fullmatch=True)
    ),
    st.integers(5, 30),
)
def test_wrapping_loses_nothing_overflows_nowhere_and_breaks_no_number(words, ems):
    text = " ".join(words)
    lines = wrap(text, FACE, ems * 1000)
    assert "".join("".join(lines).split()) == "".join(words)
    assert all(FACE.lines[line].advance <= ems * 1000 for line in lines)
    assert re.findall(r"[0-9][0-9.]+%", "\n".join(lines)) == re.findall(r"[0-9][0-9.]+%", text)


def test_the_renderers_draw_a_card_alike_with_no_fonts(case_study):
    import subprocess

    import resvg_py
    from browser import chromium_page, picture
    from PIL import Image, ImageChops, ImageFilter
    from tools import require_tool

    svg = case_study.read("cards/lineage.svg")
    librsvg = subprocess.run(
        [require_tool("rsvg-convert"), "-b", "white"], input=svg.encode(), capture_output=True, check=True
    )
    resvg = resvg_py.svg_to_bytes(svg_string=svg, background="#fff", skip_system_fonts=True)
    with chromium_page() as page:
        pictures = [
            picture(page, svg.encode(), 720),
            Image.open(BytesIO(librsvg.stdout)),
            Image.open(BytesIO(bytes(resvg))),
        ]
    browser, *others = (one.convert("L").filter(ImageFilter.BoxBlur(1)) for one in pictures)
    assert browser.crop((30, 28, 140, 62)).getextrema()[0] < 60
    assert all(ImageChops.difference(browser, other).getextrema()[1] < 48 for other in others)
