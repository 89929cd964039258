"""One run or scan that is in several files counts once, or is refused. Two runs still add up."""

import json
import re

import pytest
from reports.reading import REPOSITORY, captured, read, receipt, sample

from evicard.base.findings import EvidenceError
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests
from evicard.values.model import Value

FIXTURES = REPOSITORY / "tests/fixtures/test-reports"
PASSING = ["mocha/passing.json", "mochawesome/passing.json", "playwright/passing.json", "rspec/passing.json"]
PASSING += ["trx/passing.trx", "nunit/v2-passing.xml", "nunit/v3.xml", "xunit/v3.xml", "testng/passing.xml"]


def fixture(name):
    return receipt(name, (FIXTURES / name).read_bytes())


def total(*reports):
    return read(read_tests, Value(list(reports)))["total"]


@pytest.mark.parametrize("name", PASSING)
def test_a_copy_with_other_line_ends_counts_once(name):
    copy = receipt(f"copy/{name}", (FIXTURES / name).read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert total(fixture(name), copy) == total(fixture(name)) > 0


@pytest.mark.parametrize("name", PASSING)
def test_the_same_tests_run_again_are_added(name):
    text = (FIXTURES / name).read_text("utf-8")
    later = re.sub(r"20\d\d(?=-\d\d-\d\d)", "2040", text)
    later = re.sub(r'("uuid": ?"|executionId="|"duration": ?0\.)', r"\g<1>9", later)
    assert total(fixture(name), receipt(f"later/{name}", later)) == 2 * total(fixture(name))


@pytest.mark.parametrize(
    ("name", "member"), [("mochawesome/passing.json", "results"), ("playwright/passing.json", "suites")]
)
def test_a_merged_report_beside_its_shards_counts_once(name, member):
    text = (FIXTURES / name).read_text("utf-8")
    first, second = json.loads(text), json.loads(re.sub(r'("uuid": ?"|"startTime": ?")', r"\g<1>9", text))
    stats = {key: 2 * value if type(value) is int else value for key, value in first["stats"].items()}
    merged = first | {member: first[member] + second[member], "stats": stats}
    files = [receipt(f"{index}.json", each) for index, each in enumerate((first, second, merged))]
    assert total(*files) == read(read_tests, *captured(*files))["total"] == 2 * total(fixture(name))


@pytest.mark.parametrize(
    "other", ["pytest-json/green.json", "ctrf/green.json", "text/pytest-green.txt", "text/pytest-green-ansi.txt"]
)
def test_one_run_in_two_formats_is_refused_in_a_list(other):
    with pytest.raises(EvidenceError, match="may be one run in two formats"):
        total(sample("junit/pytest-green.xml"), sample(other))


def test_a_glob_over_the_folder_of_testng_is_refused():
    with pytest.raises(EvidenceError, match="may be one run in two formats"):
        total(fixture("testng/passing.xml"), fixture("testng/folder/TEST-Passing.xml"))


def test_as_many_tests_of_other_names_are_added():
    junit = receipt("a.xml", '<testsuite><testcase name="adds"/></testsuite>')
    assert total(junit, receipt("b.tap", "1..1\nok 1 - pays\n")) == 2


def eslint(rule):
    return receipt("e.json", [{"filePath": "/app/a.js", "messages": [{"severity": 2, "ruleId": rule, "line": 3}]}])


@pytest.mark.parametrize(("rule", "expected"), [("eqeqeq", 1), ("no-undef", 2)])
def test_one_scan_in_two_formats_counts_once(rule, expected):
    xml = '<checkstyle><file name="a.js"><error line="3" source="eslint.rules.eqeqeq"/></file></checkstyle>'
    files = [eslint(rule), receipt("e.xml", xml)]
    assert read(read_findings, Value(files))["total"] == expected
    assert read(read_findings, *captured(sample("sarif/ruff-clean.sarif"), *files))["total"] == expected


def test_the_coverage_of_two_tools_in_one_capture_is_refused():
    python = sample("cobertura/coveragepy-branch.xml")
    with pytest.raises(EvidenceError, match="cannot be added up"):
        read(read_coverage, *captured(python, sample("lcov/jest.info")))
    both = read(read_coverage, *captured(python, sample("lcov/coveragepy-branch.info")))
    assert both["total"] == read(read_coverage, python)["total"]
