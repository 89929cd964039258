import random
import re

import pytest
from drawing import SETTINGS, VARIANTS, body, draw, rects, refusal, texts
from support import SVG

from evicard.base import limits


def scatter(*items, **keys):
    return {"type": "scatter", "items": list(items), **keys}


def markers(group):
    """The centre and the shape of each marker, with those of the legend last."""
    found = (re.fullmatch(r"M(\S+) ([\d.]+)(m.*z)", path.get("d")) for path in group.findall(SVG + "path"))
    return [(float(one[1]), float(one[2]), one[3]) for one in found if one]


def x_ticks(group):
    axis = group.find(SVG + "g")
    marks = [x + 0.5 for x, _, _, _ in rects(axis, height="6")]
    row = [one.text for one in texts(axis) if one.text[0].isdigit()][-len(marks) :]
    return dict(zip(row, marks, strict=True))


def said(project, variant=""):
    return [one.text for one in texts(body(project, variant))]


def test_a_point_stands_on_its_tick_of_a_log_axis_whose_title_is_drawn_and_described(project):
    draw(project, scatter({"x": [1, 10, 100], "y": [1, 2, 3]}, x_scale="log", x_title="Cost", y_title="점수"))
    group = body(project)
    ticks = x_ticks(group)
    assert [x for x, _, _ in markers(group)] == pytest.approx([ticks["1"], ticks["10"], ticks["100"]], abs=0.11)
    assert ticks["10"] == pytest.approx((ticks["1"] + ticks["100"]) / 2, abs=0.11)
    assert {"Cost", "점수", "log scale"} <= {*said(project)}
    assert "x axis: Cost, log scale. y axis: 점수. 3 points, x from 1 to 100" in project.svg().findtext(SVG + "desc")


@pytest.mark.parametrize("kind", ["scatter", "line"])
def test_a_log_axis_refuses_zero(project, kind):
    code, finding = refusal(project, {"type": kind, "x_scale": "log", "items": [{"x": [0, 1], "y": [1, 2]}]})
    assert (code, finding["fix"]) == (3, 'use x_scale = "linear"')


@pytest.mark.parametrize("count", [5, 25, 70])
def test_in_any_crowd_every_point_is_drawn_and_every_label_written(project, count):
    chance = random.Random(count)
    items = [{"label": f"model-{at}", "x": chance.randrange(9), "y": chance.randrange(9)} for at in range(count)]
    draw(project, scatter(*items))
    for variant in VARIANTS:
        assert len(markers(body(project, variant))) == count
        assert {item["label"] for item in items} <= {*said(project, variant)}
    assert "drawn again" in project.ok("verify", "cards/c.narrow.svg").stdout


def test_a_label_with_no_room_gets_a_letter_that_is_no_other_label(project):
    draw(project, scatter({"label": "A", "x": 1, "y": 1}, {"label": "W" * 30, "x": 2, "y": 2}))
    assert "B" not in said(project)
    assert (said(project, ".narrow").count("A"), said(project, ".narrow").count("B")) == (1, 2)


def test_a_point_with_a_gap_is_named_and_those_of_a_list_are_counted(project):
    cloud = {"label": "runs", "x": [1, None, 3, 4], "y": [1, 2, None, 4]}
    draw(project, scatter(cloud, {"label": "lost", "x": 7, "y": None}))
    assert said(project)[-7:] == ["runs", "2 with a GAP not drawn", "lost", "x", "7", "y", "GAP"]
    draw(project, scatter(cloud), settings='lang = "ko"\n' + SETTINGS)
    assert "GAP 2개는 그리지 않음" in said(project)


def test_a_point_that_is_not_drawn_keeps_its_unit(project):
    assert "ms" in said(draw(project, scatter({"label": "lost", "x": 7, "y": None, "unit": "ms"})))


def test_series_differ_by_shape(project):
    points = [{"label": name, "series": name[0], "x": at, "y": at} for at, name in enumerate(["ax", "bx", "ay"])]
    first, second, third, *legend = (shape for _, _, shape in markers(body(draw(project, scatter(*points)))))
    assert first == third != second
    assert legend == [first, second]


def test_points_in_units_of_one_kind_share_an_axis_that_names_it(project):
    draw(project, scatter({"x": "1 s", "y": 1}, {"x": "500 ms", "y": 2}, {"x": "0 ms", "y": 3}))
    ticks = x_ticks(body(project))
    assert markers(body(project))[0][0] == pytest.approx(ticks["1000"], abs=0.11)
    assert "ms" in said(project)


def test_too_many_points_are_refused_and_not_thinned(project, monkeypatch):
    monkeypatch.setattr(limits, "CHART_POINTS", 3)
    assert len(markers(body(draw(project, scatter({"x": [1, 2, 3], "y": [1, 2, 3]}))))) == 3
    assert refusal(project, scatter({"x": [1, 2, 3, 4], "y": [1, 2, 3, 4]}))[1]["rule"] == "limit"


def test_a_template_takes_x_and_y_and_draws_axes(project):
    template = """{% set plot = axes(block, 0, width, 200) %}{{ plot.svg }}
{% for x, y in plot.positions(items[0]) %}{{ marker(0, x, y) }}{% endfor %}"""
    project.write("templates/dots.svg.jinja", template)
    draw(project, {"type": "dots", "x_title": "Size", "items": [{"x": [0, 40, 100], "y": [5, 7, 11]}]})
    assert {"Size", "40", "100"} <= {*said(project)}
    assert len(body(project).findall(f"{SVG}g/{SVG}g/{SVG}path")) == 3
    assert "drawn again" in project.ok("verify", "cards/c.svg", "--templates", "templates").stdout


def test_a_point_with_no_letter_is_listed_after_those_with_one_and_not_under_them(project):
    lost = {"label": "lost", "x": 7, "y": None}
    draw(project, scatter(lost, {"label": "W" * 30, "x": 2, "y": 2}, {"label": "near", "x": 1, "y": 1}))
    drawn = texts(body(project, ".narrow"))
    letter, name = [one for one in drawn if one.text == "A"][-1], next(one for one in drawn if one.text == "lost")
    assert name.y > letter.y
    assert name.x == letter.x


@pytest.mark.parametrize(("last", "labels"), [(16, "1 2 4 8 16"), (20, "1 2 5 10 20")])
def test_a_log_axis_has_its_ticks_at_powers_of_two_if_the_points_are(project, last, labels):
    draw(project, scatter({"x": [1, 2, 8, last], "y": [1, 2, 3, 4]}, x_scale="log"))
    ticks = x_ticks(body(project))
    assert " ".join(ticks) == labels
    assert markers(body(project))[-1][0] == pytest.approx(ticks[str(last)], abs=0.11)
