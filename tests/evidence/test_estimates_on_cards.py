"""What an estimate means on a card, in its evidence file and in a post."""

import html
import json

import pytest
from phrased import published, refused, repin
from support import SVG

RUNS = {"a": [10, 11, 12, 13], "b": [11, 12, 13, 14, 15], "c": [20, 22, 21, 25], "v": 0.81, "e": 0.05}


def block(kind, *items, top=""):
    return f'[[block]]\ntype = "{kind}"\n{top}\nitems = [{", ".join(f"{{ {item} }}" for item in items)}]'


def item(expression, more=""):
    return f'label = "Run", value = "{{{{ {expression} }}}}"' + (f", {more}" if more else "")


def predicate(project):
    return json.loads(project.read("cards/c.evidence.json"))["predicate"]


def description(project):
    return project.svg().find(SVG + "desc").text


@pytest.mark.parametrize(("limit", "verdict"), [(14, "PASS"), (13, "GAP"), (10, "GAP"), (9, "FAIL")])
def test_a_limit_inside_the_interval_gives_gap(project, limit, verdict):
    project.card(block("bars", item("round(mean_ci(r.a), 1)", f'unit = "ms", at_most = {limit}')), RUNS).ok("build")
    assert project.values()["block1.item1.verdict"] == verdict
    project.ok("verify", "cards/c.svg")


def test_a_stated_pass_with_the_limit_inside_the_interval_is_a_contradiction(project):
    judged = item("round(mean_ci(r.a), 1)", 'at_most = 13, verdict = "{{ mean(r.a) <= 13 }}"')
    assert [one["rule"] for one in refused(project.card(block("bars", judged), RUNS))] == ["contradiction"]


def test_a_deviation_decides_no_limit_but_the_author_may_judge_the_value(project):
    value = "plus_minus(r.v, r.e, 'sd')"
    (finding,) = refused(project.card(block("bars", item(value, "at_least = 0.8")), RUNS))
    assert "only a confidence interval" in finding["message"]
    project.card(block("bars", item(value, 'at_least = 0.8, verdict = "{{ r.v >= 0.8 }}"')), RUNS).ok("build")


def test_a_rounded_end_stays_on_its_side_of_a_limit(project):
    project.card(block("bars", item("round(mean_ci(r.a))", "at_most = 13.6")), RUNS).ok("build")
    assert project.values()["block1.item1.value"] == "11.5 ± 2.1"
    close = {"new": [100, 100.2, 100.4], "old": [101, 101.2, 101.4]}
    definition = 'subtitle = "{{ round(speedup(r.new, r.old), 1) }}× as fast"\nverdict = "{{ faster(r.new, r.old) }}"'
    project.card(f"{definition}\n{block('tiles', item('r.new[0]'))}", close).ok("build")
    assert [project.values()[key] for key in ("subtitle", "verdict")] == ["1.010× [1.005, 1.015] as fast", "PASS"]


@pytest.mark.parametrize(
    ("estimate", "marked"),
    [("mean_ci(X)", [True, True, False]), ("plus_minus(mean(X), stdev(X), 'sd')", [True, False, False])],
)
def test_best_marks_all_that_a_confidence_interval_cannot_tell_apart(project, estimate, marked):
    items = [item(f"round({estimate.replace('X', f'r.{key}')}, 1)") for key in "abc"]
    project.card(block("bars", *items, top='best = "min"'), RUNS).ok("build")
    drawn = predicate(project)["drawing"]["content"]["blocks"][0]["items"]
    assert [one.get("is_best", False) for one in drawn] == marked


@pytest.mark.parametrize(
    ("lang", "said"),
    [("en", "Intervals: 95% CI (confidence interval), n = 4–5"), ("ko", "구간: 95% 신뢰구간(CI), n = 4–5")],
)
def test_the_card_and_its_evidence_say_what_an_interval_is(project, lang, said):
    tiles = block("tiles", item("round(mean_ci(r.a), 1)"), item("'about ' ~ round(mean_ci(r.b), 1)"))
    project.card(f'lang = "{lang}"\n{tiles}', RUNS).ok("build")
    assert said in [text.replace("\xa0", " ") for text in project.texts()]
    assert said in description(project).replace("\xa0", " ")
    first, second = predicate(project)["values"]
    assert first["intervals"] == [{"kind": "ci", "method": "Student's t", "level": 0.95, "n": 4}]
    assert (second["intervals"][0]["n"], first["sources"]) == (5, [{"receipt": "receipts/r.json", "pointer": "/a"}])
    project.ok("verify", "cards/c.svg")


def test_a_card_that_draws_no_interval_explains_none(project):
    values = '[values]\nx = "{{ round(mean_ci(r.a), 1) }}"\n'
    project.card(values + block("tiles", item("x.value")), RUNS).ok("build")
    assert "Intervals" not in description(project)


def test_intervals_of_several_kinds_each_name_theirs(project):
    items = item("round(mean_ci(r.a), 1)"), item("'was ' ~ plus_minus(r.v, r.e, 'sd')")
    project.card(block("tiles", *items), RUNS).ok("build")
    assert list(project.values().values()) == ["11.5 ± 2.1 (95% CI)", "was 0.81 ± 0.05 (SD)"]
    project.ok("verify", "cards/c.svg")


@pytest.mark.parametrize("expression", ["plus_minus(r.v, 0.01, 'se')", "plus_minus(r.v, r.e, 'se', n=30)"])
def test_a_typed_error_or_sample_size_is_a_typed_number(project, expression):
    assert [one["rule"] for one in refused(project.card(block("tiles", item(expression)), RUNS))] == ["typed-number"]


def test_a_helper_may_be_a_typed_list_of_names_but_not_of_results(project):
    tiles = block("tiles", 'each = "k in _keys", label = "Run", value = "{{ r[k] }}"')
    project.card(f"[values]\n_keys = \"{{{{ ['p95', 'gpt-4'] }}}}\"\n{tiles}", {"p95": 1, "gpt-4": 2}).ok("build")
    for typed in ("['99%', 'x']", "['PASS']", "[0.99]"):
        project.card(f'[values]\n_keys = "{{{{ {typed} }}}}"\n' + block("tiles", item("_keys[r.at]")), {"at": 0})
        assert {one["rule"] for one in refused(project)} == {"typed-number"}


def test_a_typed_name_is_judged_only_where_it_is_shown(project):
    def tiles(label, value="{{ r[k] }}", top=""):
        items = block("tiles", f'each = "k in _sizes", label = "{label}", value = "{value}"')
        return project.card(f"{top}\n[values]\n_sizes = \"{{{{ ['70m', 'base'] }}}}\"\n{items}", {"70m": 1, "base": 2})

    tiles("Model").ok("build")
    assert [one["rule"] for one in refused(tiles("{{ k }}"))] == ["typed-number"]
    tiles("{{ k }}", top='literals = ["70m"]').ok("build")
    assert list(project.values().values()) == ["70m", "1", "base", "2"]
    project.ok("check")
    project.ok("verify", "cards/c.svg")
    assert [one["rule"] for one in refused(tiles("Model", "{{ k }}", 'literals = ["70m"]'))] == ["typed-number"]


def test_a_receipt_may_be_named_outer(project):
    definition = '[values]\nouter = "{{ r.v }}"\nn = "{{ sum(r.a, count(r.b, outer < 1)) }}"'
    project.card(definition, RUNS).ok("build")
    assert project.values()["values.n"] == "20"


def test_a_phrase_follows_an_estimate_until_its_interval_includes_no_difference(project):
    phrases = ["is {{ round(speedup(r.a, r.c), 1) }} times as fast"]
    published(project, "It is 1.9 [1.5, 2.3] times as fast.\n", phrases, RUNS)
    repin(project, RUNS | {"c": [30, 32, 31, 35]})
    project.ok("build")
    assert html.unescape(project.read("p.md")) == "It is 2.8 [2.3, 3.4] times as fast.\n"
    repin(project, RUNS | {"c": [8, 32, 11, 35]})
    (finding,) = refused(project)
    assert "an interval that now includes 1" in finding["message"]


def test_a_sentence_is_reread_when_its_intervals_come_to_meet(project):
    phrases = ["{{ round(mean_ci(r.a), 1) }} beats {{ round(mean_ci(r.c), 1) }} here"]
    published(project, "So 11.5 ± 2.1 beats 22.0 ± 3.5 here.\n", phrases, RUNS)
    repin(project, RUNS | {"c": RUNS["b"]})
    (finding,) = refused(project)
    assert "11.5 ± 2.1 ≈ 13.0 ± 2.0" in finding["message"]


@pytest.mark.parametrize(
    "title",
    [
        "{{ round(LEAD, 1) }}× faster",
        "**{{ round(LEAD, 1) }}x** Faster than before",
        "{{ round(LEAD, 1) }} times quicker",
        "{{ percent(LEAD - 1, 1) }} faster",
        "{{ round((LEAD - 1) * 100) }}% faster",
        "{{ round(LEAD, 1) }}배 더 빠르다",
        "{{ lead }} 빨라졌다",
    ],
)
@pytest.mark.parametrize(
    ("sides", "holds"), [("r.a, r.c", True), ("r.a, r.b", False), ("r.c, r.a", False)], ids=["lead", "noise", "loss"]
)
def test_a_text_says_faster_only_if_the_whole_interval_does(project, title, sides, holds):
    definition = f'title = "{title}"\nvalues.lead = "{{{{ round(LEAD, 1) }}}}배"\n{block("tiles", item("r.v"))}'
    project.card(definition.replace("LEAD", f"speedup({sides})"), RUNS)
    assert project.run("build", "--format", "json").rules == (set() if holds else {"contradiction"})


@pytest.mark.parametrize("words", ["× as fast", "배 빠르지는 않다", "×. Faster runs follow"])
def test_words_that_claim_no_lead_may_follow_any_interval(project, words):
    title = f'title = "{{{{ round(speedup(r.a, r.b), 1) }}}}{words}"\n'
    project.card(title + block("tiles", item("r.v")), RUNS).ok("build")
    assert "1.1" in description(project)


def test_a_narrow_lead_that_is_called_faster_gets_the_digits_that_show_it(project):
    runs = {"new": [10.0, 10.1, 10.05, 10.02, 10.08], "old": [10.13, 10.2, 10.11, 10.25, 10.16]}
    title = 'title = "{{ round(speedup(r.new, r.old), 1) }}× faster"\n'
    project.card(title + block("tiles", item("r.new[0]")), runs).ok("build")
    assert project.values()["title"] == "1.012× [1.004, 1.020] faster"


@pytest.mark.parametrize(
    ("old", "shown", "rules"), [("c", "1.9 [1.5, 2.3]", set()), ("b", "1.1 [0.9, 1.4]", {"contradiction"})]
)
def test_a_phrase_says_faster_only_if_the_whole_interval_does(project, old, shown, rules):
    project.write("evicard.toml", 'posts = ["post.md"]').write("post.md", f"It is {shown} times faster.\n")
    phrase = f'[[phrase]]\npost = "post.md"\ntext = "It is {{{{ round(speedup(r.a, r.{old}), 1) }}}} times faster"'
    assert project.card(phrase, RUNS).run("build", "--format", "json").rules == rules


@pytest.mark.parametrize(
    ("figure", "holds"),
    [
        ("{{ round(speedup(r.a, r.c).value, 1) }}×", True),
        ("{{ round(speedup(r.a, r.b).value, 1) }}×", False),
        ("{{ round(speedup(r.a, r.b), 1).value }} times", False),
        ("{{ round(speedup(r.a, r.b), 1).low }}×", False),
        ("{{ round(mean(r.b) / mean(r.a), 1) }}×", True),
        ("{{ round(mean(r.a) / mean(r.b), 1) }}×", False),
        ("{{ mean(r.a) / mean(r.a) }}x", False),
        ("{{ percent(mean(r.b) - mean(r.a), mean(r.a)) }}", True),
        ("{{ percent(mean(r.a) - mean(r.b), mean(r.b)) }}", False),
        ("{{ count(r.a, it > 99) }}", True),
        ("{{ round(speedup(r.a, r.c), 1) }}%", False),
        ("{{ round(speedup(r.a, r.c).value, 1) }}%", False),
        ("{{ percent(speedup(r.a, r.c).value, 1) }}", False),
        ("{{ round(speedup(r.a, r.c).value * 100) }}%", False),
        ("{{ percent(speedup(r.a, r.c).low, 1, 0) }}", False),
        ("{{ round(speedup(r.a, r.c).value, 1) }} percent", False),
        ("{{ round((speedup(r.a, r.c).value - 1) * 100) }} percent", True),
        ("{{ round(mean(r.a) / mean(r.b), 1) }}-fold", False),
        ("{{ round((speedup(r.a, r.c) - 1) * 100) }}%", True),
        ("{{ percent(speedup(r.a, r.c).value - 1, 1) }}", True),
    ],
)
def test_a_figure_that_shows_no_interval_must_support_faster_too(project, figure, holds):
    project.card(f'title = "{figure} faster"\n{block("tiles", item("r.v"))}', RUNS)
    assert project.run("build", "--format", "json").rules == (set() if holds else {"contradiction"})


@pytest.mark.parametrize(
    "words",
    [
        *("배나 빠르다", "배 정도 빠르다", "배가량 더 빠르다", "배쯤 빨라졌다", "배 이상 빠르다", "배 가까이 빠르다"),
        *("배는 빠르다", "배로 빨라졌다", "배 빨리 끝난다", "배(평균 기준) 빠르다", "배나 느리다"),
    ],
)
@pytest.mark.parametrize(("ratio", "rules"), [("r.b) / mean(r.a", set()), ("r.a) / mean(r.b", {"contradiction"})])
def test_a_particle_or_a_hedge_does_not_end_a_claim_of_speed(project, words, ratio, rules):
    project.card(f'title = "{{{{ round(mean({ratio}), 1) }}}}{words}"\n{block("tiles", item("r.v"))}', RUNS)
    assert project.run("build", "--format", "json").rules == rules


def test_accept_does_not_publish_faster_once_the_gain_is_gone(project):
    published(project, "It is 1.9× faster.\n", ["is {{ round(speedup(r.a, r.c).value, 1) }}× faster"], RUNS)
    assert "is called 'faster'" in repin(project, RUNS | {"c": RUNS["b"]})
    result = project.run("build", "--accept")
    assert result.code == 1
    assert "p.md:1:4: 1.1 is called 'faster', but its interval is not wholly above 1, in 'It is" in result.output
    assert project.read("p.md") == "It is 1.9× faster.\n"


def test_a_frozen_post_may_go_on_saying_faster(project):
    published(project, "It is 1.9× faster.\n", ["is {{ round(speedup(r.a, r.c).value, 1) }}× faster"], RUNS)
    project.ok("freeze", "p.md")
    repin(project, RUNS | {"c": RUNS["b"]})
    project.ok("build")
    project.ok("check")
    assert "It is 1.9× faster." in project.read("p.md")


def test_a_gain_that_happens_to_equal_its_speed_up_may_be_called_faster(project):
    report = {"results": [{"command": "old", "mean": 100}, {"command": "new", "mean": 99}]}
    gain = "round((speed_ratio(benchmarks(r)[1], benchmarks(r)[0]) - 1) * 100, 1)"
    project.card(block("tiles", f'label = "Gain", value = "{{{{ {gain} }}}}% faster"'), report).ok("build")
    assert "1.0% faster" in description(project)


def test_a_benchmark_in_the_place_of_its_runs_is_pointed_to_them(project):
    report = {"results": [{"command": "a", "mean": 2, "times": [1, 3]}]}
    (finding,) = refused(project.card(block("bars", item("mean_ci(benchmarks(r)[0])")), report))
    assert "x.samples" in finding["fix"]


@pytest.mark.parametrize(("exit_code", "best"), [(0, "quick"), (139, "slow")])
@pytest.mark.parametrize(
    "figure",
    [
        "b.mean",
        "duration(b.median)",
        "round(b.value * 1000)",
        "b.mean / benchmarks(r)[1].mean",
        "b.mean / benchmarks(r)[0].mean",
        "b.mean / max(benchmarks(r), it.mean)",
        "percent(b.mean, sum(benchmarks(r), it.mean))",
        "one(benchmarks(r), it.name == b.name).mean",
    ],
)
def test_a_command_that_crashed_is_not_the_best(project, figure, exit_code, best):
    report = {
        "results": [
            {"command": "slow", "mean": 2, "median": 2, "exit_codes": [0, 0]},
            {"command": "quick", "mean": 1, "median": 1, "exit_codes": [0, exit_code]},
        ]
    }
    bar = f'each = "b in benchmarks(r)", label = "{{{{ b.name }}}}", value = "{{{{ {figure} }}}}"'
    project.card(block("bars", bar, top='best = "min"'), report).ok("build")
    said = [sentence for sentence in description(project).split(". ") if "best" in sentence]
    assert [sentence.partition(":")[0] for sentence in said] == [best]


def timings(*means, failed):
    runs = [{"command": f"c{mean}", "mean": mean, "exit_codes": [int(mean == failed)]} for mean in means]
    return {"results": runs}


def best_labels(project):
    return [sentence.partition(":")[0] for sentence in description(project).split(". ") if "best" in sentence]


@pytest.mark.parametrize("others", [0, 40])
@pytest.mark.parametrize(
    ("figure", "best"),
    [
        ("min(where(benchmarks({}), known(it.mean) and it.ok), it.mean)", "A"),
        ("min(benchmarks({}), it.mean)", "B"),
        ("benchmarks({})[1].mean", "A"),
        ("benchmarks({})[0].mean * 1000", "B"),
    ],
)
def test_a_failed_benchmark_beside_a_sound_one_does_not_decide_the_best(project, figure, best, others):
    slow = range(100, 100 + others)
    report = {"a": timings(1, 2, *slow, failed=1), "b": timings(3, 4, *slow, failed=None)}
    bars = [item(figure.format(f"r.{key}")).replace("Run", key.upper()) for key in report]
    project.card(block("bars", *bars, top='best = "min"'), report).ok("build")
    assert best_labels(project) == [best]


def test_a_list_without_its_failed_benchmarks_still_has_a_best(project):
    each = "b in where(benchmarks(r), it.mean > 0 and it.ok)"
    bar = f'each = "{each}", label = "{{{{ b.name }}}}", value = "{{{{ b.mean }}}}"'
    project.card(block("bars", bar, top='best = "min"'), timings(1, 2, 3, failed=1)).ok("build")
    assert best_labels(project) == ["c2"]


def test_a_new_pin_lists_each_changed_value_on_one_line(project):
    published(project, "It is 1.9× as fast.\n", ["is {{ round(speedup(r.a, r.c).value, 1) }}× as fast"], RUNS)
    printed = repin(project, RUNS | {"c": [30, 32, 31, 35]})
    assert "reads '1.9' but is '2.8'" in printed
    assert "see:" not in printed
