"""Results that several rows make up: repeated runs as a mean with its interval, and two kinds of name as a matrix."""

from itertools import accumulate

from evicard.commands.new.draft import Draft, Item, hole
from evicard.commands.new.fields import Keys
from evicard.commands.new.results.hints import choice_hints
from evicard.commands.new.results.measures import Measure
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.scores import column, unit_of
from evicard.commands.new.results.selection import MAX_ROWS, WIDEST_SPAN, first_groups, grouped, helper
from evicard.commands.new.results.vocabulary import Rank

_MAX_COLUMNS = 6
_MAX_BARS = 30
_LEAST_FOR_HISTOGRAM = 30
_LEAST_FOR_PERCENTILES = 100
_PERCENTILES = {"median": "0.5", "p99": "0.99"}
_REPEATS = "Rows that agree in those are repeated runs, shown as their mean with its confidence interval."


def add_samples(draft: Draft, reading: Reading) -> None:
    """Runs of one thing: the mean of each measure, and how the first is spread. Many times lead with percentiles."""
    table, main = reading.table, reading.shown[0]
    samples = f"map({reading.rows}, {table.cell('it', main.keys)})"
    has_tail = _are_many_times(main)
    tiles: list[Item] = []
    for name, share in _PERCENTILES.items() if has_tail else ():
        value = draft.named_after((*main.keys, name), f"round(quantile({samples}, {share}), {main.places})")
        tiles.append({"label": f"{reading.label(main.keys)}, {name}", "value": value} | unit_of(reading, main))
    count: Item = {"label": "Rows", "value": hole(f"count({reading.rows})")}
    for each in reading.shown:
        mean = draft.named_after(each.keys, each.mean(table, reading.rows, may_be_one=False))
        tiles.append({"label": f"{reading.label(each.keys)}, mean", "value": mean} | unit_of(reading, each))
    draft.block("tiles", [*tiles, count] if has_tail else [count, *tiles])
    if len(table.rows) >= _LEAST_FOR_HISTOGRAM and not main.is_text:
        item = {"label": reading.label(main.keys), "x": hole(samples)} | unit_of(reading, main)
        draft.block("histogram", [item], percentiles=[50, 99] if has_tail else None)
    draft.hints += [
        *choice_hints(reading, reading.shown, []),
        "Nothing tells the rows apart, so they are repeated runs.",
    ]


def _are_many_times(measure: Measure) -> bool:
    """Latencies have a long tail, which a mean hides. With few samples, the 99th percentile is only the largest."""
    is_time = measure.rank == Rank.SPEED and measure.best == "min"
    return is_time and not (measure.is_text or measure.is_samples) and len(measure.numbers) >= _LEAST_FOR_PERCENTILES


def add_repeats(draft: Draft, reading: Reading) -> None:
    """The mean of each name's runs."""
    names, shown = reading.names, reading.shown
    apart = [*names, *reading.unlike]
    groups, part = first_groups(
        draft, grouped(reading.table, reading.rows, apart), len(reading.groups(apart)), MAX_ROWS
    )
    are_rivals = not part and reading.is_certain and not reading.is_mixed and all(map(reading.competes, names))
    item: Item = {"each": f"runs in {groups}", "label": reading.name_of("runs.rows[0]", names)}
    values = [hole(_value(reading, each, "runs.rows")) for each in shown]
    if len(shown) == 1 and not reading.is_mixed and len(reading.groups(names)) > 1:
        item |= {"value": values[0]} | unit_of(reading, shown[0], "runs.rows[0]")
        draft.block("bars", [item], title=_title(reading, part), best=shown[0].best if are_rivals else None)
    else:
        columns = [reading.heading(names), *(column(reading, each, are_rivals) for each in shown)]
        draft.block("table", [item | {"cells": values}], title=f"Mean of runs{part}", columns=columns)
    reading.note_more(draft, shown)
    draft.hints += [*choice_hints(reading, shown, names), _REPEATS]


def add_matrix(draft: Draft, reading: Reading) -> None:
    """One measure by two kinds of name: a table where nearly every pair has a result, and otherwise bars in groups."""
    main, series = reading.shown[0], _series(reading)
    names = [keys for keys in reading.names if keys != series]
    size, across = len(reading.groups(names)), len(reading.groups([series]))
    results = len(reading.groups(reading.names))
    is_named = reading.competes(series) or series[-1].lower() in ("name", "label")
    best = main.best if is_named and reading.is_certain and not (reading.is_mixed or reading.is_ambiguous) else None
    is_full = results >= 0.75 * size * across and results > _MAX_COLUMNS * 2
    sizes = [abs(number) for number in main.numbers if number] or [1]
    is_wide = max(sizes) > WIDEST_SPAN * min(sizes) and across <= _MAX_COLUMNS and results <= _MAX_BARS
    if reading.unlike or not (is_full or is_wide or reading.is_mixed):
        _add_bars(draft, reading, names, series, best)
    elif across <= _MAX_COLUMNS or (across <= min(size, 2 * _MAX_COLUMNS) and len(names) == 1):
        _add_table(draft, reading, names, series, best)
    elif size <= 2 * _MAX_COLUMNS and len(names) == 1:
        # Many rivals on a few tasks. Those that do not fit may hold the best.
        _add_table(draft, reading, [series], names[0], best if across <= MAX_ROWS else None, best_of_column=True)
    else:
        _add_bars(draft, reading, names, series, best)
    reading.note_more(draft, [main])
    draft.hints += choice_hints(reading, [main], reading.names)
    if reading.is_repeated:
        draft.hints.append(_REPEATS)


def _series(reading: Reading) -> Keys:
    """The name that varies within a group: that of the rivals, or else the last."""
    rivals = [keys for keys in reading.names if reading.competes(keys)]
    bare = [keys for keys in reading.names if keys[-1].lower() in ("name", "label")]
    if reading.is_mixed:
        return min(reversed(reading.names), key=lambda keys: len(reading.groups([keys])))
    return (rivals or bare or reading.names[-1:])[0]


def _add_table(
    draft: Draft, reading: Reading, names: list[Keys], series: Keys, best: str | None, *, best_of_column: bool = False
) -> None:
    table, main = reading.table, reading.shown[0]
    groups, part = first_groups(
        draft, grouped(reading.table, reading.rows, names), len(reading.groups(names)), MAX_ROWS
    )
    across = helper(draft, "columns", grouped(reading.table, reading.rows, [series]))
    rows = f"where(row.rows, {table.cell('it', series)} == column.key)"
    value = f"'' if count({rows}) == 0 else {_value(reading, main, rows)}"
    item: Item = {"each": f"row in {groups}", "label": reading.name_of("row.rows[0]", names, is_headed=True)}
    item |= {"cells": [{"each": f"column in {across}", "value": hole(value)}]}
    heading: Item = {"each": f"column in {across}", "label": reading.name_of("column.rows[0]", [series])}
    if best:
        (heading if best_of_column else item)["best"] = best
    draft.block("table", [item], title=_title(reading, part), columns=[reading.heading(names), heading])


def _add_bars(draft: Draft, reading: Reading, names: list[Keys], series: Keys, best: str | None) -> None:
    main = reading.shown[0]
    # Whole groups only, since the best of a part of one would be a false best.
    sizes = dict.fromkeys(reading.groups(names), 0)
    for key in reading.groups([*names, series, *reading.unlike]):
        sizes[key[: len(names)]] += 1
    fitting = max(1, sum(bars <= _MAX_BARS for bars in accumulate(sizes.values())))
    groups, part = first_groups(draft, grouped(reading.table, reading.rows, names), len(sizes), fitting)
    item: Item = {
        "each": f"runs in flatten({groups}, {grouped(reading.table, 'it.rows', [series, *reading.unlike])})",
        "label": reading.name_of("runs.rows[0]", names),
        "series": reading.name_of("runs.rows[0]", [series]),
        "value": hole(_value(reading, main, "runs.rows")),
    }
    draft.block("bars", [item | unit_of(reading, main, "runs.rows[0]")], title=_title(reading, part), best=best)


def _value(reading: Reading, measure: Measure, rows: str) -> str:
    if not reading.is_repeated:
        # `one` stops a later build in which the name has come to stand for several rows.
        return measure.shown(reading.table, f"one({rows})")
    return measure.mean(reading.table, rows, may_be_one=1 in reading.groups([*reading.names, *reading.unlike]).values())


def _title(reading: Reading, part: str) -> str:
    return reading.label(reading.shown[0].keys) + (", mean of runs" if reading.is_repeated else "") + part
