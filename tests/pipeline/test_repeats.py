"""A phrase's new figure is told once, and a definition with no blocks is not counted as a card."""

import json

import pytest

PHRASE = '[[phrase]]\npost = "post.md"\ntext = "accuracy of {{ r.n }} clears"\n'
TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "N", value = "{{ r.n }}" }]\n'


@pytest.fixture
def built(project):
    project.write("evicard.toml", 'posts = ["post.md"]').write("post.md", "An accuracy of 91.3 clears it.\n")
    project.card(PHRASE, {"n": 91.3}).ok("build")
    # An earlier pin, so that the next one changes the point in time too.
    project.edit("evicard.lock", project.lock()[1]["pinned_at"], "2020-01-01T00:00:00Z").ok("build")
    return project.write("receipts/r.json", {"n": 92.4})


def told(project, *command):
    report = json.loads(project.run(*command, "--format", "json").stdout)
    return [(one["path"], one["line"]) for one in report["findings"] + report["notes"]]


def test_each_command_tells_a_new_figure_once_at_the_line_of_the_post(built):
    for command in (("pin", "--update", "receipts"), ("check",), ("build",)):
        assert told(built, *command) == [("post.md", 1)], command
    built.ok("check")


def test_a_post_that_was_corrected_by_hand_leaves_the_evidence_file_stale(built):
    built.edit("post.md", "91.3", "92.4").ok("pin", "--update", "receipts")
    [finding] = built.run("check", "--format", "json").findings
    assert finding["path"] == "cards/c.evidence.json"
    assert finding["message"] == "the figure in the phrase 'accuracy of … clears': '91.3' -> '92.4'"


def test_a_new_point_in_time_is_told_where_nothing_else_changes(built):
    built.write("receipts/r.json", {"n": 91.3, "seed": 2}).ok("pin", "--update", "receipts")
    [finding] = built.run("check", "--format", "json").findings
    assert finding["message"].startswith("the point in time: 2020-01-01")


def test_a_definition_with_no_blocks_is_counted_as_an_evidence_file(built):
    built.ok("pin", "--update", "receipts")
    assert built.ok("build").stdout.endswith("\n1 evidence file\n")
    assert built.ok("check").stdout == "1 evidence file and 1 post checked: no findings\n"
    assert built.card(TILE, {"n": 92.4}, "d").ok("build").stdout.endswith("\n1 card and 1 other evidence file\n")
    assert built.ok("check").stdout == "1 card, 1 other evidence file and 1 post checked: no findings\n"
    assert built.ok("export", "dist", "--no-png").stdout.endswith("\n1 card and 1 other evidence file\n")
    assert built.ok("freeze", "post.md").stdout.endswith(", with 1 evidence file\n")
