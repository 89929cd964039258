from datetime import UTC, datetime
from itertools import pairwise

import pytest
from drawing import body, draw, polylines, rects, refusal, texts
from hypothesis import given
from hypothesis import strategies as st
from support import SVG

from evicard.render.layout import ticks

SIZES = st.floats(1e-149, 1e149)
NUMBERS = SIZES | SIZES.map(lambda size: -size) | st.integers(-1000, 1000).map(float)


def line(project, *series, **keys):
    return body(draw(project, {"type": "line", "items": list(series), **keys}, settings=""))


def axes(group):
    """The place of each tick by its label: across, then up."""
    axis = group.find(SVG + "g")
    labels = [one.text for one in texts(axis) if one.text != "log scale"]
    levels = [y + 0.5 for _, y, _, _ in rects(axis, height="1")]
    marks = [x + 0.5 for x, _, _, _ in rects(axis, height="6")]
    return dict(zip(labels[len(levels) :], marks, strict=False)), dict(zip(labels, levels, strict=False))


def test_a_point_stands_on_the_ticks_that_name_it(project):
    group = line(project, {"x": [0, 40, 100], "y": [-2, 0, 6]})
    across, up = axes(group)
    wanted = [(across[x], up[y]) for x, y in (("0", "-2"), ("40", "0"), ("100", "6"))]
    assert polylines(group) == [[pytest.approx(point) for point in wanted]]


def test_a_log_scale_spaces_powers_evenly_and_says_so(project):
    group = line(project, {"x": [1, 2, 3], "y": [0.001, 0.1, 10]}, scale="log")
    up = axes(group)[1]
    assert [y for _, y in polylines(group)[0]] == pytest.approx([up["0.001"], up["0.1"], up["10"]])
    assert up["0.1"] == pytest.approx((up["0.001"] + up["10"]) / 2)
    assert "log scale" in project.texts()


def test_a_log_scale_refuses_zero(project):
    code, finding = refusal(project, {"type": "line", "scale": "log", "items": [{"x": [1, 2], "y": [1, 0]}]})
    assert (code, finding["fix"]) == (3, 'use scale = "linear"')


def test_a_gap_breaks_the_line_and_a_lone_point_is_kept(project):
    group = line(project, {"x": [*range(30)], "y": [1, 2, None, 9, None, *range(25)]})
    assert [len(points) for points in polylines(group)] == [2, 25]
    assert axes(group)[1]["10"] < min(float(dot.get("cy")) for dot in group.findall(SVG + "circle")[:3]) < 170


def test_one_point_and_a_constant_are_drawn_against_zero(project):
    for series in ({"x": [3], "y": [7]}, {"x": [1, 2, 3], "y": [7, 7, 7]}):
        group = line(project, series)
        up = axes(group)[1]
        assert {float(dot.get("cy")) for dot in group.iter(SVG + "circle")} == {(up["6"] + up["8"]) / 2}
        assert "0" in up


def test_a_series_of_gaps_is_named_gap_in_the_legend(project):
    group = line(project, {"label": "a", "x": [1, 2], "y": [1, 2]}, {"label": "b", "x": [1, 2], "y": None})
    assert [one.text for one in texts(group)][-3:] == ["a", "b", "GAP"]


def test_a_long_series_keeps_its_spike_its_dip_and_its_gap(project):
    ys = [5] * 100_000
    ys[61_234], ys[20_001], ys[80_003] = 20, 0, None
    group = line(project, {"x": [*range(100_000)], "y": ys})
    (across, up), (before, after) = axes(group), polylines(group)
    spike, dip = (pick(before, key=lambda point: point[1]) for pick in (min, max))
    assert spike == pytest.approx(
        (across["60,000"] + (across["80,000"] - across["60,000"]) * 0.0617, up["20"]), abs=0.2
    )
    assert dip == pytest.approx((across["20,000"], up["0"]), abs=0.2)
    assert len(before + after) < 1000


def test_series_differ_by_dash_as_well_as_by_colour(project):
    group = line(project, *({"x": [1, 2], "y": [at, 1]} for at in range(7)))
    assert len({one.get("stroke-dasharray") for one in group.iter(SVG + "polyline")}) == 7


def test_times_are_placed_as_instants_and_labelled_in_their_own_offset(project):
    group = line(project, {"x": ["2026-08-12T09:00+09:00", "2026-08-12T03:00Z"], "y": [1, 2]})
    across = axes(group)[0]
    assert [x for x, _ in polylines(group)[0]] == pytest.approx([across["09:00"], across["12:00"]])
    assert "2026-08-12 +09:00" in project.texts()
    project.ok("verify", "cards/c.svg")


def test_dates_get_no_hours(project):
    across = axes(line(project, {"x": ["2026-08-12", "2026-08-14"], "y": [1, 2]}))[0]
    assert list(across) == ["08-12", "08-13", "08-14"]
    assert "2026" in project.texts()


@given(NUMBERS, NUMBERS, st.integers(3, 9), st.booleans())
def test_ticks_say_where_they_stand_and_the_axis_holds_the_data(a, b, most, log):
    low, high = sorted((abs(a) or 1.0, abs(b) or 1.0) if log else (a, b))
    axis = (ticks.logarithmic if log else ticks.linear)(low, high, most)
    assert 2 <= len(axis.ticks) <= most
    assert all(float(label.replace(",", "")) == value for value, label in axis.ticks)
    assert axis.low <= low <= high <= axis.high
    assert all(first[0] < second[0] for first, second in pairwise(axis.ticks))


@given(st.datetimes(datetime(2, 1, 1), datetime(9000, 1, 1)), st.integers(0, 10), st.integers(1, 9), st.integers(2, 9))
def test_a_time_tick_with_its_caption_spells_its_moment(start, power, digit, most):
    low = start.replace(microsecond=0, tzinfo=UTC).timestamp()
    high = low + min(digit * 10**power, 3 * 10**10)
    axis = ticks.times(low, high, most, 0, "")
    assert 2 <= len(axis.ticks) <= most
    for value, label in axis.ticks:
        spelt = f"{axis.caption}{' ' if len(axis.caption) > 4 else '-'}{label}" if axis.caption else label
        spelt += "0000-01-01 00:00:00"[len(spelt) :]
        assert low <= datetime.fromisoformat(spelt + "Z").timestamp() == value <= high


@pytest.mark.parametrize(("title", "tick", "unit"), [("Time", "20", "µs"), ("Time (s)", "0.00002", "Time (s)")])
def test_tiny_times_are_drawn_in_a_smaller_unit_unless_the_title_names_one(project, title, tick, unit):
    item = """{ label = "Run", x = "{{ r.x }}", y = "{{ map(r.y, quantity(it, 's')) }}" }"""
    definition = f'title = "T"\n[[block]]\ntype = "line"\ny_title = "{title}"\nitems = [{item}]\n'
    project.card(definition, '{"x": [1, 2, 3], "y": [0.00001, 0.00002, 0.00004]}').ok("build")
    assert tick in project.texts()
    assert any(unit in text for text in project.texts())
    project.ok("verify", "cards/c.svg")
