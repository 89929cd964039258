import json
import subprocess

import pytest

MARKER = 'Recall is <span data-ev="c.recall">0.5</span>.\n'
CARD = (
    '[values]\nrecall = "{{ r.recall }}"\n[[block]]\ntype = "tiles"\nitems = [{label="Recall", value="{{ recall }}"}]'
)


@pytest.fixture(params=["git", "no git"])
def built(project, request):
    project.write("evicard.toml", "").card(CARD, {"recall": 0.7}).ok("build")
    if request.param == "git":
        subprocess.run(["git", "init", "-q"], cwd=project.path, check=True)
    return project


def found(project):
    findings = project.run("check", "--format", "json").findings
    return [(one["rule"], one["path"], one["line"], one["column"]) for one in findings]


@pytest.mark.parametrize(
    ("path", "content", "column"),
    [
        ("README.md", MARKER, 11),
        ("docs/깊은/글.MD", MARKER, 11),
        ("docs/page.html", MARKER, 11),
        ("docs/a.md", "See ![](../cards/c.svg)", 5),
        ("a.md", '<img src="cards/c.png">', 5),
        ("a.rst", ".. image:: cards/c.svg", 12),
        ("a.tex", r"\includegraphics[width=3cm]{cards/c.png}", 29),
    ],
)
def test_a_marker_or_card_in_a_file_that_is_no_post_is_a_finding(built, path, content, column):
    assert found(built) == []
    assert found(built.write(path, content)) == [("unlisted", path, 1, column)]


def test_naming_the_file_settles_it(built):
    built.write("README.md", MARKER).write("tests/data/a.md", MARKER)
    built.write("evicard.toml", 'posts = ["README.md"]\nnot_posts = ["tests"]').ok("build")
    assert found(built) == []
    assert ">0.7<" in built.read("README.md")
    assert built.read("tests/data/a.md") == MARKER


def test_examples_and_the_files_of_others_are_no_findings(built):
    built.write(
        "a.md", f"`{MARKER.strip()}`\n\n```md\n{MARKER}![](cards/c.svg)\n```\n\n    {MARKER}\n<!-- {MARKER} -->"
    )
    built.write("a.rst", f"Write::\n\n   {MARKER}").write("b.md", "![](cards/mine.svg) <span data-ev-literal>3</span>")
    built.write("demo/evicard.toml", "").write("demo/README.md", MARKER).write("node_modules/x/README.md", MARKER)
    assert found(built) == []


def test_an_export_and_an_edition_are_no_findings(built):
    built.write("p.md", MARKER + '\n<div data-ev-card="c"></div>\n').write("evicard.toml", 'posts = ["p.md"]')
    built.ok("build")
    built.ok("export", "out")
    built.ok("freeze", "p.md")
    assert found(built) == []


def test_a_file_that_git_ignores_is_no_finding(project):
    project.write("evicard.toml", "").card(CARD, {"recall": 0.7}).write("out/a.md", MARKER).ok("build")
    subprocess.run(["git", "init", "-q"], cwd=project.path, check=True)
    assert len(found(project)) == 1
    assert found(project.write(".gitignore", "out/\n")) == []


def test_a_glob_that_matches_nothing_fails_the_check_but_not_the_build(built):
    built.write("evicard.toml", 'posts = ["notes/*.md"]').ok("build")
    assert found(built) == [("empty-glob", "evicard.toml", None, None)]
    assert found(built.write("notes/a.md", "Words.")) == []


@pytest.mark.parametrize(
    "opening", ["!!! note", '!!! tip "Title"', "??? info", "???+ info", '=== "Linux"', "!!! note\r"]
)
def test_a_marker_in_an_admonition_is_filled(built, opening):
    post = f"Text\n\n{opening}\n\n    {MARKER}\n    ```\n    {MARKER}    ```\n"
    built.write("p.md", post).write("evicard.toml", 'posts = ["p.md"]').ok("build")
    assert built.read("p.md") == post.replace("0.5", "0.7", 1)


@pytest.mark.parametrize("around", ["---\ntitle: {}---\n", "```{{note}}\n{}```\n", "<Tabs>\n\n    {}\n</Tabs>\n"])
def test_a_marker_that_cannot_be_filled_is_a_finding(built, around):
    built.write("p.md", around.format(MARKER)).write("evicard.toml", 'posts = ["p.md"]')
    assert "marker" in {rule for rule, *_ in found(built)}
    assert found(built.write("p.md", around.format("Words.\n"))) == []


def test_init_names_the_readmes_that_are_there(project):
    project.write("README.md", "A").write("README.ko.md", "가").write("README.png", "x").write("notes.md", "B").ok(
        "init"
    )
    assert '\nposts = ["README.md", "README.ko.md"]\n' in project.read("evicard.toml")


def test_the_last_line_says_what_was_covered(built):
    assert built.ok("check").stdout == "1 card checked, and no post: no findings\n"
    built.write("a.md", "A").write("b.md", "43 runs")
    built.write("evicard.toml", 'posts = ["a.md", { path = "b.md", unbound = "allow" }]')
    assert built.ok("check").stdout.endswith("2 posts checked: no findings; unbound figures are allowed in 1 post\n")
    report = json.loads(built.ok("check", "--format", "json").stdout)
    assert (report["posts"], report["unsearched"]) == (["a.md", "b.md"], ["b.md"])


def test_every_format_gives_the_column(built):
    built.write("p.md", "\ufeff값은 &amp; **43**개").write("evicard.toml", 'posts = ["p.md"]')
    assert found(built) == [("unbound", "p.md", 1, 12)]
    assert "p.md:1:12: " in built.run("check").stdout
    assert "line=1,col=12," in built.run("check", "--format", "github").stdout
