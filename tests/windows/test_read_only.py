"""Windows neither replaces nor deletes a read-only file. A build does as it does elsewhere."""

import stat

import pytest
from tools import needs_windows


@pytest.fixture
def outdated(project):
    """A project with a read-only card that the next build changes."""
    project.card('[[block]]\ntype = "note"\ntext = "{{ r.n }}"', {"n": 3}).ok("build")
    project.write("receipts/r.json", {"n": 4}).ok("pin", "--update", "receipts")
    for name in ("cards/c.svg", "cards/c.evidence.json"):
        (project.path / name).chmod(stat.S_IREAD)
    return project


def is_read_only(path):
    return not path.stat().st_mode & stat.S_IWRITE


def litter(project):
    return [path.name for path in project.path.glob(".evicard-*")]


def test_a_read_only_card_is_rebuilt_and_stays_read_only(outdated):
    outdated.ok("build")
    assert "4" in outdated.texts()
    assert is_read_only(outdated.path / "cards/c.svg")
    assert litter(outdated) == []


def test_a_read_only_orphan_is_removed(outdated):
    (outdated.path / "cards/c.toml").rename(outdated.path / "cards/d.toml")
    outdated.ok("build")
    assert sorted(outdated.snapshot("cards")) == ["cards/d.evidence.json", "cards/d.svg", "cards/d.toml"]
    assert litter(outdated) == []


def test_a_stage_that_was_left_with_a_read_only_file_is_cleared(outdated):
    outdated.write(".evicard-stage/new/cards/c.svg", "left")
    (outdated.path / ".evicard-stage/new/cards/c.svg").chmod(stat.S_IREAD)
    outdated.ok("build")
    assert litter(outdated) == []


@needs_windows
def test_a_card_that_is_held_open_leaves_all_as_it_was(outdated):
    before = outdated.snapshot()
    with (outdated.path / "cards/c.svg").open("rb"):
        done = outdated.run("build")
    assert (done.code, "cards/c.svg" in done.stderr) == (2, True)
    assert outdated.snapshot() == before
    assert is_read_only(outdated.path / "cards/c.svg")
    assert is_read_only(outdated.path / "cards/c.evidence.json")
    outdated.ok("build")


@needs_windows
def test_a_stage_that_cannot_be_cleared_is_named(outdated):
    outdated.write(".evicard-stage/0", "left")
    with (outdated.path / ".evicard-stage/0").open("rb"):
        assert ".evicard-stage: an earlier run left this" in outdated.run("build").stderr
    outdated.ok("build")
