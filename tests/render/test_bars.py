import pytest
from drawing import body, draw, rects, refusal, texts

from evicard.render.theme import LIGHT

WIDTH = 656


def bars(project, *items, **keys):
    return body(draw(project, {"type": "bars", "items": list(items), **keys}, settings=""))


def spans(group, fill=LIGHT.accent):
    return [pytest.approx((x, width), abs=0.11) for x, _, width, _ in rects(group, fill=fill, height="10")]


def test_bars_are_to_scale_from_zero(project):
    group = bars(project, {"value": 96}, {"value": 100}, {"value": 25})
    assert spans(group) == [(0, WIDTH * 0.96), (0, WIDTH), (0, WIDTH / 4)]


def test_zero_and_gap_have_no_bar_but_the_smallest_value_has_one(project):
    group = bars(project, {"value": 0}, {"value": None}, {"value": 1e-9}, {"value": 1e9})
    assert spans(group) == [(0, 1), (0, WIDTH)]


def test_a_negative_bar_runs_left_from_a_named_zero(project):
    group = bars(project, {"value": -1}, {"value": 3})
    assert spans(group) == [(0, WIDTH / 4), (WIDTH / 4, WIDTH * 3 / 4)]
    assert [(one.x + one.right) / 2 for one in texts(group) if one.text == "0"] == [pytest.approx(WIDTH / 4, abs=1)] * 2
    project.ok("verify", "cards/c.svg")


def test_max_sets_the_scale_and_is_shown(project):
    group = bars(project, {"value": 10, "max": 40}, {"value": 20})
    assert spans(group) == [(0, WIDTH / 4), (0, WIDTH / 2)]
    assert [one.text for one in texts(group)] == ["10", "/", "40", "20"]


def test_a_value_beyond_max_overshoots_its_track(project):
    group = bars(project, {"value": 200, "max": 100})
    assert [width for _, _, width, _ in rects(group, height="10", rx="3")] == [WIDTH / 2, WIDTH]


def test_units_of_one_quantity_share_a_scale_and_others_do_not(project):
    group = bars(project, {"value": 500, "unit": "ms"}, {"value": 2, "unit": "s"}, {"value": 7, "unit": "MB"})
    assert spans(group) == [(0, WIDTH / 4), (0, WIDTH), (0, WIDTH)]


def test_a_percentage_is_out_of_a_hundred(project):
    assert spans(bars(project, {"value": 50, "unit": "%"})) == [(0, WIDTH / 2)]


def test_a_limit_stands_at_its_value_and_decides_the_verdict(project):
    group = bars(project, {"value": 0.5, "max": 1, "at_least": 0.75})
    assert [x + width / 2 for x, _, width, _ in rects(group, fill=LIGHT.text)] == [WIDTH * 0.75]
    assert spans(group, LIGHT.failing) == [(0, WIDTH / 2)]


def test_a_bare_limit_is_shown_in_its_own_unit(project):
    group = bars(project, {"note": 0.12, "value": "{{ duration(r[0]) }}", "at_most": 0.5})
    line = sorted((one for one in texts(group) if one.text != "0.12"), key=lambda one: one.x)
    assert [one.text for one in line] == ["120 ms", "≤", "0.5", "s", "PASS"]


def test_every_tie_is_best_and_a_gap_never_is(project):
    group = bars(project, {"value": 2}, {"value": None}, {"value": 8}, {"value": 2.0}, best="min")
    assert spans(group) == [(0, WIDTH / 4)] * 2


def test_best_does_not_compare_different_kinds(project):
    items = [{"value": 900, "unit": "ms"}, {"value": 2, "unit": "MB"}]
    code, finding = refusal(project, {"type": "bars", "best": "min", "items": items})
    assert (code, finding["message"]) == (3, "900 ms and 2 MB have units that do not convert to each other")
