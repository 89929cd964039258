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


@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("uri", "https://example.org/a", "not a uri"),
        ("time", "09:30:00Z", "25:00:00Z"),
        ("hostname", "example.org", "-a_b"),
        ("duration", "PT1M30S", "90 s"),
        ("email", "a@example.org", "@"),
        ("date-time", "2026-01-01T00:00:00Z", "20260101T0000Z"),
        ("uuid", "2eb8aa08-aa98-11ea-b4aa-73b441d16380", "x"),
    ],
)
def test_a_format_is_checked_in_any_draft(project, format, good, bad):
    schema = '{"$schema": "http://json-schema.org/draft-04/schema#", "properties": {"x": {"format": "%s"}}}'.replace(
        "%s", format
    )
    assert build(project, f'{{"score": 1, "x": "{good}"}}', schema).code == 0
    project.write("receipts/r.json", f'{{"score": 1, "x": "{bad}"}}').run("pin", "--update", "receipts/r.json")
    result = project.run("build", "--format", "json")
    assert (result.code, result.rules) == (3, {"schema"})


@pytest.mark.parametrize("schema", ['{"properties": {"absent": {"format": "url"}}}', '{"$ref": "other.json"}'])
def test_a_format_that_cannot_be_checked_refuses_the_schema(project, schema):
    result = build(project.write("schemas/other.json", '{"format": "url"}'), '{"score": 1}', schema)
    assert result.code == 2
    assert "the format 'url' cannot be checked" in result.findings[0]["message"]


def test_a_part_with_an_id_of_its_own_is_found_under_the_schemas_id(project):
    parts = '"$defs": {"s": {"$id": "https://example.org/score", "maximum": 1}}'
    schema = '{"$id": "https://example.org/qa", "properties": {"score": {"$ref": "score"}}, ' + parts + "}"
    result = build(project, '{"score": 2}', schema)
    assert (result.code, result.findings[0]["message"][:6]) == (3, "/score")
