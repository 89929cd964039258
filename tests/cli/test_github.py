import cmarkgfm
from lxml import html

from evicard.base.findings import Finding
from evicard.cli import github


def test_an_annotation_is_one_escaped_line_with_the_path_in_the_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    findings = [Finding("stale", "98%\r\n::x", "a,b:c.md", 3, "build"), Finding("init", "hint", level="note")]
    assert github.annotations(findings, tmp_path / "docs") == [
        "::error file=docs/a%2Cb%3Ac.md,line=3,title=evicard stale::98%25%0D%0A::x%0Afix: build",
        "::notice title=evicard init::hint",
    ]


def test_the_summary_is_appended_and_keeps_text_as_text(tmp_path, monkeypatch):
    summary, message = tmp_path / "summary.md", "a | **b** <img src=x> [c](d)"
    summary.write_text("earlier")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    github.write_summary([Finding("stale", message, "post.md", 3)], "evicard")
    page = html.fromstring(cmarkgfm.github_flavored_markdown_to_html(summary.read_text()))
    assert page.xpath("//p/text() | //td/text()") == ["earlier", "error", "post.md:3", "stale", message]
