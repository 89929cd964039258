"""Estimates in each block, and bars in groups."""

import re

import pytest
from drawing import SETTINGS, VARIANTS, body, draw, rects, texts
from support import SVG

ROWS = [{"x": 1, "v": 4.5, "e": 0.5}, {"x": 2, "v": 112.25, "e": 12.75}]
ESTIMATE = "plus_minus(it.v, it.e, 'sd')"
EACH = """each = "p in r", label = "{{ p.x }}", """
OF_ROW = "{{ plus_minus(p.v, p.e, 'sd') }}"
LISTS = f'x = "{{{{ map(r, it.x) }}}}", y = "{{{{ map(r, {ESTIMATE}) }}}}"'


def card(project, kind, item, rows=ROWS, keys=""):
    return project.write("evicard.toml", SETTINGS).card(
        f'[[block]]\ntype = "{kind}"\n{keys}items = [{{ {item} }}]', rows
    )


def built(project, kind, item, rows=ROWS):
    card(project, kind, item, rows).ok("build")
    for variant in VARIANTS:
        assert "drawn again" in project.ok("verify", f"cards/c{variant}.svg").stdout
    return body(project)


def levels(group):
    """The height of each y tick, by its label."""
    axis = group.find(SVG + "g")
    labels = [one.text for one in texts(axis) if one.text != "SD"]
    return dict(zip(labels, (y + 0.5 for _, y, _, _ in rects(axis, height="1")), strict=False))


def test_a_table_aligns_the_signs_of_its_estimates(project):
    drawn = texts(built(project, "table", f'{EACH}value = "{OF_ROW}"'))
    first, second = (one for one in drawn if one.text.startswith("±"))
    assert (first.text, second.text, first.x) == ("± 0.5", "± 12.75", second.x)
    assert all(one.right < first.x for one in drawn if one.text in ("4.5", "112.25"))


def test_a_narrow_table_sets_spreads_under_their_values_and_stays_a_table(project):
    cells = ", ".join([f'"{OF_ROW}"'] * 3)
    card(project, "table", f'{EACH}best = "min", cells = [{cells}]', keys='columns = ["Run", "Old", "New", "Next"]\n')
    project.ok("build")
    for variant, is_stacked in (("", False), (".narrow", True)):
        drawn = texts(body(project, variant))
        value, spread = (next(one for one in drawn if one.text == text) for text in ("112.25", "± 12.75"))
        assert (spread.y > value.y) == is_stacked
        assert [one.text for one in drawn].count("Run") == 1
        assert "drawn again" in project.ok("verify", f"cards/c{variant}.svg").stdout


@pytest.mark.parametrize("kind", ["tiles", "lineage", "bars"])
def test_a_figure_sets_its_spread_apart(project, kind):
    drawn = {one.text: one for one in texts(built(project, kind, f'{EACH}value = "{OF_ROW}"'))}
    assert (drawn["4.5"].bold, drawn["± 0.5"].bold) == (True, False)


def test_a_bar_has_a_whisker_and_the_scale_holds_it(project):
    group = built(project, "bars", f'{EACH}value = "{OF_ROW}"')
    width = rects(group)[0][2]
    x, _, length, _ = rects(group, height="1.5")[1]
    assert (x, x + length) == pytest.approx((width * 99.5 / 125, width), abs=0.2)


def test_a_line_has_a_band_from_end_to_end(project):
    group = built(project, "line", LISTS, [{"x": 1, "v": 4, "e": 2}, {"x": 2, "v": 6, "e": 4}])
    corners = [float(pair.split(",")[1]) for pair in group.find(SVG + "polygon").get("points").split()]
    assert corners == [levels(group)[label] for label in ("2", "2", "10", "6")]
    assert "SD (standard deviation)" in " ".join(project.texts())


def test_a_point_has_a_whisker_from_end_to_end(project):
    group = built(project, "scatter", f'{EACH}x = "{{{{ p.x }}}}", y = "{OF_ROW}"', [{"x": 1, "v": 5, "e": 3}])
    top, bottom = re.match(r"M\S+ (\S+)L\S+ ([\d.]+)", group.find(SVG + "path").get("d")).groups()
    assert (float(top), float(bottom)) == (levels(group)["8"], levels(group)["2"])


@pytest.mark.parametrize(
    ("kind", "item", "shape"),
    [
        ("bars", f'{EACH}value = "{OF_ROW}"', r'<rect [^>]*width="(?P<number>[\d.]+)" height="1.5"'),
        ("scatter", f'{EACH}x = "{{{{ p.x }}}}", y = "{OF_ROW}"', r'<path d="M[\d.]+ (?P<number>[\d.]+)L'),
        ("line", LISTS, r'<polygon [^>]*points="[\d.]+,(?P<number>[\d.]+)'),
    ],
)
def test_an_interval_that_was_moved_by_a_pixel_does_not_verify(project, kind, item, shape):
    built(project, kind, item)
    svg = project.read("cards/c.svg")
    start, end = (found := re.search(shape, svg)).span("number")
    project.write("cards/c.svg", f"{svg[:start]}{float(found['number']) - 1:g}{svg[end:]}")
    assert project.run("verify", "cards/c.svg", "--format", "json").rules == {"forged"}


def test_an_axis_with_a_title_names_the_unit(project):
    card(project, "line", f'unit = "ms", {LISTS}', keys='y_title = "Time"\n').ok("build")
    assert "ms, SD" in project.texts()


def test_an_inexact_estimate_is_plotted_as_it_is_listed(project):
    built(project, "scatter", 'x = "{{ r.n }}", y = "{{ rate_ci(r.k, r.n) }}"', {"k": 80, "n": 225})
    assert project.values()["block1.item1.y"] == "35.6% [29.5, 42.1]"


def test_whiskers_of_two_meanings_do_not_share_an_axis(project):
    card(project, "line", f"{LISTS} }}, {{ {LISTS.replace('sd', 'se')}")
    assert "several kinds" in project.run("build", "--format", "json").findings[0]["message"]


def test_a_log_scale_refuses_an_interval_that_reaches_zero(project):
    card(project, "line", LISTS, [{"x": 1, "v": 1, "e": 2}], 'scale = "log"\n')
    assert project.run("build", "--format", "json").findings[0]["fix"] == 'use scale = "linear"'


def test_a_template_places_a_whisker_but_cannot_read_the_interval(project):
    template = "{% for bar in bars(items, 125) %}{{ rect(bar.whisker[0], 0, 1, 1, theme.text) }}{% endfor %}"
    project.write("templates/own.svg.jinja", template)
    card(project, "own", f'{EACH}value = "{OF_ROW}"').ok("build")
    assert [x for x, _, _, _ in rects(body(project))] == [4, 99.5]
    project.ok("verify", "cards/c.svg", "--templates", "templates", "--receipts", ".")
    project.write("templates/own.svg.jinja", '<rect width="{{ items[0].value.interval.low }}" height="1"/>')
    assert project.run("build", "--format", "json").rules == {"template"}


def test_bars_are_grouped_by_label_named_by_series_and_best_in_their_group(project):
    rows = [("parse", "old", 4), ("load", "old", 10), ("parse", "new", 2), ("load", "new", 20)]
    items = [{"label": label, "series": series, "value": value} for label, series, value in rows]
    draw(project, {"type": "bars", "best": "min", "items": items})
    for variant in VARIANTS:
        group = body(project, variant)
        assert " ".join(one.text for one in texts(group)) == "parse old 4 new 2 load old 10 new 20"
        lengths = [width for _, _, width, _ in rects(group)[1::2]]
        assert lengths == pytest.approx([lengths[-1] * value / 20 for value in (4, 2, 10, 20)], abs=0.2)
    described = "parse, old: 4. load, old: 10, best. parse, new: 2, best. load, new: 20."
    assert described in project.svg().findtext(SVG + "desc")
    assert "drawn again" in project.ok("verify", "cards/c.svg").stdout
