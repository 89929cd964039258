"""TOML, with numbers, dates and times as written."""

import re
import tomllib
from datetime import date, time
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber, parse_integer, parse_number
from evicard.base.toml_errors import reason_and_line
from evicard.receipts.formats.errors import check_nesting, invalid_line, too_deep

# What tomllib would not give back as written: a date, a time, or an integer with a sign, a base or underscores.
# An integer of a hundred digits is caught too, so that the limit on digits is applied to it.
_LOSES_SPELLING = re.compile(r"[=\[,\n]\s?[ \t]?(?:\d{4}-\d\d-|\d\d:\d\d|\+\d|-0(?![.eE])|0[xob]|-?\d+_|-?\d{100})")
_BLANKS = re.compile(r"[ \t]{2,}")
_VERY_LONG_KEY = re.compile(r"(?m)^[ \t\[]*+(?:[\w\"' -]++\.){1000}")


def parse(text: str) -> dict[str, Any]:
    # tomllib takes time in the square of a dotted key's length. Inside a multi-line string, such a line is no key.
    has_multiline_string = "'''" in text or '"""' in text
    if not has_multiline_string and _VERY_LONG_KEY.search(text):
        raise too_deep()
    if not text.strip():
        raise EvidenceError("unreadable", "the file is empty", fix="run the tool again")
    text = text if "\n" in text else text.replace("\r", "\n")
    try:
        data = tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        reason, line = reason_and_line(error, text)
        raise invalid_line("TOML", reason.replace("Cannot overwrite a value", "duplicate key"), text, line) from None
    except ValueError:  # From int(), which has a limit of its own.
        raise EvidenceError("limit", "a number is past the limit of digits", fix="write it as a string") from None
    check_nesting(data)
    return _with_original_spelling(data, text) if _LOSES_SPELLING.search(_BLANKS.sub(" ", text)) else data


def _float(token: str) -> WrittenNumber | None:
    return None if token.endswith(("nan", "inf")) else parse_number(token, token.replace("_", ""))


def _with_original_spelling(data: dict[str, Any], text: str) -> Any:
    """tomlkit keeps every token but is many times slower, so it is asked only for the spelling."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return _as_written(data, tomlkit.parse(text))
    except TOMLKitError as error:  # It refuses a few orders of tables that TOML allows.
        message = f"the TOML is valid, but its dates and numbers cannot be read as written: {error}"
        fix = "put each table directly after the table that it belongs to"
        raise EvidenceError("unreadable", message, fix=fix) from None


def _as_written(data: Any, item: Any) -> Any:
    """`data` from tomllib, with the spelling of `item`, which is the same place in tomlkit's document."""
    if isinstance(data, dict):
        return {key: _as_written(value, item[key]) for key, value in data.items()}
    if isinstance(data, list):
        return [_as_written(value, element) for value, element in zip(data, item, strict=True)]
    if isinstance(data, date | time):
        return item.as_string().strip()
    if type(data) is int:
        token = item.as_string()
        if token.lstrip("-").isdigit():
            return parse_integer(token)
        # str() refuses a huge integer. Given no digits, parse_number refuses the token with a proper message.
        return parse_number(token, str(data) if len(token) < 999 else "")
    return data
