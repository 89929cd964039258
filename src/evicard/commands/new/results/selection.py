"""Which rows of a long table a card shows, and the words that say so. No row is left out in silence."""

import re
from collections import Counter
from collections.abc import Sequence

from evicard.commands.new.draft import Draft, hole, quoted
from evicard.commands.new.fields import Keys
from evicard.commands.new.results.tables import Table
from evicard.commands.new.rules import DraftRules

MAX_ROWS = 20
WIDEST_SPAN = 100
"""If the largest figure is more times the smallest than this, short bars cannot be told apart, and a table is drawn."""
_LEAST_FAMILY = 5
_MAX_FAMILIES = 3


def helper(draft: Draft, name: str, expression: str) -> str:
    """Adds `expression` to `[values]` as a helper, and returns its name."""
    known = (key for key, value in draft.values.items() if key.startswith("_") and value == hole(expression))
    return next(known, None) or draft.named(f"_{name}", expression).strip("{} ")


def count_of_total(shown: str, whole: str) -> str:
    """The text `20 of 57` for two lists, with an expression for each number."""
    return f"{hole(f'count({shown})')} of {hole(f'count({whole})')}"


def grouped(table: Table, rows: str, names: Sequence[Keys]) -> str:
    cells = [table.cell("it", keys) for keys in names]
    return f"group({rows}, {cells[0] if len(cells) == 1 else '[' + ', '.join(cells) + ']'})"


def first_groups(draft: Draft, groups: str, size: int, most: int) -> tuple[str, str]:
    """The expression for the groups that fit, and the end of a title that says how many those are."""
    groups = helper(draft, "groups", groups)
    if size <= most:
        return groups, ""
    shown = helper(draft, "shown", f"{groups}[:{most}]")
    return shown, f" · the first {count_of_total(shown, groups)} groups"


def subtask_prefixes(names: Sequence[str], rules: DraftRules) -> list[str]:
    """The beginnings of large families of names, such as `mmlu_`, where leaving those out lets the others be seen."""
    prefixes: list[str] = []
    while len(names) > MAX_ROWS and len(prefixes) < _MAX_FAMILIES:
        starts = Counter(name[: end.end()] for name in names for end in re.finditer(r"(?<=\w)[-_:/|](?=\w)", name))
        families = [start for start, size in starts.most_common() if _LEAST_FAMILY <= size < len(names)]
        # The test is for the text anywhere in a name, so it must stand nowhere else.
        families = [start for start in families[:20] if sum(start in name for name in names) == starts[start]]
        if not families or starts[families[0]] * 4 < len(names) or not rules.verbatim(families[0]):
            break
        prefixes.append(families[0])
        names = [name for name in names if families[0] not in name]
    return prefixes


def outside(name: str, prefixes: Sequence[str]) -> list[str]:
    """The conditions that the expression `name` is of none of these families."""
    return [f"{quoted(prefix)} not in {name}" for prefix in prefixes]


def without(prefixes: Sequence[str]) -> str:
    return ", without " + ", ".join(f"{prefix}*" for prefix in prefixes) if prefixes else ""
