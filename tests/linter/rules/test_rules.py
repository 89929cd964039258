"""Each case is one figure with a hole, a filling that holds, and a filling that breaks one rule."""

from base64 import b64encode
from io import BytesIO

import pytest
from linter.figures import figure, findings, rules, token
from PIL import Image

from evicard.definitions.settings import Contract

T = token()
LIGHT = token('fill="#fff"')
PANEL = 'x="60" y="60" width="140" height="70"'
RAMP = '<linearGradient id="g"><stop stop-color="#fff"/><stop offset="1"/></linearGradient>'
ARROW = '<marker id="m" markerWidth="40" markerHeight="20" refY="10" orient="auto"><path d="M0 0l40 10L0 20"/></marker>'
SHADOW = '<filter id="f"><feDropShadow flood-opacity=".2"/></filter><filter id="b"><feGaussianBlur/></filter>'
GRID = '<pattern id="p" width="9" height="9" patternUnits="userSpaceOnUse">%s</pattern>'
TILED = '<rect width="200" height="200" fill="url(#p)"/>'
NOTE = '<text x="@" y="100" font-size="20" %s>note</text>'
MASK = '<mask id="m" maskUnits="userSpaceOnUse"><rect %s/></mask>' + token('mask="url(#m)"')

CASES = {
    "size": {
        "scale property": (token('style="scale:@"'), "1.2", ".5"),
        "long shorthand": (token('style="font:italic small-caps condensed 550 @/2 Arial"'), "xxx-large", "x-small"),
        "shorthand with a sum": (token("style='font:calc(@ / 2)\"Arial\"'"), "30px", "20px"),
        "numeral features": (token("style='font-feature-settings:\"tnum\" 1;font-size:@'"), "20px", "8px"),
        "negated query": ("<style>@media not @{text{font-size:8px}}</style>" + T, "screen", "print"),
        "selection": ("<style>text@{font-size:8px}</style>" + T, "::selection", ""),
        "skew": (token('transform="skewX(@)"'), "10", "60"),
        "monospace default": ('<text x="9" y="50" font-size="80%" font-family="@">43</text>', "Arial", "monospace"),
        "variable fallback": (token('style="font-size:var(--a, var(--b, @))"'), "20px", "8px"),
        "clamp": (token('style="font-size:clamp(1px, 40px, @)"'), "20px", "8px"),
        "dark scheme": ("<style>@media (prefers-color-scheme:dark){text{font-size:@}}</style>" + T, "14px", "8px"),
        "print": ("<style>@media @{text{font-size:8px}}</style>" + T, "print", "screen"),
        "CSS escape": (r"<style>text{\66ont-size:/* */@}</style>" + T, "14px", "8px"),
        "selectors stop at a copy": (
            f'<style>@{{font-size:8px}}</style><defs><g id="a">{T}</g></defs><use href="#a"/>',
            "defs text",
            "g text",
        ),
        "second copy": (f'<g id="a">{T}</g><use href="#a" x="300" transform="scale(@)"/>', "1", ".5"),
        "marked group": ('<g data-material="true"><text x="9" y="50" font-size="@">ok</text></g>', "12", "11.9"),
        "verdict word": ('<text x="9" y="50" font-size="8">@</text>', "passenger", "PASS_PARTLY"),
        "split verdict": ('<text x="9" y="50">PA<tspan font-size="8">@</tspan></text>', "TH", "SS"),
    },
    "hidden": {
        "tspan": ('<text x="9" y="50">a <tspan display="@">43</tspan></text>', "inline", "none"),
        "transparent": (token('fill="@"'), "#000c", "transparent"),
        "no size": (token('transform="scale(@)"'), "1", "0"),
        "unknown parent": (f"<@>{T}</@>", "g", "blink"),
        "unused symbol": ('<symbol id="s"><text y="50">43</text></symbol><use href="#@"/>', "s", "t"),
        "alternate for each scheme": (
            "<style>.d{display:none}@media (prefers-color-scheme:dark){.l{display:none}.d{display:inline}}</style>"
            + token('class="l"')
            + token('class="d"', "@"),
            "43/43",
            "42/43",
        ),
        "namesake": (T + token('y="50" display="@"'), "inline", "none"),
        "hidden original": (f'<g display="none">{token("""id="t" """)}</g><use href="#@"/>', "t", "u"),
        "stroke of no width": (token('fill="none" stroke="#000" stroke-width="@"'), "1", "0"),
        "clear stroke": (token('fill="none" stroke="#000" stroke-width="1" stroke-opacity="@"'), "1", "0"),
        "clear thin stroke": (token('fill="@" stroke="#0000" stroke-width=".5"'), "#000", "none"),
        "switch": (f"<switch>@{T}</switch>", "", "<g/>"),
        "empty viewport": (f'<svg width="@">{T}</svg>', "300", "0"),
    },
    "contrast": {
        "pattern": (GRID % '<path d="M0 0h9" stroke="#000" opacity="@"/>' + TILED + T, ".1", ".9"),
        "hollow text": (token('fill="none" stroke="@"'), "#000", "#ccc"),
        "own opacity": (token('opacity="@"'), ".9", ".4"),
        "faded stroke": (token('fill="none" stroke="#000" opacity="@"'), ".9", ".4"),
        "hairline": (token('stroke="#fff" stroke-width="@"'), ".3", "1"),
        "hollow halo": (token('fill="none" stroke="@" paint-order="stroke"'), "#000", "#ccc"),
        "halo of no width": (
            f"<rect {PANEL}/>" + token('stroke="#fff" stroke-width="@" paint-order="stroke"'),
            "4",
            "0",
        ),
        "dark halo": (token('stroke="#000" stroke-width="@" paint-order="stroke"'), "0", "4"),
        "the limit": (token('fill="@"'), "#767676", "#777777"),
        "pill corner": (f'<rect x="97" y="82" width="90" height="60" rx="@"/>{LIGHT}', "4", "30"),
        "abutting bars": (f'<path d="M0 0h120v200H0z"/><path d="M@ 0h99v200h-99z"/>{LIGHT}', "120", "130"),
        "hole": (f'<path d="M0 0h300v200H0zM90 70h90v40H90z" fill-rule="@"/>{LIGHT}', "nonzero", "evenodd"),
        "gradient": (f'{RAMP}<rect width="@" height="200" fill="url(#g)"/>{T}', "600", "170"),
        "group opacity": (f'<g opacity="@"><rect {PANEL}/>{LIGHT}</g>', ".6", ".5"),
        "thick line": (f'<path d="M0 92H@" stroke="#000" stroke-width="40"/>{LIGHT}', "160", "140"),
        "line cap": (f'<path d="M0 92H90" stroke="#000" stroke-width="40" stroke-linecap="@"/>{T}', "butt", "round"),
        "dashes": (f'<path d="M0 92H200" stroke="#000" stroke-width="40" stroke-dasharray="@"/>{LIGHT}', "none", "9"),
        "own stroke": (token('stroke="#fff" stroke-width="3" paint-order="@"'), "stroke", "normal"),
        "halo": (f"<rect {PANEL}/>" + token('stroke="#fff" stroke-width="@" paint-order="stroke"'), "4", ".2"),
        "current colour": (f'<g color="@">{token("""fill="currentColor" """)}</g>', "navy", "yellow"),
        "light-dark": (token('style="color-scheme:light dark;fill:light-dark(#000, @)"'), "#333", "#eee"),
        "mixed colour": (token('fill="color-mix(in srgb, #fff @, #000)"'), "30%", "60%"),
        "relative colour": (token('fill="color(from @ srgb calc(1 - r) 0 0)"'), "#fff", "#000"),
    },
    "overflow": {
        "percentage": (token('x="@%" y="50%" text-anchor="middle"'), "50", "99"),
        "translate property": (token('style="scale:.9;translate:@px 0"'), "460", "470"),
        "wide font": (token('x="546" font-family="@"'), "Arial", "sans-serif"),
        "Korean": (token('x="@"', "도구 99개"), "500", "530"),
        "descender": (token('y="199"', "@"), "43", "4g"),
        "baseline": (token('y="5" dominant-baseline="@"'), "hanging", "auto"),
        "kept spaces": (token('x="540" xml:space="@"', "      43/43"), "default", "preserve"),
        "right to left": (token('x="20" direction="@"'), "ltr", "rtl"),
        "earlier span": ('<text x="480" y="50">@<tspan data-material="true">43</tspan></text>', "a", "a" * 14),
        "spacing": (token('x="500" letter-spacing="@"'), "5", "20"),
    },
    "clipped": {
        "inner viewport": (f'<svg width="120" overflow="@">{T}</svg>', "visible", "hidden"),
        "two parts": (
            '<clipPath id="c"><rect width="120" height="200"/><rect x="@" width="99" height="200"/></clipPath>'
            + token('clip-path="url(#c)"'),
            "120",
            "120.9",
        ),
        "clipped clip": (
            '<clipPath id="d"><rect width="@" height="200"/></clipPath>'
            f'<clipPath id="c" clip-path="url(#d)"><rect {PANEL}/></clipPath>' + token('clip-path="url(#c)"'),
            "200",
            "120",
        ),
        "plain mask": (MASK % 'width="@" height="200" fill="#fff"', "200", "120"),
    },
    "covered": {
        "veil": (f'{T}<rect {PANEL} fill="#fff" opacity="@"/>', ".2", ".8"),
        "frame": (f'{T}<rect {PANEL} fill="none" stroke="#000" stroke-width="@"/>', "4", "60"),
        "line": (f'{T}<path d="M0 @L300 0" stroke="#000"/>', "100", "160"),
        "arrow head": (f'{ARROW}{T}<path d="M@ 92L80 92" marker-end="url(#m)"/>', "85", "9"),
        "clipped cover": (f'{T}<svg width="@"><rect {PANEL}/></svg>', "90", "130"),
        "hollow flood": (token('fill="none" stroke="#000" stroke-width="@"'), "4", "4.2"),
        "unscaled stroke": (
            token('x="9" y="20" font-size="5" transform="scale(4)" stroke="#000" stroke-width="2" vector-effect="@"'),
            "non-scaling-stroke",
            "none",
        ),
        "flood": (token('stroke="#000" stroke-width="@"'), "1", "9"),
    },
    "overlap": {
        "letter-spacing": (token('letter-spacing="@"'), "-1", "-6"),
        "textLength": (token('textLength="@"'), "48", "25"),
        "glyph positions": (token('x="100 @"', "43"), "111", "103"),
        "narrow space": (
            '<text y="50" font-family="serif" font-size="40">tests <tspan dx="@">43</tspan></text>',
            "-8",
            "-14",
        ),
        "lines": ('<text y="50"><tspan x="9">43</tspan><tspan x="9" dy="@">99</tspan></text>', "1em", ".4em"),
        "slanted": (f'<g transform="rotate(45 100 100)">{T}{token("""y="@" """)}</g>', "118", "108"),
        "unseen neighbour": (T + '<text x="100" y="100" opacity="@">label</text>', "0", "1"),
        "clipped neighbour": (T + '<svg width="@"><text x="100" y="100">label</text></svg>', "90", "120"),
        "half buried neighbour": (
            f'<text x="100" y="100">label</text><rect width="@" height="200" fill="#eee"/>{T}',
            "200",
            "110",
        ),
        "veiled neighbour": (f'<text x="100" y="100">label</text><rect {PANEL} fill="#eee@"/>{T}', "f", "1"),
        "buried neighbour": (f'<text x="100" y="100">label</text><rect {PANEL} fill="@"/>{T}', "#eee", "none"),
    },
    "external": {
        "image": (T + '<image width="9" height="9" href="@"/>', "data:image/png;base64,", "logo.png"),
        "use": (T + '<use href="@#a"/>', "", "other.svg"),
        "import": ("<style>@</style>" + T, "", "\x40import url(theme.css);"),
        "font": ("<style>@font-face{font-family:a;src:url(@)}</style>" + T, "data:font/woff2;base64,", "a.woff2"),
    },
    "unverifiable": {
        "width query": ("<style>@media (max-width:9px){@{font-size:8px}}</style>" + T, "circle", "text"),
        "layer": ("<style>@layer a{@{fill:red}}</style>" + T, "circle", "text"),
        "first letter": ("<style>@::first-letter{font-size:3px}</style>" + T, "p", "text"),
        "unitless in a sheet": ("<style>text{font-size:20@}</style>" + T, "px", ""),
        "glued variable": (token('style="--n:20;font-size:@"'), "calc(var(--n) * 1px)", "var(--n)px"),
        "variable cycle": (token('style="--a:var(--b);--b:@;font-size:var(--a)"'), "20px", "var(--a, 20px)"),
        "SMIL": (f'<g>{T}</g><circle r="9"><set attributeName="@" to="1"/></circle>', "opacity", "r"),
        "revealed cover": (f'{T}<rect {PANEL} visibility="hidden">@</rect>', "", '<set attributeName="visibility"/>'),
        "note in a switch": (f"<switch>@{T}</switch>", "", "<title>a</title>"),
        "language": (token("@"), 'lang="ko"', 'systemLanguage="ko"'),
        "filter": (SHADOW + f'<g filter="url(#@)"><rect {PANEL} fill="#eee"/>{T}</g>', "f", "b"),
        "grey mask": (MASK % 'width="200" height="200" fill="@"', "#fff", "#888"),
        "picture behind": (f'<image {PANEL} href="data:,"/><rect {PANEL} fill="@"/>{T}', "#eee", "#eeec"),
        "pattern": (GRID % "<@/>" + TILED + T, "line", "image"),
        "patterned text": (GRID % "" + token('fill="@"'), "#000", "url(#p)"),
        "keyframes": (
            '<style>@keyframes k{to{@}}circle{animation:k 1s}</style><circle r="9"/>' + T,
            "opacity:0",
            "r:200px",
        ),
        "conditional shape": ('<style>@media (min-width:9px){circle{@}}</style><circle r="9"/>' + T, "fill:red", "r:9"),
        "reduced motion": ("<style>@media (prefers-reduced-motion){*{animation:@}}</style>" + T, "none", "k 1s"),
        "unknown em": ('<circle r="9@" font-size="2vw"/>' + T, "px", "em"),
        "unknown stroke": (f'<path d="M0 @h300" stroke="oklch(50% 0 0)"/>{T}', "20", "92"),
        "blurred neighbour": (f'{T}<circle cx="200" cy="90" r="9" style="filter:opacity(1) blur(@px)"/>', "5", "20"),
        "vertical neighbour": (T + NOTE % 'writing-mode="tb"', "260", "200"),
        "turned neighbour": (T + NOTE % 'rotate="30"', "260", "200"),
        "small capitals": (token('font-variant="small-caps"', "43 @"), "MS", "ms"),
        "script": (T + "<@/>", "metadata", "script"),
        "handler": (token('@="f()"'), "onclick", "onload"),
        "text on a path": (token("", "<@>43</@>"), "tspan", "textPath"),
        "mirror": (token('transform="matrix(@ 0 0 1 300 0)"'), "1", "-1"),
        "editor notes": (token('style="@"'), "-inkscape-font-specification:Arial;line-height:1.2", "zoom:.5"),
        "outline": (f'{T}<rect width="9" height="9" style="outline:@"/>', "none", "200px solid #fff"),
        "copy moved by CSS": (f'<defs><g id="a">{T}</g></defs><use href="#a" style="@"/>', "fill:#111", "x:900px"),
        "thin hollow text": (token('stroke="#000" stroke-width="@" fill-opacity="0"'), "1", ".9"),
        "huge hollow text": (token('font-size="@" stroke="#000" fill="none"'), "45", "55"),
        "dashed hollow text": (token('stroke="#000" fill="none" stroke-dasharray="@"'), "none", "1 9"),
        "bad path": (f'{T}<path d="M0 0L9 9@"/>', "", " 9"),
    },
}


def filled(template: str, filling: str) -> str:
    """The hole is an `@` that does not start an at-rule."""
    head, *rest = template.split("@")
    return head + "".join(
        ("@" if part.startswith(("media", "layer", "font-face", "keyframes")) else filling) + part for part in rest
    )


@pytest.mark.parametrize(("rule", "name"), [(rule, name) for rule, cases in CASES.items() for name in cases])
def test_one_change_breaks_one_rule(rule, name):
    template, good, bad = CASES[rule][name]
    assert findings(filled(template, good)) == []
    assert rules(filled(template, bad)) == {rule}


@pytest.mark.parametrize(
    "declaration",
    [
        *("font-size-adjust: 0.1", "scale: 1 1 2", "font-size: 1vw", "animation: a 1s", "mix-blend-mode: screen"),
        *("filter: blur(3px)", "writing-mode: vertical-rl", "fill: oklch(90% 0 0)", "text-decoration: line-through"),
    ],
)
def test_what_is_not_understood_is_named(declaration):
    [finding] = findings(token(f'style="{declaration}"'))
    assert finding.rule == "unverifiable"
    assert declaration in finding.message


def test_a_size_finding_gives_the_place_the_figures_and_a_fix_that_works():
    source = figure(token('font-size="@"'), 'viewBox="0 0 960 200"')
    [finding] = findings(source.replace(b"@", b"10"))
    assert str(finding) == "figure.svg:3: '43/43' is 6.25 px when shown 600 px wide, under the 12 px required [size]"
    assert "at least 19.2 in this viewBox" in finding.fix
    assert findings(source.replace(b"@", b"19.2")) == []


def test_plain_text_is_held_to_the_text_size_unless_that_is_zero():
    source = T + '<text x="9" y="30" font-size="10">1 unmarked note</text>'
    assert rules(source, Contract(width=600, text=0)) == rules(source, Contract(width=600, text=10)) == set()
    assert rules(source, Contract(width=600, text=11)) == {"size"}


def test_without_a_background_text_must_hold_on_a_light_and_a_dark_page():
    assert "a dark page" in findings(figure(T, ground=""))[0].message
    assert "a light page" in findings(figure(LIGHT, ground=""))[0].message
    assert rules(figure(T, 'viewBox="0 0 600 200" style="background:#fff"', "")) == set()
    assert rules(figure("<style>@media (prefers-color-scheme:dark){text{fill:#fff}}</style>" + T, ground="")) == set()


def test_a_background_image_is_not_taken_for_its_colour():
    root = 'viewBox="0 0 600 200" style="background-image:%s;background-color:#fff"'
    assert rules(figure(T, root % "none", "")) == set()
    assert rules(figure(T, root % "linear-gradient(#000,#000)", "")) == {"unverifiable"}


def test_text_on_an_embedded_png_is_judged_by_the_pixels_under_it():
    picture, file = Image.new("RGB", (3, 1), "black"), BytesIO()
    picture.putpixel((0, 0), (255, 255, 200))
    picture.save(file, "png")
    place = 'width="600" height="200" image-rendering="pixelated"'
    image = f'<image {place} href="data:image/png;base64,{b64encode(file.getvalue()).decode()}" %s/>'
    assert rules(image % "" + T) == set()
    assert rules(image % 'transform="matrix(-1 0 0 1 600 0)"' + T) == {"contrast"}
    assert rules(T + image % "") == {"covered"}
    assert rules(T + image % 'opacity=".1"') == set()


def test_a_figure_of_paths_alone_may_be_outlined_text():
    assert rules('<circle r="9"/>') == set()
    assert rules('<path d="M0 0h9v9z"/>') == {"unverifiable"}
