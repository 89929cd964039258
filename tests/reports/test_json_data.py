"""`json(text)`: what a command printed, as data."""

import sys

import pytest

import evicard
from evicard.commands.bind import Answer

SIZES = '[{"name": "index.js", "size": 108, "sizeLimit": 108, "share": 0.80}, {"name": "extra.js", "size": 2417}]'


def printing(project, text):
    project.write("out.txt", text).ok("capture", "run", "--", sys.executable, "-c", "print(open('out.txt').read())")
    return project


def card(project, expression):
    return project.write("cards/c.toml", f'[receipts]\nr = "receipts/run.json"\n[values]\nv = "{{{{ {expression} }}}}"')


@pytest.mark.parametrize(
    "text", [SIZES, f"\n> tiny@1.0.0 size\n> size-limit --json\n\n{SIZES}", f"\x1b[1m{SIZES}\x1b[0m"]
)
def test_printed_json_is_read_with_its_digits(project, text):
    card(printing(project, text), "json(r.stdout)[0].share").ok("build")
    assert project.values("c")["values.v"] == "0.80"


@pytest.mark.parametrize("text", ["", SIZES[:-1], f"building\n{SIZES}", '{"size": 1}\n{"size": 2}', '{"a": 1, "a": 2}'])
def test_anything_but_one_document_is_refused(project, text):
    result = card(printing(project, text), "count(json(r.stdout))").run("build")
    assert result.code == 3
    assert "--attach" in result.output


def test_bind_finds_a_figure_by_its_row_and_key(project):
    printing(project, SIZES).write("README.md", "The size of extra.js is 2417 bytes.\n")
    evicard.bind("README.md", project.path, ask=lambda prompt: Answer("bind", prompt.question.candidates[0]))
    assert "one(json(run.stdout), it.name == 'extra.js').size" in project.read("cards/README.toml")
    project.ok("build")
    project.ok("check")
