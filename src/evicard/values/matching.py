"""`match`: one figure out of text. It is found, and is the same wherever it is found, or the run stops."""

import re
from typing import Any

from evicard.base import limits
from evicard.base.findings import EvidenceError, UsageError, excerpt
from evicard.base.numbers import parse_integer, parse_number
from evicard.base.text import strip_ansi
from evicard.values.model import Source, Value

_NUMBER = re.compile(
    r"(?P<integer>-?(?:0|[1-9][0-9]*))|[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)


def console_text(text: str) -> str:
    """Text without colour codes, in which CRLF and a lone CR end a line as LF does."""
    return strip_ansi(text).replace("\r\n", "\n").replace("\r", "\n")


def match(text: Value, pattern: str) -> Value:
    """What the pattern's one group holds, or the whole match if it has none. `^` and `$` match at each line."""
    if text.data is None:
        return Value(None, text.sources)
    place = text.sources[0].receipt if text.sources else None
    if not isinstance(text.data, str):
        fix = 'give it a text field such as run.stdout, or set format = "text" for the receipt'
        raise EvidenceError("type", "match() reads text", place, fix=fix)
    plain = console_text(text.data)
    found = _search(pattern, plain, place)
    if not found:
        raise EvidenceError("match", f"nothing matches {excerpt(pattern)}", place, fix="compare it with the text")
    (token, start), *others = found.items()
    if others:
        message = f"the matches of {excerpt(pattern)} disagree: {excerpt(token)} and {excerpt(others[0][0])}"
        raise EvidenceError("match", message, place, fix="narrow the pattern to the one place that is meant")
    if text.receipt is None:
        return Value(_typed(token), text.sources)
    line = plain.count("\n", 0, start) + 1
    return Value(_typed(token), (Source(text.receipt.path, f"#L{line}"),))


def _search(pattern: str, text: str, place: str | None) -> dict[str, int]:
    """The first two different matches, and where each starts."""
    import regex

    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise UsageError("match", f"{excerpt(pattern)} is not a regular expression: {error}") from None
    if (group := compiled.groups) > 1:
        raise UsageError("match", f"{excerpt(pattern)} has {group} groups", fix="write all but one as (?:...)")
    found: dict[str, int] = {}
    try:
        for each in compiled.finditer(text, timeout=limits.REGEX_SECONDS):
            if each[group] is not None and (each[0] or group):
                found.setdefault(each[group], each.start(group))
            if len(found) > 1:
                break
    except (TimeoutError, MemoryError):
        message = f"{excerpt(pattern)} ran past the limit of {limits.REGEX_SECONDS} seconds"
        raise EvidenceError("limit", message, place, fix="avoid a repeat inside a repeat, as in (a+)+") from None
    return found


def _typed(token: str) -> Any:
    if number := _NUMBER.fullmatch(bare := token.strip()):
        return parse_integer(bare) if number["integer"] else parse_number(bare)
    return None if _NOT_FINITE.fullmatch(bare) else token
