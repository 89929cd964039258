"""From answers to a definition and settings that build."""

import json
import random
import tomllib

import pytest
from binding import answer, assert_holds, change, post_with, questions

import evicard
from evicard.commands.bind import Answer


def phrases(project, card="post"):
    return tomllib.loads(project.read(f"cards/{card}.toml"))["phrase"]


def test_it_asks_once_for_each_figure_in_each_wording(project):
    post = "We ran 12 seeds.\n\nWe had 12 workers.\n\nAgain, we ran 12 seeds.\n"
    post_with(project, post, r={"seeds": 12, "workers": 12})
    assert [[place.line for place in question.places] for question in questions(project)] == [[1, 5], [3]]
    answer(project, "y", "y")
    assert phrases(project)[0] == {"post": "post.md", "text": "ran {{ r.seeds }} seeds", "count": 2}
    assert_holds(project)
    change(project, r={"seeds": 15, "workers": 12}).ok("build")
    assert project.read("post.md") == post.replace("12 seeds", "15 seeds")


def test_a_phrase_takes_more_words_until_it_leaves_another_place_alone(project):
    post = "Today we ran 12 seeds.\n\nLast year we ran 12 seeds.\n"
    post_with(project, post, r={"seeds": 12})
    answer(project, "split", "y", "literal")
    assert_holds(project)
    change(project, r={"seeds": 15}).ok("build", "--accept")
    assert project.read("post.md") == post.replace("12", "15", 1)


def test_back_undoes_an_answer_with_all_that_it_answered_and_quit_saves(project):
    post_with(project, "We ran 12 seeds.\n\nIt made 12 draws.\n\nIt has 9 cats.\n", r={"seeds": 12})
    report = answer(project, "a", "back", "y")
    assert [question.answer for question in report.questions] == ["bound", None, None]
    assert [phrase["text"] for phrase in phrases(project)] == ["ran {{ r.seeds }} seeds"]


def test_an_answer_for_every_wording_passes_over_one_that_names_another_source(project):
    post_with(project, "We ran 12 seeds.\n\nWe had 12 workers.\n\nIt made 12 draws.\n", r={"seeds": 12, "workers": 12})
    assert [question.answer for question in answer(project, "a").questions] == ["bound", None, "bound"]


def test_a_literal_covers_its_own_place_only(project):
    post_with(project, "It found 3 colours.\n\nIt found 13 colours, and lost 3 rows.\n", r={"x": 1})
    answer(project, "literal", "skip", "skip")
    assert [question.figure for question in questions(project)] == ["13", "3"]


def test_a_claim_and_a_verdict_stop_the_build_when_they_turn_false(project):
    post = "All checks pass.\n\n| QA | Score | Result |\n|-|-|-|\n| pilot | 0.98 | PASS |\n"
    good = {"lint": "PASS", "checks": {"passed": 4, "total": 4}, "qa": {"score": 0.98, "threshold": 0.8}}
    post_with(project, post, r=good)
    answer(project, "y", "y", "y")
    assert_holds(project)
    change(project, r=good | {"checks": {"passed": 3, "total": 4}})
    assert {finding.line for finding in evicard.build(project.path).findings} == {1}
    change(project, r=good | {"qa": {"score": 0.7, "threshold": 0.8}})
    assert {finding.line for finding in evicard.build(project.path).findings} == {5}


def test_a_verdict_follows_the_figure_that_an_earlier_run_bound_before_it(project):
    receipt = {"lint": "PASS", "build": {"verdict": "PASS"}, "unit": {"passed": 43, "total": 43}}
    post_with(project, "The build ran the unit suite, 43/43 PASS.\n", r=receipt)
    answer(project, "y")
    assert answer(project, "y").questions[0].answer == "bound"
    assert_holds(project)
    change(project, r=receipt | {"unit": {"passed": 41, "total": 43}}).ok("build", "--accept")
    assert "41/43 FAIL" in project.read("post.md")


def test_an_entered_expression_must_read_the_figure_from_a_receipt(project):
    post_with(project, "It found 7 faults.\n", r={"a": 3, "b": 4, "pid": 7})
    for wrong in ("r.a", "r.nope", "r.pid", "7 if r.a > 0 else 0", "r.a +"):
        with pytest.raises(evicard.EvicardError):
            answer(project, wrong)
    answer(project, "r.a + r.b")
    assert_holds(project)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_second_run_only_adds_to_what_the_author_wrote(project, newline):
    post_with(project, "We ran 12 seeds.\n\nIt has 9 cats.\n\nThere are 30 rows.\n", r={"seeds": 12}, s={"rows": 30})
    project.write("evicard.toml", f'# Mine.{newline}posts = ["*.md"]  # All.{newline}')
    answer(project, "y")
    edited = project.read("cards/post.toml").replace("r =", "run =").replace("r.seeds", "run.seeds") + "# Checked.\n"
    project.write("cards/post.toml", "\ufeff" + edited.replace("\n", newline))
    before = {name: project.read(name).splitlines(keepends=True) for name in ("cards/post.toml", "evicard.toml")}
    answer(project, "literal", "y")
    lines = iter(project.read("cards/post.toml").splitlines(keepends=True))
    assert all(line in lines for line in before["cards/post.toml"])
    assert project.read("evicard.toml").startswith("# Mine.")
    assert f"# All.{newline}" in project.read("evicard.toml")
    assert_holds(project)
    assert evicard.bind("post.md", project.path, yes=True).written == []


def test_a_later_phrase_takes_the_hole_of_an_earlier_one_beside_it(project):
    post_with(project, "Scores: 0.25, 0.75\n", r={"low": 0.25, "high": 0.75})
    answer(project, "y")
    answer(project, "y")
    assert_holds(project)
    change(project, r={"low": 0.35, "high": 0.85}).ok("build")
    assert project.read("post.md") == "Scores: 0.35, 0.85\n"


def test_a_card_of_the_posts_name_is_left_alone(project):
    project.card('[[block]]\ntype = "note"\ntext = "{{ r.seeds }}"', {"seeds": 12}, name="pilot")
    card = project.write("pilot.md", "We ran 12 seeds.\n").read("cards/pilot.toml")
    assert evicard.bind("pilot.md", project.path, yes=True).written == ["cards/pilot.md.toml", "evicard.toml"]
    assert project.read("cards/pilot.toml") == card


@pytest.mark.parametrize(
    ("name", "post"),
    [
        ("paper/main.tex", "Recall is \\textbf{98\\%} over {18,250} rows.\n"),
        ("page.html", "<p>Recall is <b>98%</b> over 18,250\nrows.</p>\n"),
        ("NOTES.rst", "Recall is **98%** over 18,250 rows.\n"),
        (
            "posts/한글.md",
            '\ufeff---\r\ntitle: "재현율 98%"\r\n---\r\n\r\n> 모두 `18,250`\r\n> rows를 {{ 읽었다 }}.\r\n',
        ),
    ],
)
def test_other_formats_follow_a_new_result(project, name, post):
    post_with(project, post, name, r={"recall": 0.98, "rows": 18250})
    answer(project, "y", "y", post=name)
    assert_holds(project, name)
    change(project, r={"recall": 0.97, "rows": 19250}).ok("build")
    assert project.read(name) == post.replace("98", "97").replace("18,", "19,")


@pytest.mark.parametrize("seed", range(12))
def test_whatever_the_wording_each_place_follows_the_source_that_was_chosen_for_it(project, seed):
    rng = random.Random(seed)
    forms = ["score {}", "the score is **{}**", "점수는 {} 정도", "({})", "{} points", "score `x` {}"]
    keys = [rng.choice("abc") for _ in range(8)]
    post = "".join(rng.choice(forms) + rng.choice([", ", ". ", "\n", "\n\n", " and "]) for _ in keys)
    post = f"Start {post}end.\n"
    post_with(project, post.format(*["0.25"] * len(keys)), r=dict.fromkeys("abc", 0.25))
    order = sorted((place.line, place.column) for question in questions(project) for place in question.places)
    chosen = dict(zip(order, keys, strict=True))

    def ask(prompt):
        place, *more = prompt.question.places
        candidate = prompt.candidate_for(f"r.{chosen[place.line, place.column]}")
        return Answer("split") if more else Answer("bind", candidate)

    assert evicard.bind("post.md", project.path, ask=ask).notes == []
    assert_holds(project)
    new = {"a": 0.31, "b": 0.42, "c": 0.53}
    change(project, r=new).ok("build", "--accept")
    assert project.read("post.md") == post.format(*(new[key] for key in keys))


def test_a_dry_run_lists_the_candidates_as_json_and_writes_nothing(project):
    post_with(project, "We ran 12 seeds.\n", r={"seeds": 12})
    before = project.snapshot()
    [question] = json.loads(project.ok("bind", "post.md", "--yes", "--dry-run", "--format", "json").stdout)["questions"]
    assert (question["figure"], question["places"][0]["column"], question["unambiguous"]) == ("12", 8, True)
    assert question["candidates"][0]["sources"] == ["receipts/r.json /seeds"]
    assert project.snapshot() == before


def test_what_cannot_be_bound_is_refused(project):
    assert "no receipt is pinned" in project.write("post.md", "We ran 12 seeds.\n").run("bind", "post.md").output
    post_with(project, b"\xff12", r={"seeds": 12})
    assert [project.run("bind", post).code for post in ("post.md", "absent.md", "receipts", "../x.md")] == [2] * 4


@pytest.mark.parametrize("answers", [("skip", "y"), ("y", "y")])
def test_the_phrase_of_a_claim_stays_in_its_own_list_item(project, answers):
    junit = "<testsuite>" + "".join(f'<testcase name="t{n}"/>' for n in range(9)) + "</testsuite>"
    post_with(project, "- Small and typed.\n- All 9 tests pass.\n- No aliases.\n", junit_xml=junit)
    answer(project, *answers)
    assert phrases(project)
    project.ok("build")
    project.edit("post.md", "No aliases", "Without aliases").edit("post.md", "typed", "quick").ok("build")


ROWS = """\
| Case | Cells | Old | New |
|---|---|---|---|
| paged | 8,000,000 (1,000,000 x 8) | 4.71 MB | 2.22 MB |
| virtual | 8,000,000 (1,000,000 x 8) | 5.16 MB | 2.68 MB |

Both shrank.
"""


def test_an_earlier_phrase_whose_words_have_a_figure_that_is_now_bound_is_drafted_again(project):
    post_with(project, "Memory fell: 4.71 MB | 2.22 MB\n", r={"old": 4.71, "new": 2.22})
    phrase = '[[phrase]]\npost = "post.md"\ntext = "4.71 MB | {{ r.new }} MB"\n'
    project.write("cards/post.toml", f'receipts.r = "receipts/r.json"\n\n{phrase}')
    project.write("evicard.toml", 'posts = ["post.md"]').ok("build")
    answer(project, "r.old")
    assert "4.71" not in project.read("cards/post.toml")
    assert_holds(project)
    change(project, r={"old": 4.81, "new": 2.31}).ok("build")
    assert project.read("post.md") == "Memory fell: 4.81 MB | 2.31 MB\n"


def test_the_phrase_of_a_row_stays_in_that_row(project):
    post_with(project, ROWS, r={"a": 4.71, "b": 2.22, "c": 5.16, "d": 2.68})
    project.write("evicard.toml", r"posts = [{ path = 'post.md', literals = ['8,000,000 \(.*?\)'] }]")
    answer(project, "r.a", "r.b", "r.c", "r.d")
    project.edit("post.md", "| virtual", "| none | - | - | - |\n| virtual").edit("post.md", "Both", "They")
    assert_holds(project)


def test_a_row_that_no_column_names_is_ranked_by_its_texts(project):
    rows = [{"case": case, "saved": saved} for case in ("virtual", "paged", "other") for saved in (245.31, 7.5)]
    post_with(project, "| Case | Saved |\n|---|---|\n| paged | 245.31 |\n", r=rows)
    assert questions(project)[0].candidates[0].text == "{{ r[2].saved }}"


def test_the_field_that_was_chosen_for_a_column_comes_first_in_its_later_rows(project):
    rows = [{"name": name, "low": ms, "usual": ms} for name, ms in (("alpha", 4.71), ("beta", 5.16))]
    post_with(project, "| Case | Cost |\n|---|---|\n| alpha | 4.71 |\n| beta | 5.16 |\n", r=rows)
    assert ".low" in questions(project)[1].candidates[0].text
    chosen = []

    def ask(prompt):
        chosen.append(next(at for at, one in enumerate(prompt.question.candidates) if ".usual" in one.text))
        return Answer("bind", prompt.question.candidates[chosen[-1]])

    evicard.bind("post.md", project.path, ask=ask)
    assert chosen == [1, 0]
