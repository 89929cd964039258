"""A template that reads as if it were right draws the right result, or is refused."""

import pytest

RECEIPT = '{"near": 0.7996, "exact": 0.8, "ok": "failed", "slow": "2 s", "quick": "900 ms", "p95_ms": 185, "b": "3 Mb"}'
TIMES = '{ value = "{{ quantity(r.quick) }}" }, { value = "{{ quantity(r.slow) }}" }'
EXACT = '{ label = "Score", value = "{{ r.exact }}", verdict = "{{ r.ok }}" }'


def build(project, template, items):
    project.write("templates/own.svg.jinja", template)
    return project.card(f'[[block]]\ntype = "own"\nitems = [{items}]', RECEIPT).run("build", "--format", "json")


def answer(project, condition, items):
    result = build(project, f'{{{{ text("this" if {condition} else "that", 0, 0, width) }}}}', items)
    assert result.findings == []
    return "this" in project.texts()


@pytest.mark.parametrize(
    "condition",
    [
        "items[0].value.number >= 0.8",
        "items[0].value.number == 0.8",
        "0.7 < items[0].value <= 0.8",
        "items[0].value.number is ge(0.8)",
        'items[0].label == "Score"',
        '"Score" == items[0].label',
        'items[0].label in ["Score", "Other"]',
        '"core" in items[0].label',
        'items | selectattr("label", "eq", "Score") | list',
        "items[0].verdict != none",
        "items[0] in items",
    ],
)
def test_a_comparison_means_what_it_says(project, condition):
    assert answer(project, condition, EXACT)
    assert not answer(project, f"not ({condition})", EXACT)


@pytest.mark.parametrize(
    "condition",
    [
        "items[0].value < items[1].value",
        "items[0].value / items[1].value == 0.45",
        'items | map(attribute="value.number") | max == 2000',
        'items | sum(attribute="value") == 2900',
        "items[1].value | float == 2000",
    ],
)
def test_values_meet_in_one_unit(project, condition):
    assert answer(project, condition, TIMES)


@pytest.mark.parametrize(
    "colour",
    [
        'theme.failing if items[0].verdict == "FAIL" else theme.accent',
        'theme.failing if items[0].verdict in ("FAIL", "ERROR") else theme.accent',
        'theme.failing if items[0].verdict.kind == "FAIL" else theme.accent',
        'theme.failing if items[0].verdict.kind in ["failed"] else theme.accent',
        "theme.passing if items[0].verdict else theme.failing",
        'theme.of("pass" if items[0].verdict else "fail")',
        "theme.of(items[0].verdict)",
    ],
)
def test_a_colour_that_would_hide_a_failure_is_refused(project, colour):
    (finding,) = build(project, f"{{{{ rect(0, 0, 9, 9, {colour}) }}}}", EXACT).findings
    assert (finding["rule"], finding["line"]) == ("template", 1)
    assert '"pass"' in finding["message"] + finding["fix"]


@pytest.mark.parametrize(
    ("words", "item", "rules"),
    [
        ("items[0].value | round(2)", 'value = "{{ r.near }}", at_least = 0.8', {"typed-number"}),
        ("items[0].value | round(2)", 'value = "{{ r.exact }}", at_least = 0.8', set()),
        ('items[0].value ~ " s"', 'value = "{{ r.p95_ms }}"', {"typed-number"}),
        ('items[0].value ~ "초"', 'value = "{{ r.p95_ms }}", unit = "ms"', {"typed-number"}),
        ('items[0].value ~ " ms per call"', 'value = "{{ r.p95_ms }}"', set()),
        ('items[0].value ~ " s"', 'value = "{{ r.exact }}"', set()),
        ("items[0].value | upper", 'value = "{{ r.b }}"', {"typed-number"}),
        ("items[0].value | upper", 'value = "{{ r.quick }}"', set()),
    ],
)
def test_a_value_is_not_drawn_as_another(project, words, item, rules):
    assert build(project, f"{{{{ text({words}, 0, 0, width) }}}}", f"{{ {item} }}").rules == rules
