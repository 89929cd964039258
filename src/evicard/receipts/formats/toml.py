"""TOML, with numbers, dates and times as written."""

import re
import tomllib
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import WrittenNumber, parse_integer, parse_number
from evicard.base.toml_errors import reason_and_line
from evicard.receipts.formats.errors import check_nesting, invalid_line, too_deep

# What tomllib would not give back as written: a date, a time, or an integer with a sign, a base or underscores.
# An integer of a hundred digits is caught too, so that the limit on digits is applied to it.
_LOSES_SPELLING = re.compile(r"[=\[,\n]\s?[ \t]?(?:\d{4}-\d\d-|\d\d:\d\d|\+\d|-0(?![.eE])|0[xob]|-?\d+_|-?\d{100})")
_TOKEN = re.compile(
    r"""
      "{3} (?:\\.|[^\\])*? "{3,5} | '{3} .*? '{3,5} | " (?:\\.|[^\\"])*+ " | '[^']*' | \# [^\n]*  # Strings, comments.
    | (?P<line_start> ^[ \t]* )? (?P<opening> \[ ) | (?P<closing> \] )
    | (?!true|false) (?P<value> [\w:.+-]++ (?:[ ]\d\d:[\w:.+-]++)? ) (?= [ \t]* (?:[,\]}\#\r\n]|\Z) )
    | [\w:.+-]++  # A key, or a boolean.
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
"""For valid TOML only. A `value` is a number, a date or a time, unless it stands in a table's header."""
_DATE_OR_TIME = re.compile(r"\d{4}-|\d\d:")
_INTEGER = re.compile(r"[-+]?[\d_]+|0[xob].+")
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
    return _with_original_spelling(text) if _LOSES_SPELLING.search(_BLANKS.sub(" ", text)) else data


def _float(token: str) -> WrittenNumber | None:
    return None if token.endswith(("nan", "inf")) else parse_number(token, token.replace("_", ""))


def _with_original_spelling(text: str) -> dict[str, Any]:
    """Parses valid TOML. tomllib shows only the tokens of floats, so a float stands in for each number and date."""
    tokens: list[str] = []
    depth, is_header = 0, False

    def stand_in(found: re.Match[str]) -> str:
        nonlocal depth, is_header
        if found.lastgroup == "opening":
            is_header = is_header if depth else found["line_start"] is not None
            depth += 1
        elif found.lastgroup == "closing":
            depth -= 1
        elif found.lastgroup == "value" and not (depth and is_header):
            tokens.append(found[0])
            return f"{len(tokens) - 1}.0"
        return found[0]

    return tomllib.loads(_TOKEN.sub(stand_in, text), parse_float=lambda index: _as_written(tokens[int(index[:-2])]))


def _as_written(token: str) -> Any:
    if _DATE_OR_TIME.match(token):
        return token
    if token.lstrip("-").isdigit():
        return parse_integer(token)
    if not _INTEGER.fullmatch(token):
        return _float(token)
    # str() refuses a huge integer. Given no digits, parse_number refuses the token with a proper message.
    return parse_number(token, str(int(token, 0)) if len(token) < 999 else "")
