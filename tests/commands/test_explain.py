"""`explain` gives what a build would publish, and nothing that a build would refuse as private."""

import json

import msgspec
import pytest

import evicard

HOME = "/home/mina/work"


def test_explain_gives_expression_receipt_and_pointer(case_study):
    said = case_study.ok("explain", "pilot").stdout
    assert "values.score = 0.98\n      {{ qa.score }}\n      from receipts/qa.json /score" in said
    values = json.loads(case_study.ok("explain", "cards/pilot.svg", "--format", "json").stdout)["values"]
    regression = next(value for value in values if value["id"] == "values.regression")
    assert regression["sources"] == [{"receipt": "receipts/checks.json", "pointer": "/regression"}]


@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize(
    ("value", "private"),
    [("{{ r.cwd }}", HOME), ("{{ r.pid }}", "17410"), (f"{{{{ count(r.dirs, it == '{HOME}') }}}}", HOME)],
)
def test_what_a_build_refuses_as_private_is_not_printed(project, format, value, private):
    project.card(f'[values]\nshown = "{value}"', {"cwd": HOME, "pid": 17410, "dirs": [HOME]})
    assert project.run("build", "--format", "json").rules == {"private"}
    result = project.run("explain", "c", "--format", format)
    assert result.code == 1
    assert "private" in result.output
    assert private not in result.output


def test_the_statement_is_the_evidence_file_with_its_private_keys_cut(project):
    project.card('[values]\nlines = "{{ entries(r.files)[0].value }}"', {"files": {f"{HOME}/a.py": 12}})
    project.ok("build")
    [statement] = evicard.explain("c", project.path)
    assert json.loads(msgspec.json.encode(statement)) == json.loads(project.read("cards/c.evidence.json"))
    assert "mina" not in project.ok("explain", "c").output
