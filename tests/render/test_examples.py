"""The examples and the gallery are as their receipts would build them, and hold their own claims."""

import html
import json

import pytest
from support import REPOSITORY, Project

from evicard.evidence.blocks import BLOCK_TYPES

EXAMPLES = ["release", "model-evaluation", "mutation-matrix", "lineage-batch"]


@pytest.mark.parametrize("folder", ["docs/gallery", *(f"examples/{name}" for name in EXAMPLES)])
def test_what_is_committed_is_what_would_be_built(folder, tmp_path):
    project = Project.copy_of(folder, tmp_path)
    assert project.ok("check", "--format", "json").findings == []


def test_the_gallery_shows_every_block_beside_its_definition():
    page = html.unescape((REPOSITORY / "docs/gallery/README.md").read_text("utf-8"))
    for block in BLOCK_TYPES:
        assert f'<div data-ev-card="{block}">' in page
        assert (REPOSITORY / f"docs/gallery/cards/{block}.toml").read_text("utf-8").strip() in page


def release_after(tmp_path, **ours):
    project = Project.copy_of("examples/release", tmp_path)
    report = json.loads(project.read("receipts/hyperfine.json"))
    report["results"][0] |= ours
    project.write("receipts/hyperfine.json", report).run("pin", "--update", "receipts/hyperfine.json")
    return project


@pytest.mark.parametrize(
    "ours",
    [
        {"mean": 0.484, "times": [0.48, 0.49, 0.482]},
        {"mean": 0.38, "times": [0.36, 0.38, 0.40]},  # A lead, but within the noise.
        {"exit_codes": [0, 0, 0, 0, 1]},
    ],
)
def test_a_regression_or_a_crash_cannot_be_published_as_faster(tmp_path, ours):
    project = release_after(tmp_path, **ours)
    before = project.snapshot()
    result = project.run("build", "--format", "json")
    assert (result.code, result.rules) == (1, {"require"})
    assert project.snapshot() == before


def test_a_smaller_lead_is_published_as_it_is(tmp_path):
    project = release_after(tmp_path, mean=0.3, times=[0.29, 0.3, 0.31])
    project.ok("build")
    assert "1.29× [1.20, 1.39] as fast as rival-a" in project.texts("speed")
    assert '"speed.lead">1.29 [1.20, 1.39]</span>' in html.unescape(project.read("README.md"))


def test_a_new_report_in_the_folder_is_a_new_row_of_the_matrix(tmp_path):
    project = Project.copy_of("examples/mutation-matrix", tmp_path)
    project.write("receipts/mutants/unnoticed.xml", project.read("receipts/baseline.xml")).ok("pin")
    project.ok("build")
    assert "unnoticed" in project.texts("mutants")
    assert "skip-cache, unnoticed" in project.read("README.md")
