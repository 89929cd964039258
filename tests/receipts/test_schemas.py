import pytest

SCHEMA = """{
  "$schema": "https://json-schema.org/draft/2020-12/schema", "$id": "https://example.org/qa.json",
  "type": "object", "required": ["score"],
  "properties": {
    "score": {"type": "number", "minimum": 0.8, "multipleOf": 0.01},
    "runs": {"$ref": "#/$defs/count"}, "at": {"format": "date-time"}, "more": {"$ref": "parts/more.json"}
  },
  "$defs": {"count": {"type": "integer"}}
}"""


def build(project, receipt, schema=SCHEMA):
    project.write("schemas/qa.json", schema).write(
        "schemas/parts/more.json", '{"$schema": "http://json-schema.org/draft-07/schema#", "type": "integer"}'
    )
    project.card('[values]\nscore = "{{ r.score }}"', receipt)
    project.edit("cards/c.toml", '"receipts/r.json"', '{ path = "receipts/r.json", schema = "schemas/qa.json" }')
    return project.run("build", "--format", "json")


@pytest.mark.parametrize(
    "receipt", ['{"score": 0.80}', '{"score": 1.13, "runs": 2.0, "at": "2026-01-01T00:00:00Z", "more": 1.0}']
)
def test_a_receipt_is_held_to_its_schema_in_exact_decimals(project, receipt):
    assert build(project, receipt).code == 0


@pytest.mark.parametrize(
    ("rest", "pointer"),
    [
        *(("0.79", "/score"), ("0.805", "/score"), ("true", "/score"), ('1, "runs": 1.5', "/runs")),
        *(('1, "at": "yesterday"', "/at"), ('1, "more": "x"', "/more")),
    ],
)
def test_one_that_does_not_meet_it_fails_by_pointer(project, rest, pointer):
    result = build(project, f'{{"score": {rest}}}')
    assert (result.code, result.rules, result.findings[0]["path"]) == (3, {"schema"}, "receipts/r.json")
    assert result.findings[0]["message"].startswith(pointer)


@pytest.mark.parametrize(
    "schema",
    [
        '{"$ref": "https://schemas.invalid/a.json"}',
        '{"$ref": "../../outside.json"}',
        '{"$ref": "#"}',
        '{"type": 5}',
        "{",
        "[]",
    ],
)
def test_a_broken_or_remote_schema_is_a_usage_error_and_nothing_is_fetched(project, schema, monkeypatch):
    monkeypatch.setattr("socket.socket", lambda *_, **__: pytest.fail("a socket was opened"))
    assert build(project.write("../outside.json", "{}"), '{"score": 1}', schema).code == 2
