"""What a reader of an export with default settings does: on a phone, from post to post, and from a value onwards."""

import json
import shlex
from hashlib import sha256
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from pages import expect_trace, on_card, shown_drawing, small, tab_of, violations, with_batch
from playwright.sync_api import expect
from support import Project

PHONE = {"width": 390, "height": 800}
SETTINGS = 'posts = [{ path = "post.md", unbound = "allow" }, { path = "z/*.md", unbound = "allow" }]\n'
SETTINGS += '[verdicts]\nfail = ["REJECTED"]'
TEXT = """
First[^b], second[^A], and [the last post](z/4.md#결론).

[^a]: Used second.
[^b]: Used first.

- [x] finished
- [ ] waiting

> [!WARNING]
> Run only once.

<input type="text" value="no task">
"""
LOOPS = """
title = "Loops"
receipts.t = "receipts/t.csv"
values._slow = "{{ where(t, it.ms > 20) }}"
values._unused = "{{ t[0].model }}"
values.slow = "{{ count(_slow) }}"
[[block]]
type = "tiles"
items = [{ label = "Slow", value = "{{ slow }}" }, { each = "m in t", label = "Time", value = "{{ m.ms }}" }]
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reading"))
    with_batch(small(project, TEXT), 14).write("evicard.toml", SETTINGS).write("cards/loops.toml", LOOPS)
    project.write("receipts/t.csv", "model,ms\nalpha,12.50\nbeta,40\n")
    for number, title, verdict in ((1, "Failover drill", "PASS"), (3, "Third", "REJECTED"), (5, "Fifth", "skipped")):
        project.write(f"receipts/runs/r{number}.json", {"title": title, "verdict": verdict, "count": number})
    project.write("receipts/r.json", {"score": 0.5, "note": "earlier"})
    project.write("z/1.md", '# Frozen\n\n<div data-ev-card="c"></div>\n').write("z/3.md", "# Third\n")
    project.write("z/2.md", "# Plain\n\n![](../cards/c.svg)\n").write(
        "z/4.md", "# Last\n\n" + "Words.\n\n" * 40 + "## 결론\n"
    )
    project.ok("pin", "--update", "receipts")
    project.ok("build")
    project.ok("freeze", "z/1.md")
    project.write("receipts/r.json", {"score": 0.98, "note": "fine", "unshown": "kept back"})
    project.ok("pin", "--update", "receipts")
    project.ok("build", "--accept")
    project.ok("export", "dist", "--no-png")
    project.ok("export", "open", "--no-png", "--receipts")
    return project


@pytest.fixture
def tab(chromium, exported):
    with tab_of(chromium) as tab:
        tab.goto((exported.path / "dist/index.html").as_uri())
        yield tab


@pytest.fixture
def with_receipts(tab, exported):
    tab.goto((exported.path / "open/index.html").as_uri())
    return tab


def content_at(link):
    with open(url2pathname(urlsplit(link.evaluate("one => one.href")).path), "rb") as file:
        return file.read()


@pytest.mark.parametrize(
    ("width", "scheme", "variant"),
    [(390, "light", ".narrow"), (390, "dark", ".narrow.dark"), (700, "light", ".narrow"), (1280, "dark", ".dark")],
)
def test_every_figure_suits_the_screen_with_no_variant_in_the_settings(tab, width, scheme, variant):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    for entry in ("post.md", "z/1.md", "z/2.md", "c"):
        name, scale = shown_drawing(tab.locator(f'article[data-traced="{entry}"]'))
        assert (name, scale >= 1) == (f"c{variant}.svg", True)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_a_drawing_that_only_the_page_has_is_authentic(exported, tmp_path):
    (frozen,) = (exported.path / "dist/editions").glob("*/cards/c.evidence.json")
    for evidence in (frozen, exported.path / "dist/cards/c.evidence.json"):
        digest = sha256(evidence.read_bytes()).hexdigest()[:12]
        (tmp_path / evidence.name).write_bytes(evidence.read_bytes())
        drawing = exported.path / f"dist/index.files/{digest}/c.narrow.dark.svg"
        (tmp_path / drawing.name).write_bytes(drawing.read_bytes())
        assert "partial" not in Project(tmp_path).ok("verify", drawing.name).stdout


def test_a_card_with_no_legible_narrow_drawing_scrolls_on_a_phone(project, chromium):
    small(project).write("receipts/r.json", {"score": int("1234567890" * 3), "note": "a"})
    project.ok("pin", "--update", "receipts")
    project.ok("build")
    project.ok("export", "dist", "--no-png")
    with tab_of(chromium) as tab:
        tab.set_viewport_size(PHONE)
        tab.goto((project.path / "dist/index.html").as_uri())
        name, scale = shown_drawing(tab.locator(".prose"))
        assert (name, scale > 0.9) == ("c.svg", True)
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_link_to_another_post_leads_to_it_on_the_page_and_back(tab):
    link = tab.get_by_role("link", name="the last post")
    address = link.evaluate("one => one.href")
    link.click()
    expect(tab.get_by_role("heading", name="결론")).to_be_in_viewport()
    tab.go_back()
    expect(link).to_be_in_viewport()
    tab.goto("about:blank")
    tab.goto(address)
    expect(tab.get_by_role("heading", name="결론")).to_be_in_viewport()


def test_task_lists_alerts_and_footnotes_read_as_on_github(tab):
    post = tab.locator('article[data-traced="post.md"]')
    boxes = post.locator("input").evaluate_all("all => all.map(one => [one.type, one.checked, one.disabled])")
    assert boxes == [["checkbox", True, True], ["checkbox", False, True]]
    expect(post.locator("blockquote p")).to_have_text(["Warning", "Run only once."])
    expect(post.locator(".prose > :last-child > li")).to_have_text(["Used first.↑", "Used second.↑"])
    post.get_by_role("link", name="[2]").click()
    expect(tab.locator(":target")).to_contain_text("Used second.")
    tab.locator(":target").get_by_label("Back to the text").click()
    expect(tab.locator(":target")).to_have_text("[2]")


def test_the_trail_leads_to_the_evidence_and_says_that_a_receipt_is_not_published(tab, exported):
    on_card(tab, "c", "Score").click()
    expect_trace(tab, "receipts/r.json not published")
    evidence, guide = tab.locator("#inspector a").all()
    assert json.loads(content_at(evidence))["predicate"]["card"] == "c"
    assert not any(b"kept back" in content for content in exported.snapshot("dist").values())
    guide.click()
    expect(tab.locator("#checking")).to_be_in_viewport()
    expect(tab.locator("#inspector")).to_be_hidden()
    tab.go_back()
    expect_trace(tab, "/score")


@pytest.mark.parametrize(
    ("entry", "score", "note"), [("c", "0.98", "fine"), ("z/1.md", "0.5", "earlier"), ("z/2.md", "0.98", "fine")]
)
def test_a_value_is_shown_in_its_place_in_its_own_published_receipt(with_receipts, entry, score, note):
    on_card(with_receipts, entry, "Score").click()
    panel = with_receipts.locator("#inspector")
    expect(panel.locator("mark")).to_have_text(f"score: {score}")
    expect(panel.locator(".excerpt")).to_contain_text(f'note: "{note}"')
    assert json.loads(content_at(panel.get_by_role("link", name="receipts/r.json")))["note"] == note


def test_a_reader_who_follows_the_guide_verifies_a_card(with_receipts, tmp_path):
    tab, reader = with_receipts, Project(tmp_path)
    on_card(tab, "runs/r2", "Count").click()
    card, panel = tab.locator('article[data-traced="runs/r2"] > header'), tab.locator("#inspector")
    reader.write("r2.svg", content_at(card.get_by_text("SVG")))
    reader.write("r2.evidence.json", content_at(panel.get_by_role("link", name="evidence")))
    reader.write("receipts/runs/r2.json", content_at(panel.get_by_role("link", name="receipts/")))
    commands = tab.locator("#checking pre").all_inner_texts()
    assert len(commands) == 2
    for command in commands:
        assert "partial" not in reader.ok(*shlex.split(command.replace("CARD", "r2"))[1:]).stdout


def test_helpers_and_loop_names_are_explained(tab):
    on_card(tab, "loops", "Slow").click()
    names = ("slow = {{ count(_slow) }}", "_slow = {{ where(t, it.ms > 20) }}", "it is each element of the list")
    expect_trace(tab, *names, "t is read from receipts/t.csv")
    tab.keyboard.press("Escape")
    on_card(tab, "loops", "Time: 40").click()
    expect_trace(tab, "m is one element of the list t", "/1/ms")
    assert "_unused" not in tab.content()


def test_the_keyboard_reaches_the_links_of_a_trace(tab):
    value = on_card(tab, "c", "Score")
    value.focus()
    for key in ("Enter", "Enter", "Tab", "Tab"):
        tab.keyboard.press(key)
    expect(tab.locator("#inspector").get_by_role("link", name="evidence")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(value).to_be_focused()


def test_a_batch_is_counted_and_filtered_by_what_its_verdicts_mean(tab):
    batch = tab.locator("#batch-runs")
    expect(batch.locator("[data-verdict]:visible")).to_have_text(["All 14", "PASS 11", "FAIL 2", "GAP 1"])
    for typed, found in (("fail", [3, 12]), ("Failed", [3, 12]), ("failover", [1]), ("rejected", [3]), ("gap", [5])):
        batch.get_by_role("searchbox").fill(typed)
        expect(batch.locator("h3")).to_have_text([f"runs/r{number}" for number in found])
    batch.get_by_role("searchbox").fill("")
    batch.get_by_role("button", name="FAIL 2").click()
    expect(batch.locator("h3")).to_have_text(["runs/r3", "runs/r12"])


def test_back_and_forward_show_the_view_of_their_address(tab):
    batch = tab.locator("#batch-runs")
    status = batch.get_by_role("status")
    tab.get_by_role("navigation").get_by_text("runs").click()
    batch.get_by_label("Next cards").click()
    on_card(tab, "runs/r13", "Count").click()
    batch.get_by_role("searchbox").focus()
    tab.keyboard.type("third")
    expect(status).to_have_text("1–1 of 1")
    tab.go_back()
    expect(status).to_have_text("13–14 of 14")
    expect(batch.get_by_role("searchbox")).to_have_value("")
    expect_trace(tab, "receipts/runs/r13.json")
    tab.go_back()
    expect(status).to_have_text("1–12 of 14")
    expect(tab.locator("#inspector")).to_be_hidden()
    tab.go_forward()
    tab.go_forward()
    expect(batch.locator("h3")).to_have_text(["runs/r3"])


@pytest.mark.parametrize(
    ("card", "value", "source"), [("runs/r13", "Count", "r13.json"), ("loops", "Time: 40", "/1/ms")]
)
def test_a_copied_address_opens_at_its_value_on_another_screen(tab, chromium, card, value, source):
    tab.locator("#batch-runs").get_by_label("Next cards").click()
    on_card(tab, card, value).click()
    with tab_of(chromium) as other:
        other.set_viewport_size(PHONE)
        other.emulate_media(color_scheme="dark")
        other.goto(tab.url)
        expect_trace(other, source)
        expect(on_card(other, card, value)).to_be_in_viewport()
        expect(on_card(other, card, value)).to_have_attribute("aria-expanded", "true")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_no_violation(with_receipts, scheme, width):
    with_receipts.emulate_media(color_scheme=scheme)
    with_receipts.set_viewport_size({"width": width, "height": 800})
    with_receipts.locator("#batch-runs").get_by_role("button", name="FAIL 2").click()
    on_card(with_receipts, "c", "Score").click()
    assert violations(with_receipts) == []
