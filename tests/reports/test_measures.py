"""Coverage, findings and benchmarks beyond the corpus."""

import pytest
from reports.reading import captured, read, receipt, sample

from evicard.base.findings import EvidenceError
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.values.model import Value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lcov.info", "SF:a\nDA:1,1\nDA:2,0\nLF:2\nLH:1\nend_of_record\nSF:a\nDA:2,5,x\nDA:3,0\nend_of_record\n"),
        ("lcov.info", "SF:a\nLF:3\nLH:2\nend_of_record\n"),
        (
            "report.md",
            "|Name|Stmts|Miss|Cover|\n|---|---:|\n|a|3|1|67%|\n|**TOTAL**|**3**|**1**|**67%**|",
        ),
        (
            "log.txt",
            "x\nName  Stmts  Miss  Cover  Missing\n---\nmy a.py  3  1  66.67%  4, 5-6\n---\nTOTAL  3  1  66.67%\n",
        ),
        (
            "cobertura.xml",
            '<coverage><packages><class filename="a"><lines><line number="1" hits="10"/><line number="2" hits="0"/>'
            '</lines></class><class filename="a"><lines><line number="2" hits="1"/><line number="3" hits="0"/>'
            "</lines></class></packages></coverage>",
        ),
    ],
)
def test_each_line_counts_once(name, text):
    found = read(read_coverage, receipt(name, text))
    assert (found["covered"], found["total"], found["branches"]["total"], len(found["files"])) == (2, 3, None, 1)


@pytest.mark.parametrize(
    ("name", "covered"),
    [
        ("lcov/coveragepy-branch.info", 5),
        ("cobertura/coveragepy-branch.xml", 5),
        ("coverage-json/branch.json", 5),
        ("text/coverage-branch.txt", None),
    ],
)
def test_branches_are_known_only_where_the_file_counts_them(name, covered):
    branches = read(read_coverage, sample(name))["branches"]
    assert (branches["covered"], branches["total"]) == (covered, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SF:a\nDA:1,1\nend_of_record\nSF:b\nDA:1,", "cut short"),
        ("Name Stmts Miss Cover\n---\na 3 1 67%\n", "no TOTAL"),
        ("SF:a\nLF:1\nLH:2\nend_of_record\n", "2 of 1"),
    ],
)
def test_a_broken_coverage_report_is_refused(text, cause):
    with pytest.raises(EvidenceError, match=cause):
        read_coverage(receipt("report.txt", text), None)


def test_coverage_reports_are_not_added():
    with pytest.raises(EvidenceError, match="cannot be added"):
        read_coverage(Value([sample("lcov/jest.info"), sample("cobertura/jest.xml")]), None)


def sarif(results, **run):
    rules = [{"id": "R1", "defaultConfiguration": {"level": "error"}}]
    extensions = [{"name": "pack", "rules": [{"id": "R2", "defaultConfiguration": {"level": "note"}}]}]
    run = {"tool": {"driver": {"name": "t", "rules": rules}, "extensions": extensions}, "results": results} | run
    return read(read_findings, receipt("scan.sarif", {"version": "2.1.0", "runs": [run]}))


@pytest.mark.parametrize(
    ("result", "levels"),
    [
        ({"ruleId": "R1"}, ["error"]),
        ({"ruleId": "R1/md5"}, ["error"]),
        ({"ruleId": "R1", "level": "note"}, ["note"]),
        ({"ruleId": "R9"}, ["warning"]),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, ["note"]),
        ({"ruleId": "R1", "kind": "review"}, ["note"]),
        ({"ruleId": "R1", "kind": "pass"}, []),
    ],
)
def test_sarif_levels(result, levels):
    assert [each["level"] for each in sarif([result])["results"]] == levels


def test_a_sarif_run_may_override_a_rules_level():
    overrides = [{"descriptor": {"id": "R1"}, "configuration": {"level": "note"}}]
    assert sarif([{"ruleIndex": 0}], invocations=[{"ruleConfigurationOverrides": overrides}])["notes"] == 1


def test_sarif_without_results_is_not_a_clean_scan():
    assert [sarif(results)["verdict"] for results in ([], None)] == ["PASS", "GAP"]


@pytest.mark.parametrize(
    ("name", "exit", "complete", "verdict"),
    [
        ("json/ruff-clean.json", 0, True, "PASS"),
        ("json/ruff-clean.json", 1, False, "FAIL"),
        ("json/ruff-findings.json", 1, True, "FAIL"),
        ("jsonl/mypy-findings.jsonl", 2, False, "FAIL"),
    ],
)
def test_only_findings_explain_a_linters_exit_code(name, exit, complete, verdict):
    found = read(read_findings, *captured(stdout=sample(name).receipt.content.decode(), exit=exit))
    assert (found["complete"], found["verdict"]) == (complete, verdict)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, (0, True, "PASS")),
        ({"errors": [{"filename": "a.py"}]}, (0, False, "GAP")),
        ({"metrics": {"_totals": {}}}, (0, False, "GAP")),
        (
            {"results": [{"issue_severity": "HIGH", "issue_text": "", "test_id": "B602", "filename": "a.py"}]},
            (1, True, "FAIL"),
        ),
    ],
)
def test_bandit_passes_only_if_it_scanned_every_file_and_found_nothing(fields, expected):
    clean = {"errors": [], "generated_at": "", "metrics": {"a.py": {}, "_totals": {}}, "results": []}
    found = read(read_findings, receipt("bandit.json", clean | fields))
    assert (found["errors"], found["complete"], found["verdict"]) == expected


@pytest.mark.parametrize(("code", "complete"), [("E902", False), ("F401", True)])
def test_a_file_that_ruff_could_not_read_leaves_the_scan_incomplete(code, complete):
    results = [{"code": code, "filename": "a.py", "location": {"row": 1}, "message": ""}]
    assert read(read_findings, receipt("ruff.json", results))["complete"] is complete


def test_silence_is_a_clean_scan_only_from_mypy():
    assert read(read_findings, *captured(argv=["python", "-m", "mypy"], stdout="\n"))["total"] == 0
    for silent in (captured(stdout="\n"), (receipt("mypy.jsonl", ""), None)):
        with pytest.raises(EvidenceError, match="findings report"):
            read_findings(*silent)


def test_findings_of_several_tools_are_added():
    scans = Value([sample("json/ruff-findings.json"), sample("sarif/bandit-syntax-error.sarif")])
    assert [read(read_findings, scans)[key] for key in ("total", "complete")] == [6, False]


@pytest.mark.parametrize(
    ("name", "ok"),
    [("hyperfine/one-run.json", True), ("hyperfine/failing-command.json", False), ("csv/hyperfine-scan.csv", None)],
)
def test_a_benchmark_is_ok_only_if_its_command_is_known_to_have_succeeded(name, ok):
    assert read(read_benchmarks, sample(name))[0]["ok"] is ok
    assert read(read_benchmarks, *captured(sample(name), exit=1))[0]["ok"] is False


def test_a_mean_cites_its_place():
    mean = read_benchmarks(sample("pytest-benchmark/three.json"), None).part(1).part("mean")
    assert (mean.data.text, mean.sources[0].pointer) == ("8.624350175523431e-08", "/benchmarks/1/stats/mean")


@pytest.mark.parametrize(
    ("text", "lines", "branches"),
    [
        ("SF:a\nDA:1,1\nDA:2,0\nLF:9\nLH:7\nend_of_record\n", (1, 2), None),
        ("SF:a\nDA:8,2\nDA:8,0\nDA:9,0\nLF:3\nLH:1\nend_of_record\n", (1, 2), None),
        ("SF:./a\nDA:1,1\nend_of_record\nSF:a\nDA:1,0\nDA:2,0\nend_of_record\n", (1, 2), None),
        ("SF:a\nDA:1,1\nBRDA:1,0,0,1\nBRDA:1,U0,1,0\nBRDA:1,e0,2,-\nend_of_record\n", (1, 1), 2),
    ],
)
def test_lcov_is_counted_from_its_details(text, lines, branches):
    found = read(read_coverage, receipt("lcov.info", text))
    assert ((found["covered"], found["total"]), found["branches"]["total"]) == (lines, branches)


def cobertura(header, preamble=""):
    """Two classes of one file, which share line 1."""
    first = '<line number="1" hits="0"/><line number="2" hits="1" condition-coverage="50% (1/2)"/>'
    classes = "".join(
        f'<class filename="a"><lines>{lines}</lines></class>' for lines in (first, '<line number="1" hits="5"/>')
    )
    return receipt("coverage.xml", f"<coverage {header}>{preamble}<packages>{classes}</packages></coverage>")


@pytest.mark.parametrize("header", ["", 'lines-covered="2" lines-valid="2"', 'lines-covered="2" lines-valid="3"'])
def test_a_line_in_two_classes_counts_once(header):
    found = read(read_coverage, cobertura(header))
    assert (found["covered"], found["total"], len(found["files"])) == (2, 2, 1)


@pytest.mark.parametrize(("covered", "valid", "total"), [(1, 2, 2), (2, 4, 4), (2, 2, None)])
def test_branches_that_the_lines_contradict_are_a_gap(covered, valid, total):
    report = cobertura(f'branches-covered="{covered}" branches-valid="{valid}"')
    assert read(read_coverage, report)["branches"]["total"] == total


def test_coveragepy_counts_files_of_one_name_that_it_does_not_list():
    preamble = "<!-- Generated by coverage.py --><sources><source>a</source><source>b</source></sources>"
    found = read(read_coverage, cobertura('lines-covered="7" lines-valid="9"', preamble))
    assert (found["covered"], found["total"], found["files"]) == (7, 9, None)


@pytest.mark.parametrize(
    "report",
    [
        cobertura('lines-covered="7" lines-valid="9"'),
        receipt("report.txt", "Name Stmts Miss Cover\n---\na 2 0 100%\n---\nTOTAL 9 2 78%\n"),
        receipt(
            "coverage.json",
            {
                "totals": {"covered_lines": 7, "num_statements": 9},
                "files": {"a": {"summary": {"covered_lines": 2, "num_statements": 2}}},
            },
        ),
    ],
)
def test_a_total_that_is_not_that_of_the_details_is_refused(report):
    with pytest.raises(EvidenceError, match="7 of 9 lines covered, but it lists 2 of 2"):
        read_coverage(report, None)


def test_a_table_may_leave_out_fully_covered_files():
    found = read(read_coverage, receipt("report.txt", "Name Stmts Miss Cover\n---\na 3 2 33%\n---\nTOTAL 9 2 78%\n"))
    assert (found["covered"], found["files"]) == (7, None)


@pytest.mark.parametrize(("kind", "verdict"), [("open", "GAP"), ("review", "GAP"), ("informational", "PASS")])
def test_an_undecided_sarif_result_is_not_clean(kind, verdict):
    assert sarif([{"ruleId": "R1", "kind": kind}])["verdict"] == verdict


def test_sarif_messages_and_paths_are_resolved():
    rule = {"guid": "g", "id": "R", "messageStrings": {"d": {"text": "{{{0}}} may overflow"}}}
    location = {"physicalLocation": {"artifactLocation": {"index": 0}}}
    found = {"rule": {"guid": "g"}, "message": {"id": "d", "arguments": ["x"]}, "locations": [location]}
    scan = sarif([found], tool={"driver": {"rules": [rule]}}, artifacts=[{"location": {"uri": "%ED%95%9C%20b.c"}}])
    assert [scan["results"][0][key] for key in ("rule", "message", "path")] == ["R", "{x} may overflow", "한 b.c"]


def test_a_clean_attachment_does_not_outweigh_findings_in_the_output():
    clean, printed = sample("json/ruff-clean.json"), sample("json/ruff-findings.json").receipt.content.decode()
    verdicts = [read(read_findings, *captured(clean, stdout=stdout))["verdict"] for stdout in ("[]", printed)]
    assert verdicts == ["PASS", "GAP"]


def test_benchmarks_that_share_a_name_get_their_full_names():
    rows = [{"name": name[-1], "fullname": name, "stats": {"mean": 1}} for name in ("a::x", "b::x", "b::y")]
    found = read(read_benchmarks, receipt("bench.json", {"benchmarks": rows}))
    assert [each["name"] for each in found] == ["a::x", "b::x", "y"]


def test_a_cobertura_line_is_covered_only_by_a_count():
    spellings = enumerate(["1", "0.5", "1e3", "0", "0.0", "0e0", "NaN", "undefined"])
    lines = "".join(f'<line number="{number}" hits="{hits}"/>' for number, hits in spellings)
    report = f'<coverage><packages><class filename="a"><lines>{lines}</lines></class></packages></coverage>'
    found = read(read_coverage, receipt("r.xml", report))
    assert (found["covered"], found["total"]) == (3, 8)
