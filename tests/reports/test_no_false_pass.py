"""A test passes only if the report says so, and counts once.

Counts read `total: passed failed errors skipped verdict`.
"""

import json

import pytest
from reports.reading import captured, counts, read, receipt

from evicard.reports.tests import read_tests
from evicard.values.model import Value

OK = '<testcase name="a"/>'
GREEN = f'<testsuite>{OK}<testcase name="b"/></testsuite>'
RULE = "-" * 70


def summary(value, attached=None):
    found = read(read_tests, value, attached)
    return f"{found['total']}: {counts(found)}"


@pytest.mark.parametrize(
    ("attributes", "children", "expected"),
    [
        ('status="run" result="completed"', "<system-out/><properties/><!-- note -->", "2: 2 0 0 0 PASS"),
        ('skipped="false" timeout="30"', "<flakyFailure/>", "2: 2 0 0 0 PASS"),
        ('status="run" result="skipped"', "", "2: 1 0 0 1 PASS"),
        ('skipped="true"', "", "2: 1 0 0 1 PASS"),
        ('result="FAIL"', "", "2: 1 1 0 0 FAIL"),
        ("", "<Failure/>", "2: 1 1 0 0 FAIL"),
        ('xmlns:x="urn:x"', "<x:error/>", "2: 1 0 1 0 FAIL"),
        ('status="inconclusive"', "", "2: 1 0 0 0 GAP"),
        ('success="false"', "", "2: 1 0 0 0 GAP"),
        ("", "<success>false</success>", "2: 1 0 0 0 GAP"),
        ("", "<warning/>", "2: 1 0 0 0 GAP"),
        ("", "<rerunFailure/>", "2: 1 0 0 0 GAP"),
        ('status="kaputt"', "<failure>\0</failure>", "2: 1 1 0 0 FAIL"),
        ('classname="b" status="notrun"', '<skipped message="Required Files Missing"/>', "2: 1 0 1 0 FAIL"),
        ('classname="b" status="notrun"', '<skipped message="SKIP_RETURN_CODE=7"/>', "2: 1 0 0 1 PASS"),
    ],
)
def test_the_result_of_a_junit_test(attributes, children, expected):
    xml = f'<testsuite>{OK}<testcase name="b" {attributes}>{children}</testcase></testsuite>'
    assert summary(receipt("junit.xml", xml)) == expected


@pytest.mark.parametrize(
    ("root", "suite", "inside", "expected"),
    [
        ('tests="2" failures="0" skipped="2"', 'tests="2" failures="0"', "", "2: 0 0 0 2 GAP"),
        ('tests="3" failures="0" skipped="2"', 'tests="3" failures="0"', OK, "3: 1 0 0 2 PASS"),
        ('tests="1" failures="0"', 'tests="4" failures="0"', OK, "1: 1 0 0 0 PASS"),
        ('tests="4" failures="0" skipped="1"', 'tests="4" failures="0"', "", "4: 0 0 0 1 GAP"),  # mocha --grep
        ("", 'tests="3" failures="0" skipped="0"', OK, "3: 1 0 0 0 GAP"),
        ("", 'tests="3" failures="1"', OK, "3: 1 1 0 0 FAIL"),
        ("", 'status="failed"', OK, "1: 1 0 0 0 FAIL"),
        ("", 'name="pytest" tests="5"', f'{OK}</testsuite><testsuite tests="2">', "3: 1 0 0 0 GAP"),
        ("", 'tests="3"', "", "3: 0 0 0 0 GAP"),
        ("", 'tests="3" failures="0" skipped="1"', "", "3: 2 0 0 1 PASS"),
        ("", 'tests="1" skipped="1"', OK, "None: None 0 0 None GAP"),
        ("", 'tests="9" hostname="tbd"', OK, "1: 1 0 0 0 PASS"),  # Catch2 counts assertions.
        ("", 'tests="2" failures="1"', '<testcase name="a"><flakyFailure/></testcase>', "1: 1 0 0 0 PASS"),
        (
            "",
            'tests="1" errors="4"',
            '<properties><property name="QTestVersion"/></properties><testcase name="a" result="pass"/>',
            "1: 1 0 0 0 PASS",
        ),
        (
            "",
            'tests="3" skipped="1" disabled="1"',
            f'{OK}<testcase name="b" status="disabled"/>'
            '<testcase name="c" classname="c" status="notrun"><skipped message="Required Files Missing"/></testcase>',
            "3: 1 0 1 1 FAIL",
        ),
        ("", 'name="pytest" tests="2" skipped="1"', f'{OK}<testcase name="b"><skipped/></testcase>', "2: 1 0 0 1 PASS"),
        (
            "",
            'name="pytest" tests="3" skipped="1"',
            f'{OK}<testcase name="b"><skipped/></testcase>',
            "2: None 0 0 None PASS",
        ),
    ],
)
def test_what_junit_headers_add(root, suite, inside, expected):
    xml = f"<testsuites {root}><testsuite {suite}>{inside}</testsuite></testsuites>"
    assert summary(receipt("junit.xml", xml)) == expected


def one_error(progress, last_line, before=""):
    return f"{before}{progress} [100%]\n== short test summary info ==\nERROR t.py::a - no\n{last_line} in 0.1s\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (one_error(".E.", "2 passed, 1 error"), "None: None 0 1 0 FAIL"),
        (one_error("E..", "2 passed, 1 error"), "3: 2 0 1 0 FAIL"),
        (one_error(".E.", "2 passed, 1 error", "collected 2 items\n"), "2: 1 0 1 0 FAIL"),
        (one_error(".E.", "2 passed, 1 error", "collected 3 items\n"), "3: 2 0 1 0 FAIL"),
        (one_error("sE.", "1 passed, 1 skipped, 1 error", "collected 2 items\n"), "2: 1 0 1 0 FAIL"),
        (
            one_error(".sE", "1 passed, 1 skipped, 1 error", "collected 2 items\n2 workers [2]\n"),
            "2: None 0 1 None FAIL",
        ),
        ("FE. [100%]\n1 failed, 1 passed, 1 error in 0.1s\n", "None: 1 1 None 0 FAIL"),
        ("u. [100%]\n1 passed, 2 skipped, 1 subtests passed in 0.1s\n", "None: 1 0 0 None PASS"),
        ("1 passed, 1 quarantined in 0.1s\n", "None: 1 0 0 0 GAP"),
        ("1 passed, 1 rerun, 2 warnings in 0.1s\n", "1: 1 0 0 0 PASS"),
        (f"{RULE}\nRan 3 tests in 0.0s\n\nOK (skipped=1)\n", "None: None 0 0 None PASS"),
        (f"{RULE}\nRan 1 test in 0.0s\n\nOK (skipped=1)\n", "None: None 0 0 None GAP"),
        (f"{RULE}\nRan 3 tests in 0.0s\n\nOK\n", "3: 3 0 0 0 PASS"),
        (f"ss.\n{RULE}\nRan 2 tests in 0.0s\n\nOK (skipped=2)\n", "None: 1 0 0 None PASS"),
        (f"a (m.T.a) ... logged\nskipped 'x'\n{RULE}\nRan 1 test in 0.0s\n\nOK (skipped=1)\n", "1: 0 0 0 1 GAP"),
        ("t/a.t .. ok\nFiles=1, Tests=3, \nResult: PASS\n", "3: None 0 0 None GAP"),
        ("1..1\nok 1 see #12 # skip later\n", "1: 0 0 0 1 GAP"),
        ("1..1\nok 1\n    not ok 1\n", "2: 1 1 0 0 FAIL"),
        ("1..1\nok 1 Array#skip works\n", "1: 1 0 0 0 PASS"),
        ("1..1\n    not ok 1\n    1..1\nok 1\n", "1: 0 1 0 0 FAIL"),
        ("1..1\n        not ok 1\n    not ok 1 # TODO\n    1..1\nok 1\n", "1: 1 0 0 0 PASS"),
        ("1 passed in 0.1s\n  3 passing (2ms)\n  1 failing\n", "1: 1 0 0 0 GAP"),
    ],
)
def test_output_gives_only_the_counts_that_it_settles(text, expected):
    assert summary(receipt("out.txt", text)) == expected


def test_an_unknown_status_in_json_is_neither_a_pass_nor_a_skip():
    tests = [{"status": "passed"}, {"status": "focused"}]
    jest = {"success": True, "numTotalTests": 2}
    jest["testResults"] = [{"name": "a.js", "status": "passed", "assertionResults": tests}]
    tests = [{"outcome": outcome, "call": {"outcome": "passed"}} for outcome in ("passed", "quarantined")]
    pytest_json = {"exitcode": 0, "summary": {}, "tests": tests}
    ctrf = {"results": {"summary": {"tests": 2, "passed": 1}, "tests": []}}
    events = [("pass", "TestA"), ("run", "TestB"), ("pass", "")]
    go = [{"Action": action, "Package": "p", "Test": test} for action, test in events]
    for report in (jest, pytest_json, ctrf, go):
        assert summary(receipt("report.json", report)) == "2: 1 0 0 0 GAP"


def test_a_go_package_that_did_not_build_is_an_error():
    events = [{"Action": "pass", "Package": "a", "Test": "TestA"}, {"Action": "pass", "Package": "a"}]
    text = "# b\nFAIL\tb [build failed]\n" + "\n".join(map(json.dumps, events))
    assert summary(receipt("go.log", text)) == summary(receipt("go.jsonl", text)) == "2: 1 0 1 0 FAIL"


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        ("2 passed in 0.1s\n", "PASS"),
        ("ok 1\nretrying: 1 failed request\nTests run: 2, Failures: 0, Errors: 0, Skipped: 0\n", "PASS"),
        ("t/a.t .. ok\nFiles=1, Tests=2, \nResult: PASS\n", "PASS"),
        ("Ran 1 test in 0.0s\n\nFAILED (failures=1)\n", "FAIL"),
        ("\x1b[31m1 failed\x1b[0m, 2 passed in 0.1s\r\n", "FAIL"),
        ("1..1\nnot ok 1\n", "FAIL"),
        ("=== test session starts ===\n..", "GAP"),
        ("FAILED test_a.py::test_a - assert 0\n", "GAP"),
        ("  1 failing\n", "GAP"),
        ("--- FAIL: TestA (0.00s)\n", "GAP"),
        ("[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0\n", "GAP"),
        ("3 examples, 1 failure\n", "GAP"),
    ],
)
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_green_attachment_does_not_outweigh_the_output(stream, output, verdict):
    assert summary(*captured(receipt("junit.xml", GREEN), **{stream: output})) == f"2: 2 0 0 0 {verdict}"


def test_a_verdict_cites_the_output_that_decided_it():
    capture = captured(receipt("junit.xml", GREEN), stdout="1 failed in 0.1s\n")
    assert "/stdout" in {source.pointer for source in read_tests(*capture).part("verdict").sources}


def test_the_output_settles_what_the_attachment_leaves_open():
    xml = f'<testsuite name="pytest" tests="3" skipped="1">{OK}<testcase name="b"><skipped/></testcase></testsuite>'
    assert summary(*captured(receipt("junit.xml", xml), stdout="2 passed in 0.1s\n")) == "2: 2 0 0 0 PASS"
    assert summary(*captured(receipt("junit.xml", xml), stdout="7 passed in 0.1s\n")) == "2: None 0 0 None PASS"


class TestAFileReachedTwice:
    first, copy = receipt("run1/junit.xml", GREEN), receipt("latest/junit.xml", GREEN)

    def test_counts_once(self):
        assert summary(*captured(self.first, self.copy)) == "2: 2 0 0 0 PASS"
        assert summary(Value([self.first, self.copy, self.first])) == "2: 2 0 0 0 PASS"

    def test_another_file_is_added(self):
        other = receipt("other.xml", GREEN.replace('"a"', '"c"'))
        assert summary(*captured(self.first, other)) == summary(Value([self.first, other])) == "4: 4 0 0 0 PASS"

    def test_counts_with_its_capture_and_keeps_the_exit_code(self):
        capture, attached = captured(self.first, exit=1, stdout="2 passed in 0.1s\n")
        listed = Value([self.first, capture.part("stdout"), capture, capture])
        assert summary(listed, attached) == "2: 2 0 0 0 FAIL"

    def test_equal_files_of_nameless_tests_may_be_two_runs(self):
        a, b = (receipt(name, "1..1\nok 1\n") for name in ("a.tap", "b.tap"))
        assert summary(Value([a, b])) == summary(*captured(a, b)) == "None: None 0 0 0 PASS"
        assert summary(Value([a, a])) == "1: 1 0 0 0 PASS"

    def test_a_merged_report_is_not_added_to_its_parts(self):
        def report(name, *tests, second=0):
            stamp = f"2026-01-01T00:00:0{second}"
            suites = (f'<testsuite timestamp="{stamp}"><testcase name="{test}"/></testsuite>' for test in tests)
            return receipt(name, f"<testsuites>{''.join(suites)}</testsuites>")

        files = [report("a.xml", "a"), report("all.xml", "a", "b"), report("b.xml", "b")]
        assert summary(Value(files)) == summary(*captured(*files)) == "2: 2 0 0 0 PASS"
        assert summary(Value([*files, report("later.xml", "a", second=1)])) == "3: 3 0 0 0 PASS"
        assert summary(Value([*files, report("overlap.xml", "b", "c")])) == "None: None 0 0 0 PASS"


@pytest.mark.parametrize(("word", "verdict"), [("ok", "PASS"), ("FAILED", "GAP")])
def test_cargos_result_line_does_not_hide_a_failed_test(word, verdict):
    result = "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"
    output = f"running 2 tests\ntest a ... ok\ntest b ... {word}\n\n{result}\n"
    assert summary(receipt("r.txt", output)).endswith(verdict)


@pytest.mark.parametrize(
    ("root", "more", "expected"),
    [
        ('tests="2"', "", "2: 2 0 0 0 PASS"),
        ('tests="5"', "", "5: 2 0 0 0 GAP"),
        ('tests="5" skipped="3"', "", "5: 2 0 0 3 PASS"),
        ('tests="3"', '<testsuite tests="0"/>' * 2, "2: 2 0 0 0 PASS"),
    ],
)
def test_tests_that_only_the_root_counts_are_unknown(root, more, expected):
    report = f'<testsuites {root}><testsuite tests="2">{OK}<testcase name="b"/></testsuite>{more}</testsuites>'
    assert summary(receipt("r.xml", report)) == expected


def test_go_events_need_no_package():
    events = [{"Action": "start"}, {"Action": "run", "Test": "TestA"}, {"Action": "pass", "Test": "TestA"}]
    lines = [json.dumps(event) for event in [*events, {"Action": "pass"}]]
    assert summary(receipt("r.jsonl", "\n".join(lines))) == "1: 1 0 0 0 PASS"
    assert summary(receipt("r.jsonl", "\n".join(lines[:-1]))).endswith("FAIL")


def test_a_listed_skip_of_a_subtest_is_no_skipped_test():
    output = ".   [100%]\n=== short test summary info ===\nSUBSKIPPED(i=1) [2] t.py:7: x\n1 passed, 2 skipped in 0.1s\n"
    assert summary(receipt("r.txt", output)) == "None: 1 0 0 None PASS"
