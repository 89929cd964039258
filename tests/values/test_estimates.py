"""Estimates, grouping and the other statistics, as an expression gives them."""

import json

import pytest

import evicard

RECEIPT = {
    "a": [10, 11, 12, 13],
    "b": [20, 22, 21, 25],
    "near": [11, 12, 13, 14],
    "acc": 0.6524,
    "se": 0.0123,
    "k": 325,
    "n": 500,
    "one": [1],
    "holed": [1, None, 3],
    "ones": [1, 1, 1, 1, 1],
    "one_miss": [1] * 49 + [0],
    "no_miss": [1] * 50,
    "twos": [2, 2, 2, 2, 2],
    "took": ["900 ms", "1.1 s", "1 s"],
    "sizes": ["1 MB", "2 MB"],
    "rates": {"new": ["200 req/s", "210 req/s", "205 req/s"], "old": ["100 req/s", "98 req/s", "101 req/s"]},
    "ops_per_sec": {"new": [200, 210, 205], "old": [100, 98, 101]},
    "new_ms": [1, 2],
    "old_s": [3, 4],
    "stalls": [1] * 95 + [400] * 5,
    "steady": [10, 11] * 50,
    "rows": [{"m": "x", "v": 1}, {"m": "y", "v": 5}, {"m": "x", "v": 3}],
    "log": "loss 0.50\nloss nan\nloss 0.25",
}


@pytest.fixture
def show(tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(RECEIPT))
    return lambda expression: json.loads(evicard.show("r.json", expression, tmp_path), parse_float=str)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("round(mean_ci(r.a), 1)", "11.5 ± 2.1"),
        ("round(mean_ci(r.a))", "12 ± 3"),
        ("round(rate_ci(r.k, r.n), 1)", "65.0% [60.7, 69.1]"),
        ("round(rate_ci(r.n, r.n), 1)", "100.0% [99.2, 100.0]"),
        ("round(rate_ci(r.k, r.n), 1).low", "60.7%"),
        ("round(speedup(r.a, r.b), 2)", "1.91 [1.59, 2.30]"),
        ("quantity(round(speedup(r.a, r.b), 2), '×')", "1.91× [1.59, 2.30]"),
        (
            "[speedup(r.a, r.took[:0]), mean_ci(r.one), mean_ci(r.holed), rate_ci(0, r.one[0]), stdev(r.one)]",
            [None] * 5,
        ),
        ("plus_minus(r.acc, r.se, 'se')", "0.6524 ± 0.0123"),
        ("round(plus_minus(r.acc, r.se, 'se'), 3)", "0.652 ± 0.013"),
        ("plus_minus(round(r.acc, 3), round(r.se, 3), 'se')", "0.652 ± 0.012"),
        ("percent(plus_minus(r.acc, r.se, 'SE'), 1)", "65.2 ± 1.3%"),
        ("duration(mean_ci(r.took))", "1.00 ± 0.25 s"),
        ("round(convert(mean_ci(r.took), 's'), 2)", "1.00 ± 0.25 s"),
        ("bytes(mean_ci(r.sizes))", "1.50 ± 6.36 MB"),
        ("thousands(round(mean_ci(r.a) * 1000, 1))", "11,500.0 ± 2,054.3"),
        ("signed(round(mean_ci(r.a) - 1, 1))", "+10.5 ± 2.1"),
        ("round(-speedup(r.a, r.b), 2)", "-1.91 [-2.30, -1.59]"),
        ("round(100 / mean_ci(r.a), 1)", "8.7 [7.3, 10.6]"),
        ("round(max([mean_ci(r.b), mean_ci(r.a)]), 1)", "22.0 ± 3.5"),
        ("round(min([rate_ci(r.k, r.n), rate_ci(r.twos[0], 2)]), 1)", "65.0% [34.2, 69.1]"),
        ("1 / (mean_ci(r.a) - 11)", None),
        ("[mean_ci(r.a).value, mean_ci(r.a).n, mean_ci(r.a).kind, mean_ci(r.took).unit]", ["11.5", 4, "ci", "ms"]),
        ("round(sort([mean_ci(r.b), mean_ci(r.a)])[0])", "12 ± 3"),
        ("[sqrt(r.a[0] - 1), geomean([2, r.a[0] - 2]), log(r.a[0] * 100, 10), stdev(r.a[:3])]", [3, 4, 3, 1]),
        ("[sqrt(-r.k), log(r.k - r.k), geomean(r.a[:0]), quantile(r.holed, 0.5)]", [None] * 4),
        (
            "[quantile(r.took, 0.75), stdev(r.took), abs(quantity(r.took[0]) - r.took[2])]",
            ["1050 ms", "100 ms", "100 ms"],
        ),
        ("map(group(r.rows, it.m), [it.key, sum(it.rows, it.v)])", [["x", 4], ["y", 5]]),
        ("group(r.holed, it)", None),
        ("flatten([r.one, r.a[:2]])", [1, 10, 11]),
        ("map(flatten(group(r.rows, it.m), it.rows), it.v)", [1, 3, 5]),
        ("matches(r.log, 'loss (\\S+)')", ["0.50", None, "0.25"]),
        ("matches(r.log, 'error')", []),
        ("map(r.rows, count(r.rows, it.m == outer.m))", [2, 1, 2]),
        ("map(r.a, sum(r.one, abs(outer)))", [10, 11, 12, 13]),
        ("map(r.a[:2], map(r.b[:2], sum(r.one, outer) + outer))", [[30, 32], [31, 33]]),
    ],
)
def test_an_expression_gives(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("mean_ci(r.a) > 9", True),
        ("mean_ci(r.a) > 11", None),
        ("not (mean_ci(r.a) < 11)", None),
        ("14 <= mean_ci(r.a)", False),
        ("mean_ci(r.a) == 11.5", None),
        ("mean_ci(r.a) != 20", True),
        ("mean_ci(r.a) in [11.5]", None),
        ("round(mean_ci(r.a)) > 11", None),
        ("mean_ci(r.a) * 2 - 22 > 0", None),
        ("mean_ci(r.a).value > 11", True),
        ("mean_ci(r.a) < mean_ci(r.b)", True),
        ("mean_ci(r.a) < mean_ci(r.near)", None),
        ("mean_ci(r.took) < '1.1 s'", None),
        ("mean_ci(r.took) < '2 s'", True),
        ("rate_ci(r.k, r.n) >= '62%'", None),
        ("rate_ci(r.k, r.n) >= 60", True),
        ("min([rate_ci(r.k, r.n), rate_ci(r.twos[0], 2)]) >= 60", None),
        ("min([rate_ci(r.k, r.n), rate_ci(r.n, r.n)]) >= 60", True),
        ("mean_ci(r.ones) >= 0.95", None),
        ("[mean_ci(r.no_miss) >= 0.93, mean_ci(r.one_miss) >= 0.93]", [None, None]),
        ("mean_ci(r.one_miss) >= 0.89", True),
        ("mean_ci(r.twos) >= 1.95", None),
        ("mean_ci(r.twos) >= 1.5", True),
        ("faster(r.a, r.b)", "PASS"),
        ("faster(r.b, r.a)", "FAIL"),
        ("faster(r.a, r.near)", "GAP"),
        ("faster(r.a, r.b, 0.999999)", "GAP"),
        ("faster(r.one, r.b)", "GAP"),
        ("faster(r.holed, r.b)", "GAP"),
        ("faster([0, 0, r.one[0]], r.b)", "GAP"),
        ("faster(r.rates.new, r.rates.old)", "PASS"),
        ("faster(r.stalls, r.steady)", "GAP"),
        ("faster(r.ones[:2], r.twos[:2])", "GAP"),
        ("faster(r.ones, r.twos)", "PASS"),
        ("faster(r.ones, r.ones)", "GAP"),
    ],
)
def test_a_comparison_is_decided_only_by_the_whole_interval(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("mean_ci(r.a)", "must be rounded"),
        ("sqrt(r.k) * 3 - sqrt(r.n)", "must be rounded"),
        ("plus_minus(round(r.acc, 2), round(r.se, 2), 'ci')", "must be rounded"),
        ("plus_minus(r.acc, r.se, 'se') > 0.1", "only a confidence interval"),
        ("plus_minus(r.acc, -r.se, 'se')", "cannot be negative"),
        ("plus_minus(r.acc, r.se, 'error')", "'se', 'sd' or 'ci'"),
        ("plus_minus(percent(r.acc, 1), r.se, 'se')", "a fraction or a percentage"),
        ("mean_ci(r.b) - mean_ci(r.a) > 0", "two estimates"),
        ("mean([mean_ci(r.a)]) > 11", "interval would be lost"),
        ("abs(mean_ci(r.a)) > 11", "interval would be lost"),
        ("mean_ci(r.a) ** 2", "interval would be lost"),
        ("about(mean_ci(r.a))", "interval would be lost"),
        ("mean_ci(r.a, 0.99)", "reads nothing"),
        ("mean_ci(r.a, level=95)", "the level"),
        ("mean_ci(r.a).lo", "missing"),
        ("rate_ci(r.n, r.k)", "500 of only 325"),
        ("rate_ci(r.acc, r.n)", "not a count"),
        ("quantile(r.a, 95)", "from 0 to 1"),
        ("geomean([r.k, -1])", "negative"),
        ("sqrt(r.took[0])", "no unit"),
        ("faster(r.sizes, r.sizes)", "neither a time nor a rate"),
        ("faster(r.took, r.rates.old)", "do not convert"),
        ("faster(r.ops_per_sec.old, r.ops_per_sec.new)", "speaks of a rate"),
        ("rate_ci(r.k, r.n) > 0.5", "0.5 beside an inexact quotient in '%' may be"),
        ("faster(r.new_ms, r.old_s)", "its key says"),
        ("faster(map(r.a, -it), r.b)", "cannot be -13"),
        ("faster(r.rows[0], r.rows[1])", "not a benchmark"),
        ("map(r.a, outer)", "'outer' is not"),
        ("map(r.rows, count(r.rows, outer.m == outer.m))", "the same element"),
    ],
)
def test_an_expression_is_refused(show, expression, said):
    with pytest.raises(evicard.EvicardError, match=said):
        show(expression)


def test_equal_samples_are_no_more_exact_than_their_last_digit(tmp_path):
    (tmp_path / "r.json").write_text('{"a": [2, 2], "b": [3, 3], "c": [0.25, 0.25]}')
    expressions = "mean_ci(r.a) < mean_ci(r.b)", "mean_ci(r.a) < 3", "round(mean_ci(r.c), 3)"
    shown = [json.loads(evicard.show("r.json", expression, tmp_path)) for expression in expressions]
    assert shown == [None, True, "0.250 ± 0.005"]


@pytest.mark.parametrize(("code", "expected"), [(0, "PASS"), (1, "GAP")])
def test_the_samples_of_a_command_that_failed_show_no_gain(tmp_path, code, expected):
    new = {"command": "new", "mean": 1.1, "times": [1, 1.1, 1.2], "exit_codes": [code] * 3}
    old = {"command": "old", "mean": 5.1, "times": [5, 5.1, 5.2], "exit_codes": [0] * 3}
    (tmp_path / "r.json").write_text(json.dumps({"results": [new, old]}))
    shown = evicard.show("r.json", "faster(benchmarks(r)[0].samples, benchmarks(r)[1].samples)", tmp_path)
    assert json.loads(shown) == expected


def test_benchmarks_are_compared_by_their_samples_or_else_their_summaries(tmp_path):
    def compared(expression, report):
        (tmp_path / "b.json").write_text(json.dumps(report))
        return json.loads(evicard.show("b.json", expression.replace("B", "benchmarks(r)"), tmp_path))

    def hyperfine(code):
        quick = {"command": "new", "mean": 2, "times": [1, 2, 3, 2], "exit_codes": [0, 0, code, 0]}
        return {"results": [quick, {"command": "old", "mean": 21, "times": [20, 22], "exit_codes": [0, 0]}]}

    def pytest_benchmark(**more):
        stats = [{"mean": mean, "stddev": 1, "rounds": 30, **more} for mean in (10, 20)]
        return {"benchmarks": [{"name": f"test_{at}", "stats": one} for at, one in enumerate(stats)]}

    assert compared("[faster(B[0], B[1]), speedup(B[0], B[1]).n]", hyperfine(0)) == ["PASS", [4, 2]]
    assert compared("duration(quantile(B[0].samples, 1))", hyperfine(0)) == "3 s"
    assert compared("faster(B[0], B[1])", hyperfine(1)) == "GAP"
    assert compared("[round(speedup(B[0], B[1]), 2), B[0].samples]", pytest_benchmark()) == ["2.00 [1.91, 2.09]", None]
    assert compared("faster(B[0], B[1])", pytest_benchmark(rounds=1)) == "GAP"
    assert compared("B[1].samples", pytest_benchmark(data=[19, 21])) == [19, 21]
    with pytest.raises(evicard.EvicardError, match="data/1 is not a number"):
        compared("B", pytest_benchmark(data=[19, "slow"]))


@pytest.mark.parametrize("key", ["MBps", "gbps", "tok_s", "tokens_sec", "bandwidth", "GFLOPS", "score", "속도"])
def test_bstart_with_digits_whose_key_says_that_more_is_better_are_no_times(tmp_path, key):
    sides = {"new": [10, 11, 12], "old": [20, 21, 22]}
    (tmp_path / "r.json").write_text(json.dumps({key: sides, "steps_s": sides}))
    assert evicard.show("r.json", "faster(r.steps_s.new, r.steps_s.old)", tmp_path) == '"PASS"'
    with pytest.raises(evicard.EvicardError, match="speaks of a rate"):
        evicard.show("r.json", f"faster(r['{key}'].new, r['{key}'].old)", tmp_path)
