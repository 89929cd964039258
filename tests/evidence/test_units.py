"""Units in limits, `best`, bars and lines. No result depends on the unit that a value is written in."""

import json
import random
from decimal import Decimal

import pytest
from drawing import body, draw, refusal, texts


def content(project):
    return json.loads(project.read("cards/c.evidence.json"))["predicate"]["drawing"]["content"]["blocks"]


def description(project):
    return project.svg().findtext("{*}desc")


def built(project, *blocks):
    return draw(project, *blocks, settings="")


def bar(**item):
    return {"type": "bars", "items": [item]}


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ({"value": 2, "unit": "GB", "at_most": "{{ bytes(900000000) }}"}, "2 GB, at most 900 MB, FAIL"),
        ({"value": 150, "unit": "ms", "at_most": "{{ duration(0.2) }}"}, "150 ms, at most 200 ms, PASS"),
        ({"value": 150, "unit": "ms", "at_most": 200}, "150 ms, at most 200, PASS"),
        ({"value": "1.2 s", "at_most": "900 ms"}, "1.2 s, at most 900 ms, FAIL"),
        ({"value": "85%", "at_least": 90}, "85%, at least 90%, FAIL"),
        ({"value": "1.2k", "at_least": 1000}, "1.2k, at least 1000, PASS"),
        ({"value": None, "unit": "ms", "at_most": "1 s"}, "GAP ms, at most 1 s, GAP"),
    ],
)
def test_a_limit_is_compared_in_the_units_that_the_card_prints(project, item, expected):
    assert expected in description(built(project, bar(**item)))
    project.ok("verify", "cards/c.svg", "--receipts", ".")


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"value": 2, "unit": "GB", "at_most": "900 ms"}, "do not convert"),
        ({"value": 2, "at_most": "900 MB"}, "has none"),
        ({"value": "1.2 s", "at_most": 900}, "has no unit"),
        ({"value": 40, "unit": "%", "at_least": 0.95}, "a fraction or a percentage"),
        ({"value": "1.2 s", "unit": "ms"}, "is labelled 'ms'"),
    ],
)
def test_a_limit_in_a_doubtful_unit_is_refused(project, item, cause):
    _, finding = refusal(project, bar(**item))
    assert cause in finding["message"]
    assert finding["fix"]


def test_a_unit_with_more_words_shares_its_scale_and_a_doubtful_letter_is_refused(project):
    for short, long in (("ms (p95)", "s"), ("ms faster", "sec faster")):
        items = [{"value": 500, "unit": short}, {"value": 2, "unit": long}]
        assert content(built(project, bar() | {"items": items}))[0]["items"][0]["bar"]["end"] == 0.25
    assert "one scale" in refusal(project, bar() | {"items": [{"value": "7B"}, {"value": "350M"}]})[1]["message"]


def test_a_comma_is_read_alike_in_all_bars(project):
    items = [{"value": "1,200 s"}, {"value": "2,4 s"}]
    assert [item["bar"]["end"] for item in content(built(project, bar() | {"items": items}))[0]["items"]] == [0.5, 1]
    items[0]["at_most"] = "2 s"
    assert "may group thousands" in refusal(project, bar() | {"items": items})[1]["message"]


def test_a_limit_may_be_typed_with_its_unit_and_the_evidence_gives_each_unit(project):
    items = (
        '{ value = "{{ r.gb }}", unit = "GB", at_most = "900 MB" }, { value = "{{ duration(r.s) }}", at_most = 200 }'
    )
    project.card(f'block = [{{ type = "bars", items = [{items}] }}]', {"gb": 2, "s": 0.35}).ok("build")
    assert "2 GB, at most 900 MB, FAIL. 350 ms, at most 200 s, PASS" in description(project)
    claims = json.loads(project.read("cards/c.evidence.json"))["predicate"]["values"]
    assert [claim.get("unit") for claim in claims] == ["GB", "MB", None, "s", "s", None]
    project.ok("verify", "cards/c.svg")


def test_a_rounded_number_with_a_typed_unit_is_judged_by_its_exact_value(project):
    item = '{ value = "{{ round(r.share, 1) }}%", at_least = 80 }'
    project.card(f'block = [{{ type = "bars", items = [{item}] }}]', {"share": 79.96}).ok("build")
    assert "79.96%, at least 80%, FAIL" in description(project)


@pytest.mark.parametrize(
    ("limit", "expected"), [(80, "79.996 %, at least 80, FAIL"), (70, "80.00 %, at least 70, PASS")]
)
def test_a_readers_percentage_keeps_to_its_side_of_the_limit(project, limit, expected):
    item = f'{{ value = "{{{{ coverage(r).percent }}}}", unit = "%", at_least = {limit} }}'
    report = {"meta": {"version": "7"}, "files": {}, "totals": {"covered_lines": 19999, "num_statements": 25000}}
    project.card(f'block = [{{ type = "bars", items = [{item}] }}]', report).ok("build")
    assert expected in description(project)


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ('value = "{{ b.mean }}", at_most = "200 ms"', "0.25, at most 200 ms, FAIL"),
        ('value = "{{ b.mean * 1000 }}", unit = "ms", at_most = 300', "250.00 ms, at most 300, PASS"),
        ('value = "{{ convert(b.mean, \'ms\') }}", at_most = "{{ b.mean * 1.1 }}"', "250 ms, at most 0.275 s, PASS"),
        ('value = "{{ b.mean }}", unit = "ms"', None),
    ],
)
def test_a_benchmarks_time_is_in_seconds(project, item, expected):
    report = {"results": [{"command": "a", "mean": 0.25, "times": [0.25], "exit_codes": [0]}]}
    project.card(f'block = [{{ type = "bars", items = [{{ each = "b in benchmarks(r)", {item} }}] }}]', report)
    result = project.run("build")
    if expected:
        assert expected in description(project)
    else:
        assert "0.25 s, but is labelled 'ms'" in result.output


def column(*rows, **heading):
    return {"type": "table", "columns": ["Who", {"label": "Time", "best": "min", **heading}], "items": list(rows)}


def row(cell, **keys):
    return {"label": "a", "cells": [cell], **keys}


@pytest.mark.parametrize(
    ("table", "best"),
    [
        (column(row(900, unit="ms"), row(2, unit="s")), "900"),
        (column(row("2 s"), row("900 ms"), row(None), row("timeout")), "900 ms"),
        (column(row("2 s"), row(900), unit="ms"), "900"),
        (column(row({"value": 2, "unit": "min"}), row(900), unit="s"), "2 min"),
        ({"type": "table", "columns": ["a (s)", "b (ms)"], "items": [{"best": "min", "cells": [2, 900]}]}, "900"),
    ],
)
def test_best_compares_across_units(project, table, best):
    words = description(built(project, table))
    assert f": {best}, best" in words
    assert words.count("best") == 1


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (column(row("2 ms"), row(900)), "has no unit"),
        (column(row("2 ms"), row("3 MB")), "do not convert"),
        (column(row(2), row("1 ± 0.1")), "cannot compare '1 ± 0.1'"),
        (column(row(2, unit="s"), row(900), unit="ms"), "is labelled"),
        ({"type": "table", "items": [{"best": "max", "cells": [231, "63%", "70%"]}]}, "has no unit"),
    ],
)
def test_best_over_what_it_cannot_compare_is_a_finding(project, table, cause):
    assert cause in refusal(project, table)[1]["message"]


def line(*series):
    return {"type": "line", "items": [{"label": "a", "x": [1, 2], **one} for one in series]}


def test_lines_share_one_unit_which_the_axis_names(project):
    built(project, line({"y": [900, 850], "unit": "ms"}, {"y": [2, 2.1], "unit": "s"}, {"y": ["1 s", "500 ms"]}))
    assert [item["series"]["y"] for item in content(project)[0]["items"]] == [
        "900.0 850.0",
        "2000.0 2100.0",
        "1000.0 500.0",
    ]
    assert texts(body(project))[0].text == "ms"
    project.ok("verify", "cards/c.svg")


def test_lines_of_two_kinds_share_no_axis(project):
    _, finding = refusal(project, line({"y": [1, 2], "unit": "ms"}, {"y": [1, 2], "unit": "MB"}))
    assert "cannot share the y axis" in finding["message"]


def test_a_line_runs_over_dates_as_a_spreadsheet_writes_them(project):
    iso = content(built(project, line({"x": ["2026-08-14", "2026-09-02"], "y": [1, 2]})))
    day_first = content(built(project, line({"x": ["14/08/2026", "02/09/2026"], "y": [1, 2]})))
    assert day_first[0]["items"][0]["series"]["x"] == iso[0]["items"][0]["series"]["x"]


def test_a_typed_number_cannot_pass_through_max(project):
    project.card('values = { top = "{{ max([r.a, 99]) }}" }', {"a": 1, "b": 2})
    assert project.run("build", "--format", "json").rules == {"typed-number"}
    project.edit("cards/c.toml", "99", "r.b").ok("build")


def test_an_hour_stamp_is_not_taken_for_a_unix_time(project):
    for stamp, shown in ((2026081209, "2026081209"), (1786527660, "2026-08-12T09:41:00Z")):
        project.card('at = "{{ r.t }}"\nvalues = { t = "{{ r.t }}" }', {"t": stamp}).ok("build")
        assert json.loads(project.read("cards/c.evidence.json"))["predicate"]["point_in_time"]["time"] == shown


KINDS = [
    {"ns": "1e-9", "µs": "1e-6", "ms": "1e-3", "s": "1", "sec": "1", "초": "1"},
    {"B": "1", "kB": "1e3", "MB": "1e6", "KiB": "1024", "MiB": "1048576", "bits": "0.125"},
    {"req/s": "1", "rps": "1", "requests/ms": "1e3", "k req/s": "1e3"},
    {"ns/op": "1e-9", "us/op": "1e-6", "ms per op": "1e-3"},
]


@pytest.mark.parametrize("seed", range(12))
def test_writing_a_value_in_another_unit_changes_no_verdict_order_best_or_length(project, seed):
    generator = random.Random(seed)
    sizes = KINDS[seed % len(KINDS)]
    # So few amounts that some tie, and some equal their limit.
    amounts = [(generator.randint(1, 6) * 1024, generator.randint(1, 6) * 1024) for _ in range(6)]

    def written(amount):
        unit = generator.choice(list(sizes))
        return f"{amount / Decimal(sizes[unit]):f}", unit

    def outcome():
        rows = []
        for at, (amount, limit) in enumerate(amounts):
            number, unit = written(amount)
            row = {"name": "abcdef"[at], "number": number, "unit": unit}
            rows.append(row | {"text": " ".join(written(amount)), "limit": " ".join(written(limit))})
        definition = """
            values.order = "{{ join(map(sort(r, it.text), it.name)) }}"
            values.within = "{{ count(r, it.text <= it.limit) }}"
            [[block]]
            type = "bars"
            best = "min"
            [[block.items]]
            each = "x in r"
            value = "{{ quantity(x.number) }}"
            unit = "{{ x.unit }}"
            at_most = "{{ x.limit }}"
            [[block]]
            type = "table"
            columns = [{ label = "Amount", best = "max" }]
            items = [{ each = "x in r", cells = ["{{ x.text }}"] }]
        """
        project.card(definition, rows).ok("build")
        bars, table = content(project)
        values = project.values()
        return {
            "order": values["values.order"],
            "within": int(values["values.within"]),
            "verdicts": [item["verdict"]["verdict"] for item in bars["items"]],
            "least": [item.get("is_best", False) for item in bars["items"]],
            "most": [item["cells"][0].get("is_best", False) for item in table["items"]],
            "lengths": [item["bar"]["end"] for item in bars["items"]],
        }

    values = [amount for amount, _ in amounts]
    expected = {
        "order": ", ".join("abcdef"[at] for at in sorted(range(6), key=values.__getitem__)),
        "within": sum(amount <= limit for amount, limit in amounts),
        "verdicts": ["pass" if amount <= limit else "fail" for amount, limit in amounts],
        "least": [amount == min(values) for amount in values],
        "most": [amount == max(values) for amount in values],
        "lengths": pytest.approx([amount / max(map(max, amounts)) for amount in values], abs=2e-4),
    }
    assert outcome() == expected
    assert outcome() == expected


def test_a_number_from_another_receipt_needs_its_unit_except_as_a_limit(project):
    project.write("receipts/budget.json", json.dumps({"limit": 2, "limit_s": 2, "limit_ms": 200}))

    def build(block, item):
        project.write("receipts/r.json", json.dumps({"took": 0.9}))
        receipts = '[receipts]\nr = "receipts/r.json"\nb = "receipts/budget.json"'
        project.write("cards/c.toml", f'title = "T"\n{receipts}\n[[block]]\ntype = "{block}"\nitems = [{{ {item} }}]')
        project.ok("pin", "receipts")
        return project.run("build")

    assert "nothing says" in build("tiles", 'verdict = "{{ duration(r.took) <= b.limit }}"').output
    assert "its key says 'ms'" in build("bars", 'value = "{{ duration(r.took) }}", at_most = "{{ b.limit_ms }}"').output
    assert "its key says 'ms'" in build("bars", 'value = "{{ b.limit_ms }}", unit = "s"').output
    assert build("tiles", 'verdict = "{{ duration(r.took) <= b.limit_s }}"').code == 0
    assert build("bars", 'value = "{{ duration(r.took) }}", at_most = "{{ b.limit }}"').code == 0
    assert "at most 2 s, PASS" in description(project)


@pytest.mark.parametrize(
    ("y", "drawn"),
    [("round(it, 0)", [100, 100, 101]), ("duration(it)", [100, 100, 101]), ("it", [100.123, 100.377, 100.9])],
)
def test_a_line_shows_no_digit_that_was_rounded_away(project, y, drawn):
    item = f'x = "{{{{ r.x }}}}", y = "{{{{ map(r.y, {y}) }}}}"'
    project.card(f'[[block]]\ntype = "line"\nitems = [{{ {item} }}]', {"x": [1, 2, 3], "y": [100.123, 100.377, 100.9]})
    project.ok("build")
    assert list(map(float, content(project)[0]["items"][0]["series"]["y"].split())) == drawn
