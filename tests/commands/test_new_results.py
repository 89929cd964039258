"""A draft of plain data shows the result, and never a part as if it were the whole."""

import json
import re
import sys
import tempfile
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Project


def drafted(project, files, *options):
    """The one definition that `new` writes for these files, and the texts of its card."""
    for name, content in files.items():
        project.write(f"receipts/{name}", content)
    project.ok("new", *(f"receipts/{name}" for name in files), *options, "--build")
    [path] = (project.path / "cards").glob("*.toml")
    definition = path.read_text("utf-8")
    return tomllib.loads(definition) | {"text": definition}, " | ".join(project.texts(path.stem))


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def best_marks(card):
    return [line.split("best = ")[1][1:4] for line in card["text"].splitlines() if "best = " in line]


def board(size):
    settings = {"cases": 225, "year": 2026, "errors_seen": 3, "asks": 4, "timeouts": 1}
    return [settings | {"model": f"m{n}x", "pass_rate_1": n * 7 % 11, "pass_rate_2": n + 0.5} for n in range(size)]


def test_a_leaderboard_is_ranked_by_its_result_and_says_how_much_of_it_is_shown(project):
    card, text = drafted(project, {"board.json": board(30)})
    assert "pass_rate_2 · the highest 20 of 30 results | m29x | 29.5 | m28x" in text
    assert "The result is `pass_rate_2`" in card["text"]
    assert best_marks(card) == ["max"]


def test_a_short_table_is_whole_and_claims_no_share(project):
    assert " of " not in drafted(project, {"board.json": board(3)})[1]


@pytest.mark.parametrize(
    ("names", "measure", "marks"),
    [
        ("model", "accuracy", ["max"]),
        ("tool", "latency_ms", ["min"]),
        ("tool", "Requests/s", ["max"]),
        ("model", "error_rate", ["min"]),
        ("모델", "정확도", ["max"]),
        ("model", "score", []),
        ("model", "wobble", []),
        ("model", "accuracy_drop", []),
        ("tool", "Failures/s", []),
        ("task", "accuracy", []),
    ],
)
def test_a_best_is_marked_only_among_rivals_and_where_the_better_way_is_known(project, names, measure, marks):
    card, text = drafted(project, {"r.csv": csv(f"{names},{measure}", [("aa", 0.25), ("bb", 0.75)])})
    assert best_marks(card) == marks
    assert "0.25" in text


def test_the_receipt_may_state_which_way_is_better(project):
    rows = [{"model": "aa", "score": 1.5}, {"model": "bb", "score": 2.5}]
    card, _ = drafted(project, {"r.json": {"rows": rows, "higher_is_better": {"score": False}}})
    assert best_marks(card) == ["min"]


def test_repeated_runs_give_a_mean_with_its_interval(project):
    runs = [(tool, run, ms + run) for tool, ms in (("aa", 10), ("bb", 20)) for run in (1, 2, 3)]
    _, text = drafted(project, {"r.csv": csv("tool,run,time_ms", runs)})
    assert "12.0 | ± 2.5" in text
    assert "95% CI" in text


@pytest.mark.parametrize(
    ("column", "kinds"),
    [("benchmark", ("sort", "scan")), ("threads", (1, 8)), ("flavour", (3, 7)), ("command", ("x --a", "x --b"))],
)
def test_no_mean_is_taken_over_unlike_rows(project, column, kinds):
    times = dict(zip(kinds, (100, 900), strict=True))
    runs = [(tool, kind, times[kind] + noise) for tool in ("aa", "bb") for kind in kinds for noise in (-1.5, 0.5, 1)]
    _, text = drafted(project, {"r.csv": csv(f"tool,{column},duration", runs)})
    assert "100" in text
    assert "900" in text
    assert "500" not in text
    assert "--a" not in text


@pytest.mark.parametrize(("models", "shown"), [(["aa"], "25.0% | [8.8, 53.3]"), (["aa", "bb"], "bb | 50.0%")])
def test_a_record_for_each_question_gives_the_share_that_is_correct(project, models, shown):
    rows = [
        {"model": model, "prompt": f"hidden {n}", "correct": n % 4 <= at}
        for at, model in enumerate(models)
        for n in range(12)
    ]
    _, text = drafted(project, {"r.json": rows})
    assert shown in text
    assert "hidden" not in text


def test_a_column_of_several_metrics_has_no_best_and_no_mean(project):
    rows = [("aa", "acc", 0.5), ("aa", "loss", 3.5), ("bb", "acc", 0.75), ("bb", "loss", 2.5)]
    card, text = drafted(project, {"r.csv": csv("model,metric,value", rows)})
    assert "aa | 0.5 | 3.5" in text
    assert not best_marks(card)


def evaluation(shift, subtasks=30):
    def scores(acc):
        return {"acc": acc + shift, "acc_stderr": 0.0123456}

    results = {f"exam_part{n}": scores(0.125) for n in range(subtasks)} | {"exam": scores(0.25), "quiz": scores(0.5)}
    return {"results": results | {"bias": {"skew": 3.5}}, "config": {"batch_size": 16}}


def test_subtasks_give_way_to_tasks_and_each_value_has_its_error(project):
    _, text = drafted(project, {"eval.json": evaluation(0)})
    assert "2 of 33 results, without exam_*" in text
    assert "quiz | 0.500 | ± 0.012" in text


def test_an_error_that_is_not_available_leaves_the_value(project):
    results = {"aa": {"acc,none": 0.5, "acc_stderr,none": "N/A"}, "bb": {"acc,none": 0.25, "acc_stderr,none": 0.125}}
    assert "aa | 0.5 | bb | 0.250 | ± 0.125" in drafted(project, {"eval.json": {"results": results}})[1]


def test_a_lone_figure_is_paired_with_its_deviation(project):
    assert "12.5 | ± 1.5" in drafted(project, {"r.json": {"time_mean": 12.5, "time_std": 1.5}})[1]


def test_several_evaluations_give_models_by_tasks_in_order_of_size(project):
    card, text = drafted(project, {"12b_final.json": evaluation(0.25), "70m_final.json": evaluation(0)})
    assert "70m | 12b" in text
    assert "0.500 | ± 0.012 | 0.750 | ± 0.012" in text
    assert best_marks(card) == ["max"]


def test_a_task_that_one_file_lacks_is_a_gap(project):
    assert "GAP" in drafted(project, {"aa.json": evaluation(0, 1), "bb.json": evaluation(0.25, 0)})[1]


def test_files_of_runs_are_compared_by_their_means(project):
    def runs(base):
        return csv("benchmark,seconds", [(name, base + run) for name in ("sort", "scan") for run in (1, 2, 3)])

    assert "12.0 | ± 2.5 | 22.0 | ± 2.5" in drafted(project, {"aa.csv": runs(10), "bb.csv": runs(20)})[1]


@pytest.mark.parametrize(("field", "marks"), [("model", ["max"]), ("task", [])])
def test_files_of_single_figures_get_a_row_each(project, field, marks):
    files = {f"{at}.json": {field: name, "accuracy": at / 4} for at, name in enumerate(("aa", "bb"), 1)}
    card, text = drafted(project, files)
    assert "aa | 0.25 | bb | 0.5" in text
    assert best_marks(card) == marks


def test_files_whose_names_end_in_the_word_file_are_labelled(project):
    files = {f"{name}-file.csv": csv("task,accuracy", [(f"{name}x", 0.25), (f"{name}y", 0.5)]) for name in ("aa", "bb")}
    assert "aa · aax | 0.25" in drafted(project, files)[1]


def test_files_that_measure_different_tasks_are_listed_with_every_subset(project):
    def task(name, subsets):
        return {"task_name": name, "scores": {"test": [{"subset": each, "main_score": 0.5} for each in subsets]}}

    _, text = drafted(project, {"1.json": task("Pairs", ["de", "fr"]), "2.json": task("Topics", ["all"])})
    assert "Pairs · de | 0.5 | Pairs · fr | 0.5 | Topics | 0.5" in text


@pytest.mark.parametrize(
    ("other", "options"),
    [({"accuracy": 0.5}, ["--separate"]), ({"accuracy": 0.5, "status": "fail"}, []), ({"n": 1}, [])],
)
def test_files_keep_a_card_each_if_asked_or_judged_or_unlike(project, other, options):
    project.write("receipts/a.json", {"accuracy": 0.25}).write("receipts/b.json", other)
    project.ok("new", "receipts/a.json", "receipts/b.json", *options)
    assert "2 cards" in project.ok("build").stdout


def test_one_row_of_a_nested_board_is_not_taken_for_the_whole(project):
    models = {name: {"size": 7, "pass@1": {"easy": n + 0.5, "hard": n}} for n, name in enumerate(("aa", "bb", "cc"))}
    _, text = drafted(project, {"r.json": models})
    assert all(name in text for name in models)


def test_each_split_is_shown_under_its_name(project):
    scores = {
        split: [{"subset": "de", "f1": f1}, {"subset": "fr", "f1": 0.5}]
        for split, f1 in (("dev", 0.25), ("test", 0.75))
    }
    _, text = drafted(project, {"r.json": {"scores": scores}})
    assert "Dev · f1 | de | 0.25" in text
    assert "Test · f1 | de | 0.75" in text


def log(last=0.5):
    records = []
    for step in range(1, 7):
        records.append({"step": step, "loss": last if step == 6 else 7 - step, "learning_rate": 0.1 / step})
        records += [{"step": step, "eval_loss": 8.5 - step, "eval_runtime": step}] * (step % 2 == 0)
    return records


def as_csv(records):
    keys = list(dict.fromkeys(key for record in records for key in record))
    return csv(",".join(keys), [[record.get(key, "") for key in keys] for record in records])


@pytest.mark.parametrize("files", [{"r.json": {"log_history": log(), "max_steps": 6}}, {"r.csv": as_csv(log())}])
def test_a_log_gives_unbroken_curves_of_both_losses(project, files):
    card, text = drafted(project, files)
    assert [block["type"] for block in card["block"]] == ["line"]
    assert "loss | 0.5 | eval_loss | 2.5" in text.replace(" | last number, at 6", "")
    assert "GAP" not in project.read("cards/r.evidence.json")


@pytest.mark.parametrize("files", [{"r.json": log(float("nan"))}, {"r.csv": "step,loss\n1,3\n2,2\n3,1\n4,nan\n"}])
def test_a_loss_that_diverged_does_not_end_on_its_last_good_value(project, files):
    assert "loss | GAP" in drafted(project, files)[1]


def test_a_sparse_curve_says_from_which_step_its_last_number_is(project):
    rows = "step,loss,val_loss\n1,3,4\n2,2.5,\n3,2,1.1\n4,1.5,\n5,1,NaN\n"
    assert "val_loss | 1.1 | last number, at 3" in drafted(project, {"r.csv": rows})[1]


def test_false_in_a_table_is_a_verdict_only_under_a_key_that_judges(project):
    project.write("r.csv", "name,use_cache,ok\na,False,true\nb,true,FALSE\n")
    assert json.loads(project.ok("show", "r.csv", "map(verdicts(r), it.key)").stdout) == ["#2 · ok", "#1 · ok"]


def test_lists_of_one_length_are_curves(project):
    card, text = drafted(
        project, {"r.json": {"loss": [3, 2, 1.5], "val_loss": [4, 3, 2.5], "accuracy": [0.1, 0.2, 0.3]}}
    )
    assert [len(block["items"]) for block in card["block"]] == [2, 1]
    assert "val_loss | 2.5" in text


def test_the_runs_of_a_log_are_curves_of_their_own(project):
    rows = [(name, epoch, start - epoch) for name, start in (("aa", 9), ("bb", 19)) for epoch in range(4)]
    assert "aa | 6 | bb | 16" in drafted(project, {"r.csv": csv("model,epoch,loss", rows)})[1]


def test_names_measured_at_many_times_are_curves_and_no_repeats(project):
    rows = [(f"2026-01-{day + 10}", f"b{n}x", day + n + 0.5) for day in range(9) for n in range(10)]
    card, text = drafted(project, {"r.csv": csv("date,benchmark,seconds", rows)})
    assert "the first 8 of 10 curves" in text
    assert "mean" not in card["text"]


def test_each_split_keeps_its_name_where_measures_are_left_out(project):
    more = {"bleu": 0.5, "chrf": 0.5}

    def split(f1):
        return [{"subset": "de", "f1": f1, "recall": 0.5, "precision": 0.5, "auc": 0.5, "mcc": 0.5} | more]

    card, _ = drafted(project, {"r.json": {"dev": split(0.25), "test": split(0.75)}})
    assert [block.get("title") for block in card["block"]] == ["Dev", "Test", None]


def test_several_logs_share_their_charts(project):
    assert "aa | 0.25 | bb | 0.75" in drafted(project, {"aa.json": log(0.25), "bb.json": log(0.75)})[1]


def test_a_log_along_a_raw_clock_starts_at_zero(project):
    _, text = drafted(project, {"r.csv": csv("timestamp,rps", [(1756100528 + n, n * n % 7) for n in range(9)])})
    assert "timestamp, from the first record" in text
    assert "1756" not in text.replace(",", "")


@pytest.mark.parametrize(("wobble", "result"), [(lambda n: 90 - n, "wobble"), (lambda n: n * 7 % 10, "accuracy")])
def test_the_field_that_the_rows_are_sorted_by_is_the_result(project, wobble, result):
    rows = [(f"m{n}x", (n * 3 % 10) / 10, wobble(n) + 0.5) for n in range(10)]
    assert f"The result is `{result}`" in drafted(project, {"r.csv": csv("model,accuracy,wobble", rows)})[0]["text"]


@pytest.mark.parametrize(("tasks", "is_cut"), [("abcdefg", True), ("abc", False)])
def test_a_card_says_that_measures_were_left_out(project, tasks, is_cut):
    rows = [{"model": name} | {f"t{task}": n + 0.5 for task in tasks} for n, name in enumerate(("aa", "bb"))]
    assert ("more measures" in drafted(project, {"r.json": rows})[1]) is is_cut


def test_a_row_that_may_be_a_total_is_settled_before_drafting(project):
    table = {"r.csv": "tool,seconds\naa,1.5\nTotal,9.25\nbb,2.5\n"}
    assert "--total" in project.write("receipts/r.csv", table["r.csv"]).run("new", "receipts/r.csv").output
    assert "9.25" not in drafted(project, table, "--total", "Total")[1]


UNCLEAR = csv("name,flavour,foo,bar", [("aa", "mild", 1.5, 7.25), ("bb", "hot", 2.5, 8.25)])


def test_where_no_name_tells_the_candidates_are_listed(project):
    card, text = drafted(project, {"r.csv": UNCLEAR})
    assert "`foo`, `bar`. Choose with --value" in card["text"]
    assert "--by: `flavour`" in card["text"]
    assert "aa | 1.5 | 7.25" in text


def test_value_and_by_choose_the_fields(project):
    assert (
        "bar | mild | 7.25 | hot | 8.25" in drafted(project, {"r.csv": UNCLEAR}, "--value", "bar", "--by", "flavour")[1]
    )


@pytest.mark.parametrize("option", ["--value", "--by"])
def test_a_field_that_is_not_there_is_refused_with_those_that_are(project, option):
    before = project.write("receipts/r.csv", UNCLEAR).snapshot()
    result = project.run("new", "receipts/r.csv", option, "baz")
    assert result.code == 2
    assert "`foo`, `bar`" in result.output
    assert project.snapshot() == before


def test_a_table_without_a_header_can_be_drafted(project):
    card, text = drafted(project, {"r.csv": "aa,1.5\nbb,2.5\ncc,3.5\n"}, "--no-header")
    assert card["receipts"]["r"]["header"] is False
    assert "aa | 1.5" in text


@pytest.mark.parametrize(("kind", "is_shown"), [("GET", True), ("file", False)])
def test_a_path_is_a_name_only_as_the_route_of_a_request(project, kind, is_shown):
    _, text = drafted(project, {"r.csv": csv("Type,Name,Latency", [(kind, "/cart", 1.5), (kind, "/pay", 2.5)])})
    assert ("/cart" in text) is is_shown


def test_a_total_row_is_no_rival(project):
    _, text = drafted(project, {"r.csv": "tool,seconds\naa,1.5\nbb,2.25\ncc,4\nTotal,7.75\n"})
    assert "7.75" not in text
    assert "2.25" in text


NAME_KEYS = ["model", "task", "name", "metric", "unit"]
MEASURE_KEYS = ["acc", "acc_stderr", "loss", "time_ms", "mean", "std", "cost", "95%"]
KEYS = st.sampled_from([*NAME_KEYS, *MEASURE_KEYS, "step", "seed", "size", "it's", "status", "date", "x"])
NUMBERS = st.sampled_from([0, 1, 2, 3, 0.5, 0.123456789, -4.5, 1e-7, 12345678])
NAMES = st.sampled_from(["aa", "bb", "cc", "ms"])
ODD = st.sampled_from([None, "N/A", "1.2 s", "85%", "ok", True, "2026-01-02", [1, 2], {"acc": 1}, ""])


@st.composite
def tables(draw):
    keys = draw(st.lists(KEYS, min_size=1, max_size=5, unique=True))
    kinds = {key: NAMES if key in NAME_KEYS else NUMBERS for key in keys}
    kinds |= dict.fromkeys(
        draw(st.lists(st.sampled_from(keys), max_size=1)), draw(st.sampled_from([ODD, NUMBERS | ODD]))
    )
    optional = {key: kinds.pop(key) for key in draw(st.lists(st.sampled_from(keys), max_size=1))}
    files = draw(
        st.lists(
            st.lists(st.fixed_dictionaries(kinds, optional=optional), min_size=1, max_size=8), min_size=1, max_size=2
        )
    )
    if "step" in kinds and draw(st.booleans()):
        files = [[row | {"step": at} for at, row in enumerate(rows)] for rows in files]
    if draw(st.booleans()):
        return [{"results": {f"t{at}": row for at, row in enumerate(rows)}} for rows in files]
    return files


@settings(max_examples=settings().max_examples // 2)
@given(tables())
def test_any_table_gives_a_draft_that_builds(files):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        names = [f"receipts/{name}.json" for name in ("aa", "bb")[: len(files)]]
        for name, data in zip(names, files, strict=True):
            project.write(name, json.dumps(data))
        project.ok("new", *names, "--build")


def two_tasks(acc):
    return {"results": {"law": {"acc": acc}, "math": {"acc": acc / 2}}, "seconds": 12}


@pytest.mark.parametrize("layout", ["{}.json", "{}/metrics.json"])
def test_a_folder_of_results_gives_what_its_files_give(project, layout):
    paths = [f"receipts/evals/{layout.format(name)}" for name in ("large", "small")]
    for path, acc in zip(paths, (0.8, 0.4), strict=True):
        project.write(path, two_tasks(acc))
    project.write("receipts/evals/README.md", "Notes\n").write("receipts/evals/small/plot.png", b"\x89PNG\0")
    drafts = []
    for named in (["receipts/evals"], paths):
        project.ok("new", *named)
        [path] = (project.path / "cards").glob("*.toml")
        drafts.append(path.read_text("utf-8"))
        path.unlink()
    assert drafts[0] == drafts[1]
    assert "lineage" not in drafts[0]


@pytest.mark.parametrize(("whole", "figures"), [({}, []), ({"accuracy": 0.61}, ["0.61"])])
def test_a_lineage_never_takes_a_row_of_a_table_for_its_figure(project, whole, figures):
    project.write("receipts/tries/first.json", two_tasks(0.84) | {"verdict": "PASS"} | whole)
    project.ok("new", "receipts/tries", "--build")
    assert re.findall(r"0\.\d+|\b12\b", " ".join(project.texts("tries")).partition("DATA-DERIVED")[0]) == figures


def test_files_of_one_shape_are_found_among_others_and_namesakes_get_a_card_each(project):
    files = {"eval-a.json": two_tasks(0.8), "eval-b.json": two_tasks(0.4), "x.json": {"n": 1}, "x.csv": "a,b\nc,1\n"}
    for name, content in files.items():
        project.write(f"receipts/{name}", content)
    project.ok("new", *(f"receipts/{name}" for name in files), "--build")
    assert sorted(path.stem for path in (project.path / "cards").glob("*.toml")) == ["eval", "x-csv", "x-json"]


HEADER, ROWS = ["model", "accuracy", "latency_ms"], [["small", 0.5, 4.5], ["large", 0.75, 30.5]]


@pytest.mark.parametrize(
    "table",
    [
        [dict(zip(HEADER, row, strict=True)) for row in ROWS],
        [dict(zip(HEADER, map(str, row), strict=True)) for row in ROWS],
        [HEADER, *ROWS],
        {"results": [HEADER, *ROWS]},
        {"columns": HEADER, "index": [0, 1], "data": ROWS},
        dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True)),
    ],
)
def test_a_table_gives_one_card_however_it_is_written(project, table):
    assert "large | 0.75 | 30.5 | small | 0.5 | 4.5" in drafted(project, {"r.json": table})[1]


def test_lists_under_a_header_are_read_by_name_in_the_next_run(project):
    drafted(project, {"r.json": [HEADER, *ROWS]})
    project.write("receipts/r.json", [row[::-1] for row in (HEADER, *ROWS)])
    project.ok("pin", "--update", "receipts/r.json")
    project.ok("build")
    assert "large | 0.75 | 30.5" in " | ".join(project.texts("r"))
    project.write("receipts/r.json", [HEADER, ["short", 0.5]])
    assert "one for each name" in project.run("pin", "--update", "receipts/r.json").output + project.run("build").output


@pytest.mark.parametrize("spelt", [float, str])
def test_a_placeholder_among_figures_is_no_result_and_hides_none(project, spelt):
    rows = [{"tool": "aa", "rps": spelt(9.5)}, {"tool": "bb", "rps": "N/A"}, {"tool": "cc", "rps": spelt(10.5)}]
    assert "2 of 3 results | cc | 10.5 | aa | 9.5" in drafted(project, {"r.json": rows})[1]


def test_levels_that_only_some_tools_have_are_never_averaged(project):
    rows = [("plain", "", 0.5), *(("deep", level, level + 0.25) for level in (1, 5, 9))]
    _, text = drafted(project, {"r.csv": csv("codec,level,seconds", rows)})
    assert "plain | 0.5" in text
    assert "deep · level 9 | 9.25" in text


@pytest.mark.parametrize("step", ["time/total_timesteps", "frames"])
def test_rows_along_a_rising_count_are_a_curve_and_no_repeats(project, step):
    card, _ = drafted(project, {"r.csv": csv(f"{step},reward", [(n * 2048, n * n % 7 + 0.5) for n in range(1, 40)])})
    assert [block["type"] for block in card["block"]] == ["line"]


@pytest.mark.parametrize(("measures", "is_shown"), [("Throughput,Error %", True), ("seconds,cost", False)])
def test_a_path_names_a_row_only_in_a_load_test(project, measures, is_shown):
    _, text = drafted(project, {"r.csv": csv(f"Label,{measures}", [("/cart", 1.5, 2), ("/pay", 2.5, 3)])})
    assert ("/cart" in text) is is_shown


def test_lists_without_names_are_numbered(project):
    assert "#2 | 3.5 | GAP" in drafted(project, {"r.json": {"result": [[1.5, 2.5], [3.5, None]]}})[1]


@pytest.mark.parametrize(
    ("header", "offer"),
    [
        ("model,alpha,beta", "--value may be `alpha`, `beta`; --by may be `model`"),
        ("comment,seconds,cost", "--value may be `seconds`, `cost`; --by may be `comment`"),
        ("model,accuracy,cost", None),
    ],
)
def test_the_terminal_lists_the_choices_where_the_draft_cannot_tell(project, header, offer):
    project.write("receipts/r.csv", csv(header, [("aa", 0.5, 1.5), ("bb", 0.25, 2.5)]))
    output = project.ok("new", "receipts/r.csv").output
    assert offer in output if offer else "--value" not in output


@pytest.mark.parametrize(
    ("key", "is_shown"), [("Database", True), ("tier", True), ("customer", False), ("host", False)]
)
def test_the_names_of_a_full_grid_are_shown_unless_their_key_is_private(project, key, is_shown):
    rows = [(query, name, len(query + name) + 0.5) for query in ("Point lookup", "Scan") for name in ("Ash", "Birch")]
    assert ("Birch" in drafted(project, {"r.csv": csv(f"Query,{key},p50_ms", rows)})[1]) is is_shown


def test_no_best_is_marked_among_results_that_the_card_cannot_tell_apart(project):
    rows = [
        (model, prompt, len(prompt) + run) for model in ("aa", "bb") for prompt in ("hi", "hello") for run in (0, 1)
    ]
    card, text = drafted(project, {"r.csv": csv("model,prompt,latency_ms", rows)})
    assert best_marks(card) == []
    assert "differ in a field that is not shown" in text


def test_an_ablation_is_not_averaged_and_a_flag_does_not_hide_its_result(project):
    rows = [("aa", 0.7, "false", 0.5), *(("bb", alpha, "false", alpha / 2) for alpha in (0.3, 0.7, 0.9))]
    rows.append(("cc", 0.7, "true", 0.75))
    _, text = drafted(project, {"r.csv": csv("model,alpha,distilled,accuracy", rows)})
    assert "±" not in text
    assert {"0.15", "0.35", "0.45"} <= {*text.split(" | ")}


def test_many_latencies_lead_with_the_median_and_the_tail(project):
    _, text = drafted(project, {"runs.csv": csv("latency_ms", [[n * 37 % 101 + 1] for n in range(202)])})
    assert text.index("median") < text.index("p99") < text.index("mean")
    assert "51.0 | ms | 100.0 | ms" in text


@pytest.mark.parametrize("names", ["abc", "aabbcc"])
def test_a_key_and_a_unit_column_that_disagree_give_no_unit(project, names):
    rows = [[name * 3, n + 1.5, "s"] for n, name in enumerate(names)]
    card, _ = drafted(project, {"runs.csv": csv("tool,time_ms,unit", rows)})
    assert "names one unit, and the rows name another" in card["text"]
    assert "unit = " not in card["text"]


@pytest.mark.parametrize("form", ['{"size": %d}', '[{"name": "index.js", "size": %d}]'])
def test_a_lineage_shows_the_figure_that_its_attempts_printed(project, form):
    def attempt(output):
        project.write("out.txt", output)
        project.ok("capture", "shrink", "--next", "--", sys.executable, "-c", "print(open('out.txt').read())")

    for output in (form % 129, "[crashed]", form % 108):
        attempt(output)
    project.ok("new", "receipts/shrink", "--build")
    assert [text for text in project.texts("shrink") if "Size" in text] == ["Size 129", "Size 108"]
