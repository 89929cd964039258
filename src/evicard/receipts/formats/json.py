"""JSON and JSON Lines, read exactly: no key given twice, no half of a surrogate pair, no nesting past the limit."""

import json
from collections import Counter
from collections.abc import Callable
from sys import intern
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt
from evicard.base.numbers import parse_integer, parse_number
from evicard.base.patterns import lazy_pattern
from evicard.receipts.formats.errors import check_nesting, duplicate_key

_SURROGATE_ESCAPE = lazy_pattern(r"\\u[dD][89a-fA-F]")
_SURROGATE = lazy_pattern("[\ud800-\udfff]")


def parse(text: str) -> Any:
    try:
        return _checked(_DOCUMENT.decode(text), text)
    except json.JSONDecodeError as error:
        raise invalid(error, error.lineno, 'if it holds one record a line, set format = "jsonl"') from None


def parse_record(line: str) -> Any:
    """One line of JSON Lines. A syntax error is left as a `JSONDecodeError`, which `invalid` explains."""
    return _checked(_RECORD.decode(line), line)


def _checked(data: Any, text: str) -> Any:
    """`data`, checked for deep nesting and lone surrogates. A quick look at the text nearly always rules both out."""
    if may_nest_too_deep(text):
        check_nesting(data)
    if "\\" in text and _SURROGATE_ESCAPE.search(text):
        strings = json.dumps(data, ensure_ascii=False, default=str)
        if lone := _SURROGATE.search(strings):
            message = f"a string holds the lone surrogate \\u{ord(lone[0]):04x}, which is half of a character"
            raise EvidenceError("unreadable", message, fix="have the tool write whole characters")
    return data


def may_nest_too_deep(text: str) -> bool:
    return len(text) > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING


def invalid(error: json.JSONDecodeError, line: int, fix_for_extra_data: str) -> EvidenceError:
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
