import os
import re
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis.strategies import lists, sampled_from
from pages import png, small

from evicard.base.files import Root
from evicard.definitions.settings import Privacy, Settings
from evicard.posts.scanner import scan
from evicard.privacy import Scanner
from evicard.site.export.post_links import rewrite_links
from evicard.site.links import Links
from evicard.site.page import Cards
from evicard.site.page.drawings import Drawings
from evicard.site.page.posts import Post, Surroundings, Wording
from evicard.site.page.traces import Tracer

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'


def export(project, text, settings=""):
    """The exported form of `text`, as a post of its own in a folder."""
    small(project).write("posts/a.md", text).write("posts/그림 하나.png", png()).write("LICENSE", "Text")
    project.write("evicard.toml", f'posts = ["post.md", {{ path = "posts/a.md", unbound = "allow" }}]\n{settings}')
    project.ok("build")
    project.ok("export", "dist", "--no-png")
    return project.read("dist/posts/a.md")


def test_markers_go_and_every_link_that_is_left_leads_to_a_file(project):
    text = '<span data-ev="c.score"></span> <img src="그림 하나.png">\n\n<div data-ev-card="c"></div>\n'
    post = export(project, text, 'variants = ["dark"]')
    assert post.startswith("0.98 ")
    assert "data-ev" not in post
    for folder, text in (("dist/posts", post), ("dist", project.read("dist/index.html"))):
        addresses = re.findall(r'(?:href|src|srcset)="(?!#|data:)([^"]+)"', text)
        assert len(addresses) >= 4
        assert [one for one in addresses if not (project.path / folder / unquote(urlsplit(one).path)).is_file()] == []


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://example.org/x) <https://example.org> <me@example.org> [b](#top) [c](//example.org) [d]()",
        "[a](../post.md#top) [b](../cards/c.svg?raw=true) [c](/about/) [home](/)",
        '![a](<그림 하나.png> "title") ![b][r]\r\n\r\n[r]: ./%EA%B7%B8%EB%A6%BC%20%ED%95%98%EB%82%98.png\r\n',
        '`[a](../LICENSE)`\n\n```\n<a href="../LICENSE">\n```\n<!-- <a href="../LICENSE"> -->',
        '\ufeff---\ntitle: "[a](../LICENSE)"\n---\n<img alt=" src=x" srcset="data:image/png;base64,AA 2x">',
    ],
)
def test_what_already_works_is_unchanged(project, text):
    assert export(project, text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("원본은 [**여기**](../receipts/r.json '제목')에", "원본은 **여기**에"),
        ("[a][r], [r][] and [r].\n\n[r]: ../LICENSE", "a, r and r.\n\n[r]: ../LICENSE"),
        ("[![a](gone.png)](../evicard.lock) [](../cards/c.toml) [`]`](../../out.png)", "a  `]`"),
        ("[![r][]](../LICENSE)\n\n[r]: https://example.org/a.svg", "![r][]\n\n[r]: https://example.org/a.svg"),
        ("[![a](<그림 하나.png>)](../LICENSE)", "![a](<그림 하나.png>)"),
        ("| a |\n|---|\n| [b\\|c](../cards) |", "| a |\n|---|\n| b\\|c |"),
        ("> <p><a\n> class=x href='../LICENSE'>a</a></p>", "> <p><a\n> class=x>a</a></p>"),
        ('<img srcset="gone.png 1x, ../cards/c.svg 2x">', '<img srcset=" ../cards/c.svg 2x">'),
        ('[a](/cards/c.svg "t") <a href="/post.md#b">', '[a](../cards/c.svg "t") <a href="../post.md#b">'),
    ],
)
def test_a_link_to_what_stays_behind_goes_and_its_text_stays(project, text, expected):
    assert export(project, text) == expected
    assert not any((project.path / "dist" / name).exists() for name in ("receipts", "LICENSE", "evicard.lock"))


def test_with_a_base_url_such_a_link_leads_there(project):
    post = export(project, "[a](../LICENSE#L1) [b](gone.md)", 'base_url = "https://example.org/raw/"')
    assert post == "[a](https://example.org/raw/LICENSE#L1) b"


def test_a_receipt_stays_out_whatever_it_is_called(project):
    small(project, "![a](receipts/a.png) ![b](pinned.png) ![c](link.png) ![d](text.png) ![e](own.png)")
    for name in ("receipts/a.png", "pinned.png", "own.png"):
        project.write(name, png())
    os.symlink("receipts/a.png", project.path / "link.png")
    project.write("text.png", "no picture").ok("pin", "pinned.png")
    project.ok("build")
    assert project.ok("export", "dist", "--no-png").stdout.count("[unlinked]") == 4
    assert [name for name in project.snapshot("dist") if name.endswith(".png")] == ["dist/own.png"]


@pytest.mark.parametrize(("text", "code"), [("/home/jiwoo/plots/a.py", 1), ("plots/a.py", 0)])
def test_a_private_value_in_a_posts_svg_stops_the_export(project, text, code):
    small(project, "![a](plot.svg)").write("plot.svg", SVG.format(text)).ok("build")
    assert project.run("export", "dist", "--no-png").code == code
    assert (project.path / "dist/plot.svg").exists() == (code == 0)


PIECES = ["[", "]", "(", ")", "![", "](gone.md)", "](/post.md)", "[r]", "[]", "\n\n[r]: gone.md\n\n", "가", "*", "`"]
PIECES += ["\\", "\n", "\r", "> ", "- ", "|", "\n|-|\n", " ", "<b>", '<a href="gone.md">', "&amp;", "[^a]", "\t", "\0"]


@given(lists(sampled_from(PIECES), max_size=14).map("".join))
def test_any_markdown_is_relinked_and_shown_without_losing_its_words(tmp_path_factory, text):
    links = Links(Root(tmp_path_factory.getbasetemp()), {"post.md"}, (), Scanner(Privacy()), Settings())
    content, _ = rewrite_links("a.md", scan(text.encode()), links)
    around = Surroundings(links, Settings(), Drawings(), Tracer(links), {"post.md": 1}, lambda name: None)
    shown = [Post("a.md", one, Cards.none(), around, Wording()).text for one in (text.encode(), content)]
    assert shown[1].count("가") >= shown[0].count("가")
