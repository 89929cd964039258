"""`build` says which published values it changes."""

import pytest

import evicard
from evicard.pipeline.change_log import LISTED_IN_A_BATCH

TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "Score", value = "{{ %s }}" }]\n'


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_receipt_that_joins_a_glob_after_a_plain_pin(project, options):
    project.write("cards/c.toml", 'title = "Runs"\n[receipts]\nruns = "receipts/*.json"\n' + TILE % "runs[-1].score")
    project.write("receipts/1.json", {"score": 91}).ok("pin")
    assert "[change]" not in project.ok("build").output
    project.write("receipts/2.json", {"score": 58}).ok("pin")
    assert "cards/c.svg: block1.item1.value (Score): '91' -> '58' [change]" in project.ok("build", *options).output


def test_an_edited_definition_is_a_change_and_a_new_hash_is_none(project):
    project.card(TILE % "r.a", {"a": 1, "b": 2}).ok("build")
    assert "[change]" not in project.card(TILE % "r.a", {"a": 1, "b": 3}).ok("build").output
    assert "'1' -> '3'" in project.edit("cards/c.toml", "r.a", "r.b").ok("build").output


@pytest.mark.parametrize(("expression", "settings"), [("redact(r.a)", ""), ("r.b", '[privacy]\ndeny = ["Bluebird"]')])
def test_an_old_value_that_is_now_private_is_not_printed(project, expression, settings):
    project.card(TILE % "r.a", {"a": "Bluebird", "b": "other"}).ok("build")
    output = project.write("evicard.toml", settings).edit("cards/c.toml", "r.a", expression).ok("build").output
    assert "[change]" in output
    assert "Bluebird" not in output


def test_a_large_batch_is_counted_and_its_last_verdict_still_shows(project):
    size = LISTED_IN_A_BATCH + 15
    definition = 'each = "receipts/*.json"\nverdict = "{{ r.ok }}"\n[receipts]\nr = "{each}"\n[values]\nn = "{{ r.n }}"'
    project.write("cards/runs.toml", definition)
    for number in range(size):
        project.write(f"receipts/{number}.json", {"n": 1, "ok": True})
    project.ok("pin")
    project.ok("build")
    for number in range(size):
        project.write(f"receipts/{number}.json", {"n": 2, "ok": number < size - 1})
    project.ok("pin", "--update", "receipts")
    notes = evicard.build(project.path, dry_run=True, jobs=1).notes
    assert [note.message for note in notes] == [
        *["values.n: '1' -> '2'"] * LISTED_IN_A_BATCH,
        "not listed: the changes of 15 more values in this batch",
        "verdict: 'PASS' -> 'FAIL'",
    ]
    assert evicard.build(project.path, jobs=2).notes == notes
