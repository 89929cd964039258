"""The part of a draft that lists a receipt's verdicts by looking for them, so that one added later is shown too."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from evicard.commands.new.draft import Item, hole, quoted
from evicard.commands.new.harmless import is_private_section
from evicard.commands.new.rules import DraftRules
from evicard.reports.own_results import read_results
from evicard.values.functions.verdict_fields import verdict_paths
from evicard.values.model import Kind, Value
from evicard.values.scope import Attached

_ROWS_LOOKED_AT = 12


class Listing(NamedTuple):
    expression: str
    can_be_named: bool
    """Whether the keys of the verdicts may be published."""
    kinds: list[list[Kind | None]]
    """For each receipt, what the list holds today."""
    skipped: list[str]

    def item(self, limit: int | None = None) -> Item:
        """The item that repeats for each verdict. If they cannot be named, one verdict stands for them all."""
        if not self.can_be_named:
            return {"label": "Checks", "verdict": hole(f"all({self.expression}, it.value)")}
        listed = f"{self.expression}[:{limit}]" if limit else self.expression
        return {"each": f"check in {listed}", "label": hole("check.key"), "verdict": hole("check.value")}


def listing(name: str, receipts: list[Any], shown: list[str], rules: DraftRules) -> Listing:
    """The verdicts of the receipt called `name`, less its settings and the dotted keys that are `shown` already."""
    sections = (dotted for data in receipts for dotted in _private_sections(data, ""))
    # What is typed into a definition is published with it.
    skip = [dotted for dotted in dict.fromkeys([*shown, *sections]) if rules.can_show(dotted)]
    paths = [list(verdict_paths(data, skip, rules.verdict_kind)) for data in receipts]
    keys = {key for found in paths for path in found for key in path if isinstance(key, str)}
    kinds = [
        [rules.verdict_kind(reduce(getitem, path, data)) for path in found]
        for data, found in zip(receipts, paths, strict=True)
    ]
    return Listing(_expression(name, skip), rules.can_show(*keys), kinds, skip)


def unmet(name: str, skip: list[str]) -> str:
    """The expression for the verdicts of `name` that are FAIL or GAP, the worst first, less the keys in `skip`."""
    return f"where({_expression(name, skip)}, not known(it.value) or it.value == 'FAIL')"


def all_pass(name: str, skip: list[str]) -> str:
    """The expression for the worst of the verdicts of `name`. It is true if there are none."""
    found = _expression(name, skip)
    return f"(all({found}, it.value) if count({found}) > 0 else true)"


def of_captures(name: str, captures: list[Value], attached: Attached, rules: DraftRules) -> Listing | None:
    """The verdicts in what the runs wrote or printed. None if they left no data other than reports."""
    results = [result.data for capture in captures for result in read_results(capture, attached).data]
    for data in results:
        rules.note_hosts(data)
    return listing(name, results, [], rules) if results else None


def _expression(name: str, skip: list[str]) -> str:
    arguments = f"{name}, [{', '.join(map(quoted, skip))}]" if skip else name
    return f"verdicts({arguments})"


def holds_a_failure(data: Any, rules: DraftRules) -> bool:
    paths = verdict_paths(data, set(_private_sections(data, "")), rules.verdict_kind)
    return any(rules.verdict_kind(reduce(getitem, path, data)) == "fail" for path in paths)


def _private_sections(data: Any, dotted: str) -> Iterator[str]:
    """The settings in `data`. A `log_level` of `error` among them is no verdict."""
    if isinstance(data, list):
        for row in data[:_ROWS_LOOKED_AT]:
            yield from _private_sections(row, dotted)
    elif isinstance(data, dict):
        for key, member in data.items():
            if isinstance(member, dict | list):
                name = f"{dotted}.{key}" if dotted else key
                yield from [name] if is_private_section(key) else _private_sections(member, name)
