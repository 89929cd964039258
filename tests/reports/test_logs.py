"""A report with the margins and banners that terminals, CI and package managers put around it."""

import json

import pytest
from reports.reading import read, receipt, sample

from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests

ESLINT = [{"filePath": "/app/a.js", "messages": [{"severity": 2, "ruleId": "eqeqeq", "line": 3}]}]


@pytest.mark.parametrize(
    "start", ["    ", "2026-10-01T12:00:03.1234567Z ", "bench\tRun make\t2026-10-01T12:00:03.1234567Z "]
)
def test_a_log_with_a_margin_gives_the_plain_result(start):
    def with_margin(text):
        return receipt("log.txt", "".join(start + line for line in text.splitlines(keepends=True)))

    for log in ("BenchmarkParse-8 \t 50\t 210 ns/op\nPASS\n", "parse   time:   [1.1 ms 1.2 ms 1.3 ms]\n"):
        assert read(read_benchmarks, with_margin(log)) == read(read_benchmarks, receipt("log.txt", log))
    tests = sample("text/pytest-mixed.txt")
    assert read(read_tests, with_margin(tests.data)) == read(read_tests, tests)


@pytest.mark.parametrize(
    "around",
    [
        "yarn run v1.22.22\n$ eslint -f json\n%s\nDone in 0.61s.\n",
        "yarn run v1.22.22\n$ eslint -f json\n%s\ninfo Visit https://yarnpkg.com/en/docs/cli/run for documentation.\n",
        "\n> app@1.0.0 lint /app\n> eslint -f json\n\n%s\n\u2009ELIFECYCLE\u2009 Command failed with exit code 1.\n",
    ],
)
def test_json_between_the_lines_of_a_package_manager_is_read(around):
    assert read(read_findings, receipt("lint.txt", around % json.dumps(ESLINT)))["total"] == 1
