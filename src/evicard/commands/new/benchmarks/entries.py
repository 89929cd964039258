"""The draft for one benchmark report: a bar or a row for each entry, with its spread."""

from evicard.commands.new.benchmarks import showing
from evicard.commands.new.benchmarks.showing import MAX_ROWS, Entry
from evicard.commands.new.draft import Draft, Item, hole
from evicard.commands.new.results.selection import WIDEST_SPAN, count_of_total
from evicard.commands.new.rules import DraftRules
from evicard.values.model import Value

_MAX_RIVALS = 4
_MAX_BARS = 12
_HAS_WHISKER = "known(b.mean) and known(b.stddev) and b.stddev <= b.mean"
"""A wider one would reach below zero, so its note gives the deviation."""


def add_benchmarks(draft: Draft, result: Value, rules: DraftRules) -> None:
    entries = showing.entries_of(result)
    draft.named("benchmark_count", "count(_benchmarks)")
    draft.values["_entries"] = hole("_benchmarks if known(_benchmarks) else []")  # A later run may leave no report.
    groups = _by_direction(entries)
    label = showing.label_template(draft, [each for group in groups.values() for each in group[:MAX_ROWS]], rules)
    if 1 < len(entries) <= 1 + _MAX_RIVALS and all(each["tool"] == "hyperfine" and each["ok"] for each in entries):
        _add_speedups(draft, entries, label)
    for listed, group in groups.items():
        sizes = showing.sizes(group) or [1]
        is_table = len(group) > _MAX_BARS or max(sizes) > WIDEST_SPAN * min(sizes)
        shown = group[:MAX_ROWS]
        titles = [showing.caption(group, showing.table_unit(shown) if is_table else None)]
        if _share_their_runs(shown):
            counts = f"unique(where({listed}[:{MAX_ROWS}], known(it.runs)), it.runs)"
            titles[0] += " · runs of each: " + hole(f"join({counts}, ', ')")
        if len(groups) == 1 and "subtitle" not in draft.header:
            draft.header["subtitle"] = titles.pop()
        if len(group) > MAX_ROWS:
            titles.append(f"The first {count_of_total(f'{listed}[:{MAX_ROWS}]', listed)}")
            listed += f"[:{MAX_ROWS}]"
        if is_table:
            heading, short = showing.name_column(shown, f"map({listed}, it.name)", label)
            item = _item(listed, shown, short, in_table=True)
            columns = [heading, "Time" if showing.are_times(shown) else "Value"]
            if "cells" in item:
                columns.append("Spread")
            draft.block("table", [item], title=" · ".join(titles) or None, columns=columns)
        else:
            draft.block("bars", [_item(listed, shown, label, in_table=False)], title=" · ".join(titles) or None)
    if not entries:
        draft.note("{{ benchmark_count }} benchmarks")


def have_a_verdict(benchmarks: Value) -> bool:
    """Whether the report says that all went well, or that something did not."""
    entries = showing.entries_of(benchmarks)
    return all(entry["ok"] for entry in entries) or any(map(showing.is_broken, entries))


def ran_tests(tests: Value, benchmarks: Value) -> bool:
    """False if a benchmark log only lists tests that it passed over. libtest counts each benchmark as a pass."""
    passes = sum(entry["runs"] or 1 for entry in showing.entries_of(benchmarks) if entry["tool"] == "cargo bench")
    passed, failed, errors = (tests.part(key).data or 0 for key in ("passed", "failed", "errors"))
    return bool(failed or errors or passed > passes)


def _by_direction(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Times apart from the rest, since a long bar may mean the opposite there. Each list is under its expression."""
    times = [entry for entry in entries if entry["unit"] == "s"]
    others = [entry for entry in entries if entry["unit"] != "s"]
    if times and others:
        return {"where(_entries, it.unit == 's')": times, "where(_entries, it.unit != 's')": others}
    return {"_entries": entries} if entries else {}


def _share_their_runs(entries: list[Entry]) -> bool:
    return len(entries) > 1 and len({entry["runs"] for entry in entries}) == 1 and entries[0]["runs"] is not None


def _item(listed: str, entries: list[Entry], label: str, *, in_table: bool) -> Item:
    show = showing.in_table if in_table else showing.rounded
    figure = show(showing.central("b", entries), entries)
    if any(entry["stddev"] is not None and entry["mean"] is not None for entry in entries):
        if in_table:
            figure = f"{showing.in_table('b.mean', entries, 'b.stddev')} if {_HAS_WHISKER} else {figure}"
        else:
            figure = f"""{show("plus_minus(b.mean, b.stddev, 'sd')", entries)} if {_HAS_WHISKER} else {figure}"""
    value = {"value": hole(figure)} | ({} if showing.are_times(entries) else {"unit": hole("b.unit")})
    item: Item = {"each": f"b in {listed}", "label": hole(label.replace("@", "b"))}
    note = hole(f"join(where([{', '.join(_notes(entries))}], it != ''), ' · ')")
    # A note under every row would double the table's height.
    has_notes = any(each[key] is not None for each in entries for key in ("low", "spread"))
    has_notes |= not _share_their_runs(entries)
    item |= {"cells": [value, note]} if in_table and has_notes else value | {"note": note}
    if any(entry["ok"] is False for entry in entries):
        item["verdict"] = hole("b.ok")
    return item


def _notes(entries: list[Entry]) -> list[str]:
    """The expressions of the parts of an entry's note. Any may be empty."""

    def has(key: str) -> bool:
        return any(entry[key] is not None for entry in entries)

    def shown(key: str) -> str:
        return showing.rounded(f"b.{key}", entries)

    spreads = []
    if has("low"):
        spreads.append(f"'interval ' ~ {shown('low')} ~ ' to ' ~ {shown('high')} if known(b.low)")
    if has("spread"):
        spreads.append(f"'+/- ' ~ {shown('spread')} if known(b.spread)")
    if has("stddev"):
        spreads.append(f"'SD ' ~ {shown('stddev')} if known(b.stddev) and not ({_HAS_WHISKER})")
    if has("runs") and not _share_their_runs(entries):
        spreads.append("thousands(b.runs) ~ (' run' if b.runs == 1 else ' runs') if known(b.runs)")
    is_single = _share_their_runs(entries) and entries[0]["runs"] == 1  # The caption says so.
    spreads.append("''" if is_single else "'' if known(b.stddev) else 'spread unknown'")
    notes = ["b.status if not known(b.value) else " + " else ".join(spreads)]
    if len({entry["better"] for entry in entries}) > 1:
        notes.append("b.better ~ ' is better' if known(b.better) else ''")
    doubt = "exit code unknown" if entries[0]["tool"] == "hyperfine" else "the run broke elsewhere"
    notes.append(f"'' if not known(b.value) else '{doubt}' if not known(b.ok) else '' if b.ok else 'the run failed'")
    return notes


def _add_speedups(draft: Draft, entries: list[Entry], label: str) -> None:
    """The commands of one hyperfine run are rivals. As in its own summary, the fastest is compared with each other."""
    if any(entry["mean"] is None or (entry["runs"] or 0) < 2 for entry in entries):
        return
    draft.values["_ranked"] = hole("sort(_entries, it.mean)")
    tile = {
        "each": "b in _ranked[1:]",
        "label": f"{hole(label.replace('@', '_ranked[0]'))} against {hole(label.replace('@', 'b'))}",
        "value": hole("round(speedup(_ranked[0], b), 2)") + "×",
    }
    draft.block("tiles", [tile], title="Speed-up")
