"""Compositing what lies behind and over a text, and the short cuts that spare most texts from it."""

import pytest
from linter.figures import figure, findings, rules, token

from evicard.definitions.settings import Contract
from evicard.linter.scene import backdrop

T, LIGHT = token(), token('fill="#fff"')
ALL = 'width="600" height="200"'
UNKNOWN = f'<image {ALL} href="data:,"/>'
FADING = (
    '<linearGradient id="g"><stop offset=".2" stop-color="#fff"/><stop offset="1" stop-color="#ffffff%s"/>'
    "</linearGradient>"
)
SPECKS = '<rect x="590" width="1" height="1"/>' * 70
"""Enough shapes for an index to be used."""


def panel(left=90, top=80, right=160, bottom=110, paint=""):
    return f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" {paint}/>'


@pytest.mark.parametrize("others", ["", SPECKS])
@pytest.mark.parametrize("short", [{"left": 105}, {"top": 90}, {"right": 145}, {"bottom": 95}])
def test_text_must_keep_to_its_panel_on_every_side(short, others):
    assert rules(others + panel() + LIGHT) == set()
    assert rules(others + panel(**short) + LIGHT) == {"contrast"}
    assert rules(others + panel(**short) + T) == {"contrast"}


@pytest.mark.parametrize(("ink", "paper"), [("#222", "#333"), ("#333", "#222"), ("#eee", "#fff"), ("#fff", "#eee")])
def test_two_dark_colours_fail_as_two_light_ones_do(ink, paper):
    assert rules(panel(paint=f'fill="{paper}"') + token(f'fill="{ink}"')) == {"contrast"}


@pytest.mark.parametrize("others", ["", SPECKS])
@pytest.mark.parametrize(
    "body",
    [
        *(T, panel() + LIGHT, panel(paint='fill="none" stroke="#000"') + T),
        *(panel(top=120, bottom=130) + T, panel(top=10, bottom=20) + T),
        *(panel(left=200, right=210) + T, panel(left=10, right=20) + T),
    ],
)
def test_plain_text_on_a_plain_shape_needs_no_compositing(body, others, monkeypatch):
    examined = []
    monkeypatch.setattr(backdrop, "_examine_text", lambda *arguments: examined.append(arguments) or ())
    findings(others + body)
    assert examined == []
    findings(others + body + panel(paint='opacity=".1"'))
    assert len(examined) == 1


def test_only_a_wholly_opaque_shape_hides_what_is_under_it():
    sheets = {
        f'<rect {ALL} fill="#fff"/>': set(),
        FADING % "ff" + f'<rect {ALL} fill="url(#g)"/>': set(),
        FADING % "00" + f'<rect {ALL} fill="url(#g)"/>': {"unverifiable"},
        f'<g opacity=".99"><rect {ALL} fill="#fff"/></g>': {"unverifiable"},
    }
    assert {sheet: rules(UNKNOWN + sheet + T) for sheet in sheets} == sheets


@pytest.mark.parametrize(
    "ground",
    [f'<rect {ALL} fill="#fff" opacity=".1"/>', '<rect width="120" height="200" fill="#fff"/>', '<rect width="9"/>'],
)
def test_the_dark_page_shows_through_a_thin_or_short_background(ground):
    [finding] = findings(figure(T, ground=ground))
    assert finding.message.endswith("where a dark page shows through")


def test_a_cover_is_one_finding_and_what_is_unknown_behind_it_another():
    assert [finding.rule for finding in findings(T + panel(paint='fill="#fff"'))] == ["covered"]
    assert sorted(finding.rule for finding in findings(UNKNOWN + T + panel())) == ["covered", "unverifiable"]


def test_a_later_shape_that_misses_faint_text_does_not_cover_it():
    ring = '<circle cx="125" cy="93" r="32" fill="none" stroke="#000"/>'
    assert rules(token('fill="#ccc"') + ring) == {"contrast"}
    assert rules(figure(token('fill="#ccc"') + ring, ground="")) == {"contrast"}


def test_a_contract_that_asks_no_contrast_still_refuses_a_cover():
    lenient = Contract(width=600, material=12, text=0, contrast=1)
    assert rules(token('opacity=".1"'), lenient) == set()
    assert rules(T + panel(), lenient) == {"covered"}


def test_a_hairline_between_abutting_bars_is_found():
    bars = '<rect width="120" height="200"/><rect x="%s" width="99" height="200"/>' + LIGHT
    assert rules(bars % 120) == set()
    assert rules(bars % 120.8) == {"contrast"}


def test_a_flat_text_is_examined_along_its_whole_length():
    rule = token('font-size="12"', "________")
    assert rules(panel(left=160, right=170) + rule) == set()
    assert rules(panel(left=140, right=170) + rule) == {"contrast"}


def test_nested_translucent_groups_fade_together():
    nested = '<g opacity="%s"><g opacity="%s">' + T + "</g></g>"
    assert rules(nested % (0.9, 0.7)) == set()
    assert rules(nested % (0.9, 0.55)) == rules(nested % (0.55, 0.9)) == {"contrast"}


def test_two_groups_of_one_opacity_fade_apart():
    assert rules(f'<g opacity=".6">{panel()}{LIGHT}</g>') == set()
    assert rules(f'<g opacity=".6">{panel()}</g><g opacity=".6">{LIGHT}</g>') == {"contrast"}


def test_many_translucent_shapes_on_one_text_are_judged_within_the_budget():
    def veiled(opacity: float) -> str:
        veils = (
            f'<rect x="{101 + n}" width="1.5" height="200" fill="#{n:02}{40 - n:02}00" opacity="{opacity}"/>'
            for n in range(22)
        )
        return "".join(veils) + T

    assert rules(veiled(0.02)) == set()
    assert rules(veiled(0.6)) == {"contrast"}
