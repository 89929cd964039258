"""A build replaces what it wrote and figures that were typed. It never deletes an author's words."""

import pytest

DEFINITION = """\
title = "Pilot"
caption = "Taken on {{ r.host }}"
[values]
v = "{{ r.v }}"
[[block]]
type = "tiles"
items = [{ label = "Score", value = "{{ v }}" }]
"""
SPAN = '값은 <span data-ev="c.v">{}</span>이다.\n'
ALL = '<span data-ev="c.v"></span>\n\n<div data-ev-card="c"></div>\n\n<div data-ev-code="c.v"></div>\n'


def with_post(project, post, value="0.61", host="staging"):
    project.write("evicard.toml", 'posts = ["p.md"]').card(DEFINITION, {"v": value, "host": host})
    return project if post is None else project.write("p.md", post)


def assert_refused(project, words):
    before = project.snapshot()
    for command in ("build", "check"):
        findings = [one for one in project.run(command, "--format", "json").findings if one["rule"] == "marker"]
        assert [words in finding["message"] for finding in findings] == [True]
        assert "evicard build" not in findings[0]["fix"]
    assert project.snapshot() == before


@pytest.mark.parametrize(
    "typed",
    [
        "0.61 on the held-out set",
        "약 0.6",
        "4개",
        "**0.61** only",
        "[0.61](notes.md)",
        "0.61 (±0.02)",
        "0.61 🎉",
        "high",
    ],
)
def test_words_in_a_span_stop_the_build(project, typed):
    assert_refused(with_post(project, SPAN.format(typed)), typed)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("4", "5"),
        ("1,200", "7"),
        ("4개", "5개"),
        ("900 ms", "1.2 s"),
        ("FAIL", "PASS"),
        ("TODO", "5"),
        ("3f9a2c1", "b07d4e8"),
    ],
)
def test_a_typed_figure_is_replaced_and_shown_beside_the_new_one(project, typed, value):
    with_post(project, SPAN.format(typed), value)
    for options in (["--dry-run"], []):
        assert f"p.md:1: c.v reads '{typed}' but is '{value}'" in project.ok("build", "--accept", *options).output
    assert project.read("p.md") == SPAN.format(value)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("</p>", "</p>\n<p>My caption</p>", "My caption"),
        ("</p>", "</p>\n\nScore\n\n", "Score"),
        ("<img", "<h3>Pilot</h3><img", "Pilot"),
        ("Taken on staging<br />", "Pilot score<br />", "Pilot score"),
        ("</p>", "</p><!-- ask Kim -->", "ask Kim"),
        ("</p>", '</p><img src="photo.png">', "photo.png"),
        ("on staging<br />", "on staging only<br />", "staging only"),
        ('alt="', 'alt="A chart. ', "A chart"),
        ("```\n0.61\n```", "```\n0.61\n```\n\nAs printed.", "As printed"),
        ("```\n0.61\n", "```\n0.61  # the best\n", "the best"),
    ],
)
def test_words_added_to_a_filled_div_stop_the_build(project, old, new, words):
    with_post(project, ALL).ok("build")
    assert_refused(project.edit("p.md", old, new), words)


@pytest.mark.parametrize("margin", ["", "> "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_build_wrote_is_replaced_whatever_its_words(project, margin, newline):
    post = "".join(margin + line + newline for line in ALL.splitlines())
    with_post(project, post, "R&D <b> *all*\n> went `well`", "staging & co").ok("build")
    with_post(project, None, "nothing did", "production").ok("build")
    assert not any(word in project.read("p.md") for word in ("well", "staging"))
    project.ok("check")


def test_a_typed_figure_is_shown_even_if_the_card_has_it_elsewhere(project):
    assert "note" not in with_post(project, ALL, "0.61", "7").ok("build").output
    project.edit("cards/c.toml", "[values]", '[values]\nhost = "{{ r.host }}"').ok("build")
    assert "reads '7' but is '0.61'" in project.edit("p.md", ">0.61<", ">7<").ok("build").output


def test_a_figure_that_is_pointed_at_another_card_is_refilled(project):
    with_post(project, '<div data-ev-card="c"></div>').ok("build")
    project.write("cards/d.toml", project.read("cards/c.toml").replace("Pilot", "Other"))
    project.edit("p.md", 'card="c"', 'card="d"').ok("build")
    assert "Pilot" not in project.read("p.md")


def test_an_index_loses_its_old_rows_but_not_a_remark(project):
    project.write("cards/runs.toml", 'each = "receipts/*.json"\ntitle = "{{ r.name }}"\n[receipts]\nr = "{each}"')
    project.write("evicard.toml", 'posts = ["p.md"]').write("p.md", '<div data-ev-index="runs"></div>')
    project.write("receipts/a.json", {"name": "Alpha"}).write("receipts/b.json", {"name": "Beta"}).ok("pin")
    project.ok("build")
    (project.path / "receipts/b.json").unlink()
    project.ok("pin", "--remove", "receipts/b.json")
    project.write("receipts/a.json", {"name": "Gamma"}).ok("pin", "--update", "receipts")
    project.ok("build")
    assert [name in project.read("p.md") for name in ("Alpha", "Beta", "Gamma")] == [False, False, True]
    assert_refused(project.edit("p.md", "Gamma", "Gamma, the flaky one"), "flaky")


def test_a_conflict_in_a_code_block_is_an_example(project):
    example = "```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n```\n\n"
    with_post(project, example + SPAN.format("")).ok("build")
    assert project.read("p.md") == example + SPAN.format("0.61")


def test_a_value_may_hold_conflict_markers(project):
    with_post(project, '<div data-ev-code="c.v"></div>', "<<<<<<< a\nours\n=======\ntheirs\n>>>>>>> b").ok("build")
    project.ok("check")
    with_post(project, None, "clean").ok("build")
    assert "ours" not in project.read("p.md")


@pytest.mark.parametrize(("title", "value"), [("Two\\nlines", "old"), ("Pilot", "old words. " * 150)])
def test_alt_text_that_is_not_just_the_description_is_recognised(project, title, value):
    definition = f'title = "{title}"\n[[block]]\ntype = "note"\ntext = "{{{{ r.v }}}}"'
    project.write("evicard.toml", 'posts = ["p.md"]').write("p.md", '<div data-ev-card="c"></div>')
    project.card(definition, {"v": value}).ok("build")
    project.card(definition, {"v": "new"}).ok("build")
    assert "old" not in project.read("p.md")


def test_words_on_one_side_of_a_conflict_inside_a_marker_stay(project):
    post = '<div data-ev-card="c">\n<<<<<<< HEAD\n=======\n<p>Their caption</p>\n>>>>>>> other\n</div>\n'
    assert with_post(project, post).run("build", "--format", "json").rules == {"conflict"}
    assert project.read("p.md") == post
