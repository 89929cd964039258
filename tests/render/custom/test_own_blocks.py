"""A project's own templates: what they can draw, what they are told when wrong, and what they cannot do."""

import re

import pytest
from drawing import LONG_PASS, SETTINGS, VARIANTS, body, define, draw, rects, refusal, texts
from specimens import BLOCKS, matrix, specimen
from support import REPOSITORY

from evicard.base import limits

PATH = "templates/own.svg.jinja"
ITEMS = [{"label": "R&D <a>", "value": 43}, {"label": "정확도", "value": -0.5, "verdict": LONG_PASS}]
OWN = {"type": "own", "items": ITEMS}
WORDS_ONLY = SETTINGS.partition("\n")[2]
PLAIN = """{% for item in items %}
<text x="0" y="{{ 20 + loop.index0 * 30 }}">{{ item.label }}</text>
<text x="{{ width }}" y="{{ 20 + loop.index0 * 30 }}" text-anchor="end" font-weight="bold">{{ item.value }}</text>
{% endfor %}"""


def drawn(project, template, block=OWN):
    return body(draw(project.write(PATH, template), block, settings=WORDS_ONLY))


def refused(project, template, block=OWN):
    """The template starts on line 3, so that a finding's line means something."""
    code, finding = refusal(project.write(PATH, "{# a\ncomment #}\n" + template), block, settings=WORDS_ONLY)
    return code, finding["rule"], finding["path"], finding["line"]


def test_plain_svg_is_a_template(project):
    label, value, *_ = texts(drawn(project, PLAIN))
    assert (label.text, value.text, value.right) == ("R&D <a>", "43", pytest.approx(656, abs=1))
    assert project.svg().xpath("//*[@data-material][@data-value]/text()") == ["R&D <a>", "43", "정확도", "-0.5"]
    project.ok("verify", "cards/c.svg")
    project.ok("check")


@pytest.mark.parametrize(
    ("template", "wanted"),
    [
        ('<text y="20">{{ items[0].label | e }}: {{ items[1].value }} pt</text>', ["R&D <a>: -0.5 pt"]),
        ('<text y="20">p95 <tspan font-weight="700">{{ items[0].value }}</tspan></text>', ["p95", "43"]),
        ('<text y="10" dominant-baseline="middle">{{ items[0].value.number }}&#160;ms</text>', ["43\xa0ms"]),
        ('{% set gap %}12{% endset %}<!-- <text>7</text> -->{{ text("SHA-256", gap | int, 0, 99) }}', ["SHA-256"]),
        ('<text y="20">{{ items | join(", ", attribute="value") }}</text>', ["43, -0.5"]),
        ('<text y="20">{% filter default(items[0].label, true) %}{% endfilter %}</text>', ["R&D <a>"]),
        ('{% set x | default("a < b", true) %}{% endset %}<text y="20">{{ x }}</text>', ["a < b"]),
        ('{% filter trim %} <text y="20">{{ items[0].label }}</text> {% endfilter %}', ["R&D <a>"]),
        ('{% filter upper %}<text y="20">{{ items[0].label }}</text>{% endfilter %}', ["R&D <A>"]),
        ('<text y="20">{{ items[0].label | lower }}</text>', ["r&d <a>"]),
        ("{% set s %}{{ items[0].label }}{% endset %}{{ text(s, 0, 0, width) }}", ["R&D <a>"]),
        ('{% macro m(i) %}"{{ i.label }}"{% endmacro %}{{ text(m(items[0]), 0, 0, width) }}', ['"R&D <a>"']),
    ],
)
def test_ordinary_ways_to_write_text(project, template, wanted):
    assert [one.text for one in texts(drawn(project, template))] == wanted
    project.ok("verify", "cards/c.svg")


def test_values_count_as_their_numbers_in_arithmetic(project):
    template = """{% set total = items | sum(attribute="value") %}
{{ rect(0, 0, items[0].value / total * 85.0, items[1].value.number | abs * 20, "#000") }}
<rect y="20" width="{{ items[0].value | float }}" height="{{ 10 / 3 }}"/>"""
    assert rects(drawn(project, template)) == [(0, 0, 86, 10), (0, 20, 43, 3.3333)]


@pytest.mark.parametrize("shape", ['<circle cy="150" r="50"/>', '<g transform="translate(0 190)"><line y2="10"/></g>'])
def test_height_follows_raw_shapes(project, shape):
    drawn(project, "")
    empty = int(project.svg().get("height"))
    drawn(project, shape)
    assert int(project.svg().get("height")) == empty + 200


def test_a_copy_of_each_built_in_template_draws_the_same_text(project):
    blocks = [*(specimen(kind, 4) for kind in BLOCKS), matrix(2, 5)]
    before = draw(project, *blocks).texts("c.narrow")
    for source in (REPOSITORY / "src/evicard/render/templates").iterdir():
        project.write(f"templates/{source.name}", source.read_bytes())
    project.ok("build")
    assert project.read("cards/c.svg").count("data-template") == len(blocks)
    assert project.texts("c.narrow")[:-1] == before[:-1]  # The last line cites the evidence, which names the templates.
    project.ok("verify", "cards/c.narrow.svg")


@pytest.mark.parametrize(
    "template",
    [
        '<text y="20">99 tests</text>',
        '<text y="20">43</text>',
        '<text y="20">{{ "43" }}</text>',
        '{{ text("43", 0, 0, width) }}',
        '<text y="20">{{ items | length }}</text>',
        "{{ text(items[0].value + 1, 0, 0, width) }}",
        '<text y="20">{{ items[1].value | abs }}</text>',
        '<text y="20">-{{ items[0].value }}</text>',
        '<text y="20">{{ items[0].value.text[:1] }}</text>',
        '<text y="20">{{ items[0].value }}<tspan>{{ items[0].value }}</tspan></text>',
        '<text y="20">{{ items[1].verdict.kind | upper }}</text>',
        '<text y="20" data-value="1" data-axis="true">{{ 6 * 8 }}</text>',
    ],
)
def test_a_typed_or_computed_claim_is_a_finding_on_its_line(project, template):
    assert refused(project, template) == (1, "typed-number", PATH, 3)


def test_a_literal_may_be_typed(project):
    define(project.write(PATH, '<text y="20">Top 10</text>'), OWN)
    assert project.run("build").code == 1
    project.edit("cards/c.toml", "\n", '\nliterals = ["Top 10"]\n').ok("build")


@pytest.mark.parametrize(
    "template",
    [
        "{% for %}",
        "{{ nothing }}",
        "{{ items[0].lable }}",
        "{{ items[0].note.text }}",
        "{{ items[0].label * 2 }}",
        "{{ items[0].note | float }}",
        "{{ 1 / 0 }}",
        "{{ text(items[0].label) }}",
        "{{ items[0] }}",
        '<text y="20">a</rect>',
        '{{ reach("inf" | float) }}',
    ],
)
def test_a_mistake_names_the_template_and_the_line(project, template):
    assert refused(project, template) == (2, "template", PATH, 3)


def test_a_finding_in_an_imported_file_names_that_file(project):
    project.write("templates/parts.jinja", "{% macro one() %}\n<image/>\n{% endmacro %}")
    found = refused(project, '{% from "parts.jinja" import one %}{{ one() }}')
    assert found == (1, "unverifiable", "templates/parts.jinja", 2)


@pytest.mark.parametrize(
    "template",
    [
        "<script>a</script>",
        '<rect onclick="a"/>',
        '<rect style="fill:red"/>',
        '<rect fill="url(#a)"/>',
        '<use href="#a"/>',
        "<style>text{display:none}</style>",
        "<foreignObject/>",
    ],
)
def test_only_plain_shapes_and_text_are_drawn(project, template):
    assert refused(project, template) == (1, "unverifiable", PATH, 3)


@pytest.mark.parametrize(
    "template",
    [
        "{{ text.__self__ }}",
        "{{ page._fonts }}",
        "{{ items[0].value._value }}",
        '{{ "".__class__ }}',
        '{{ "{0.__class__}".format(page) }}',
        '{{ items | map(attribute="__class__") | join }}',
        '{{ page | attr("y") }}',
        "{{ items.append(1) }}",
        "{{ text(items[0], 0, 0, width) }}",
        "{% if page %}{% set page.bottom = 0 %}{% endif %}",
        '{% include "../evicard.toml" %}',
        '{% include "../receipts/r.json" %}',
        "{% autoescape false %}{% endautoescape %}",
    ],
)
def test_a_template_reaches_no_code_and_no_file(project, template):
    assert refused(project, template) == (2, "template", PATH, 3)


DOUBLING = "{%% set n = namespace(a=%s) %%}{%% for _ in range(80) %%}%s{%% endfor %%}"


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% for a in range(9999) %}" + " " * 9999 + "{% endfor %}",
        "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(40) }}",
        '{% include "own.svg.jinja" %}',
        DOUBLING % ('"ab"', "{% set n.a = n.a ~ n.a %}"),
        DOUBLING % ('"ab"', "{% set n.a = n.a + n.a %}"),
        DOUBLING % ('"ab"', "{% set n.a %}{{ n.a }}{{ n.a }}{% endset %}"),
        DOUBLING % ("[1]", "{% set n.a = [n.a, n.a] %}"),
        DOUBLING % ("1", "{% set n.a = namespace(a=n.a, b=n.a) %}"),
        DOUBLING % ("9", "{% set n.a = n.a * n.a %}"),
        '{{ "a" * 99999999 }}',
        '{{ "%99999999d" % 1 }}',
        '{{ "%99999999d" is odd }}',
        "{{ 9 ** 99999999 }}",
        "{{ [1] | batch(99999999, 0) | list | length }}",
        "{{ reach(10 ** 12) }}",
    ],
    ids=lambda template: template[-45:],
)
def test_work_and_memory_are_bounded(project, template, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 20_000)
    code, rule, path, _ = refused(project, template)
    assert (code, path) == (2, PATH)
    assert rule in ("limit", "template")


@pytest.mark.parametrize(
    "template",
    [
        "</g></svg><!--",
        "</g><g>",
        '<path d="M-30 0h720v900h-720z" fill="#535e70"/>',
        '<rect y="-99" width="99" height="99"/>',
    ],
)
def test_the_footer_and_the_title_cannot_be_dropped_or_covered(project, template):
    assert refused(project, template)[:2] in ((2, "template"), (1, "contrast"), (1, "covered"))
    assert not (project.path / "cards/c.svg").exists()


def test_a_template_cannot_mark_a_footer_of_its_own(project):
    drawn(project, '<g data-footer="true"><text y="20">mine</text></g>')
    assert project.read("cards/c.svg").count("data-footer") == 1
    assert "DATA-DERIVED" in project.texts()


def shares(project, *counts):
    project.write("templates/shares.svg.jinja", (REPOSITORY / "templates/shares.svg.jinja").read_bytes())
    return {"type": "shares", "items": [{"label": "n", "value": count} for count in counts]}


@pytest.mark.parametrize(
    ("counts", "wanted"),
    [
        ((2, 1, 1), [(0, 328), (328, 164), (492, 164)]),
        ((99_999, 1, 0), [(0, 654), (654, 2)]),
        ((5, None, 1), []),
        ((0, 0, 0), []),
    ],
)
def test_shares_are_to_scale_show_one_failure_and_never_guess_a_whole(project, counts, wanted):
    group = body(draw(project, shares(project, *counts)))
    _track, *parts = rects(group, height="16")
    assert [(x, width) for x, _, width, _ in parts] == wanted


def test_a_negative_share_is_refused(project):
    code, finding = refusal(project, shares(project, 3, -1, 0))
    assert (code, finding["path"]) == (2, "templates/shares.svg.jinja")


def test_an_item_with_both_gates_and_cells_describes_both(project):
    item = {
        "label": "a",
        "value": "PASS",
        "gates": [{"label": "lint", "value": "PASS"}],
        "cells": [{"label": "ms", "value": 3}],
    }
    draw(project.write(PATH, PLAIN), {"type": "own", "items": [item]})
    assert "(lint: PASS; ms: 3)" in project.read("cards/c.svg")


def test_the_templates_in_the_docs_draw_every_variant(project):
    samples = re.findall(r"```jinja\n(.*?)```", (REPOSITORY / "docs/templates.md").read_text("utf-8"), re.DOTALL)
    assert samples
    for sample in samples:
        if "axes(" in sample:
            draw(project.write(PATH, sample), {"type": "own", "items": [{"x": [1, 2, 3], "y": [10, 40, 20]}]})
            assert all({"3", "40"} <= set(project.texts("c" + variant)) for variant in VARIANTS)
            continue
        draw(project.write(PATH, sample), OWN)
        assert all("43" in project.texts("c" + variant) for variant in VARIANTS)


@pytest.mark.parametrize(
    "template",
    [
        '{% from "parts.jinja" import figure %}{{ figure }}',
        '{% include "between.jinja" %}',
        '{% include "par" ~ "ts.jinja" %}',
    ],
)
def test_a_typed_figure_is_found_in_every_file_that_a_template_uses(project, template):
    # 43 is a value of the block, so only the source shows that it was typed.
    project.write("templates/parts.jinja", '\n{% set figure = text("43", 0, 0, 99) %}<text y="60">43</text>')
    project.write("templates/between.jinja", '{% import "parts.jinja" as parts with context %}{{ parts.figure }}')
    template = template.replace("import figure", "import figure with context")
    assert refused(project, template) == (1, "typed-number", "templates/parts.jinja", 2)


def test_a_figure_in_a_file_that_the_template_does_not_use_is_not_its_fault(project):
    project.write("templates/other.jinja", '<text y="20">43</text>')
    assert len(texts(drawn(project, PLAIN))) == 4


def test_a_chart_may_label_its_axes_but_a_template_may_not_invent_a_tick(project):
    block = {"type": "line", "items": [{"x": [1, 2, 3], "y": [11, 47, 93]}]}
    chart = "{{ chart(block, 0, width, 200) }}"
    project.write("templates/line.svg.jinja", chart)
    assert "100" in [one.text for one in texts(body(draw(project, block, settings="")))]
    project.write("templates/line.svg.jinja", chart + '<text y="300" data-axis="true">{{ 7 * 11 }}</text>')
    assert refusal(project, block, settings="")[1]["rule"] == "typed-number"


def test_legend_draws_nothing_and_so_moves_nothing(project):
    template = """{{ reach(7) }}{% set slots = legend(items, 50, width, 20) %}
<rect width="{{ page.y }}" height="{{ page.bottom }}"/>"""
    assert rects(drawn(project, template)) == [(0, 0, 7, 7)]


def test_a_macro_can_be_called_through_an_imported_file(project):
    project.write("templates/parts.jinja", '{% macro name(item) %}<text y="20">{{ item.label }}</text>{% endmacro %}')
    imported = '{% import "parts.jinja" as parts %}'
    assert [one.text for one in texts(drawn(project, imported + "{{ parts.name(items[0]) }}"))] == ["R&D <a>"]
    assert refused(project, imported + "{{ parts._body_stream }}") == (2, "template", PATH, 3)
