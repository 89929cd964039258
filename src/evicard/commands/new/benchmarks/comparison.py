"""The draft for two benchmark reports: each benchmark before and after, its speed-up, and their geometric mean."""

from pathlib import PurePosixPath

from evicard.commands.new.benchmarks import showing
from evicard.commands.new.benchmarks.showing import MAX_ROWS, Entry
from evicard.commands.new.draft import Draft, Item, hole
from evicard.commands.new.request import Given
from evicard.commands.new.rules import DraftRules

_MAX_NAMED = 12
_RATIO, _SPEEDUP = "speed_ratio(@[1], @[0])", "speedup(@[1], @[0])"
"""With `@` for a pair: the entry before, then the entry after."""


def fill_draft(draft: Draft, files: list[Given], reports: list[dict[object, Entry]], rules: DraftRules) -> None:
    """`files` are the report before and the report after, and `reports` their entries by name."""
    before, after = reports
    pairs = [(entry, after[name]) for name, entry in before.items() if name in after]
    draft.receipts |= {"before": files[0].entry, "after": files[1].entry}
    draft.hints.append('If the wrong file is taken as "before", swap the two paths under [receipts].')
    draft.header["subtitle"] = _subtitle(files, rules)
    draft.values |= {
        "_before": hole("benchmarks(before)"),
        "_after": hole("benchmarks(after)"),
        "_pairs": hole("map(where(group(flatten([_before, _after]), it.name), count(it.rows) == 2), it.rows)"),
        "_compared": hole(f"where(_pairs, known({_of(_RATIO)}))"),
        "_tested": hole(f"where(map(_compared, {_of(_SPEEDUP)}), known(it))"),
    }
    label = showing.label_template(draft, [*before.values(), *after.values()], rules)
    _add_summary(draft)
    _add_table(draft, pairs, label)
    _add_missing(draft, label)
    if any(map(showing.is_broken, (*before.values(), *after.values()))):
        draft.verdict = "all(flatten([_before, _after]), it.ok)"


def _of(template: str, pair: str = "it") -> str:
    return template.replace("@", pair)


def _subtitle(files: list[Given], rules: DraftRules) -> str:
    first, second = (PurePosixPath(file.path) for file in files)
    part, texts = "name", (first.name, second.name)
    if first.name == second.name:
        part, texts = "folder", (first.parent.name, second.parent.name)
    elif not rules.can_show(*texts):  # `old.sh` reads like a host.
        part, texts = "stem", (first.stem, second.stem)
    if not rules.can_show(*texts) or not all(texts):
        return "Before and after"
    return f"Before: {hole(f'{part}(before)')} · After: {hole(f'{part}(after)')}"


def _add_summary(draft: Draft) -> None:
    mean = draft.named("geomean_speedup", f"round(geomean(_compared, {_of(_RATIO)}), 2)")
    compared, shared = draft.named("compared", "count(_compared)"), draft.named("shared", "count(_pairs)")
    note = f"Geometric mean of {compared} of {shared} benchmarks"
    tiles: list[Item] = [{"label": "Speed-up", "value": mean + "×", "note": note}]
    counts = {
        "Faster": draft.named("faster_count", "count(_tested, it.low > 1)"),
        "Slower": draft.named("slower_count", "count(_tested, it.high < 1)"),
        "No clear change": draft.named("unclear_count", "count(_tested, it.low <= 1 and it.high >= 1)"),
    }
    # Without intervals, "0 faster" would read as a result.
    tiles += [{"each": "_ in _tested[:1]", "label": label, "value": value} for label, value in counts.items()]
    untested = "n in where([shared - count(_tested)], it > 0)"
    tiles.append({"each": untested, "label": "Without an interval", "value": hole("n")})
    draft.block("tiles", tiles)


def _add_table(draft: Draft, pairs: list[tuple[Entry, Entry]], label: str) -> None:
    entries = [entry for pair in pairs for entry in pair]
    listed, title = "_pairs", showing.caption(entries, showing.table_unit(entries))
    if len(pairs) > MAX_ROWS:
        ranked = f"sort(_compared, abs(log({_of(_RATIO)})), reverse=true)"
        draft.values["_shown"] = hole(f"flatten([{ranked}, where(_pairs, not known({_of(_RATIO)}))])[:{MAX_ROWS}]")
        listed, title = "_shown", title + " · {{ count(_shown) }} of {{ shared }}, largest changes first"
    heading, label = showing.name_column([entry for entry, _ in pairs], "map(_pairs, it[0].name)", label)
    speedup, ratio = _of(_SPEEDUP, "pair"), _of(_RATIO, "pair")
    change = f"'faster' if {speedup}.low > 1 else 'slower' if {speedup}.high < 1 else 'unclear'"
    unknown = f"'no interval' if known({ratio}) else join(without(unique(pair, it.status), ['measured']), ', ')"
    row = {
        "each": f"pair in {listed}",
        "label": hole(label.replace("@", "pair[0]")),
        "cells": [
            *(showing.cell(side, entries) for side in ("pair[0]", "pair[1]")),
            hole(f"round({speedup} if known({speedup}) else {ratio}, 2)"),
            hole(f"({change}) if known({speedup}) else {unknown}"),
        ],
    }
    draft.block("table", [row], title=title, columns=[heading, "Before", "After", "Speed-up", "Change"])


def _add_missing(draft: Draft, label: str) -> None:
    """Drafted even if there are none, since the next run may have some."""
    rows = []
    for own, other in (("before", "after"), ("after", "before")):
        names = f"_only_{own}"
        draft.values[names] = hole(f"without(map(_{own}, it.name), map(_{other}, it.name))")
        labels = f"map(where(_{own}, it.name in {names}), {label.replace('@', 'it')})"
        listed = hole(f"join({labels}, ', ', limit={_MAX_NAMED})")
        rows.append(
            {"each": f"_ in {names}[:1]", "label": f"Only {own}", "value": hole(f"count({names})"), "note": listed}
        )
        broken = f"where(_{own}, it.status == 'incomplete' or (known(it.ok) and not it.ok))"
        count = hole(f"count({broken})")
        rows.append({"each": f"_ in {broken}[:1]", "label": f"From a broken run, {own}", "value": count})
    draft.block("table", rows, title="Missing or in doubt")
