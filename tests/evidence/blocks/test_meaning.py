"""What names, custom verdict words and blocks mean on a card."""

import json
import re
from hashlib import sha256

import pytest
from support import SVG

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


def test_the_evidence_lists_the_custom_words_that_were_used_and_no_others(project):
    project.write("evicard.toml", WORDS).card('[values]\nv = "{{ all(r) }}"', ["PASS_WIDE", "OK", " ok"]).ok("build")
    assert json.loads(project.read("cards/c.evidence.json"))["predicate"]["verdict_words"] == {"PASS_WIDE": "pass"}


@pytest.mark.parametrize(("word", "found"), [(" ", {"settings"}), ("fail", {"settings"}), ("ok", set())])
def test_a_custom_word_is_neither_empty_nor_of_another_meaning(project, word, found):
    assert rules(project.card("", {}).write("evicard.toml", f'[verdicts]\npass = ["{word}"]')) == found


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


@pytest.mark.parametrize(("label", "published"), [("redact(u.key)", False), ("u.key", True)])
def test_a_redacted_key_stands_in_no_pointer(project, label, published):
    tiles = block("tiles", f'each = "u in entries(r.users)", label = "{{{{ {label} }}}}", value = "{{{{ u.value }}}}"')
    project.card(tiles, {"users": {"mina": 3}}).ok("build")
    assert ("mina" in project.read("cards/c.evidence.json")) == published


@pytest.mark.parametrize("hidden", ["", ["x"]])
def test_redacting_what_is_no_key_leaves_pointers_whole(project, hidden):
    project.card('[values]\nn = "{{ redact(r.hidden) }} {{ r.n }}"', {"hidden": hidden, "n": 1}).ok("build")
    assert sources(project) == ["/hidden", "/n"]


def test_a_table_without_columns_has_no_row_of_headings(project):
    def height(row):
        project.card(block("table", row), {"ok": True}).ok("build")
        return project.svg().get("height")

    assert height("label = 'A', verdict = '{{ r.ok }}'") == height("cells = ['A', '{{ verdict(r.ok) }}']")


FIGURES = {"a": 1, "b": 2, "near": 0.996, "ok": True, "no": False, "gap": None, "word": "failed", "text": "many"}


def hole(text):
    """`$a` is short for a hole that reads `r.a`."""
    return re.sub(r"\$(\w+)", r'"{{ r.\1 }}"', text)


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (block("gate", "label = 'A', value = $ok", "value = $b, verdict = $no"), "A: true. 2, FAIL. Result: FAIL."),
        (block("bars", "value = $a", "value = $gap", "value = $b", keys="best = 'min'"), "1, best. GAP. 2."),
        (block("bars", "value = $a", "value = $b", keys="best = 'max'"), "1. 2, best."),
        (block("bars", "value = $a", "value = $b"), "1. 2."),
        (block("bars", "value = '{{ round(r.near, 1) }}', at_least = 1"), "0.996, at least 1, FAIL."),
        (block("bars", "value = $a, at_most = '{{ round(r.near, 1) }}'"), "1, at most 0.996, FAIL."),
        ("verdict = $no\n" + block("gate", "verdict = $gap"), "FAIL. GAP. Result: GAP."),
        (block("table", "cells = [{}, $a], best = 'max'"), ", 1, best."),
        (block("table", "label = 'A', unit = 's'", "label = 'B', value = $a"), "A s, . B, 1."),
        (block("bars", "value = $gap", keys="best = 'max'"), "GAP."),
        (block("bars", "value = '{{ round(r.near, 1) }}', max = 1"), "0.996, of 1."),
        (block("bars", "value = $a, at_least = 2, verdict = $word"), "1, at least 2, failed."),
        (
            block("scope", *(f"value = ${key}, verdict = $ok" for key in ("a", "text", "word", "no", "gap"))),
            "Holds: 1, PASS; many, PASS. Does not hold: failed, PASS; false, PASS. GAP: GAP, PASS.",
        ),
        (block("scope", "label = 'A', verdict = $no"), "Does not hold: A: FAIL."),
        (block("table", "label = 'A', unit = 's', cells = [$a, $b], best = 'max'"), "A s, 1, 2, best."),
        (block("table", "unit = 's', cells = [$a]"), "s, 1."),
        (block("table", "value = $a, unit = 's'"), "1 s."),
        (block("table", "label = 'A', value = $a, unit = 's'", keys="columns = ['X']"), "A, X: 1 s."),
        (block("table", "value = $a, verdict = $ok", keys="columns = ['X']"), "X: 1, PASS."),
        (block("table", "label = 'A', value = $a, verdict = $ok", keys="columns = ['X']"), "A, X: 1, PASS."),
        (block("table", "label = 'A', value = $a, verdict = $ok", keys="columns = ['N', 'X']"), "N: A, X: 1, PASS."),
        (block("table", "cells = [$b]", "cells = [$a]", keys="columns = [{ best = 'min' }]"), "2. 1, best."),
    ],
)
def test_what_a_block_concludes(project, definition, said):
    project.card(hole(definition), FIGURES).ok("build")
    assert project.svg().findtext(SVG + "desc") == f"Title. {said}"


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        (block("gate", "label = 'A'"), "'A' has no verdict"),
        (block("bars", "label = 'A'"), "has no value"),
        (block("bars", "value = $text"), "not a number"),
        (block("bars", "value = $a, unit = 's'", "value = $b", keys="best = 'max'"), "has no unit"),
        (block("table", "note = 'A'"), "a row is empty"),
        (block("table", "cells = [$a, $b]", keys="columns = ['X']"), "row 1 has 2 cells"),
        (block("table", "label = 'A', cells = [$a]", keys="columns = ['X', 'Y', 'Z']"), "has 3 columns"),
        (block("table", "cells = [$a]", "cells = [$a, $b]"), "row 2 has 2 cells"),
    ],
)
def test_a_block_that_concludes_nothing_is_refused(project, definition, said):
    result = project.card(hole(definition), FIGURES).run("build")
    assert (result.code > 1, said in result.stderr) == (True, True)


def test_a_conclusion_is_listed_with_its_rule_and_label(project):
    blocks = block("bars", "value = $a, at_least = 0, at_most = 2") + block("gate", "verdict = $ok", keys="title = 'G'")
    project.card(hole(blocks), FIGURES).ok("build")
    values = {one["id"]: one for one in json.loads(project.read("cards/c.evidence.json"))["predicate"]["values"]}
    assert values["block1.item1.verdict"]["expression"] == "value >= at_least and value <= at_most"
    assert values["block2.result"]["label"] == "G"


@pytest.mark.parametrize(
    ("links", "found"),
    [
        (["", "{0}", "sha256:{1}"], set()),
        ([None, "{0}"], set()),
        (["{1}", "{0}"], {"broken-chain"}),
        (["", "{0}", "{0}"], {"broken-chain"}),
        (["", ""], {"broken-chain"}),
        (["", None], {"missing-field"}),
    ],
)
def test_each_link_of_a_chain_names_the_one_before(project, links, found):
    hashes = ["0" * 64] * 3
    for at, link in enumerate(links):
        content = json.dumps({"n": at} if link is None else {"n": at, "after": link.format(*hashes).upper() or None})
        hashes[at] = sha256(content.encode()).hexdigest()
        project.write(f"receipts/{at}.json", content)
    project.write("cards/c.toml", 'receipts.rs = "receipts/*"\nvalues.n = "{{ count(chain(rs, it.after)) }}"').ok("pin")
    assert rules(project) == found
