"""`rerun`, and the exit code of a captured command."""

import json
import os

import pytest
from captured import python
from repository import Repository
from support import Project

import evicard

pytestmark = pytest.mark.usefixtures("python_on_path")
COPY = "open('{1}', 'w').write(open('{0}').read())"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo").write("evicard.toml", "").write("sub/n.txt", "1").commit()


def test_it_runs_in_the_recorded_folder_with_the_recorded_options(repo):
    options = "--attach", "*.out", "--input", "n.txt", "--timeout", "50"
    Project(repo.path / "sub").ok("capture", "수", *options, *python(COPY.format("n.txt", "n.out")))
    repo.ok("capture", "history", "--dated", *python())
    assert repo.ok("rerun").stdout == "no capture is outdated\n"
    before = repo.write("sub/n.txt", "2").snapshot("receipts")
    assert "would run 수: python" in repo.ok("rerun", "--dry-run").stderr
    assert repo.snapshot("receipts") == before

    assert evicard.rerun(repo.path).written == ["receipts/수.json", "receipts/수/n.out"]
    again = json.loads(repo.read("receipts/수.json"))
    assert (repo.read("receipts/수/n.out"), again["timeout"], again["inputs"]["named"]) == ("2", 50, ["sub/n.txt"])
    assert evicard.rerun(repo.path).written == []
    repo.ok("rerun", "history")
    assert json.loads(repo.read("receipts/history.json"))["inputs"] is None


def test_a_run_comes_after_the_one_that_writes_its_input(repo):
    repo.ok("capture", "train", "--input", "sub", "--attach", "model", *python(COPY.format("sub/n.txt", "model")))
    inputs = "--input", "model", "--input", "sub"
    repo.ok("capture", "eval", *inputs, "--attach", "score", *python(COPY.format("model", "score")))
    repo.ok("capture", "after", "--input", "score", "--attach", "last", *python(COPY.format("score", "last")))
    repo.write("sub/n.txt", "2").ok("rerun")
    assert repo.read("receipts/after/last") == "2"
    assert evicard.rerun(repo.path).written == []


def test_a_command_that_lost_a_secret_says_so_and_the_others_still_run(repo):
    repo.ok("capture", "a", *python(), "--password", "hunter2hunter2")
    repo.ok("capture", "b", *python())
    named = repo.run("rerun", "b", "a")
    assert (named.code, "running" in named.stderr) == (2, False)
    assert "cannot be run again: its command holds [removed]" in named.stderr
    report = evicard.rerun(repo.write("sub/n.txt", "2").path)
    assert [(finding.rule, finding.path) for finding in report.findings] == [("rerun", "receipts/a.json")]
    assert report.written == ["receipts/b.json"]


def test_only_a_capture_that_matches_its_pin_is_run(repo):
    repo.ok("capture", "tests", *python())
    assert "did you mean 'tests'" in repo.run("rerun", "test").stderr
    repo.write("receipts/plain.json", {}).ok("pin")
    assert "is no capture" in repo.run("rerun", "plain").stderr
    repo.edit("receipts/tests.json", '"pass"', "\"open('ran', 'w')\"")
    assert (repo.run("rerun", "tests").code, (repo.path / "ran").exists()) == (3, False)


def test_a_capture_of_0_1_0_is_dated_and_can_be_run_by_name(repo):
    repo.ok("capture", "old", "--attach", "out", *python(COPY.format("sub/n.txt", "out")))
    new_keys = {"commit", "dirty", "folder", "attach", "timeout", "dated", "wrote", "inputs"}
    old = {key: value for key, value in json.loads(repo.read("receipts/old.json")).items() if key not in new_keys}
    repo.write("receipts/old.json", old).write("sub/n.txt", "2").ok("pin", "--update", "receipts")
    assert evicard.rerun(repo.path).written == []
    repo.ok("rerun", "old")
    assert repo.read("receipts/old/out") == "2"


def test_a_capture_from_before_the_repository_gains_its_inputs(project):
    assert "has no inputs" in project.write("a.py", "").ok("capture", "a", *python()).stdout
    assert "has no inputs" not in project.ok("capture", "b", "--dated", *python()).stdout
    Repository(project.path).commit().ok("rerun", "a", "b")
    assert evicard.rerun(project.write("a.py", "1").path).written == ["receipts/a.json"]


def test_a_failure_is_said_plainly_and_exit_code_passes_it_on(project):
    fails = python("raise SystemExit(7)")
    assert "the command failed (exit 7)" in project.ok("capture", "a", *fails).stdout.splitlines()[-1]
    assert project.run("capture", "b", "--exit-code", *fails).code == 7
    assert json.loads(project.read("receipts/b.json"))["exit"] == 7
    assert project.run("rerun", "a", "--exit-code").code == 7
    assert "failed" not in project.ok("capture", "c", "--exit-code", *python()).stdout
    assert project.run("capture", "d", "--exit-code", "--timeout", "0.1", *python("while 1: pass")).code == 124
    if os.name != "nt":
        assert project.run("capture", "e", "--exit-code", *python("import os; os.kill(os.getpid(), 9)")).code == 137
