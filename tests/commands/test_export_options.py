"""`export --plain`, `--post` and `--receipts`."""

import json

import pytest
from illustrated import DEFINITION, findings, illustrated, rescored
from lxml import html
from markdown_it import MarkdownIt

from evicard.site.export.plain import without_html

POST = "posts/p.md"
TOKEN = "ghp_" + "a1B2" * 9


def render(markdown, *, with_html):
    renderer = MarkdownIt("commonmark", {"html": with_html}).enable(["table", "strikethrough"])
    return html.fragment_fromstring(renderer.render(markdown), create_parent=True)


def words(page):
    for element in page.iter("br", "td", "th", "p", "div", "summary", "pre"):
        element.tail = " " + (element.tail or "")
    return page.text_content().split()


@pytest.mark.parametrize(
    "text",
    [
        "a <b>bold </b>b <i>it</i> <code>x &lt; `y`</code> <kbd>Ctrl</kbd> <u>u</u> <!-- no --> end",
        '<span class="x">**42%**</span>를 <strong>42%</strong>를 값<b>(a)</b>',
        "<span>3</span>. Next",
        'one<br>two<br />\nthree <a href="a b.html">to *it*</a> <img src="a(1).png" alt="a [b]">',
        "|a|b|\n|-|-|\n|<div><pre><code>x&#124;y</code></pre></div>|c<br>d|",
        "Before\n<div>1. *not* a list &lt;b&gt; # [x]</div>\n\nAfter",
        "<details>\n<summary>More</summary>\n\nInside **it**.\n\n</details>",
        "> - a\n>\n>   <table>\n>   <tr><th>a|b</th></tr>\n>   <tr><td><a href='x'>1</a></td></tr></table>\n> - b",
        "<pre>\n```\n  code &lt;i&gt;\n</pre>\nAfter",
        "<!-- a\ncomment -->\nText\r\n\r\n<p align=center><b>Bold</b></p>\r\n",
        "`<b>` stays\n\n```html\n<div>so does this</div>\n```",
    ],
)
def test_a_plain_post_reads_without_html_as_it_did_with_it(text):
    before = render(text, with_html=True)
    after = render(without_html("p.md", text.encode())[0].decode(), with_html=False)
    for query in ("count(//b | //strong)", "count(//a)", "count(//td)", "count(//li)", "//img/@alt"):
        assert after.xpath(query) == before.xpath(query), query
    assert words(after) == words(before)


def test_a_plain_post_has_no_attribute_lists():
    content, _ = without_html("p.md", b"![a](a.png){ width=50% } and {these} ![b](b.png)<br>c")
    assert content == b"![a](a.png) and {these} ![b](b.png)  \nc"


def test_what_markdown_lacks_is_noted():
    content, (note,) = without_html("p.md", b'<iframe src="https://example.org"></iframe>\n')
    assert (content.strip(), note.level, "<iframe>" in note.message) == (b"", "note", True)


def test_a_plain_export_of_the_case_study_renders_whole(case_study):
    case_study.ok("build")
    case_study.ok("export", "dist", "--plain")
    before = render(case_study.read("post.md"), with_html=True)
    after = render(case_study.read("dist/post.md"), with_html=False)
    assert words(after) == words(before)
    assert after.xpath("//img/@alt") == before.xpath("//img/@alt")
    pictures = after.xpath("//img/@src")
    assert len(pictures) == 3
    assert all((case_study.path / "dist" / name).read_bytes().startswith(b"\x89PNG") for name in pictures)
    assert all((case_study.path / "dist" / name).exists() for name in after.xpath("//a/@href"))


@pytest.mark.parametrize("keys", ["", 'assets = "beside"', 'assets = "s", base_url = "/s"', 'base_url = "/x"'])
def test_a_plain_export_shows_pngs_wherever_the_post_finds_its_cards(project, keys):
    text = '![](c.svg)\n\n<div data-ev-card="c"></div>\n\n<div data-ev-code="c.score"></div>\n'
    illustrated(project, text, keys).ok("build")
    project.ok("freeze", POST)
    rescored(project).ok("build")
    project.ok("freeze", POST, "--correct", "A <slip>.")
    project.ok("export", "dist", "--plain")
    page = render(project.read(f"dist/{POST}"), with_html=False)
    first, second = page.xpath("//img/@src")
    assert first == second
    assert (project.path / "dist/posts" / first).read_bytes().startswith(b"\x89PNG")
    assert page.text_content().count("<") == 1
    assert page.xpath("//td/text()")[:3] == ["c.score", "0.61", "0.12"]
    assert project.run("export", "dist", "--plain", "--no-png").code == 2


def two_posts(project):
    illustrated(project, "![](c.svg) [the other](q.md) [data](../receipts/r.json)\n")
    project.write("receipts/d.json", '{"score": 7}').write("receipts/unused.json", "{}").ok("pin")
    project.write("cards/d.toml", DEFINITION + '[receipts]\nr = "receipts/d.json"\n')
    project.write("posts/q.md", '<span data-ev="d.score"></span>\n').write("evicard.toml", 'posts = ["posts/*.md"]')
    project.ok("build")
    return project


def exported(project, *options):
    project.ok("export", "dist", "--no-png", *options)
    return {
        name.removeprefix("dist/") for name in project.snapshot("dist") if not name.startswith(("dist/index", "dist/."))
    }


def test_one_post_goes_with_its_own_cards_whatever_another_lacks(project):
    two_posts(project).write("posts/q.md", "A draft with 99 tests.")
    assert exported(project, "--post", POST) == {POST, "cards/c.svg", "cards/c.evidence.json"}
    assert "q.md" not in project.read(f"dist/{POST}") + project.read("dist/index.html")
    assert findings(project, "export", "dist", "--post", "posts/q.md") == [("unbound", "posts/q.md")]
    assert "did you mean" in project.run("export", "dist", "--post", "posts/pp.md").output


def test_one_frozen_post_goes_with_its_own_edition(project):
    two_posts(project).ok("freeze", "posts/q.md")
    project.ok("freeze", POST)
    names = {name.split("/", 2)[-1] for name in exported(project, "--post", POST, "--receipts") - {POST}}
    assert names == {"edition.json", "cards/c.svg", "cards/c.evidence.json", "receipts/r.json"}


def test_receipts_are_published_on_request_and_taken_back_without_it(project):
    two_posts(project)
    assert {name for name in exported(project, "--receipts") if "receipts" in name} == {
        "receipts/r.json",
        "receipts/d.json",
    }
    assert "[data](../receipts/r.json)" in project.read(f"dist/{POST}")
    project.ok("verify", "dist/cards/c.svg", "--receipts", "dist")
    assert not any("receipts" in name for name in exported(project))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.json", json.dumps({"log": f"used {TOKEN}"})),
        ("x.json", json.dumps({"log": f"used {TOKEN}"}).replace("ghp_", "\\u0067hp_")),
        ("x.json", json.dumps({"cwd": "/home/mina/work"}).encode("utf-16")),
        ("x.csv", "run,api_key\na,Zq8xK2mP9vL4nR7t\n"),
        ("x.yaml", "db:\n  password: Zq8xK2mP9vL4nR7t\n"),
    ],
)
def test_a_private_value_anywhere_in_a_receipt_stops_the_export(project, name, content):
    illustrated(project, "Words.").write(f"receipts/{name}", content).ok("pin")
    project.write("cards/c.toml", project.read("cards/c.toml") + f'x = "receipts/{name}"\n').ok("build")
    result = project.run("export", "dist", "--receipts", "--format", "json")
    assert {(finding["rule"], finding["path"]) for finding in result.findings} == {("private", f"receipts/{name}")}
    assert not any(secret in result.output for secret in (TOKEN[4:], "mina", "Zq8x"))
    assert not (project.path / "dist").exists()
    project.ok("export", "dist", "--no-png")
