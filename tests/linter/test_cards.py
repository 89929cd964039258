"""Typeset cards: exact fonts, attributes only, and nothing carried over from one card to the next."""

import random
import subprocess
import sys

import pytest
from linter.figures import figure, findings, rules, token

from evicard.base.findings import CheckFailed
from evicard.definitions.settings import Contract
from evicard.linter.svg import located_findings
from evicard.linter.text.reader import TextReader
from evicard.typeset.shaping import bundled_fonts

CARD = {"contract": Contract(width=600), "fonts": bundled_fonts()}
AFRESH = '<defs><set attributeName="opacity"/></defs>'
"""An animation anywhere makes the linter read every element afresh, and lay out every text in full."""


def test_text_may_reach_the_edge_exactly_and_no_further():
    reach = bundled_fonts().face(True, False, True).lines["검사 11/43"].ink[2] * 20 / 1000
    text = token('x="%s" font-weight="700" font-variant="tabular-nums"', "검사 11/43")
    assert rules(text % (600 - reach), **CARD) == set()
    assert rules(text % (600.1 - reach), **CARD) == {"overflow"}


@pytest.mark.parametrize("content", ["4 3", "  4    3 ", "4 <tspan>3</tspan>", "4<tspan> 3</tspan>"])
def test_spaces_take_the_room_that_they_have_in_the_outlines(content):
    start = 600 - bundled_fonts().face(False, False, False).lines["4 3"].ink[2] * 20 / 1000
    assert rules(token(f'x="{start}"', content), **CARD) == set()
    assert rules(token(f'x="{start + 0.1}"', content), **CARD) == {"overflow"}


def test_a_pill_with_a_tick_passes_until_the_text_leaves_it():
    pill = '<rect x="70" y="80" width="%d" height="26" rx="13" fill="#0b7a43"/><circle cx="84" cy="93" r="8"/>'
    tick = '<path d="M80 93l3 3l5-6" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round"/>'
    assert rules(pill % 90 + tick + token('fill="#fff"', "PASS"), **CARD) == set()
    assert rules(pill % 70 + tick + token('fill="#fff"', "PASS"), **CARD) == {"contrast"}


def test_only_marks_make_text_material():
    footer = '<text x="9" y="190" font-size="12">2026</text>'
    assert rules(footer, **CARD) == set()
    assert rules(f'<g data-material="true">{footer}</g>', **CARD) == {"size"}


@pytest.mark.parametrize(
    "extra", ["<style/>", '<g style="fill:red"/>', "<script/>", "<foreignObject/>", '<g onload="f()"/>']
)
def test_a_card_is_attributes_only(extra):
    assert rules(token(), **CARD) == set()
    for _ in range(2):  # The second time, the card's graphics states are cached.
        assert rules(token() + extra, **CARD) == {"unverifiable"}


def test_a_missing_glyph_is_raised():
    with pytest.raises(CheckFailed) as raised:
        findings(token("", "\u0e01"), **CARD)
    assert raised.value.findings[0].rule == "glyph"


def random_card(choose: random.Random) -> str:
    def element() -> str:
        x, y, fill = choose.choice((20, 60, 560)), choose.choice((40, 50, 120)), choose.choice(("#111", "#eee"))
        if choose.random() < 0.3:
            return f'<rect x="{x - 9}" y="{y - 24}" width="90" height="36" rx="18" fill="{fill}"/>'
        look = f'font-size="{choose.choice((11, 16))}" text-anchor="{choose.choice(("start", "end"))}" fill="{fill}"'
        return f'<text x="{x}" y="{y}" {look}>{choose.choice(("43", "도구 99개", " a  b"))}</text>'

    group = choose.choice(("", 'transform="translate(9 9)"', 'opacity=".5"', 'data-material="true"'))
    return f"{element()}\n<g {group}>{element()}\n{element()}</g>\n{element()}"


def test_what_is_remembered_from_other_cards_changes_no_finding():
    choose = random.Random(0)
    for _ in range(500):
        body = random_card(choose)
        assert findings(body, **CARD) == findings(body + AFRESH, **CARD)


@pytest.mark.parametrize(
    "look",
    [
        *('letter-spacing="9"', 'word-spacing="9"', 'baseline-shift="9"', 'dominant-baseline="hanging"'),
        *('direction="rtl"', 'font-variant="small-caps"', 'stroke="#000" stroke-width="2"', 'fill="none"'),
        *('transform="skewX(9)"', 'transform="skewY(9)"', 'transform="rotate(180 300 100)"', 'transform="scale("'),
        *('font-size-adjust="0.1"', 'writing-mode="tb"', 'style="text-transform:uppercase"'),
    ],
)
def test_text_that_is_more_than_a_plain_line_is_laid_out_in_full(look):
    def boxed(attributes: str, extra: str = ""):
        source = figure(token(f'font-size="9" {attributes}', "43 ms") + extra)
        return located_findings(source, CARD["contract"], "", CARD["fonts"])

    assert boxed(look) == boxed(look, AFRESH) != boxed("")


def test_a_line_break_in_a_card_is_a_space():
    assert findings(token('x="590"', "4\n3"), **CARD) == findings(token('x="590"', "4 3"), **CARD) != []


def test_only_text_that_is_not_a_plain_line_needs_the_layout(monkeypatch):
    read = []
    monkeypatch.setattr(TextReader, "read", lambda _, element, state: read.append(element.text))
    findings(token('fill="#012"', "plain") + token('dx="1"', "moved"), **CARD)
    assert read == ["moved"]


def test_a_link_is_followed_in_the_file_that_has_it():
    clipped = '<clipPath id="c"><rect width="%d" height="200"/></clipPath>' + token('clip-path="url(#c)"')
    assert [rules(clipped % width, **CARD) for width in (300, 110, 300)] == [set(), {"clipped"}, set()]


def test_linting_a_card_imports_no_css_library():
    program = (
        "import sys; from evicard.linter.svg import lint_svg; from evicard.definitions.settings import Contract;"
        "from evicard.typeset.shaping import bundled_fonts;"
        "print(lint_svg(sys.stdin.buffer.read(), Contract(), '', fonts=bundled_fonts()),"
        "{'tinycss2', 'cssselect2', 'resvg_py'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], input=figure(token())).strip() == b"[] set()"
