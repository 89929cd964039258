"""Both READMEs show what evicard really prints, and their commands work as written."""

import re
import shlex
import sys

import pytest
from support import REPOSITORY

pytestmark = pytest.mark.parametrize("readme", ["README.md", "README.ko.md"])


def blocks(readme, language):
    text = (REPOSITORY / readme).read_text("utf-8")
    return [body.splitlines() for body in re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)]


def arguments(line):
    return shlex.split(line, comments=True)[1:]


def test_an_existing_readme_is_bound_and_then_stopped_with_the_output_shown(project, readme):
    project.write("README.md", "# Sorter\n\nAn accuracy of 91.3% clears the bar.\n")
    project.write("receipts/eval.json", '{"accuracy": 0.913, "threshold": 0.90}')
    for line in blocks(readme, "sh")[2]:
        project.ok(*arguments(line), *(["--yes"] if " bind " in line else []))
    project.ok("check")

    project.edit("receipts/eval.json", "0.913", "0.874").ok("pin", "--update", "receipts")
    _, *shown = blocks(readme, "console")[0]
    checked, built = project.run("check"), project.run("build")
    assert (checked.code, built.code) == (1, 1)
    assert "\n".join(shown) in checked.output
    assert "[require]" in built.output


def test_a_test_run_becomes_a_card(project, readme):
    project.write("test_one.py", "def test_one():\n    assert True\n")
    for line in blocks(readme, "sh")[1]:
        project.ok(*arguments(line.replace("-- pytest", f"-- {shlex.quote(sys.executable)} -m pytest")))
    assert "PASS" in project.texts("tests")
