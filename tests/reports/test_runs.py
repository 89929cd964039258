"""Test reports beyond the corpus. Expected counts read `passed failed errors skipped verdict`."""

import json

import pytest
from reports.reading import CORPUS, captured, counts, read, receipt, sample

from evicard.base.findings import EvidenceError
from evicard.receipts.receipt import Receipt
from evicard.reports.coverage import read_coverage
from evicard.reports.tests import read_tests
from evicard.values.model import Value

OK = '<testcase name="a"/>'
START = "=== test session starts ===\n"
NODE = "".join(
    f"<!-- {total} -->" for total in ("tests 2", "suites 0", "pass 1", "fail 1", "cancelled 0", "skipped 0", "todo 0")
)
CARGO = "running 1 test\ntest a ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
ONE_PASS = "ℹ tests 1\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ cancelled 0\nℹ skipped 0\nℹ todo 0\n"
RULE = "=" * 70


def result(name, content):
    return read(read_tests, receipt(name, content))


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (f'<testsuite xmlns="urn:x">{OK}</testsuite>', "1 0 0 0 PASS"),
        ('<testsuite><testcase name="a" status="notrun"/></testsuite>', "0 0 0 1 GAP"),
        ('<testsuite><testcase name="a" status="fail"/></testsuite>', "0 1 0 0 FAIL"),
        (f"<testsuite>{OK}<error>no database</error></testsuite>", "1 0 1 0 FAIL"),
        (f'<testsuite tests="1" errors="1">{OK}</testsuite>', "1 0 0 0 FAIL"),
        (f'<testsuites><testsuite name="parent" tests="1">{OK}</testsuite>{NODE}</testsuites>', "1 1 0 0 FAIL"),
        ('<testsuite><testcase name="a"><failure>\x1b[31m&#x1B;</failure></testcase></testsuite>', "0 1 0 0 FAIL"),
        ('<testsuite name="pytest" tests="0"><testcase time="0.0"/></testsuite>', "0 0 0 0 FAIL"),
        (f'<testsuite tests="1"><testcase name="a"><failure/></testcase>{OK}</testsuite>', "0 1 0 0 FAIL"),
    ],
)
def test_junit(xml, expected):
    assert counts(result("junit.xml", xml)) == expected


@pytest.mark.parametrize(("declared", "written"), [("EUC-KR", "euc-kr"), ("utf-8", "utf-16"), ("UTF-16", "utf-16")])
def test_xml_is_read_by_its_bom_else_its_declaration(declared, written):
    xml = f'<?xml version="1.0" encoding="{declared}"?><testsuite><testcase name="합계"/></testsuite>'
    assert result("junit.xml", xml.encode(written))["cases"][0]["name"] == "합계"


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "note").write_text("text")
    for entity in ('"text"', f'SYSTEM "{(tmp_path / "note").as_uri()}"'):
        with pytest.raises(EvidenceError, match="entities"):
            result("junit.xml", f"<!DOCTYPE testsuite [<!ENTITY e {entity}>]><testsuite>&e;</testsuite>")
    assert result("junit.xml", f"<testsuite><![CDATA[<!ENTITY e>]]>{OK}</testsuite>")["verdict"] == "PASS"


def test_a_test_that_the_file_does_not_single_out_has_no_name():
    skipped = [case["name"] for case in read(read_tests, sample("junit/jest-mixed.xml"))["cases"]]
    assert skipped.count(None) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1..2\nok\nok\n", "2 0 0 0 PASS"),
        ("ok 1\nok 2\n", "2 0 0 0 FAIL"),
        ("1..2\nok 1\nok 1\n", "2 0 0 0 FAIL"),
        ("TAP version 14\n", "0 0 0 0 FAIL"),
        ("1..1\nok 1\nok 1\n1..1\n", "2 0 0 0 FAIL"),
        ("ok 1\n1..1\nok 1\n1..1\n1..1\nok 1\n", "3 0 0 0 PASS"),
        ("1..1\nnot ok 1 - see a#todo\n", "0 1 0 0 FAIL"),
        ("1..1\nnot ok 1 # SKIP\n", "0 1 0 0 FAIL"),
        ("TAP version 14\n1..1\nnot ok 1 # Skipped: later\n", "0 0 0 1 GAP"),
        ("1..1\nok 1\n  ---\n  out: |\n    Bail out!\n  ...\n", "1 0 0 0 PASS"),
        (
            "t/a.t .. \n1..1\nok 1\nok\nt/b.t .. \nok 1 # skip\n1..1\nok\nFiles=2, Tests=2, \nResult: PASS\n",
            "1 0 0 1 PASS",
        ),
        ("t/a.t .. ok\nAll tests successful.\nFiles=1, Tests=7, \nResult: PASS\n", "None 0 0 None GAP"),
        ("t/a.t (Wstat: 512 (exited 2) Tests: 3 Failed: 0)\nFiles=1, Tests=3, \nResult: FAIL\n", "None 0 0 None FAIL"),
        ("Files=1, Tests=0, \nResult: NOTESTS\n", "0 0 0 0 GAP"),
        ("1..1\nok 1 - a.js # time=2ms {\n    1..2\n    ok 1 - a # time=1ms\n    ok 2 - b # TODO\n}", "1 0 0 1 PASS"),
        ("1..1\nok 1 - a.js # time=2ms {\n    1..1\n    ok 1 - a # SKIP\n}", "0 0 0 1 GAP"),
        ("1..1\nnot ok 1 - a.js # time=2ms {\n    1..1\n    ok 1 - a # time=1ms\n}", "1 0 0 0 FAIL"),
    ],
)
def test_tap_and_prove(text, expected):
    assert counts(result("out.tap", text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 passed in 65.10s (0:01:05)\n", "2 0 0 0 PASS"),
        (f"{START}=== 1 failed in 0.1s ===\n{START}=== 2 passed in 0.1s ===\n", "2 1 0 0 FAIL"),
        ("F [100%]\n1 failed in 0.1s\n.. [100%]\n2 passed in 0.1s\n", "2 1 0 0 FAIL"),
        (f"{START}{START}=== 9 failed in 0.1s ===\n=== 2 passed in 0.1s ===\n", "2 0 0 0 PASS"),
        (f"{START}{START}=== 9 passed in 0.1s ===\n", "None None None None FAIL"),
        (f"{START}=== 1 passed in 0.1s ===\n{START}..", "None None None None FAIL"),
        (f"{START}collected 6 items\n=== 2 passed in 0.1s ===\n", "2 0 0 0 GAP"),
        (f"{START}collected 2 items\n=== 2 passed, 1 error in 0.1s ===\n", "1 0 1 0 FAIL"),
        ("!!! _pytest.outcomes.Exit: stop !!!\n1 passed in 0.1s\n", "1 0 0 0 FAIL"),
        (
            "== short test summary info ==\nSUBFAILED(i=1) a.py::A::t - no\nSUBFAILED[b c] (i=2) a.py::A::t - no\n"
            "== 2 failed, 2 passed in 0.1s ==\n",
            "1 1 0 0 FAIL",
        ),
        (
            f"{RULE}\nERROR: setUpClass (a.B)\n{RULE}\nFAIL: t (a.A.t) (i=1)\n{RULE}\nFAIL: t (a.A.t) (i=2)\n"
            "Ran 2 tests in 0.1s\n\nFAILED (failures=2, errors=1)\n",
            "1 1 1 0 FAIL",
        ),
        ("___ t (i=1) ___\n___ t [b] ___\n___ t ___\n3 failed, 1 skipped in 0.1s\n", "0 1 0 1 FAIL"),
        (".\n1 passed in 0.1s\n!!! _pytest.outcomes.Exit: stop !!!\n", "1 0 0 0 FAIL"),
        (f"{START}collected 4 items\n=== 4 tests collected in 0.01s ===\n", "0 0 0 0 GAP"),
        ("u--.s [100%]\n1 passed, 3 skipped, 1 subtests passed in 0.1s\n", "1 0 0 1 PASS"),
        ("[gw0] [100%] SUBSKIPPED(i=1) a.py::t\n=== 1 passed, 1 skipped in 0.1s ===\n", "1 0 0 0 PASS"),
        (f"..s\n{'-' * 70}\nRan 2 tests in 0.0s\n\nOK (skipped=1)\n", "2 0 0 1 PASS"),
        (f".s\n{'-' * 70}\nRan 2 tests in 0.0s\n\nOK (skipped=1)\n", "1 0 0 1 PASS"),
        (f"ok 1 - printed by a test\n✔ adds (1.2ms)\n{ONE_PASS}", "1 0 0 0 PASS"),
        (f"✔ /srv/empty.test.mjs (95.4ms)\n{ONE_PASS}", "1 0 0 0 GAP"),
        ("Test Suites: 1 passed, 1 total\nTests:       1 skipped, 1 todo, 3 passed, 5 total\n", "3 0 0 2 PASS"),
        ("Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total\n", "2 0 1 0 FAIL"),
        ("Test Suites: 1 passed, 1 of 2 total\nTests:       2 passed, 2 total\n", "2 0 0 0 GAP"),
        ("No tests found, exiting with code 0\n", "0 0 0 0 GAP"),
        (" Test Files  1 failed (1)\n      Tests  1 failed | 3 passed | 1 todo (5)\n", "3 1 0 1 FAIL"),
        (" Test Files  1 passed (1)\n      Tests  1 passed (1)\n     Errors  1 error\n", "1 0 1 0 FAIL"),
        (" Test Files  1 failed (1)\n      Tests  no tests\n", "0 0 1 0 FAIL"),
        ("Ran 0 tests in 0.0s\n\nNO TESTS RAN\n", "0 0 0 0 GAP"),
        ("Ran 3 tests in 0.0s\n", "None None None None FAIL"),
        (CARGO, "1 0 0 0 PASS"),
        (CARGO + "running 2 tests\ntest b ... ok\n", "2 0 0 0 FAIL"),
        (CARGO + "error: doctest failed, to rerun pass `--doc`\n", "1 0 0 0 FAIL"),
        ("error: could not compile `units` (lib test) due to 1 previous error\n", "0 0 1 0 FAIL"),
        ("2 passed in 0.1s\n" + CARGO.replace("ok. 1 passed; 0", "FAILED. 0 passed; 1"), "2 0 0 0 FAIL"),
        ("ℹ tests 3\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ cancelled 1\nℹ skipped 0\nℹ todo 1\n", "1 1 0 1 FAIL"),
    ],
)
def test_console_output(text, expected):
    assert counts(result("out.txt", text)) == expected


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("run:A pass:A pass:", "1 0 0 0 PASS"),
        ("run:A pass:A", "1 0 0 0 FAIL"),
        ("run:A pass:A run:B fail:", "1 1 0 0 FAIL"),
        ("run:A pass:A fail:", "1 0 1 0 FAIL"),
        ("fail:A pass:A fail:", "0 1 0 0 FAIL"),
        ("fail:A fail: start: pass:A pass:", "1 0 0 0 PASS"),
    ],
)
def test_go_events(events, expected):
    pairs = (event.split(":") for event in events.split())
    lines = "\n".join(json.dumps({"Action": action, "Package": "p", "Test": test}) for action, test in pairs)
    assert counts(result("go.jsonl", lines)) == counts(result("go.log", "go: downloading x\n" + lines)) == expected


@pytest.mark.parametrize(
    ("success", "file", "statuses", "expected"),
    [
        (True, "passed", ["passed", "pending", "todo"], "1 0 0 2 PASS"),
        (False, "failed", ["passed", "failed"], "1 1 0 0 FAIL"),
        (False, "failed", [], "0 0 1 0 FAIL"),
        (False, "passed", ["passed"], "1 0 0 0 FAIL"),
    ],
)
def test_jest_json(success, file, statuses, expected):
    tests = [{"fullName": "a", "status": status} for status in statuses]
    files = [{"name": "/home/mina/a.test.js", "status": file, "assertionResults": tests}]
    found = result("jest.json", {"success": success, "numTotalTests": len(tests), "testResults": files})
    assert counts(found) == expected
    assert "mina" not in str(found)


def test_a_node_todo_is_not_named_as_a_failing_test():
    listed = "test at a.js:1:1\n✖ adds (1.2ms)\ntest at a.js:2:1\n✖ later (2.4ms) # TODO\n"
    found = result("out.txt", ONE_PASS.replace("fail 0", "fail 2") + listed)
    assert [case["name"] for case in found["failing"]] == ["adds", None]


def test_a_pass_says_when_it_leaves_another_tools_tests_out():
    assert "not added" in result("make.log", "2 passed in 0.1s\n" + CARGO)["reason"]
    assert "not added" not in result("make.log", "2 passed in 0.1s\n")["reason"]


def test_a_ctrf_status_of_other_is_not_a_pass():
    tests = [{"name": "a", "status": "passed"}, {"name": "b", "status": "other"}]
    assert result("ctrf.json", {"results": {"summary": {"tests": 2}, "tests": tests}})["verdict"] == "GAP"


def test_shards_are_added_and_each_is_cited():
    shards = [sample("junit/pytest-green.xml"), sample("tap/perl-died.tap")]
    total = read_tests(Value(shards), None)
    assert counts(read(read_tests, Value(shards))) == "15 0 0 0 FAIL"
    assert {source.receipt for source in total.part("total").sources} == {shard.receipt.path for shard in shards}
    assert counts(read(read_tests, Value(shards * 2))) == "15 0 0 0 FAIL"
    with pytest.raises(EvidenceError, match="at least one"):
        read_tests(Value([]), None)


class TestCaptures:
    green = sample("junit/pytest-green.xml")

    @pytest.mark.parametrize(
        ("fields", "verdict", "reason"),
        [
            ({}, "PASS", "every test that ran passed"),
            ({"exit": 5}, "FAIL", "exit 5 although no test failed"),
            ({"timed_out": True}, "FAIL", "the command timed out"),
            ({"exit": None, "signal": "SIGKILL"}, "FAIL", "the command was ended by SIGKILL"),
            (
                {"argv": ["pytest", "--setup-only"]},
                "GAP",
                "pytest ran only the fixtures, and reports their tests as passed",
            ),
            ({"lost": ["shard.xml"]}, "GAP", "the run did not write shard.xml"),
        ],
    )
    def test_a_green_report_passes_only_if_the_command_did(self, fields, verdict, reason):
        found = read(read_tests, *captured(self.green, **fields))
        assert (found["passed"], found["verdict"], found["reason"]) == (12, verdict, reason)

    def test_other_kinds_and_a_second_format_are_not_added(self):
        capture = captured(sample("coverage-json/branch.json"), self.green, sample("pytest-json/green.json"))
        assert (read(read_tests, *capture)["total"], read(read_coverage, *capture)["total"]) == (12, 30)

    def test_output_is_read_when_nothing_is_attached(self):
        text = (CORPUS / "text/unittest-green.txt").read_text()
        assert counts(read(read_tests, *captured(stderr=text))) == "6 0 0 3 PASS"
        with pytest.raises(EvidenceError, match="too long"):
            read_tests(*captured(stderr=text, omitted=1))

    def test_no_report_is_a_gap_after_a_crash_and_an_error_otherwise(self):
        assert counts(read(read_tests, *captured(exit=4, lost=["junit.xml"]))) == "None None None None FAIL"
        with pytest.raises(EvidenceError, match="holds no test report"):
            read_tests(*captured(stdout="hello"))

    def test_an_attachment_from_another_run_is_refused(self):
        capture, _ = captured(sample("junit/pytest-mixed.xml"))
        with pytest.raises(EvidenceError, match="SHA-256 differs"):
            read_tests(capture, lambda _: self.green)

    def test_attachments_are_read_by_content_and_a_picture_is_passed_over(self):
        files = {"go.json": (CORPUS / "go-test/green.jsonl").read_bytes(), "plot.png": b"\x89PNG\xff"}
        unparsed = [Value(None, receipt=Receipt(name, content, "0")) for name, content in files.items()]
        assert counts(read(read_tests, *captured(*unparsed))) == "5 0 0 0 PASS"

    def test_half_a_report_is_part_of_a_failure_and_otherwise_an_error(self):
        half = receipt("junit.xml", "<testsuites>")
        assert "cannot be read" in read(read_tests, *captured(half, exit=None, timed_out=True))["reason"]
        with pytest.raises(EvidenceError, match="not valid XML"):
            read_tests(*captured(half))
