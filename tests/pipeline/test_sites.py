"""`check` reads a site generator's settings: no receipt may be published, and no figure lost."""

import re
import subprocess

import pytest
from illustrated import findings, illustrated
from support import Project
from tools import needs_posix, require_tool

RECEIPT = [("published", "receipts/r.json")]
HUGO = 'baseURL = "https://example.org/"\n'
MOUNT = '[[module.mounts]]\nsource = "a/receipts"\ntarget = "{}"'
MYST = 'extensions = ["myst_parser"]\n'
FRONT = "---\ntitle: Results\n---\n"
LITERAL = "<div data-ev-literal{}>\n\n- 3 seeds\n\n</div>"
MARKER = '<div data-ev-card="c"></div>'


@pytest.mark.parametrize(
    ("folder", "name", "leaking", "safe"),
    [
        ("docs", "mkdocs.yml", "site_name: a", "exclude_docs: |\n  /receipts\nx: !!python/name:a.b"),
        ("src/a", "mkdocs.yaml", "\ufeffdocs_dir: src\r\n", "docs_dir: docs"),
        ("static/a", "hugo.toml", "", 'staticDir = ["files"]'),
        ("content/a", "config.yaml", "baseurl: /", "baseurl: /\nignoreFiles: [receipts/]"),
        ("static", "config/_default/config.toml", HUGO, "name = 'another program'"),
        (".", "_config.yml", "", "exclude: [receipts/]"),
        ("a", "_config.yml", "exclude: [receipts]", "exclude: ['*/receipts']"),
        ("_a", "_config.yml", "collections: {a: {output: true}}", "title: a"),
        ("extra", "conf.py", MYST + 'html_extra_path = ["extra"]', MYST),
        ("static/a", "docusaurus.config.js", "", None),
        (".", "Gemfile", 'gem "github-pages"', 'gem "rails"'),
        ("a", "hugo.toml", MOUNT.format("static/data"), MOUNT.format("data")),
    ],
)
def test_receipts_that_a_site_would_publish_are_a_finding(tmp_path, folder, name, leaking, safe):
    site, project = Project(tmp_path), illustrated(Project(tmp_path / folder), "Words.", post="p.txt")
    project.ok("build")
    site.write(name, leaking)
    assert findings(project) == RECEIPT
    if safe is None:
        (site.path / name).unlink()
    else:
        site.write(name, safe)
    project.ok("check")


def test_jekyll_needs_no_settings_to_publish_a_receipt(project):
    illustrated(project, "Words.", post="_posts/2025-01-01-p.md").ok("build")
    assert findings(project) == RECEIPT
    project.write("package.json", "{}").ok("check")


def test_a_folder_with_nojekyll_is_a_site_only_if_it_has_a_page(project):
    illustrated(project, "Words.").write(".nojekyll", "").ok("build")
    project.ok("check")
    assert findings(project.write("index.html", "")) == RECEIPT


@needs_posix
def test_a_symbolic_link_publishes_what_it_leads_to(project):
    illustrated(project, "Words.", post="docs/p.md").write("mkdocs.yml", "").ok("build")
    (project.path / "docs/cards").symlink_to("../cards")
    project.write("docs/p.md", "![card](cards/c.svg)").ok("check")
    (project.path / "docs/data").symlink_to("../receipts")
    (finding,) = project.run("check", "--format", "json").findings
    assert (finding["rule"], finding["path"]) == RECEIPT[0]
    project.write("mkdocs.yml", "exclude_docs: " + finding["fix"].split()[1]).ok("check")


@pytest.mark.parametrize("address", ["../receipts/r.json", "/../receipts/r.json"])
def test_sphinx_publishes_a_receipt_that_a_post_links_to(project, address):
    text = f"[The data]({address})"
    illustrated(project, text, post="docs/p.md").write("docs/conf.py", MYST).ok("build")
    assert findings(project) == [("published", "docs/p.md")]
    illustrated(project, text, post="docs/p.md", settings='[privacy]\npublic = ["receipts"]').ok("check")


def test_a_copy_that_the_site_leaves_out_is_not_blamed_on_the_post(project):
    illustrated(project, "![](c.svg)", 'assets = "assets/cards", base_url = "/assets/cards"', "_posts/p.md").ok("build")
    (finding,) = project.write("_config.yml", "exclude: ['*.json']").run("check", "--format", "json").findings
    assert finding["fix"] == "change _config.yml so that it does not leave out assets/cards/c.evidence.json"


def test_the_fix_keeps_an_editions_receipts_off_a_real_site_and_its_cards_on_it(project):
    illustrated(project, FRONT + "![](c.svg)\n", post="p.md").ok("build")
    project.ok("freeze", "p.md")
    (finding,) = project.write("_config.yml", "").run("check", "--format", "json").findings
    project.write("_config.yml", re.search("`(exclude: .*?)`", finding["fix"])[1]).ok("check")
    subprocess.run([require_tool("jekyll"), "build"], cwd=project.path, check=True, capture_output=True)
    assert not list(project.path.glob("_site/**/r.json"))
    assert list(project.path.glob("_site/editions/*/cards/c.svg"))


def test_a_receipt_may_be_public_if_nothing_in_it_is_private(project):
    illustrated(project, "Words.", settings='[privacy]\npublic = ["receipts"]').write("_config.yml", "").ok("build")
    project.ok("check")
    project.write("receipts/log.txt", "in /home/mina/work").ok("pin")
    assert findings(project) == [("private", "receipts/log.txt")]


@pytest.mark.parametrize(
    ("name", "config", "post", "keys"),
    [
        ("mkdocs.yml", "", "docs/p.md", ""),
        ("mkdocs.yml", "site_url: https://a.example/b/", "docs/p.md", 'assets = "docs/c", base_url = "/c"'),
        ("hugo.toml", HUGO, "content/p/index.md", ""),
        ("hugo.toml", HUGO, "content/posts/p.md", 'assets = "beside"'),
        ("hugo.toml", HUGO + "uglyURLs = true", "content/p/index.md", 'assets = "beside"'),
        ("hugo.toml", HUGO, "content/posts/p.md", 'assets = "static/a", base_url = "/static/a"'),
        ("_config.yml", "exclude: [receipts]", "_posts/2025-01-01-p.md", 'assets = "beside"'),
        ("_config.yml", "exclude: [receipts]\nbaseurl: /blog", "_posts/p.md", 'assets = "a", base_url = "/a"'),
        ("_config.yml", "exclude: [receipts]\npermalink: pretty", "p.md", ""),
        ("_config.yml", "exclude: [receipts, cards]", "p.md", ""),
    ],
)
def test_a_figure_that_would_not_load_is_a_finding_whose_fix_works(project, name, config, post, keys):
    illustrated(project, FRONT + "![](c.svg)\n", keys, post).write(name, config).ok("build")
    (finding,) = project.run("check", "--format", "json").findings
    assert (finding["rule"], finding["path"], finding["line"]) == ("site", post, 4)
    illustrated(project, project.read(post), re.match("set (.*) in the post's", finding["fix"])[1], post).ok("build")
    project.ok("check")


@pytest.mark.parametrize(
    ("name", "config", "post", "text", "is_lost"),
    [
        ("mkdocs.yml", "", "docs/p.md", MARKER, True),
        ("mkdocs.yml", "", "docs/index.md", MARKER, False),
        ("mkdocs.yml", "use_directory_urls: false", "docs/p.md", MARKER, False),
        ("mkdocs.yml", "", "posts/p.md", MARKER, False),
        ("hugo.toml", HUGO, "content/p/index.md", '<img src="c.svg">', True),
        ("hugo.toml", HUGO, "content/p/index.md", '<div data-ev-code="c.score"></div>', False),
        ("docs/conf.py", MYST, "docs/p.md", MARKER, True),
        ("mkdocs.yml", "", "docs/p.md", LITERAL.format(' markdown="1"'), True),
        ("mkdocs.yml", "markdown_extensions: [md_in_html]", "docs/p.md", LITERAL.format(' markdown="1"'), False),
        ("_config.yml", "exclude: [receipts]", "index.md", f"{FRONT}|a|\n|-|\n|{MARKER}|", True),
        ("_config.yml", "exclude: [receipts]\nmarkdown: GFM", "index.md", f"{FRONT}|a|\n|-|\n|{MARKER}|", False),
        ("_config.yml", "exclude: [receipts]", "index.md", f"{FRONT}<table><tr><td>{MARKER}</td></tr></table>", False),
        ("_config.yml", "exclude: [receipts]", "_posts/p.md", LITERAL.format(""), True),
        ("_config.yml", "exclude: [receipts]", "_posts/p.md", LITERAL.format(' markdown="1"'), False),
    ],
)
def test_html_is_a_finding_only_where_the_generator_loses_it(project, name, config, post, text, is_lost):
    illustrated(project, text, 'assets = "beside"', post).write(name, config).ok("build")
    assert findings(project) == ([("site", post)] if is_lost else [])


def test_myst_cannot_show_an_image_with_a_korean_name(project):
    illustrated(project, "![](점수.svg)", 'assets = "beside"', "docs/p.md").write("docs/conf.py", MYST)
    (project.path / "cards/c.toml").rename(project.path / "cards/점수.toml")
    project.ok("build")
    assert findings(project) == [("site", "docs/p.md")]


def test_a_figure_of_a_project_from_init_has_a_drawing_for_a_phone(project):
    project.write("README.md", MARKER).ok("init")
    settings = project.read("evicard.toml")
    illustrated(project, MARKER, post="README.md").write("evicard.toml", settings).ok("build")
    assert '<source media="(max-width: 600px)" srcset="cards/c.narrow.svg" />' in project.read("README.md")
