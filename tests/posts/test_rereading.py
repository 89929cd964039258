"""A build stops where a new value may make true words false, and nowhere else."""

import json

import pytest
from phrased import phrase, places, prepare, published, refused, repin
from repository import Repository

import evicard


def changed(project, sentence, old, new, markers):
    """Publishes `sentence` with the `old` values for its `{}`, and pins the `new` ones."""
    names = "abc"[: len(old)]
    shown = ["GAP" if value is None else value for value in old]
    if markers:
        post = sentence.format(
            *(f'<span data-ev="c.{name}">{text}</span>' for name, text in zip(names, shown, strict=True))
        )
        phrases, top = [], "\n".join(f'values.{name} = "{{{{ r.{name} }}}}"' for name in names)
    else:
        post, top = sentence.format(*shown), ""
        phrases = [sentence.format(*(f"{{{{ r.{name} }}}}" for name in names))]
    published(project, post, phrases, dict(zip(names, old, strict=True)), top=top)
    return repin(project, dict(zip(names, new, strict=True)))


@pytest.mark.parametrize("markers", [False, True])
@pytest.mark.parametrize(
    ("sentence", "old", "new", "message"),
    [
        ("So {} exceeded {}.", [0.98, 0.8], [0.73, 0.8], "their order, '0.98 > 0.8' -> '0.73 < 0.8'"),
        ("So {} exceeded 0.80.", [0.98], [0.73], "their order"),
        ("A clean {}/{} run.", [43, 43], [42, 43], "'43 = 43' -> '42 < 43'"),
        ("A clean {} run.", ["43/43"], ["42/43"], "their order"),
        ("At {} vs. {} it wins.", ["900 ms", "1.2 s"], ["1.3 s", "1.2 s"], "their order"),
        ("At {} ms it beats {} s.", [900, 1.2], [1300, 1.2], "their order"),
        ("{}점으로 기준 70점을 넘었다.", [72], [68], "their order"),
        ("It was {} against {}.", ["1.2억", "9000만"], ["8000만", "9000만"], "their order"),
        ("무려 {} 번 성공했다.", ["세"], ["영"], "becomes zero"),
        ("It is {}× as fast.", [1.4], [0.9], "a ratio that is now below 1"),
        ("A speed-up of {}x.", [1.4], [1], "a ratio that is now 1"),
        ("속도는 {}배다.", [0.8], [1.2], "a ratio that is now above 1"),
        ("It gained {} points.", [3], [-2], "changes its sign"),
        ("A spotless {} failures.", [0], [2], "is no longer zero"),
        ("It found {} bugs.", [2], [0], "becomes zero"),
        ("It scored {} there.", [0.5], [None], "becomes GAP"),
        ("Unknown: {} there.", [None], [0.5], "is no longer GAP"),
        ("Happily, {} it was.", ["PASS"], ["FAIL"], "changes its verdict"),
    ],
)
def test_words_are_read_again(project, markers, sentence, old, new, message):
    assert message in changed(project, sentence, old, new, markers)
    assert [(one["rule"], message in one["message"]) for one in refused(project)] == [("reread", True)]
    report = evicard.build(project.path, accept=True)
    assert (report.ok, "reread" in {note.rule for note in report.notes}) == (True, True)
    assert evicard.check(project.path).ok


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("So {} exceeded {}.", [0.98, 0.8], [0.91, 0.85]),
        ("All {}/{} pass.", [43, 43], [50, 50]),
        ("It ran {} tests. It has {} files.", [40, 38], [40, 41]),
        ("It ran {} tests in {} s.", [40, 38.5], [40, 41.5]),
        ("It covers {} with {} tests.", ["91%", 90], ["91%", 95]),
        ("- tests: {}\n- files: {}", [40, 38], [40, 41]),
        ("Attempt 4 found {} bugs in {}.", [3, "0.9.1"], [5, "1.0.0"]),
        ("후보 4개 중 1위는 {}점이다.", [3], [5]),
        ('It has {} tools. <img width="26"> [a](https://example.org/pull/26)[^26], 8월 26일', [26], [27]),
        ("It had {} bugs. See step 2.", [2], [3]),
        ("It has {} tools. On 2026-08-26 at 09:26, #26, 126 and 0.26 stay.", [26], [27]),
    ],
)
def test_an_ordinary_rebuild_goes_through(project, sentence, old, new):
    changed(project, sentence, old, new, markers=False)
    project.ok("build")
    assert project.read("p.md") == sentence.format(*new)


@pytest.mark.parametrize(
    ("rest", "lines"),
    [
        (r"\includegraphics[width=0.92\textwidth]{a} \vspace{0.92cm}", []),
        (r"\[ F = 0.92 \]", [2]),
    ],
)
def test_a_length_in_latex_is_no_old_value(project, rest, lines):
    repin(published(project, f"We got 0.92.\n{rest}\n", ["We got {{ r.s }}"], {"s": 0.92}, "p.tex"), {"s": 0.93})
    findings = project.run("build", "--format", "json").findings
    assert [one["line"] for one in findings if one["rule"] == "reread"] == lines


def test_the_rows_of_a_ruled_latex_table_are_read_apart_and_keep_their_commas(project):
    post = "Rows & 1{,}200 \\\\ \\hline\nFiles & \\(1300\\) \\\\ \\hline\n"
    phrases = ["Rows & {{ thousands(r.a) }}", "Files & {{ r.b }}"]
    repin(published(project, post, phrases, {"a": 1200, "b": 1300}, "p.tex"), {"a": 1400, "b": 1300})
    project.ok("build")
    assert project.read("p.tex") == post.replace("200", "400")


def test_an_old_value_is_found_wherever_it_stands_unbound(project):
    post = "---\ntitle: 점수 0.92 달성\n---\nWe got 0.92.\n\n```\nscore 0.92\n```\n\n"
    post += "![0.92](a.png) Then 0.925, once 0.92\n"
    entry = "unbound = 'allow', literals = ['once \\S+']"
    repin(published(project, post, ["We got {{ r.s }}"], {"s": 0.92}, entry=entry), {"s": 0.93})
    assert places(refused(project)) == [("reread", 2), ("reread", 7), ("reread", 10)]


CARD = 'verdict = "{{ r.ok }}"\n[[block]]\ntype = "tiles"\nitems = [{ label = "Score", value = "{{ r.s }}" }]'


@pytest.mark.parametrize("citation", ['<div data-ev-card="c"></div>', "![it](cards/c.svg)"])
def test_a_cited_card_that_changes_its_verdict_or_a_value_that_is_typed(project, citation):
    project.write("evicard.toml", 'posts = ["*.md"]').write("p.md", f"A fine 0.92.\n\n{citation}\n")
    project.write("other.md", "It cites no card, and says 0.92.").card(CARD, {"ok": True, "s": 0.92}).ok("build")
    repin(project, {"ok": False, "s": 0.61})
    findings = refused(project)
    assert (places(findings), {one["path"] for one in findings}) == ([("reread", 1), ("reread", 3)], {"p.md"})
    assert "'PASS' -> 'FAIL'" in findings[1]["message"]
    assert "reread" in json.dumps(refused(project, "check"))


def test_a_typed_zero_only_holds_a_markers_place(project):
    post = 'It has <span data-ev="c.n">0</span> tests.'
    prepare(project, post, [], {"n": 9}, top='values.n = "{{ r.n }}"').ok("build")
    assert project.read("p.md") == post.replace("0", "9")


def test_deleting_the_evidence_does_not_hide_a_changed_verdict(tmp_path):
    repo = Repository(tmp_path / "r").write("evicard.toml", 'posts = ["p.md"]').write("p.md", "![it](cards/c.svg)")
    repo.card(CARD, {"ok": True, "s": 1}).ok("build")
    (repo.commit().path / "cards/c.evidence.json").unlink()
    repin(repo, {"ok": False, "s": 1})
    assert places(refused(repo)) == [("reread", 1)]


CLAIMS = """\
QA scored 0.98 there.

The pilot succeeded.

An earlier one failed.

파일럿을 모두 통과시켜 승격했다.

Gate: PASS

If the build passed, it ships. They said "it passed". A PASS is not enough. 검사를 통과하면 배포한다.

The linter passed.
"""


def noted_lines(project):
    return [note.line for note in evicard.build(project.path, dry_run=True).notes if note.rule == "reread"]


def test_a_failed_requirement_lists_the_unguarded_claims_of_a_success(project):
    phrases = [phrase("scored {{ r.s }}", require="{{ r.s > 0.8 }}"), phrase("linter passed", require="{{ r.lint }}")]
    published(project, CLAIMS, phrases, {"s": 0.98, "lint": True}, entry="literals = ['Gate: PASS']")
    repin(project, {"s": 0.91, "lint": True})
    assert noted_lines(project) == []
    assert "guards this claim of a success: 'The pilot succeeded.'" in repin(project, {"s": 0.73, "lint": True})
    assert noted_lines(project) == [3, 7, 9]


@pytest.mark.parametrize(("old", "new", "lines"), [("PASS", "FAIL", [3, 7, 9, 13]), ("FAIL", "PASS", [5])])
def test_a_changed_verdict_lists_the_claims_of_its_old_outcome(project, old, new, lines):
    published(project, CLAIMS.replace("0.98", old), ["scored {{ r.s }}"], {"s": old})
    repin(project, {"s": new})
    assert noted_lines(project) == lines
    project.ok("build", "--accept")
    assert noted_lines(project) == []


@pytest.mark.parametrize("markers", [False, True])
@pytest.mark.parametrize(("sentence", "joined"), [("오류는 {}건이었다.", "GAP건이었다"), ("It got {}% right.", "GAP%")])
def test_a_gap_that_runs_into_a_unit_cannot_be_accepted(project, markers, sentence, joined):
    changed(project, sentence, [3], [None], markers)
    [finding] = refused(project, "build", "--accept")
    assert f"would read '{joined}'" in finding["message"]


@pytest.mark.parametrize("ending", ["이었다", "입니다", "에서 멈췄다", "이다", "의 절반"])
def test_a_gap_before_a_particle_can_be_accepted(project, ending):
    changed(project, f"오류 건수는 {{}}{ending}.", [3], [None], markers=False)
    project.ok("build", "--accept")
    assert project.read("p.md") == f"오류 건수는 GAP{ending}."


def rename_definition(project):
    (project.path / "cards/c.toml").rename(project.path / "cards/d.toml")


def test_a_renamed_definition_still_replaces_its_figures(project):
    published(project, "It has 42 items.\n", ["has {{ r.n }} items"], {"n": 42})
    rename_definition(project)
    repin(project, {"n": 43})
    project.ok("build")
    assert project.read("p.md") == "It has 43 items.\n"


def test_a_renamed_card_that_changes_its_verdict_is_read_again(project):
    card = 'title = "Pilot"\nverdict = "{{ r.ok }}"\nblock = [{ type = "tiles", items = [{ value = "{{ r.n }}" }] }]'
    post = 'It went well.\n\n<div data-ev-card="c"></div>\n'
    prepare(project, post, [], {"ok": True, "n": 1}, top=card).ok("build")
    rename_definition(project)
    project.write("p.md", post.replace('"c"', '"d"'))
    repin(project, {"ok": False, "n": 1})
    assert [finding["rule"] for finding in refused(project)] == ["reread"]
