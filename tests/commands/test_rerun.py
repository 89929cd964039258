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


def test_an_edited_capture_is_not_called_up_to_date(repo):
    repo.ok("capture", "tests", *python())
    repo.edit("receipts/tests.json", '"pass"', "\"open('ran', 'w')\"")
    assert [finding.rule for finding in evicard.rerun(repo.path).findings] == ["pin-mismatch"]
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize("names", [(), ("tests",)])
@pytest.mark.parametrize("is_same_command", [True, False])
def test_it_settles_a_merge_of_two_runs_of_one_command(repo, names, is_same_command):
    options = "capture", "tests", "--update", "--attach", "out", *python(COPY.format("sub/n.txt", "out"))
    repo.write(".gitignore", "/out\n").commit().ok(*options)
    repo.diverge(
        lambda ours: ours.write("other.txt", "").ok(*options),
        lambda theirs: theirs.write("sub/n.txt", "2").ok(*options, *([] if is_same_command else ["-v"])),
    )
    assert repo.try_git("merge", "other").returncode
    if not is_same_command:  # Git would merge a change that only one side made to the command.
        repo.git("merge", "--abort")
        repo.ok(*options, "-q")
        assert repo.commit().try_git("merge", "other").returncode
    assert (repo.run("rerun", *names).code == 0) == is_same_command
    if is_same_command:
        assert (repo.read("receipts/tests/out"), repo.ok("rerun").stdout) == ("2", "no capture is outdated\n")


@pytest.mark.parametrize("name", ["fix", "fix/1"])
def test_an_attempt_is_refused_before_anything_runs(repo, name):
    repo.ok("capture", "tests", *python())
    repo.ok("capture", "fix", "--next", *python())
    refusal = repo.run("rerun", "tests", name).stderr
    assert ("holds attempts" in refusal, "running" in refusal) == (True, False)


def test_a_capture_that_cannot_be_run_again_says_so_at_once(repo):
    assert "cannot be run again" in repo.ok("capture", "a", *python(), "--password", "hunter2hunter2").output
    assert "cannot be run again" not in repo.ok("capture", "b", *python()).output


def test_an_input_with_a_private_name_is_refused(repo):
    repo.write("evicard.toml", "[privacy]\ndeny = ['acme']").write("data/acme/a.csv", "1")
    refused = repo.run("capture", "a", "--input", "data/acme", *python())
    assert (refused.code, "acme" in refused.output) == (2, False)
    repo.ok("capture", "a", "--input", "data/*", *python())
    assert evicard.rerun(repo.write("data/acme/b.csv", "2").path).written == ["receipts/a.json"]
    assert "acme" not in repo.read("receipts/a.json")


@pytest.mark.skipif(os.name == "nt", reason="It makes a symbolic link.")
def test_a_file_that_a_link_reaches_too_is_attached_once(repo):
    (repo.path / "latest").symlink_to("sub")
    repo.ok("capture", "a", "--attach", "sub", "--attach", "latest", *python(COPY.format("sub/n.txt", "sub/out")))
    assert [one["name"] for one in json.loads(repo.read("receipts/a.json"))["attachments"]] == ["sub/out"]


@pytest.mark.parametrize(
    ("result", "options"), [("n.json", ()), ("receipts/n.json", ()), ("n.json", ("--attach", "n.json"))]
)
def test_a_result_that_is_pinned_where_the_run_wrote_it_grows_old_with_the_run(repo, result, options):
    repo.write("receipts/other.json", "5").write("evicard.toml", 'posts = ["README.md"]')
    repo.ok("capture", "run", *options, *python(COPY.format("sub/n.txt", result)))
    repo.ok("pin", result, "receipts/other.json")
    for name, path in (("c", result), ("other", "receipts/other.json")):
        repo.write(f"cards/{name}.toml", f'title = "T"\n[receipts]\nr = "{path}"\n[values]\nn = "{{{{ r }}}}"')
    repo.write("README.md", 'It is <span data-ev="other.n"></span>.\n').ok("build")
    assert evicard.check(repo.commit().write("sub/n.txt", "2").path).ok

    repo.write("README.md", 'It is <span data-ev="c.n"></span>.\n').ok("build")
    for cards in ((), ("c",)):
        assert [finding.rule for finding in evicard.check(repo.path, cards).findings] == ["outdated"]
    assert not evicard.check(repo.path, ["c"], rerun=True).ok
    assert f"evicard pin --update {result}" in repo.ok("rerun").output
    repo.ok("pin", "--update", result)
    repo.ok("build")
    assert evicard.check(repo.path).ok
    assert not evicard.check(repo.commit().write("sub/n.txt", "3").path).ok


@pytest.mark.parametrize("committed", ["1", "0"])
def test_a_committed_result_that_is_pinned_is_the_runs_once_the_run_writes_it(repo, committed):
    repo.write("n.json", committed).write("evicard.toml", 'posts = ["README.md"]').commit().ok("pin", "n.json")
    assert "outdated" not in repo.ok("capture", "run", *python(COPY.format("sub/n.txt", "n.json"))).output
    repo.ok("pin", "--update", "n.json")
    repo.write("cards/c.toml", 'title = "T"\n[receipts]\nr = "n.json"\n[values]\nn = "{{ r }}"')
    repo.write("README.md", 'It is <span data-ev="c.n"></span>.\n').ok("build")
    assert evicard.check(repo.commit().path).outdated == []
    assert [finding.rule for finding in evicard.check(repo.write("sub/n.txt", "2").path).findings] == ["outdated"]


def test_a_result_that_a_later_run_wrote_again_is_not_the_earlier_runs(repo):
    write = "--attach", "n.json", *python(COPY.format("sub/n.txt", "n.json"))
    repo.write("evicard.toml", 'posts = ["README.md"]').ok("capture", "first", *write)
    earlier = json.loads(repo.read("receipts/first.json")) | {"finished_at": "2020-01-01T00:00:00Z"}
    repo.write("receipts/first.json", earlier).ok("pin", "--update", "receipts")
    repo.write("sub/n.txt", "2").ok("capture", "second", *write)
    repo.write("cards/c.toml", 'title = "T"\n[receipts]\nr = "n.json"\n[values]\nn = "{{ r }}"').ok("pin", "n.json")
    repo.write("README.md", 'It is <span data-ev="c.n"></span>.\n').ok("build")
    assert evicard.check(repo.path).ok
    stale = evicard.check(repo.write("sub/n.txt", "3").path)
    assert [finding.path for finding in stale.findings] == ["receipts/second.json"]


def test_attempts_in_conflict_are_not_to_be_replaced(repo):
    def attempt(word):
        # Two quick runs of one command can have the same times, and git merges equal files.
        return lambda branch: branch.ok("capture", "fix", "--next", *python(f"print('{word}')"))

    assert repo.diverge(attempt("ours"), attempt("theirs")).try_git("merge", "other").returncode == 1
    assert "keep the attempts of the branch that is published" in repo.run("pin", "--update", "receipts").output


def test_a_dry_run_shows_a_line_break_that_would_end_a_comment(repo):
    repo.ok("capture", "a", *python("# '안녕' \x1b[2K\npass"))
    assert r"-c $'# \'안녕\' \x1b[2K\npass'" in repo.ok("rerun", "a", "--dry-run").stderr


def test_a_capture_of_0_1_0_is_dated_and_can_be_run_by_name(repo):
    repo.ok("capture", "old", "--attach", "out", *python(COPY.format("sub/n.txt", "out")))
    new_keys = {"commit", "dirty", "folder", "attach", "timeout", "dated", "wrote", "inputs"}
    old = {key: value for key, value in json.loads(repo.read("receipts/old.json")).items() if key not in new_keys}
    repo.write("receipts/old.json", old).write("sub/n.txt", "2").ok("pin", "--update", "receipts")
    assert evicard.rerun(repo.path).written == []
    repo.ok("rerun", "old")
    assert repo.read("receipts/old/out") == "2"


def test_a_capture_from_before_the_repository_gains_its_inputs(project):
    assert "cannot tell when" in project.write("a.py", "").ok("capture", "a", *python()).stdout
    assert "cannot tell when" not in project.ok("capture", "b", "--dated", *python()).stdout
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
