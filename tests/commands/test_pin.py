import os
import re
import unicodedata
from hashlib import sha256

import pytest

import evicard
from evicard.receipts.store import Store

TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "Score", value = "{{ r.score }}" }]'
ONE = sha256(b"1").hexdigest()
posix = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and links")


def pinned(project):
    return [pin["path"] for pin in project.lock()[1:]]


def test_pin_lists_sorted_paths_and_passes_over_dotfiles(project):
    project.write("receipts/b.json", "1").write("receipts/a/z.txt", "z").write("receipts/.DS_Store", "x")
    assert evicard.pin(project.path).pinned == pinned(project) == ["receipts/a/z.txt", "receipts/b.json"]
    header, _, line = project.lock()
    assert (header, line["sha256"], line["size"]) == ({"evicard_lock": 1}, ONE, 1)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", line["pinned_at"])


def test_pinning_again_changes_nothing(project):
    project.write("receipts/a.json", "1").ok("pin")
    project.edit("evicard.lock", '"pinned_at":"2', '"pinned_at":"1').edit("evicard.lock", "\n", "\r\n")
    before = project.snapshot()
    project.ok("pin")
    project.ok("pin", "--update", "receipts")
    assert project.snapshot() == before


@pytest.mark.parametrize("args", [(), ("receipts",), ("receipts/a.json", "receipts/b.json")])
def test_a_changed_receipt_stops_pin_and_nothing_is_added(project, args):
    project.write("receipts/a.json", "1").ok("pin")
    project.write("receipts/a.json", "2").write("receipts/b.json", "3")
    assert project.run("pin", *args).code == 3
    assert pinned(project) == ["receipts/a.json"]


def test_a_given_hash_must_match(project):
    project.write("receipts/a.json", "1")
    assert project.run("pin", "receipts/a.json", "--sha256", sha256(b"2").hexdigest()).code == 3
    assert project.run("pin", "receipts/a.json", "--sha256", "abc").code == 2
    assert project.run("pin", "--sha256", ONE).code == 2
    assert not (project.path / "evicard.lock").exists()
    project.ok("pin", "receipts/a.json", "--sha256", sha256(b"1").hexdigest().upper())
    assert pinned(project) == ["receipts/a.json"]


def test_remove_takes_whole_folders_by_component_and_keeps_the_files(project):
    project.write("receipts/run/a.json", "1").write("receipts/run-2/a.json", "1").ok("pin")
    project.ok("pin", "--remove", "receipts/run/")
    assert pinned(project) == ["receipts/run-2/a.json"]
    assert (project.path / "receipts/run/a.json").exists()
    assert project.run("pin", "--remove", "receipts/run").code == 2


@pytest.mark.parametrize(
    "args",
    [
        *(("--update",), ("--remove",), ("--update", "--remove", "receipts"), ("absent.json",), ("../x",), (".",)),
        *(("--remove", "receipts", "--sha256", ONE), ("--sha256", ONE), ("receipts", "--sha256", ONE)),
        ("receipts/a.json", "absent.json"),
    ],
)
def test_wrong_usage_exits_2(project, args):
    project.write("receipts/a.json", "1").write("receipts/b.json", "1").write("../x", "1").ok("pin")
    assert project.run("pin", *args).code == 2


def test_an_empty_lock_holds_no_pins_and_an_unreadable_one_stops_the_run(project):
    assert project.write("evicard.lock", "").run("pin").code == 2
    (project.path / "evicard.lock").unlink()
    (project.path / "evicard.lock").mkdir()
    assert project.run("pin").code == 3


@pytest.mark.parametrize(("how", "paths"), [("update", ["receipts/r.json"]), ("remove", [])])
def test_one_pin_is_changed_and_its_effect_shown(project, how, paths):
    project.card(TILE, {"score": 1}).ok("build")
    report = evicard.pin(project.write("receipts/r.json", {"score": 2}).path, "receipts/r.json", **{how: True})
    assert report.pinned == pinned(project) == paths
    assert "'1' -> " in report.notes[-1].message


def test_every_pin_is_removed_from_the_root(project):
    project.write("receipts/a.json", "1").ok("pin")
    assert evicard.pin(project.path, ["."], remove=True).removed == ["receipts/a.json"]


def test_pin_alone_checks_every_pin_and_with_a_path_only_that(project):
    project.write("data/a.json", "1").write("data/b.json", "1").ok("pin", "data")
    project.ok("pin")
    (project.path / "data/a.json").unlink()
    project.ok("pin", "data/b.json")
    for result in (project.run("pin"), project.run("pin", "data/a.json")):
        assert (result.code, "pinned, but the file is missing" in result.stderr) == (3, True)


@pytest.mark.parametrize("name", ["evicard.lock", pytest.param("a\nb.json", marks=posix)])
def test_the_lock_and_a_name_with_a_control_character_cannot_be_pinned(project, name):
    assert project.write(name, "").run("pin", name).code == 3


def test_the_pins_are_on_the_disk_before_they_replace_the_old_ones(project, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append((project.path / "evicard.lock").exists()))
    project.write("receipts/a.json", "1").ok("pin")
    assert synced == [False]


def test_pin_points_out_a_private_value(project):
    project.write("receipts/a.json", {"cwd": "/home/mina/work"})
    assert [note.rule for note in evicard.pin(project.path).notes] == ["private"]


@pytest.mark.parametrize(("old", "new", "named"), [("\n", "\r\n", True), ("\r\n", "\n", True), ("\n", " ", False)])
def test_line_endings_are_named_only_when_they_are_the_cause(project, old, new, named):
    result = project.card(TILE, "1" + old).write("receipts/r.json", "1" + new).run("build")
    assert (result.code, "line endings" in result.stderr) == (3, named)


def test_a_receipt_is_read_once_whatever_formats_it_is_taken_in(project, monkeypatch):
    project.card("[values]\nn = \"{{ r.score }} {{ match(t, 'sc.re') }}\"", {"score": 1})
    project.edit("cards/c.toml", "[receipts]", '[receipts]\nt = { path = "receipts/r.json", format = "text" }')
    read, unverified = [], Store.unverified
    monkeypatch.setattr(Store, "unverified", lambda store, path: read.append(path) or unverified(store, path))
    project.ok("build")
    assert (project.values(), read) == ({"values.n": "1 score"}, ["receipts/r.json"])


def test_a_dry_run_writes_nothing(project):
    project.write("receipts/a.json", "1")
    assert "would pin receipts/a.json" in project.ok("pin", "--dry-run").stdout
    assert list(project.snapshot()) == ["receipts/a.json"]


def test_paths_are_taken_from_where_the_user_stands(project):
    project.write("evicard.toml", "").write("receipts/a.json", "1").write("receipts/b.json", "1")
    project.ok("-C", "receipts", "pin", "a.json", "receipts\\b.json")
    assert pinned(project) == ["receipts/a.json", "receipts/b.json"]


def test_a_build_never_writes_a_pin(project):
    project.card(TILE, {"score": 1})
    (project.path / "evicard.lock").unlink()
    assert project.run("build", "--format", "json").rules == {"unpinned"}
    assert sorted(project.snapshot()) == ["cards/c.toml", "receipts/r.json"]


def test_a_pin_that_no_card_uses_is_still_verified(project):
    project.write("receipts/spare.json", "1").card(TILE, {"score": 1}).ok("build")
    project.write("receipts/spare.json", "2")
    assert project.run("check").code == 3
    project.ok("check", "c")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda lock: lock + "<<<<<<< HEAD\n", "evicard.lock:3: the file holds merge-conflict"),
        (lambda lock: lock.replace(":1}", ":2}"), "newer"),
        (lambda lock: "\n" + lock.split("\n", 1)[1], "the first line"),
        (lambda lock: lock[:-20], "not a pin"),
    ],
)
@pytest.mark.parametrize("command", ["check", "pin"])
def test_a_damaged_lock_is_named_as_such(project, change, said, command):
    project.card(TILE, {"score": 1}).write("evicard.lock", change(project.read("evicard.lock")))
    result = project.run(command)
    assert result.code == 3
    assert said in result.stderr


def test_a_lock_after_windows_and_a_union_merge_still_reads(project):
    lock = project.card(TILE, {"score": 1}).read("evicard.lock")
    project.write("evicard.lock", "\ufeff" + (lock + "\n" + lock).replace("\n", "\r\n")).ok("build")
    assert "1" in project.texts()


@posix
@pytest.mark.parametrize("kind", ["fifo", "link out", "folder link out", "sibling folder", "absolute", "device"])
def test_only_regular_files_in_the_project_are_receipts(project, kind):
    project.card(TILE, {"score": 1}).write("../project-old/r.json", {"score": 1})
    receipt, outside = project.path / "receipts/r.json", project.path.with_name("project-old")
    receipt.unlink()
    if kind == "fifo":
        os.mkfifo(receipt)
    elif kind in ("link out", "device"):
        receipt.symlink_to(outside / "r.json" if kind == "link out" else os.devnull)
    elif kind == "folder link out":
        receipt.parent.rmdir()
        receipt.parent.symlink_to(outside)
    else:
        for name in ("cards/c.toml", "evicard.lock"):
            project.edit(name, '"receipts/r.json', f'"{outside if kind == "absolute" else "../project-old"}/r.json')
    result = project.run("build", "--format", "json")
    assert (result.code, result.rules) == (3, {"unreadable"})


@posix
def test_a_link_that_stays_in_the_project_is_followed(project):
    project.card(TILE, {"score": 7}).write("data/r.json", {"score": 7})
    (project.path / "receipts/r.json").unlink()
    (project.path / "receipts/r.json").symlink_to("../data/r.json")
    project.ok("build")
    assert "7" in project.texts()


@posix
def test_a_folder_that_became_a_link_stays_in_its_glob(project):
    project.write("receipts/runs/a/r.json", "1").write("receipts/runs/b/r.json", "2").ok("pin")
    project.write("cards/c.toml", '[receipts]\nrs = "receipts/runs/*/r.json"\n[values]\nn = "{{ count(rs) }}"')
    (project.path / "receipts/runs/b").rename(project.path / "elsewhere")
    (project.path / "receipts/runs/b").symlink_to("../../elsewhere")
    project.ok("build")
    assert project.values() == {"values.n": "2"}


def test_show_finds_a_path_from_the_root_too(project):
    assert project.card(TILE, {"score": 7}).ok("-C", "cards", "show", "receipts/r.json", "r.score").stdout == "7\n"


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_paths_with_spaces_hangul_and_backslashes(project, on_disk, typed):
    project.write(unicodedata.normalize(on_disk, "receipts/첫 실행/결과 [1].json"), {"score": 7})
    path = unicodedata.normalize(typed, "receipts\\첫 실행\\결과 [1].json")
    project.write(
        unicodedata.normalize(on_disk, "cards/내 카드.toml"), f"title = 'T'\n{TILE}\n[receipts]\nr = '{path}'"
    )
    project.ok("pin")
    project.ok("build")
    project.ok("check", "내 카드")
    assert "7" in project.texts("내 카드")


def test_a_private_value_is_pointed_out_even_in_a_log_that_is_not_valid_text(project):
    assert "a home path" in project.write("receipts/log.txt", b"\xff in /home/mina/x").ok("pin").stdout
