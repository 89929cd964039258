"""The recipes of docs/sites.md, with the real generators. A browser then opens what they built."""

import os
import re
import shlex
import subprocess
import sysconfig
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
from browser import chromium_page
from illustrated import DEFINITION, findings, rescored
from support import REPOSITORY
from tools import missing_tool, require_tool

GUIDE = (REPOSITORY / "docs/sites.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^### (.+?)\n(.*?)(?=^##+ (?!Results))", GUIDE, re.MULTILINE | re.DOTALL))
PAGES = {
    "MkDocs": ("site", "results/index.html"),
    "Hugo": ("public", "results/index.html"),
    "Jekyll": ("_site", "2025/08/12/results.html"),
    "Sphinx with MyST": ("_build", "index.html"),
    "MDX": ("public", "results.html"),
    "pandoc": ("paper", "results.html"),
}
# What the last table of docs/site-figures.md says that markers with HTML need.
FOR_HTML = {
    "MkDocs": {
        "evicard.toml": 'posts = [{ path = "docs/*.md", assets = "docs/assets/cards", base_url = "/assets/cards" }]'
    },
    "Hugo": {"hugo.toml": 'baseURL = "https://example.org/"\nmarkup.goldmark.renderer.unsafe = true'},
    "Sphinx with MyST": {
        "evicard.toml": 'posts = [{ path = "docs/*.md", assets = "docs/_static/cards", base_url = "/_static/cards" }]',
        "docs/conf.py": 'extensions = ["myst_parser"]\nsmartquotes = False\nhtml_static_path = ["_static"]',
    },
}
SIGNS = "--flag <b> a|b *c* {x} x^2^ [y](z) R&D ..."
LOG = "<script>alert</script>\n\n  *indented* {x}"
UNPUBLISHED = "only-in-the-receipt"
MORE = """
![Another card](BATCH/r.svg)

<span data-ev="pilot.signs"></span> and <span data-ev="pilot.score">**0**</span>를

<div data-ev-code="pilot.log"></div>
"""
WITH_HTML = '\n<div data-ev-card="pilot"></div>\n\n<div data-ev-index="BATCH"></div>\n'
PATH = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        yield page


def batch_of(generator):
    return "runs" if "MyST" in generator else "한글"


def set_up(project, generator):
    """Returns the recipe's post and commands."""
    text = f'{{"signs": "{SIGNS}", "log": "{LOG}", "note": "{UNPUBLISHED}"}}'.replace("\n", "\\n")
    values = 'caption = "A caption"\n[values]\nsigns = "{{ t.signs }}"\nlog = "{{ t.log }}"'
    project.write("receipts/text/t.json", text)
    project.card(DEFINITION.replace("[values]", values), '{"score": 0.61}', "pilot")
    project.write("cards/pilot.toml", project.read("cards/pilot.toml") + 't = "receipts/text/t.json"\n')
    project.write(
        f"cards/{batch_of(generator)}.toml", f'each = "receipts/*.json"\n{DEFINITION}[receipts]\nr = "{{each}}"\n'
    )
    for name, body in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```$", RECIPES[generator], re.MULTILINE | re.DOTALL):
        project.write(name, body)
        post = name
    if generator == "MDX":
        if not (packages := REPOSITORY / "tests/site/node_modules").joinpath("@mdx-js").exists():
            missing_tool("the MDX compiler is missing; run `npm install --prefix tests/site`")
        (project.path / "node_modules").symlink_to(packages)
    project.write(post, project.read(post) + MORE.replace("BATCH", batch_of(generator)))
    commands = [shlex.split(line) for line in re.findall(r"^\$ (.+)", RECIPES[generator], re.MULTILINE)]
    return post, [
        words if words[0] == "evicard" else [require_tool(words[0], path=PATH), *words[1:]] for words in commands
    ]


def run(project, commands):
    for program, *arguments in commands:
        if program == "evicard":
            project.ok(*arguments)
            project.ok("check")
            continue
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(
            [program, *arguments], cwd=project.path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr


def assert_shown(page, project, generator, score, figures, links):
    folder, address = project.path / PAGES[generator][0], PAGES[generator][1]

    def serve(route):
        url = urlsplit(route.request.url)
        file = folder / unquote(url.path).lstrip("/")
        if url.hostname != "site.test" or not file.is_file():
            route.fulfill(status=404)
        else:
            route.fulfill(path=file, content_type="text/html; charset=utf-8" if file.suffix == ".html" else None)

    page.unroute_all()
    page.route("**/*", serve)
    page.goto(f"http://site.test/{address}")
    fetch = "all => Promise.all(all.map(async one => (await fetch(one.href || one.currentSrc)).text()))"
    images = page.locator("img[src$='.svg']")
    assert images.evaluate_all("all => all.map(one => one.naturalWidth)") == [720] * figures
    assert all(f"Score: {score}." in svg for svg in images.evaluate_all(fetch))
    assert f"Score: {score}." in images.first.get_attribute("alt")
    evidence = page.locator("a[href$='.json']:has(code)").evaluate_all(fetch)
    assert [f'"{score}"' in content for content in evidence] == [True] * links
    assert f"{SIGNS} and {score}" in " ".join(page.inner_text("body").split())
    assert page.locator("pre").last.text_content().strip() == LOG
    published = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    assert not any(UNPUBLISHED.encode() in content or content.startswith(b'{"score"') for content in published)


def test_every_recipe_is_run():
    assert RECIPES.keys() == PAGES.keys()


@pytest.mark.parametrize("generator", PAGES)
def test_a_recipe_shows_every_figure_and_publishes_no_receipt(page, project, generator):
    post, commands = set_up(project, generator)
    run(project, commands)
    assert_shown(page, project, generator, "0.61", figures=2, links=2)
    if generator == "pandoc":
        assert sum(name.endswith(".svg") for name in zipfile.ZipFile(project.path / "results.docx").namelist()) >= 1

    # Markers that hold HTML work too, or `check` says that they would not. So does a corrected edition.
    project.write(post, project.read(post) + WITH_HTML.replace("BATCH", batch_of(generator))).ok("build")
    assert set(findings(project)) == ({("site", post)} if generator in FOR_HTML else set())
    for name, content in FOR_HTML.get(generator, {}).items():
        project.write(name, content)
    project.ok("build")
    project.ok("freeze", post)
    rescored(project, "0.17").ok("build")
    project.ok("freeze", post, "--correct", "Two\nlines.")
    rescored(project, "0.99")
    run(project, commands[:2])
    assert_shown(page, project, generator, "0.17", figures=3, links=4)
