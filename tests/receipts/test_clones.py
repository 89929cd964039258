"""What would hold on the author's machine and fail in a clone: ignored files, LFS, letter case and Prettier."""

import os
import subprocess
import sys

import pytest
from repository import Repository
from tools import require_tool

from evicard.base.files import Root

TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "Score", value = "{{ r.score }}" }]'
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"
case_sensitive = pytest.mark.skipif(sys.platform != "linux", reason="needs names that differ only in case")


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project").card(TILE, {"score": 1})


def capture(repository, name):
    command = [sys.executable, "-c", f"open('{name}', 'w').write('done')"]
    return repository.run("capture", "run", "--attach", name, "--", *command)


@pytest.mark.parametrize("name", ["coverage.xml", "run.log"])
def test_after_init_a_report_that_the_stock_gitignore_lists_reaches_a_clone(repository, name):
    repository.write(".gitignore", "coverage.xml\n*.log\n").ok("init")
    assert capture(repository, name).code == 0
    repository.ok("build")
    repository.commit().clone().ok("check")


def test_any_other_ignored_receipt_is_a_finding_until_it_is_added(repository):
    repository.write(".gitignore", "*.out\n").ok("build")
    for result in (capture(repository, "결과.out"), repository.run("pin"), repository.run("check")):
        assert (result.code, "'*.out' at .gitignore:1" in result.output) == (1, True)
    repository.git("add", "--force", "receipts/run/결과.out")
    repository.ok("check")
    repository.commit().clone().ok("check")


@pytest.mark.parametrize(
    ("rule", "path"), [("*.lock", "evicard.lock"), ("*.csv", "data/t.csv"), ("data/", "data/t.csv")]
)
def test_new_names_what_git_ignores(repository, rule, path):
    repository.write(".gitignore", rule).write("data/t.csv", "name,n\na,1\n")
    findings = repository.run("new", "data/t.csv", "--format", "json").findings
    assert [(finding["rule"], finding["path"]) for finding in findings] == [("ignored", path)]


@pytest.mark.parametrize("rule", ["receipts/", "/receipts/r.json", "receipts/*.json"])
def test_a_receipt_kept_out_on_purpose_is_a_note_and_init_does_not_bring_it_in(repository, rule):
    repository.write(".gitignore", rule).ok("build")
    assert "fails in a clone" in repository.ok("check").output
    repository.ok("init")
    assert not (repository.path / "receipts/.gitignore").exists()


def test_a_project_that_is_ignored_as_a_whole_is_no_part_of_the_repository(repository):
    repository.write(".gitignore", "*").ok("build")
    assert "ignore" not in repository.ok("check").output


def test_a_build_that_replaces_its_own_words_starts_no_git(repository, monkeypatch):
    repository.write("evicard.toml", 'posts = ["p.md"]').write("p.md", '<div data-ev-card="c"></div>').ok("build")
    repository.card(TILE, {"score": "high"})
    monkeypatch.setattr("evicard.base.git.ask", lambda *_, **__: pytest.fail("git was started"))
    repository.ok("build")
    assert "high" in repository.read("p.md")


@pytest.mark.parametrize("command", [["check"], ["pin"], ["pin", "--update", "receipts"]])
def test_an_lfs_pointer_is_named_and_never_pinned(project, command):
    lock = project.card(TILE, {"score": 1}).read("evicard.lock")
    result = project.write("receipts/r.json", POINTER).run(*command)
    assert (result.code, "git lfs pull" in result.stderr, "pin --update" in result.stderr) == (3, True, False)
    assert project.read("evicard.lock") == lock


@pytest.mark.parametrize("command", ["build", "check"])
def test_an_lfs_pointer_in_a_card_s_place_is_named(project, command):
    project.card(TILE, {"score": 1}).ok("build")
    assert "git lfs pull" in project.write("cards/c.svg", POINTER).run(command).output


def test_new_does_not_draft_from_an_lfs_pointer(project):
    assert "git lfs pull" in project.write("receipts/a.csv", POINTER).run("new", "receipts/a.csv").stderr
    assert not (project.path / "evicard.lock").exists()


def test_a_new_receipt_may_quote_a_conflict(project):
    project.write("receipts/git.log", "<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n").ok("pin")
    project.ok("pin", "--update", "receipts")


@case_sensitive
@pytest.mark.parametrize("other", ["receipts/Runs/A.json", "receipts/runs/b.json"])
def test_names_that_differ_only_in_case_are_not_both_pinned(project, other):
    project.write("receipts/Runs/a.json", "1").ok("pin")
    result = project.write(other, "2").run("pin")
    assert (result.code, "letter case" in result.stderr, len(project.lock())) == (3, True, 2)


@case_sensitive
@pytest.mark.parametrize("wrong", ["file", "definition", "post"])
def test_a_name_in_the_wrong_case_is_named_as_the_cause(project, wrong):
    project.card(TILE, {"score": 1})
    if wrong == "file":
        (project.path / "receipts/r.json").rename(project.path / "receipts/R.json")
    elif wrong == "definition":
        project.edit("cards/c.toml", "r.json", "R.json")
    else:
        project.write("README.md", "").write("evicard.toml", 'posts = ["readme.md"]')
    assert "letter case" in project.run("build").stderr


def test_a_name_typed_in_the_wrong_case_is_pinned_as_it_is_on_disk(project, monkeypatch):
    project.write("receipts/Runs/QA.json", "1")
    if not (project.path / "RECEIPTS").exists():
        assert "receipts/Runs/QA.json" in project.run("pin", "Receipts/runs/qa.json").stderr
        # As Windows and macOS answer.
        exists = Root.exists
        monkeypatch.setattr(Root, "exists", lambda root, name: exists(root, root.spelling(name)))
    project.ok("pin", "Receipts/runs/qa.json")
    assert project.lock()[1]["path"] == "receipts/Runs/QA.json"


@pytest.mark.parametrize(
    ("name", "content"),
    [(".prettierrc", "{}"), ("package.json", '{"devDependencies": {"prettier": "3"}}'), (".prettierignore", "dist")],
)
def test_init_adds_to_prettierignore_once(project, name, content):
    project.write(name, content).write("data/[1].json", "1").ok("pin", "data")
    project.ok("init")
    lines = project.read(".prettierignore").splitlines()
    assert lines[-5:] == ["/receipts/", "/cards/", "/editions/", "/schemas/", r"/data/\[1\].json"]
    assert (lines[0] == "dist") == (name == ".prettierignore")
    assert "nothing to set up" in project.ok("init").output


def test_init_writes_no_prettierignore_unless_the_project_s_folder_uses_prettier(tmp_path):
    repository = Repository(tmp_path).write(".prettierrc", "{}").write("docs/evicard.toml", "")
    assert "../.prettierignore: /docs/receipts/" in repository.spawn("-C", "docs", "init").output
    assert not list(tmp_path.rglob(".prettierignore"))


@pytest.mark.parametrize("protected", [True, False])
def test_a_project_holds_after_the_real_prettier_once_init_has_run(case_study, protected):
    case_study.write(".prettierrc", "{}").write("receipts/compact.json", '{"a":1}').ok("pin")
    if protected:
        case_study.ok("init")
    command = [require_tool("prettier"), "--write", os.curdir]
    subprocess.run(command, cwd=case_study.path, check=True, capture_output=True)
    result = case_study.run("check")
    assert result.code == (0 if protected else 3), result.output
