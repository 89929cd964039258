"""What each release stored still opens, whole, however this release draws and words its cards."""

import json
import re
import shutil
import sys

import pytest
from forgery import CARD, EDITS
from support import REPOSITORY, Project

import evicard
from evicard.render.revision import RELEASES as REVISIONS
from evicard.render.revision import REVISION

RELEASES = sorted(path.name for path in (REPOSITORY / "tests/fixtures/released").iterdir())
DRAWN_OTHERWISE = [release for release in RELEASES if release != REVISIONS[REVISION]]


def released(release, tmp_path):
    return Project.copy_of(f"tests/fixtures/released/{release}", tmp_path / "project")


def stated(project):
    """The values, the receipts and the point in time of every card."""
    statements = {path.name: json.loads(path.read_bytes()) for path in project.path.glob("cards/**/*.evidence.json")}
    return {
        name: (one["predicate"]["values"], one["subject"], one["predicate"]["point_in_time"])
        for name, one in statements.items()
    }


@pytest.mark.parametrize("release", DRAWN_OTHERWISE)
def test_a_released_project_verifies_as_it_is(release, tmp_path):
    project = released(release, tmp_path)
    cards = list(project.path.glob("cards/**/*.svg"))
    assert len(cards) >= 6
    for card in cards:
        report = evicard.verify(card, project.path, receipts=".")
        assert report.findings == []
        [note] = report.notes
        assert (note.rule, release in note.message, "Not checked: its bars" in note.message) == ("partial", True, True)
        project.ok("lint", card)


@pytest.mark.parametrize("release", DRAWN_OTHERWISE)
def test_a_build_brings_a_released_project_to_this_release_with_the_same_values(release, tmp_path):
    project = released(release, tmp_path)
    findings = project.run("check", "--format", "json").findings
    of_cards = [finding for finding in findings if finding["path"].startswith("cards/")]
    assert {finding["rule"] for finding in findings} == {"stale"}
    assert len(of_cards) >= 12
    assert all("its values still hold, and `build` redraws" in finding["message"] for finding in of_cards)
    before, sources = stated(project), project.snapshot("receipts") | {"lock": project.read("evicard.lock")}
    project.ok("build")
    project.ok("check")
    assert stated(project) == before
    assert project.snapshot("receipts") | {"lock": project.read("evicard.lock")} == sources
    for card in project.path.glob("cards/**/*.svg"):
        assert "drawn again" in project.ok("verify", card, "--receipts", ".").stdout


def test_the_cards_and_editions_of_0_2_0_verify(tmp_path):
    project = released("0.2.0", tmp_path)
    cards = list(project.path.glob("**/*.svg"))
    reports = [evicard.verify(card, project.path, receipts=card.parents[1]) for card in cards]
    assert [report.findings for report in reports] == [[]] * 5
    assert sum(note.rule == "superseded" for report in reports for note in report.notes) == 1


def test_a_build_keeps_the_values_and_the_editions_of_0_2_0(tmp_path):
    project = released("0.2.0", tmp_path)
    before = stated(project), project.snapshot("editions"), project.read("posts/frozen.md")
    project.ok("build")
    project.ok("check")
    assert (stated(project), project.snapshot("editions"), project.read("posts/frozen.md")) == before


def test_the_phrases_inputs_and_attempts_of_0_2_0_go_on_working(tmp_path):
    project = released("0.2.0", tmp_path)
    project.edit("measure.py", "50", "60")
    assert project.run("check", "--format", "json").rules >= {"outdated"}
    project.ok("capture", "run", "--update", "--", sys.executable, "measure.py", "57")
    project.ok("capture", "tries", "--next", "--", sys.executable, "measure.py", "57")
    project.edit("receipts/eval.json", "44", "43").ok("pin", "--update", "receipts/eval.json")
    project.ok("build")
    assert "solves 57 tasks" in project.read("posts/current.md")
    assert "Attempts in order: 3" in project.read("posts/current.md")
    assert "과제 44개를 풀었다" in project.read("posts/frozen.md")


def test_check_says_when_the_values_of_an_earlier_card_no_longer_hold(tmp_path):
    project = released("0.1.0", tmp_path)
    project.edit("receipts/qa.json", "0.98", "0.97").ok("pin", "--update", "receipts/qa.json")
    output = project.run("check").stdout
    assert re.search(r"cards/pilot.svg: an earlier evicard \(0.1.0\) .* its values no longer hold", output)
    assert "'0.98' -> '0.97'" in output


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_to_the_text_or_the_outlines_of_an_earlier_card_is_refused(tmp_path, edit):
    project = released("0.1.0", tmp_path)
    edit(project)
    assert project.run("verify", CARD).code == 1


@pytest.mark.parametrize("number", ["0", "2", "999", ""])
def test_an_earlier_card_of_another_revision_is_refused(tmp_path, number):
    project = released("0.1.0", tmp_path).edit(CARD, 'data-revision="1"', f'data-revision="{number}"')
    result = project.run("verify", CARD, "--format", "json")
    assert (result.code, result.rules) == (1, {"revision"})


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """The environment of a copy of evicard that writes its outlines otherwise, does not kern, and rewords a reason."""
    source = Project(tmp_path_factory.mktemp("next"))
    shutil.copytree(REPOSITORY / "src/evicard", source.path / "evicard", ignore=shutil.ignore_patterns("__pycache__"))
    source.edit("evicard/typeset/outlines.py", '.removeprefix("0")', "")
    source.edit("evicard/typeset/pen.py", '.replace(" -", "-")', "")
    source.edit("evicard/typeset/font.py", '"calt": False', '"kern": False, "calt": False')
    source.edit("evicard/reports/tests/__init__.py", "Value(reason.", 'Value("In short: " + reason.')
    source.edit("evicard/render/revision.py", '"0.2.0"}', '"0.2.0", 3: "9.0.0"}')
    return {"PYTHONPATH": str(source.path)}


@pytest.mark.parametrize("built_by", ["0.1.0", "this release"])
@pytest.mark.parametrize(("fixture", "has_reason"), [("released/0.1.0", False), ("reason-0.1.0", True)])
def test_cards_go_on_verifying_after_markup_kerning_and_wording_change(
    next_release, tmp_path, built_by, fixture, has_reason
):
    project, card = Project.copy_of(f"tests/fixtures/{fixture}", tmp_path), "cards/tests.svg"
    if built_by == "this release":
        project.ok("build")
    verified = project.spawn("verify", card, "--receipts", ".", env=next_release)
    assert (verified.code, verified.stdout.splitlines()[-1][:8]) == (0, "partial:"), verified.output
    assert ("words a value differently" in verified.stdout) == has_reason
    assert project.spawn("lint", card, env=next_release).code == 0
    checked = project.spawn("check", env=next_release).stdout
    assert ("values still hold" in checked, "no longer hold" in checked) == (True, False)
    assert project.spawn("build", env=next_release).code == 0
    assert "matrix(0.0" in project.read(card)
    assert ("In short: " in project.read(card)) == has_reason


@pytest.mark.parametrize(("old", "new"), [('"text": "Because', '"text": "Although'), ("Because 1 ", "Because 7 ")])
def test_the_figures_in_a_reason_and_the_words_around_it_are_still_compared(tmp_path, old, new):
    project, evidence = Project.copy_of("tests/fixtures/reason-0.1.0", tmp_path), "cards/tests.evidence.json"
    assert not evicard.verify(evidence, project.path, receipts=".").notes
    project.edit(evidence, old, new)
    assert project.run("verify", evidence, "--receipts", ".").code == 1
