"""What `bind` offers for a figure, and what it takes without asking."""

import pytest
from binding import answer, assert_holds, post_with, questions

import evicard

RESULTS = """{
  "config": {"seeds": 12}, "rows": 18250, "recall": 0.98, "f1": 0.87654, "p95_ms": 1240, "took": "3400 ms",
  "index_bytes": 3400000, "params": 120000000, "downloads": 2641, "delta": -0.25, "gain": 1.5, "retries": 7,
  "gate": {"passed": 43, "total": 44}, "before_ms": 900, "after_ms": 540,
  "tools": [{"name": "a", "ok": true}, {"name": "b", "ok": true}, {"name": "c", "ok": false},
    {"name": "d", "ok": true}],
  "jobs": [{"status": "pass", "lang": "go"}, {"status": "FAIL", "lang": "go"}, {"status": "FAIL", "lang": "zig"}]
}"""
MODELS = "model,accuracy,latency_ms\nresnet-50,0.761,12.4\nvit-b,0.812,31.0\nvit-l,0.853,99.2\n"
JUNIT = "<testsuite>" + "".join(f'<testcase name="t{n}"/>' for n in range(288)) + "</testsuite>"
LOG = "epoch 1 loss: 0.9\nepoch 2 loss: 0.5\nPeak memory:   812 MB\n"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We ran 12 seeds.", "{{ r.config.seeds }}"),
        ("We ran twelve seeds.", "{{ words(r.config.seeds) }}"),
        ("Twelve seeds were run.", "{{ words(r.config.seeds, capital=true) }}"),
        ("재시도는 모두 일곱 번 있었다.", "{{ words(r.retries) }}"),
        ("It read 18,250 rows.", "{{ thousands(r.rows) }}"),
        ("Recall is **98%** here.", "{{ percent(r.recall, 1, 0) }}"),
        ("Recall is 98 percent.", "{{ round(r.recall * 100) }}"),
        ("재현율은 98%로 나왔다.", "{{ percent(r.recall, 1, 0) }}"),
        ("![x](https://img.shields.io/badge/recall-98%25-green)", "{{ round(r.recall * 100) }}"),
        ("F1 is 0.877.", "{{ round(r.f1, 3) }}"),
        ("The p95 is 1.2 s.", "{{ round(r.p95_ms / 1000, 1) }}"),
        ("지연은 1.2초였다.", "{{ round(r.p95_ms / 1000, 1) }}"),
        ("It took 3.4s.", "{{ round(r.took / quantity(1, 's'), 1) }}"),
        ("The index is 3.4 MB.", "{{ round(r.index_bytes / 1000000, 1) }}"),
        ("It has 120M parameters.", "{{ compact(r.params) }}"),
        ("이 모델의 파라미터는 1.2억 개다.", "{{ compact(r.params) }}"),
        ("It has 2,600+ downloads.", "{{ about(r.downloads) }}"),
        ("It has over 2,600 downloads.", "{{ thousands(r.downloads // 100 * 100) }}"),
        ("The delta is -0.25.", "{{ r.delta }}"),
        ("The gain is +1.5.", "{{ signed(r.gain) }}"),
        ("The gate gave 43/44.", "{{ r.gate.passed }}/{{ r.gate.total }}"),
        ("The gate gave 97.7%.", "{{ percent(r.gate.passed, r.gate.total, 1) }}"),
        ("We tried 4 tools.", "{{ count(r.tools) }}"),
        ("Of the tools, 3/4 work.", "{{ count(r.tools, it.ok) }}/{{ count(r.tools) }}"),
        ("There, 2 jobs failed.", "{{ count(r.jobs, verdict(it.status) == 'FAIL') }}"),
        ("There are 2 Go jobs.", "{{ count(r.jobs, it.lang == 'go') }}"),
        ("It was cut by 40%.", "{{ percent(r.before_ms - r.after_ms, r.before_ms, 0) }}"),
        ("Now 288 tests passed.", "{{ tests(junit).passed }}"),
        ("The mean accuracy is 0.81.", "{{ round(mean(models, it.accuracy), 2) }}"),
        ("| Model | Latency (ms) |\n|-|-|\n| vit-l | 99 |", "{{ round(one(models, it.model == 'vit-l').latency_ms) }}"),
        ("Peak memory was 812 MB.", "{{ match(train, 'Peak memory: +(-?[0-9.]+) MB') }}"),
    ],
)
def test_the_first_candidate_is_the_source_and_builds_the_same_text(project, sentence, expected):
    post_with(project, f"{sentence}\n", r=RESULTS, models_csv=MODELS, junit_xml=JUNIT, train_log=LOG)
    asked = questions(project)
    assert asked[0].candidates[0].text == expected
    answer(project, *["y" for _ in asked])
    assert_holds(project)


@pytest.mark.parametrize(
    ("sentence", "receipt", "taken"),
    [
        ("We ran 12 seeds.", {"seeds": 12, "workers": 12}, "{{ r.seeds }}"),
        ("시드는 12개를 썼다.", {"seeds": 12, "workers": 12}, "{{ r.seeds }}"),
        ("It saw 18,253 things.", {"n": 18253}, "{{ thousands(r.n) }}"),
        ("The test accuracy is 0.91.", {"val": {"acc": 0.91}, "test": {"acc": 0.91}}, "{{ r.test.acc }}"),
        ("요청은 2000만 건이다.", {"requests": 20000000}, "{{ round(r.requests / 10000) }}"),
        ("요청은 5천만 건이다.", {"requests": 50000000}, "{{ round(r.requests / 10000000) }}"),
        ("요청은 2000만 건이다.", {"requests": 2000}, None),
        ("It has 25M parameters.", {"parameters": 25}, None),
        ("It has 2000 million parameters.", {"parameters": 2000}, None),
        ("메모리는 512기가다.", {"memory_mb": 512}, None),
        ("지연은 120마이크로초다.", {"latency_ms": 0.12}, "{{ round(r.latency_ms * 1000) }}"),
        ("Recall is 0.91%.", {"recall": 0.91}, None),
        ("Errors are at 5%.", {"errors": 5}, None),
        ("Coverage is 85%.", {"coverage": 85}, "{{ r.coverage }}"),
        ("비용은 1만 2천 원이다.", {"cost": 10000}, None),
        ("The build time is 1 min 30 s.", {"build_time": 1}, None),
        ("We ran 12 workers.", {"seeds": 12}, None),
        ("The seeds need 12 workers.", {"seeds": 12}, None),
        ("It saw 18,253 things.", {"n": 18253, "m": 18253}, None),
        ("It has 4096 cores.", {"batch": 4096}, None),
        ("The accuracy is 0.91.", {"val": {"acc": 0.91}, "test": {"acc": 0.91}}, None),
        ("The test accuracy is 0.91.", {"val": {"acc": 0.91}, "test": {"acc": 0.55}}, None),
        ("Start-up needs 1500 ms.", {"budget_ms": 1500}, None),
        ("리뷰는 2/2를 통과했다.", {"sources": {"ok": 2, "total": 2}}, None),
        ("It was fixed in version 2.4.1.", {"version": "2.4.1"}, None),
    ],
)
def test_yes_takes_a_source_only_if_the_words_or_the_digits_leave_no_doubt(project, sentence, receipt, taken):
    post_with(project, f"{sentence}\n", r=receipt)
    question = evicard.bind("post.md", project.path, yes=True).questions[0]
    assert any(candidate.matches for candidate in question.candidates)
    assert (question.candidates[0].text if question.answer else None) == taken
    assert (project.path / "cards/post.toml").exists() == bool(taken)


def test_a_miscount_is_pointed_out_and_stops_the_build_once_it_is_chosen(project):
    post_with(project, "We tried 5 tools.\n", r={"tools": ["a", "b", "c", "d"], "retries": 5})
    [question] = questions(project)
    assert [(one.text, one.gives, one.matches) for one in question.candidates] == [
        ("{{ count(r.tools) }}", "4", False),
        ("{{ r.retries }}", "5", True),
    ]
    assert not question.unambiguous
    assert "its source gives '4'" in answer(project, "y").notes[0].message
    assert project.run("build").code == 1
    assert_holds(project.edit("post.md", "5", "4"))


def test_a_count_with_no_source_is_held_against_the_lists_of_about_that_length(project):
    post_with(project, "It found 5 gadgets and 9 widgets.\n", r={"tools": ["a", "b", "c", "d"]})
    assert [[one.gives for one in question.candidates] for question in questions(project)] == [["4"], []]


def test_a_limit_is_no_near_miss_of_the_figure_that_it_limits(project):
    post_with(project, "재현율은 0.93으로 기준 0.9를 넘었다.\n", r={"recall": 0.93, "recall_threshold": 0.9})
    first = questions(project)[0].candidates[0]
    assert (first.text, first.require) == ("{{ r.recall }}", "{{ r.recall >= r.recall_threshold }}")


def test_a_figure_in_the_wrong_row_is_a_near_miss_of_its_own_row(project):
    post_with(project, "| Model | Accuracy |\n|-|-|\n| vit-b | 0.853 |\n", models_csv=MODELS)
    [question] = questions(project)
    assert (question.candidates[0].gives, question.unambiguous) == ("0.812", False)


def test_private_values_are_never_offered(project):
    private = {"pid": 48213, "password": 83749281, "env": {"LIMIT": 55123}, "users": [{"name": "kim", "age": 47.25}]}
    post = "It gave 48213 items, 83749281 items, 55123 items, 47.25 items and 61234 items.\n"
    post_with(project, post, r=private | {"items": 61234}, run_log="api_key: 83749281\npid 48213\n")
    offered = {
        question.figure: [one.text for one in question.candidates if one.matches] for question in questions(project)
    }
    assert offered == {"48213": [], "83749281": [], "55123": [], "47.25": [], "61234": ["{{ r.items }}"]}


def test_a_long_table_offers_its_summaries_and_the_rows_that_the_post_names_or_quotes(project):
    rows = "".join(f"case{n},{n}.125\n" for n in range(3000))
    post = "Of 3,000 cases, case77 has a score of 77.1. One has 1500.125.\n"
    post_with(project, post, cases_csv=f"name,score\n{rows}")
    assert [question.candidates[0].text for question in questions(project)] == [
        "{{ thousands(count(cases)) }}",
        "{{ round(one(cases, it.name == 'case77').score, 1) }}",
        "{{ one(cases, it.name == 'case1500').score }}",
    ]


def test_extreme_numbers_are_passed_over(project):
    receipt = '{"total": 1e308, "xs": [1e308, 1e308], "seeds": 12, "a_ms": 1e-300, "b_ms": 5}'
    post_with(project, f"We ran 12 seeds, 3x faster, for {'9' * 40} rows.\n", r=receipt)
    assert [len(question.candidates) for question in questions(project)] == [1, 0, 0]


def test_a_label_picks_among_runs_with_the_same_figure(project):
    for number in (1, 2, 3):
        project.write(f"receipts/attempts/{number}.json", {"score": 0.75})
    post_with(project, "## Attempt 2\n\nThe score was 0.75.\n\n## All\n\nIt took 3 attempts.\n")
    score, count = questions(project)
    assert score.candidates[0].sources == ("receipts/attempts/2.json /score",)
    assert count.candidates[0].text == "{{ count(attempts) }}"


def test_a_changed_receipt_stops_it_and_an_unreadable_one_is_noted(project):
    post_with(project, "We ran 12 seeds.\n", r={"seeds": 12}, broken="{")
    report = evicard.bind("post.md", project.path, dry_run=True)
    assert [note.path for note in report.notes] == ["receipts/broken.json"]
    assert project.write("receipts/r.json", {"seeds": 13}).run("bind", "post.md", "--yes").code == 3


def go_runs(**times):
    return "".join(f"Benchmark{name}-8 1000 {one} ns/op\n" for name, runs in times.items() for one in runs) + "PASS\n"


BEFORE = go_runs(Parse=[2080, 2150, 2110], Render=[490, 520, 500], Once=[900])
AFTER = go_runs(Parse=[1020, 1070, 1030], Render=[400, 410, 405], Once=[300])
NEW, OLD = (f"one(benchmarks({name}), it.name == 'BenchmarkParse-8')" for name in ("after", "before"))
ORDERS = "id,latency_us\n" + "".join(f"{n},{n * n}\n" for n in range(100))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Parsing is 2.03× faster.", f"round(speedup({NEW}, {OLD}).value, 2)"),
        ("Parse가 2.0배 빨라졌다.", f"round(speedup({NEW}, {OLD}).value, 1)"),
        ("Parsing is 103% faster.", f"percent(speedup({NEW}, {OLD}).value - 1, 1, 0)"),
        ("Parsing takes 51% less time.", f"percent({OLD}.mean - {NEW}.mean, {OLD}.mean, 0)"),
        ("Parsing takes 1040 ns.", f"{NEW}.mean"),
        ("Once is 3.0x faster.", "speed_ratio(one(benchmarks(after), it.name == 'BenchmarkOnce-8')"),
        ("Render is 2.6 times as fast as Parse.", f"it.name == 'BenchmarkRender-8'), {NEW}).value"),
        ("The geometric mean is 1.96× faster.", "geomean("),
        ("The p95 is 8,845 µs.", "quantile(orders, 0.95, it.latency_us)"),
        ("The p99.9 is 9781 µs.", "quantile(orders, 0.999, it.latency_us)"),
        ("Parse has a p90 of 1062 ns.", f"quantile({NEW}.samples, 0.9)"),
    ],
)
def test_a_speed_up_or_a_percentile_is_offered_first_and_builds_the_same_text(project, sentence, expected):
    post_with(project, f"{sentence}\n", before_txt=BEFORE, after_txt=AFTER, orders_csv=ORDERS)
    (asked,) = questions(project)
    assert expected in asked.candidates[0].text
    assert not (asked.unambiguous and "speed" in expected)
    answer(project, "y")
    project.ok("build")
    project.ok("check")
    assert project.read("post.md") == f"{sentence}\n"


def test_a_bound_speed_up_stops_the_build_when_the_runs_no_longer_show_it(project):
    post_with(project, "Parsing is 2.03× faster.\n", before_txt=BEFORE, after_txt=AFTER)
    answer(project, "y")
    project.ok("build")
    project.write("receipts/after.txt", go_runs(Parse=[1020, 2600, 1430])).ok("pin", "--update", "receipts")
    assert project.run("build", "--accept", "--format", "json").rules == {"contradiction"}


def test_a_percentile_that_was_copied_wrongly_is_a_near_miss(project):
    (asked,) = questions(post_with(project, "The p95 is 8800.5 µs.\n", orders_csv=ORDERS))
    assert (asked.candidates[0].gives, asked.candidates[0].matches) == ("8845.5", False)


def test_small_numbers_do_not_crowd_out_the_source_of_a_zero(project):
    drift = {f"drift_{index}": (index + 1) / 10000 for index in range(45)}
    post_with(project, "The drift was 0.0% there.\n", r={**drift, "saved_percent": 0})
    assert [one.text for one in questions(project)[0].candidates if one.matches] == ["{{ round(r.saved_percent, 1) }}"]
