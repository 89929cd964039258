"""A log as curves. Each is drawn through the records that hold it, so sparse evaluations make an unbroken line."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from evicard.commands.new.draft import Draft, Item, hole, member, quoted
from evicard.commands.new.fields import Keys
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.hints import other_fields
from evicard.commands.new.results.measures import Measure
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.selection import count_of_total, helper
from evicard.commands.new.results.tables import Table, is_samples
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import is_number
from evicard.values.times import instant

MAX_CURVES = 8
_MAX_CHARTS = 3
_LEAST_STEPS = 3
_LEAST_SWEEP = 8
LEGEND_SUBTITLE = "The legend gives each curve's last value"


def axis_of(reading: Reading) -> Keys | None:
    """The field along which the records of a log run: a step, a time, or a parameter with many values."""
    table = reading.table
    if table.is_object or not _drawable(reading.measures):
        return None
    is_learning = any(each.rank <= Rank.LOSS for each in reading.measures)
    orders = {keys: vocabulary.axis_order(keys[-1]) for keys in table.columns}
    steps = sorted((keys for keys in orders if orders[keys] is not None), key=lambda keys: orders[keys] or 0)
    # The iterations of a named benchmark are its repeats.
    steps = [
        keys for keys in steps if is_learning or not (vocabulary.counts_repeats(keys[-1]) and runs_of(reading, keys))
    ]
    times = [keys for keys, column in table.columns.items() if isinstance(column[0], str) and instant(column[0])]
    times += [keys for keys in table.columns if vocabulary.is_clock(keys[-1]) and keys not in times]
    times = [keys for keys in times if not runs_of(reading, keys) or _has_ticks(reading, keys)]
    sweeps = [keys for keys in reading.labels if len(reading.groups([keys])) >= _LEAST_SWEEP]
    sweeps = [keys for keys in sweeps if not reading.is_repeated and is_number(table.columns[keys][0])]
    sweeps = [keys for keys in sweeps if len(reading.groups(runs_of(reading, keys))) <= MAX_CURVES]
    # A count that rises from each unnamed row to the next is a step, whatever it is called. Such rows are no repeats.
    counts = [keys for keys, column in table.columns.items() if _counts_up(column) and not reading.names]
    counts = [keys for keys in counts if keys != reading.measures[0].keys and not vocabulary.counts_repeats(keys[-1])]
    for keys in (*steps, *times, *sweeps, *(keys for keys in counts if keys[-1].strip())):
        is_free = table.spelt(keys) not in reading.choices.by and reading.rules.can_show_field(keys, [])
        if is_free and keys not in table.blanks and _runs_along(reading, keys):
            return keys
    return None


def _counts_up(column: list[Any]) -> bool:
    is_whole = len(column) >= _LEAST_SWEEP and all(type(value) is int for value in column)
    return is_whole and all(before < after for before, after in pairwise(column))


def _has_ticks(reading: Reading, time: Keys) -> bool:
    """Whether several names were measured at each of many times. Such rows are a series, and no repeated runs."""
    return _LEAST_SWEEP <= len(reading.groups([time])) <= len(reading.table.rows) / 1.5


def _drawable(measures: Sequence[Measure]) -> list[Measure]:
    plain = [each for each in measures if not (each.is_text or each.is_samples or each.has_blanks)]
    return [each for each in plain if len(each.numbers) > 1]


def runs_of(reading: Reading, axis: Keys) -> list[Keys]:
    """The fields that tell the log's runs apart. A number that changes along one run, as a rate does, is none."""
    names = [keys for keys in reading.labels if keys != axis and len(reading.groups([keys])) > 1]
    seeds = [keys for keys in reading.table.columns if vocabulary.words(keys[-1]) in ("seed", "fold", "run", "trial")]
    runs: list[Keys] = []
    for keys in (*names, *seeds):
        is_text = isinstance(reading.table.columns[keys][0], str)
        splits = len(reading.groups([*runs, keys, axis])) > 1.5 * len(reading.groups([*runs, axis]))
        adds_names = is_text and len(reading.groups([*runs, keys])) > len(reading.groups(runs))
        if (splits or adds_names) and None not in reading.table.columns[keys]:
            runs.append(keys)
    return runs


def _runs_along(reading: Reading, axis: Keys) -> bool:
    """Whether each run's records have the likeliest measure at ever later places of the axis."""
    column = reading.table.columns[axis]
    if all(isinstance(value, str) for value in column):
        column = [instant(value) for value in column]
        if None in column or len({moment.tzinfo is None for moment in column}) > 1:
            return False
    elif not all(value is None or (is_number(value) and abs(value) < 1e30) for value in column):
        return False
    runs = [reading.table.columns[keys] for keys in runs_of(reading, axis)]
    measured = reading.table.columns[_drawable(reading.measures)[0].keys]
    places: dict[tuple[str, ...], list[Any]] = {}
    for at, place in enumerate(column):
        if measured[at] is not None:
            places.setdefault(tuple(str(run[at]) for run in runs), []).append(place)
    if any(None in run for run in places.values()):
        return False
    # A run that was resumed goes back a few steps, and a last evaluation may repeat one.
    backwards = sum(after <= before for run in places.values() for before, after in pairwise(run))
    return max(len(set(run)) for run in places.values()) >= _LEAST_STEPS and backwards <= 1 + len(column) // 50


def charts(measures: Sequence[Measure], *, chosen: bool, alone: bool = False) -> list[list[Measure]]:
    """The measures of each chart. Those of one word, such as `loss`, share a scale, unless each is to be `alone`."""
    measures = _drawable(measures)
    if not chosen:
        is_learning = any(each.rank <= Rank.LOSS for each in measures)
        measures = [each for each in measures if each.rank <= Rank.LOSS or not is_learning]
        measures.sort(key=lambda each: each.word != "loss")
        if not is_learning:  # One of each kind first: a rate beside a time says more than two times.
            firsts = list(
                {(each.rank, each.best): each for each in reversed(measures) if each.rank < Rank.VALUE}.values()
            )
            measures.sort(key=lambda each: not any(each is first for first in firsts))
    found: dict[str, list[Measure]] = {}
    for each in measures:
        is_shared = each.rank <= Rank.LOSS and not alone
        found.setdefault(each.word if is_shared else each.name, []).append(each)
    shares = [word for word, group in found.items() if all(_is_share(each) for each in group)]
    if not alone and len(shares) > 1 and sum(len(found[word]) for word in shares) <= MAX_CURVES // 2:
        found[shares[0]] += [each for word in shares[1:] for each in found.pop(word)]
    return list(found.values())[: None if chosen else _MAX_CHARTS]


def _is_share(measure: Measure) -> bool:
    return measure.rank == Rank.SCORE and all(0 <= number <= 1 for number in measure.numbers)


def add_curves(draft: Draft, reading: Reading, axis: Keys) -> None:
    table, runs = reading.table, runs_of(reading, axis)
    log = helper(draft, "log", reading.rows) if table.path else reading.rows
    order = list(table.columns)
    measures = [each for each in reading.measures if each.keys != axis and can_draw(table, axis, each)]
    if runs:  # Each run needs a last value.
        measures = [each for each in measures if _in_every_run(reading, runs, axis, each)] or measures[:1]
    groups = charts(measures, chosen=bool(reading.choices.value), alone=bool(runs))
    for group in groups:
        drawn = sorted(group, key=lambda each: (-len(each.numbers), order.index(each.keys)))[:MAX_CURVES]
        title = None
        if runs:
            key = ", ".join(table.cell("it", keys) for keys in runs)
            listed_runs = helper(draft, "runs", f"group({log}, [{key}])")
            title = reading.label(drawn[0].keys)
            if len(reading.groups(runs)) > MAX_CURVES:
                title += f" · the first {count_of_total(f'{listed_runs}[:{MAX_CURVES}]', listed_runs)} curves"
                listed_runs += f"[:{MAX_CURVES}]"
            named = {"each": f"run in {listed_runs}", "label": reading.name_of("run.rows[0]", runs)}
            items = [named | curve(table, "run.rows", axis, drawn[0])]
        elif len(drawn) > 2 and all(len(each.keys) == 1 and reading.rules.verbatim(each.name) for each in drawn):
            names = ", ".join(quoted(each.name) for each in drawn)
            fields = helper(draft, "fields", f"unique(flatten({log}, entries(it)), it.key)")
            items = [{"each": f"name in where({fields}, it in [{names}])", "label": hole("name")}]
            items[0] |= _curves(table, log, axis, drawn)
        else:
            items = [{"label": reading.label(each.keys)} | curve(table, log, axis, each) for each in drawn]
        if len(drawn) < len(group):
            draft.left_out.add("curves")
        draft.block("line", items, title=title, x_title=axis_title(reading, axis))
    draft.header.setdefault("subtitle", LEGEND_SUBTITLE)
    draft.hints.append(f"The records run along `{table.spelt(axis)}`, so each measure is a curve.")
    drawn_names = {each.name for group in groups for each in group[:MAX_CURVES]}
    others = [each.name for each in reading.candidates if each.name not in drawn_names and each.keys != axis]
    draft.hints += other_fields("--value", others)


def _in_every_run(reading: Reading, runs: list[Keys], axis: Keys, measure: Measure) -> bool:
    columns = [reading.table.columns[keys] for keys in (axis, measure.keys, *runs)]
    held = {tuple(map(str, row[2:])) for row in zip(*columns, strict=True) if None not in row}
    return len(held) == len(reading.groups(runs))


def _is_elapsed(table: Table, axis: Keys) -> bool:
    """Whether the axis is a clock's raw number, which is drawn from the start of the log."""
    return vocabulary.is_clock(axis[-1]) and all(map(is_number, table.columns[axis]))


def axis_title(reading: Reading, axis: Keys) -> str:
    return reading.label(axis) + (", from the first record" if _is_elapsed(reading.table, axis) else "")


def can_draw(table: Table, axis: Keys, measure: Measure) -> bool:
    """Whether some record has both the measure and a place on the axis."""
    return any(None not in pair for pair in zip(table.columns[axis], table.columns[measure.keys], strict=True))


def curve(table: Table, log: str, axis: Keys, measure: Measure) -> Item:
    """The points of one measure, and its last value."""
    key = quoted(measure.keys[0]) if len(measure.keys) == 1 else None
    return _points(table, log, axis, [measure], member("", *measure.keys), key)


def _curves(table: Table, log: str, axis: Keys, measures: list[Measure]) -> Item:
    """The same for several measures, each of which is the `name` in turn."""
    return _points(table, log, axis, measures, "[name]", "name")


def _points(table: Table, log: str, axis: Keys, measures: list[Measure], field: str, key: str | None) -> Item:
    """`field` is what follows a record to give the measure, such as `.loss`. `key` is its key, unless it is nested."""
    places = table.columns[axis]
    conditions = [f"known({table.cell('it', axis)})"] if None in places else []
    if any(not table.has(row, each.keys) for each in measures for row in table.rows):
        # A loss that became NaN is still a record of it, and must show as a GAP.
        conditions.append(f"{key} in it" if key else f"known(maybe(it{field}))")
    if has_blanks := any(_has_blanks(table, each) for each in measures):
        conditions.append(f"known(maybe(it{field}))")
    rows = f"where({log}, {' and '.join(dict.fromkeys(conditions))})" if conditions else log
    finest = replace(measures[0], numbers=[number for each in measures for number in each.numbers])
    origin = f" - {member(f'{log}[0]', *axis)}" if _is_elapsed(table, axis) else ""
    item: Item = {
        "x": hole(f"map({rows}, {member('it', *axis)}{origin})"),
        "y": hole(f"map({rows}, it{field})"),
        "value": hole(finest.rounded(f"{rows}[-1]{field}")),
    }
    if has_blanks:
        # A NaN cannot be told from a blank here, so the last number may be from long before the end of the log.
        item["note"] = f"last number, at {hole(member(f'{rows}[-1]', *axis) + origin)}"
    return item


def _has_blanks(table: Table, measure: Measure) -> bool:
    """Whether the measure's nulls are records of something else, as in a CSV. Nulls at the end alone are a failure."""
    if not all(table.has(row, measure.keys) for row in table.rows):
        return False
    column = table.columns[measure.keys]
    last_number = max((at for at, value in enumerate(column) if value is not None), default=0)
    return None in column[:last_number]


def history_table(data: Any, path: Keys) -> Table | None:
    """An object of lists of one length, such as `loss` and `val_loss` by epoch, as the records that it stands for."""
    lists = {key: each for key, each in data.items() if is_samples(each)} if isinstance(data, dict) else {}
    is_learning = any(vocabulary.meaning((key,)).rank <= Rank.LOSS for key in lists)
    has_axis = any(vocabulary.axis_order(key) is not None for key in lists)
    if not (is_learning or has_axis) or len({*map(len, lists.values())}) != 1:
        return None
    size = len(next(iter(lists.values())))
    if not has_axis and any(isinstance(x, list) and len(x) == size and isinstance(x[0], str) for x in data.values()):
        return None  # Beside a list of names, they are the columns of a table.
    return Table(path, [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)])


def add_history(draft: Draft, reading: Reading) -> None:
    """Curves for a `history_table`."""
    table, holder = reading.table, reading.rows
    axes = [
        keys
        for keys, column in table.columns.items()
        if vocabulary.axis_order(keys[0]) is not None and None not in column
    ]
    for group in charts(reading.measures, chosen=bool(reading.choices.value)):
        items = []
        for each in group[:MAX_CURVES]:
            values = member(holder, *each.keys)
            label = reading.rules.verbatim(each.name) or reading.rules.label(holder, each.keys)
            x = member(holder, *axes[0]) if axes else f"positions({values})"
            items.append(
                {"label": label, "x": hole(x), "y": hole(values), "value": hole(each.rounded(f"{values}[-1]"))}
            )
        if len(group) > MAX_CURVES:
            draft.left_out.add("curves")
        draft.block("line", items, x_title=axes[0][0] if axes else "Record")
    draft.header.setdefault("subtitle", LEGEND_SUBTITLE)
    draft.hints.append("The lists are measures of one length, so each is a curve. Choose others with --value.")
