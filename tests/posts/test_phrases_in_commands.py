"""The other commands treat a phrase's values as they do a marker's."""

import json
import sys

import pytest
from lxml import html
from phrased import define, phrase, places, published, refused, repin
from repository import Repository

from evicard.commands.preview import Snapshot

POST = "# R\n\nOur **0.98** beats 0.8, as [a](https://x.org/0.98) ![score 0.98](a.png) say.\n\n```\nscore 0.98\n```\n"
BEATS = phrase("Our {{ r.s }} beats {{ r.limit }}", require="{{ r.s > r.limit }}")
PHRASES = [BEATS, phrase("score {{ r.s }}", count=2), "x.org/{{ r.s }}"]


@pytest.fixture
def post(project):
    return published(project, POST.replace("a.png", "https://x.org/a.png"), PHRASES, {"s": 0.98, "limit": 0.8})


def traced(page):
    assert "\ufdd0" not in page
    return [span.text for span in html.fromstring(page).xpath("//*[@class='prose']//span[@data-value]")]


def test_the_export_traces_each_value_and_leaves_the_post_as_it_is(post):
    post.ok("export", "out")
    page = post.read("out/index.html")
    assert traced(page) == ["0.98", "0.8", "0.98"]
    assert "/limit" in page
    assert 'href="https://x.org/0.98"' in page
    assert post.read("out/p.md") == post.read("p.md")


def test_the_export_shows_latex_as_its_source(project):
    published(project, "<b>*It* solves 65\\% of 'em", ["solves {{ r.s }}"], {"s": "65%"}, "p.tex")
    project.ok("export", "out")
    assert traced(project.read("out/index.html")) == ["65\\%"]
    assert project.read("out/p.tex") == project.read("p.tex")


def test_the_preview_shows_new_values_and_what_to_reread(post):
    repin(post, {"s": 0.73, "limit": 0.8})
    snapshot = Snapshot(post.path)
    snapshot.check(lambda done, total: None)
    page = snapshot.reply("").body.decode()
    assert traced(page) == ["0.73", "0.8", "0.73"]
    assert "change their order" in page


def test_a_frozen_post_keeps_its_values_and_its_requirements_stop_no_build(post):
    post.write("evicard.toml", 'posts = ["p.md"]').ok("freeze", "p.md")
    frozen = post.read("p.md")
    repin(post, {"s": 0.73, "limit": 0.8})
    post.ok("build")
    post.ok("export", "out")
    assert traced(post.read("out/index.html")) == ["0.98", "0.8", "0.98"]
    define(post, []).ok("build")
    post.ok("check")
    assert post.read("p.md") == frozen
    assert places(refused(post.edit("p.md", "**0.98**", "**0.73**"), "check")) == [("frozen", 3)]


def test_a_correction_replaces_the_figures_once_they_are_reread(post):
    post.ok("freeze", "p.md")
    repin(post, {"s": 0.73, "limit": 0.8})
    post.ok("build")
    correct = "freeze", "p.md", "--correct", "A wrong scorer."
    assert {one["rule"] for one in refused(post, *correct, "--accept")} == {"require"}
    define(post.edit("p.md", "beats", "misses"), ["Our {{ r.s }} misses {{ r.limit }}", *PHRASES[1:]]).ok("build")
    assert places(refused(post, *correct)) == [("reread", 3)]
    assert "score …: '0.98' -> '0.73'" in post.ok(*correct, "--accept").output
    assert "Our **0.73** misses 0.8" in post.read("p.md")
    post.ok("check")


def test_a_correction_leaves_no_figure_behind_whose_phrase_was_deleted(project):
    published(project, "Hi.\n\nIt solves 65 tasks.\n", ["solves {{ r.n }}"], {"n": 65}).ok("freeze", "p.md")
    repin(project, {"n": 66})
    define(project, []).ok("build")
    correct = "freeze", "p.md", "--correct", "A miscount."
    assert places(refused(project, *correct)) == [("phrase", 3)]
    assert "solves …: '65' -> " in project.edit("p.md", "It solves 65 tasks.", "It is gone.").ok(*correct).output
    project.ok("check")


def test_latex_is_frozen_without_a_marker(project):
    published(project, "It solves 65 tasks.\n", ["solves {{ r.n }}"], {"n": 65}, "p.tex").ok("freeze", "p.tex")
    repin(project, {"n": 66})
    project.ok("build")
    project.ok("check")
    assert project.read("p.tex") == "It solves 65 tasks.\n"
    project.ok("freeze", "p.tex", "--correct", "A miscount.")
    project.ok("check")
    assert project.read("p.tex") == "It solves 66 tasks.\n"


def test_since_names_the_sentence_of_a_changed_word(tmp_path):
    repo = Repository(tmp_path / "r")
    published(repo, "Hi. It ran on hermes.\n", ["ran on {{ r.b }}."], {"b": "hermes"}, "p.tex").commit()
    repin(repo, {"b": "codex"})
    repo.ok("build")
    changes = json.loads(repo.ok("check", "--since", "HEAD", "--format", "json").stdout)["changes"]
    assert [one["new"] for one in changes if one["kind"] == "sentence"] == ["It ran on codex."]


@pytest.fixture
def readme(tmp_path):
    """A README that cites a capture by a phrase."""
    repo = Repository(tmp_path / "r").write("count.py", "print('{\"n\": 288}')").commit()
    repo.ok("capture", "r", "--", sys.executable, "count.py")
    repo.write("evicard.toml", 'posts = ["README.md"]').write("README.md", "# R\n\nIt has 288 tests.\n")
    define(repo, ["{{ match(r.stdout, '\\d+') }} tests"], "README.md").ok("build")
    repo.commit().ok("check")
    return repo.write("count.py", "print('{\"n\": 301}')")


def test_a_current_post_may_not_cite_an_outdated_run_by_a_phrase(readme):
    [finding] = refused(readme, "check")
    assert (finding["rule"], finding["related"]) == ("outdated", [{"path": "README.md", "line": 3}])


def test_a_rerun_names_the_sentence_of_a_phrase(readme):
    in_post = [one for one in refused(readme, "check", "--rerun") if one["path"] == "README.md"]
    assert places(in_post) == [("rerun", 3)]
    assert "reads '288' but is '301', in 'It has 288 tests.'" in in_post[0]["message"]


def test_a_notice_names_a_figure_in_a_table_by_its_row_and_column(project):
    table = "| Case | Old | New | Passed |\n|---|---|---|---|\n| **paged** | 4.71 MB | 2.22 MB | 7/9 |\n"
    row = "paged | {{ r.old }} MB | {{ r.new }} MB | {{ r.ok }}/{{ r.all }}"
    published(project, table, [row], {"old": 4.71, "new": 2.22, "ok": 7, "all": 9}).ok("freeze", "p.md")
    repin(project, {"old": 4.71, "new": 2.31, "ok": 8, "all": 9})
    project.ok("build")
    project.ok("freeze", "p.md", "--correct", "Another tab was open.")
    assert [line for line in project.read("p.md").splitlines() if line.startswith("<tr><td>")] == [
        "<tr><td>paged · New</td><td>2.22 MB</td><td>2.31 MB</td></tr>",
        "<tr><td>paged · Passed</td><td>7</td><td>8</td></tr>",
    ]
    project.ok("check")
