"""Drafts for the four kinds of report, and for a capture that holds none."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.commands.new import plain
from evicard.commands.new.benchmarks.entries import add_benchmarks, have_a_verdict, ran_tests
from evicard.commands.new.draft import Draft, Item, hole, quoted
from evicard.commands.new.request import Choices
from evicard.commands.new.rules import DraftRules
from evicard.commands.new.verdicts import all_pass, of_captures
from evicard.receipts.capture.record import is_capture
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests
from evicard.values.model import Value, receipt_value
from evicard.values.scope import Attached

_READERS: dict[str, Callable[[Value, Attached], Value]] = {
    "tests": read_tests,
    "coverage": read_coverage,
    "findings": read_findings,
    "benchmarks": read_benchmarks,
}
_MAX_ROWS = 8
"""How many failing tests, files or rules are listed."""
_PATH_END = r"(?<![^/\\])(?<!home/)(?<!Users[/\\])(?:[^/\\]+[/\\])?[^/\\]+$"
"""A file and its folder, unless that folder is named for a user."""
WITH_VERDICT = ("tests", "findings")
"""The kinds of report that pass or fail by themselves."""


def reports_in(r: Value, attached: Attached) -> dict[str, Value]:
    """The result of each report function that finds its kind of report in `r`."""
    found = {}
    for kind in _SECTIONS:
        try:
            result = _READERS[kind](r, attached)
        except EvidenceError as error:
            if error.findings[0].rule != "unrecognised":
                raise
        else:
            content = result if kind == "benchmarks" else result.part("total")
            if content.data is not None:
                found[kind] = result
    if "findings" in found and _is_any_empty_list(found["findings"], r):
        del found["findings"]
    if found.keys() >= {"tests", "benchmarks"} and not ran_tests(found["tests"], found["benchmarks"]):
        del found["tests"]
    return found


def _is_any_empty_list(scan: Value, r: Value) -> bool:
    """Whether `scan` was read from a bare `[]` that nothing ties to a linter.

    A clean run of ruff prints `[]`, but so does much else. Only the name of the file or the command can tell.
    """
    total = scan.part("total")
    capture = r.data if is_capture(r.data) else {}
    whole_documents = [""]
    if str(capture.get("stdout")).strip() == "[]":
        whole_documents.append("/stdout")
    is_bare = total.data == 0 and all(source.pointer in whole_documents for source in total.sources)
    names = [*(source.receipt for source in total.sources), capture.get("argv")]
    return is_bare and not re.search("ruff|mypy|lint", str(names), re.IGNORECASE)


def fill_draft(draft: Draft, r: Value, attached: Attached, rules: DraftRules) -> bool:
    """Fills the draft in for the receipt that it names `r`. False if that is neither a report nor a capture."""
    found = reports_in(r, attached)
    for kind, result in found.items():
        draft.values[f"_{kind}"] = hole(f"{kind}(r)")
        _SECTIONS[kind](draft, result, rules)
    judging = [kind for kind in found if kind in WITH_VERDICT]
    verdicts = [f"_{kind}.verdict" for kind in judging]
    if is_capture(r.data):
        if found:
            verdicts += _add_own_verdicts(draft, r, attached, rules)
            _add_command_note(draft, r.data)
        else:
            verdicts += _add_attached_data(draft, r.data, attached, rules)
            # This run may have left no results, but a later one may.
            verdicts += _add_own_verdicts(draft, r, attached, rules) or [all_pass("r", [])]
            _add_command_tiles(draft, r.data, rules)
        if not judging:  # Those reports take the exit code into account already.
            verdicts.append(_command_verdict(r.data))
    if "benchmarks" in found and have_a_verdict(found["benchmarks"]):
        verdicts.append("all(_benchmarks, it.ok)")
    if verdicts:
        draft.verdict = " and ".join(verdicts)
    return bool(found) or is_capture(r.data)


def _command_verdict(capture: dict[str, Any]) -> str:
    """The expression for whether the capture succeeded: it exited with 0, and wrote every attachment."""
    if capture["attachments"]:
        return "r.exit == 0 and count(r.attachments, not known(it.path)) == 0"
    return "r.exit == 0"


def _add_attached_data(draft: Draft, capture: dict[str, Any], attached: Attached, rules: DraftRules) -> list[str]:
    """Drafts the first attachment that holds data, for a script that writes its own results. Returns its verdict."""
    receipts = (attached(entry["path"]).receipt for entry in capture["attachments"] if entry.get("path"))
    for receipt in receipts:
        with suppress(EvidenceError):
            if receipt and isinstance(receipt.data, dict | list):
                draft.receipts["results"] = receipt.path
                rules.note_hosts(receipt.data)
                plain.fill_draft(draft, "results", receipt_value(receipt), rules, Choices())
                return [f"verdict({draft.verdict})"] if draft.verdict else []
    return []


def _add_own_verdicts(draft: Draft, r: Value, attached: Attached, rules: DraftRules) -> list[str]:
    """Lists the verdicts that a script wrote or printed, and returns the worst. It may exit with 0 after a FAIL."""
    results = of_captures("r", [r], attached, rules)
    if not results:
        return []
    if "results" not in draft.receipts:
        draft.block("table", [results.item(_MAX_ROWS)], title="Verdicts")
    return [all_pass("r", results.skipped)]


def _add_command_note(draft: Draft, capture: dict[str, Any]) -> None:
    """One line about the run, under the blocks of its reports."""
    parts = ["exit {{ r.exit }}"]
    if "seconds" in capture:
        parts.append(hole("duration(r.seconds)"))
    draft.note(" · ".join(parts))


def _add_command_tiles(draft: Draft, capture: dict[str, Any], rules: DraftRules) -> None:
    """Makes the run itself the subject of the card, for a capture that holds no report."""
    ending = "'timed out' if r.timed_out else 'ran to its end' if known(r.exit) else 'ended by a signal'"
    tiles = [{"label": "Exit code", "value": draft.named("exit", "r.exit"), "note": hole(ending)}]
    if "seconds" in capture:
        tiles.append({"label": "Time", "value": draft.named("time", "duration(r.seconds)")})
    draft.blocks.insert(0, {"type": "tiles", "items": tiles})
    lost = any(not entry.get("path") for entry in capture["attachments"])
    if lost and rules.can_show(*(entry.get("name") for entry in capture["attachments"])):
        item = {"each": "file in r.attachments", "label": "{{ file.name }}", "value": "{{ known(file.path) }}"}
        draft.block("scope", [item], yes="Written by the run", no="Not written")


def _or_empty(list_expression: str) -> str:
    """The ending that makes a list empty where it is GAP, so that the card still builds after a run has crashed."""
    return f" if known({list_expression}) else []"


def _add_tests(draft: Draft, result: Value, rules: DraftRules) -> None:
    if rules.can_show(result.part("reason").data):
        draft.header["subtitle"] = "{{ _tests.reason }}"
    draft.hints.append('If a post will say that all is well, put require = ["{{ _tests.verdict }}"] under the title.')
    shown = {key: draft.named(key, f"_tests.{key}") for key in ("total", "passed", "failed", "errors", "skipped")}
    shown["passed"] += "/" + shown.pop("total")
    tiles: list[Item] = [{"label": key.capitalize(), "value": value} for key, value in shown.items()]
    # Drawn only where it is not zero, in this run or a later one. Without it the counts would not add up.
    draft.named("unknown", "_tests.unknown")
    each = "n in ([unknown] if known(unknown) and unknown > 0 else [])"
    draft.block("tiles", [*tiles, {"each": each, "label": "Result unknown", "value": hole("n")}])
    named = [each for each in result.part("failing").data if each["name"] is not None][:_MAX_ROWS]
    # Drafted for a green run too: an empty table is not drawn, and the next run may fill it.
    if not rules.can_show(*(each["name"] for each in named), longest=300):
        return
    draft.values["_named"] = hole(f"where(_tests.failing, known(it.name))[:{_MAX_ROWS}]" + _or_empty("_tests.failing"))
    item = {"each": "test in _named", "label": "{{ test.name }}", "verdict": "{{ verdict(test.status) }}"}
    suites = {test["suite"] for test in named}
    if len(suites) > 1 and all(suites) and rules.can_show(*suites):
        item["note"] = "{{ test.suite }}"
    draft.block("table", [item], title="Failing tests ({{ count(_named) }} of {{ count(_tests.failing) }} listed)")


def _add_coverage(draft: Draft, result: Value, rules: DraftRules) -> None:
    unit = result.part("unit").data
    covered, total = draft.named("covered", "_coverage.covered"), draft.named(unit, "_coverage.total")
    percent = draft.named("coverage", "_coverage.percent")
    bar: Item = {"label": f"{unit.capitalize()} covered", "value": percent, "unit": "%"}
    bars = [bar | {"note": f"{covered} of {total} {unit}"}]
    if result.part("branches").data["percent"] is not None:
        note = "{{ _coverage.branches.covered }} of {{ _coverage.branches.total }} branches"
        bars.append(bar | {"label": "Branches covered", "value": "{{ _coverage.branches.percent }}", "note": note})
    draft.block("bars", bars)
    draft.hints.append("To hold coverage to a limit, give its bar at_least = 90.")
    incomplete = [file for file in result.part("files").data or () if file["missed"]]
    worst = sorted(incomplete, key=lambda file: -file["missed"])
    if worst and (name := _file_label([file["name"] for file in worst[:_MAX_ROWS]], rules)):
        each = f"file in sort(where(_coverage.files, it.missed > 0), -it.missed)[:{_MAX_ROWS}]"
        each += _or_empty("_coverage.files")
        cells = [name, "{{ file.missed }}", {"value": "{{ file.percent }}", "unit": "%"}]
        columns = ["File", f"{unit.capitalize()} missed", "Covered"]
        draft.block("table", [{"each": each, "cells": cells}], title=f"Most {unit} missed", columns=columns)


def _file_label(names: list[str], rules: DraftRules) -> str | None:
    """The whole path or, where its start is a home folder or the host of a Go module, the file and its folder."""
    if rules.can_show(*names):
        return "{{ file.name }}"
    ends = [re.search(_PATH_END, name) for name in names]
    if all(ends) and rules.can_show(*(end[0] for end in ends if end)):
        return hole(f"match(file.name, {quoted(_PATH_END)})")
    return None


def _add_findings(draft: Draft, result: Value, rules: DraftRules) -> None:
    # A broken scan that found nothing has not shown that there is nothing to find.
    known = "if _findings.complete or _findings.total > 0 else none"
    draft.named("findings", f"_findings.total {known}")
    tiles = [
        {"label": key.capitalize(), "value": draft.named(key, f"_findings.{key} {known}")}
        for key in ("errors", "warnings", "notes")
    ]
    scan = {"label": "Scan", "value": "{{ 'complete' if _findings.complete else 'incomplete' }}"}
    draft.block("tiles", [*tiles, scan])
    if rules.can_show(result.part("reason").data):
        draft.header.setdefault("subtitle", "{{ _findings.reason }}")
    frequent = result.part("rules").data[:_MAX_ROWS]
    if frequent and rules.can_show(*(rule["name"] for rule in frequent)):
        each = f"rule in _findings.rules[:{_MAX_ROWS}]" + _or_empty("_findings.rules")
        item = {"each": each, "label": "{{ rule.name }}", "value": "{{ rule.count }}"}
        draft.block("bars", [item], title="Most frequent rules")


_SECTIONS: dict[str, Callable[[Draft, Value, DraftRules], None]] = {
    "tests": _add_tests,
    "coverage": _add_coverage,
    "findings": _add_findings,
    "benchmarks": add_benchmarks,
}
