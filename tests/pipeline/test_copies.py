"""The copies that `assets` asks for are outputs like any other, and an author's own copy is checked like its card."""

import shutil
import subprocess
import sys

import pytest
from illustrated import DEFINITION, findings, illustrated, rescored, without_digests
from tools import require_tool

POST = "posts/p.md"
BESIDE = 'assets = "beside"'
SERVED = 'assets = "site/img", base_url = "/img"'
LIST = "cards/.evicard-copies"


def files(project, folder):
    return {name.removeprefix(f"{folder}/") for name in project.snapshot(folder)} - {"p.md"}


@pytest.mark.parametrize(
    ("keys", "folder", "base"),
    [(BESIDE, "posts", ""), (SERVED, "site/img", "/img/"), ('assets = "./site/"', "site", "../site/")],
)
@pytest.mark.parametrize("text", ["![](c.svg)", '<div data-ev-card="c"></div>', "![](../cards/c.svg)"])
def test_copies_are_built_checked_and_removed(project, text, keys, folder, base):
    illustrated(project, text, keys).ok("build")
    assert files(project, folder) == {"c.svg", "c.evidence.json"}
    assert all(f"{base}{name}" in project.read(POST) for name in files(project, folder))
    assert "cards/" not in project.read(POST)
    project.ok("check")

    assert ("stale", f"{folder}/c.svg") in findings(rescored(project))
    project.ok("build")
    assert project.read(f"{folder}/c.svg") == project.read("cards/c.svg")
    project.ok("verify", f"{folder}/c.svg")

    project.edit(f"{folder}/c.svg", "0.12", "0.99")
    (project.path / folder / "c.evidence.json").unlink()
    assert findings(project) == [("stale", f"{folder}/c.svg"), ("stale", f"{folder}/c.evidence.json")]
    project.ok("build")

    assert ("orphan", f"{folder}/c.svg") in findings(project.write(POST, "Words."))
    project.ok("build")
    project.ok("check")
    assert files(project, folder) == set()
    assert not (project.path / LIST).exists()


@pytest.mark.parametrize("text", ["![](c.svg)", '<div data-ev-card="c"></div>'])
def test_other_settings_move_the_copies_and_the_addresses(project, text):
    illustrated(project, text).ok("build")
    first = project.snapshot()
    for keys in (BESIDE, SERVED, SERVED.replace('"/img"', '"/blog/img"'), BESIDE, ""):
        illustrated(project, project.read(POST), keys).ok("build")
        project.ok("check")
        assert len(files(project, "posts") | files(project, "site")) == (2 if keys else 0)
    assert project.snapshot() == first


def test_a_batch_its_index_and_the_authors_links_are_copied(project):
    illustrated(project, '<div data-ev-index="runs"></div>\n\n[it](../cards/c.svg) <img src="../cards/c.svg">', BESIDE)
    project.write("cards/runs.toml", f'each = "receipts/*.json"\n{DEFINITION}[receipts]\nr = "{{each}}"\n').ok("build")
    assert files(project, "posts") == {"c.svg", "c.evidence.json", "runs/r.svg", "runs/r.evidence.json"}
    assert project.read(POST).endswith('[it](c.svg) <img src="c.svg">')
    project.edit("cards/runs.toml", "Pilot", "Run").ok("build", "runs")
    project.ok("check")


def test_a_shortcode_gets_its_copy(project):
    illustrated(project, '{{< figure src="c.svg" >}}', BESIDE).ok("build")
    assert files(project, "posts") == {"c.svg", "c.evidence.json"}


def test_no_file_of_the_authors_is_replaced_or_removed(project):
    illustrated(project, '<div data-ev-card="c"></div>', BESIDE).write("posts/c.svg", "<svg/>")
    assert findings(project, "build") == [("foreign-file", "posts/c.svg")]
    (project.path / "posts/c.svg").unlink()
    project.ok("build")
    project.write("posts/c.svg", "<svg/>").write("posts/old.svg", project.read("cards/c.svg"))
    project.write(LIST, project.read(LIST) + "cards/c.svg\tcards/c.svg\nposts/p.md\tcards/p.md\n")
    project.write(POST, "Words.").ok("build")
    assert files(project, "posts") == {"c.svg", "old.svg"}
    project.ok("check")


@pytest.mark.parametrize("folder", ["/assets", "../site", "cards", "Receipts/x", "a/../../b", "C:/site", ""])
def test_assets_lie_in_the_project_and_among_no_sources(project, folder):
    assert findings(illustrated(project, "![](c.svg)", f'assets = "{folder}"'), "build") == [
        ("settings", "evicard.toml")
    ]


def test_a_post_among_the_sources_shows_the_originals(project):
    illustrated(project, "![](c.svg)", BESIDE, "receipts/README.md").ok("build")
    project.ok("check")
    assert "(../cards/c.svg)" in project.read("receipts/README.md")


def test_a_built_site_is_no_post_until_git_tracks_it(project):
    illustrated(project, "![](c.svg)", BESIDE).ok("build")
    project.write("site/c.svg", project.read("cards/c.svg")).write("site/index.html", '<img src="c.svg">')
    subprocess.run([require_tool("git"), "init", "-q"], cwd=project.path, check=True)
    project.ok("check")
    subprocess.run(["git", "add", "site"], cwd=project.path, check=True)
    assert findings(project) == [("unlisted", "site/index.html")]


def test_converted_line_endings_matter_only_in_an_evidence_file(project):
    illustrated(project, "![](c.svg)", BESIDE).ok("build")
    for name in ("posts/c.svg", "posts/c.evidence.json"):
        project.write(name, project.read(name).replace("\n", "\r\n"))
    assert findings(project) == [("stale", "posts/c.evidence.json")]
    assert "line endings" in project.run("check").output


@pytest.mark.parametrize(
    ("original", "copy", "text"),
    [
        ("cards/c.svg", "img/old.svg", "![card](../img/old.svg)"),
        ("cards/c.svg", "cards/old.svg", "![card](../cards/old.svg)"),
        ("cards/c.svg", "posts/c.svg", '<img src="c.svg">'),
        ("cards/c.svg", "static/img/c.svg", "![card](/blog/img/c.svg)"),
        ("cards/c.svg", "img/c.svg", "![card]({{ site.baseurl }}/img/c.svg)"),
        ("cards/c.svg", "img/c.svg", "---\nimage: /img/c.svg\n---\n"),
        ("cards/c.svg", "posts/그림.svg", '{{< figure src="그림.svg" >}}'),
        ("cards/c.svg", "posts/c.svg", "```{figure} c.svg\n```"),
        ("cards/c.svg", "posts/my card.svg", '<object data="my card.svg"></object>'),
        ("cards/c.svg", "posts/my card.svg", "![[my card.svg]]"),
        ("cards/c.svg", "posts/card (1).svg", '{{< figure src="card (1).svg" >}}'),
        ("cards/c.svg", "attachments/old.svg", "![[old.svg]]"),
        ("cards/c.svg", "static/img/c.svg", "![card](https://blog.example/results/img/c.svg?raw=true)"),
        ("cards/c.svg", "static/old.svg", "![card](https://blog.example/results/old.svg)"),
        ("cards/c.svg", "static/img/c.svg", "![card](@site/static/img/c.svg)"),
        ("cards/c.svg", "assets/img/c.svg", "![card](img/c.svg)"),
        ("cards/c.svg", "web/files/img/c.svg", "![card](/img/c.svg)"),
        ("cards/c.evidence.json", "posts/c.evidence.json", "[why](c.evidence.json)"),
        ("dist/cards/c.png", "posts/shot.png", "![card](shot.png)"),
    ],
)
def test_an_authors_copy_is_checked_like_its_card_and_never_replaced(project, original, copy, text):
    illustrated(project, "Words.").ok("build")
    project.ok("export", "dist")
    (project.path / copy).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(project.path / original, project.path / copy)
    before = (project.path / copy).read_bytes()
    project.write(POST, text).ok("check")
    rescored(project).ok("build")
    assert findings(project) == findings(project, "export", "dist") == [("stale", POST)]
    assert (project.path / copy).read_bytes() == before


@pytest.mark.parametrize(
    ("old", "address"),
    [
        ("archive/c.svg", "https://host.example/me/main/cards/c.svg"),
        ("_site/cards/c.svg", "https://host.example/cards/c.svg"),
        ("archive/figure.svg", "https://other.example/paper/figure.svg"),
    ],
)
def test_an_old_copy_that_the_address_does_not_mean_is_no_finding(project, old, address):
    illustrated(project, f"![card]({address})").ok("build")
    rescored(project.write(old, project.read("cards/c.svg"))).ok("build")
    project.ok("check")


def test_a_file_that_shows_a_copy_by_its_address_on_the_site_must_be_a_post(project):
    illustrated(project, "Words.").ok("build")
    project.write("content/q.md", "![card](/cards/old.svg)").ok("check")
    project.write("static/cards/old.svg", project.read("cards/c.svg"))
    assert findings(project) == [("unlisted", "content/q.md")]


def test_a_copy_of_an_unknown_card_is_a_finding_but_another_projects_card_is_not(project):
    illustrated(project, "![](c.svg)").ok("build")
    other = project.read("cards/c.svg").replace('data-evicard="c"', 'data-evicard="z"')
    project.write("sub/cards/z.svg", other).write(POST, "![z](../sub/cards/z.svg) `../sub/cards/z.svg`")
    assert findings(project) == [("stale", POST)]
    project.write("sub/evicard.toml", "").ok("check")


@pytest.mark.parametrize("keys", ["", BESIDE, SERVED])
def test_a_frozen_post_keeps_its_plain_figure_and_can_be_corrected_and_moved(project, keys):
    folder = {"": "", BESIDE: "posts/", SERVED: "site/img/"}[keys]
    illustrated(project, "![](c.svg)\n\nAnd ![Mine](c.svg)\n", keys).ok("build")
    project.ok("freeze", POST)
    project.ok("check")
    frozen = project.read(POST)
    rescored(project).ok("build")
    project.ok("check")
    assert project.read(POST) == frozen
    (card,) = project.path.glob(f"{folder}editions/*/cards/c.svg")
    assert "0.61" in card.read_text("utf-8")
    assert not (project.path / folder / "c.svg").exists()

    assert ("frozen", POST) in findings(project.edit(POST, "0.61", "0.99"))
    assert ("frozen", POST) in findings(project.write(POST, frozen + "\n![x](../cards/c.svg)"))
    project.write(POST, frozen.replace("Mine", "My own")).ok("freeze", POST, "--correct", "A slip.")
    project.ok("check")
    assert "![Pilot. Corrected on" in project.read(POST)
    assert "![My own]" in project.read(POST)
    assert len(list(project.path.glob(f"{folder}editions/*/cards/c.svg"))) == 2
    assert "superseded" in project.run("verify", card).output

    text = project.read(POST)
    (project.path / POST).unlink()
    illustrated(project, text, BESIDE, post="a/b/p.md").ok("build")
    project.ok("check")
    assert "](editions/D/cards/c.svg)" in without_digests(project.read("a/b/p.md"))
    assert {name.rpartition("/")[2] for name in files(project, "a/b")} == {"c.svg", "c.evidence.json", "edition.json"}
    assert files(project, "posts") | files(project, "site") == set()


def test_a_frozen_post_holds_an_authors_copy_to_its_edition(project):
    illustrated(project, "![card](old.svg)").ok("build")
    project.write("posts/old.svg", project.read("cards/c.svg")).ok("freeze", POST)
    rescored(project).ok("build")
    project.ok("check")
    assert findings(project.write("posts/old.svg", project.read("cards/c.svg"))) == [("stale", POST)]


def test_a_frozen_post_may_not_show_todays_copy(project):
    illustrated(project, "![](c.svg)\n", BESIDE).ok("build")
    project.ok("freeze", POST)
    project.write(POST, project.read(POST) + "\n![x](c.svg)\n").ok("build")
    assert findings(project) == [("frozen", POST)]


def test_copies_are_no_inputs_of_a_capture(project):
    illustrated(project, "![](c.svg)", 'assets = "site"').write("site/main.py", "").ok("build")
    project.ok("capture", "run", "--input", "site", "--", sys.executable, "-c", "pass")
    project.ok("freeze", POST)
    project.ok("check")
    assert findings(project.write("site/main.py", "# changed")) == [("outdated", "receipts/run.json")]


@pytest.mark.parametrize(
    ("text", "keys"),
    [('<img src="../cards/c.svg">', ""), ('<img src="c.svg">', BESIDE), ('{{< figure src="c.svg" >}}', BESIDE)],
)
def test_a_picture_that_is_no_figure_is_missed_when_its_card_goes(project, text, keys):
    illustrated(project, text, keys).ok("build")
    project.ok("check")
    (project.path / "cards/c.toml").rename(project.path / "cards/d.toml")
    project.ok("build")
    assert findings(project) == [("stale", POST)]


def test_a_site_gets_no_png(project):
    illustrated(project, "![card](../cards/c.png)").ok("build")
    project.ok("check")
    assert findings(illustrated(project, "![card](c.png)", BESIDE)) == [("stale", POST)]


def test_a_file_that_shows_a_copy_must_be_a_post(project):
    illustrated(project, "![](c.svg)", BESIDE).ok("build")
    project.write("posts/logo.svg", "<svg/>").write("posts/q.md", "![logo](logo.svg)").ok("check")
    assert findings(project.write("posts/q.md", "![card](c.svg)")) == [("unlisted", "posts/q.md")]


def test_a_card_that_is_pasted_into_a_post_is_checked(project):
    illustrated(project, "Words.", 'unbound = "allow"').ok("build")
    project.write(POST, f"<div>\n{project.read('cards/c.svg')}</div>\n").ok("check")
    rescored(project).ok("build", "--accept")
    assert findings(project) == [("stale", POST)]


def test_a_cards_name_where_no_address_is_changed_is_a_finding(project):
    illustrated(project, "<figure markdown>\n![](c.svg)\n</figure>\n\nSee c.svg.", SERVED).ok("build")
    assert ("stale", POST) in findings(project)
    project.edit(POST, "(c.svg", "(/img/c.svg").ok("build")
    project.ok("check")
    assert files(project, "site/img") == {"c.svg", "c.evidence.json"}
