"""Whatever is typed into an expression or a definition, only evicard's own errors come out."""

import json
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import Project

import evicard
from evicard.values.functions import FUNCTIONS

RECEIPT = """{"n": 3, "d": 0.80, "z": 0, "neg": -2.5e3, "s": "text", "v": "PASS", "w": "skipped", "t": true, "g": null,
"e": [], "at": "2026-01-01T00:00:00Z", "day": "2026-01-02", "xs": [1, 2.0, 3],
"mix": [1, "a", null, true, [2], {"n": 1}],
"rows": [{"n": 1, "s": "ok"}, {"n": null, "s": "error"}], "o": {"a": 1, "b": false}}"""
ATOMS = [f"r.{key}" for key in json.loads(RECEIPT)] + [
    "r",
    "it",
    "it.n",
    "it.s",
    "r.no",
    "0",
    "1",
    "-1",
    "0.5",
    "'a'",
    "'FAIL'",
    "'(.)'",
    "[]",
    "none",
    "true",
]
OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "~", "==", "!=", "<", ">=", "in", "not in", "and", "or"]


def grown(inner):
    arguments = st.lists(inner, min_size=1, max_size=3).map(", ".join)
    return st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("{}({})".format, st.sampled_from(sorted(FUNCTIONS)), arguments),
        st.builds("{}({})".format, st.sampled_from(sorted(FUNCTIONS)), arguments),
        st.builds(
            str.format,
            st.sampled_from(["{}[{}]", "{}[{}:{}]", "{}[::{}]", "({} if {} else {})", "[{}, {}]", "(not {})", "(-{})"]),
            inner,
            inner,
            inner,
        ),
    )


expressions = st.recursive(st.sampled_from(ATOMS), grown, max_leaves=6)
holes = (st.sampled_from(ATOMS) | expressions).map("{{{{ {} }}}}".format)
KEYS = {"bars": ["max", "at_least", "at_most"], "line": ["x", "y"]}


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("fuzz")).card("", RECEIPT)


@given(expressions | st.text("r.n[]()'\"\\{}|,:=-+1e_ %#\n\0한\udc00", max_size=12))
@example("1" * 3999)
def test_an_expression_gives_json_or_an_error(fuzzed, expression):
    with suppress(evicard.EvicardError):
        shown = evicard.show("receipts/r.json", expression, fuzzed.path)
        assert json.loads(f"[{shown}]") != []


@given(st.sampled_from(["tiles", "gate", "bars", "lineage", "scope", "table", "line"]), st.data())
def test_a_definition_is_built_and_checks_or_is_refused(fuzzed, kind, data):
    keys = st.sampled_from(["label", "value", "unit", "verdict", "note", *KEYS.get(kind, [])])
    items = data.draw(st.lists(st.dictionaries(keys, holes, max_size=3), max_size=2))
    top = data.draw(st.dictionaries(st.sampled_from(["verdict", "at", "subtitle"]), holes, max_size=1))
    lines = [f'{key} = "{text}"' for key, text in top.items()] + ["[[block]]", f'type = "{kind}"']
    lines.append(
        "items = ["
        + ", ".join("{" + ", ".join(f'{key} = "{text}"' for key, text in item.items()) + "}" for item in items)
        + "]"
    )
    fuzzed.card("\n".join(lines), RECEIPT)
    with suppress(evicard.EvicardError):
        if evicard.build(fuzzed.path).ok:
            assert evicard.verify("cards/c.svg", fuzzed.path, receipts=".").findings == []
