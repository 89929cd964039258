"""Text says each cause once, and hides no verdict and no figure of a post. JSON has every finding."""

from illustrated import illustrated, rescored
from phrased import phrase, published, refused, repin
from repository import Repository

TILES = """title = "T"
[[block]]
type = "table"
items = [{ each = "n in r.ns", label = "Row", value = "{{ n }}" }, { label = "Gate", verdict = "{{ r.ok }}" }]
"""


def changed_card(project):
    project.card(TILES, {"ns": [*range(20)], "ok": True}).ok("build")
    repin(project, {"ns": [*range(100, 120)], "ok": False})
    return project


def test_a_stale_card_is_one_finding_that_starts_with_its_verdict(project):
    output = changed_card(project).run("check").output
    assert output.count("error: ") == 1
    assert "'PASS' -> 'FAIL' [stale]" in output.splitlines()[0]
    assert "also: 15 more values" in output
    assert "also: out of date: cards/c.svg" in output
    assert "\n1 finding\n" in output
    assert len(project.run("check", "--format", "json").findings) > 21


def test_a_build_counts_the_later_values_of_a_card_but_lists_its_verdict(project):
    output = changed_card(project).ok("build").output
    assert output.count("note: ") == 12
    assert "10 more values on this card" in output
    assert "'PASS' -> 'FAIL'" in output


def test_what_build_does_not_mend_comes_first_and_each_figure_of_a_post_is_listed_once(project):
    post = "".join(f"Row {word} has {n + 2} cases.\n\n" for n, word in enumerate("abcdefgh")) + "It holds.\n"
    phrases = [f"{word} has {{{{ r.ns[{n}] }}}} cases" for n, word in enumerate("abcdefgh")]
    phrases += ["Row a has {{ r.ns[0] }}", phrase("It holds", require="{{ r.ok }}")]
    published(project, post, phrases, {"ns": [*range(2, 10)], "ok": True})
    repin(project, {"ns": [*range(10, 18)], "ok": False})
    for command in (["check"], ["export", "out"]):
        errors = [line for line in project.run(*command).output.splitlines() if line.startswith("error: ")]
        assert errors[0].endswith("[require]")
        assert len(errors) == 9
        assert all(line.startswith("error: p.md:") for line in errors)


def test_since_lists_the_figure_of_a_phrase_once(tmp_path):
    # Without a time of its own, the card takes its pin's, which is one more change if a second has passed.
    dated, top = {"day": "2026-01-01"}, 'at = "{{ r.day }}"'
    repo = published(Repository(tmp_path), "We ran 14 tests.\n", ["ran {{ r.n }} tests"], {"n": 14} | dated, top=top)
    repin(repo.commit(), {"n": 15} | dated)
    repo.ok("build")
    (line,) = [line for line in repo.ok("check", "--since", "HEAD").output.splitlines() if "changed: " in line]
    assert "We ran 15 tests" in line


def test_since_takes_no_digest_for_a_sentence(tmp_path):
    repo = illustrated(Repository(tmp_path), "![My words](c.svg)\n")
    repo.ok("build")
    rescored(repo.commit()).ok("build")
    output = repo.ok("check", "--since", "HEAD").output
    assert "0.12" in output
    assert "the sentence" not in output


def test_a_failed_requirement_of_a_card_lists_the_claims_that_nothing_guards(project):
    post = "The pilot succeeded.\n\nWe ran 14 tests.\n"
    published(project, post, ["ran {{ r.n }} tests"], {"n": 14, "ok": True}, top='require = ["{{ r.ok }}"]')
    project.write("other.md", "The launch succeeded.\n").edit("evicard.toml", "[{", '["other.md", {')
    repin(project, {"n": 14, "ok": False})
    assert [finding["rule"] for finding in refused(project)] == ["require"]
    (note,) = [line for line in project.run("build").output.splitlines() if line.startswith("note: ")]
    assert note.startswith("note: p.md:1:")
    assert "The pilot succeeded" in note
