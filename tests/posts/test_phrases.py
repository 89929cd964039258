"""Phrases bind a post's words with no markup, and `build` replaces only what it published."""

import json
import random
import unicodedata

import cmarkgfm
import pytest
from lxml import html
from phrased import define, phrase, places, prepare, published, refused, repin
from repository import Repository

from evicard.definitions.settings import Settings
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.posts import fill

TESTS = "{{ r.n }} tests pass"


def refilled(post, words, old, new, path="p.md", count=1):
    """The post after a build in which the phrase's one hole, `@`, goes from `old` to `new`."""
    claim = Claim("phrase1.hole1", new, "{{ r.v }}", ())
    bound = Phrase("c", path, tuple(words.split("@")), (claim,), count, earlier=(frozenset([old]),))
    return fill(path, post.encode(), {}, Settings(), unbound=False, phrases=[bound])


@pytest.mark.parametrize(
    ("path", "post", "words"),
    [
        ("p.md", "All @ tests\npass.", "@ tests pass"),
        ("p.md", "\ufeff> - All @\r\n>   tests pass.\r\n", "All @ tests pass"),
        ("p.md", "# All **@** tests *pass*", "All @ tests pass"),
        ("p.md", "All <b>@</b>&nbsp;tests", "All @ tests"),
        ("p.md", '---\ntitle: "@ tests pass"\n---\nText', "@ tests pass"),
        ("p.md", "```\npytest  # @ tests\n```", "# @ tests"),
        ("p.md", "![@ tests](a.png)", "@ tests"),
        ("p.md", "![a](https://img.shields.io/badge/tests-@%20passing-green)", "badge/tests-@%20passing"),
        ("p.md", "| gate   |  @ | PASS |", "| gate | @ |"),
        ("p.md", "R&amp;D ran @ tests", "R&D ran @ tests"),
        ("p.md", unicodedata.normalize("NFD", "도구는 @개"), "도구는 @개"),
        ("p.html", "<main>\n\n    <p>All <em>@</em>\n\n tests</p></main>", "All @ tests"),
        ("p.tex", r"It solves~\textbf{@}\% of $x$.", "solves @% of"),
        ("p.rst", "All ``@`` tests\n   pass", "@ tests pass"),
        ("NOTES.txt", "All @ tests pass", "@ tests pass"),
    ],
)
def test_a_phrase_binds_its_words_however_they_are_set(path, post, words):
    filled = refilled(post.replace("@", "288"), words, "288", "301", path)
    assert (filled.content.decode(), filled.errors) == (post.replace("@", "301"), [])


@pytest.mark.parametrize("figure", ["143", "1,043", "0.43", ".43", "-43", "43.5", "43e3", "44", "many", "v43", "forty"])
@pytest.mark.parametrize("words", ["@ tests", "ran @"])
def test_any_other_figure_is_shown_beside_the_value_and_stays(figure, words):
    filled = refilled(post := f"We ran {figure} tests", words, "43", "50")
    assert filled.content.decode() == post
    assert [f"reads '{figure}' but is '50'" in error.message for error in filled.errors] == [True]


@pytest.mark.parametrize("post", ["43 tests passed", "43 tests\n\npass", "<span data-ev-literal>43</span> tests pass"])
def test_other_words_are_not_the_phrase(post):
    assert "is not in the post" in refilled(post, "@ tests pass", "43", "50").errors[0].message


@pytest.mark.parametrize(
    ("path", "post", "value", "written"),
    [
        ("p.tex", "rate @ here", "65.0%", r"65.0\%"),
        ("p.tex", "rate @ here", "a_b & $1 ± 2", r"a\_b \& \$1 \ensuremath{\pm} 2"),
        ("p.tex", "\\begin{verbatim}\nrate @ here\n\\end{verbatim}", "65%", "65%"),
        ("p.html", "<p>rate @ here</p>", "<b>&", "&lt;b&gt;&amp;"),
        ("p.html", "<img alt='rate @ here'>", "it's", "it&#39;s"),
        ("p.md", "`rate @ here`", "<a_*>", "<a_*>"),
        ("p.md", "- x\n\n  ```\n  rate @ here\n  ```", "a\nb", "a\n  b"),
        ("p.md", "[a](https://img.shields.io/badge/rate%20@%20here)", "1.0-rc 9%", "1.0--rc%209%25"),
        ("p.rst", "rate @ here", "-1,200.5 req/s", "-1,200.5 req/s"),
    ],
)
def test_a_value_is_escaped_for_its_place_and_read_back(path, post, value, written):
    filled = refilled(post.replace("@", "7"), "rate @ here", "7", value, path)
    assert (filled.content.decode(), filled.errors) == (post.replace("@", written), [])
    back = refilled(filled.content.decode(), "rate @ here", value, "7", path)
    assert back.content.decode() == post.replace("@", "7")


@pytest.mark.parametrize("value", ["*a* | <i>", "[x](y)", "# 1", "1. x", "- x", "a_b_ `c`", "$x$ &amp;"])
def test_a_value_stays_text_in_markdown(value):
    content = refilled("7 was seen", "@ was seen", "7", value).content.decode()
    paragraph = html.fromstring(cmarkgfm.github_flavored_markdown_to_html(content))
    assert (paragraph.tag, paragraph.text) == ("p", f"{value} was seen")


@pytest.mark.parametrize(
    ("path", "post", "value"),
    [
        ("p.rst", "rate 7", "*a*"),
        ("p.md", "---\ntitle: rate 7\n---\n", "a: b"),
        ("p.md", "`rate 7`", "a`b"),
        ("p.md", "```\nrate 7\n```", "a\n```"),
    ],
)
def test_a_value_that_cannot_be_escaped_is_refused(path, post, value):
    filled = refilled(post, "rate @", "7", value, path)
    assert filled.content.decode() == post
    assert "cannot be escaped" in filled.errors[0].message


@pytest.mark.parametrize(
    ("post", "words", "value"),
    [
        ("검사는 미통과 상태다", "@ 상태다", "통과"),
        ("NOT_PASS today", "@ today", "PASS"),
        ("ran on hermes-pro", "ran on @", "hermes"),
        ("ran on hermes", "ran on @", ""),
        ("version 1.2.0-rc1", "version @", "1.2.0"),
    ],
)
def test_a_value_is_not_found_in_a_longer_one(post, words, value):
    assert refilled(post, words, value, value).errors
    assert not refilled(words.replace("@", value) + ".", words, value, value).errors


def test_phrases_that_are_only_a_hole_do_not_take_each_others_places(project):
    published(project, "1.2.0 has a1b2c3d4", ["{{ r.v }}", "{{ r.sha }}"], {"v": "1.2.0", "sha": "a1b2c3d4"})
    repin(project, {"v": "1.3.0", "sha": "ffee1122"})
    project.ok("build")
    assert project.read("p.md") == "1.3.0 has ffee1122"


def test_an_edited_hole_replaces_what_its_place_published(project):
    published(project, "It got 0.987.", ["got {{ r.s }}"], {"s": 0.987})
    define(project, ["got {{ round(r.s, 2) }}"]).ok("build")
    assert project.read("p.md") == "It got 0.99."


def test_a_number_in_words_keeps_its_capital_and_other_words_are_no_places():
    filled = refilled("Twelve tools ran. The tools were new.", "@ tools", "twelve", "thirteen")
    assert (filled.content, filled.errors) == (b"Thirteen tools ran. The tools were new.", [])
    assert "matches 2 places" in refilled("Twelve tools. Once six tools.", "@ tools", "twelve", "ten").errors[0].message


def test_a_phrase_that_is_only_a_hole_binds_its_value_everywhere():
    filled = refilled("Use 0.5.1 (`x==0.5.1`), not 10.5.1 or 0.5.12.", "@", "0.5.1", "0.6.0", count=2)
    assert filled.content == b"Use 0.6.0 (`x==0.6.0`), not 10.5.1 or 0.5.12."


def test_each_hole_is_a_published_value_with_its_sources(project):
    published(project, "43/44 pass\n", ["{{ r.ok }}/{{ r.n }} pass"], {"ok": 43, "n": 44}, entry="literals = []")
    values = json.loads(project.read("cards/c.evidence.json"))["predicate"]["values"]
    assert [(one["text"], one["sources"][0]["pointer"]) for one in values] == [("43", "/ok"), ("44", "/n")]
    project.ok("check")
    project.ok("verify", "cards/c.evidence.json")


def test_a_new_value_is_stale_until_it_is_built(project):
    published(project, "\nAll 288 tests pass.\n", [TESTS], {"n": 288})
    assert "r.n reads '288' but is '301', in 'All 288 tests pass.'" in repin(project, {"n": 301})
    assert ("stale", 2) in places(refused(project, "check"))
    project.ok("build")
    assert project.read("p.md") == "\nAll 301 tests pass.\n"
    project.ok("check")


def test_a_figure_that_was_published_before_the_last_is_not_replaced(project):
    repin(published(project, "288 tests pass", [TESTS], {"n": 288}), {"n": 301})
    project.ok("build")
    assert places(refused(project.write("p.md", "288 tests pass"), "build", "--accept")) == [("phrase", 1)]


def test_a_later_sentence_is_never_rewritten_by_chance(project):
    published(project, "288 tests pass.\n", [TESTS], {"n": 288})
    post = "288 tests pass.\n\nIn the old release, 288 tests pass.\n"
    repin(project.write("p.md", post), {"n": 301})
    assert "matches 2 places, but its count is 1: lines 1, 3" in refused(project)[0]["message"]
    project.write("evicard.toml", """posts = [{ path = "p.md", literals = ['old release, \\d+'] }]""").ok("build")
    assert project.read("p.md") == post.replace("288", "301", 1)
    project.ok("check")


def test_a_sentence_may_be_reworded_before_its_figure_is_replaced(project):
    repin(published(project, "288 tests pass", [TESTS], {"n": 288}), {"n": 301})
    define(project.write("p.md", "A guard. It has 288 tests"), ["A guard", "has {{ r.n }} tests"]).ok("build")
    assert project.read("p.md") == "A guard. It has 301 tests"


def test_git_knows_the_last_figure_once_the_evidence_is_deleted(tmp_path):
    repo = published(Repository(tmp_path / "r"), "288 tests pass", [TESTS], {"n": 288}).commit()
    (repo.path / "cards/c.evidence.json").unlink()
    repin(repo, {"n": 301})
    repo.ok("build")
    assert repo.read("p.md") == "301 tests pass"


def test_a_requirement_names_each_place_and_no_flag_skips_it(project):
    guard = phrase("all tests pass", require="{{ r.failed == 0 }}", count=2)
    published(project, "So all tests pass.\n\nYes, all tests pass.\n", [guard], {"failed": 0}, entry="literals = []")
    project.ok("check")
    assert "it compares" in repin(project, {"failed": 2})
    assert places(refused(project, "build", "--accept")) == [("require", 1), ("require", 3)]


def test_a_number_typed_in_a_phrase_is_not_bound_by_it(project):
    words = phrase("{{ r.s }} beats 0.80", require="{{ r.s > r.limit }}")
    published(project, "Our 0.98 beats 0.80.", [words], '{"s": 0.98, "limit": 0.7}', entry="literals = []")
    assert ["'0.80'" in one["message"] for one in refused(project, "check")] == [True]
    define(project, [phrase("{{ r.s }} beats 0.80", require="{{ r.s > 0.80 }}")]).ok("build")
    project.ok("check")


@pytest.mark.parametrize(
    ("phrases", "top", "words"),
    [
        (["{{ 288 }} tests"], "", "typed"),
        ([phrase(TESTS, post="q.md")], "", "`posts` does not name"),
        ([phrase(TESTS, count=0)], "", "count"),
        ([" "], "", "has no text"),
        ([TESTS], 'each = "receipts/*.json"', "a batch cannot have a phrase"),
        ([TESTS, "{{ r.m }} tests"], "", "two phrases bind this figure"),
    ],
)
def test_a_mistake_is_named(project, phrases, top, words):
    prepare(project, "288 tests pass", [TESTS], {"n": 288, "m": 5})
    assert words in str(refused(define(project, phrases, top=top))).replace("reads no receipt", "typed")


def test_a_phrase_without_any_posts_is_a_finding(project):
    prepare(project, "288 tests pass", [TESTS], {"n": 288}).write("evicard.toml", "")
    assert [one["path"] for one in refused(project)] == ["cards/c.toml"]


def test_a_literal_that_is_no_pattern_is_refused(project):
    published(project, "288 tests pass", [TESTS], {"n": 288})
    project.write("evicard.toml", """posts = [{ path = "p.md", literals = ['(a'] }]""")
    assert "not a regular expression" in refused(project)[0]["message"]


def test_a_build_never_leaves_a_phrase_that_no_longer_fits(project):
    published(project, "7 of 9 pass", ["{{ r.a }} of", "7 of {{ r.b }}"], {"a": 7, "b": 9})
    repin(project, {"a": 8, "b": 9})
    assert "would no longer fit" in refused(project)[0]["message"]


@pytest.mark.parametrize("element", ["span", "div"])
def test_the_evidence_link_stands_where_the_author_places_it(project, element):
    prepare(project, f"288 tests pass.\n\n<{element} data-ev-evidence></{element}>\n", [TESTS], {"n": 288})
    project.write("cards/d.toml", project.read("cards/c.toml")).ok("build")
    first = html.fromstring(project.read("p.md"))
    assert first.xpath("//a/@href") == ["cards/c.evidence.json", "cards/d.evidence.json"]
    repin(project, {"n": 301})
    project.ok("build", "c")
    project.ok("build", "d")
    project.ok("check")
    assert set(html.fromstring(project.read("p.md")).xpath("//code/text()")).isdisjoint(first.xpath("//code/text()"))


@pytest.mark.parametrize("path", ["p.tex", "p.rst"])
def test_a_marker_is_refused_where_it_would_be_shown(project, path):
    prepare(project, '\nIt is <span data-ev="c.v">5</span>.', [], {"n": 5}, path, top='values.v = "{{ r.n }}"')
    assert places(refused(project)) == [("marker", 2)]


def test_markers_are_filled_in_indented_html(project):
    post = '<ul>\n\n    <li>*<span data-ev="c.v">{}</span>\n</ul><div data-ev-code="c.v">{}</div>'
    prepare(project, post.format("", ""), [], {"n": "a<b"}, "p.html", top='values.v = "{{ r.n }}"').ok("build")
    assert project.read("p.html") == post.format("a&lt;b", "\n<pre><code>a&lt;b</code></pre>\n")


def test_latex_prose_is_checked_and_its_commands_are_not(project):
    post = "\\documentclass[11pt]{article}\n% was 60.1\nIt solves 65.0\\% \\cite{x2020}.\nThe old one got 12.5\\%.\n"
    published(project, post, ["solves {{ r.v }}%"], '{"v": 65.0}', "p.tex", entry="literals = []")
    assert places(refused(project, "check")) == [("unbound", 4)]


FILLER = ["", " ", "\n", "\r\n", "\n\n", "\n> ", "\n- ", "**", "`", "\n```\n", "| ", "<b>", "한글 ", "é😀", "&amp; "]
FILLER += ["0.98 ", "5이상 ", "43로 ", "[a](b) ", "<!-- 43 -->", "\\% ", "% ", "\t", "{", "score ", "PASS였다 "]
# Each value, with the forms of two particles after it.
VALUES = [("0.98", "로", "이었다"), ("0.73", "으로", "이었다"), ("42", "로", "였다"), ("1,200", "으로", "이었다")]
VALUES += [("-5", "로", "였다"), ("PASS", "로", "였다"), ("FAIL", "로", "이었다"), ("GAP", "으로", "이었다")]


@pytest.mark.parametrize("path", ["p.md", "p.html", "p.tex", "p.txt"])
def test_a_build_changes_no_byte_but_bound_figures_and_their_particles(path):
    generator = random.Random(path)
    for _ in range(60):
        before, after, phrases = "", "", []
        for name in ("alpha", "beta", "gamma"):
            old, new, count = generator.choice(VALUES), generator.choice(VALUES), generator.randint(1, 3)
            particle = generator.choice([None, 1, 2])
            for _ in range(count):
                noise = "".join(generator.choices(FILLER, k=generator.randint(0, 8)))
                wrap = generator.choice([" ", "  ", "\n", "\r\n  ", "\n> "])
                before += f"{noise} {name}{wrap}{old[0]}{old[particle] if particle else ''} end "
                after += f"{noise} {name}{wrap}{new[0]}{new[particle] if particle else ''} end "
            words = (f"{name} ", f"{old[particle] if particle else ''} end")
            claim = Claim("phrase1.hole1", new[0], "{{ r.v }}", ())
            phrases.append(Phrase("c", path, words, (claim,), count, earlier=(frozenset([old[0]]),)))
        filled = fill(path, before.encode(), {}, Settings(), unbound=False, phrases=phrases)
        assert (filled.content.decode(), filled.errors) == (after, [])
        assert fill(path, filled.content, {}, Settings(), unbound=False, phrases=phrases).content == filled.content


@pytest.mark.parametrize("form", ["{}× [{}, {}]", "{} [{}, {}]×"])
def test_an_estimate_keeps_its_sign_where_the_author_put_it(project, form):
    text = "is {{ round(speedup(r.new, r.old), 1) }}× faster"
    old = [19, 20, 21, 20]
    post = f"It is {form.format('2.0', '1.8', '2.2')} faster.\n"
    published(project, post, [text], {"new": [9.5, 10, 10.5, 10], "old": old}, entry='unbound = "report"').ok("check")
    repin(project, {"new": [4.75, 5, 5.25, 5], "old": old})
    project.ok("build")
    assert project.read("p.md") == f"It is {form.format('4.0', '3.7', '4.3')} faster.\n"
    project.ok("check")
