"""The report functions, and `FUNCTIONS`: the table of everything that an expression may call.

Each function takes a receipt, a part of one, a capture, or a list of those. A file that no reader recognises is an
error, and what a file does not say is GAP. The readers are imported on first use, to keep them out of start-up.
"""

from collections.abc import Callable

from evicard.receipts.capture.record import is_capture
from evicard.values.functions import CORE_FUNCTIONS
from evicard.values.functions.registry import Functions, by_name, function
from evicard.values.functions.verdict_fields import list_verdicts
from evicard.values.model import Value
from evicard.values.operands import wrong_type
from evicard.values.scope import Attached, Scope


@function(not_drawn=["r"])
def tests(scope: Scope, r: Value) -> Value:
    from evicard.reports.tests import read_tests

    return _noting_reason(scope, _read_once(scope, read_tests, r, scope.language))


@function(not_drawn=["r"])
def coverage(scope: Scope, r: Value) -> Value:
    from evicard.reports.coverage import read_coverage

    return _read_once(scope, read_coverage, r, scope.guards)


@function(not_drawn=["r"])
def findings(scope: Scope, r: Value) -> Value:
    from evicard.reports.findings import read_findings

    return _noting_reason(scope, _read_once(scope, read_findings, r, scope.language))


@function(not_drawn=["r"])
def benchmarks(scope: Scope, r: Value) -> Value:
    return _read_once(scope, _read_benchmarks, r, scope.note_benchmarks)


@function(not_drawn=["r"])
def outcome(scope: Scope, r: Value) -> Value:
    from evicard.reports.outcome import read_outcome

    return _noting_reason(scope, _read_once(scope, read_outcome, _capture(r), scope.guards, scope.language))


@function(not_drawn=["r", "name"])
def attached(scope: Scope, r: Value, name: Value) -> Value:
    from evicard.reports.outcome import read_attached

    if type(name.data) is not str:
        raise wrong_type(name, "an attachment's name in quotes")
    return _read_once(scope, read_attached, _capture(r), name.data)


@function(not_drawn=["x", "skip"])
def verdicts(scope: Scope, x: Value, skip: Value | None = None) -> Value:
    holders = [x]
    if is_capture(x.data):
        from evicard.reports.own_results import read_results

        holders = _read_once(scope, read_results, x).data
    return Value(list_verdicts(scope, holders, skip), x.sources)


@function(not_drawn=["r"])
def xml(scope: Scope, r: Value) -> Value:
    from evicard.reports.xml_data import read_xml

    return _read_once(scope, read_xml, r)


@function(not_drawn=["text"])
def json(scope: Scope, text: Value) -> Value:
    from evicard.reports.json_data import read_json

    return _read_once(scope, read_json, text)


FUNCTIONS: Functions = {
    **CORE_FUNCTIONS,
    **by_name(tests, coverage, findings, benchmarks, outcome, attached, verdicts, xml, json),
}


def _capture(r: Value) -> Value:
    if not is_capture(r.data):
        raise wrong_type(r, "a capture")
    return r


def _read_benchmarks(r: Value, attached: Attached, note: Callable[[list[Value]], None]) -> Value:
    from evicard.reports.benchmarks import read_benchmarks

    entries = read_benchmarks(r, attached)
    note(entries.data or [])
    return entries


def _read_once(scope: Scope, read: Callable[..., Value], r: Value, *more: object) -> Value:
    """A card may name `tests(r)` many times, so the result is kept under the places that `r` was read from."""
    is_computed_list = type(r.data) is list and not r.located
    shards = list(r.elements()) if is_computed_list else [r]
    if not all(shard.located for shard in shards):
        return read(r, scope.attached, *more)  # Computed data has no place that identifies it.
    key = (read, *more, r.located, *(shard.sources[0] for shard in shards))
    if key not in scope.reports:
        scope.reports[key] = read(r, scope.attached, *more)
    return scope.reports[key]


def _noting_reason(scope: Scope, report: Value) -> Value:
    scope.wording.add(report.part("reason").data)
    return report
