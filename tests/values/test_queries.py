"""What the syntax tree tells about an expression, and what a function's declaration adds to that."""

import pytest
from reports.reading import sample

from evicard.evidence.hard_coded import hard_coded_in
from evicard.reports.functions import FUNCTIONS
from evicard.values.functions.registry import by_name, function
from evicard.values.model import Value
from evicard.values.queries import split_text
from evicard.values.scope import Scope
from evicard.values.text import Text


@function()
def undeclared(scope, x, other=None):
    return other or x


@function(not_drawn=["other"], conceals=["x"])
def declared(scope, x, other=None):
    return Value(x.data is None, x.sources)


EXTENDED = {**FUNCTIONS, **by_name(undeclared, declared)}


def text(source):
    return Text(source, {"r", "s", "_a", "count"}, EXTENDED)


def hole(expression):
    (only,) = split_text("{{ " + expression + " }}", EXTENDED).holes
    return only


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("{{ r.total_a }} _a", {"r"}),
        ("{{ r['_a'] }}", {"r"}),
        ("{{ r.total_a + _a }} of {{ s }}", {"r", "_a", "s"}),
        ("{{ count(r.rows, it.n > _a) }}", {"r", "_a"}),
        ("{{ r.rows | count }}", {"r"}),
        ("{{ r.rows[:count] }}", {"r", "count"}),
        ("no hole", set()),
    ],
)
def test_names_are_those_that_the_holes_read(source, names):
    assert text(source).names == names


@pytest.mark.parametrize(
    ("expression", "typed"),
    [("undeclared(r.a, 99)", ["99"]), ("r.a | undeclared(other=99)", ["99"]), ("declared(r.a, 99)", [])],
)
def test_every_argument_is_drawn_unless_the_function_declares_otherwise(expression, typed):
    assert list(hard_coded_in(text("{{ " + expression + " }}"), True, [], {"pass": "pass"})) == typed


@pytest.mark.parametrize(
    ("expression", "concealed"),
    [
        ("undeclared(r.pid)", False),
        ("declared(r.pid)", True),
        ("declared(r.pid, 2)", True),
        ("declared(r.a, r.pid)", False),
        ("r.pids | count", True),
        ("redact(r.a) ~ r.pid", False),
        ("undeclared(r.pid, 'redact(x)')", False),
    ],
)
def test_no_argument_is_concealed_unless_the_function_declares_it(expression, concealed):
    assert hole(expression).is_concealed is concealed


def test_a_declaration_names_real_parameters():
    with pytest.raises(TypeError, match="no parameter digit"):
        function(not_drawn=["digit"])(undeclared.run)


def test_a_text_is_split_around_its_holes():
    typed, (field, quoted, name) = split_text("a {{ r.run.pid }}{{ r['}} x'] }} b {{ _a }}", EXTENDED)
    assert typed == ["a ", "", " b ", ""]
    assert (field.keys, field.is_field, field.bare_name) == ({"run", "pid"}, True, None)
    assert (quoted.keys, quoted.is_field) == ({"}} x"}, False)
    assert (name.keys, name.is_field, name.bare_name) == (set(), False, "_a")


@pytest.mark.parametrize(
    ("expression", "report"),
    [("tests(r).reason", "junit/jest-mixed.xml"), ("findings(r).reason", "sarif/bandit-clean.sarif")],
)
def test_a_reason_is_noted_as_evicards_own_wording(expression, report):
    scope = Scope({}, None)
    scope["r"] = sample(report)
    text("{{ name(r) }}")(scope)
    assert scope.wording == set()
    assert {text("{{ " + expression + " }}")(scope).data} == scope.wording
