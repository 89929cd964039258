"""The edge of the understood subset, and where viewports and spans put things. Each case has a hole, `§`."""

import pytest
from linter.figures import figure, findings, rules, token

from evicard.linter.css.cascade import compute_style
from evicard.linter.css.style import Style
from evicard.linter.scene.state import GraphicsState, Requirements, canvas, fit_view_box

T = token()
SMALL = "text{font-size:8px}"
AREA = 'width="200" height="200"'
COPIED = '<text id="t" y="50">43</text>'
VEIL = f"<rect {AREA}/>"
UNKNOWN = "unverifiable"


def sheet(css: str, attributes: str = "") -> str:
    return f"<style {attributes}>{css}</style>{T}"


def clipped(content: str, attributes: str = "") -> str:
    others = f'<defs><rect id="r" {AREA}/><use id="u" href="#r"/></defs><clipPath id="d"><rect {AREA}/></clipPath>'
    return f'{others}<clipPath id="c" {attributes}>{content}</clipPath>' + token('clip-path="url(#c)"')


def masked(shape: str = "", attributes: str = "") -> str:
    return f'<mask id="m" fill="#fff" {attributes}><rect {AREA} {shape}/></mask>' + token('mask="url(#m)"')


def line(content: str, attributes: str = 'x="100"') -> str:
    return f'<text y="100" font-size="20" {attributes}>{content}</text>'


CASES = [
    ("size", sheet(SMALL, 'media="§"'), "print", "screen"),
    ("size", sheet(SMALL, 'type="text/§"'), "plain", "css"),
    ("size", sheet("a{fill:red}<desc/>§"), "", SMALL),
    ("size", sheet("text{FONT-SIZE:§;letter-spacing:0;opacity:1}"), "20px", "8px"),
    ("size", sheet("text{--s:20px;--S:8px;font-size:var(--§)}"), "s", "S"),
    ("size", '<g font-size="8"><text y="50">a<tspan font-size="20">1</tspan>§</text></g>', "b", "2"),
    (UNKNOWN, sheet("a{fill:red}", "§"), "", 'title="other"'),
    (UNKNOWN, sheet("circle{fill:red;§}"), "", "a{fill:red}"),
    (UNKNOWN, token('style="§"'), "", "a{fill:red}"),
    (UNKNOWN, sheet("§{fill:#111}"), "text", "text,text::-webkit-scrollbar"),
    (UNKNOWN, sheet("§{fill:#111}"), "a", "a:link"),
    (UNKNOWN, sheet("@media not §{text{fill:#111}}"), "print", "(min-width:9px)"),
    (UNKNOWN, sheet("@supports (§){text{fill:#111}}"), "color:light-dark(#000,#fff)", "a:b"),
    (UNKNOWN, sheet("@layer{circle{§}}") + '<circle r="9"/>', "font:9px a;font-size:9px", "r:9px"),
    (UNKNOWN, sheet("@§ a;"), "page", "namespace"),
    (UNKNOWN, sheet("§"), "", "@import url(data:,);"),
    (UNKNOWN, sheet("@font-face{§:9%}"), "font-stretch", "size-adjust"),
    (UNKNOWN, sheet("@font-face{§:9%}"), "font-stretch", "ascent-override"),
    ("clipped", clipped('<use href="#r" x="§"/>'), "9", "120"),
    ("clipped", clipped(f'<rect {AREA} display="§"/>'), "inline", "none"),
    ("clipped", clipped(f'<rect {AREA} visibility="§"/>'), "visible", "hidden"),
    ("clipped", clipped(f"<§ {AREA}/>"), "rect", "g"),
    ("clipped", clipped(f'<rect {AREA} xmlns="§"/>'), "http://www.w3.org/2000/svg", "urn:other"),
    (UNKNOWN, clipped('<use href="#§"/>'), "r", "u"),
    (UNKNOWN, clipped('<use href="#r" clip-rule="§"/>'), "nonzero", "evenodd"),
    (UNKNOWN, clipped(f"<§ {AREA}/>"), "rect", "text"),
    (UNKNOWN, clipped(f"<rect {AREA} §/>"), 'clip-rule="evenodd"', 'clip-path="url(#d)"'),
    (UNKNOWN, clipped(f"<rect {AREA}/>", 'display="§"'), "inline", "none"),
    (UNKNOWN, clipped(f"<rect {AREA}/>", 'clipPathUnits="§"'), "userSpaceOnUse", "objectBoundingBox"),
    (UNKNOWN, clipped(f"<rect {AREA}/>", 'clip-path="url(#d)" §'), "", 'transform="scale(2)"'),
    (UNKNOWN, clipped(f"<rect {AREA}/>", 'clip-path="url(#§)"'), "d", "c"),
    (UNKNOWN, f'<clipPath id="c"><rect {AREA}/></clipPath><§ clip-path="url(#c)">{T}</§>', "g", "svg"),
    ("clipped", masked("", 'maskUnits="userSpaceOnUse" x="§"'), "9", "120"),
    (UNKNOWN, masked("", "§"), "", 'width=".5"'),
    (UNKNOWN, masked('fill="#000"', 'mask-type="§"'), "alpha", "luminance"),
    (UNKNOWN, masked('fill="#000§"', 'mask-type="alpha"'), "f", "8"),
    *((UNKNOWN, masked("§"), "", each) for each in ('display="none"', 'visibility="hidden"', 'stroke="#000"')),
    *((UNKNOWN, masked("§"), "", each) for each in ('opacity=".5"', 'fill-opacity=".5"', 'filter="blur(9px)"')),
    *((UNKNOWN, line('<tspan §="url(#c)">43</tspan>'), "id", each) for each in ("clip-path", "mask", "filter")),
    (UNKNOWN, f'<svg style="§">{T}</svg>', "", "width:9px"),
    (UNKNOWN, token('transform="scale(1)" transform-origin="§"'), "top left", "0 0 0"),
    (UNKNOWN, token('transform="scale(1)" style="transform-box:§"'), "view-box", "fill-box"),
    (UNKNOWN, f'<svg viewBox="§">{T}</svg>', "0 0 600 200", "0 0 600"),
    (UNKNOWN, f'<svg viewBox="§">{T}</svg>', "0 0 600 200", "0 0 600 0"),
    (UNKNOWN, f'<svg viewBox="0 0 600 200" preserveAspectRatio="§">{T}</svg>', "xMinYMin", "xMinYMin fill"),
    (UNKNOWN, f'<svg viewBox="0 0 600 200" preserveAspectRatio="§">{T}</svg>', "xMinYMin", "left"),
    (UNKNOWN, T + '<rect width="200" height="200" opacity="0">§</rect>', "", '<set attributeName="opacity"/>'),
    (UNKNOWN, T + '<rect width="200" height="200" display="none">§</rect>', "", '<set attributeName="display"/>'),
    (UNKNOWN, line('<tspan style="§">a</tspan> <tspan>43</tspan>'), "", "zoom:9"),
    (UNKNOWN, line('<tspan style="§">a</tspan> <tspan>43</tspan>'), "", "font-size:9vw"),
    (UNKNOWN, line("<§/>43"), "title", "tref"),
    (UNKNOWN, line("<tspan §>4</tspan>3", 'textLength="30"'), "", 'textLength="9"'),
    (UNKNOWN, line("4<tspan §>3</tspan>", 'textLength="30"'), "", 'dx="1"'),
    (UNKNOWN, token('textLength="§"'), "50", "0"),
    (UNKNOWN, T + '<text x="§" y="100" style="mix-blend-mode:screen">note</text>', "200", "110"),
    ("hidden", f'<svg height="§">{T}</svg>', "200", "0"),
    ("overflow", token('transform="scale(2)" transform-origin="§"'), "100 100", "center"),
    ("overflow", token('y="20" baseline-shift="§"'), "-9", "9"),
    ("overflow", token('y="20" dy="§"'), "9", "-9"),
    ("overflow", token('y="199" alignment-baseline="§"', "4g"), "text-after-edge", "auto"),
    ("overflow", token('x="540" word-spacing="§"', "4 3"), "9", "39"),
    ("overflow", line('<tspan display="§">aaaaaaaa</tspan>43', 'x="520"'), "none", "inline"),
    ("overflow", line('a<tspan x="§">43</tspan>', 'x="300" text-anchor="end"'), "599", "20"),
    ("overlap", token('word-spacing="§"', "4 3"), "-2", "-9"),
    ("size", sheet("@media §{text{font-size:8px}}"), "print", ""),
    ("size", sheet("@font-face;text{font-size:§}"), "20px", "8px"),
    ("size", f'<style>§{{font-size:8px}}</style><defs>{COPIED}</defs><use href="#t" font-size="20"/>', ":root", "text"),
    (UNKNOWN, sheet("a:link{§}"), "cursor:pointer", "fill:red"),
    (UNKNOWN, sheet("a:link§{fill:red}"), "::before", ""),
    (UNKNOWN, sheet("@§ (color:light-dark(#000,#fff)){text{fill:#111}}"), "supports", "container"),
    ("clipped", clipped(f"<§ {AREA}/>"), "rect", "image"),
    (UNKNOWN, clipped(f'<rect {AREA}/><§ clip-path="url(#d)"/>'), "g", "rect"),
    ("clipped", clipped('<circle cx="50" cy="92" r="§"/>'), "23%", "21%"),  # Of 447, the normalised diagonal.
    (UNKNOWN, masked('xmlns="§"'), "http://www.w3.org/2000/svg", "urn:other"),
    (UNKNOWN, masked().replace("<rect", "<§"), "rect", "image"),
    (UNKNOWN, T + '<g transform="scale(§)"><rect x="9" width="1" height="1" transform="scale(§)"/></g>', "1", "1e6"),
    ("contrast", f'<g opacity=".4">{VEIL}§{VEIL}</g>' + token('fill="#fff"'), '</g><g opacity=".4">', ""),
]


@pytest.mark.parametrize(("rule", "template", "good", "bad"), CASES)
def test_one_change_breaks_one_rule(rule, template, good, bad):
    assert findings(template.replace("§", good)) == []
    assert rules(template.replace("§", bad)) == {rule}


def test_a_transformed_root_is_not_understood():
    root = 'viewBox="0 0 600 200" transform="scale(%s)"'
    assert (rules(figure(T, root % 1)), rules(figure(T, root % 0.9))) == (set(), {UNKNOWN})


@pytest.mark.parametrize(
    ("fit", "matrix"),
    [
        ("none", (2, 0, 0, 4, 8, 12)),
        ("xMinYMin", (2, 0, 0, 2, 8, 16)),
        ("xMidYMid meet", (2, 0, 0, 2, 8, 46)),
        ("xMidYMid slice", (4, 0, 0, 4, -44, 12)),
        ("xMaxYMax slice", (4, 0, 0, 4, -94, 12)),
    ],
)
def test_a_view_box_is_laid_on_its_area(fit, matrix):
    assert fit_view_box({"viewBox": "1 2 50 30", "preserveAspectRatio": fit}, (10, 20, 110, 140)) == (matrix, (50, 30))


@pytest.mark.parametrize(
    ("root", "tall", "scales"),
    [
        ({"width": "300", "height": "100"}, 200, (2, 2)),
        ({"width": "300"}, 150, (2, 1)),
        ({"width": "100%", "height": "100"}, 100, (1, 1)),
        ({"height": "9", "viewBox": "0 0 300 100"}, 200, (2, 2)),
        ({"viewBox": "0 0 300 100", "preserveAspectRatio": "none"}, 150, (2, 1.5)),
    ],
)
def test_the_root_is_laid_out_as_an_image(root, tall, scales):
    area, matrix, _ = canvas(root, Style(), 600)
    assert (area[3], (matrix[0], matrix[3])) == (tall, scales)


@pytest.mark.parametrize(
    ("origin", "x", "y"),
    [
        *(("30px 70px", 30, 70), ("right", 600, 100), ("bottom", 300, 200), ("top", 300, 0)),
        *(("right top", 600, 0), ("top right", 600, 0), ("center left", 0, 100), ("center bottom", 300, 200)),
    ],
)
def test_a_transform_leaves_its_origin_in_place(origin, x, y):
    state = GraphicsState(Requirements(600, 12, None, False, None), Style(), viewport=(600, 200))
    style = compute_style(Style(), [("transform", "scale(2)"), ("transform-origin", origin)])
    assert state.transformed(style) == (2, 0, 0, 2, -x, -y)


def test_a_clip_path_that_clips_itself_is_named():
    [finding] = findings(clipped(f"<rect {AREA}/>", 'clip-path="url(#c)"'))
    assert "clip-path (it is clipped itself)" in finding.message


@pytest.mark.parametrize(("declaration", "named"), [("transform:scale(2)", "a transform"), ("margin:9px", "margin")])
def test_what_moves_the_root_is_named(declaration, named):
    [finding] = findings(figure(T, f'viewBox="0 0 600 200" style="{declaration}"'))
    assert f"the canvas has {named}" in finding.message
