"""A mistake in a definition or in the settings names the file, the line and the likely fix."""

import json
import tomllib

import jsonschema
import pytest
from support import REPOSITORY

GOOD = """title = "Title"

[receipts]
r = "receipts/r.json"
q = { path = "receipts/r.json", format = "json" }

[values]
score = "{{ r.score }}"

[[block]]
type = "note"
text = "Words"

[[block]]
type = "table"
columns = ["A", "B"]
items = [
  # A comment, with a [bracket].
  { cells = ["a", "{{ score }}"] },
  { each = "x in r.xs", cells = ["b", { value = "{{ x }}" }] },
]
"""


@pytest.fixture
def good(project):
    project.write("receipts/r.json", {"score": 1, "xs": [1]}).write("cards/c.toml", GOOD).ok("pin")
    return project


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("title", "titel", 1, "did you mean 'title'"),
        ('title = "Title"', "", 1, "no title"),
        ('"Title"', "Title", 1, "in quotes"),
        ('"Title"', '["Title"]', 1, "expected text"),
        ("format =", "fromat =", 5, "did you mean 'format'"),
        ('"json" }', '"jsno" }', 5, "did you mean 'json'"),
        ('"receipts/r.json"', '"receipts\\q.json"', 4, "single quotes"),
        ('"receipts/r.json"', '"{each}"', 4, "outside a batch"),
        ("score =", "r =", 8, "already in use"),
        ("score =", "my-score =", 8, "cannot be used as a name"),
        ('"{{ r.score }}"', "[]", 8, "expected text"),
        ("r.score }}", "r.score", 8, "cannot parse"),
        ('"note"', '"notes"', 11, "did you mean 'note'"),
        ('text = "Words"', "", 11, "'text' is missing"),
        ("columns", "colums", 16, "did you mean 'columns'"),
        ("{{ score }}", "{{ scroe }}", 19, "did you mean 'score'"),
        ("x in r.xs", "r.xs", 20, "name in list"),
        ("{ value =", "{ valeu =", 20, "did you mean 'value'"),
        ("{ each", "{ at_least = 1, each", 20, "unknown key 'at_least'"),
    ],
)
def test_in_a_definition(good, old, new, line, said, newline):
    good.write("cards/c.toml", GOOD.replace(old, new, 1).replace("\n", newline))
    result = good.run("build", "--format", "json")
    (finding,) = result.findings
    assert (result.code, finding["path"], finding["line"]) == (2, "cards/c.toml", line)
    assert said in f"{finding['message']} {finding['fix']}"


@pytest.mark.parametrize(
    ("settings", "line", "said"),
    [
        ("\nvariant = []", 2, "did you mean 'variants'"),
        ('variants = [\n"dark",\n"narow"]', 3, "did you mean 'narrow'"),
        ("[contract]\nwidth = 720\nmaterial = -1", 3, ">= 0"),
        ("[contract]\nwidth = nan", 2, "width"),
        ('[verdicts]\npass = "SHIP"', 2, "expected a list"),
        ('[verdicts]\npass = ["FAILED"]', 2, "already means FAIL"),
        ('[theme]\ntext = "red"', 2, "#rrggbb"),
    ],
)
def test_in_the_settings(good, settings, line, said):
    result = good.write("evicard.toml", settings).run("check", "--format", "json")
    (finding,) = result.findings
    assert (result.code, finding["path"], finding["line"]) == (2, "evicard.toml", line)
    assert said in f"{finding['message']} {finding['fix']}"


def test_a_definition_as_windows_saves_it_builds_the_same_bytes(good):
    good.ok("build")
    good.write("cards/c.toml", "\ufeff" + GOOD.replace("\n", "\r\n")).ok("check")


def published(project, kind):
    schema = json.loads(project.ok("schema", kind).stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_published_schemas_accept_every_example_and_refuse_a_mistake(project):
    card, settings, evidence = (published(project, kind) for kind in ("card", "settings", "evidence"))
    examples = REPOSITORY / "examples"
    for path in examples.glob("*/cards/*.toml"):
        card.validate(tomllib.loads(path.read_text("utf-8")))
    for path in examples.glob("*/evicard.toml"):
        settings.validate(tomllib.loads(path.read_text("utf-8")))
    for path in examples.glob("*/cards/**/*.evidence.json"):
        evidence.validate(json.loads(path.read_bytes())["predicate"])
    assert not card.is_valid(tomllib.loads(GOOD.replace("colum", "colom")))
    assert not settings.is_valid({"variants": ["sepia"]})
    assert not evidence.is_valid({"card": "c"})
