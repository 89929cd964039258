import os
import re
import tempfile
from hashlib import sha256
from io import BytesIO
from unittest import mock

import pytest
from pages import CARD, png, small, with_batch
from PIL import Image
from support import Project

import evicard
from evicard.base.outputs import Variant
from evicard.pipeline.card import CardBuilder
from evicard.site.export import raster

PAGE = {".evicard-export.json", "index.html"}


@pytest.fixture
def built(project):
    small(project).ok("build")
    return project


def exported(project, folder="dist"):
    return {name.removeprefix(folder + "/"): content for name, content in project.snapshot(folder).items()}


def test_writes_what_may_be_published_and_nothing_else(project):
    project.write("evicard.toml", 'variants = ["dark"]')
    project.card(CARD, {"score": 1, "note": "a", "unshown": "kept back"}).ok("build")
    project.ok("export", "dist")
    files = exported(project)
    cards = {f"cards/c{end}" for end in (".svg", ".dark.svg", ".evidence.json")}
    of_page = {name for name in files if name.startswith("index.files/")}
    assert {name.rpartition("/")[2] for name in of_page} == {f"c{variant}.svg" for variant in Variant}
    assert files.keys() - of_page == {*cards, "cards/c.png", "cards/c.dark.png", *PAGE}
    assert all(files[name] == project.snapshot()[name] for name in cards)
    assert not any(b"kept back" in content or bytes(project.path) in content for content in files.values())


def test_every_card_of_a_long_batch_is_written_and_the_page_holds_only_the_first(project):
    with_batch(project, 80).ok("build")
    project.ok("export", "dist", "--no-png")
    cards = {name: content for name, content in project.snapshot("cards").items() if not name.endswith(".toml")}
    assert {name: content for name, content in exported(project).items() if name.startswith("cards/")} == cards
    assert project.read("dist/index.html").count("<article ") == 12


def test_a_png_is_twice_the_size_and_shows_the_text(built):
    built.ok("export", "dist")
    image = Image.open(BytesIO(exported(built)["cards/c.png"]))
    assert image.size == (1440, 2 * int(built.svg().get("height")))
    assert image.crop((60, 60, 300, 120)).convert("L").getextrema()[0] < 40


def test_a_png_is_drawn_again_only_if_its_card_changed_or_it_is_gone(built):
    def drawn():
        with mock.patch.object(raster, "png_of", wraps=raster.png_of) as png_of:
            evicard.export("dist", built.path, jobs=1)
        return png_of.call_count

    assert (drawn(), drawn()) == (1, 0)
    first = exported(built)
    (built.path / "dist/cards/c.png").unlink()
    assert (drawn(), exported(built)) == (1, first)
    built.write("evicard.toml", built.read("evicard.toml") + '\n[theme]\nbackground = "#fafafa"').ok("build")
    assert drawn() == 1
    assert exported(built)["cards/c.png"] != first["cards/c.png"]


def test_a_second_export_of_a_batch_draws_only_the_first_page_and_gives_a_first_export_s_files(project, tmp_path):
    def drawn(**options):
        with mock.patch.object(CardBuilder, "build", autospec=True, side_effect=CardBuilder.build) as build:
            assert evicard.export("dist", project.path, png=False, **options).ok
        fresh = Project(tempfile.mkdtemp(dir=tmp_path))
        evicard.export(fresh.path, project.path, png=False, **options)
        assert exported(project) == fresh.snapshot()
        return build.call_count

    with_batch(project, 26).ok("build")
    everything = drawn()
    assert drawn() == everything - 14
    max((project.path / "dist/cards").rglob("*.svg")).unlink()
    assert drawn() == everything
    assert drawn(receipts=True) == everything
    project.write("evicard.toml", '[theme]\nbackground = "#fafafa"').ok("build")
    assert drawn(receipts=True) == everything


def test_a_card_too_large_for_a_png_is_exported_without_one(built, monkeypatch):
    monkeypatch.setattr(raster, "MOST_PIXELS", 1000)
    assert "gets no PNG" in built.ok("export", "dist").stdout
    assert "cards/c.png" not in exported(built)
    assert "c.png" not in built.read("dist/index.html")


def test_verify_accepts_an_exported_card_outside_the_project(built, tmp_path):
    built.ok("export", tmp_path / "public")
    assert Project(tmp_path / "public").run("verify", "cards/c.svg").code == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [("post.md", ">0.98<", ">0.99<", 1), ("cards/c.toml", "tiles", "tiled", 2), ("receipts/r.json", "98", "99", 3)],
)
def test_fails_as_check_does_and_writes_nothing(built, name, old, new, code):
    built.edit(name, old, new)
    assert built.run("export", "dist").code == built.run("check").code == code
    assert not (built.path / "dist").exists()


def test_a_file_edited_after_the_check_is_not_what_is_exported(built):
    checked = built.snapshot()["cards/c.svg"]
    report = evicard.export("dist", built.path, png=False, progress=lambda *_: built.write("cards/c.svg", "edited"))
    assert report.ok
    assert exported(built)["cards/c.svg"] == checked


def test_a_receipt_edited_after_the_check_stops_the_export(project):
    with_batch(project, 1).ok("build")
    with pytest.raises(evicard.EvidenceError):
        evicard.export("out/dist", project.path, progress=lambda *_: project.write("receipts/runs/r0.json", "{}"))
    assert not (project.path / "out").exists()


def test_the_bytes_are_the_same_from_any_path_seed_and_number_of_workers(built, tmp_path):
    with_batch(built, 2).ok("build")
    built.ok("export", "dist", "--jobs", "1")
    copy = Project.copy_of(built.path, tmp_path / "다른 곳")
    assert copy.spawn("export", "other", "--jobs", "2", env={"PYTHONHASHSEED": "7", "LC_ALL": "C"}).code == 0
    assert exported(copy, "other") == exported(built)


def test_a_dry_run_names_what_a_real_one_writes(built):
    for _ in range(2):
        before = built.snapshot()
        foreseen = evicard.export("dist", built.path, dry_run=True)
        assert built.snapshot() == before
        assert foreseen == evicard.export("dist", built.path)
    assert foreseen.written == []


def test_a_second_export_replaces_and_removes_only_its_own_files(built):
    with_batch(built, 13).ok("build")
    built.ok("export", "dist", "--no-png")
    built.write("dist/CNAME", "mine").write("dist/cards/runs/r3.svg", "edited")
    (built.path / "cards/runs.toml").unlink()
    built.edit("post.md", "결과", "새 결과").ok("build")
    built.ok("export", "dist", "--no-png")
    own = {"cards/c.svg", "cards/c.evidence.json", "post.md", *PAGE}
    digest = sha256(built.read("cards/c.evidence.json").encode()).hexdigest()[:12]
    own |= {f"index.files/{digest}/c{variant}.svg" for variant in Variant}
    assert exported(built).keys() == {*own, "CNAME", "cards/runs/r3.svg"}
    assert "새 결과" in built.read("dist/post.md")
    assert os.listdir(built.path / "dist/index.files") == [digest]


@pytest.mark.parametrize("name", ["index.html", "post.md", "cards/c.png", ".evicard-export.json"])
@pytest.mark.parametrize("after_an_export", [False, True])
def test_a_file_that_it_did_not_write_stops_it(built, name, after_an_export):
    if after_an_export:
        built.ok("export", "dist")
    before = built.write(f"dist/{name}", "mine").snapshot()
    for options in ((), ("--dry-run",)):
        result = built.run("export", "dist", "--format", "json", *options)
        assert (result.code, result.rules) == (2, {"foreign-file"})
    assert built.snapshot() == before


def test_an_authors_own_copy_of_a_picture_is_never_removed(project):
    small(project, "![a](shot.png)").write("shot.png", png()).write("dist/shot.png", png()).ok("build")
    project.ok("export", "dist", "--no-png")
    project.edit("post.md", "![a](shot.png)", "").ok("export", "dist", "--no-png")
    assert "shot.png" in exported(project)


@pytest.mark.parametrize("folder", [".", "..", "cards", "cards/out", "receipts/x", "templates", "post.md", "data"])
def test_a_folder_of_sources_is_refused(built, folder):
    built.write("data/x.json", "{}").ok("pin", "data/x.json")
    before = built.snapshot()
    result = built.run("export", folder)
    assert (result.code, "cannot export here" in result.stderr) == (2, True)
    assert built.snapshot() == before
    built.ok("export", "receipts-public", "--no-png")


def test_a_folder_whose_posts_the_project_would_read_is_refused(built, tmp_path):
    built.edit("evicard.toml", "post.md", "**/*.md")
    assert "dist/post.md" in built.run("export", "dist").stderr
    assert not (built.path / "dist").exists()
    built.ok("export", tmp_path / "dist", "--no-png")


def test_a_link_in_the_folder_is_not_written_through(built):
    (built.path / "dist").mkdir()
    os.symlink("../cards", built.path / "dist/cards")
    before = built.snapshot("cards")
    assert built.run("export", "dist").code == 2
    assert built.snapshot("cards") == before


def test_the_page_explains_only_the_values_that_an_expression_reads(project):
    definition = """
receipts = { r = "receipts/r.json" }
[values]
used = "{{ r.score }}"
quoted = "{{ r.score }}"
result = "{{ 'as quoted here' if used > 0 else 'other' }}"
"""
    small(project).write("cards/d.toml", definition).ok("build")
    project.ok("export", "dist", "--no-png")
    assert re.findall(r"<dd><code>(\w+) =", project.read("dist/index.html")) == ["used"]
