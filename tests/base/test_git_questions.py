"""What `base/git.py` answers, and that asking runs nothing that a repository sets up."""

import os

import pytest
from repository import Repository

from evicard.base import git
from evicard.base.files import Root

FILES = {"영수증/점수 1.json": b"1", ":odd.json" if os.name == "posix" else "odd.json": b"2"}


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
@pytest.mark.parametrize("folder", ["", "문서/"])
def test_only_committed_bytes_count_as_held(tmp_path, folder, object_format):
    repository = Repository(tmp_path, f"--object-format={object_format}")
    for name, content in {**FILES, "edited": b"old"}.items():
        repository.write(folder + name, content)
    root = Root(tmp_path / folder)
    assert (git.head(root), git.committed(root, FILES)) == (None, set())
    repository.commit().write(folder + "edited", "new").write(folder + "staged", "3").git("add", "--all")
    assert git.committed(root, {**FILES, "edited": b"new", "staged": b"3"}) == set(FILES)
    repository.commit()
    assert list(git.versions(root, "edited", 5)) == [b"new", b"old"]


def test_ignored_gives_the_rule_and_passes_over_tracked_and_excepted_files(tmp_path):
    repository = Repository(tmp_path).write("문서/tracked.log", "").commit().write(".gitignore", "*.log\n!kept.log\n")
    names = ["기록.log", "kept.log", "tracked.log", "a.json"]
    assert git.ignored(Root(repository.path / "문서"), names) == {"기록.log": (".gitignore", 1, "*.log")}


@pytest.mark.parametrize("lacking", ["git", "repository"])
def test_without_git_or_a_repository_there_is_no_answer(project, monkeypatch, lacking):
    project.write(".gitignore", "a").write("b", "1")
    if lacking == "git":
        Repository(project.path).commit()
        monkeypatch.setenv("PATH", "")
    root = Root(project.path)
    assert (git.head(root), git.ignored(root, ["a"]), git.committed(root, {"b": b"1"})) == (None, {}, set())


def test_a_hook_s_variables_do_not_move_the_top_of_the_repository(tmp_path, monkeypatch):
    Repository(tmp_path).write("docs/a", "1").commit()
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert git.committed(Root(tmp_path / "docs"), {"a": b"1"}) == {"a"}


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_no_monitor_filter_or_program_of_the_project_runs(tmp_path, monkeypatch):
    repository = Repository(tmp_path / "project").write("a", "1").write(".gitignore", "*.log").commit()
    trace = tmp_path / "ran"
    script = repository.write("git", f"#!/bin/sh\n: > '{trace}'\n").write(".gitattributes", "* filter=f").path / "git"
    script.chmod(0o755)
    for key in ("core.fsmonitor", "filter.f.clean", "filter.f.smudge", "core.pager"):
        repository.git("config", key, script)
    root = Root(repository.path)
    with monkeypatch.context() as patch:
        patch.chdir(repository.path)
        patch.setenv("PATH", "." + os.pathsep + os.environ["PATH"])
        assert git.ignored(root, ["b.log"])
        assert git.committed(root, {"a": b"1"})
        assert list(git.versions(root, "a", 1)) == [b"1"]
    assert not trace.exists()
    repository.git("status")
    assert trace.exists()
