"""Every statistic against scipy, numpy or statsmodels on seeded random data, and the intervals in simulation."""

import math
from decimal import Decimal, localcontext

import numpy
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from evicard.reports.functions import FUNCTIONS
from evicard.values.distributions import normal_critical, t_critical
from evicard.values.model import Source, Value, exact
from evicard.values.scope import Scope
from evicard.values.text import Text
from evicard.values.verdicts import BUILT_IN

SIZES = [2, 3, 7, 30, 400]
LEVELS = [0.5, 0.9, 0.95, 0.999999]


def written(numbers):
    """As a receipt would hold them."""
    if isinstance(numbers, numpy.ndarray):
        return [Decimal(repr(float(number))) for number in numbers]
    return numbers


def evaluator(expression):
    text = Text(f"{{{{ {expression} }}}}", {"r"}, FUNCTIONS)

    def evaluate(**receipt):
        scope = Scope(dict(BUILT_IN), None)
        scope["r"] = Value({key: written(value) for key, value in receipt.items()}, (Source("r.json", ""),), True)
        return text(scope).data

    return evaluate


def numbers_of(estimate):
    return [float(number) for number in (estimate.exact, estimate.interval.low, estimate.interval.high)]


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("level", LEVELS)
def test_critical_values(level):
    assert float(normal_critical(Decimal(str(level)))) == close(stats.norm.isf((1 - level) / 2))
    for freedom in ("1", "1.37", "2", "4.5", "9", "29", "250.25", "10000", "5000000"):
        expected = stats.t.isf((1 - level) / 2, float(freedom))
        assert float(t_critical(Decimal(str(level)), Decimal(freedom))) == close(expected)


def test_a_critical_value_has_more_digits_than_a_float():
    with localcontext(prec=60):
        level = Decimal("0.95")
        in_closed_form = level * (2 / (1 - level**2)).sqrt()
        assert abs(t_critical(level, Decimal(2)) - in_closed_form) < Decimal("1e-35")


@pytest.mark.parametrize("n", SIZES)
def test_plain_statistics(n):
    xs = numpy.random.default_rng(n).lognormal(1, 1, n)
    expected = {
        "stdev(r.xs)": numpy.std(xs, ddof=1),
        "stdev(r.xs, it / 3)": numpy.std(xs / 3, ddof=1),
        "stdev(r.xs, it + 10**15)": numpy.std(xs, ddof=1),
        "geomean(r.xs)": stats.gmean(xs),
        "sqrt(r.xs[0])": numpy.sqrt(xs[0]),
        "log(r.xs[0])": numpy.log(xs[0]),
        "log(r.xs[0], 2)": numpy.log2(xs[0]),
        "abs(r.xs[0] - r.xs[1])": abs(xs[0] - xs[1]),
        **{f"quantile(r.xs, {q})": numpy.quantile(xs, q) for q in (0, 0.25, 0.5, 0.95, 0.999, 1)},
    }
    assert {key: float(exact(evaluator(key)(xs=xs))) for key in expected} == close(expected)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("n", SIZES)
def test_mean_ci(n, level):
    xs = numpy.random.default_rng(n).normal(-3, 2, n)
    expected = stats.t.interval(level, n - 1, xs.mean(), stats.sem(xs))
    assert numbers_of(evaluator(f"mean_ci(r.xs, level={level})")(xs=xs)) == close([xs.mean(), *expected])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("n", [*SIZES, 10**9])
def test_rate_ci(n, level):
    for passed in (0, int(numpy.random.default_rng(n).integers(1, n)), n):
        ends = proportion_confint(passed, n, 1 - level, method="wilson")
        found = evaluator(f"rate_ci(r.passed, r.n, {level})")(passed=passed, n=n)
        assert numbers_of(found) == close([100 * share for share in (passed / n, *ends)])


@pytest.mark.parametrize(("n_new", "n_old"), [(2, 2), (3, 40), (25, 6), (300, 300)])
def test_speedup(n_new, n_old):
    random = numpy.random.default_rng(n_new)
    new, old = random.lognormal(0, 0.4, n_new), random.lognormal(1, 0.2, n_old)
    ratio = old.mean() / new.mean()
    # Scaled to a mean of 1, the samples differ by what the delta method gives as the error of the ratio's logarithm.
    of_means = stats.ttest_ind(old / old.mean(), new / new.mean(), equal_var=False).confidence_interval()
    of_logs = stats.ttest_ind(numpy.log(old), numpy.log(new), equal_var=False).confidence_interval()
    pooled = stats.ttest_ind(numpy.log(old), numpy.log(new)).confidence_interval()
    ends = [*(ratio * numpy.exp(of_means)), *numpy.exp(of_logs), *numpy.exp(pooled)]
    assert numbers_of(evaluator("speedup(r.new, r.old)")(new=new, old=old)) == close([ratio, min(ends), max(ends)])
    as_rates = evaluator("speedup(map(r.old, quantity(it, 'op/s')), map(r.new, quantity(it, 'op/s')))")
    assert numbers_of(as_rates(new=new, old=old)) == close([ratio, min(ends), max(ends)])


def margin(share, trials):
    """Three standard errors of a simulated share."""
    return 3 * math.sqrt(share * (1 - share) / trials)


@pytest.mark.parametrize(
    ("expression", "truth", "draw"),
    [
        ("mean_ci(r.xs)", 10, lambda random: {"xs": random.normal(10, 1, 2)}),
        ("mean_ci(r.xs)", 10, lambda random: {"xs": random.normal(10, 1, 12)}),
        ("rate_ci(r.passed, 200)", 65, lambda random: {"passed": int(random.binomial(200, 0.65))}),
        ("speedup(r.a, r.b)", 3, lambda random: {"a": random.normal(10, 1, 8), "b": random.normal(30, 2, 12)}),
    ],
)
def test_an_interval_covers_the_truth_95_times_in_100(expression, truth, draw):
    random, evaluate, trials = numpy.random.default_rng(1), evaluator(expression), 600
    intervals = [evaluate(**draw(random)).interval for _ in range(trials)]
    covered = sum(interval.low <= truth <= interval.high for interval in intervals) / trials
    assert abs(covered - 0.95) < margin(0.95, trials)


@pytest.mark.parametrize(
    ("shape", "spread", "n_new", "n_old"),
    [("normal", 1, 10, 10), ("lognormal", 0.3, 3, 3), ("lognormal", 1, 5, 40)],
)
def test_faster_rarely_passes_equal_programs_and_does_pass_a_faster_one(shape, spread, n_new, n_old):
    draw, faster, trials = getattr(numpy.random.default_rng(2), shape), evaluator("faster(r.new, r.old)"), 400
    kinds = [faster(new=draw(10, spread, n_new), old=draw(10, spread, n_old)).kind for _ in range(trials)]
    assert kinds.count("pass") / trials < 0.025 + margin(0.025, trials)
    assert kinds.count("fail") / trials < 0.025 + margin(0.025, trials)
    assert faster(new=draw(10, spread, n_new) / 20, old=draw(10, spread, n_old)).kind == "pass"


def test_a_few_runs_that_missed_the_slow_tail_are_not_faster():
    random, faster, trials = numpy.random.default_rng(4), evaluator("faster(r.new, r.old)"), 300
    runs = (10 + random.lognormal(0, 1, 44) for _ in range(trials))
    passes = sum(faster(new=times[:4], old=times[4:]).kind == "pass" for times in runs)
    assert passes / trials < 0.025 + margin(0.025, trials)


def test_a_rounded_interval_always_holds_the_exact_one():
    random = numpy.random.default_rng(3)
    for expression in ("mean_ci(r.a)", "speedup(r.a, r.b)", "rate_ci(r.k, 50)", "1 - mean_ci(r.a) * 3"):
        for digits in (-1, 0, 1, 3):
            evaluate = evaluator(f"round({expression}, {digits})")
            for _ in range(15):
                found = evaluate(a=random.lognormal(2, 1, 4), b=random.lognormal(3, 1, 4), k=int(random.integers(51)))
                value, *spread = (Decimal(part.strip("%[],")) for part in found.text.split() if part != "±")
                low, high = spread if len(spread) == 2 else (value - spread[0], value + spread[0])
                assert low <= found.interval.low <= found.interval.high <= high, found.text
