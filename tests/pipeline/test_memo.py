"""A build with a memo gives the same files, report and errors as one without."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REPOSITORY, Project

import evicard
from evicard.base import user_cache
from evicard.base.files import Root
from evicard.pipeline import memo
from evicard.pipeline.card import CardBuilder

RUNS = """each = "receipts/runs/*.json"
title = "Run"
verdict = "{{ r.n <= limits.most }}"
receipts.r = { path = "{each}", schema = "schemas/run.json" }
receipts.limits = "receipts/limits.json"
[[block]]
type = "tiles"
items = [{ label = "Count", value = "{{ r.n }}" }]
"""
TOTAL = """title = "Total"
receipts = { runs = "receipts/runs/*.json", job = "receipts/job.json" }
values.total = "{{ sum(runs, it.n) }}"
values.score = "{{ attached(job, 'out.json').score }}"
[[block]]
type = "own"
text = "{{ total }} and {{ score }}"
[[phrase]]
post = "post.md"
text = "They add up to {{ total }}."
"""
OWN = '{% import "parts.jinja" as parts %}{{ text(block.text, parts.inset, 0, width - 40) }}'
POST = """They add up to 6.

The first is <span data-ev="runs/a.verdict"></span>.

<div data-ev-index="runs"></div>

![](total.svg)
"""
SETTINGS = 'posts = [{ path = "post.md", assets = "beside" }]\nfonts = ["fonts/own.otf"]\n'
FONTS = REPOSITORY / "src/evicard/typeset/fonts"
CARDS = {"runs/a", "runs/b", "runs/c", "total"}


def capture(project, score):
    script = f"open('out.json', 'w').write('{{\"score\": {score}}}')"
    evicard.capture(project.path, "job", [sys.executable, "-S", "-c", script], attach=["out.json"], update=True)


def pinned(project, name, content):
    project.write(name, content).ok("pin", "--update", name)


def unpinned(project, name):
    (project.path / name).unlink(missing_ok=True)
    project.run("pin", "--remove", name)


def toggle(name, one, other):
    """An edit that the same edit undoes."""

    def edit(project):
        text = project.read(name)
        project.write(name, text.replace(other, one, 1) if other in text else text.replace(one, other, 1))

    return edit


def setting(line):
    return toggle("evicard.toml", "posts", f"{line}\nposts")


def append(name, more):
    return lambda project: (project.path / name).exists() and project.write(name, project.read(name) + more)


def another_pin_time(project):
    project.write("evicard.lock", re.sub(r'(b\.json.*"pinned_at":")\d{4}', r"\g<1>2099", project.read("evicard.lock")))


EDITS = {
    "receipt": lambda project: pinned(project, "receipts/runs/a.json", {"n": 7}),
    "shared receipt": lambda project: pinned(project, "receipts/limits.json", {"most": 2}),
    "new receipt": lambda project: pinned(project, "receipts/runs/d.json", {"n": 4}),
    "removed receipt": lambda project: unpinned(project, "receipts/runs/c.json"),
    "attachment": lambda project: capture(project, 9),
    "time of a pin": another_pin_time,
    "receipt that fails its pin": toggle("receipts/runs/b.json", '"n"', '"n" '),
    "attachment that fails its pin": toggle("receipts/job/out.json", '"score"', '"score" '),
    "font that fails its pin": lambda project: project.write("fonts/own.otf", b"no font"),
    "receipt with no pin": lambda project: project.write("receipts/runs/e.json", {"n": 1}),
    "font": lambda project: pinned(project, "fonts/own.otf", (FONTS / "Pretendard-Bold.otf").read_bytes()),
    "definition": toggle("cards/runs.toml", "Count", "Number"),
    "typed number": toggle("cards/runs.toml", '"Run"', '"Run of 95%"'),
    "schema": toggle("schemas/run.json", '"object"', '"array"'),
    "schema behind a $ref": toggle("schemas/count.json", "100", "-1"),
    "included template": toggle("templates/parts.jinja", "10", "20"),
    "language": setting('lang = "ko"'),
    "labels": setting('labels.pinned = "recorded"'),
    "theme": setting('theme.background = "#fafafa"'),
    "variants": setting('variants = ["dark"]'),
    "contract": setting("contract.material = 90"),
    "privacy": setting('privacy.deny = ["^2$"]'),
    "post": append("post.md", '\n<div data-ev-figure="runs/b"></div>\n'),
    "edited card": append("cards/runs/b.svg", "<!-- -->"),
    "edited evidence": append("cards/runs/b.evidence.json", " "),
    "deleted card": lambda project: (project.path / "cards/runs/b.svg").unlink(missing_ok=True),
    "deleted copy": lambda project: (project.path / "total.svg").unlink(missing_ok=True),
    "foreign file": lambda project: project.write("cards/runs/b.svg", "<svg/>"),
}
BUILDS = {
    "build": {"accept": True},
    "build that may ask to reread": {},
    "build of a batch": {"cards": ["runs"], "accept": True},
    "build of one card": {"cards": ["runs/a"], "accept": True},
    "dry run": {"dry_run": True, "accept": True},
}


@pytest.fixture(autouse=True)
def memo_for_any_project(monkeypatch):
    monkeypatch.setattr(memo, "FEWEST_CARDS", 0)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("memo"))
    for count, name in enumerate("abc", 1):
        project.write(f"receipts/runs/{name}.json", {"n": count})
    project.write("receipts/limits.json", {"most": 5}).write("evicard.toml", SETTINGS).write("post.md", POST)
    project.write("schemas/run.json", {"type": "object", "properties": {"n": {"$ref": "count.json"}}})
    project.write("schemas/count.json", {"maximum": 100})
    project.write("templates/own.svg.jinja", OWN).write("templates/parts.jinja", "{% set inset = 10 %}")
    project.write("fonts/own.otf", (FONTS / "Pretendard-Regular.otf").read_bytes())
    project.ok("pin", "receipts", "fonts/own.otf")
    capture(project, 8)
    project.write("cards/runs.toml", RUNS).write("cards/total.toml", TOTAL)
    return project.path


@pytest.fixture
def built(source, tmp_path):
    project = Project.copy_of(source, tmp_path / "built")
    project.ok("build")
    return project


def outcome(project, **options):
    try:
        result = evicard.build(project.path, **options)
    except evicard.EvicardError as error:
        result = type(error), error.findings
    return result, project.snapshot()


def without_memo(project, *, from_nothing=False, **options):
    with tempfile.TemporaryDirectory() as folder, mock.patch("evicard.pipeline.project.load_memo", return_value=None):
        twin = Project.copy_of(project.path, folder)
        for pattern in ("*.svg", "*.evidence.json") if from_nothing else ():
            for path in (twin.path / "cards").rglob(pattern):
                path.unlink()
        return outcome(twin, **options)


def made_by(command, project):
    with mock.patch.object(CardBuilder, "stages", autospec=True, side_effect=CardBuilder.stages) as stages:
        assert command(project.path).ok
    return {call.args[1].name for call in stages.call_args_list}


def memo_file(project):
    return user_cache._path(Root(project.path), memo.Memo)


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_noticed(built, edit):
    unchanged, _ = outcome(built)
    EDITS[edit](built)
    expected = without_memo(built, accept=True)
    assert expected[0] != unchanged
    assert outcome(built, accept=True) == expected


@settings(max_examples=max(8, settings().max_examples // 20))
@given(st.lists(st.tuples(st.sampled_from(list(EDITS)), st.sampled_from([*BUILDS, None])), min_size=2, max_size=5))
def test_any_edits_and_builds_end_as_a_build_from_nothing(source, steps):
    with tempfile.TemporaryDirectory() as folder:
        project = Project.copy_of(source, folder)
        project.ok("build")
        for edit, build in [*steps, (None, "build")]:
            before = project.snapshot()
            if edit:
                EDITS[edit](project)
            if build:
                expected = without_memo(project, **BUILDS[build])
                assert outcome(project, **BUILDS[build]) == expected
                if edit and not getattr(expected[0], "ok", False):  # The author takes back what does not build.
                    shutil.rmtree(project.path)
                    for name, content in before.items():
                        project.write(name, content)
        if getattr(expected[0], "ok", False):
            assert without_memo(project, from_nothing=True, accept=True)[1] == project.snapshot()


def test_only_the_cards_that_read_a_changed_receipt_are_made(built):
    assert made_by(evicard.build, built) == set()
    pinned(built, "receipts/runs/b.json", {"n": 3})
    assert made_by(evicard.build, built) == {"runs/b", "total"}
    assert made_by(evicard.build, built) == set()


def test_a_build_of_some_cards_keeps_what_is_known_of_the_others(built):
    EDITS["definition"](built)
    built.ok("build", "runs")
    assert made_by(evicard.build, built) == set()


def test_workers_use_and_fill_the_memo(built):
    EDITS["receipt"](built)
    expected = without_memo(built, accept=True)
    assert outcome(built, accept=True, jobs=2) == expected
    assert made_by(evicard.build, built) == set()


def test_a_first_post_gets_its_values_from_cards_that_were_built_without_one(project):
    project.card('values.n = "{{ r.n }}"', {"n": 4}).ok("build")
    project.write("evicard.toml", 'posts = ["post.md"]')
    project.write("post.md", 'It is <span data-ev="c.n"></span>.').ok("build")
    assert ">4<" in project.read("post.md")


def test_check_makes_every_card(built):
    assert made_by(evicard.check, built) == CARDS


def test_a_dry_run_leaves_no_memo(source, tmp_path):
    project = Project.copy_of(source, tmp_path)
    project.ok("build", "--dry-run")
    assert not memo_file(project).exists()


def test_a_small_project_leaves_no_memo(project, monkeypatch):
    monkeypatch.setattr(memo, "FEWEST_CARDS", 2)
    project.card('values.n = "{{ r.n }}"', {"n": 4}).ok("build")
    assert not memo_file(project).exists()
    project.card('values.n = "{{ r.n }}"', {"n": 4, "log": "a " * 2**19}).ok("build")
    assert memo_file(project).exists()


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:-9], lambda old: old.replace(b"PASS", b"FAIL"), lambda old: b"[]"],
    ids=["empty", "cut short", "another verdict", "another format"],
)
def test_a_damaged_memo_only_costs_time(built, damage):
    before = built.snapshot()
    memo_file(built).write_bytes(damage(memo_file(built).read_bytes()))
    assert made_by(evicard.build, built) == CARDS
    assert built.snapshot() == before
    assert made_by(evicard.build, built) == set()


def test_a_cache_folder_that_cannot_be_made_is_no_error(built, monkeypatch):
    monkeypatch.setenv("EVICARD_CACHE_DIR", str(built.path / "post.md/cache"))
    assert made_by(evicard.build, built) == CARDS


def test_another_library_or_another_evicard_makes_every_card_again(built, tmp_path, monkeypatch):
    package = tmp_path / "site/evicard"
    (package / "base").mkdir(parents=True)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setattr(user_cache, "__file__", str(package / "base/user_cache.py"))
    monkeypatch.setattr(user_cache, "_installation", user_cache._installation.__wrapped__)
    built.ok("build")
    for install in (Path(package.parent, "uharfbuzz-9.0.dist-info").mkdir, Path(package, "base/new.py").touch):
        assert made_by(evicard.build, built) == set()
        install()
        assert made_by(evicard.build, built) == CARDS


def test_memos_that_were_not_written_for_a_month_are_removed(built, cache_folder):
    old, other = cache_folder / "gone.evicard-memo", cache_folder / "notes.txt"
    for path in (old, other):
        path.touch()
        os.utime(path, (0, 0))
    EDITS["definition"](built)
    built.ok("build")
    assert (old.exists(), other.exists()) == (False, True)
