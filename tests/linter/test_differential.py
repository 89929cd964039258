"""The linter against Chromium's pixels, on composed figures. EVICARD_DIFFERENTIAL sets how many."""

import os
import re
from collections import Counter
from pathlib import Path

import pytest
from browser import chromium_page
from linter.compose import FAMILIES, TOKEN, Figure

from evicard.definitions.settings import Contract
from evicard.linter.svg import lint_svg

COUNT = int(os.environ.get("EVICARD_DIFFERENTIAL", "200"))
FIRST = int(os.environ.get("EVICARD_DIFFERENTIAL_SEED", "0"))
CONTRACT = Contract(width=600, material=12, text=0)
MEASURE = Path(__file__).with_name("measure.js").read_text()
PAGES = {"light": [255, 255, 255], "dark": [13, 17, 23]}

BARE = (
    "*{visibility:hidden;opacity:1;clip-path:none;mask:none;filter:none;background:none;mix-blend-mode:normal}"
    "svg:not(:root){overflow:visible}symbol{overflow:visible}%s{visibility:visible;fill:#000;fill-opacity:1;stroke:none}"
)
"""Shows one selection alone, in solid black."""
MARK = "[data-material]"
AFAR = "#all{transform:scale(.5);transform-origin:center}"
"""Brings what lies off the canvas into view."""


def restyled(svg: str, css: str) -> str:
    """The rules are made important, and more specific than any of the figure's own."""
    strong = css.replace("{", ":not(#a#a#a){").replace(";", "!important;").replace("}", "!important}")
    return svg.replace("</style>", f"{strong}</style>", 1)


def variants(svg: str, tight: str, hollow: bool) -> dict[str, str]:
    # A stroke under the glyphs is their background, and one with no fill is the glyphs.
    halo = re.search('paint-order(:|=")stroke', svg) and not hollow
    far, loose = (restyled(each, BARE % MARK + AFAR) for each in (svg, svg.replace(tight, "")))
    unpainted = "{fill:transparent}" if halo else "{fill:transparent;stroke:none}"
    outlined = MARK + "{fill:none;stroke:#000}" if hollow else ""
    return {
        "whole": svg,
        "without": restyled(svg, MARK + unpainted),
        "alone": restyled(svg, BARE % MARK + outlined),
        "others": restyled(svg, BARE % ".o"),
        "far": far,
        "dot": loose.replace(TOKEN, "●"),
    } | ({"loose": loose} if tight else {})


class Chromium:
    def __init__(self, page) -> None:
        self._page, self._dots = page, {}

    def measure(self, svg: str, tight: str, scheme: str, pages: list[list[int]], hollow: bool = False) -> dict:
        self._page.emulate_media(color_scheme=scheme)
        return self._page.evaluate(MEASURE, {"variants": variants(svg, tight, hollow), "pages": pages})

    def dot(self, svg: str, family: str) -> dict:
        """The spread of the probe's round glyph at 100 px in this font, from which any other size follows."""
        bold, italic = "font-weight" in svg, "font-style" in svg
        key = family, bold, italic
        if key not in self._dots:
            font = f'font-family="{family}"'
            if bold:
                font += ' font-weight="bold"'
            if italic:
                font += ' font-style="italic"'
            text = f'<g id="all"><text x="200" y="160" font-size="100" {font} data-material="true">{TOKEN}</text></g>'
            probe = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 240"><style></style>{text}</svg>'
            self._dots[key] = self.measure(probe, "", "light", [PAGES["light"]])["dot"]
        return self._dots[key]

    def judge(self, figure: Figure) -> tuple[set[str], float | None]:
        """What is wrong beyond the error of measuring, and the token's size where the probe can tell it."""
        schemes = {"light": [*PAGES.values()]}
        if "prefers-color-scheme" in figure.svg:
            schemes = {scheme: [page] for scheme, page in PAGES.items()}
        wrong, size = set(), None
        for scheme, pages in schemes.items():
            seen = self.measure(figure.svg, figure.tight, scheme, pages, figure.hollow)
            if not (seen["far"] and seen["dot"] and seen.get("contrast")):
                return {"unseen"}, None
            unit = self.dot(figure.svg, figure.family)
            least, most = (100 * seen["dot"][axis] / unit[axis] for axis in ("least", "most"))
            is_round = unit["most"] < 1.015 * unit["least"]
            wrong |= faults(seen, least if is_round else most, most, figure.tight)
            size = least if is_round and "Glyphs" not in figure.tight and "overflow" not in wrong else None
        return wrong, size


def faults(seen: dict, least: float, most: float, tight: str) -> set[str]:
    x, y, width, height = seen["far"]["box"]
    quarter, loose = seen["height"] / 4, seen.get("loose") or seen["far"]
    squeezed = "Glyphs" in tight
    tests = {
        "size": min(least, most * seen["far"]["area"] / loose["area"] if squeezed else least) < 12 * 0.98,
        "overflow": x + 2 < 149.6
        or x + width - 3 > 450.4
        or y + 2 < quarter - 0.4
        or y + height - 3 > 3 * quarter + 0.4,
        "faint": seen["contrast"] < 4.5 * 0.97,
        "overlap": seen["collisions"] > 8 or (not squeezed and seen["far"]["most"] < 0.7 * loose["most"]),
    }
    return {name for name, failed in tests.items() if failed}


def linted_size(svg: str) -> float | None:
    findings = lint_svg(svg.encode(), Contract(width=600, material=1000, text=0), "")
    return next(
        (float(re.search(r"is ([\d.]+) px", each.message)[1]) for each in findings if each.rule == "size"), None
    )


@pytest.fixture(scope="module")
def chromium():
    with chromium_page() as page:
        yield Chromium(page)


@pytest.mark.parametrize(
    ("change", "wrong"),
    [
        ("", set()),
        ('transform="scale(.5)"', {"size"}),
        ('dx="470"', {"overflow"}),
        ('fill-opacity=".3"', {"faint"}),
        ('dy="50"', {"overlap", "faint"}),
        ('display="none"', {"unseen"}),
        ('class="dusk"', {"faint"}),
    ],
)
def test_the_browser_probe_sees_each_kind_of_fault(chromium, change, wrong):
    figure = Figure(0)
    figure.family, figure.tight, figure.hollow = FAMILIES[0], "", False
    figure.svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 240" font-family="sans-serif" font-size="20">'
        "<style>@media (prefers-color-scheme:dark){.dusk{fill:#ddd}}</style>"
        '<rect width="600" height="240" fill="#fff"/><text class="o" x="100" y="150">PASSED</text>'
        f'<g id="all"><text x="100" y="100" data-material="true" {change}>{TOKEN}</text></g></svg>'
    )
    assert chromium.judge(figure)[0] == wrong


def test_no_figure_passes_that_chromium_shows_to_be_illegible(chromium):
    tally, false_passes, wrong_sizes = Counter(), {}, {}
    for seed in range(FIRST, FIRST + COUNT):
        figure = Figure(seed)
        rules = {finding.rule for finding in lint_svg(figure.svg.encode(), CONTRACT, "")}
        wrong, size = chromium.judge(figure)
        if "unverifiable" in rules:
            verdict = "unverifiable"
        elif rules:
            verdict = "failed"
        else:
            verdict = "passed"
        tally["bad" if wrong else "good", verdict] += 1
        if wrong and not rules:
            false_passes[seed] = wrong
        if size and verdict != "unverifiable" and (linted := linted_size(figure.svg)):
            tally["sizes", "compared"] += 1
            if abs(linted - size) > 0.02 * max(size, 12):  # A smaller glyph has too few pixels for 2%.
                wrong_sizes[seed] = linted, size
    print(dict(tally))
    assert (false_passes, wrong_sizes) == ({}, {})
    # A linter that refused everything would have no false pass either.
    assert tally["good", "passed"] > 2 * tally["good", "failed"]
    assert min(tally["good", "passed"], tally["bad", "failed"], tally["sizes", "compared"]) > COUNT / 8
