"""The item of a lineage of captures. It also suits attempts still to come, whether or not they leave a report."""

import re
from contextlib import suppress
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.commands.new import reports, verdicts
from evicard.commands.new.draft import Draft, Item, hole, member, quoted
from evicard.commands.new.fields import fields, value_at
from evicard.commands.new.results import headline
from evicard.commands.new.rules import DraftRules, rounded_if_noisy
from evicard.receipts.capture.attempts import is_attempt
from evicard.reports.gathering import validated_capture, verified_attachments
from evicard.reports.json_data import read_json
from evicard.reports.outcome import read_attached
from evicard.values.model import Value
from evicard.values.scope import Attached

_MAX_FAILURES = 6
_JSON_START = r'(?m)^(?:\[\s*)?\{\s*"'
"""A line that opens an object, or a list of objects."""


def lineage_item(draft: Draft, attempts: list[Value], last: str, attached: Attached, rules: DraftRules) -> Item:
    """Also gives the card the verdict of the attempt that the expression `last` names."""
    item: Item = {}
    if any(is_attempt(attempt.data) for attempt in attempts):
        item["each"] = "a in chain(attempts, it.previous)"
    held = {kind for attempt in attempts for kind in _readable_reports(attempt, attached)}
    results = verdicts.of_captures("a", attempts, attached, rules)

    def verdict(attempt: str) -> str:
        judged = f"outcome({attempt}).verdict"
        if "tests" in held:
            # Where the others ran tests, an attempt that exits with 0 and ran none has not shown that they pass.
            judged += f" and (true if known(outcome({attempt}).tests) else none)"
        if results or not held:
            # A script may well exit with 0 above a check that failed, in these attempts or a later one.
            judged += f" and {verdicts.all_pass(attempt, results.skipped if results else [])}"
        return judged

    without_tests = "''"
    if "tests" in held:
        without_tests = "'no test report'"
    elif "coverage" in held:
        coverage = "outcome(a).coverage"
        without_tests = f"{coverage}.percent ~ '% of ' ~ {coverage}.unit if known({coverage}) else ''"
    elif figure := (results and _attached_figure(attempts, attached, rules)) or _printed_figure(attempts, rules):
        without_tests = figure
    tests = "outcome(a).tests"
    item |= {
        "verdict": hole(verdict("a")),
        "value": hole(f"{tests}.passed ~ '/' ~ {tests}.total ~ ' tests' if known({tests}) else {without_tests}"),
        "note": hole("outcome(a).reason"),
    }
    if results and results.can_be_named:
        failures = f"check in {verdicts.unmet('a', results.skipped)}[:{_MAX_FAILURES}]"
        item["gates"] = [
            {"label": "Run" if held else "Command", "verdict": hole("outcome(a).verdict")},
            {"each": failures, "label": hole("check.key"), "verdict": hole("check.value")},
        ]
    draft.verdict = verdict(last)
    return item


def _readable_reports(attempt: Value, attached: Attached) -> list[str]:
    """The kinds of report in a capture. One that cannot be read is left to `outcome`, which shows it as such."""
    validated_capture(attempt)
    list(verified_attachments(attempt, attached))  # Pins them, and raises for one that is not the capture's.
    with suppress(EvidenceError):
        return list(reports.reports_in(attempt, attached))
    return []


def _attached_figure(attempts: list[Value], attached: Attached, rules: DraftRules) -> str | None:
    """The expression for the first figure of the first attachment with data, in the latest attempt that has one."""
    names = (entry.get("name") for attempt in reversed(attempts) for entry in attempt.data["attachments"])
    for name in filter(rules.can_show, dict.fromkeys(map(str, names))):
        files = [read_attached(attempt, attached, name).data for attempt in attempts]
        if files := [data for data in files if isinstance(data, dict | list)]:
            return _first_figure(f"attached(a, {quoted(name)})", files, rules)
    return None


def _printed_figure(attempts: list[Value], rules: DraftRules) -> str | None:
    """The expression for the first figure of the JSON that the attempts print. One that prints none shows none."""
    outputs = [attempt.part("stdout") for attempt in attempts if re.search(_JSON_START, attempt.data["stdout"])]
    try:
        printed = [read_json(output).data for output in outputs]
    except EvidenceError:
        return None
    source = "json(a.stdout)"
    for data in printed:
        rules.note_hosts(data)
    if all(isinstance(data, list) and len(data) == 1 for data in printed):
        source, printed = f"one({source})", [data[0] for data in printed]
    figure = _first_figure(source, printed, rules) if printed else None
    return figure and f"(({figure}) if count(matches(a.stdout, {quoted(_JSON_START)})) > 0 else '')"


def _first_figure(source: str, files: list[Any], rules: DraftRules) -> str | None:
    """`source` is the expression that gives one of the `files` for the attempt `a`."""
    figure = headline(files, list(fields(files[-1])) if isinstance(files[-1], dict) else [], rules)
    if not figure:
        return None
    keys, label = figure
    field = f"maybe({member(source, *keys)})"
    shown = rounded_if_noisy(field, [value_at(data, keys) for data in files])
    return f"{quoted(label + ' ')} ~ {shown} if known({field}) else ''"
