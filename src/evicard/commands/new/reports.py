"""Drafts for the four kinds of report, and for a capture that holds none."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.commands.new import plain
from evicard.commands.new.draft import Draft, Item, hole
from evicard.commands.new.rules import Editor
from evicard.receipts.capture.record import is_capture
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests
from evicard.values.model import Value
from evicard.values.scope import Attached

_READERS = {"tests": read_tests, "coverage": read_coverage, "findings": read_findings, "benchmarks": read_benchmarks}
ROWS = 8
"""Of a list that has no natural end."""


def held(r: Value, attached: Attached) -> dict[str, Value]:
    """The result of each report function that finds its kind of report in `r`."""
    found = {}
    for kind in _SECTIONS:
        try:
            result = _READERS[kind](r, attached)
        except EvidenceError as error:
            if error.findings[0].rule != "unrecognised":
                raise
        else:
            if (result.data if kind == "benchmarks" else result.part("total").data) is not None:
                found[kind] = result
    if "findings" in found and _is_only_silence(found["findings"], r):
        del found["findings"]
    return found


def _is_only_silence(scan: Value, r: Value) -> bool:
    """A clean run of ruff is `[]`, and so is any other empty list. Only a name tells that a linter wrote it."""
    total, capture = scan.part("total"), r.data if is_capture(r.data) else {}
    whole = ("", "/stdout") if str(capture.get("stdout")).strip() == "[]" else ("",)
    bare = total.data == 0 and all(source.pointer in whole for source in total.sources)
    names = [*(source.receipt for source in total.sources), capture.get("argv")]
    return bare and not re.search("ruff|mypy|lint", str(names), re.IGNORECASE)


def describe(draft: Draft, r: Value, attached: Attached, editor: Editor) -> bool:
    """Fills the draft in for the receipt that it names `r`. False if that is neither a report nor a capture."""
    found = held(r, attached)
    for kind, result in found.items():
        draft.values[f"_{kind}"] = hole(f"{kind}(r)")
        _SECTIONS[kind](draft, result, editor)
    verdicts = [_VERDICTS[kind] for kind in found if kind in _VERDICTS]
    if is_capture(r.data):
        if not found:
            _attached_data(draft, r.data, attached, editor)
            verdicts += [f"verdict({draft.header['verdict'][3:-3]})"] if "verdict" in draft.header else []
        _command(draft, r.data, editor, alone=not found)
        verdicts += [command_verdict("r", [r.data])] * found.keys().isdisjoint(_VERDICTS)
    if "benchmarks" in found and all(each.part("ok").data is not None for each in found["benchmarks"].elements()):
        verdicts.append("all(_benchmarks, it.ok)")
    if verdicts:
        draft.header["verdict"] = hole(" and ".join(verdicts))
    return bool(found) or is_capture(r.data)


def command_verdict(name: str, captures: list[dict[str, Any]]) -> str:
    """A command that was stopped has no exit code, and one that lost an attachment has not done its work."""
    if any(capture["attachments"] for capture in captures):
        return f"{name}.exit == 0 and count({name}.attachments, not known(it.path)) == 0"
    return f"{name}.exit == 0"


def _attached_data(draft: Draft, capture: dict[str, Any], attached: Attached, editor: Editor) -> None:
    """The figures of a script that writes its own results."""
    receipts = (attached(entry["path"]).receipt for entry in capture["attachments"] if entry.get("path"))
    for receipt in receipts:
        with suppress(EvidenceError):
            if receipt and isinstance(receipt.data, dict | list):
                draft.receipts["results"] = receipt.path
                return plain.describe(draft, "results", receipt.data, editor)
    return None


def _command(draft: Draft, capture: dict[str, Any], editor: Editor, alone: bool) -> None:
    command = hole("join(r.argv, ' ')") if editor.shows(" ".join(map(str, capture["argv"]))) else None
    took = "duration(r.seconds)" if "seconds" in capture else None
    if not alone:
        parts = ["exit {{ r.exit }}", took and hole(took), command]
        draft.blocks.append({"type": "note", "text": " · ".join(filter(None, parts))})
        return
    draft.header |= {"subtitle": command} if command else {}
    ending = "'timed out' if r.timed_out else 'ran to its end' if known(r.exit) else 'ended by a signal'"
    tiles = [{"label": "Exit code", "value": draft.named("exit", "r.exit"), "note": hole(ending)}]
    tiles += [{"label": "Time", "value": draft.named("time", took)}] if took else []
    draft.blocks.insert(0, {"type": "tiles", "items": tiles})
    lost = any(not entry.get("path") for entry in capture["attachments"])
    if lost and editor.shows(*(entry.get("name") for entry in capture["attachments"])):
        item = {"each": "file in r.attachments", "label": "{{ file.name }}", "value": "{{ known(file.path) }}"}
        draft.block("scope", [item], yes="Written by the run", no="Not written")


def _if_known(whole: str) -> str:
    """A later run may crash and leave no report, and its card should still build."""
    return f" if known({whole}) else []"


def _tests(draft: Draft, result: Value, editor: Editor) -> None:
    if editor.shows(result.part("reason").data):
        draft.header["subtitle"] = "{{ _tests.reason }}"
    draft.hints.append('If a post will say that all is well, put require = ["{{ _tests.verdict }}"] under the title.')
    shown = {key: draft.named(key, f"_tests.{key}") for key in ("total", "passed", "failed", "errors", "skipped")}
    shown["passed"] += "/" + shown.pop("total")
    draft.block("tiles", [{"label": key.capitalize(), "value": value} for key, value in shown.items()])
    named = [each for each in result.part("failing").data if each["name"] is not None][:ROWS]
    # Drafted for a green run too: an empty table is not drawn, and the next run may fill it.
    if not editor.shows(*(each["name"] for each in named), longest=300):
        return
    draft.values["_named"] = hole(f"where(_tests.failing, known(it.name))[:{ROWS}]" + _if_known("_tests.failing"))
    item = {"each": "test in _named", "label": "{{ test.name }}", "verdict": "{{ verdict(test.status) }}"}
    if all(each["suite"] and editor.shows(each["suite"]) for each in named) and len({e["suite"] for e in named}) > 1:
        item["note"] = "{{ test.suite }}"
    draft.block("table", [item], title="Failing tests ({{ count(_named) }} of {{ count(_tests.failing) }} listed)")


def _coverage(draft: Draft, result: Value, editor: Editor) -> None:
    covered, lines = draft.named("covered", "_coverage.covered"), draft.named("lines", "_coverage.total")
    bar: Item = {"label": "Lines covered", "value": draft.named("coverage", "_coverage.percent"), "unit": "%"}
    bars = [bar | {"note": f"{covered} of {lines} lines"}]
    if result.part("branches").data["percent"] is not None:
        note = "{{ _coverage.branches.covered }} of {{ _coverage.branches.total }} branches"
        bars.append(bar | {"label": "Branches covered", "value": "{{ _coverage.branches.percent }}", "note": note})
    draft.block("bars", bars)
    draft.hints.append("To hold coverage to a limit, give its bar at_least = 90.")
    worst = sorted(
        (file for file in result.part("files").data or () if file["missed"]), key=lambda file: -file["missed"]
    )
    if worst and editor.shows(*(file["name"] for file in worst[:ROWS])):
        each = f"file in sort(where(_coverage.files, it.missed > 0), -it.missed)[:{ROWS}]"
        each += _if_known("_coverage.files")
        cells = ["{{ file.name }}", "{{ file.missed }}", {"value": "{{ file.percent }}", "unit": "%"}]
        columns = ["File", "Lines missed", "Covered"]
        draft.block("table", [{"each": each, "cells": cells}], title="Most lines missed", columns=columns)


def _findings(draft: Draft, result: Value, editor: Editor) -> None:
    # A broken scan that found nothing has not shown that there is nothing to find.
    known = "if _findings.complete or _findings.total > 0 else none"
    draft.named("findings", f"_findings.total {known}")
    tiles = [
        {"label": key.capitalize(), "value": draft.named(key, f"_findings.{key} {known}")}
        for key in ("errors", "warnings", "notes")
    ]
    scan = {"label": "Scan", "value": "{{ 'complete' if _findings.complete else 'incomplete' }}"}
    draft.block("tiles", [*tiles, scan])
    if editor.shows(result.part("reason").data):
        draft.header.setdefault("subtitle", "{{ _findings.reason }}")
    rules = result.part("rules").data[:ROWS]
    if rules and editor.shows(*(rule["name"] for rule in rules)):
        each = f"rule in _findings.rules[:{ROWS}]" + _if_known("_findings.rules")
        item = {"each": each, "label": "{{ rule.name }}", "value": "{{ rule.count }}"}
        draft.block("bars", [item], title="Most frequent rules")


def _benchmarks(draft: Draft, result: Value, editor: Editor) -> None:
    shown = list(result.elements())[: 3 * ROWS]
    cut = f"[:{len(shown)}]" if len(shown) < len(result.data) else ""
    each = f"b in _benchmarks{cut}" + _if_known("_benchmarks")
    item = {"each": each, "label": "{{ b.name }}", "value": "{{ duration(b.mean) }}"}
    if not editor.shows(*(timing.part("name").data for timing in shown), longest=300):
        item["label"] = "{{ redact(b.name) }}"
    spread = "{{ '± ' ~ duration(b.stddev) if known(b.stddev) else 'spread unknown' }}"
    state = "{{ ' · exit code unknown' if not known(b.ok) else '' if b.ok else ' · the command failed' }}"
    item["note"] = spread + state
    heading = "Mean time; shorter is faster"
    title = {} if draft.header.setdefault("subtitle", heading) == heading else {"title": heading}
    draft.named("benchmark_count", "count(_benchmarks)")
    if any(timing.part("ok").data is False for timing in shown):
        item["verdict"] = "{{ b.ok }}"
    title = {"title": f"The first {hole(f'count(_benchmarks{cut})')} of {hole('benchmark_count')}"} if cut else title
    draft.block("bars", [item], **title)


_SECTIONS: dict[str, Callable[[Draft, Value, Editor], None]] = {
    "tests": _tests,
    "coverage": _coverage,
    "findings": _findings,
    "benchmarks": _benchmarks,
}
_VERDICTS = {"tests": "_tests.verdict", "findings": "_findings.verdict"}
