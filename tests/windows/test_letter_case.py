"""Windows takes a name in any letter case. What is stored must also hold, and stay private, on other systems."""

import json
import sys

import pytest
from tools import needs_windows

pytestmark = needs_windows

NOTE = '[[block]]\ntype = "note"\ntext = "{{ r.n }}"'


def pinned(project):
    return [pin["path"] for pin in project.lock()[1:]]


@pytest.mark.parametrize("command", ["pin", "new"])
@pytest.mark.parametrize("typed", ["receipts/Runs/qa.json", "RECEIPTS\\runs\\QA.JSON"])
def test_a_name_is_stored_as_it_is_on_disk(project, command, typed):
    project.write("receipts/Runs/qa.json", {"score": 3}).ok(command, typed)
    assert pinned(project) == ["receipts/Runs/qa.json"]
    if command == "new":
        assert '"receipts/Runs/qa.json"' in project.read("cards/qa.toml")


def test_a_capture_into_a_folder_of_another_case_never_pins_a_name_that_is_not_on_disk(project):
    project.ok("capture", "Runs/a", "--", sys.executable, "-c", "")
    project.run("capture", "runs/b", "--", sys.executable, "-c", "")
    assert sorted(pinned(project)) == sorted(project.snapshot("receipts"))


def test_a_definition_that_would_fail_on_linux_fails_here(project):
    project.card(NOTE, {"n": 3}).ok("build")
    done = project.edit("cards/c.toml", "receipts/r.json", "receipts/R.json").run("build")
    assert (done.code, "case" in done.stderr) == (3, True), done.output


def test_the_home_folder_is_removed_in_every_spelling(project):
    home = "C:\\Users\\Minji Kim"
    spellings = [home, home.lower(), home.upper(), home.replace("\\", "/"), json.dumps(home.lower())]
    project.write("run.py", f"print(*{spellings}, '3 passed', sep='\\n')")
    done = project.spawn("capture", "run", "--", sys.executable, "run.py", env={"USERPROFILE": home})
    assert done.code == 0, done.output
    printed = json.loads(project.read("receipts/run.json"))["stdout"]
    assert "3 passed" in printed
    assert "minji" not in printed.lower()
    assert "kim" not in printed.lower()
