"""`--help` can be read by a newcomer, on a terminal of 80 columns."""

import re

import pytest
import typer
from support import APP

from evicard.cli import COMMANDS


def test_the_list_of_commands_cuts_no_summary_short(project, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    said = project.spawn("--help").stdout.replace("\r\n", "\n")
    listed = said.partition("Commands:\n")[2].partition("\n\n")[0].splitlines()
    assert [line.split()[0] for line in listed] == list(COMMANDS)
    assert [line for line in listed if line.endswith("...")] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_explains_each_parameter_in_the_usual_notation(project, name):
    said = project.ok(name, "--help").stdout
    assert re.fullmatch(rf"Usage: \S+ {name}[][A-Z. -]+", said.splitlines()[0])
    assert "int range" not in said
    assert [one.name for one in typer.main.get_command(APP).commands[name].params if not one.help] == []
