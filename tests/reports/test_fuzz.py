"""Whatever the bytes, a reader gives a result or one of evicard's own errors."""

import copy
import json

from hypothesis import given
from hypothesis import strategies as st
from reports.reading import CORPUS, plain, receipt

from evicard.base.findings import EvicardError
from evicard.receipts.formats import FORMATS, parse
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests

SMALL = [path for path in sorted(CORPUS.glob("*/*")) if path.stat().st_size < 12_000]
OBJECTS = [path for path in SMALL if path.suffix in (".json", ".sarif") and "metrics" not in path.name]
TOKENS = [*"[]{}:,;=\"'\n\t -.#&*!<>|\\1e0x가", "<<", "1,234", "1979-05-27", "a = ", "a: ", "sep=", "\\ud800", "\0"]


def check(name, content):
    for function in (read_tests, read_coverage, read_findings, read_benchmarks):
        try:
            result = plain(function(receipt(name, content), None))
        except EvicardError:
            continue
        if function is read_tests and result["total"] is not None:
            parts = [result[key] for key in ("passed", "failed", "errors", "skipped")]
            assert min(parts) >= 0
            assert sum(parts) == result["total"] == len(result["cases"])
            assert result["verdict"] != "PASS" or (result["passed"] and not result["failing"])


@given(st.sampled_from(FORMATS), st.lists(st.sampled_from(TOKENS), max_size=20).map("".join))
def test_parsers_give_plain_data_or_refuse(format, text):
    try:
        data = parse(text.encode(), format)
    except EvicardError:
        return
    assert json.dumps(data, default=lambda number: number.text, ensure_ascii=False).encode()


@given(st.sampled_from(SMALL), st.floats(0, 1), st.integers(0, 400), st.sampled_from([*TOKENS, "", "9" * 5000]))
def test_damaged_reports(path, where, length, token):
    content = path.read_bytes()
    start = int(where * len(content))
    check(path.name, content[:start] + token.encode() + content[start + length :])


@given(st.sampled_from(OBJECTS), st.data())
def test_reports_with_a_member_of_the_wrong_type(path, data):
    holder, key = (top := [json.loads(path.read_bytes())]), 0
    for _ in range(data.draw(st.integers(1, 7))):
        if (child := holder[key]) and isinstance(child, dict | list):
            holder, key = child, data.draw(st.sampled_from([*child] if isinstance(child, dict) else range(len(child))))
    holder[key] = copy.deepcopy(data.draw(st.sampled_from([None, True, -1, 10**40, 0.5, "x", [], {}, [None], [{}]])))
    check(path.name, json.dumps(top[0]))
