"""`check --since`: the published changes, and the attempts and editions that must stay."""

import json
import shutil
import sys
from hashlib import sha256

import cmarkgfm
import pytest
from lxml import html
from repository import Repository
from support import Project

CARD = """verdict = "{{ r.ok }}"
require = ["{{ r.n > 0 }}"]
[values]
n = "{{ r.n }}"
[[block]]
type = "tiles"
items = [{ label = "Tests", value = "{{ n }}" }]
"""
POST = '# Notes\n\nHello. In all, <span data-ev="c.n"></span> tests\nran. Bye.\n\n<div data-ev-card="c"></div>\n'


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def publish(project, n=434, ok=True):
    if not (project.path / "post.md").exists():
        project.write("evicard.toml", 'posts = ["post.md"]').write("post.md", POST)
    project.card(CARD, {"n": n, "ok": ok}).ok("build", "--accept")
    return project


def changes(project, *more, ref="HEAD"):
    listed = json.loads(project.ok("check", "--since", ref, "--format", "json", *more).stdout)["changes"]
    return [(one["kind"], one["old"], one["new"]) for one in listed if one["name"] != "the point in time"]


def losses(project, ref="HEAD"):
    project.ok("check")
    result = project.run("check", "--since", ref, "--format", "json")
    assert result.code == (1 if result.findings else 0)
    return [(finding["path"], finding["message"]) for finding in result.findings]


@pytest.mark.parametrize("folder", ["", "문서"])
def test_values_verdicts_and_sentences_are_listed_old_beside_new(repo, folder):
    project = publish(Project(repo.path / folder))
    repo.commit()
    assert changes(project) == []
    assert changes(publish(project, 431, ok=False)) == [
        ("value", "434", "431"),
        ("verdict", "PASS", "FAIL"),
        ("value", "434", "431"),
        ("sentence", "In all, 434 tests ran.", "In all, 431 tests ran."),
    ]
    line = "changed: post.md:3: the sentence: 'In all, 434 tests ran.' -> 'In all, 431 tests ran.'"
    assert line in project.ok("check", "--since", "main").stdout


def test_other_words_around_a_figure_are_a_change_and_other_prose_is_none(repo):
    publish(repo).commit().edit("post.md", "Hello.", "Good day. Welcome.").edit("post.md", "tests\nran", "tests ran")
    assert changes(repo) == []
    repo.edit("post.md", "tests ran", "tests were skipped")
    assert changes(repo) == [("sentence", "In all, 434 tests ran.", "In all, 434 tests were skipped.")]


def test_a_dropped_requirement_and_cards_that_come_and_go(repo):
    publish(repo).write("cards/old.toml", repo.read("cards/c.toml")).ok("build")
    (repo.commit().path / "cards/old.toml").rename(repo.path / "cards/new.toml")
    repo.edit("cards/c.toml", 'require = ["{{ r.n > 0 }}"]', "").ok("build")
    dropped = ("definition", "{{ r.n > 0 }}", None)
    assert changes(repo) == [dropped, ("card", None, "Title: PASS"), ("card", "Title: PASS", None)]
    assert changes(repo, "c") == [dropped]


def test_the_job_summary_has_a_table_in_which_text_stays_text(repo, tmp_path, monkeypatch):
    definition = '[values]\nname = "{{ r.name }}"'
    repo.card(definition, {"name": "plain"}).ok("build")
    repo.commit().card(definition, {"name": "a | **b** <img src=x>"}).ok("build")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary.md"))
    repo.ok("check", "--since", "HEAD", "--format", "github")
    page = html.fromstring(cmarkgfm.github_flavored_markdown_to_html(summary.read_text()))
    cells = ["cards/c.evidence.json", "values.name", "plain", "a | **b** <img src=x>"]
    assert page.xpath("//tbody/tr[1]/td/text()") == cells


@pytest.mark.parametrize("ref", ["nowhere", "", "--all", "^HEAD", "HEAD:cards", "nowhere...", "HEAD..HEAD"])
def test_a_ref_that_names_no_commit_is_refused(repo, ref):
    result = publish(repo).commit().run("check", f"--since={ref}")
    assert (result.code, "fetch-depth" in result.stderr) == (2, True)


def test_a_project_outside_git_is_refused(project):
    assert "no repository" in publish(project).run("check", "--since", "HEAD").stderr


def attempt(project, number, ok, folder="receipts/tries"):
    before = project.path / f"{folder}/{number - 1}.json"
    previous = sha256(before.read_bytes()).hexdigest() if number > 1 else None
    project.write(f"{folder}/{number}.json", {"ok": ok, "previous": previous}).ok("pin", "--update", "receipts")


def drop(project, path):
    (project.path / path).unlink()
    project.ok("pin", "--remove", path)
    project.ok("build")


LINEAGE = '[[block]]\ntype = "lineage"\nitems = [{ each = "a in %s", label = "{{ stem(a) }}", verdict = "{{ a.ok }}" }]'
COUNTED = '[values]\n_all = "{{ tries }}"\nn = "{{ count(%s) }}"'


def with_attempts(repo, body=LINEAGE % "chain(tries, it.previous)"):
    repo.write("cards/c.toml", f'title = "Tries"\n[receipts]\ntries = "receipts/tries/*.json"\n{body}')
    attempt(repo, 1, True)
    attempt(repo, 2, False)
    repo.ok("build")
    return repo.commit()


@pytest.mark.parametrize(
    "body", [LINEAGE % "chain(tries, it.previous)", LINEAGE % "tries", COUNTED % "_all | chain(it.previous)"]
)
def test_the_last_attempt_may_be_followed_but_not_dropped_or_rewritten(repo, body):
    attempt(with_attempts(repo, body), 3, True)
    repo.ok("build")
    assert losses(repo) == []
    drop(repo, "receipts/tries/3.json")
    attempt(repo, 2, True)
    repo.ok("build")
    assert losses(repo) == [("receipts/tries/2.json", "the attempt was rewritten since HEAD")]
    drop(repo, "receipts/tries/2.json")
    assert losses(repo) == [("receipts/tries/2.json", "the attempt was dropped since HEAD")]


def test_another_receipt_may_go(repo):
    drop(with_attempts(repo, COUNTED % "tries"), "receipts/tries/2.json")
    assert losses(repo) == []


def test_a_captured_attempt_is_guarded_though_no_card_shows_it(repo):
    publish(repo).ok("capture", "tries", "--next", "--", sys.executable, "-c", "raise SystemExit(1)")
    drop(repo.commit(), "receipts/tries/1.json")
    assert losses(repo) == [("receipts/tries/1.json", "the attempt was dropped since HEAD")]


@pytest.mark.parametrize("is_whole", [True, False])
def test_attempts_may_move_only_all_together(repo, is_whole):
    (with_attempts(repo).path / "receipts/tries").rename(repo.path / "receipts/runs")
    if not is_whole:
        (repo.path / "receipts/runs/2.json").rename(repo.path / "receipts/aside.json")
    repo.edit("cards/c.toml", "tries/", "runs/").ok("pin", "--remove", "receipts/tries")
    repo.ok("pin")
    repo.ok("build")
    assert bool(losses(repo)) is not is_whole


def test_a_branch_that_is_behind_is_told_to_compare_with_its_fork(repo):
    with_attempts(repo).diverge(lambda ours: None, lambda theirs: (attempt(theirs, 3, False), theirs.ok("build")))
    assert "`--since other...`" in repo.run("check", "--since", "other").stdout
    assert losses(repo, "other...") == []


def test_an_edition_may_be_corrected_but_not_dropped_or_made_again(repo):
    publish(repo).commit().git("tag", "draft")
    repo.ok("freeze", "post.md")
    assert changes(repo) == [("edition", None, "frozen")]
    publish(repo.commit(), 431).ok("freeze", "post.md", "--correct", "Miscounted")
    assert ("edition", None, "corrected: Miscounted") in changes(repo)
    shutil.rmtree(repo.path / "editions")
    repo.git("checkout", "draft", "--", "post.md", "cards")
    assert [message for _, message in losses(publish(repo))] == ["edition 1 of post.md was dropped since HEAD"]
    publish(repo, 430).ok("freeze", "post.md")
    assert [message for _, message in losses(repo)] == ["edition 1 of post.md was rewritten since HEAD"]


def test_a_phrase_in_a_post_that_is_no_markdown(repo):
    definition = '[[phrase]]\npost = "paper.tex"\ntext = "We ran {{ r.n }} tests"'
    repo.write("evicard.toml", 'posts = ["paper.tex"]').write("paper.tex", "% Draft 1\nWe ran 434 tests.\n")
    repo.card(definition, {"n": 434}).ok("build")
    repo.commit().edit("paper.tex", "Draft 1", "Draft 2").card(definition, {"n": 431}).ok("build")
    assert changes(repo) == [("sentence", "We ran 434 tests.", "We ran 431 tests.")]


def test_a_figure_in_a_title_is_a_change(repo):
    definition = '[[phrase]]\npost = "p.md"\ntext = "We ran {{ r.n }} tests"'
    repo.write("evicard.toml", 'posts = ["p.md"]')
    repo.write("p.md", '---\ntitle: "We ran 434 tests"\ndate: 2026-08-12\n---\n\nHello.\n')
    repo.card(definition, {"n": 434}).ok("build")
    assert "in 'title: \"We ran 434 tests\"' [" in repo.commit().card(definition, {"n": 431}).ok("build").output
    assert changes(repo) == [("sentence", "We ran 434 tests", "We ran 431 tests")]


def test_a_removed_phrase_does_not_change_those_after_it(repo):
    first, *others = (f'[[phrase]]\npost = "p.md"\ntext = "{key} is {{{{ r.{key} }}}}"\n' for key in "abc")
    repo.write("evicard.toml", 'posts = ["p.md"]').write("p.md", "So a is 1, b is 2 and c is 3.\n")
    repo.card(first + "".join(others), {"a": 1, "b": 2, "c": 3}).ok("build")
    repo.commit().write("evicard.toml", 'posts = [{ path = "p.md", unbound = "allow" }]')
    repo.card("".join(others), {"a": 1, "b": 2, "c": 3}).ok("build")
    assert changes(repo) == [("value", "1", None)]


def test_a_new_phrase_is_not_taken_for_the_one_that_had_its_number(repo):
    first, second = (f'[[phrase]]\npost = "p.md"\ntext = "{key} is {{{{ r.{key} }}}}"\n' for key in "ab")
    repo.write("evicard.toml", 'posts = [{ path = "p.md", unbound = "allow" }]').write("p.md", "So a is 1, b is 2.\n")
    repo.card(first, {"a": 1, "b": 2}).ok("build")
    repo.commit().card(second, {"a": 1, "b": 2}).ok("build")
    assert changes(repo) == [("value", None, "2"), ("value", "1", None)]
