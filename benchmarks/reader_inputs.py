"""A file of each format that evicard reads, with any number of records. In a template, `@` is the record's number."""

import json
from collections.abc import Callable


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
        "hyperfine.csv": lines("command,mean,stddev,median,user,system,min,max\n", "c@,0.@,0.1,0.@,0.1,0.1,0.1,1.@\n"),
        "pytest-bench.json": wrapped('{"benchmarks": ', '{"name": "t@", "stats": {"mean": 0.@}}', "}"),
        "go-bench.txt": lines("pkg: p\n", "BenchmarkCase@-8 \t 100 \t @ ns/op \t 8 B/op\n", "PASS\n"),
        "go-count.txt": lines("pkg: p\n", "BenchmarkSame-8 \t 100 \t @ ns/op\n", "PASS\n"),
        "google.json": wrapped(
            '{"benchmarks": ', '{"name": "BM_@", "run_type": "iteration", "real_time": @, "cpu_time": @}', "}"
        ),
        "google.txt": lines("Benchmark Time CPU Iterations\n", "BM_@ @ ns @ ns 100\n"),
        "cargo-bench.txt": lines("", "test b@ ... bench: @ ns/iter (+/- 1)\n"),
        "criterion.txt": lines("", "b@ time: [1.0 ns 2.@ ns 3.0 ns]\n"),
        "criterion.jsonl": lines(
            "", '{"reason": "benchmark-complete", "id": "b@", "unit": "ns", "typical": {"estimate": @}}\n'
        ),
        "jmh.json": wrapped(
            "",
            '{"benchmark": "b@", "mode": "ss", "primaryMetric": {"score": @, "scoreUnit": "s/op", "rawData": [[@]]}}',
            "",
        ),
        "dotnet.json": wrapped(
            '{"HostEnvironmentInfo": {}, "Benchmarks": ', '{"Method": "M@", "Statistics": {"Mean": @}}', "}"
        ),
        "pyperf.json": wrapped(
            '{"version": "1.0", "benchmarks": ', '{"metadata": {"name": "b@"}, "runs": [{"values": [0.@, 0.5]}]}', "}"
        ),
        "vitest.json": wrapped(
            '{"files": [{"filepath": "f", "groups": [{"benchmarks": ', '{"name": "b@", "mean": 0.@}', "}]}]}"
        ),
    },
}
