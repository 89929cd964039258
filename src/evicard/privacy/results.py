"""What a card could read from a file, less its free text. Two files that agree in this give the same results."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from evicard.base.findings import EvidenceError
from evicard.privacy.names import secret_name
from evicard.receipts import formats
from evicard.receipts.receipt import Receipt
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.document import Document
from evicard.reports.findings import read_findings
from evicard.reports.gathering import parse_undeclared
from evicard.reports.tests import read_tests
from evicard.values.model import Source, Value
from evicard.values.verdicts import BUILT_IN


class Results(NamedTuple):
    reports: list[Any]
    """The outline of what each report function gives, or None where it gives nothing."""
    data: Any
    """The outline of the parsed file, or None if it does not parse."""
    keys: set[str]


def results_of(path: str, content: bytes) -> Results:
    keys: set[str] = set()
    receipt = Receipt(path, content, "", "", formats.format_of(path))
    try:
        value = parse_undeclared(receipt)
    except EvidenceError:  # It may be in an encoding that only a card names.
        text = formats.decode(content, errors="replace")
        receipt = Receipt(path, text.encode(), "", "", receipt.format)
        value = Value(text, (Source(path, ""),), True, receipt)
        if receipt.format != "text":
            try:
                value = parse_undeclared(receipt)
            except EvidenceError:
                return Results([], None, keys)

    readers = (read_tests, read_coverage, read_findings, read_benchmarks)
    reports = [_reading(partial(reader, value, _no_attachment), keys) for reader in readers]
    return Results(reports, _reading(partial(_data, Document(value)), keys), keys)


def _reading(read: Callable[[], object], keys: set[str]) -> list[Any] | None:
    # Whatever stops a reader is for `build` to report. Here it must not cost the run that is being recorded.
    with suppress(Exception):
        return [_outline(read(), {}, keys)]
    return None


def _data(document: Document) -> object:
    """XML is parsed only to see that it is well formed."""
    return document.data if document.xml is None else None


def _no_attachment(path: str) -> Value:
    return Value(None)


def _outline(data: Any, texts: dict[str, int], keys: set[str]) -> Any:
    """`data` with its shape, figures and verdicts. Of other text, only which is the same as which is kept."""
    if isinstance(data, Value):
        data = data.data
    if isinstance(data, dict):
        keys.update(data)
        return [_member_outline(key, member, texts, keys) for key, member in data.items()]
    if isinstance(data, list):
        return [_outline(element, texts, keys) for element in data]
    if isinstance(data, str) and data.lower() not in BUILT_IN:
        return "text", texts.setdefault(data, len(texts))
    return data


def _member_outline(key: str, member: Any, texts: dict[str, int], keys: set[str]) -> Any:
    kind = secret_name(key)
    if kind and (kind.abbreviated or not kind.ambiguous) and not isinstance(member, dict | list):
        return None  # A password is no result, even if it is a number.
    return _outline(member, texts, keys)
