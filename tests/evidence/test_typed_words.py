"""A result may not be typed into a card as a word or a sign either. Names and titles may use the same words."""

import pytest

RECEIPT = {"ok": False, "good": True, "n": 40, "reason": "timed out"}
TILE = '[[block]]\ntype = "tiles"\nitems = [{{ {} }}]'
ROW = '[[block]]\ntype = "table"\nitems = [{{ {} }}]'
PLAIN = TILE.format('label = "Count", value = "{{ r.n }}"')


def build(project, definition):
    return project.card(definition, RECEIPT).run("build", "--format", "json")


@pytest.mark.parametrize(
    "value",
    [
        *("zero", "Twelve", "a dozen", "✅", "✔️", "❌", "Passing", "green", "None", "No errors", "All good"),
        *("영", "세 개", "통과", "합격함", "모두 통과", "없음", "테스트 통과"),
        *("{{ r.n }} ✅", "{{ r.n }} of twelve tools", "{{ r.good or '✅' }}", "{{ '✅' if r.ok else '통과' }}"),
        *("{{ 'twelve' if r.ok else 'six' }}", "{{ r.reason if known(r.reason) else '✅' }}"),
    ],
)
def test_a_value_may_not_be_a_result_in_words(project, value):
    assert build(project, TILE.format(f'value = "{value}"')).rules == {"typed-number"}


@pytest.mark.parametrize(
    "definition",
    [
        ROW.format('label = "unit", cells = ["Passed"]'),
        ROW.format('cells = ["unit", "통과", "{{ r.n }}"]'),
        ROW.format('cells = ["✅", "{{ r.reason }}"]'),
        ROW.format('cells = ["unit", { label = "Passed" }]'),
        ROW.format('cells = ["Errors", "zero"]'),
        TILE.format('label = "Lint", note = "Passed"'),
        TILE.format('value = "{{ r.n }} ms (통과)"'),
        'title = "Finished with three failures"\n' + PLAIN,
        TILE.format('label = "✅ Lint", value = "{{ r.n }}"'),
        TILE.format('value = "{{ r.n }}", unit = "✅"'),
        'title = "Twice as fast"\n' + PLAIN,
        'title = "Release ✅"\n' + PLAIN,
        'subtitle = "도구 열두 개"\n' + PLAIN,
        'literals = ["zero"]\n' + TILE.format('value = "zero"'),
        '[values]\nerrors = "zero"',
    ],
)
def test_nor_may_any_other_text(project, definition):
    assert build(project, definition).rules == {"typed-number"}


@pytest.mark.parametrize(
    "definition",
    [
        *(
            TILE.format(f'value = "{value}"')
            for value in ("Linux", "zero-shot", "N/A", "{{ r.n }}개 통과", "{{ r.n }}만 건")
        ),
        TILE.format("value = \"{{ '✅' if r.ok else '❌' }}\""),
        TILE.format("value = \"{{ 'none' if r.n == 0 else r.n }}\""),
        *(
            TILE.format(f'label = "{label}", value = "{{{{ r.n }}}}"')
            for label in ("Passed", "✅ Passed", "통과", "통과율")
        ),
        TILE.format('value = "{{ r.n }}", unit = "passed", note = "passed"'),
        TILE.format('label = "Build failed", value = "{{ r.n }}"'),
        TILE.format('label = "전체 통과", value = "{{ r.n }}"'),
        'title = "Three models compared"\nsubtitle = "Averaged over five seeds · 다섯 번 반복"\n' + PLAIN,
        TILE.format('label = "All tests pass", verdict = "{{ r.ok }}"'),
        TILE.format('label = "오류 없음", value = "{{ r.ok }}"'),
        ROW.format('cells = ["Passed", "{{ r.n }}"]'),
        ROW.format('cells = ["No errors", "{{ verdict(r.ok) }}"]'),
        ROW.format('cells = ["{{ r.reason }}", "{{ r.n }} passed"]')
        + '\ntitle = "Failed"\ncolumns = ["All passed", "✓"]',
        "title = \"{{ 'All tests passed' if r.ok else r.reason }}\"\n" + PLAIN,
        'title = "Zero-shot accuracy"\nsubtitle = "One-time setup · median of five runs"\n' + PLAIN,
        'literals = ["None"]\n' + TILE.format('label = "Quantization", value = "None"'),
    ],
)
def test_names_and_words_that_a_receipt_chooses_are_allowed(project, definition):
    assert build(project, definition).findings == []


@pytest.mark.parametrize(
    "definition",
    [
        'title = "All tests passed"\n' + PLAIN,
        'subtitle = "{{ r.n }}개 모두 통과"\n' + PLAIN,
        TILE.format('label = "Lint: passed"'),
        'caption = "No regressions"\n' + PLAIN,
        PLAIN + '\ntitle = "All {{ r.n }} checks are green"',
        '[[block]]\ntype = "note"\ntext = "빌드 성공. 실패 없음."',
        TILE.format('label = "All tests passed", value = "{{ r.n }}"'),
    ],
)
def test_a_claim_needs_a_requirement_that_holds(project, definition):
    def requiring(condition):
        return definition.replace("[[block]]", f'require = ["{{{{ {condition} }}}}"]\n[[block]]')

    finding = build(project, definition).findings[0]
    assert finding["rule"] == "require"
    assert "require = [" in finding["fix"]
    assert build(project, requiring("r.ok")).rules == {"require"}
    assert build(project, requiring("r.good")).findings == []


@pytest.mark.parametrize("title", ["All {{ r.n }} tests passed", "Twelve tools", "모두 통과", "Done ✅"])
def test_the_literal_that_a_finding_offers_settles_it(project, title):
    header = f'title = "{title}"\n'
    fix = build(project, header + PLAIN).findings[0]["fix"]
    assert build(project, header + fix[fix.index("literals =") :] + "\n" + PLAIN).findings == []


@pytest.mark.parametrize(("verdict", "rules"), [("r.good", set()), ("r.ok", {"contradiction"})])
def test_a_tick_in_the_title_stands_only_beside_a_pass(project, verdict, rules):
    assert build(project, f'title = "Release ✅"\nverdict = "{{{{ {verdict} }}}}"\n' + PLAIN).rules == rules


@pytest.mark.parametrize(
    ("template", "rules"),
    [
        ('<text y="20">All tests passed</text>', {"typed-number"}),
        ('{{ text("✅", 0, 0, width) }}', {"typed-number"}),
        ('{{ text("✅" if items[0].verdict.kind == "pass" else "❌", 0, 0, width) }}', set()),
        ('{% if items[0].verdict.kind == "fail" %}\n<text y="20">❌</text>\n{% endif %}', set()),
        ('<text y="20">Passed</text>', set()),
        ('{{ text("✅" if items[0].verdict else "❌", 0, 0, width) }}', {"typed-number"}),
        ('{{ text("Passed" if items[0].verdict is not none else "Failed", 0, 0, width) }}', {"typed-number"}),
        ('{% set ok = items[0].verdict %}\n{% if ok %}\n<text y="20">✅</text>\n{% endif %}', {"typed-number"}),
        ('{% for item in items %}{% if loop.first %}<text y="20">✅</text>{% endif %}{% endfor %}', {"typed-number"}),
        ('{% if items[0].verdict %}\n<text y="20">Result</text>\n{% endif %}', set()),
        ('{% set v = items[0].verdict %}\n{% if v and v.kind == "fail" %}<text y="20">❌</text>{% endif %}', set()),
    ],
)
def test_a_template_types_a_result_only_under_a_condition(project, template, rules):
    project.write("templates/own.svg.jinja", template)
    assert build(project, '[[block]]\ntype = "own"\nitems = [{ verdict = "{{ r.ok }}" }]').rules == rules
