"""The results that a captured script left of its own, beside any report of a known tool."""

from collections.abc import Iterator
from contextlib import suppress

from evicard.base.findings import EvidenceError
from evicard.reports import benchmarks, coverage, findings, tests
from evicard.reports.gathering import parse_undeclared, validated_capture, verified_attachments
from evicard.reports.json_data import read_json
from evicard.values.model import Value
from evicard.values.scope import Attached


def read_results(r: Value, attached: Attached) -> Value:
    """A list of the data that a run left: its attachments, and JSON that is all of its output or the last line.

    Reports are left to their readers, which know that a skipped test or a retried one fails nothing.
    """
    validated_capture(r)
    left = [*_attached_data(r, attached), *_printed_data(r.part("stdout"))]
    return Value([one for one in left if isinstance(one.data, dict | list) and not _is_report(one)], r.sources)


def _attached_data(r: Value, attached: Attached) -> Iterator[Value]:
    for receipt in verified_attachments(r, attached):
        with suppress(EvidenceError):
            if receipt.format != "text":
                yield parse_undeclared(receipt)


def _printed_data(output: Value) -> list[Value]:
    for text in (output.data.strip(), output.data.strip().rpartition("\n")[2]):
        if text.endswith(("}", "]")):
            with suppress(EvidenceError):
                return [read_json(Value(text, output.sources))]
    return []


def _is_report(data: Value) -> bool:
    return any(kind.REPORT_TYPE.recognises(data) for kind in (tests, coverage, findings, benchmarks))
