"""The expression language, through `show`. Results are compared as the JSON text that it prints."""

import json

import pytest

import evicard

RECEIPT = """{
  "score": 0.98, "limit": 0.80, "near": 0.7996, "tiny": 5.017e-09, "small": 0.0000001, "a": 0.3, "b": 0.1,
  "seconds": 3600, "version": 1.180, "big": 9223372036854775809, "count": null, "nan": NaN, "zero": 0, "yes": true,
  "items": 3, "keys": 4, "pass": 5, "my-key": 6, "한글": 7, "digits": "0", "name": "Alpha",
  "good": "PASS", "bad": "FAIL", "lower": "fail", "skip": "skipped", "untrue": "false",
  "negated": "NOT PASSED", "pending": "PASS_PENDING", "empty": [], "holes": [1, null, 3],
  "seoul": "2026-01-01T09:00:00+09:00", "utc": "2026-01-01T01:00:00Z",
  "rows": [
    {"id": "r10", "n": 2.50, "status": "fail", "hit": null},
    {"id": "r9", "n": 1, "status": "pass", "hit": null},
    {"id": "r2", "n": 4, "status": "error", "hit": null}
  ],
  "scope": {"production": false, "a/b": true}
}"""


@pytest.fixture
def show(tmp_path):
    (tmp_path / "r.json").write_text(RECEIPT, "utf-8")
    return lambda expression: "".join(
        line.strip() for line in evicard.show("r.json", expression, tmp_path).splitlines()
    )


def cases(text):
    return [tuple(part.strip() for part in line.rsplit("=>", 1)) for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("expression", "expected"),
    cases("""
    r.limit => 0.80
    r.small => 0.0000001
    r.small * 1 => 0.0000001
    r.tiny => 5.017e-09
    r.a - r.b => 0.2
    r.seconds => 3600
    r.version => 1.180
    r.big => 9223372036854775809
    r.big + 1 => 9223372036854775810
    r.limit >= 0.8 => true
    r.limit == 0.8 => true
    r.a + r.b == 0.4 => true
    r.limit + 0.10 => 0.90
    -r.a => -0.3
    r.a * 0 * -1 => 0.0
    r.items / 8 => 0.375
    r.seconds / 36 => 100
    r.items / 7 * 7 => 3
    r.pass // 2 => 2
    r.pass % 2 => 1
    r.b ** 2 => 0.01
    0 < r.a < 1 => true
    0 < r.a < r.b => false
    r.a <= 0.3 => true
    r.a < 0.3 => false
    r.a > 0.3 => false
    r.a != r.b => true
    """),
)
def test_numbers_stay_as_written_and_are_computed_exactly(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    cases("""
    percent(32847 * r.items, 32848 * r.items, 1) => "99.997%"
    percent(r.items, r.items, 1) => "100.0%"
    percent(r.zero, r.items, 0) => "0%"
    percent(r.items, 1000000, 1) => "0.0003%"
    percent(1 - r.seconds, r.seconds, 1) => "-99.97%"
    percent(r.items, 7) => "42.9%"
    round(r.tiny, 2) => 0.000000005
    round(r.a * 0.02, 2) => 0.01
    round(r.b / 100, 1) => 0.001
    [round(r.b * 7.86, 2), r.b * 7.86 >= 0.791] => [0.79,false]
    round(r.items, 30) == 3 => true
    round(r.b * 0.015, 1) => 0.002
    [round(r.items / 7, 1), r.items / 7 >= 0.42] => [0.43,true]
    [round(r.items / 8, 1), r.items / 8 == 0.375] => [0.375,true]
    [round(r.near, 2), r.near > r.count, r.count > r.near, r.near == r.name] => [0.80,null,null,false]
    [round(r.near + 0.001, 2), r.near + 0.001 == r.limit] => [0.801,false]
    [round(r.near, 2), r.near == 0.7998] => [0.7996,false]
    [round(r.near, 2), r.near < 0.801] => [0.80,true]
    [round(r.near, 2), count([r.limit, r.a], r.near < it)] => [0.80,1]
    round(r.a + 2.375, 2) => 2.68
    round(-r.a - 2.2) => -3
    round(r.a + 2.2) => 3
    round(r.items, 2) => 3.00
    round(r.seconds + 55, -2) => 3700
    round(r.a + 99.66, 1) => 99.96
    round(r.a + 99.74, 1) => 100.0
    round(r.near, 2) => 0.80
    round(r.near, 2) >= r.limit => false
    r.near | round(3) => 0.800
    round(percent(r.items, 7, 3), 0) => "43%"
    signed(r.a - r.b) => "+0.2"
    signed(round(r.b - r.score, 1)) => -0.9
    signed(r.zero) => 0
    thousands(r.big) => "9,223,372,036,854,775,809"
    thousands(round(-r.seconds - 0.125, 2)) => "-3,600.13"
    duration(r.seconds) => "1 h"
    duration(r.seconds + 125) => "1 h 2 min 5 s"
    duration(r.a * 0.176) => "52.8 ms"
    duration(r.tiny) => "5.02 ns"
    duration(r.zero) => "0 s"
    bytes(r.seconds) => "3.6 kB"
    bytes(r.items) => "3 B"
    bytes(r.items * 3520) => "10.6 kB"
    bytes(r.items * 33520) => "101 kB"
    bytes(r.items * 10 ** 6, 3) => "3.000 MB"
    duration(r.tiny * 1000) => "5.02 µs"
    duration(r.tiny / 10) => "0.5 ns"
    duration(r.seconds / 60) => "1 min"
    round(signed(r.a), 2) => 0.30
    thousands(r.tiny) => 0.000000005017
    thousands(r.seconds + 0.12345) => "3,600.12345"
    [redact(r.rows), redact(r.items)] => ["[removed]","[removed]"]
    redact(r.name) => "[removed]"
    [round(r.near, 2), r.near >= r.limit] => [0.7996,false]
    [round(r.near, 2), r.near == r.limit] => [0.7996,false]
    [round(r.near, 2), r.near > r.limit] => [0.80,false]
    [round(r.near * 1000), r.near >= r.limit] => [799.6,false]
    [round(r.near / 8, 2), r.limit > r.near] => [0.09995,true]
    [round(-1 * r.near, 1), r.near > r.limit] => [-0.8,false]
    [percent(r.near, 2, 0), r.near >= r.limit] => ["39.98%",false]
    [duration(r.near, 0), r.near >= r.limit] => ["799.6 ms",false]
    [round(r.near, 2), all([r.near, r.score], it >= r.limit)] => [0.7996,"FAIL"]
    [round(r.near, 2), count([r.limit, r.a], it > r.near)] => [0.80,1]
    [round(r.near, 2), round(r.limit + 0.004, 2), r.near >= r.limit + 0.004] => [0.80,0.804,false]
    [round(r.near, 2), round(r.limit + 0.004, 2), r.near <= r.limit + 0.004] => [0.80,0.80,true]
    [round(r.near, 1), r.near < 0.9, r.near < 0.8, r.near < 0.85] => [0.7996,true,true,true]
    """),
)
def test_rounding_is_for_display_and_never_misleads(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    "expression",
    [
        *("r.count", "r.nan", "r.count + 1", "-r.count", "r.count > 0", "r.count == 0", "r.count != 0", "not r.count"),
        *("r.zero / r.zero", "r.items / r.zero", "percent(r.zero, r.zero, 1)", "round(r.count, 1)", "r.count.deeper"),
        *(
            "count(r.rows, it.hit)",
            "where(r.rows, it.hit)",
            "one(r.rows, it.hit)",
            "count(r.count)",
            "map(r.count, it)",
        ),
        *(f"{name}(r.holes)" for name in ("sum", "min", "max", "mean", "median", "sort", "unique")),
        *("mean(r.empty)", "min(r.empty)", "median(r.empty)", "maybe(r.absent)", "maybe(r.rows[7].n)", "2 in r.holes"),
        *("1 if r.count else 2", "r.yes and r.count", "without(r.holes, [1])", "duration(r.count)", "signed(r.count)"),
        *("percent(r.count, r.items)", "bytes(r.count)", "thousands(r.count)", "chain(r.count, it.after)"),
    ],
)
def test_whatever_meets_a_gap_is_a_gap(show, expression):
    assert show(expression) == "null"


@pytest.mark.parametrize(
    ("expression", "expected"),
    cases("""
    [r.items, r.keys, r.pass, r['my-key'], r.한글] => [3,4,5,6,7]
    count(r.rows) => 3
    count(r.rows, verdict(it.status) == 'FAIL') => 2
    count(r.rows, it.status == 'fail') => 1
    count(r.rows, it.n > 1) => 2
    sum(r.rows, it.n) => 7.50
    sum(r.empty) => 0
    sum(where(r.holes, known(it))) => 4
    mean(r.rows, it.n) => 2.5
    median(r.rows, it.n) => 2.50
    median([r.items, r.keys]) => 3.5
    min(r.rows, it.n) => 1
    max([r.limit, r.near]) => 0.80
    max([r.seoul, r.utc]) => "2026-01-01T01:00:00Z"
    r.seoul < r.utc => true
    map(sort(r.rows, it.id), it.id) => ["r2","r9","r10"]
    map(sort(r.rows, it.n, reverse=true), it.n) => [4,2.50,1]
    unique([r.items, 3.0, r.yes, 1]) => [3,true,1]
    without(map(r.rows, it.id), ['r9']) => ["r10","r2"]
    one(r.rows, it.id == 'r9').n => 1
    r.rows[-1].id => "r2"
    count(r.rows[:2]) => 2
    max([r.items ~ '.9', r.items ~ '.10', r.items ~ '.9.1']) => "3.10"
    sort(['10', '9', r.digits]) => ["0","9","10"]
    max([r.items ~ '.12', r.items ~ '.11']) => "3.12"
    max([r.items ~ '0B', r.keys ~ 'B']) => "30B"
    join(map(r.rows, it.n), ' + ') => "2.50 + 1 + 4"
    join(map(r.rows, it.id), ', ', limit=1) => "r10 (+2 more)"
    map(entries(r.scope), it.key) => ["production","a/b"]
    map(r.rows, count(r.holes, known(it)) + it.n) => [4.50,3,6]
    r.name ~ ' ' ~ r.limit => "Alpha 0.80"
    'lph' in r.name => true
    'production' not in r.scope => false
    r.items in [1, 3] => true
    known(maybe(r.absent)) and r.absent > 1 => false
    match(r.name ~ ' 12 ms', '\\b(\\d+) ms') => 12
    count(r.rows, it.n > mean(r.rows, it.n)) => 1
    map(r.rows, count([it.n, 2], it > min(r.rows, it.n))) => [2,1,2]
    map(r.rows, it.id in ['r9', 'r2']) => [false,true,true]
    map(r.rows, it.n in [1, 4]) => [false,true,true]
    map([r.seoul], it in ['2026-01-01T00:00:00Z']) => [true]
    r.name[:0] ~ '2026-01-01-10' == '2026-01-01-1000' => false
    sort([r.name[:0] ~ '2026-01-01_10-15', '2026-01-01_11-00'])[0] => "2026-01-01_10-15"
    name(r) ~ ' ' ~ stem(r) => "r.json r"
    """),
)
def test_lists_and_keys(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    cases("""
    r.bad and r.good => "FAIL"
    r.good and r.bad => "FAIL"
    r.bad or r.good => "PASS"
    r.skip and r.good => "GAP"
    r.skip and r.bad => "FAIL"
    r.skip or r.bad => "GAP"
    r.count or r.yes => true
    r.count and not r.yes => false
    not r.bad => "PASS"
    r.untrue and r.yes => "FAIL"
    verdict(r.lower) => "fail"
    verdict(r.count) => "GAP"
    verdict(r.skip) == 'GAP' => true
    verdict(r.good) == 'GAP' => false
    verdict(r.skip) == 'FAIL' => null
    count(r.rows, verdict(it.status) == 'error') => 1
    verdict(r.skip) == 'timeout' => false
    'skipped' == verdict(r.skip) => true
    verdict(r.count) == 'skipped' => true
    verdict(r.skip) == verdict(r.count) => null
    verdict(r.lower) == r.bad => true
    unique([r.lower, r.bad, r.untrue], verdict(it)) => ["fail"]
    without(map(r.rows, verdict(it.status)), ['FAIL']) => ["pass"]
    all(r.empty) => "GAP"
    all([r.good, r.skip]) => "GAP"
    all([r.good, r.skip, r.bad]) => "FAIL"
    all([r.good, r.yes]) => "PASS"
    all(r.rows, it.n > 0) => "PASS"
    agree(r.lower, r.near >= r.limit) => "fail"
    'a' if r.bad else 'b' => "b"
    """),
)
def test_verdicts_follow_three_valued_logic(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "said"),
    cases("""
    count(r.rows, it.staus == 'FAIL') => /rows/0/staus is missing
    r.scroe => did you mean 'score'
    r.rows[3] => the list has 3 elements
    count(r.rows, it.status == 'FAIL') => verdict(x)
    r.lower != 'failed' => verdict(x)
    r.lower in ['FAIL', 'PASS'] => verdict(x)
    verdict(r.negated) => not a known verdict word
    r.pending and r.good => not a known verdict word
    r.zero or r.yes => not a verdict
    r.yes + 1 => not a number
    r.yes == 1 => cannot compare
    r.digits == 0 => cannot compare
    r.digits > 'ten' => cannot compare
    r.digits + 1 => not a number
    sum(r.rows) => not a number
    one(r.rows, it.n > 1) => found 2 of 3
    one(r.rows, it.n > 9) => found 0 of 3
    agree(r.good, r.near >= r.limit) => /good says PASS
    agree(r.good, r.count) => it is GAP
    max([r.utc, '2026-01-01T00:00:00']) => offset
    sort([r.digits ~ '.9', r.digits ~ '.10']) => another as versions
    r.big ** 99999 => limit
    """),
)
def test_a_receipt_that_does_not_fit_the_expression_fails_as_evidence(show, expression, said):
    with pytest.raises(evicard.EvidenceError) as caught:
        show(expression)
    assert said in f"{caught.value} {caught.value.findings[0].fix}"


@pytest.mark.parametrize(
    ("expression", "said"),
    cases("""
    r.items / 7 => must be rounded
    r.absent | default(0) => there is no default
    r.scope.items() => no methods
    q.score => 'q' is not the name
    it.n => second argument
    cuont(r.rows) => did you mean 'count'
    round() => round(x[, digits])
    round(r.a, 1, 2) => wrong arguments
    round(r.a, r.a) => whole number
    round(r.a, 31) => from -30 to 30
    r.count is none => known(x)
    r.count == none => known(x)
    r.a if r.yes => no `else`
    {'a': 1} => not part of
    r.a + => cannot parse
    r.a ** 0.5 => whole exponent
    sha256(r.rows) => whole receipt
    """),
)
def test_a_wrong_expression_is_a_usage_error_with_advice(show, expression, said):
    with pytest.raises(evicard.UsageError) as caught:
        show(expression)
    assert said in f"{caught.value} {caught.value.findings[0].fix}"


def test_python_attributes_are_only_missing_keys(show):
    with pytest.raises(evicard.EvidenceError, match="/__class__ is missing"):
        show("r.__class__")


def test_a_minus_after_the_braces_is_a_sign(show):
    assert show("{{-r.a}}") == "-0.3"


def test_a_receipt_is_shown_whole(show):
    assert json.loads(show(None))["rows"][0] == {"id": "r10", "n": 2.5, "status": "fail", "hit": None}


@pytest.mark.parametrize("expression", ["-1 in r", "r == r", "map([1], it in r)"])
def test_comparing_lists_counts_as_work(tmp_path, monkeypatch, expression):
    (tmp_path / "r.json").write_text(str([0] * 100))
    assert evicard.show("r.json", expression, tmp_path)
    monkeypatch.setattr("evicard.base.limits.EXPRESSION_STEPS", 50 - 4 * 300)
    with pytest.raises(evicard.UsageError, match="limit"):
        evicard.show("r.json", expression, tmp_path)


def test_runaway_work_is_refused(show, monkeypatch):
    monkeypatch.setattr("evicard.base.limits.EXPRESSION_STEPS", 1000)
    assert show("count(r.rows, count(r.rows, it.n > 0) > 0)") == "3"
    with pytest.raises(evicard.UsageError, match="limit"):
        show("count([r.a, r.a, r.a], " + "count([it, it, it], " * 12 + "it > 0" + ") > 0" * 13)
