"""Batches, workers, orphans, and files that are not ours."""

import multiprocessing
import os
import shutil

import pytest

import evicard

BATCH = """each = "receipts/runs/*"
title = "{{ r.title }}"
[receipts]
r = "{each}"
[[block]]
type = "tiles"
items = [{ label = "Score", value = "{{ r.score }}" }]
"""


@pytest.fixture
def batch(project):
    for number in range(12):
        project.write(f"receipts/runs/r{number}.json", {"title": f"Run {number}", "score": number})
    project.write("cards/runs.toml", BATCH).ok("pin")
    return project


def test_a_batch_makes_a_card_for_each_match(batch):
    report = evicard.build(batch.path)
    assert (report.cards, report.written[:2]) == (12, ["cards/runs/r0.evidence.json", "cards/runs/r0.svg"])
    assert {"Run 11", "11"} <= {*batch.texts("runs/r11")}
    assert evicard.check(batch.path).ok


def test_a_folder_keeps_its_whole_name(project):
    project.write("receipts/runs/v1.2 [a]/one.json", {"title": "T", "score": 5})
    project.write("cards/runs.toml", BATCH.replace('"{each}"', '"{each}/*.json"').replace("r.", "r[0].")).ok("pin")
    project.ok("build")
    assert "5" in project.texts("runs/v1.2 [a]")


@pytest.mark.parametrize("other", ["r1.yaml", "R1.toml", "r1.dark.json"])
def test_two_cards_of_one_name_are_an_error(batch, other):
    batch.write(f"receipts/runs/{other}", "{}").write("evicard.toml", 'variants = ["dark"]').ok("pin")
    assert batch.run("build", "--format", "json").rules == {"name-clash"}


def test_one_card_is_built_by_name(batch):
    assert evicard.build(batch.path, ["runs/r7"]).written == ["cards/runs/r7.evidence.json", "cards/runs/r7.svg"]
    assert batch.run("build", "runs/r77").code == batch.run("build", "rnus").code == 2


def test_one_bad_card_stops_the_whole_batch(batch):
    batch.write("receipts/runs/r5.json", {"title": "T"}).ok("pin", "--update", "receipts")
    before = batch.snapshot()
    assert batch.run("build", "--jobs", "2").code == 3
    assert batch.snapshot() == before


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_bytes_and_findings(batch, start):
    batch.ok("build", "--jobs", "1")
    alone = batch.snapshot()
    shutil.rmtree(batch.path / "cards/runs")
    missing = evicard.check(batch.path, jobs=1).findings
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(start, force=True)
    try:
        assert evicard.check(batch.path, jobs=2).findings == missing
        assert evicard.build(batch.path, jobs=2).ok
    finally:
        multiprocessing.set_start_method(before, force=True)
    assert len(missing) == 24
    assert batch.snapshot() == alone


def test_a_dry_run_and_a_check_write_nothing(batch):
    before = batch.snapshot()
    assert "would write cards/runs/r0.svg" in batch.ok("build", "--dry-run").stdout
    assert batch.run("check").code == 1
    assert batch.snapshot() == before


def test_orphans_are_reported_then_removed_and_no_other_file_is(batch):
    batch.write("evicard.toml", 'variants = ["dark"]').ok("build")
    batch.write("cards/runs/mine.svg", "<svg/>").write("cards/notes.evidence.json", "{}")
    for ending in (".svg", ".evidence.json"):
        batch.write(f"cards/runs/kept{ending}", batch.read(f"cards/runs/r3{ending}"))
    (batch.path / "receipts/runs/r3.json").unlink()
    assert "the card runs/r3 is removed" in batch.ok("pin", "--remove", "receipts/runs/r3.json").stdout
    gone = ["cards/runs/r3.dark.svg", "cards/runs/r3.evidence.json", "cards/runs/r3.svg"]
    assert [(finding.rule, finding.path) for finding in evicard.check(batch.path).findings] == [
        ("orphan", name) for name in gone
    ]
    before = batch.snapshot()
    batch.ok("build")
    assert sorted(before.keys() - batch.snapshot().keys()) == gone


def test_building_a_batch_keeps_another_definitions_card_in_its_folder(batch):
    batch.write("cards/runs/all.toml", BATCH.partition("\n")[2].replace("{each}", "receipts/runs/r1.json")).ok("build")
    assert evicard.build(batch.path, ["runs"]).removed == []


def test_building_a_batch_by_name_removes_its_orphans(batch):
    batch.ok("build")
    batch.edit("cards/runs.toml", "runs/*", "runs/r?.json")
    assert "cards/runs/r10.svg" in evicard.build(batch.path, ["runs"]).removed


def test_a_card_is_named_by_its_file_whatever_its_folder_is_called(batch):
    (batch.path / "cards/runs.toml").rename(batch.path / "cards/scorecards.toml")
    for given in ("cards/scorecards/r1.svg", batch.path / "cards/scorecards/r1.svg", "scorecards/r1.svg"):
        assert evicard.build(batch.path, [str(given)]).cards == 1


def test_a_batch_reads_a_receipt_beside_its_match(batch):
    batch.write("receipts/sets/a/r.json", {"title": "T", "score": 1}).write("receipts/sets/a/more/x.json", {})
    batch.write("cards/runs.toml", BATCH.replace("runs/*", "sets/a/m*").replace('"{each}"', '"{each}/../r.json"'))
    batch.ok("pin")
    batch.ok("build")
    assert "1" in batch.texts("runs/more")


def test_an_output_that_was_emptied_is_written_again(batch):
    batch.ok("build")
    whole = batch.snapshot()
    assert batch.write("cards/runs/r1.svg", "").write("cards/runs/r1.evidence.json", "").run("check").code == 1
    batch.ok("build")
    assert batch.snapshot() == whole


def test_a_file_that_evicard_did_not_generate_is_never_replaced(batch):
    before = batch.write("cards/runs/r9.svg", "<svg>my drawing</svg>").snapshot()
    result = batch.run("build", "--format", "json")
    assert (result.code, result.rules) == (2, {"foreign-file"})
    assert batch.snapshot() == before


@pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and links")
@pytest.mark.parametrize("kind", ["link", "folder link", "fifo", "folder"])
def test_an_output_never_goes_through_a_link_or_into_a_pipe(batch, kind):
    outside, target = batch.path.with_name("outside"), batch.path / "cards/runs/r1.svg"
    outside.mkdir()
    if kind == "folder link":
        target.parent.symlink_to(outside)
    else:
        target.parent.mkdir()
        {"link": lambda: target.symlink_to(outside / "x"), "fifo": lambda: os.mkfifo(target), "folder": target.mkdir}[
            kind
        ]()
    assert batch.run("build").code == 2
    assert not list(outside.iterdir())


def test_a_project_with_no_card_has_nothing_to_check(project):
    assert project.run("check").code == project.run("build").code == 2
    assert project.snapshot() == {}
