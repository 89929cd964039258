"""A captured command gets the words that are recorded, and evicard's own arguments are taken as typed."""

import json
import os
import sys

import pytest
from tools import needs_windows

import evicard

SHOW_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"
SHARD = '<testsuite tests="1"><testcase name="{}">{}</testcase></testsuite>'


def receipt(project):
    return json.loads(project.read("receipts/run.json"))


@pytest.fixture
def shim(project):
    """The environment of a user who has `tool`, a batch file that hands its arguments on as npm's does."""
    folder = project.path.parent / "R&D tools (x86)"
    folder.mkdir()
    (folder / "tool.py").write_text(SHOW_ARGUMENTS + "; sys.exit(3)")
    (folder / "tool").write_text("#!/bin/sh\n")
    (folder / "tool.cmd").write_text(f'@"{sys.executable}" "{folder / "tool.py"}" %*\n')
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def test_a_glob_attaches_a_shard_that_did_not_exist_before_the_run(project):
    project.write("out/a.xml", "from an earlier run")
    shards = {"out/a.xml": SHARD.format("a", ""), "out/b.xml": SHARD.format("b", "<failure/>")}
    project.write("run.py", f"for name, text in {shards}.items(): open(name, 'w').write(text)")
    assert project.spawn("capture", "run", "--attach", "out/*.xml", "--", sys.executable, "run.py").code == 0
    assert json.loads(project.ok("show", "receipts/run.json", "tests(r).verdict").stdout) == "FAIL"


def test_globs_and_variables_reach_the_command_as_typed(project):
    words = ["*.txt", "%WORD%", "$WORD", "~", 'a "b"', "add|sub"]
    project.write("a.txt", "")
    done = project.spawn("capture", "run", "--", sys.executable, "-c", SHOW_ARGUMENTS, *words, env={"WORD": "x"})
    assert done.code == 0, done.output
    assert json.loads(receipt(project)["stdout"]) == receipt(project)["argv"][3:] == words


@needs_windows
def test_wildcards_still_name_files_where_the_shell_expands_none(project):
    project.write("receipts/[a]/1.json", "1").write("receipts/[a]/2.json", "2").write("receipts/other.json", "3")
    pinned = project.spawn("pin", "receipts\\[a]\\*.json", "--format", "json")
    assert json.loads(pinned.stdout)["pinned"] == ["receipts/[a]/1.json", "receipts/[a]/2.json"]
    assert "*.svg" in project.spawn("lint", "cards/*.svg").stderr
    project.card('[[block]]\ntype = "note"\ntext = "{{ r.n }}"', {"n": 3}).ok("build")
    assert "1 file linted" in project.spawn("lint", "cards/*.svg").stdout


@needs_windows
@pytest.mark.parametrize(
    "words",
    [
        ["test", "--", "-t", "add|sub"],
        ["a&b", "x>out.txt", "<in", "(a)", "^add"],
        ["", "two words", "--only=a,b;c", "C:\\a b\\", "plain\\", "*.js"],
        ["!PATH!", "한글"],
    ],
    ids=["pipe", "operators", "separators", "signs"],
)
def test_a_batch_file_gets_the_recorded_arguments(project, shim, words):
    done = project.spawn("capture", "run", "--", "tool", *words, env=shim)
    assert done.code == 0, done.output
    assert receipt(project)["argv"] == ["tool", *words]
    assert (json.loads(receipt(project)["stdout"]), receipt(project)["exit"]) == (words, 3)


@needs_windows
@pytest.mark.parametrize(
    ("words", "cause"),
    [(["%PATH%"], "percent"), (["80%"], "percent"), (['a"|b'], "double quote"), (["a\nb"], "line break")],
)
def test_what_a_batch_file_would_change_is_refused(project, shim, words, cause):
    done = project.spawn("capture", "run", "--", "tool", *words, env=shim)
    assert (done.code, done.stdout) == (2, "")
    assert "tool.cmd is a batch file" in done.stderr
    assert cause in done.stderr
    assert project.snapshot("receipts") == {}


@needs_windows
@pytest.mark.parametrize("name", ["bin/tool", "bin\\tool.CMD", "tool"])
def test_a_program_is_looked_for_from_the_folder_in_which_it_runs(project, tmp_path, monkeypatch, name):
    project.write("bin/tool.cmd", "@echo here").write("tool.cmd", "@echo here").write("bin/tool", "#!/bin/sh")
    (tmp_path / "tool.cmd").write_text("@echo elsewhere")
    monkeypatch.chdir(tmp_path)
    evicard.capture(project.path, "run", [name])
    assert receipt(project)["stdout"].strip() == "here"
