"""ESLint, Pyright and Checkstyle, from the tools' own output."""

import pytest
from reports.reading import REPOSITORY, captured, read, receipt

from evicard.base.findings import EvidenceError
from evicard.reports.findings import read_findings

FIXTURES = REPOSITORY / "tests/fixtures/scans-and-coverage"
SCANS = {
    "eslint-clean.json": "0 0 0 True PASS",
    "eslint-findings.json": "1 1 0 True FAIL",
    "eslint-metadata.json": "1 1 0 True FAIL",
    "eslint-syntax.json": "1 0 0 False FAIL",
    "pyright-good.json": "0 0 0 True PASS",
    "pyright-bad.json": "1 1 1 True FAIL",
    "pyright-level.json": "1 0 0 False FAIL",
    "pyright-none.json": "0 0 0 False GAP",
    "checkstyle-clean.xml": "0 0 0 True PASS",
    "checkstyle-findings.xml": "1 3 2 True FAIL",
    "checkstyle-syntax.xml": "1 0 0 False FAIL",
}


def text(name):
    return (FIXTURES / name).read_text("utf-8")


def summary(*arguments):
    result = read(read_findings, *arguments)
    return " ".join(str(result[key]) for key in ("errors", "warnings", "notes", "complete", "verdict"))


@pytest.mark.parametrize("name", SCANS)
def test_a_scan_is_read_from_a_file_or_from_the_output(name):
    assert summary(receipt(name, text(name))) == SCANS[name]
    assert summary(*captured(stdout=text(name))) == SCANS[name]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("eslint-findings.json", ("warning", "no-unused-vars", "/project/bad.js", 1)),
        ("pyright-bad.json", ("error", "reportAssignmentType", "/project/py/bad.py", 1)),
        ("checkstyle-findings.xml", ("error", "AvoidStarImport", "/project/java/shop/Cart.java", 2)),
    ],
)
def test_a_result_has_its_place(name, first):
    result = read(read_findings, receipt(name, text(name)))["results"][0]
    assert tuple(result[key] for key in ("level", "rule", "path", "line")) == first


def test_json_is_found_after_the_banner_of_npm_run():
    output = "\n> shop@1.0.0 lint\n> eslint -f json\n\n" + text("eslint-findings.json")
    assert summary(*captured(stdout=output, exit=1)) == SCANS["eslint-findings.json"]


@pytest.mark.parametrize("name", ["eslint-clean.json", "pyright-good.json"])
@pytest.mark.parametrize("key", ["errorCount", "warningCount"])
def test_a_count_of_unlisted_problems_is_never_clean(name, key):
    content = text(name).replace(f'"{key}": 0', f'"{key}": 2').replace(f'"{key}":0', f'"{key}":2')
    if (name, key) == ("pyright-good.json", "warningCount"):  # As under --level error.
        assert summary(receipt(name, content)) == "0 0 0 False GAP"
        return
    with pytest.raises(EvidenceError, match=f"{key} is 2, but .* lists 0"):
        summary(receipt(name, content))


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("", "0 0 0 True PASS"),
        ("<exception>OutOfMemoryError</exception>", "0 0 0 False GAP"),
        ('<file name="A"><exception/></file>', "0 0 0 False GAP"),
        ('<file name="A"><error severity="major" line="undefined"/><error/></file>', "1 1 0 True FAIL"),
    ],
)
def test_checkstyle_is_clean_only_if_it_says_nothing(inside, expected):
    assert summary(receipt("a.xml", f"<checkstyle>{inside}</checkstyle>")) == expected


@pytest.mark.parametrize(("exit", "complete"), [(3, True), (1, True), (254, False)])
def test_checkstyle_exits_with_its_number_of_errors(exit, complete):
    output = '<checkstyle><file name="A">' + '<error severity="error"/>' * 3 + "</file></checkstyle>"
    assert summary(*captured(stdout=output, exit=exit)) == f"3 0 0 {complete} FAIL"


@pytest.mark.parametrize("name", SCANS)
def test_a_draft_has_the_scans_verdict(project, name):
    project.write(f"receipts/{name}", text(name)).ok("new", f"receipts/{name}", "--build")
    shown = project.texts(name.partition(".")[0])
    *_, complete, verdict = SCANS[name].split()
    assert verdict in shown
    assert ("complete" if complete == "True" else "incomplete") in shown
