"""A draft builds as it is, and says what its receipt says."""

import hashlib
import json
import sys
import tempfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reports.reading import CORPUS, ENTRIES
from support import Project


def drafted(project, name, content=None):
    """The card's text, after `new` and `build`."""
    if content is not None:
        project.write(f"receipts/{name}", content)
    project.ok("new", f"receipts/{name}")
    project.ok("build")
    return project.texts(name.rpartition(".")[0] or name)


def test_every_readable_sample_gives_a_card_with_its_verdict(project):
    readable = [
        e for e in ENTRIES if (CORPUS / e["file"]).exists() and not e["expect"].keys() & {"unreadable", "ambiguous"}
    ]
    names = {entry["file"].replace("/", "-"): entry for entry in readable}
    for name, entry in names.items():
        project.write(f"receipts/{name}", (CORPUS / entry["file"]).read_bytes())
    project.ok("new", "--separate", *(f"receipts/{name}" for name in names))
    project.ok("build")
    for name, entry in names.items():
        values = project.values(name.rpartition(".")[0])
        if "verdict" in entry["expect"]:
            assert (values["verdict"], values["values.total"]) == (
                entry["expect"]["verdict"],
                str(entry["expect"]["total"]),
            )


def test_an_incomplete_scan_does_not_show_zero_findings(project):
    texts = drafted(project, "scan.sarif", (CORPUS / "sarif/bandit-syntax-error.sarif").read_bytes())
    assert "incomplete" in texts
    assert not {"0", "PASS"} & {*texts}
    assert {"0", "PASS"} <= {*drafted(project, "clean.sarif", (CORPUS / "sarif/bandit-clean.sarif").read_bytes())}


def copying(project, source, exit, *options, name="run", to="report.xml"):
    script = "import shutil, sys; shutil.copy(sys.argv[1], sys.argv[2]); sys.exit(int(sys.argv[3]))"
    project.ok("capture", name, "--attach", to, *options, "--", sys.executable, "-c", script, CORPUS / source, to, exit)


def test_a_card_says_why_a_green_report_fails(project):
    copying(project, "junit/jest-load-error.xml", 1)
    assert {"FAIL", "exit 1 although no test failed"} <= {*drafted(project, "run.json")}


def test_a_draft_follows_its_capture_from_red_to_green_to_a_crash(project):
    copying(project, "junit/pytest-mixed.xml", 1)
    assert "test_wrong_0" in drafted(project, "run.json")
    for source, verdict, total in [("junit/pytest-green.xml", "PASS", "12"), ("junit/absent.xml", "FAIL", "GAP")]:
        copying(project, source, 0, "--update")
        project.ok("build")
        assert (project.values("run")["verdict"], project.values("run")["values.total"]) == (verdict, total)


@pytest.mark.parametrize("source", ["coverage-json/branch.json", "json/ruff-findings.json", "hyperfine/scan.json"])
def test_a_draft_still_builds_when_a_later_run_leaves_no_report(project, source):
    copying(project, source, 0, to="report.json")
    drafted(project, "run.json")
    copying(project, "absent.json", 0, "--update", to="report.json")
    project.ok("build")
    assert project.values("run")["verdict"] == "FAIL"


def test_a_captured_benchmark_whose_command_failed_is_not_a_pass(project):
    copying(project, "hyperfine/failing-command.json", 0, to="times.json")
    assert "PASS" not in drafted(project, "run.json")


def test_a_scripts_own_results_are_shown_beside_its_exit_code(project):
    copying(project, "json/metrics-nan.json", 0, to="metrics.json")
    assert {"PASS", "Exit code", "0.75"} <= {*drafted(project, "run.json")}


def test_json_lines_under_the_name_of_json_get_their_format(project):
    assert "7/11" in drafted(project, "go.json", (CORPUS / "go-test/mixed.jsonl").read_bytes())


def test_private_and_undrawable_fields_are_left_out(project):
    private = {"pid": 17410, "log": "/home/mina/run.log", "hostname": "mina-laptop", "session": {"id": "a1b2c3d4e5"}}
    private |= {"author": "mina@corp.example", "server": "10.0.174.10", "사용자": "mina"}
    text = " ".join(
        drafted(project, "run.json", private | {"model": "서울", "task": "漢字", "rows": [private | {"n": 7}]})
    )
    assert "서울" in text
    assert not [word for word in ("17410", "174.10", "mina", "a1b2c3", "漢") if word in text]


def test_odd_keys_are_read_and_never_typed(project):
    keys = ["top 5", "val/loss", "it's", "{{ x }}", "PASS", "items", "정확도", "if", "a\\b", "99개"]
    texts = drafted(project, "결과 7.json", {key: 101 + index for index, key in enumerate(keys)})
    assert {"top 5", "99개", "결과 7", *map(str, range(101, 111))} <= {*texts}
    assert "literals" not in project.read("cards/결과 7.toml")


def test_a_figure_gets_a_name_that_a_post_can_cite(project):
    drafted(project, "eval.json", {"정확도": 0.5, "val": {"top-k": 3}, "count": 4, "r": 5, "title": 6})
    named = {key: text for key, text in project.values("eval").items() if key.startswith("values.")}
    assert named == {"values.정확도": "0.5", "values.val_top_k": "3", "values.count": "4"}


@pytest.mark.parametrize(("name", "passes"), [("results.json", False), ("ruff.json", True)])
def test_an_empty_list_is_a_clean_scan_only_under_a_linters_name(project, name, passes):
    assert ("PASS" in drafted(project, name, [])) is passes


def test_a_log_becomes_a_chart(project):
    drafted(project, "log.csv", "step,loss\n" + "".join(f"{step},0.{99 - step}\n" for step in range(40)))
    assert 'type = "line"' in project.read("cards/log.toml")


def test_a_failure_beyond_the_rows_shown_is_not_hidden(project):
    assert "FAIL" in drafted(project, "checks.json", [{"name": "a", "status": "ok"}] * 30 + [{"status": "failed"}])


def test_a_folder_becomes_a_chained_lineage(project):
    before = None
    for number, verdict in ((9, "FAIL"), (10, "PASS")):
        record = json.dumps({"attempt": number, "verdict": verdict, "review": {"status": verdict}, "after": before})
        project.write(f"receipts/tries/{number}.json", record)
        before = hashlib.sha256(record.encode()).hexdigest()
    texts = drafted(project, "tries")
    assert texts.index("Attempt 9") < texts.index("Attempt 10")
    assert project.values("tries")["verdict"] == "PASS"
    assert "chain(" in project.read("cards/tries.toml")


def test_a_folder_of_captures_keeps_the_one_that_crashed(project):
    copying(project, "junit/absent.xml", 0, name="tries/1")
    copying(project, "junit/pytest-green.xml", 0, name="tries/2")
    assert {"FAIL", "PASS", "12/12 tests"} <= {*drafted(project, "tries")}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda project: project.write("cards/a.toml", "mine"), 2),
        (lambda project: project.write("receipts/a.json", "{"), 3),
        (lambda project: project.ok("pin") and project.write("receipts/a.json", {"n": 2}), 3),
    ],
    ids=["definition exists", "unreadable", "differs from its pin"],
)
def test_a_refusal_and_a_dry_run_change_nothing(project, change, code):
    before = project.write("receipts/a.json", {"n": 1}).write("receipts/b.json", {"n": 1}).snapshot()
    assert "would write cards/a.toml" in project.ok("new", "--dry-run", "receipts/a.json").stdout
    assert project.snapshot() == before
    change(project)
    before = project.snapshot()
    assert (project.run("new", "receipts/b.json", "receipts/a.json").code, project.snapshot()) == (code, before)


KEYS = st.sampled_from(["verdict", "ok", "step", "attempt", "summary", "date", "pid", "id", "", "3", "a b"]) | st.text(
    max_size=4
)
WORDS = st.sampled_from(["PASS", "fail", "skipped", "maybe", "2026-01-02", "/home/a/b", " "])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=6)
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner, max_size=5))
RECORDS = st.lists(st.dictionaries(KEYS, DATA, max_size=4), min_size=1, max_size=4)


@settings(max_examples=settings().max_examples // 4)
@given(DATA, RECORDS)
@example(None, [{"verdict": []}, {"verdict": {"ok": False}}] * 30)
def test_any_data_gives_a_draft_that_builds(data, records):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder).write("receipts/data.json", json.dumps(data)).write("receipts/rows.json", records)
        for number, record in enumerate(records):
            project.write(f"receipts/tries/{number}.json", record)
        project.ok("new", "receipts/data.json", "receipts/rows.json", "receipts/tries")
        assert "3 cards" in project.ok("build").stdout


def published(project, card):
    return project.read(f"cards/{card}.svg") + project.read(f"cards/{card}.evidence.json")


HIDDEN = [
    {"config": {"db_pass": "Hidden9x", "retries": 7319}},
    {"pwd": "Hidden9y", "dsn": "Server=db;Uid=sa;Pwd=Hidden9w;", "db_pass": 73190, "port": 7319},
    {"anything": "hidden", "message": "log in with hidden", "cmd": "tool -phidden", "argv": ["tool", "hidden"]},
    {"host_name": "hidden", "node": "hidden", "ran_on": "hidden-3", "servers": [{"name": "hidden", "load": 7319}]},
    {"model": "hidden.corp.example", "task": "tool --pw hidden", "dataset": "hidden-laptop"},
    {"hostname": "hidden7", "benchmark": "sort on hidden7"},
    {"hidden.internal": 7319, "latency": {"hidden.example.com": "ok"}},
    {"tags": ["hidden"], "env": {"MODE": "hidden", "N": 7319}},
]


@pytest.mark.parametrize("fields", HIDDEN)
def test_a_draft_shows_results_and_nothing_that_it_does_not_know(project, fields):
    record = {"name": "alpha", "score": 0.95, "took": "1.2 s", "lint": "pass", **fields}
    project.write("receipts/tries/1.json", record)
    assert {"0.95", "1.2 s", "pass"} <= {*map(str.lower, drafted(project, "one.json", record))}
    assert {"alpha", "0.95"} <= {*drafted(project, "rows.json", [record])}
    assert "0.95" in " ".join(drafted(project, "tries"))
    for card in ("one", "rows", "tries"):
        assert "hidden" not in published(project, card).lower()
        assert "7319" not in " ".join(project.texts(card))


def test_the_first_column_names_the_rows_unless_it_is_private(project):
    assert {"서울", "9.4"} <= {*drafted(project, "a.csv", "도시,인구\n서울,9.4\n")}
    assert "zeus" not in drafted(project, "b.csv", "machine,ms\nzeus,9.4\n")
    assert "gpu-box-3" not in drafted(project, "c.csv", "where,ms\ngpu-box-3,9.4\n")
    assert "gpt-4o" in drafted(project, "d.csv", "model,ms\ngpt-4o,9.4\n")


def test_a_draft_shows_no_command_line(project):
    project.ok("capture", "run", "--", sys.executable, "-c", "pass", "--unheard-of", "hidden")
    assert "Exit code" in drafted(project, "run.json")
    commands = ["A=hidden /opt/mysql -phidden", "python fast.py hidden", "sleep 0.5"]
    timings = {"results": [{"command": command, "mean": 1} for command in commands]}
    assert {"mysql", "python fast.py", "sleep 0.5"} <= {*drafted(project, "times.json", timings)}
    assert "hidden" not in published(project, "run") + published(project, "times")


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ({"lint": "pass", "unit": "pass"}, {"security": "fail"}),
        ({"score": 1}, {"security": {"ok": False}}),
        ({"checks": {"lint": "pass"}}, {"checks": {"lint": "pass", "security": "FAIL"}}),
        ({"rows": [{"name": "a", "lint": "ok"}]}, {"rows": [{"name": "a", "lint": "ok", "security": "fail"}]}),
    ],
)
def test_a_verdict_that_is_added_later_is_shown(project, before, added):
    project.write("receipts/tries/1.json", before)
    assert "security" not in " ".join(drafted(project, "gates.json", before) + drafted(project, "tries"))
    project.write("receipts/gates.json", before | added).write("receipts/tries/2.json", before | added)
    project.ok("pin", "--update", "receipts")
    project.ok("build")
    for card in ("gates", "tries"):
        text = " ".join(project.texts(card)).lower()
        assert "security" in text
        assert "fail" in text


@pytest.mark.parametrize(("security", "verdict"), [("fail", None), ("pass", "pass")])
def test_a_draft_puts_no_pass_above_a_failure(project, security, verdict):
    record = {"status": "pass", "security": security, "config": {"log_level": "error"}}
    assert "error" not in drafted(project, "gates.json", record)
    assert project.values("gates").get("verdict") == verdict


@pytest.mark.parametrize(("security", "verdict"), [("fail", "FAIL"), ("pass", "PASS")])
def test_a_script_that_exits_with_zero_passes_only_if_its_checks_did(project, security, verdict):
    project.write("source.json", {"security": security})
    copying(project, project.path / "source.json", 0, to="checks.json")
    drafted(project, "run.json")
    assert project.values("run")["verdict"] == verdict


def test_a_table_shows_its_measurements_before_its_constants(project):
    constants = {f"setting_{letter}": 1 for letter in "abcdef"}
    rows = [{**constants, "benchmark": name, "primary": {"score": score}} for name, score in (("a", 1.5), ("b", 2.5))]
    assert {"a", "1.5", "b", "2.5"} <= {*drafted(project, "bench.json", rows)}


def test_a_test_with_no_known_result_gets_a_tile(project):
    def report(status):
        tests = [{"name": "a", "status": "passed", "duration": 1}, {"name": "b", "status": status, "duration": 1}]
        return {"results": {"summary": {"tests": 2}, "tests": tests}}

    assert "Result unknown" not in drafted(project, "run.json", report("passed"))
    project.write("receipts/run.json", report("other")).ok("pin", "--update", "receipts")
    project.ok("build")
    assert "Result unknown" in project.texts("run")
    assert project.values("run")["values.unknown"] == "1"


def test_a_bare_host_name_is_left_out_only_where_the_receipt_calls_it_one(project):
    assert "zeus" in drafted(project, "a.json", {"model": "zeus", "score": 1})
    assert "zeus" not in drafted(project, "b.json", {"model": "zeus", "score": 1, "hostname": "zeus"})
