"""Whatever is typed into an expression or a definition, only evicard's own errors come out."""

import json
from contextlib import suppress

import pytest
from hypothesis import event, example, given
from hypothesis import strategies as st
from support import Project

import evicard
from evicard.reports.functions import FUNCTIONS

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
figures = st.sampled_from(["r.n", "r.d", "r.z", "r.neg", "r.g", "round(r.n / 7, 1)"]).map("{{{{ {} }}}}".format)
verdicts = st.sampled_from(["r.v", "r.w", "r.t", "r.g", "verdict(r.o.b)"]).map("{{{{ {} }}}}".format)
words = verdicts | st.sampled_from(["Name", "One, two", "", " ", "{{ r.s }} p95"])
series = st.sampled_from(["{{ r.xs }}", "{{ [r.n, r.g, r.d] }}", "{{ r.e }}"])
SHARED = ("label", "value", "unit", "verdict", "note")
FITTING = {"verdict": verdicts, "x": series, "y": series, "max": figures, "at_least": figures, "at_most": figures}


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("fuzz")).card("", RECEIPT)


@given(expressions | st.text("r.n[]()'\"\\{}|,:=-+1e_ %#\n\0한\udc00", max_size=12))
@example("1" * 3999)
def test_an_expression_gives_json_or_an_error(fuzzed, expression):
    with suppress(evicard.EvicardError):
        shown = evicard.show("receipts/r.json", expression, fuzzed.path)
        assert json.loads(f"[{shown}]") != []


def toml(data):
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key} = {toml(value)}" for key, value in data.items()) + "}"
    return "[" + ", ".join(map(toml, data)) + "]" if isinstance(data, list) else json.dumps(data)


def entries(*keys, **more):
    """Mostly holes that suit their key, so that many definitions get as far as a card."""
    optional = {key: st.one_of(*[FITTING.get(key, figures | words)] * 5, holes) for key in (*SHARED, *keys)}
    return st.fixed_dictionaries({}, optional={**optional, "each": st.just("it in r.rows"), **more})


def some(strategy):
    return st.lists(strategy, min_size=1, max_size=2)


best = st.sampled_from(["max", "min"])
cells = st.lists(figures | words | entries(), min_size=2, max_size=2)
BLOCKS = {
    **{kind: {"items": some(entries())} for kind in ("tiles", "gate", "scope")},
    "bars": {"items": some(entries("max", "at_least", "at_most")), "best": best},
    "lineage": {"items": some(entries(gates=some(entries())))},
    "table": {"items": some(entries(cells=cells, best=best))},
    "line": {"items": some(entries("x", "y"))},
}
blocks = st.one_of(st.fixed_dictionaries({"type": st.just(kind), **keys}) for kind, keys in BLOCKS.items())


@given(blocks, st.dictionaries(st.sampled_from(["verdict", "at", "subtitle"]), holes, max_size=1))
def test_a_definition_is_built_and_verifies_or_is_refused(fuzzed, block, top):
    fuzzed.card("\n".join(f"{key} = {toml(value)}" for key, value in {**top, "block": [block]}.items()), RECEIPT)
    try:
        built = evicard.build(fuzzed.path).ok
    except evicard.EvicardError:
        built = False
    event(f"built: {built}")
    if built:
        assert evicard.verify("cards/c.svg", fuzzed.path, receipts=".").findings == []
