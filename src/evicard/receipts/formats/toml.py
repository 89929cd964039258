"""TOML, with numbers, dates and times as written."""

import re
import tomllib
from datetime import date, time
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber, parse_integer, parse_number
from evicard.receipts.formats.faults import check_nesting, invalid_line, too_deep

# What tomllib may respell: a date, a time, or an integer with a sign, a base or underscores. Also an endless one.
_RESPELT = re.compile(r"[=\[,\n]\s?[ \t]?(?:\d{4}-\d\d-|\d\d:\d\d|\+\d|-0(?![.eE])|0[xob]|-?\d+_|-?\d{100})")
_BLANKS = re.compile(r"[ \t]{2,}")


def parse(text: str) -> dict[str, Any]:
    # tomllib takes time in the square of a dotted key's length.
    if re.search(r"(?m)^[ \t\[]*+(?:[\w\"' -]++\.){1000}", text) and not re.search("'''|\"\"\"", text):
        raise too_deep()
    if not text.strip():
        raise EvidenceError("unreadable", "the file is empty", fix="run the tool again")
    text = text if "\n" in text else text.replace("\r", "\n")
    try:
        data = tomllib.loads(text, parse_float=_float)
    except ValueError as error:
        raise _invalid(str(error), text) from None
    check_nesting(data)
    return _respelt(data, text) if _RESPELT.search(_BLANKS.sub(" ", text)) else data


def _float(token: str) -> WrittenNumber | None:
    return None if token.endswith(("nan", "inf")) else parse_number(token, token.replace("_", ""))


def _invalid(reason: str, text: str) -> EvidenceError:
    if not (place := re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", reason)):
        return EvidenceError("limit", "a number is past the limit of digits", fix="write it as a string")
    line = int(place[1] or text.count("\n") + 1)
    reason = reason[: place.start()].replace("Cannot overwrite a value", "duplicate key")
    return invalid_line("TOML", reason, text, line)


def _respelt(data: dict[str, Any], text: str) -> Any:
    """tomlkit keeps every token but is many times slower, so it is asked only for the spelling."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return _as_written(data, tomlkit.parse(text))
    except TOMLKitError as error:
        raise EvidenceError("unreadable", f"not valid TOML: {error}") from None


def _as_written(data: Any, item: Any) -> Any:
    if isinstance(data, dict):
        return {key: _as_written(value, item[key]) for key, value in data.items()}
    if isinstance(data, list):
        return [_as_written(value, twin) for value, twin in zip(data, item, strict=True)]
    if isinstance(data, date | time):
        return item.as_string().strip()
    if type(data) is int:
        token = item.as_string()
        return (
            parse_integer(token)
            if token.lstrip("-").isdigit()
            else parse_number(token, str(data) if len(token) < 999 else "")
        )
    return data
