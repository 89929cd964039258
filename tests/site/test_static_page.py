import re
from hashlib import sha256

import pytest
from pages import RICH, expect_trace, on_card, png, small, tab_of, violations, with_batch
from playwright.sync_api import expect
from support import Project

SUM = """
title = "All runs"
receipts.runs = "receipts/runs/*.json"
values.total = "{{ count(runs) }}"
block = [{ type = "tiles", items = [{ label = "Runs", value = "{{ total }}" }] }]
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("page"))
    with_batch(small(project, RICH, settings='variants = ["dark", "narrow"]'), 30)
    project.write("shot.png", png()).write("cards/sum.toml", SUM).ok("build")
    project.ok("export", "내보낸 것", "--no-png")
    return project


@pytest.fixture
def tab(chromium, exported):
    with tab_of(chromium) as tab:
        tab.goto((exported.path / "내보낸 것/index.html").as_uri())
        yield tab


def test_a_click_on_a_drawn_value_shows_where_it_was_read(exported, tab):
    text = next(one for one in exported.svg().iter("{*}text") if one.text == "0.98")
    moves = [group.get("transform")[10:-1].split() for group in text.iterancestors("{*}g")]
    x, y = (float(text.get(key)) + sum(float(move[axis]) for move in moves) for axis, key in enumerate("xy"))
    tab.locator(".prose .sheet:visible").click(position={"x": x + 5, "y": y - 5})
    digest = sha256(exported.read("receipts/r.json").encode()).hexdigest()
    expect_trace(tab, "0.98", "{{ r.score }}", "receipts/r.json", "/score", digest)


def test_the_keyboard_selects_moves_on_and_closes(tab):
    tab.locator(".prose").get_by_role("button", name="0.98", exact=True).focus()
    tab.keyboard.press("Enter")
    expect_trace(tab, "values.score")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Tab")
    expect_trace(tab, "/note")
    tab.keyboard.press("Escape")
    expect(tab.locator("#inspector")).to_be_hidden()


def test_a_value_read_through_a_glob_names_its_receipts(tab):
    on_card(tab, "sum", "Runs: 30").click()
    expect_trace(tab, "total = {{ count(runs) }}", "receipts/runs/r0.json", "and 24 more")


def test_a_batch_is_paged_and_filtered_from_disk(tab):
    batch = tab.locator("#batch-runs")
    expect(batch.locator("article")).to_have_count(12)
    for _ in range(2):
        batch.get_by_label("Next cards").click()
    expect(batch.get_by_role("status")).to_have_text("25–30 of 30")
    batch.get_by_role("searchbox").fill("fail 실행")
    expect(batch.locator("h3")).to_have_text(["runs/r12", "runs/r25"])
    on_card(tab, "runs/r25", "Count").click()
    tab.reload()
    expect_trace(tab, "receipts/runs/r25.json")
    batch.get_by_role("searchbox").fill("nowhere")
    expect(batch.get_by_role("status")).to_have_text("No match")


def test_a_long_index_in_a_post_leads_to_its_batch(tab):
    tab.get_by_role("link", name="30 cards").click()
    expect(tab.locator("#batch-runs h2")).to_be_in_viewport()


def test_a_posts_anchors_lead_to_its_headings(tab):
    tab.get_by_role("link", name="to the end").click()
    expect(tab.locator(":target")).to_have_text("The end")


@pytest.mark.parametrize(("scheme", "width", "variant"), [("light", 1280, ""), ("dark", 360, ".narrow.dark")])
def test_suits_the_screen_and_axe_finds_no_violation(tab, scheme, width, variant):
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 800})
    on_card(tab, "c", "Score").click()
    image = tab.locator('article[data-traced="c"] img:visible')
    expect(image).to_have_attribute("src", re.compile(rf"/c{variant}\.svg$"))
    expect(image).to_have_js_property("naturalWidth", 324 if variant else 720)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert violations(tab) == []
