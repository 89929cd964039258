"""Drafts the result in data that no report reader knows. It goes by the shape of the data, never by the tool.

`tables` finds the rows, `measures` and `reading` say what they mean, and the other modules each draw one shape.
"""

from typing import Any, NamedTuple

from evicard.base.findings import UsageError
from evicard.commands.new.draft import Draft, hole
from evicard.commands.new.fields import Keys, value_at
from evicard.commands.new.request import Choices
from evicard.commands.new.results import curves, groups, rates, scores, vocabulary
from evicard.commands.new.results.hints import listed
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.tables import Table, find_tables
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules, is_number
from evicard.values.model import Value

_MAX_TABLES = 4
_FEW_RESULTS = 12


class Drawn(NamedTuple):
    """What `add_results` put on the card."""

    tables: list[Table]
    rank: Rank
    """That of the main measure."""
    is_log: bool = False
    verdicts: tuple[str, ...] = ()
    """The dotted keys of the verdicts that it shows."""

    def covers(self, keys: Keys) -> bool:
        return any(table.covers(keys) for table in self.tables)


def add_results(draft: Draft, name: str, receipt: Value, rules: DraftRules, choices: Choices) -> Drawn | None:
    """Adds the blocks for the receipt's main table and its like. None, with nothing added, if it holds no results."""
    if history := _history(name, receipt, rules, choices):
        curves.add_history(draft, history)
        return Drawn([history.table], history.measures[0].rank, is_log=True)
    tables = _readings(name, receipt, rules, choices)
    if len(answers := [(each, keys) for each in tables if (keys := rates.outcome_of(each))]) == 1:
        rates.add_rates(draft, *answers[0])
        return Drawn([answers[0][0].table], Rank.SCORE)
    readings = _likeliest(tables, choices)
    verdicts: list[str] = []
    for reading in readings:
        table, judged = reading.table, reading.verdict_columns()
        if not any(choices) and any(rules.verdict_kind(x) != "pass" for keys in judged for x in table.columns[keys]):
            return None  # Such rows are checks, and their verdicts matter more than their figures.
    drawn: list[Reading] = []
    for reading in readings[:_MAX_TABLES]:
        before, hints = len(draft.blocks), len(draft.hints)
        if axis := curves.axis_of(reading):
            curves.add_curves(draft, reading, axis)
        elif not _add_named(draft, reading):
            draft.doubt = "no field is known to name the results"
            continue
        elif reading.names and reading.is_ambiguous:
            draft.doubt = "results of one name differ in a field that the card does not show"
            draft.note("Results of one name differ in a field that is not shown.")
        if len(readings) > 1 or len(reading.table.path) > 1:
            _prefix_title(draft, before, rules.label(name, reading.table.path))
        if reading.table.has_totals:
            draft.hints.append(f"`{reading.rows}` is the table in its own order, without its total rows.")
        if drawn:
            del draft.hints[hints:]
        elif not reading.is_certain:
            draft.doubt = "no name says which field is the result"
        drawn.append(reading)
        verdicts += _add_verdicts(draft, reading)
    if drawn and len(drawn) < len(readings):
        draft.left_out.add("tables")
    if not drawn:
        return None
    return Drawn(
        [each.table for each in readings], drawn[0].measures[0].rank, bool(curves.axis_of(drawn[0])), tuple(verdicts)
    )


def _prefix_title(draft: Draft, at: int, place: str) -> None:
    """Says above a block where in the receipt its table lies, since another split of the data may lie beside it."""
    block = draft.blocks[at]
    title = block.get("title", place)
    title = title if title.lower().startswith(place.lower()) else f"{place} · {title}"
    draft.blocks[at] = {"type": block["type"], "title": title} | block | {"title": title}


def _add_verdicts(draft: Draft, reading: Reading) -> list[str]:
    """Joins each column of verdicts into one. Returns their dotted keys."""
    table = reading.table
    judged = [] if table.is_object else reading.verdict_columns()
    items = [
        {"label": reading.label(keys), "verdict": hole(f"all({reading.rows}, {table.cell('it', keys)})")}
        for keys in judged
    ]
    draft.block("table", items, title="Across all rows")
    return [".".join((*table.path, *keys)) for keys in judged]


def _add_named(draft: Draft, reading: Reading) -> bool:
    names = reading.names
    is_unique = len(reading.groups(names)) == len(reading.table.rows)
    if len(names) > 1 and reading.is_certain and (reading.is_repeated or is_unique) and _is_crossed(reading):
        groups.add_matrix(draft, reading)
    elif reading.is_repeated and names:
        groups.add_repeats(draft, reading)
    elif reading.is_repeated and not reading.unlike and reading.measures[0].rank < Rank.UNKNOWN:
        groups.add_samples(draft, reading)
    elif names:
        scores.add_scores(draft, reading)
    else:
        return False
    return True


def _is_crossed(reading: Reading) -> bool:
    """Whether each kind of name recurs with the others, as tools do with benchmarks."""
    results = len(reading.groups(reading.names))
    is_recurring = all(len(reading.groups([keys])) * 1.3 <= results for keys in reading.names)
    if len(reading.names) > 2 and not reading.is_repeated and results <= _FEW_RESULTS:
        return False  # So few results under so many names would leave most of a matrix empty.
    return is_recurring and reading.is_fully_named and len(reading.choices.value) < 2


def headline(files: list[Any], candidates: list[Keys], rules: DraftRules) -> tuple[Keys, str] | None:
    """The one figure that may stand for each of these files, and its label.

    A row of a table is a part of the result, so it is never chosen, and nor is a lesser figure beside that table.
    """
    tables = [table for data in files[-_MAX_TABLES:] for table in find_tables(Value(data), rules)]
    ranks = [vocabulary.meaning(table.own(keys)).rank for table in tables for keys in table.columns]
    least = max(min(ranks, default=Rank.SETTING), Rank.LOSS)
    for keys in sorted(candidates, key=lambda keys: vocabulary.meaning(keys).rank):
        column = [value for data in files if (value := value_at(data, keys)) is not None]
        is_whole = vocabulary.meaning(keys).rank <= least and not any(table.covers(keys) for table in tables)
        is_figure = column and all(map(is_number, column)) and rules.can_show_field(keys, column)
        if is_whole and is_figure and (label := rules.heading(" ".join(keys))):
            return keys, label
    return None


def main_readings(name: str, receipt: Value, rules: DraftRules, choices: Choices) -> list[Reading]:
    return _likeliest(_readings(name, receipt, rules, choices), choices)


def _likeliest(readings: list[Reading], choices: Choices) -> list[Reading]:
    """The table with the likeliest result, and those beside it that measure the same, such as other splits.

    Of equally likely tables it is the outermost, so that one model's scores are never taken for the whole board.
    """
    readings = [each for each in readings if each.has_choices]
    # In an object, a few records of unnamed numbers may be anything, and its own figures are as likely the result.
    readings = [
        each
        for each in readings
        if any(choices) or each.measures[0].rank < Rank.UNKNOWN or not each.table.path or len(each.table.rows) > 2
    ]
    if not readings:
        return []
    main = min(readings, key=lambda each: (each.measures[0].rank, len(each.table.path), -len(each.table.rows)))
    alike = [each for each in readings if each.measures[0].keys == main.measures[0].keys]
    alike = [each for each in alike if len(each.table.path) == len(main.table.path)]
    # A summary that repeats some of the main table's rows adds nothing.
    return [each for each in alike if each is main or any(row not in main.table.rows for row in each.table.rows[:50])]


def _readings(name: str, receipt: Value, rules: DraftRules, choices: Choices) -> list[Reading]:
    return [Reading.of(table, name, receipt.data, choices, rules) for table in find_tables(receipt, rules)]


def _history(name: str, receipt: Value, rules: DraftRules, choices: Choices) -> Reading | None:
    data = receipt.data
    places: dict[Keys, object] = {(): data}
    if isinstance(data, dict):
        places |= {(key,): data[key] for key in ("history", "metrics", "log", "logs") if key in data}
    for path, inner in places.items():
        if table := curves.history_table(inner, path):
            reading = Reading.of(table, name, data, choices, rules)
            if reading.has_choices and curves.charts(reading.measures, chosen=bool(choices.value)):
                return reading
    return None


def offer_choices(receipt: Value, rules: DraftRules) -> str:
    """What `--value` and `--by` may be for the receipt's tables. Empty if it has none."""
    readings = _readings("r", receipt, rules, Choices())
    values = [each.name for reading in readings for each in reading.candidates]
    names = [reading.table.spelt(keys) for reading in readings if reading.candidates for keys in reading.possible_names]
    options = {"--value": list(dict.fromkeys(values)), "--by": list(dict.fromkeys(names))}
    return "; ".join(f"{option} may be {listed(found)}" for option, found in options.items() if found)


def unusable_choice(receipt: Value, rules: DraftRules, choices: Choices) -> UsageError:
    """The error for a `--value` or `--by` that no table of the receipt has. It lists those that one has."""
    asked = " ".join([*(f"--value {name}" for name in choices.value), *(f"--by {name}" for name in choices.by)])
    path = receipt.receipt.path if receipt.receipt else None
    fix = offer_choices(receipt, rules) or "leave those options out, and edit the draft"
    return UsageError("usage", f"no table of results here can be drawn with {asked}", path, fix=fix)
