"""`show`: what a receipt holds, or what an expression makes of it."""

import os
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import EvidenceError, UsageError
from evicard.pipeline.inputs import load_words
from evicard.pipeline.locate import Where, find_root, read_given
from evicard.receipts.formats.options import NO_OPTIONS, EmptyRows, TableOptions, table_options
from evicard.receipts.receipt import Receipt
from evicard.reports.functions import FUNCTIONS
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Value, Verdict, rows_value
from evicard.values.operands import text_of
from evicard.values.scope import Scope
from evicard.values.text import Text

_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def show(
    file: Where,
    expression: str | None = None,
    root: Where = ".",
    *,
    format: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    total: str | Sequence[str] | None = None,
    empty_rows: EmptyRows | None = None,
) -> str:
    """A file's data, or `expression` with the file bound to `r`, as JSON. The file needs no project and no pin."""
    if empty_rows not in (None, "keep", "skip"):
        raise UsageError("usage", f"empty_rows is {empty_rows!r}", fix='use "keep" or "skip"')
    table = table_options(header, total, empty_rows)
    project = find_root(root)
    settings, words = load_words(project)
    # As in the other commands, a path may start at the current folder or at the project's.
    if not os.path.lexists(Path(root, file)) and os.path.lexists(project.path / file):
        root = project.path
    source = (expression or "r").strip()
    if not source.startswith("{{"):
        source = "{{ " + source + " }}"
    text = Text(source, {"r"}, FUNCTIONS, traced=False)
    receipt = _unpinned(os.fspath(file), read_given(root, file, limits.RECEIPT_BYTES), format, encoding, table)
    scope = Scope(words, lambda path: _attachment(Path(root, file).resolve(), path), settings.language())
    scope["r"] = rows_value(receipt)
    scope.receipts[receipt.path] = receipt
    scope.steps += 4 * len(receipt.content)
    value = text(scope)
    if scope.learn_limits():
        value = text(scope)  # Again, so that no rounded number crosses a limit that it was compared with.
    return msgspec.json.format(msgspec.json.encode(_as_json(value)), indent=2).decode()


def _unpinned(
    path: str, content: bytes, format: str | None = None, encoding: str | None = None, table: TableOptions = NO_OPTIONS
) -> Receipt:
    name = path.encode(errors="replace").decode()  # A file's name may hold bytes that are not UTF-8.
    return Receipt(name, content, sha256(content).hexdigest(), None, format, encoding, table)


def _attachment(capture: Path, path: str) -> Value:
    """Reads the attachment recorded as `receipts/NAME/FILE` from beside the capture, wherever that now lies."""
    beside = "/".join(path.split("/")[-2:])
    try:
        return Value(None, receipt=_unpinned(path, Root(capture.parent).read(beside, limits.RECEIPT_BYTES)))
    except OSError as error:
        raise EvidenceError("missing", f"cannot read the attachment: {error.strerror}", path) from None


def _as_json(data: Any) -> Any:
    """`data` ready to be encoded. Numbers keep their digits, GAP is null, and a verdict is its word."""
    kind = type(data)
    if kind is Value:
        return _as_json(data.data)
    if kind is list:
        return [_as_json(element) for element in data]
    if kind is dict:
        return {key: _as_json(member) for key, member in data.items()}
    if kind is Verdict:
        return data.word
    if kind is not Formatted and kind not in NUMBERS:
        return data
    if _JSON_NUMBER.fullmatch(text := text_of(Value(data))):
        return msgspec.Raw(text)
    # Such as `1,200` or `0,5`. What a function formatted stays text; a receipt's own number is spelt as JSON would.
    return text if kind is Formatted else msgspec.Raw(format(data, "f"))
