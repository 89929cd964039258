"""`match` reads one figure out of text. No match is an error, and so are matches that differ. `matches` reads all."""

import re
from collections.abc import Callable, Iterator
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
    place, plain = _place_of(text), _plain(text, "match")
    found: dict[str, int] = {}
    for token, start in _occurrences(pattern, plain, place):
        found.setdefault(token, start)
        if len(found) > 1:
            break
    if not found:
        raise EvidenceError("match", f"nothing matches {excerpt(pattern)}", place, fix="compare it with the text")
    (token, start), *others = found.items()
    if others:
        message = f"the matches of {excerpt(pattern)} disagree: {excerpt(token)} and {excerpt(others[0][0])}"
        raise EvidenceError("match", message, place, fix="narrow the pattern to one place, or take all with matches()")
    if text.receipt is None:
        return Value(number_or_text(token), text.sources)
    line = plain.count("\n", 0, start) + 1
    return Value(number_or_text(token), (Source(text.receipt.path, f"#L{line}"),))


def matches(text: Value, pattern: str, spend: Callable[[int], None]) -> Value:
    """Every match, as `match` reads one. With none, the list is empty."""
    if text.data is None:
        return Value(None, text.sources)
    place, plain = _place_of(text), _plain(text, "matches")
    found, line, counted_to = [], 1, 0
    for token, start in _occurrences(pattern, plain, place):
        spend(1)
        line, counted_to = line + plain.count("\n", counted_to, start), start
        sources = (Source(text.receipt.path, f"#L{line}"),) if text.receipt else text.sources
        found.append(Value(number_or_text(token), sources))
    return Value(found, text.sources)


def _place_of(text: Value) -> str | None:
    return text.sources[0].receipt if text.sources else None


def _plain(text: Value, reader: str) -> str:
    if not isinstance(text.data, str):
        fix = 'give it a text field such as run.stdout, or set format = "text" for the receipt'
        raise EvidenceError("type", f"{reader}() reads text", _place_of(text), fix=fix)
    return console_text(text.data)


def _occurrences(pattern: str, text: str, place: str | None) -> Iterator[tuple[str, int]]:
    """Each match, and where it starts."""
    import regex  # Unlike `re`, it takes a time limit.

    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise UsageError("match", f"{excerpt(pattern)} is not a regular expression: {error}") from None
    if compiled.groups > 1:
        message = f"{excerpt(pattern)} has {compiled.groups} groups"
        raise UsageError("match", message, fix="write all but one as (?:...)")
    group = 1 if compiled.groups else 0
    try:
        for each in compiled.finditer(text, timeout=limits.REGEX_SECONDS):
            # A pattern such as `\d*` also matches nothing at every position. An empty group is a real answer.
            is_empty_match = not group and not each[0]
            if each[group] is not None and not is_empty_match:
                yield each[group], each.start(group)
    except (TimeoutError, MemoryError):
        message = f"{excerpt(pattern)} ran past the limit of {limits.REGEX_SECONDS} seconds"
        raise EvidenceError("limit", message, place, fix="avoid a repeat inside a repeat, as in (a+)+") from None


def number_or_text(token: str) -> Any:
    """A number as written, None for NaN and the infinities, or else the text itself."""
    bare = token.strip()
    if number := _NUMBER.fullmatch(bare):
        return parse_integer(bare) if number["integer"] else parse_number(bare)
    return None if _NOT_FINITE.fullmatch(bare) else token
