"""CPU time of every reader at a usual size and at ten times that, and of the JUnit reader beside junitparser.

A ratio near 10 is linear. Name kinds, such as `coverage`, to run only those.
`--large` reads a 100 MB JSON Lines file instead, and prints the peak memory.
"""

import gc
import json
import sys
import time
from collections.abc import Callable

from evicard.receipts.receipt import Receipt
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests
from evicard.reports.xml_data import read_xml
from evicard.values.model import Value, receipt_value

READERS = {
    "tests": read_tests,
    "coverage": read_coverage,
    "findings": read_findings,
    "benchmarks": read_benchmarks,
    "xml": read_xml,
}
USUAL = 10_000


def each(template: str, count: int) -> str:
    return "".join(template.replace("@", str(number)) for number in range(1, count + 1))


def listed(template: str, count: int) -> str:
    return "[" + each(template + ",", count)[:-1] + "]"


def junit(count: int) -> str:
    passed = '<testcase classname="tests.test_cart" name="test_@" time="0.001"/>'
    failed = '<testcase classname="tests.test_net" name="test_@"><failure message="no">assert 0</failure></testcase>'
    cases = each(passed, count - count // 50) + each(failed, count // 50)
    return f'<testsuites><testsuite name="pytest" tests="{count}">{cases}</testsuite></testsuites>'


def wrapped(before: str, template: str, after: str) -> Callable[[int], str]:
    return lambda count: before + listed(template, count) + after


def lines(before: str, template: str, after: str = "") -> Callable[[int], str]:
    return lambda count: before.replace("@", str(count)) + each(template, count) + after.replace("@", str(count))


RECORD = '{"step": @, "loss": 0.@, "lr": 1e-05, "phase": "train", "ok": true}'
CLOVER_METRICS = '<metrics statements="@" coveredstatements="@"/>'
PHASES = json.dumps({"nodeid": "t@", "outcome": "passed", "call": {"outcome": "passed"}})
INPUTS: dict[str, dict[str, Callable[[int], str]]] = {
    "parse": {
        "data.json": wrapped("", RECORD, ""),
        "data.jsonl": lines("", RECORD + "\n"),
        "data.csv": lines("step;loss;phase\n", "@;0,@;train\n"),
        "data.yaml": lines("", "- step: @\n  loss: 0.@\n"),
        "data.toml": lines("", "[[run]]\nstep = @\nloss = 0.@\n"),
        "dates.toml": lines("", "[[run]]\nstep = @\nday = 2026-01-01\n"),
    },
    "xml": {"data.xml": lines("<runs>", '<run step="@"><loss>0.@</loss></run>', "</runs>")},
    "tests": {
        "junit.xml": junit,
        "run.trx": lines(
            "<TestRun><Results>", '<UnitTestResult testName="t@" outcome="Passed"/>', "</Results></TestRun>"
        ),
        "nunit.xml": lines(
            '<test-run total="@">', '<test-suite><test-case name="t@" result="Passed"/></test-suite>', "</test-run>"
        ),
        "xunit.xml": lines('<assembly total="@">', '<test name="t@" result="Pass"/>', "</assembly>"),
        "testng.xml": lines(
            "<testng-results><class>", '<test-method name="t@" status="PASS"/>', "</class></testng-results>"
        ),
        "mocha.json": wrapped(
            '{"stats": {"tests": 0, "passes": 0, "failures": 0}, "passes": [], "failures": [], "tests": ',
            '{"fullTitle": "t@", "err": {"message": "no"}}',
            "}",
        ),
        "mochawesome.json": wrapped(
            '{"stats": {"tests": 0, "passes": 0, "failures": 0, "testsRegistered": 0}, "results": ',
            '{"tests": [{"fullTitle": "t@", "state": "failed"}]}',
            "}",
        ),
        "playwright.json": wrapped(
            '{"config": {}, "errors": [], "suites": [{"title": "a", "specs": ',
            '{"title": "t@", "tests": [{"status": "expected", "results": [{"status": "passed"}]}]}',
            "}]}",
        ),
        "rspec.json": wrapped(
            '{"summary": {"example_count": 0, "failure_count": 0}, "examples": ',
            '{"full_description": "t@", "status": "passed"}',
            "}",
        ),
        "pytest.json": wrapped('{"exitcode": 0, "summary": {}, "tests": ', PHASES, "}"),
        "ctrf.json": wrapped(
            '{"results": {"summary": {"tests": 0}, "tests": ', '{"name": "@", "status": "passed"}', "}}"
        ),
        "go.jsonl": lines("", '{"Action": "pass", "Package": "p", "Test": "Test@"}\n'),
        "out.tap": lines("1..@\n", "ok @ - case @\n"),
        "jest.json": wrapped(
            '{"numTotalTests": 0, "numFailedTests": 0, "success": true, "testResults": ',
            '{"name": "f@", "status": "passed", "assertionResults": [{"fullName": "t@", "status": "passed"}]}',
            "}",
        ),
        "jest.txt": lines("", "PASS src/f@.test.js\n", "Test Suites: @ passed, @ total\nTests: @ passed, @ total\n"),
        "node.txt": lines(
            "",
            "✔ case @ (1ms)\n",
            "ℹ tests @\nℹ suites 0\nℹ pass @\nℹ fail 0\nℹ cancelled 0\nℹ skipped 0\nℹ todo 0\nℹ duration_ms 1\n",
        ),
        "prove.txt": lines(
            "", "t/f@.t .. ok\n", "All tests successful.\nFiles=@, Tests=@,  1 wallclock secs\nResult: PASS\n"
        ),
        "pytest.txt": lines("= short test summary info =\n", "FAILED a.py::test_@ - no\n", "@ failed in 1.0s\n"),
        "unittest.txt": lines("", "=" * 70 + "\nFAIL: t@ (a.A.t@)\n", "Ran @ tests in 1s\n\nFAILED (failures=@)\n"),
        "cargo.txt": lines(
            "running @ tests\n", "test t@ ... ok\n", "test result: ok. @ passed; 0 failed; 0 ignored; 0 measured"
        ),
    },
    "coverage": {
        "lcov.info": lines("", "SF:f@\nDA:1,1\nDA:2,0\nend_of_record\n"),
        "cobertura.xml": lines(
            "<coverage><packages>",
            '<class filename="f@"><lines><line number="1" hits="1"/></lines></class>',
            "</packages></coverage>",
        ),
        "jacoco.xml": lines(
            '<report><package name="p">',
            '<sourcefile name="f@"><line nr="1" mi="0" ci="1" mb="0" cb="0"/></sourcefile>',
            '</package><counter type="LINE" missed="0" covered="@"/></report>',
        ),
        "clover.xml": lines(
            f"<coverage><project>{CLOVER_METRICS}",
            f'<file name="f@">{CLOVER_METRICS.replace("@", "1")}<line num="1" count="1" type="stmt"/></file>',
            "</project></coverage>",
        ),
        "summary.json": lines(
            "{",
            '"f@": {"lines": {"total": 1, "covered": 1}},',
            '"total": {"lines": {"total": @, "covered": @}, "statements": {}}}',
        ),
        "final.json": lines(
            "{",
            '"f@": {"statementMap": {"0": {"start": {"line": 1}}}, "s": {"0": 1}, "b": {"0": [1, 0]}},',
            '"last": {"statementMap": {}, "s": {}}}',
        ),
        "istanbul.txt": lines(
            "", " f@.js | 100 | 100 | 100 | 100 |\n", "Branches : 100% ( 0/0 )\nFunctions :\nLines : 100% ( @/@ )\n"
        ),
        "cover.out": lines("mode: set\n", "p/f@.go:1.1,2.2 2 1\n"),
        "coverage.json": lines(
            '{"totals": {"covered_lines": @, "num_statements": @}, "files": {',
            '"f@": {"summary": {"covered_lines": 1, "num_statements": 1}},',
            '"last": {"summary": {"covered_lines": 0, "num_statements": 0}}}}',
        ),
        "coverage.txt": lines("Name Stmts Miss Cover\n", "f@.py 1 0 100%\n", "TOTAL @ 0 100%\n"),
    },
    "findings": {
        "scan.sarif": wrapped('{"version": "2.1.0", "runs": [{"tool": {}, "results": ', '{"ruleId": "R@"}', "}]}"),
        "ruff.json": wrapped("", '{"code": "F401", "filename": "f@", "location": {"row": @}, "message": "m"}', ""),
        "bandit.json": wrapped(
            '{"errors": [], "generated_at": "", "metrics": {"f": {}}, "results": ',
            '{"issue_severity": "LOW", "test_id": "B1", "issue_text": "m", "filename": "f@", "line_number": @}',
            "}",
        ),
        "eslint.json": wrapped("", '{"filePath": "f@", "errorCount": 1, "messages": [{"severity": 2, "line": @}]}', ""),
        "pyright.json": lambda count: wrapped(
            '{"generalDiagnostics": ',
            '{"file": "f@", "severity": "error", "message": "m"}',
            f', "summary": {{"filesAnalyzed": 1, "errorCount": {count}, "warningCount": 0, "informationCount": 0}}}}',
        )(count),
        "checkstyle.xml": lines(
            "<checkstyle>", '<file name="f@"><error line="@" severity="error" source="R"/></file>', "</checkstyle>"
        ),
        "mypy.jsonl": lines("", '{"file": "f@", "line": @, "message": "m", "severity": "error"}\n'),
    },
    "benchmarks": {
        "hyperfine.json": wrapped('{"results": ', '{"command": "c@", "mean": 0.@}', "}"),
        "go-bench.txt": lines("pkg: p\n", "BenchmarkN@-8 100 @ ns/op\n" * 2),
        "google.json": wrapped('{"benchmarks": ', '{"name": "b@", "real_time": @, "cpu_time": @}', "}"),
        "google.txt": lines("Benchmark Time CPU Iterations\n", "b@ @ ns @ ns 100\n"),
        "libtest.txt": lines("", "test b@ ... bench: @ ns/iter (+/- 1)\n"),
        "criterion.txt": lines("", "b@ time: [@ ns @ ns @ ns]\n"),
        "jmh.json": wrapped(
            "", '{"benchmark": "b@", "mode": "thrpt", "primaryMetric": {"score": @, "scoreUnit": "ops/s"}}', ""
        ),
        "dotnet.json": wrapped(
            '{"HostEnvironmentInfo": {}, "Benchmarks": ', '{"Method": "b@", "Statistics": {"Mean": @}}', "}"
        ),
        "pyperf.json": wrapped(
            '{"version": "1.0", "metadata": {"name": "b"}, "benchmarks": [{"runs": ', '{"values": [0.@]}', "}]}"
        ),
        "vitest.json": wrapped(
            '{"files": [{"filepath": "f", "groups": [{"benchmarks": ', '{"name": "b@", "mean": @}', "}]}]}"
        ),
    },
}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def reading(function: str, name: str, content: bytes) -> Callable[[], object]:
    def work() -> Value:
        value = receipt_value(Receipt(name, content, ""))
        return value if function == "parse" else READERS[function](value, None)

    return work


def with_junitparser(content: bytes) -> tuple[int, int]:
    """The same question: how many tests are there, and how many passed."""
    from junitparser import JUnitXml

    passed = [case.is_passed for suite in JUnitXml.fromstring(content) for case in suite]
    return len(passed), sum(passed)


def large() -> None:
    import resource

    content = lines("", RECORD + "\n")(1_300_000).encode()
    taken = seconds(reading("parse", "data.jsonl", content))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"JSON Lines, {len(content) / 1e6:.0f} MB: {taken:.1f} s, peak {peak:.0f} MiB")


def main() -> None:
    gc.set_threshold(100_000)  # As the command line does.
    if "--large" in sys.argv:
        large()
        return
    print(f"{'reader':16}{USUAL:>10,}{10 * USUAL:>10,}  ratio")
    for function in sys.argv[1:] or INPUTS:
        for name, make in INPUTS[function].items():
            usual = seconds(reading(function, name, make(USUAL).encode()), 2)
            tenfold = seconds(reading(function, name, make(10 * USUAL).encode()), 1 if usual > 0.1 else 2)
            print(f"{name:16}{usual:9.3f}s{tenfold:9.3f}s{tenfold / usual:7.1f}", flush=True)
    if sys.argv[1:]:
        return
    content = junit(10 * USUAL).encode()
    ours, theirs = seconds(reading("tests", "junit.xml", content), 5), seconds(lambda: with_junitparser(content), 5)
    print(f"JUnit, {10 * USUAL:,} cases: evicard {ours:.3f} s, junitparser {theirs:.3f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
