import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from evicard.base.text import printable
from evicard.definitions.settings import Settings
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.posts import fill, strip
from evicard.values.model import Source

SPAN = '<span data-ev="c.v"></span>'
PLACES = ["앞 {}를 뒤", "{}", "| h | i |\n|---|---|\n| {} | x |", "# {}", "- {}\n- b", "> a {}", "<p>{}</p>"]
PIECES = [*"|*_~<>{}`$\\[]!#&\"'\n\t .-1a한", "&amp;", "https://a.org/", "www.a.org", "a@b.org", "</span>", "```"]
VALUES = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8)


def card(name="c", value="0.98", variants=("",)):
    claim = Claim("values.v", value, "{{ r.v }}", (Source("receipts/r.json", "/v"),))
    return Summary(name, "0123456789ab", "Title", "PASS", "A | caption", "Title. QA: 0.98.", {"v": claim}, variants)


def filled(text, value="0.98", *, cards=(), path="post.md", only=None, **settings):
    named = {one.name: one for one in cards or [card(value=value)]}
    return fill(path, text.encode(), named, Settings(**settings), unbound=False, only=only)


def page(content):
    rendered = cmarkgfm.github_flavored_markdown_to_html(content.decode(), options=Options.CMARK_OPT_UNSAFE)
    return html.fromstring(f"<main>{rendered}</main>")


@pytest.mark.parametrize("place", PLACES)
@given(VALUES)
def test_any_value_stays_the_same_text_and_a_second_fill_changes_nothing(place, value):
    first = filled(place.format(SPAN), value)
    assert page(first.content).find(".//span").text_content() == printable(value)
    second = filled(first.content.decode(), value)
    assert (second.content, second.stale, second.errors) == (first.content, [], [])
    stripped = strip(first.content)
    assert b"data-ev=" not in stripped
    assert page(stripped).text_content().split() == page(first.content).text_content().split()


@pytest.mark.parametrize("place", ["{}", "- a\n\n  {}\n- b", "> {}", "1. > {}", "<details>\n    {}\n</details>"])
@given(VALUES)
def test_any_value_stays_code_in_its_container(place, value):
    first = filled(place.format('<div data-ev-code="c.v"></div>'), value)
    assert page(first.content).find(".//div/pre/code").text_content().split() == printable(value).split()
    assert filled(first.content.decode(), value).stale == []


@pytest.mark.parametrize(
    "post",
    [
        "\ufeff# 제목\r\n\r\n값 <span data-ev='c.v' class=x>{}</span>",
        '---\ntitle: <b>x</b>\n---\n<SPAN title=">" DATA-EV=c.v>{}</SPAN>\n',
        '<span data-ev="c.v">**{}**</span>에',
        '<span data-ev="c.v">`{}`</span>',
        '<span data-ev="c.v"><b>{}</b></span>',
        '> <span\n> data-ev="c.v">{}</span>',
        '<span data-ev="c.v">\n{}\n</span>\n',
        '---\n\ntext\n\n---\nx <span data-ev="c.v">{}</span>\n---\n',
    ],
)
def test_only_the_value_changes(post):
    result = filled(post.format("0.5"))
    assert (result.content.decode(), result.errors) == (post.format("0.98"), [])


@pytest.mark.parametrize("post", ["`{}`", "```\n{}\n```", "    {}", "<!-- {} -->", "a <!-- {} -->", "\\{}"])
def test_a_marker_in_code_or_a_comment_is_an_example(post):
    result = filled(post.format(SPAN))
    assert (result.content.decode(), result.errors) == (post.format(SPAN), [])


@pytest.mark.parametrize(
    "marker",
    [
        '<span data-ev="d.v"></span>',
        '<span data-ev="c.w"></span>',
        '<span data-ev="c"></span>',
        '<span data-ev="c.v">1\n\nprose</span>',
        '<span data-ev="c.v"/>',
        '<span data-ev="c.v>1</span>',
        '<b data-ev="c.v">1</b>',
        '<div data-ev-crad="c"></div>',
        '<div data-ev-index="c"></div>',
        '<div><div data-ev-card="c">\n\nprose\n\n</div>',
    ],
)
def test_a_wrong_marker_is_refused_at_its_line_and_left_alone(marker):
    result = filled(f"title\n\n{marker}\n")
    assert [(error.rule, error.line) for error in result.errors] == [("marker", 3)]
    assert result.content.decode() == f"title\n\n{marker}\n"


@given(st.lists(st.sampled_from([*PIECES, SPAN, "\r", "\n\n", "<div>", "</div>", '<div data-ev-card="c">', "<!--"])))
def test_any_post_keeps_its_own_bytes_in_order(pieces):
    post = "".join(pieces)
    result = fill("post.md", post.encode(), {"c": card()}, Settings(), unbound=True)
    assert result.content.startswith(re.split("<span|<div data", post)[0].encode())
    assert (result.content == post.encode()) == (not result.stale)
    assert len(strip(result.content)) <= len(result.content)


def test_a_stale_value_is_told_old_beside_new_with_its_sentence_and_pointer():
    [stale] = filled('처음이다. 점수는 <span data-ev="c.v">0.5</span>였다. 끝.').stale
    assert stale.message == "c.v reads '0.5' but is '0.98', in '점수는 0.5였다.'"
    assert stale.related[0].pointer == "/v"


def test_a_finding_repeats_nothing_private():
    assert "mina" not in repr(filled(f"/home/mina/x {SPAN}").stale[0])
    assert "17410" not in repr(filled('<span data-ev="c.v">17410</span>', "[removed]").stale[0])


def test_a_figure_offers_its_variants_and_links_from_the_post():
    cards = [card("한 글", variants=("", ".dark", ".narrow", ".narrow.dark"))]
    result = filled('<div data-ev-card="한 글"></div>\r\n', cards=cards, path="posts/a.md")
    figure, name = page(result.content), "../cards/%ED%95%9C%20%EA%B8%80"
    assert figure.xpath("//source/@srcset") == [f"{name}{infix}.svg" for infix in (".narrow", ".dark")]
    # GitHub replaces the whole of a `media` that names a colour scheme, and would drop a width there.
    assert figure.xpath("//source/@media") == ["(max-width: 600px)", "(prefers-color-scheme: dark)"]
    assert figure.xpath("//img/@src | //a/@href") == [f"{name}.svg", f"{name}.evidence.json"]
    assert result.content.count(b"\n") == result.content.count(b"\r\n")
    assert result.figures == [("한 글", 1)]
    absolute = filled('<div data-ev-card="c"></div>', base_url="https://example.org/p/")
    assert page(absolute.content).xpath("//img/@src") == ["https://example.org/p/cards/c.svg"]


def test_an_index_lists_a_batch_in_natural_order():
    result = filled('<div data-ev-index="runs"></div>', cards=[card("runs/r10"), card("runs/r9"), card()])
    assert page(result.content).xpath("//td[1]/a/text()") == ["r9", "r10"]


def test_a_build_of_some_cards_leaves_the_markers_of_others():
    result = filled(f'{SPAN} <span data-ev="d.v">1</span>', only={"c"})
    assert result.content == b'<span data-ev="c.v">0.98</span> <span data-ev="d.v">1</span>'
    assert result.errors == []


def test_stripping_removes_the_tags_and_keeps_bold_before_a_particle():
    assert strip(b'a <span data-ev="c.v">0.98</span>.') == b"a 0.98."
    assert strip('<span data-ev="c.v">**42%**</span>를'.encode()).decode() == "<strong>42%</strong>를"
