"""A draft for a folder of attempts: all of them in order, the failed ones kept."""

from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from evicard.commands.new import captures, reports, verdicts
from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.fields import MAX_FIELDS, Keys, fields, is_verdict, time_key, value_at
from evicard.commands.new.request import Choices
from evicard.commands.new.results import headline, main_readings
from evicard.commands.new.rules import DraftRules, rounded_if_noisy
from evicard.receipts.capture.record import is_capture
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.model import Value
from evicard.values.scope import Attached

_NUMBER_KEYS = ("attempt", "run", "number", "iteration")
_MAX_GATES = 6
_MAX_ATTEMPTS = 50
LAST = "attempts[-1]"
"""The attempt that gives the card its verdict and its time."""

# What an attempt shows beside its verdict, for each kind of report. The first kind that the attempts hold is used.
_REPORT_ITEMS: dict[str, Item] = {
    "tests": {"value": "{{ tests(a).passed }}/{{ tests(a).total }}", "note": "{{ tests(a).reason }}"},
    "findings": {"note": "{{ findings(a).reason }}"},
    "coverage": {"value": "{{ coverage(a).percent }}", "unit": "%", "note": "of {{ coverage(a).unit }}"},
}


def are_attempts(files: list[Value], attached: Attached, rules: DraftRules) -> bool:
    """Whether these files are attempts at one thing: captures, a chain, reports of one kind, or verdicts."""
    records = [file for file in files if isinstance(file.data, dict)]
    if any(is_capture(file.data) for file in records) or _shared_report(files, attached):
        return True
    if _is_chain_link([value for file in records for value in fields(file.data).values()], files):
        return True
    judged = sum(_has_a_verdict(file, rules) for file in records)
    if _are_numbered(files):  # Most of these may have crashed, or the verdicts may be yet to come.
        return judged > 0 or not any(main_readings("r", file, rules, Choices()) for file in files)
    return judged * 2 > len(files)


def _has_a_verdict(file: Value, rules: DraftRules) -> bool:
    if verdicts.listing("r", [file.data], [], rules).kinds[0]:
        return True
    # A word such as `rejected` has yet to be listed under [verdicts]. Above a table of scores, it is how a job ended.
    has_word = any(isinstance(file.data.get(key), str) for key in VERDICT_KEYS)
    return has_word and not main_readings("r", file, rules, Choices())


def _are_numbered(files: list[Value]) -> bool:
    return all(file.receipt and PurePosixPath(file.receipt.path).stem.isdecimal() for file in files)


def fill_draft(draft: Draft, candidates: list[list[Value]], attached: Attached, rules: DraftRules) -> None:
    """Fills the draft in for the list that it names `attempts`. A batch has several candidates, and it suits all."""
    attempts = [attempt for candidate in candidates for attempt in candidate]
    item: Item = {"each": "a in attempts", "label": "{{ stem(a) }}"}
    if _are_numbered(attempts):
        item["label"] = "Attempt {{ stem(a) }}"
    if all(is_capture(attempt.data) for attempt in attempts):
        item |= captures.lineage_item(draft, attempts, LAST, attached, rules)
    elif kind := _shared_report(attempts, attached):
        if kind in reports.WITH_VERDICT:
            item["verdict"] = hole(f"{kind}(a).verdict")
            draft.verdict = f"{kind}({LAST}).verdict"
        item |= _REPORT_ITEMS[kind]
    elif all(isinstance(attempt.data, dict) for attempt in attempts):
        item |= _record_item(draft, attempts, rules)
    draft.header["subtitle"] = f"Attempts in order: {draft.named('tried', 'count(attempts)')}"
    if max(map(len, candidates)) > _MAX_ATTEMPTS:
        item["each"] += f"[-{_MAX_ATTEMPTS}:]"
        draft.header["subtitle"] += f", the last {hole(f'count(attempts[-{_MAX_ATTEMPTS}:])')} shown"
    draft.block("lineage", [item])


def _shared_report(attempts: list[Value], attached: Attached) -> str | None:
    """The kind of report that every attempt holds, or None if they have none in common."""
    held = [reports.reports_in(attempt, attached) for attempt in attempts]
    return next((kind for kind in _REPORT_ITEMS if all(kind in kinds for kinds in held)), None)


def _record_item(draft: Draft, attempts: list[Value], rules: DraftRules) -> Item:
    """The lineage's item for attempts that are objects of no known shape. Also sets the card's verdict and time."""
    rows = [fields(attempt.data) for attempt in attempts]
    all_keys = dict.fromkeys(keys for row in rows for keys in row)
    columns = {keys: [value_at(attempt.data, keys) for attempt in attempts] for keys in islice(all_keys, MAX_FIELDS)}
    # Looked for among all fields, because a link need not be fit to show.
    links = [keys for keys, column in columns.items() if _is_chain_link(column, attempts)]
    columns = {keys: column for keys, column in columns.items() if rules.can_show_field(keys, column)}

    def expression(keys: Keys, attempt: str = "a") -> str:
        field = member(attempt, *keys)
        return field if all(keys in row for row in rows) else f"maybe({field})"

    def first_field(names: tuple[str, ...], kind: Any) -> Keys | None:
        """The first of these top-level keys that holds a value of the type `kind`."""
        top = [(name,) for name in names if (name,) in columns]
        return next((keys for keys in top if any(isinstance(value, kind) for value in columns[keys])), None)

    item: Item = {}
    if links:
        item["each"] = f"a in chain(attempts, {member('it', *links[0])})"
    if (number := first_field(_NUMBER_KEYS, int)) and None not in columns[number]:
        item["label"] = f"{number[0].capitalize()} {hole(expression(number))}"
    main = first_field(VERDICT_KEYS, str | bool)
    gates = [keys for keys in columns if keys != main and is_verdict(keys, columns[keys], rules)][:_MAX_GATES]
    complete = [keys for keys, column in columns.items() if keys != number and None not in column]
    figure = headline([attempt.data for attempt in attempts], complete, rules)
    labels = {keys: label for keys in gates if (label := rules.heading(" ".join(_without_verdict(keys))))}
    shown = [".".join(keys) for keys in (main, *labels) if keys]
    others = verdicts.listing("a", [attempt.data for attempt in attempts], shown, rules)
    gate_kinds = [
        [*kinds, *(rules.verdict_kind(columns[keys][at]) for keys in labels)] for at, kinds in enumerate(others.kinds)
    ]
    is_judged = main and is_verdict(main, columns[main], rules)
    if main and is_judged and _passes_only_with_gates(columns[main], gate_kinds, rules):
        item["verdict"] = hole(expression(main))
        draft.verdict = expression(main, LAST)
    elif main:
        item["value"] = hole(expression(main))
        draft.hints.append(
            f"`{main[0]}` is shown as text: it needs words from [verdicts], and no PASS above a gate that is not."
        )
    if figure and "value" not in item:
        keys, label = figure
        item |= {"value": hole(rounded_if_noisy(expression(keys), columns[keys])), "unit": label.lower()}
    if main and "verdict" in item and not labels and not all(others.kinds):
        # A PASS may not stand above an empty list of gates, so a check that fails goes into the verdict itself.
        for_a, for_last = (verdicts.unmet(attempt, others.skipped) for attempt in ("a", LAST))
        item["verdict"] = hole(_no_better_than(for_a, expression(main)))
        draft.verdict = _no_better_than(for_last, expression(main, LAST))
        if others.can_be_named:
            item["note"] = hole(f"{for_a}[0].key if count({for_a}) > 0 else ''")
    else:
        item["gates"] = [{"label": label, "verdict": hole(expression(keys))} for keys, label in labels.items()]
        item["gates"].append(others.item(_MAX_GATES))
    if time := time_key([attempt.data for attempt in attempts]):
        draft.header["at"] = hole(member(LAST, time))
    return item


def _no_better_than(unmet: str, verdict: str) -> str:
    """The expression for a receipt's verdict in its own word, unless one of its checks did not pass."""
    return f"{verdict} if count({unmet}) == 0 else {verdict} and all({unmet}, it.value)"


def _is_chain_link(column: list[Any], attempts: list[Value]) -> bool:
    """Whether the field holds another attempt's hash. One is enough: if the rest are broken, a build should say so."""
    hashes = {attempt.receipt.sha256 for attempt in attempts if attempt.receipt}
    return any(isinstance(value, str) and value.lower().removeprefix("sha256:") in hashes for value in column)


def _passes_only_with_gates(stated: list[Any], gates: list[list[Any]], rules: DraftRules) -> bool:
    """Whether every attempt that passed also passed all its gates. A build refuses a card on which one did not."""
    passed = [at for at, verdict in enumerate(stated) if rules.verdict_kind(verdict) == "pass"]
    return all(kind == "pass" for at in passed for kind in gates[at])


def _without_verdict(keys: Keys) -> Keys:
    """A gate at `lint.status` is called `lint`."""
    return keys[:-1] if len(keys) > 1 and keys[-1].lower() in VERDICT_KEYS else keys
