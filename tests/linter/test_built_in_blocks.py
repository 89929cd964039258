"""Chromium confirms the font contract on the outlines of every built-in block."""

from io import BytesIO
from itertools import combinations

import pytest
from browser import chromium_page
from drawing import draw
from PIL import Image, ImageChops
from specimens import BLOCKS, specimen

from evicard.base.colour import contrast

SCALE = 2
OUTLINES = "g:has(+ text)"
MEASURE = """groups => groups.map(group => {
  const { left, top, right, bottom } = group.getBoundingClientRect(), text = group.nextElementSibling;
  const fill = getComputedStyle(group).fill.match(/\\d+/g).map(Number), material = !!text.closest("[data-material]");
  return { box: [left, top, right, bottom], size: group.getScreenCTM().a * 1000, fill, material,
    text: text.textContent };
})"""


@pytest.fixture(scope="module")
def page():
    with chromium_page(SCALE) as page:
        yield page


def breaches(page, svg: str, width: int) -> set[tuple[str, str]]:
    def shot(css: str) -> Image.Image:
        page.set_content(f"<style>body{{margin:0}} svg{{width:{width}px;height:auto}} {css}</style>{svg}")
        return Image.open(BytesIO(page.locator("svg").screenshot(omit_background=True))).convert("RGBA")

    alone = shot(f"svg *{{visibility:hidden}} {OUTLINES}, {OUTLINES} *, defs *{{visibility:visible}}")
    bare, whole = shot(f"{OUTLINES}{{opacity:0}}"), shot("")
    solid = alone.getchannel("A").point(lambda alpha: 255 if alpha == 255 else 0)
    changed = ImageChops.multiply(ImageChops.difference(whole, alone).convert("L"), solid)
    texts, found = page.eval_on_selector_all(OUTLINES, MEASURE), set()
    assert len(texts) == svg.count("<text ")
    for text in texts:
        box = tuple(round(edge * SCALE) for edge in text["box"])
        papers = [colour for _, colour in bare.crop(box).getcolors(1 << 16)]
        tests = {
            "size": text["size"] < (16 if text["material"] else 12) - 0.01,
            "overflow": min(box) < 0 or box[2] > whole.width or box[3] > whole.height,
            "contrast": any(paper[3] < 255 or contrast(unit(text["fill"]), unit(paper)) < 4.5 for paper in papers),
            "covered": changed.crop(box).getextrema()[1] > 2,
        }
        found |= {(rule, text["text"]) for rule, failed in tests.items() if failed}
    return found | {("overlap", one["text"]) for one, other in combinations(texts, 2) if meet(one["box"], other["box"])}


def unit(colour) -> tuple[float, float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255, 1


def meet(one: list[float], other: list[float]) -> bool:
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


@pytest.mark.parametrize("kind", BLOCKS)
def test_a_block_holds_when_light_and_wide_and_when_dark_and_narrow(page, project, kind):
    draw(project, specimen(kind, 4))
    assert breaches(page, project.read("cards/c.svg"), 720) == set()
    assert breaches(page, project.read("cards/c.narrow.dark.svg"), 324) == set()


def test_the_browser_sees_a_card_that_is_shrunk_and_painted_over(page, project):
    svg = draw(project, specimen("tiles", 1)).read("cards/c.svg")
    spoilt = svg.replace("</svg>", '<rect width="99" height="99" fill="#555"/></svg>')
    assert {rule for rule, _ in breaches(page, spoilt, 600)} == {"size", "contrast", "covered"}
