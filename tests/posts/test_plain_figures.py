"""A Markdown image of a card gets alt text and an evidence link, and costs its author no word."""

import shutil

import pytest
from illustrated import DEFINITION, findings, illustrated, rescored, without_digests
from repository import Repository

from evicard.posts.figures import as_alt_text

POST = "posts/p.md"
ALT = "Pilot. Score: 0.61."
LINK = "[evidence `D`](../cards/c.evidence.json)"
FIGURE = f"![{ALT}](../cards/c.svg) {LINK}"


def built(project, text, keys="", **options):
    illustrated(project, text, keys, **options).ok("build")
    project.ok("check")
    return without_digests(project.read(options.get("post", POST)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![](../cards/c.svg)", FIGURE),
        ("![](c.svg)", FIGURE),
        ("![](cards/c.svg)", FIGURE),
        ("![](/cards/c.svg)", f"![{ALT}](/cards/c.svg) [evidence `D`](/cards/c.evidence.json)"),
        ("![My words](c.svg)", f"![My words](../cards/c.svg) {LINK}"),
        ("![Pilot](c.svg)", f"![Pilot](../cards/c.svg) {LINK}"),
        ('![](c.svg#top "A title")', f'![{ALT}](../cards/c.svg#top "A title") {LINK}'),
        ("![](c.svg){ .wide }", f"![{ALT}](../cards/c.svg){{ .wide }} {LINK}"),
        ("[![](c.svg)](https://example.org)", f"[![{ALT}](../cards/c.svg)](https://example.org) {LINK}"),
        ("![][a]\n\n[a]: ../cards/c.svg", f"![{ALT}][a] {LINK}\n\n[a]: ../cards/c.svg"),
        ("> - ![](c.svg)를\r\n", f"> - {FIGURE}를\r\n"),
        ("|a|\n|-|\n|![](c.svg)|", f"|a|\n|-|\n|{FIGURE}|"),
        ("![](c.svg)\n\n![](c.svg)", f"{FIGURE}\n\n{FIGURE}"),
        ("![](c.svg)\n\nAnd ![](c.svg)", f"{FIGURE}\n\nAnd {FIGURE}"),
        (
            "![](c.svg) See [why](../cards/c.evidence.json).",
            f"![{ALT}](../cards/c.svg) See [why](../cards/c.evidence.json).",
        ),
        ("`![](c.svg)`\n\n<!-- ![](c.svg) -->", None),
        ("![](https://example.org/cards/c.svg) ![](logo.svg) ![](/cards/of-the-site.svg)", None),
    ],
)
def test_an_image_of_a_card_is_filled(project, text, expected):
    assert built(project, text) == (expected or text)


@pytest.mark.parametrize(
    ("text", "unbound"),
    [
        ('![](c.svg){ width="300" }', 0),
        ('![](c.svg){.wide width=80% height=2.5in fig-align="center"}', 0),
        ("![](c.svg){w=300px}", 0),
        ("```{figure} ../cards/c.svg\n:width: 400px\n```", 0),
        ('{{< figure src="../cards/c.svg" width="300" caption="The score" loading=2 >}}', 0),
        ('{{< figure src="../cards/c.svg" width="300" caption="The score is 0.98" >}}', 1),
        ('{% include figure.html caption="The score is 0.98" %}', 1),
        ('![](c.svg){: width="300" title="The score is 0.98" }', 1),
    ],
)
def test_the_size_of_a_figure_is_no_result_but_its_caption_may_hold_one(project, text, unbound):
    illustrated(project, text).ok("build")
    assert findings(project) == [("unbound", POST)] * unbound


def test_alt_text_escapes_no_interval_or_limit_since_hugo_would_show_the_escapes():
    assert as_alt_text("65.0 [60.7, 69.1] < 70") == "65.0 [60.7, 69.1] < 70"
    assert as_alt_text("[1, 2](x) <b") == "&#91;1, 2&#93;(x) &lt;b"


def test_variants_side_by_side_share_a_link(project):
    text = built(project, "![](c.svg#only-light)\n![](c.dark.svg#only-dark)", settings='variants = ["dark"]')
    assert text == f"![{ALT}](../cards/c.svg#only-light)\n![{ALT}](../cards/c.dark.svg#only-dark) {LINK}"


def test_a_new_value_reaches_the_alt_text_and_the_digest_but_not_the_authors_words(project):
    built(project, "![](c.svg)\n\nAgain: ![Mine](c.svg)\n")
    project.edit(POST, "[evidence `", "[the proof `")
    before = project.read(POST)
    assert ("stale", POST) in findings(rescored(project))
    project.ok("build")
    project.ok("check")
    assert without_digests(project.read(POST)) == without_digests(before).replace("0.61", "0.12")
    assert before.rpartition("[evidence")[2] not in project.read(POST)


def test_alt_text_is_known_after_an_editor_wrapped_it_and_when_only_git_has_its_card(project):
    built(project, "![](c.svg)\n")
    old = project.read(POST).replace("Pilot. Score", "Pilot\\.\nScore")
    Repository(project.path).commit()
    project.edit("cards/c.toml", "Score", "Accuracy").ok("build")
    project.write(POST, old).ok("build")
    assert "![Pilot. Accuracy: 0.61.]" in project.read(POST)


def test_alt_text_that_was_reworded_is_the_authors_and_its_figures_are_unbound(project):
    built(project, "![](c.svg)\n")
    project.edit(POST, "Pilot.", "Our own pilot.").ok("build")
    assert "![Our own pilot. Score: 0.61.]" in project.read(POST)
    assert findings(project) == [("unbound", POST)]


def test_a_figure_typed_into_generated_alt_text_is_replaced_in_sight(project):
    built(project, "![](c.svg)\n")
    assert "0.99" in project.edit(POST, "0.61", "0.99").ok("build").output
    assert ALT in project.read(POST)


def test_the_figure_follows_when_its_author_names_another_card(project):
    project.write("cards/d.toml", DEFINITION.replace("Pilot", "Other") + '[receipts]\nr = "receipts/r.json"\n')
    built(project, "![](c.svg)")
    project.edit(POST, "c.svg", "d.svg").ok("build")
    assert without_digests(project.read(POST)) == FIGURE.replace("Pilot", "Other").replace("/c.", "/d.")


def test_a_moved_post_and_a_new_base_url_get_new_addresses(project):
    built(project, "![](c.svg)")
    shutil.move(project.path / POST, project.path / "p.md")
    for keys, base in [("", ""), ('"https://a.example/x"', "https://a.example/x/"), ('"/y/"', "/y/"), ("", "")]:
        entry = f'{{ path = "p.md", base_url = {keys} }}' if keys else '"p.md"'
        project.write("evicard.toml", f"posts = [{entry}]").ok("build")
        assert without_digests(project.read("p.md")) == FIGURE.replace("../", base)


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        ("![](../cards/d.svg)", "", "there is no card 'd'"),
        ("![](d.svg)", 'assets = "beside"', "there is no card 'd'"),
        ("![](C.svg)", "", "there is no card 'C'"),
        ("![](../cards/c.dark.svg)", "", "not drawn in that variant"),
        ("[why](../cards/d.evidence.json)", "", "there is no card 'd'"),
    ],
)
def test_a_figure_of_no_card_stops_the_build(project, text, keys, words):
    result = illustrated(project, text, keys).run("build")
    assert result.code == 1
    assert words in result.output


def test_a_card_is_not_removed_from_under_its_figure(project):
    built(project, "![](c.svg)", 'assets = "beside"')
    (project.path / "cards/c.toml").rename(project.path / "cards/d.toml")
    assert findings(project, "build") == [("marker", POST)]


@pytest.mark.parametrize("keys", ["", 'assets = "beside"'])
def test_the_authors_own_picture_may_have_a_cards_name(project, keys):
    project.write("posts/c.svg", "<svg/>").write("cards/logo.svg", "<svg/>")
    text = "![](c.svg) ![](../cards/logo.svg)"
    assert built(project, text, keys) == text
    assert project.read("posts/c.svg") == "<svg/>"


def test_the_link_is_in_the_posts_language(project):
    built(project, "![](c.svg)")
    project.edit("evicard.toml", " }", ', lang = "ko" }').ok("build")
    assert "[근거 `" in project.read(POST)


def test_no_phrase_binds_generated_alt_text(project):
    illustrated(project, "Score: 0.61. ![](c.svg)")
    project.edit(
        "cards/c.toml", "[receipts]", f'[[phrase]]\npost = "{POST}"\ntext = "Score: {{{{ score }}}}"\n[receipts]'
    )
    project.ok("build")
    rescored(project).ok("build")
    project.ok("check")
    assert project.read(POST).count("0.12") == 2


def test_bind_passes_over_generated_alt_text(project):
    illustrated(project, "It has a score of 0.61.\n\n![](c.svg)\n", 'assets = "beside"').ok("build")
    assert "1 figure bound" in project.ok("bind", POST, "--yes").output
    project.ok("build")
    project.ok("check")


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("![](c.svg)\n", "  \n"),
        ("Hi.\r\n\r\n![](c.svg)\r\n", "  \r\n"),
        ("![](c.svg) shows it.\n", " "),
        ("# ![](c.svg)\n", " "),
        ("|a|\n|-|\n|![](c.svg)|\n", " "),
    ],
)
def test_the_link_goes_under_a_figure_that_has_its_line_to_itself(project, text, gap):
    built(project, text)
    assert f"c.svg){gap}[evidence" in project.read(POST)
    project.write(POST, project.read(POST).replace("  ", "")).ok("check")  # As an editor trims it.
