"""JSON and JSON Lines, read exactly: no key given twice, no half of a surrogate pair, no nesting past the limit."""

import json
import re
from collections import Counter
from collections.abc import Callable
from sys import intern
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt
from evicard.base.numbers import parse_integer, parse_number
from evicard.receipts.formats.errors import check_nesting, duplicate_key

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_GO_EVENT = re.compile(r'^\{(?:"Time": ?"[^"]*", ?)?"Action": ?"[a-z]+", ?"Package":', re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str) -> Any:
    try:
        return _checked(_DOCUMENT.decode(text), text)
    except json.JSONDecodeError as error:
        raise _invalid(error, error.lineno, 'if it holds one record a line, set format = "jsonl"') from None


def parse_lines(text: str) -> list[Any]:
    """One record a line. Only CR and LF end a line: a string may hold U+2028 as it is."""
    records = []
    is_by_go = False
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        # Joining files that each began with a BOM leaves one at the start of a line.
        if line := line.strip(" \t\r\ufeff"):
            try:
                records.append(_checked(_RECORD.decode(line), line))
            except json.JSONDecodeError as error:
                if line in ("[", "{"):
                    fix = 'if the file is one JSON document, set format = "json"'
                    raise EvidenceError("unreadable", "a record spans several lines", line=number, fix=fix) from None
                is_by_go = is_by_go or bool(_GO_EVENT.search(text))
                if line.startswith("{") or not is_by_go:
                    raise _invalid(error, number, "put each record on a line of its own") from None
                # Before Go 1.24, `go test -json` printed build errors as text. Later versions write this event.
                records.append({"ImportPath": "", "Action": "build-output", "Output": line + "\n"})
            except EvidenceError as error:
                found = error.findings[0]
                raise EvidenceError(found.rule, found.message, line=number, fix=found.fix) from None
    return records


def _checked(data: Any, text: str) -> Any:
    """`data`, checked for deep nesting and lone surrogates. A quick look at the text nearly always rules both out."""
    if len(text) > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING:
        check_nesting(data)
    if "\\" in text and _SURROGATE_ESCAPE.search(text):
        strings = json.dumps(data, ensure_ascii=False, default=str)
        if lone := _SURROGATE.search(strings):
            message = f"a string holds the lone surrogate \\u{ord(lone[0]):04x}, which is half of a character"
            raise EvidenceError("unreadable", message, fix="have the tool write whole characters")
    return data


def _invalid(error: json.JSONDecodeError, line: int, fix_for_extra_data: str) -> EvidenceError:
    if not error.doc.strip():
        return EvidenceError("unreadable", "not valid JSON: the file is empty", fix="run the tool again")
    rest = error.doc[error.pos : error.pos + 200].strip()
    found = f"column {error.colno}, found {excerpt(rest, 24)}" if rest else "the end, so it may be cut short"
    message = f"not valid JSON: {error.msg.removesuffix(' at')} at {found}"
    return EvidenceError(
        "unreadable", message, line=line, fix=fix_for_extra_data if error.msg == "Extra data" else None
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise duplicate_key(repeated)
    return members


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """As `_object`, but lines share their keys. Copies of them would be a third of a long log's memory."""
    members = {intern(key): value for key, value in pairs}
    return members if len(members) == len(pairs) else _object(pairs)


def _decoder(make_object: Callable[[list[tuple[str, Any]]], dict[str, Any]]) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=make_object,
        parse_float=parse_number,
        parse_int=parse_integer,
        parse_constant=lambda _: None,  # NaN and the infinities, which Python scripts write.
    )


_DOCUMENT = _decoder(_object)
_RECORD = _decoder(_record)
