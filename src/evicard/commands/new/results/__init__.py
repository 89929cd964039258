"""Drafts the result in data that no report reader knows. It goes by the shape of the data, never by the tool.

`tables` finds the rows, `measures` and `reading` say what they mean, and `scores`, `groups` and `curves` draw them.
"""

from typing import NamedTuple

from evicard.base.findings import UsageError
from evicard.commands.new.draft import Draft, hole
from evicard.commands.new.fields import Keys
from evicard.commands.new.request import Choices
from evicard.commands.new.results import curves, groups, scores
from evicard.commands.new.results.reading import Reading, listed
from evicard.commands.new.results.tables import find_tables
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules
from evicard.values.model import Value


class Drawn(NamedTuple):
    """What `add_results` put on the card."""

    path: Keys
    strays: list[str]
    """The members of the object at `path` that it did not draw."""
    is_log: bool = False
    verdicts: tuple[str, ...] = ()
    """The dotted keys of the verdicts that it shows."""

    def covers(self, keys: Keys) -> bool:
        return keys[: len(self.path)] == self.path and not {*keys[len(self.path) :][:1]} & {*self.strays}


def add_results(draft: Draft, name: str, receipt: Value, rules: DraftRules, choices: Choices) -> Drawn | None:
    """Adds the blocks for the receipt's main table. None, and nothing is added, if it has none that reads as results."""
    if history := _history(name, receipt, rules, choices):
        curves.add_history(draft, history)
        return Drawn(history.table.path, [], is_log=True)
    reading = main_reading(name, receipt, rules, choices)
    if not reading:
        return None
    table, judged = reading.table, reading.verdict_columns()
    has_failure = any(rules.verdict_kind(value) != "pass" for keys in judged for value in table.columns[keys])
    if has_failure and not any(choices):
        return None  # Such rows are checks, and their verdicts matter more than their figures.
    before = len(draft.blocks)
    axis = curves.axis_of(reading)
    if axis:
        curves.add_curves(draft, reading, axis)
    elif not _add_named(draft, reading):
        return None
    if len(table.path) > 1 and draft.blocks[before:]:
        # Its neighbours, such as another split of the data, are not drawn, so the card says which this is.
        block = draft.blocks[before]
        title = " · ".join(filter(None, [rules.label(name, table.path), block.get("title")]))
        draft.blocks[before] = {"type": block["type"], "title": title} | block | {"title": title}
    judged = judged if not table.is_object else []
    tiles = [
        {"label": reading.label(keys), "verdict": hole(f"all({reading.rows}, {table.cell('it', keys)})")}
        for keys in judged
    ]
    draft.block("table", tiles, title="In all rows")
    return Drawn(table.path, table.strays, bool(axis), tuple(".".join((*table.path, *keys)) for keys in judged))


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
    return is_recurring and len(reading.choices.value) < 2


def main_reading(name: str, receipt: Value, rules: DraftRules, choices: Choices) -> Reading | None:
    """The table with the likeliest result. Of equals it is the longest, and then the first."""
    readings = [each for each in _readings(name, receipt, rules, choices) if each.has_choices]
    # In an object, records of unnamed numbers may be anything, and its own figures are as likely the result.
    readings = [
        each
        for each in readings
        if any(choices) or each.measures[0].rank < Rank.UNKNOWN or not each.table.path or len(each.table.rows) > 2
    ]
    return min(readings, key=lambda each: (each.measures[0].rank, -len(each.table.rows)), default=None)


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


def unusable_choice(receipt: Value, rules: DraftRules, choices: Choices) -> UsageError:
    """The error for a `--value` or `--by` that no table of the receipt has. It lists those that one has."""
    readings = _readings("r", receipt, rules, Choices())
    values = list(dict.fromkeys(each.name for reading in readings for each in reading.candidates))
    names = list(dict.fromkeys(reading.table.spelt(keys) for reading in readings for keys in reading.labels))
    asked = " ".join([*(f"--value {name}" for name in choices.value), *(f"--by {name}" for name in choices.by)])
    offers = [f"{option} may be {listed(found)}" for option, found in (("--value", values), ("--by", names)) if found]
    path = receipt.receipt.path if receipt.receipt else None
    fix = "; ".join(offers) or "leave those options out, and edit the draft"
    return UsageError("usage", f"no table of results here can be drawn with {asked}", path, fix=fix)
