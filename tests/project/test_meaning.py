"""What names, custom verdict words and blocks mean on a card."""

import json

import pytest

WORDS = '[verdicts]\npass = ["PASS_NARROW", "PASS_WIDE"]\nfail = ["rejected", "no-go"]'


def block(kind, *items, keys=""):
    return f'[[block]]\ntype = "{kind}"\n{keys}\nitems = [\n' + "".join(f"{{ {item} }},\n" for item in items) + "]\n"


def rules(project):
    return project.run("build", "--format", "json").rules


@pytest.mark.parametrize(
    ("test", "count"),
    [
        ("verdict(it) == 'PASS'", "3"),
        ("verdict(it) == 'PASS_WIDE'", "1"),
        ("verdict(it) != 'pass_narrow'", "4"),
        ("it == 'rejected'", "1"),
        ("it in ['PASS_NARROW', 'rejected']", "2"),
    ],
)
def test_a_custom_word_matches_only_itself(project, test, count):
    project.write("evicard.toml", WORDS)
    project.card(
        f'[values]\nn = "{{{{ count(r, {test}) }}}}"', ["PASS_NARROW", "PASS_WIDE", "pass", "rejected", "FAIL"]
    )
    project.ok("build")
    assert project.values() == {"values.n": count}


def test_a_plain_word_that_would_miss_a_custom_one_is_refused(project):
    project.write("evicard.toml", WORDS).card("[values]\nn = \"{{ count(r, it == 'PASS') }}\"", ["PASS_NARROW"])
    assert rules(project) == {"verdict-spelling"}


@pytest.mark.parametrize(("label", "found"), [("It is NO-GO", {"typed-number"}), ("A no-go rule", set())])
def test_a_custom_word_with_a_hyphen_may_not_be_typed_in_upper_case(project, label, found):
    assert rules(project.write("evicard.toml", WORDS).card(block("tiles", f'label = "{label}"'), {})) == found


@pytest.mark.parametrize("name", ["r", "score", "it"])
def test_each_may_hide_a_name_for_its_own_item(project, name):
    items = f'each = "{name} in r.xs", value = "{{{{ {name} }}}}"', 'value = "{{ score }} {{ r.score }}"'
    project.card('[values]\nscore = "{{ r.score }}"\n' + block("tiles", *items), {"score": 7, "xs": [1, 2]}).ok("build")
    assert list(project.values().values()) == ["7", "1", "2", "7 7"]


def test_one_hole_on_a_line_of_its_own_keeps_its_type(project):
    project.card('[values]\n_xs = """\n  {{ r.xs }}\n"""\nn = "{{ count(_xs) }}"', {"xs": [1, 2]}).ok("build")
    assert project.values() == {"values.n": "2"}


@pytest.mark.parametrize(("literals", "found"), [("[]", {"typed-number"}), ('["2026-08-12"]', set())])
def test_a_typed_point_in_time_must_be_a_listed_literal(project, literals, found):
    assert rules(project.card(f'at = "2026-08-12"\nliterals = {literals}', {})) == found


@pytest.mark.parametrize("said", ['verdict = "{{ r.said }}"', 'value = "{{ verdict(r.said) }}"'])
@pytest.mark.parametrize(("gate", "found"), [("FAIL", {"contradiction"}), (None, {"contradiction"}), ("ok", set())])
def test_no_attempt_passes_above_its_gates(project, said, gate, found):
    lineage = block("lineage", said + ', gates = [{ label = "G", verdict = "{{ r.gate }}" }]')
    assert rules(project.card(lineage, {"said": "PASS", "gate": gate})) == found


def sources(project):
    values = json.loads(project.read("cards/c.evidence.json"))["predicate"]["values"]
    return [source["pointer"] for value in values for source in value["sources"]]


def test_a_key_that_starts_like_an_element_is_cited_too(project):
    project.card('[values]\nn = "{{ count([r.a], it < r.ab) }}"', {"a": 1, "ab": 2}).ok("build")
    assert sources(project) == ["/a", "/ab"]


@pytest.mark.parametrize(
    ("key", "pointer"),
    [("/home/alice/app.py", "/home"), ("db7.corp", "/home"), ("src/app.py", "/home/src~1app.py/n")],
)
def test_a_pointer_ends_before_a_private_key(project, key, pointer):
    project.write("evicard.toml", "[privacy]\ndeny = ['\\.corp']" * key.endswith("corp"))
    project.card('[values]\nn = "{{ entries(r.home)[0].value.n }}"', {"home": {key: {"n": 1}}}).ok("build")
    assert sources(project) == [pointer]
