"""Whatever an item holds is drawn in every variant and spoken in the description, or the card is refused clearly."""

import re
import tempfile
import tomllib

import pytest
from browser import chromium_page
from drawing import LONG_FAIL, LONG_PASS, SETTINGS, VARIANTS, define, draw
from hypothesis import given, settings
from hypothesis import strategies as st
from specimens import BLOCKS, ENGLISH, KOREAN, TOKEN, matrix, specimen
from support import SVG, Project


def squeezed(text):
    return "".join(text.split())


def shares_words(block):
    return block["type"] == "scatter" or any("series" in item for item in block.get("items", []))


def assert_nothing_lost(project):
    values, blocks = list(project.values().items()), tomllib.loads(project.read("cards/c.toml"))["block"]
    scopes = tuple(f"block{at}." for at, block in enumerate(blocks, 1) if block["type"] == "scope")
    sharing = tuple(f"block{at}." for at, block in enumerate(blocks, 1) if shares_words(block))
    for variant in VARIANTS:
        svg, drawn = project.svg("c" + variant), {}
        for text in svg.iter(SVG + "text"):
            drawn[text.get("data-value")] = drawn.get(text.get("data-value"), "") + squeezed(text.text)
        described = squeezed(svg.find(SVG + "desc").text)
        for index, (id, text) in enumerate(values):
            if (
                id.endswith((".x", ".y"))
                or not squeezed(text)
                or (id.startswith(scopes) and text in ("true", "false", "GAP"))
            ):
                continue  # Points are drawn as a line, and a scope's groups say the rest.
            assert squeezed(text) in described, id
            if str(index) not in drawn and id.startswith(sharing):
                # A group's label and an axis's unit are written once, and a list's points need no count.
                assert id.endswith(".count") or squeezed(text) in squeezed("".join(svg.itertext())).replace(
                    described, ""
                )
                continue
            assert str(index) in drawn, (variant, id)
            assert not drawn[str(index)].replace(squeezed(text), ""), (variant, id)


@pytest.mark.parametrize("kind", BLOCKS)
def test_a_block_loses_nothing_with_one_three_or_thirty_items(project, kind):
    draw(project, *(specimen(kind, count) for count in (1, 3, 31)))
    assert_nothing_lost(project)
    project.ok("verify", "cards/c.narrow.dark.svg")


@pytest.mark.parametrize(
    "contract", ["material = 20\ntext = 16", "contrast = 7", "width = 480", "width = 1200", "material = 0\ntext = 0"]
)
def test_every_block_meets_a_changed_contract(project, contract):
    blocks = [specimen(kind, 3) for kind in BLOCKS]
    assert_nothing_lost(draw(project, *blocks, matrix(3, 5), settings=f"{SETTINGS}[contract]\n{contract}\n"))


def test_a_number_too_long_for_a_phone_is_refused_and_never_broken(project):
    block = {"type": "table", "items": [{"label": "n", "value": 10**40}]}
    result = define(project, block).run("build", "--format", "json")
    assert (result.code, result.rules) == (1, {"overflow"})
    assert str(10**40) in draw(project, block, settings="").texts()


WORDS = [
    *KOREAN.split(),
    *ENGLISH.split(),
    TOKEN,
    "가나다라" * 20,
    "R&D",
    '"quoted"',
    "🚀",
    "0x43",
    "a->b",
    "\n",
    "W" * 30,
]
ORDINARY = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
ANY_TEXT = st.text(max_size=20) | st.text(st.characters(max_codepoint=0x36F), max_size=60)
FIGURES = st.none() | st.integers(-(10**15), 10**15) | st.floats(-1e9, 1e9).map(lambda number: round(number, 4))
ANY_NUMBER = st.none() | st.integers(-(10**50), 10**50) | st.floats()
VERDICTS = st.sampled_from([True, False, None, LONG_PASS, LONG_FAIL, "timeout"])


@st.composite
def blocks(draw, words, numbers):
    words = words.filter(lambda text: not text.startswith("{{ "))
    kind = draw(st.sampled_from(BLOCKS))
    if kind == "note":
        return {"type": kind, "text": draw(words)}
    common = {"label": words, "value": numbers | words, "unit": words, "note": words, "verdict": VERDICTS}

    def item(without=(), **required):
        optional = {key: value for key, value in common.items() if key not in (*required, *without)}
        return st.fixed_dictionaries(required, optional=optional)

    size, block = draw(st.integers(1, 7)), {"type": kind}
    series = st.lists(numbers, min_size=size, max_size=size)
    cells = st.lists(numbers | words | item(), min_size=size, max_size=size)
    one = {
        "gate": item(verdict=VERDICTS),
        "scope": item(value=VERDICTS),
        "bars": item(value=numbers)
        | item(value=numbers, series=words)
        | item(["verdict"], value=numbers, max=numbers, at_least=numbers, at_most=numbers),
        "lineage": item(["verdict"], gates=st.lists(item(verdict=VERDICTS), max_size=5)) | item(),
        "line": item(x=st.lists(numbers.filter(lambda x: x is not None), min_size=size, max_size=size), y=series),
        "scatter": item(x=series, y=series) | item(x=numbers, y=numbers),
        "histogram": item(x=series),
        "table": item(["value"], label=words, cells=series | cells),
    }.get(kind, item())
    if kind == "table" and draw(st.booleans()):
        block["columns"] = draw(st.lists(words | item(), min_size=size + 1, max_size=size + 1))
    return block | {"items": draw(st.lists(one, min_size=1, max_size=5))}


@settings(max_examples=settings.default.max_examples * 3 // 5)
@given(blocks(ORDINARY, FIGURES))
def test_ordinary_text_and_numbers_are_never_refused(block):
    with tempfile.TemporaryDirectory() as folder:
        assert_nothing_lost(draw(Project(folder), block))


@settings(max_examples=settings.default.max_examples * 2 // 5)
@given(blocks(ANY_TEXT, ANY_NUMBER))
def test_any_text_and_number_is_drawn_whole_or_refused_clearly(block):
    with tempfile.TemporaryDirectory() as folder:
        project = define(Project(folder), block)
        result = project.run("build", "--format", "json")
        if result.code == 0:
            assert_nothing_lost(project)
        for finding in result.findings:
            assert re.search("no font has|right-to-left|too wide|can be drawn|not a position", finding["message"])


_MEASURE = """() => [...document.querySelectorAll('text')].map(text => {
  const ink = text.previousElementSibling.getBoundingClientRect();
  const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
  return [text.textContent, text.hasAttribute('data-material'), size, ink.left, ink.top, ink.right, ink.bottom];
})"""


def test_chromium_finds_every_block_within_the_contract(project):
    draw(project, *(specimen(kind, 3) for kind in BLOCKS), matrix(3, 5))
    with chromium_page() as page:
        for variant, width in zip(VARIANTS, (720, 720, 324, 324), strict=True):
            card = project.read(f"cards/c{variant}.svg")
            page.set_content(f"<style>body{{margin:0}}svg{{width:{width}px;height:auto}}</style>{card}")
            height, texts = float(project.svg("c" + variant).get("height")), page.evaluate(_MEASURE)
            assert len(texts) > 150
            for at, (text, material, size, left, top, right, bottom) in enumerate(texts):
                assert size >= (16 if material else 12) - 0.01, text
                assert 8 <= left < right <= width - 8, text
                assert 0 < top < bottom < height, text
                assert not [o for o in texts[:at] if o[3] < right and left < o[5] and o[4] < bottom and top < o[6]]
