"""A card's PASS may not stand above a failure, unless the item is advisory and is drawn and described so."""

import pytest
from drawing import SETTINGS, VARIANTS
from support import SVG

RECEIPT = {"yes": True, "no": False, "gap": None, "ms": 350, "zero": 0, "word": "failed", "name": "unit"}
FAILS, PASSES = 'verdict = "{{ r.no }}"', 'verdict = "{{ r.yes }}"'

# `@` is where the failing item takes `advisory`.
FAILING = {
    "bar": ("bars", 'items = [{ label = "p95", value = "{{ r.ms }}", at_most = 200 @ }]'),
    "tile": ("tiles", f"items = [{{ {FAILS} @ }}]"),
    "marked value": ("tiles", 'items = [{ value = "{{ verdict(r.no) }}" @ }]'),
    "unmarked word": ("tiles", 'items = [{ value = "{{ r.word }}" @ }]'),
    "word with a reason": ("tiles", "items = [{ value = \"{{ 'FAIL' if not r.no else 'PASS' }} (slow)\" @ }]"),
    "chosen sign": ("tiles", "items = [{ value = \"{{ '✅' if r.no else '❌' }}\" @ }]"),
    "gate": ("gate", f"items = [{{ {FAILS} @ }}, {{ {PASSES} }}]"),
    "only gate": ("gate", f"items = [{{ {FAILS} @ }}]"),
    "row": ("table", f'items = [{{ label = "Lint", {FAILS} @ }}]'),
    "word in a row": ("table", 'items = [{ cells = ["{{ r.name }}", "{{ r.word }}"] @ }]'),
    "word first in a row": ("table", 'items = [{ cells = ["{{ r.word }}", "{{ r.name }}"] @ }]'),
    "cell": ("table", f'items = [{{ label = "Lint", cells = [{{ value = "{{{{ r.ms }}}}", {FAILS} @ }}] }}]'),
    "column": ("table", f'columns = [{{ label = "Before" @ }}]\nitems = [{{ cells = [{{ {FAILS} }}] }}]'),
    "last attempt": ("lineage", f"items = [{{ {FAILS} }}, {{ {FAILS} @ }}]"),
    "its gate": ("lineage", f'items = [{{ label = "Last", gates = [{{ {PASSES} }}, {{ {FAILS} @ }}] }}]'),
    "scope": ("scope", f'items = [{{ label = "Windows", {FAILS} @ }}]'),
    "series": ("line", f'items = [{{ x = "{{{{ [r.zero] }}}}", y = "{{{{ [r.ms] }}}}", {FAILS} @ }}]'),
    "own block": ("own", 'items = [{ label = "A & B", value = "{{ r.ms }}", at_most = 200 @ }]'),
    "own cell": ("own", f'items = [{{ label = "Lint", cells = [{{ {FAILS} @ }}] }}]'),
}


def build(project, kind, keys, verdict="r.yes"):
    project.write("templates/own.svg.jinja", "{{ text(items[0].label, 0, 0, width) }}")
    definition = f'verdict = "{{{{ {verdict} }}}}"\n[[block]]\ntype = "{kind}"\n{keys}'
    return project.card(definition, RECEIPT).run("build", "--format", "json")


@pytest.mark.parametrize(("kind", "keys"), FAILING.values(), ids=FAILING)
def test_a_pass_above_a_failure_is_refused_with_the_fix(project, kind, keys):
    result = build(project, kind, keys.replace("@", ""))
    assert (result.code, result.rules) == (3, {"contradiction"})
    assert "advisory = true" in result.findings[0]["fix"]
    assert build(project, kind, keys.replace("@", ""), verdict="r.no").code == 0


@pytest.mark.parametrize(("kind", "keys"), FAILING.values(), ids=FAILING)
def test_an_advisory_item_may_fail_and_is_marked_in_every_variant(project, kind, keys):
    project.write("evicard.toml", SETTINGS)
    assert build(project, kind, keys.replace("@", ", advisory = true")).findings == []
    for variant in VARIANTS:
        assert any(text.startswith("advisory") for text in project.texts("c" + variant))
        assert "advisory" in project.svg("c" + variant).find(SVG + "desc").text
    project.ok("verify", "cards/c.narrow.svg", "--receipts", "receipts")


def test_a_template_that_replaces_a_built_in_one_cannot_drop_the_mark(project):
    project.write("templates/tiles.svg.jinja", "{{ verdict(items[0].verdict, 0, 0, width) }}")
    assert build(project, "tiles", f'items = [{{ label = "Lint", {FAILS}, advisory = true }}]').code == 0
    assert "advisory: Lint" in project.texts()


@pytest.mark.parametrize(
    ("given", "code"), [("false", 3), ('"{{ r.no }}"', 3), ('"{{ r.gap }}"', 3), ('"{{ r.yes }}"', 0)]
)
def test_a_receipt_may_say_what_is_advisory(project, given, code):
    assert build(project, "tiles", f"items = [{{ {FAILS}, advisory = {given} }}]").code == code


def test_an_advisory_gate_is_no_part_of_the_result(project):
    build(project, "gate", f"items = [{{ {FAILS}, advisory = true }}, {{ {PASSES} }}]")
    assert project.values()["block1.result"] == "PASS"
    assert "AND" not in project.texts()


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("lineage", f"items = [{{ {FAILS}, gates = [{{ {FAILS} }}] }}, {{ {PASSES} }}]"),
        ("tiles", 'items = [{ verdict = "{{ r.gap }}" }, { label = "Cached", value = "{{ r.no }}" }]'),
        ("tiles", f'items = [{{ label = "Tampered input", value = "{{{{ r.word }}}}", {PASSES} }}]'),
        ("scope", 'items = [{ label = "Windows", value = "{{ r.no }}" }]'),
        ("table", 'items = [{ cells = ["{{ r.word }}", "{{ r.zero }}"] }]'),
        ("table", 'items = [{ label = "{{ r.word }}", cells = ["{{ r.name }}"] }]'),
    ],
)
def test_history_gaps_names_and_settings_contradict_nothing(project, kind, keys):
    assert build(project, kind, keys).findings == []
