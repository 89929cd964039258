"""Units and dates in expressions: what converts, what has an order, and what is refused rather than guessed."""

import json

import pytest

import evicard

RECEIPT = {
    **{"slow": "1.2 s", "fast": "900 ms", "share": "85%", "size": "3 MB", "n": 150, "fraction": 0.95, "gap": None},
    **{"day": "03/04/2026", "unit": "ms", "steps": "1.2k", "seconds": 0.2004, "old": 100, "new": 105.4},
}


@pytest.fixture
def show(tmp_path):
    def show(expression, receipt=RECEIPT):
        (tmp_path / "r.json").write_text(json.dumps(receipt))
        return json.loads(evicard.show("r.json", expression, tmp_path), parse_float=str)

    return show


def refusal(show, *arguments):
    with pytest.raises(evicard.EvicardError) as raised:
        show(*arguments)
    return raised.value.findings[0]


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        *(("1.2 s", "ms", "1200 ms"), ("1m 30s", "s", "90 s"), ("1분 30초", "s", "90 s"), ("1:02:05", "s", "3725 s")),
        *(
            ("PT1M30S", "s", "90 s"),
            ("1 day, 0:00:01", "s", "86401 s"),
            ("5m", "s", "300 s"),
            ("2 Hours", "min", "120 min"),
        ),
        *(
            ("1,5 s", "ms", "1500 ms"),
            ("−3 µs", "ns", "-3000 ns"),
            ("3 μs", "ns", "3000 ns"),
            ("1 024 B", "KiB", "1 KiB"),
        ),
        *(
            ("3 GiB", "MiB", "3072 MiB"),
            ("1.5GB", "MB", "1500 MB"),
            ("80 Mbps", "MB/s", "10 MB/s"),
            ("85 %", "%", "85%"),
        ),
        *(("1,200 req/s", "rps", "1200 rps"), ("120 requests per minute", "req/s", "2 req/s")),
        *(
            ("1.2k req/s", "req/s", "1200 req/s"),
            ("850 ns/op", "µs/op", "0.85 µs/op"),
            ("2 Mops/s", "op/ms", "2000 op/ms"),
        ),
    ],
)
def test_usual_spellings_convert_exactly(show, text, unit, expected):
    assert show(f"convert(r[0], '{unit}')", [text]) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        *(("r.slow > r.fast", True), ("r.slow <= '1 s'", False), ("r.slow > 0", True), ("r.slow == '1200 ms'", True)),
        *(("r.slow in ['1200ms']", True), ("r.slow == '1.2 MB'", False), ("unique([r.slow, '1200 ms'])", ["1.2 s"])),
        *(("sum([r.slow, r.fast])", "2100 ms"), ("mean([r.slow, r.fast])", "1050 ms"), ("r.slow - r.fast", "300 ms")),
        *(
            ("max([r.slow, r.fast])", "1.2 s"),
            ("percent(r.fast, r.slow)", "75.0%"),
            ("round(r.slow / r.fast, 2)", "1.33"),
        ),
        *(("r.size / r.slow", "2.5 MB/s"), ("r.size / r.slow * r.fast", "2.25 MB"), ("r.slow * r.share", "1.02 s")),
        *(("r.slow <= r.fast * 1.5", True), ("-r.slow", "-1.2 s"), ("signed(r.slow - r.fast)", "+300 ms")),
        *(("r.share >= 80", True), ("r.share >= percent(r.fraction, 1)", False), ("100 - r.share", "15%")),
        *(
            ("quantity(r.n, 'ms') < duration(r.seconds)", True),
            ("duration(r.fast)", "900 ms"),
            ("r.steps > 1000", True),
        ),
        *(("r.slow / quantity(1, 'ms')", 1200), ("r.slow + r.gap", None), ("quantity(r.gap, 'ms')", None)),
        *(("time(r.day, '%d/%m/%Y')", "2026-04-03"), ("time(r.day, '%m/%d/%Y') < '2026-04-01'", True)),
        *(("duration(r.n) <= 200", True), ("duration(r.n) * 2", 300), ("percent(r.n, 200) - 0.5", "74.5")),
        ("100 <= r.n * (r.share / quantity(100, '%'))", True),
        ("round(r.seconds * 1000) ~ ' ms' <= '200 ms'", False),
    ],
)
def test_units_take_part(show, expression, expected):
    assert show(expression) == expected


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        *(("r.slow > 1", "has no unit"), ("quantity(r.n, r.unit) > 1", "has no unit"), ("r.slow > r.size", "convert")),
        *(
            ("duration(r.n) < bytes(r.n)", "convert"),
            ("sum([r.slow, r.size])", "convert"),
            ("bytes(r.slow)", "convert"),
        ),
        *(
            ("r.share >= r.fraction", "fraction"),
            ("percent(r.n, 200) >= 0.95", "fraction"),
            ("1 - r.share", "fraction"),
        ),
        *(("200 <= r.n * r.share", "a count or a percentage"), ("r.slow * r.slow", "no unit")),
        *(
            ("convert(r.n, 'ms')", "not a quantity"),
            ("quantity(r.day)", "one number"),
            ("convert(r.slow, 'wk')", "rounded"),
        ),
        *(("time(r.day)", "told apart"), ("r.day > '2026-01-01'", "told apart"), ("time(r.day, '%d/%m')", "a year")),
        ("time(r.day, '%Y-%m-%d')", "in the format"),
    ],
)
def test_a_doubtful_unit_or_date_is_refused(show, expression, cause):
    assert cause in refusal(show, expression).message


@pytest.mark.parametrize(
    "ascending",
    [
        *("900 ms|1.2 s|45s|1m 30s|5m|1:02:03", "900 ms|1,200 s|1,5 s", "900 req/s|1,200 req/s", "9.25%|9.5%"),
        *("−10%|-5%|+3%", "900|1.2k|15k", "$900|$1,200|$1.5k", "900MB|1 GiB|1.2 GB", "9:05|10:30", "1.5|9|10"),
        *("14/08/2026|02/09/2026", "12/01/2025|01/15/2026", "14 Aug 2026|2 Sep 2026", "Sep 2, 2025|Aug 14, 2026"),
        *("2026. 8. 14.|2026. 10. 2.", "2026년 8월 14일|2026년 10월 2일", "14.08.2026|02.09.2026", "Sep 2025|Aug 2026"),
        *("8/14/2026 11:05 AM|8/14/2026 2:05 PM", "8/14/26|9/2/26", "2026/8/14|2026-09-02", "14-Aug-26|2-Sep-26"),
        *("3.1|3.9|3.10|3.11.2", "1.9.0|2.0.0.dev1|2.0.0b2|2.0.0rc1|2.0.0|2.0.0.post1", "v1.9|1.10.0|v1.11|main"),
        *("run9|run10", "7b-instruct|13b-chat", "Llama 3.1 8B|Llama 3.1 70B|Qwen 2.5", "3fa9c12|123456d|abcdef0"),
    ],
)
def test_text_with_one_reading_is_ordered_as_that(show, ascending):
    texts = ascending.split("|")
    assert show("sort(r)", texts[::-1]) == texts
    assert show("[min(r), max(r)]", texts) == [texts[0], texts[-1]]


@pytest.mark.parametrize(
    "texts",
    [
        *("0.9 ± 0.01|0.85 ± 0.02", "1.2 s|timeout", "<1 ms|5 ms", "9/10|10/10", "7B|350M", "85%|0.9", "9|10|n/a"),
        *("03/04/2026|04/03/2026", "13/01/2026|01/13/2026", "14.08.26|02.09.26", "2026-01-01|n/a", "Aug 14|Sep 2"),
        *("Q1 2026|Q4 2025", "took 2 s|took 900 ms", "3.9|3.10", "3.1|3.10", "1.200.000|900.000", "x1.5|x1.25"),
    ],
)
def test_other_text_with_a_figure_has_no_order(show, texts):
    assert refusal(show, "max(r)", texts.split("|")).fix


def test_the_advised_fixes_give_the_right_order(show):
    assert "'v' ~ x" in refusal(show, "max(r)", ["3.10", "3.9"]).fix
    assert show("sort(r, 'v' ~ it)", ["3.10", "3.9"]) == ["3.9", "3.10"]
    assert show("['v' ~ r[0] > 'v3.9', 'v' ~ r[0] >= '3.10.0']", ["3.10"]) == [True, True]
    assert show("sort(r, quantity(it))", ["0.9", "0.85"]) == ["0.85", "0.9"]
    assert "quantity(match(" in refusal(show, "min(r)", ["took 2 s", "took 900 ms"]).fix
    assert show("min(r, quantity(match(it, 'took (.*)')))", ["took 2 s", "took 900 ms"]) == "900 ms"


@pytest.mark.parametrize(
    ("figure", "comparison", "alone", "beside"),
    [
        ("duration(r.seconds)", "quantity(r.seconds, 's') <= '200 ms'", "200 ms", "200.4 ms"),
        ("round(r.seconds, 2)", "r.seconds * 1000 <= 200", "0.20", "0.2004"),
        ("round(r.seconds, 2)", "convert(quantity(r.seconds, 's'), 'ms') <= 200", "0.20", "0.2004"),
        ("round(convert(duration(r.seconds), 'ms'))", "r.seconds <= 0.2", "200 ms", "200.4 ms"),
        ("percent(r.new - r.old, r.old, 0)", "r.new <= r.old * 1.05", "5%", "5.4%"),
    ],
)
def test_a_rounded_figure_keeps_to_its_side_of_a_limit_in_another_unit(show, figure, comparison, alone, beside):
    assert show(figure) == alone
    assert show(f"[{figure}, {comparison}]") == [beside, False]


def test_a_share_is_not_rounded_to_a_perfect_one(show):
    assert show("map(r, round(it, 2))", [0.9996, 0.994, 1, 1.004]) == ["0.9996", "0.99", "1.00", "1.00"]


KEYED = {"ms": 900, "limit_s": 2, "limit": 2, "p95": 1.5, "sizeMB": 3, "max_bytes": 10**6, "times_ms": [900]}
KEYED |= {"min": 1, "last_7_days": 1, "ms_per_mb": 1, "tokens_per_second": 1, "지연(ms)": 900}
KEYED |= {"latency_ms": {"p95": 900}, "days": {"mon": 1}, "seconds": [{"p95": 900}]}


@pytest.mark.parametrize(
    "expression",
    [
        "r.ms <= duration(r.limit_s)",
        "r.ms * 1.1 <= duration(r.limit_s)",
        "round(r.ms) - duration(r.limit_s)",
        "max(r.times_ms) <= duration(r.limit_s)",
        "r['지연(ms)'] <= quantity(r.limit, 's')",
        "r.sizeMB <= bytes(r.max_bytes)",
        "duration(r.ms / 1000) <= r.limit",
        "r.p95 <= duration(2)",
        "duration(r.ms)",
        "duration(r.ms / r.min)",
        "duration(mean([r], it.ms))",
        "max([r], it.ms) <= duration(r.limit_s)",
        "r.ms <= r.limit_s",
        "r.latency_ms.p95 <= r.limit_s",
        "bytes(r.sizeMB)",
    ],
)
def test_a_receipts_number_is_not_taken_in_a_unit_that_it_may_not_have(show, expression):
    assert "quantity(x, " in refusal(show, expression, KEYED).fix


@pytest.mark.parametrize(
    "expression",
    [
        "quantity(r.ms, 'ms') <= duration(r.limit_s)",
        "r.ms / 1000 * 1.1 <= duration(r.limit_s)",
        "round(r.ms / 1000, 1) <= duration(r.limit_s)",
        "duration(r.ms / 1000) <= r.limit_s",
        "duration(r.p95) <= r.limit",
        "duration(mean([r], it.ms / 1000)) <= r.limit_s",
        "r.ms <= r.limit_s * 1000",
        "r.days.mon <= r.limit_s and r.seconds[0].p95 <= r.ms",
        "r.sizeMB <= quantity(3, 'MiB')",
        "r.ms / r.times_ms[0] <= r.limit_s",
        "r.ms <= convert(duration(r.limit_s), 'ms')",
        "duration(r.min) + duration(r.last_7_days) + duration(r.tokens_per_second) == 3",
        "bytes(r.ms_per_mb) < r.max_bytes",
    ],
)
def test_a_receipts_number_whose_unit_is_plain_compares(show, expression):
    assert show(expression, KEYED) is True


@pytest.mark.parametrize(
    "texts",
    [
        ["900 g", "2 kg"],
        ["900 mW", "5 W", "2 kW"],
        ["5 mm", "2 m"],
        ["900 million", "2 billion"],
        ["9천만", "2억"],
        ["1st", "2nd", "10th"],
        ["1a", "2c", "10a"],
        ["1 Intro", "2 Methods", "10 Notes"],
        ["1 개요", "2 방법", "3 결과"],
        ["1학년 2반", "2학년 1반"],
    ],
)
def test_prefixes_and_magnitudes_order_by_size_and_names_naturally(show, texts):
    assert show("sort(r)", texts[::-1]) == texts


@pytest.mark.parametrize(
    "texts",
    [
        ["2 years", "11 months"],
        ["2년", "11개월"],
        ["2 lb", "9 oz"],
        ["1억 2천만", "9천만"],
        ["1 year 2 months", "9 months"],
    ],
)
def test_amounts_in_units_that_do_not_convert_are_not_ordered_as_names(show, texts):
    assert refusal(show, "max(r)", texts).rule == "type"
