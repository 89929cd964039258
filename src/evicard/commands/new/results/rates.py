"""A record for each question of an evaluation, with whether it was answered correctly: the share that was."""

from evicard.commands.new.draft import Draft, Item, hole
from evicard.commands.new.fields import Keys
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.hints import other_fields
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.selection import MAX_ROWS, first_groups, grouped

_LEAST_ROWS = 10
_ROWS_A_NAME = 3


def outcome_of(reading: Reading) -> Keys | None:
    """The field that says of each row whether it succeeded. With `--value`, that may be any boolean."""
    for keys, column in reading.table.columns.items():
        if reading.choices.value:
            is_wanted = reading.choices.value == (reading.table.spelt(keys),)
        else:
            is_wanted = vocabulary.is_outcome(keys[-1]) and len(column) >= _LEAST_ROWS
        if is_wanted and all(isinstance(value, bool) for value in column) and reading.rules.can_show_field(keys, []):
            return keys if reading.has_names else None
    return None


def add_rates(draft: Draft, reading: Reading, outcome: Keys) -> None:
    table = reading.table
    # A name that nearly every row has to itself is that of a question, and the share is taken over those.
    names = reading.labels[: len(reading.choices.by)] or [
        keys for keys in reading.labels if 1 < len(reading.groups([keys])) <= len(table.rows) / _ROWS_A_NAME
    ]

    def rate(rows: str) -> str:
        return f"round(rate_ci(count({rows}, {table.cell('it', outcome)}), count({rows})), 1)"

    if names:
        groups, part = first_groups(draft, grouped(table, reading.rows, names), len(reading.groups(names)), MAX_ROWS)
        item: Item = {"each": f"some in {groups}", "label": reading.name_of("some.rows[0]", names)}
        are_rivals = not part and all(map(reading.competes, names)) and vocabulary.is_outcome(outcome[-1])
        title = f"{reading.label(outcome)}, as a share of rows{part}"
        draft.block(
            "bars", [item | {"value": hole(rate("some.rows"))}], title=title, best="max" if are_rivals else None
        )
    else:
        share = {"label": reading.label(outcome), "value": draft.named("rate", rate(reading.rows))}
        draft.block("tiles", [share, {"label": "Rows", "value": hole(f"count({reading.rows})")}])
    draft.hints.append(f"The result is the share of rows in which `{table.spelt(outcome)}` is true.")
    draft.hints += other_fields("--value", [each.name for each in reading.candidates])
