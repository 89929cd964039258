"""JSON Lines: every line is checked at once, and made into a record when it is asked for.

msgspec reads several times as fast as the exact reader in `json.py`, but lets through some of what that refuses. So
it only takes the batches of lines in which none of that can be. Every error is the exact reader's.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from json import JSONDecodeError
from operator import attrgetter
from typing import Any

import msgspec

from evicard.base import limits
from evicard.base.findings import EvidenceError
from evicard.base.numbers import parse_number
from evicard.receipts.formats import json
from evicard.receipts.formats.column import Cells, SharedValues
from evicard.receipts.formats.errors import too_deep
from evicard.receipts.formats.rows import ABSENT, Rows, cells_of

BATCH = 256
_GO_EVENT = re.compile(r'^\{(?:"Time": ?"[^"]*", ?)?"Action": ?"[a-z]+", ?"Package":', re.MULTILINE)
_NEGATIVE_ZERO = re.compile(r"-0(?=[\s,\]}]|$)")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.", b"0" * 10)
_PADDING = " \t\r\ufeff"
"""Joining files that each began with a BOM leaves one at the start of a line."""
_RECORD = msgspec.json.Decoder(float_hook=parse_number)


class Records(Rows):
    def __init__(self, text: str) -> None:
        """Only CR and LF end a line: a string may hold U+2028 as it is."""
        self._lines: list[str] = []
        self._exact: dict[int, Any] = {}
        """The records that the exact reader made, by index. An empty object stands in for their lines."""
        lines = text.split("\n" if "\n" in text else "\r")
        exact = _ExactReader(text)
        for start in range(0, len(lines), BATCH):
            batch = [line.strip(_PADDING) for line in lines[start : start + BATCH]]
            if _is_plain(filled := list(filter(None, batch))):
                self._lines += filled
                continue
            for number, line in enumerate(batch, start + 1):
                if line:
                    self._exact[len(self._lines)] = exact.record(line, number)
                    self._lines.append("{}")

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> Any:
        return self._exact[index] if index in self._exact else _RECORD.decode(self._lines[index])

    def cells(self, key: str) -> Cells:
        return Cells(chain.from_iterable(self._cells_in_batches(key)))

    def _cells_in_batches(self, key: str) -> Iterator[Iterable[Any]]:
        try:
            shape = msgspec.defstruct("Record", [("cell", Any, ABSENT)], rename={"cell": key}, gc=False)
        except ValueError:  # msgspec takes no name that JSON would escape.
            yield cells_of(self, key)
            return
        decode = msgspec.json.Decoder(shape, float_hook=SharedValues(parse_number).__getitem__).decode_lines
        for start in range(0, len(self), BATCH):
            rows = range(start, min(start + BATCH, len(self)))
            cells: list[Any] | None = None
            if self._exact.keys().isdisjoint(rows):
                with suppress(msgspec.ValidationError):  # A record that is no object.
                    cells = list(map(attrgetter("cell"), decode("\n".join(self._lines[start : rows.stop]))))
            yield cells or cells_of([self[row] for row in rows], key)


def _is_plain(lines: list[str]) -> bool:
    """Whether the exact reader is sure to accept every line, and to read it as msgspec does."""
    decimals: list[str] = []
    try:
        again = msgspec.json.encode(list(map(msgspec.json.Decoder(float_hook=decimals.append).decode, lines)))
        if "e" in "".join(decimals).lower():
            for token in decimals:
                parse_number(token)
    except (ValueError, msgspec.MsgspecError, RecursionError, EvidenceError):  # NaN and lone surrogates among them.
        return False
    text = "\n".join(lines)
    if max(map(len, lines), default=0) > min(2 * limits.NESTING, limits.DIGITS):
        has_long_number = b"0" * limits.DIGITS in text.encode().translate(_DIGITS_AS_ZEROS)
        if has_long_number or any(map(json.may_nest_too_deep, lines)):
            return False
    # Decoding drops a repeated key, so the records then encode with fewer colons. An escaped colon could hide that.
    has_every_key = again.count(b":") == text.count(":") and "\\u003a" not in text and "\\u003A" not in text
    return has_every_key and not _NEGATIVE_ZERO.search(text)


class _ExactReader:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _is_by_go(self) -> bool:
        return bool(_GO_EVENT.search(self._text))

    def record(self, line: str, number: int) -> Any:
        try:
            return json.parse_record(line)
        except JSONDecodeError as error:
            if line in ("[", "{"):
                fix = 'if the file is one JSON document, set format = "json"'
                raise EvidenceError("unreadable", "a record spans several lines", line=number, fix=fix) from None
            if line.startswith("{") or not self._is_by_go:
                raise json.invalid(error, number, "put each record on a line of its own") from None
            # Before Go 1.24, `go test -json` printed build errors as text. Later versions write this event.
            return {"ImportPath": "", "Action": "build-output", "Output": line + "\n"}
        except EvidenceError as error:
            found = error.findings[0]
            raise EvidenceError(found.rule, found.message, line=number, fix=found.fix) from None
        except RecursionError:
            raise too_deep() from None
