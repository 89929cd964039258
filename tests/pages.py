"""What the tests of the preview and of the exported page share: small projects, and a watched browser tab."""

from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect
from tools import missing_tool

AXE = Path(__file__).parent / "site/node_modules/axe-core/axe.min.js"
CARD = """
[values]
score = "{{ r.score }}"

[[block]]
type = "tiles"
items = [{ label = "Score", value = "{{ r.score }}" }, { label = "Note", value = "{{ r.note }}" }]
"""
RUNS = """
each = "receipts/runs/*.json"
title = "{{ r.title }}"
verdict = "{{ r.verdict }}"
receipts.r = "{each}"
block = [{ type = "tiles", items = [{ label = "Count", value = "{{ r.count }}" }] }]
"""
POST = '# 결과\n\n점수는 <span data-ev="c.score"></span>이다.\n\n<div data-ev-card="c"></div>\n\n'
MARKUP = """
<script>document.title = "ran"</script>
<img src="nothing.png" onerror="document.title = 'ran'"> <a href="javascript:document.title = 'ran'">link</a>
<svg onload="document.title = 'ran'"></svg> <iframe src="REMOTE/frame"></iframe>
<style>body { background: url(REMOTE/style) }</style> <link rel="stylesheet" href="REMOTE/link">
<meta http-equiv="refresh" content="0; url=REMOTE/away"> <video poster="REMOTE/poster"></video>
<picture><source srcset="REMOTE/source"><img src="REMOTE/img"></picture>

![badge](REMOTE/badge)
"""
RICH = """
#### A level skipped

[to the end](#the-end) and a footnote[^a], [](https://example.org/empty) ![](shot.png)

| | Right |
|---|--:|
| [<span data-ev="c.score"></span>](https://example.org) | a |

<div data-ev-code="c.score"></div>

<div data-ev-index="runs"></div>

## The end

[^a]: Noted.
"""


def small(project, text="", *, note="fine", settings=""):
    """The card `c`, and a post that cites it and goes on with `text`."""
    project.write("evicard.toml", f'posts = [{{ path = "post.md", unbound = "allow" }}]\n{settings}')
    return project.write("post.md", POST + text).card(CARD, {"score": 0.98, "note": note})


def with_batch(project, count):
    for number in range(count):
        receipt = {"title": f"실행 r{number}", "verdict": "FAIL" if number % 13 == 12 else "PASS", "count": number}
        project.write(f"receipts/runs/r{number}.json", receipt)
    project.write("cards/runs.toml", RUNS).ok("pin")
    return project


def png(colour="red"):
    Image.new("RGB", (8, 8), colour).save(picture := BytesIO(), "PNG")
    return picture.getvalue()


@contextmanager
def tab_of(page):
    """A fresh tab, in which a script error fails the test."""
    with page.context.browser.new_context() as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=20_000)
        yield tab
        assert errors == []


def shown_drawing(figure):
    """The name of the one drawing that is in view, once it has loaded, and its scale."""
    image = figure.locator("img:visible")
    image.scroll_into_view_if_needed()
    expect(image).not_to_have_js_property("naturalWidth", 0)
    return image.get_attribute("src").rpartition("/")[2], image.evaluate("one => one.width / one.naturalWidth")


def violations(tab):
    if not AXE.exists():
        missing_tool("axe-core is not installed; run `npm install --prefix tests/site`")
    tab.evaluate(AXE.read_text("utf-8"))
    return [(found["id"], found["nodes"][0]["html"]) for found in tab.evaluate("axe.run()")["violations"]]


def on_card(tab, card, label):
    return tab.locator(f'article[data-traced="{card}"]').get_by_role("button", name=label).first


def expect_trace(tab, *texts):
    for text in texts:
        expect(tab.locator("#inspector")).to_contain_text(text)
