"""Computed values. Each chain of declarations is for an element, its child, and so on."""

import pytest
from linter.figures import figure, rules, token

from evicard.linter.css.cascade import compute_style
from evicard.linter.css.style import Style

UNSUPPORTED_FIELDS = ("unsupported_glyphs", "unsupported_text", "unsupported_paint", "unsupported")
MONO = "font-family:monospace"


def styled(*chain: str) -> Style:
    style = compute_style(Style(), [])
    for declarations in chain:
        style = compute_style(style, [("style", declarations)])
    return style


def unsupported_fields(style: Style) -> set[str]:
    return {name for name in UNSUPPORTED_FIELDS if getattr(style, name)}


@pytest.mark.parametrize(
    ("chain", "field", "value"),
    [
        (["font:normal italic small-caps bold 20px a"], "weight", 700),
        (["font-weight:bold", "font:normal italic 20px a"], "weight", 400),
        (["font:italic 20px a"], "italic", True),
        (["font:20px a"], "small_caps", False),
        (["font:30px a", "font-size:9px;font:inherit"], "size", 30),
        (["font-size:30px;font-size:undefined"], "size", 30),
        (["font-family:small-caps"], "family", "small-caps"),
        (["letter-spacing:1em;font-size:30px"], "letter_spacing", 30),
        (["color:light-dark(#000,#fff);color-scheme:dark"], "color", (1, 1, 1, 1)),
        (["opacity:.5", "opacity:inherit"], "opacity", 0.5),
        (["opacity:.5", "opacity:unset"], "opacity", 1),
        (["fill-opacity:.5", "fill-opacity:unset"], "fill_opacity", 0.5),
        (["fill-opacity:.5", "fill-opacity:initial"], "fill_opacity", 1),
        (["transform:scale(2)", "transform:initial"], "transform", None),
        (["translate:3px 4px;transform:translate(1px);scale:2"], "transform", (2, 0, 0, 2, 5, 4)),
        (["marker:url(#m)"], "marker_mid", "#m"),
        (["font-size-adjust:inherit;r:9px"], "css_geometry", (("r", "9px"),)),
        (["fill:url(a.svg#g)"], "external", ("a.svg#g",)),
    ],
)
def test_a_value_is_computed_as_a_browser_does(chain, field, value):
    style = styled(*chain)
    assert (getattr(style, field), unsupported_fields(style)) == (value, set())


@pytest.mark.parametrize(
    ("chain", "size"),
    [
        ([MONO], 13),
        ([MONO, "font-family:serif"], 16),
        (["font-size:large", MONO], 16),
        (["font-size:large;" + MONO], 16),
        (["font-size:30px", "font-size:initial;" + MONO], 13),
        (["font-size:2em", MONO], 26),
        (["font-size:2em;" + MONO, "font-family:serif"], 32),
        (["font-size:larger;" + MONO], 15.6),
        (["font-size:2rem;" + MONO], 32),
        (["font-size:20px;" + MONO], 20),
        (["font-size:20px", "font-size:2em;" + MONO], 40),
    ],
)
def test_monospace_shrinks_only_a_size_that_comes_from_a_keyword(chain, size):
    assert styled(*chain).size == pytest.approx(size)


@pytest.mark.parametrize(
    ("declaration", "field"),
    [
        ("writing-mode:tb", "unsupported_glyphs"),
        *((each, "unsupported_text") for each in ("direction:up", "unicode-bidi:bidi-override", "text-emphasis:dot")),
        *((each, "unsupported_paint") for each in ("fill:oklch(0 0 0)", "mix-blend-mode:screen")),
        *((each, "unsupported") for each in ("zoom:2", "transform:inherit", "scale:1 1 1")),
    ],
)
def test_an_unknown_value_marks_as_unsupported_only_what_it_can_change(declaration, field):
    assert unsupported_fields(styled(declaration)) == {field}


def test_a_css_transform_replaces_the_attribute_even_if_that_is_malformed():
    assert unsupported_fields(compute_style(Style(), [("transform", "scale(")])) == {"unsupported"}
    assert unsupported_fields(compute_style(Style(), [("transform", "scale("), ("style", "transform:none")])) == set()


@pytest.mark.parametrize("name", ["margin", "padding", "left"])
def test_a_css_box_matters_only_on_the_root(name):
    root = f'viewBox="0 0 600 200" style="{name}:%s"'
    assert rules(figure(token(f'style="{name}:9px"'), root % "0")) == set()
    assert rules(figure(token(), root % "9px")) == {"unverifiable"}
