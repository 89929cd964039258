"""The corpus of measured cases: each gets its expected rule, and a good one gets nothing."""

import json
import re
from pathlib import Path

import pytest

from evicard.definitions.settings import Contract
from evicard.linter.svg import lint_svg

CORPUS = Path(__file__).parents[1] / "fixtures" / "lint-corpus"
CASES = json.loads((CORPUS / "expected.json").read_text())
CONTRACT = Contract(width=600, material=12, text=0)
UNREAD = {"32-foreign-object-a.svg", "32-foreign-object-b.svg", "34-matplotlib-outlines-b.svg"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_case_gets_the_expected_rule(case):
    findings = lint_svg((CORPUS / case["file"]).read_bytes(), CONTRACT, case["file"])
    expected = {case["reason"]} - {"none"} | ({"unverifiable"} if case["file"] in UNREAD else set())
    assert {finding.rule for finding in findings} == expected


@pytest.mark.parametrize("case", [case for case in CASES if case["px"]], ids=lambda case: case["file"])
def test_the_size_is_the_one_that_chromium_measured(case):
    findings = lint_svg((CORPUS / case["file"]).read_bytes(), Contract(width=600, material=999, text=0), "")
    sizes = [float(re.search(r"is ([\d.]+) px", finding.message)[1]) for finding in findings if finding.rule == "size"]
    assert min(sizes) == pytest.approx(case["px"], abs=0.02)
