from hashlib import sha256

import pytest
from pages import MARKUP, RICH, expect_trace, on_card, png, small, tab_of, violations, with_batch
from playwright.sync_api import expect


@pytest.fixture
def tab(chromium):
    with tab_of(chromium) as tab:
        yield tab


def test_an_edit_reloads_the_page_and_the_selected_value_stays_selected(project, serve, tab):
    tab.goto(serve(small(project)).url)
    on_card(tab, "c", "Score: 0.98").click()
    expect_trace(tab, "{{ r.score }}", "receipts/r.json", "/score")
    project.write("receipts/r.json", '{"score": 0.5, "note": "new"}')
    expect(tab.locator("#findings")).to_contain_text("differs from its pin")
    project.ok("pin", "--update", "receipts")
    expect(tab.locator(".prose")).to_contain_text("점수는 0.5이다")
    expect_trace(tab, "0.5", sha256(project.read("receipts/r.json").encode()).hexdigest())


def test_each_variant_is_shown_at_desktop_and_phone_width(project, serve, tab):
    tab.goto(serve(small(project, settings='variants = ["dark"]')).url)
    measure = "all => all.map(one => [one.getAttribute('src').split('?')[0], one.width])"
    assert tab.locator(".card img").evaluate_all(measure) == [
        [f"cards/c{variant}.svg", width] for variant in ("", ".dark") for width in (720, 324)
    ]


def test_the_page_of_a_batch_survives_a_reload(project, serve, tab):
    tab.goto(serve(with_batch(project, 14)).url)
    tab.get_by_label("Next cards").click()
    expect(on_card(tab, "runs/r13", "Count: 13")).to_be_visible()
    project.edit("cards/runs.toml", "Count", "Total")
    expect(on_card(tab, "runs/r13", "Total: 13")).to_be_visible()


def test_markup_in_a_post_or_receipt_runs_nothing_and_loads_nothing(project, serve, tab):
    # The stand-in for a remote site is the preview itself, under its other name.
    preview, asked = serve(project), []
    remote = f"http://localhost:{preview.port}"
    small(project, MARKUP.replace("REMOTE", remote), note="<img src=x onerror=\"document.title='ran'\">")
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(preview.url)
    tab.locator(".prose").get_by_text("link", exact=True).click()
    on_card(tab, "c", "Note").click()
    expect_trace(tab, "<img src=x")
    assert tab.title() == "결과 · Preview"
    assert [url for url in asked if not url.startswith(preview.url)] == []
    assert remote not in tab.content()


def test_says_when_the_server_has_stopped(project, serve, tab):
    preview = serve(small(project))
    tab.goto(preview.url)
    expect(tab.locator("#standing")).to_have_text("Ready to build")
    preview.process.terminate()
    expect(tab.locator("#standing")).to_have_text("The preview has stopped")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(project, serve, tab, scheme, width):
    with_batch(small(project, RICH + '<span data-ev="c.gone">1</span>'), 13).write("shot.png", png())
    project.write("cards/bad.toml", 'title = "T"\nrequire = ["{{ r.score > 1 }}"]\nreceipts.r = "receipts/r.json"')
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 800})
    tab.goto(serve(project).url)
    expect(tab.locator("#standing")).to_contain_text("finding")
    on_card(tab, "c", "Score").click()
    assert violations(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_a_korean_preview_has_korean_controls(project, serve, tab):
    preview = serve(with_batch(small(project, settings='lang = "ko"'), 14))
    tab.goto(preview.url)
    expect(tab.locator("html")).to_have_attribute("lang", "ko")
    expect(tab.locator("#standing")).to_have_text("빌드할 수 있음")
    tab.get_by_label("다음 카드").click()
    expect(tab.get_by_role("status")).to_have_text("14개 중 13–14")
    tab.get_by_placeholder("검색").fill("nothing")
    expect(tab.get_by_role("status")).to_have_text("검색 결과 없음")


def test_a_misspelt_field_is_shown_with_its_line_in_the_definition(project, serve, tab):
    small(project).write("cards/d.toml", 'receipts.r = "receipts/r.json"\n\ntitle = "{{ r.scoer }}"')
    assert "cards/d.toml:3" in project.run("check").stderr
    tab.goto(serve(project).url)
    for place in ("#findings", "#cards"):
        expect(tab.locator(place)).to_contain_text("cards/d.toml:3")


def test_only_a_marker_that_was_filled_is_shown_as_bound(project, serve, tab):
    text = """
Unclosed <span data-ev="c.score">0.11 and words.

Unclosed with today's value <span data-ev="c.score">0.98

Typed over <span data-ev="c.score">about a third</span>.

<div data-ev-card="c">

The rest of the post.
"""
    tab.goto(serve(small(project, text)).url)
    expect(tab.locator(".prose span[data-value]")).to_have_text(["0.98"])
    expect(tab.locator(".prose .absent")).to_have_text(["c.score", "c.score", "c.score", "c"])
    expect(tab.locator(".prose")).to_contain_text("The rest of the post.")


@pytest.mark.parametrize("mistake", ["title = ", 'title = "{{ r. }}"\nreceipts.r = "receipts/r.json"'])
def test_the_only_definition_keeps_its_place_and_its_post_when_it_has_a_mistake(project, serve, tab, mistake):
    tab.goto(serve(small(project).write("cards/c.toml", mistake)).url)
    expect(tab.locator("#cards h3")).to_have_text(["c"])
    expect(tab.locator("#cards article")).to_contain_text("cards/c.toml:1")
    expect(tab.locator(".prose .absent")).to_have_text(["c.score", "c"])


@pytest.mark.parametrize("count", [3, 101])
def test_a_run_with_a_mismatched_pin_keeps_its_row_and_is_found_by_fail(project, serve, tab, count):
    with_batch(small(project, '<div data-ev-index="runs"></div>'), count).ok("build")
    tab.goto(serve(project.write("receipts/runs/r1.json", "{}")).url)
    expect(tab.locator(".prose td:first-child")).to_have_text([f"r{number}" for number in range(min(count, 24))])
    expect(tab.locator(".prose tr").nth(2)).to_contain_text("Not built")
    batch = tab.locator("#batch-runs")
    expect(batch.locator('[data-verdict="fail"]')).to_have_text(f"FAIL or not built {count // 13 + 1}")
    batch.get_by_role("searchbox").fill("fail")
    expect(batch.locator("h3").first).to_have_text("runs/r1")
    tab.get_by_role("link", name="Not built").click()
    expect(batch.locator("article")).to_have_count(1)
    expect(batch.get_by_text("differs from its pin")).to_be_in_viewport()


def test_words_that_a_build_wrote_give_way_to_the_new_ones(project, serve, tab):
    with_batch(small(project, '<span data-ev="c.title"></span>\n\n<div data-ev-index="runs"></div>'), 1).ok("build")
    project.edit("cards/c.toml", '"Title"', '"Renamed"').edit("cards/runs.toml", "{{ r.title }}", "Another name")
    tab.goto(serve(project).url)
    expect(tab.locator(".prose span[data-value]")).to_have_text(["0.98", "Renamed"])
    expect(tab.locator(".prose td").nth(1)).to_have_text("Another name")


@pytest.mark.parametrize("focused", ["filter", "list", "value"])
def test_a_save_keeps_open_lists_the_focus_and_the_place(project, serve, tab, focused):
    tab.goto(serve(with_batch(small(project), 14)).url)
    card = tab.locator('article[data-traced="runs/r13"]')
    tab.locator("#findings summary").click()
    tab.get_by_label("Next cards").click()
    card.locator("summary").click()
    controls = {"filter": tab.get_by_role("searchbox"), "list": card.locator("summary")}
    control = controls.get(focused) or on_card(tab, "runs/r13", "Count")
    control.focus()
    top = card.bounding_box()["y"]
    project.edit("post.md", "결과", "새 결과\n\n" + "한 줄.\n\n" * 9)
    expect(tab.locator(".prose")).to_contain_text("새 결과")
    expect(control).to_be_focused()
    expect(tab.locator("details[open]")).to_have_count(2)
    expect(card.locator("details")).to_have_attribute("open", "")
    assert card.bounding_box()["y"] == pytest.approx(top, abs=2)
