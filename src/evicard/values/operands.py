"""Taking a value as a number, a list, a member or text, with errors that name where the value was read."""

import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

from evicard.base.findings import EvicardError, EvidenceError, Finding, Related, UsageError, did_you_mean, excerpt
from evicard.base.numbers import WrittenNumber
from evicard.base.text import plural, printable
from evicard.receipts.receipt import step
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Number, Source, Value, Verdict


class AbsentError(Exception):
    """An absent key or index. `maybe` turns it into GAP, so the slow search for advice waits for `explained`."""

    def __init__(self, container: Value, key: str | int) -> None:
        self.container, self.key = container, key

    def explained(self) -> EvicardError:
        container, key = self.container, self.key
        place = container.sources[0].pointer + step(key) if container.located else repr(key)
        if type(container.data) is dict:
            fix = did_you_mean(str(key), container.data, "its keys")
        else:
            fix = f"the list has {plural(len(container.data), 'element')}"
        return error_citing("missing-field", f"{place} is missing", container.sources, fix)


def error_citing(rule: str, message: str, sources: tuple[Source, ...], fix: str | None = None) -> EvicardError:
    """An error in the receipt that `sources` names, or in the definition where no receipt was read."""
    if not sources:
        return UsageError(rule, message, fix=fix)
    related = tuple(Related(source.receipt, source.pointer) for source in sources[:8])
    return EvidenceError.of([Finding(rule, message, sources[0].receipt, None, fix, related)])


def where_from(value: Value) -> str:
    """How an error message names the value: by its pointer, if it has one."""
    if not value.sources:
        return "the typed value"
    if not value.located:
        return "the value"
    return value.sources[0].pointer or "the receipt"


def describe(data: Any) -> str:
    """How an error message shows the data."""
    if type(data) is str:
        return f"the text {excerpt(printable(data[:200]))}"
    if type(data) in (list, dict):
        return "a list" if type(data) is list else "an object"
    if type(data) is Formatted and data.interval and not data.text:
        return "an estimate"
    is_inexact = type(data) is Fraction or (type(data) is Formatted and not data.text)
    return "an inexact quotient" if is_inexact else text_of(Value(data))


def wrong_type(value: Value, wanted: str, fix: str | None = None) -> EvicardError:
    if value.is_siblings:
        fix = "these are XML elements: x.text is the text of one, and map(x, it.text) that of each"
    return error_citing("type", f"{where_from(value)} is {describe(value.data)}, not {wanted}", value.sources, fix)


def is_gap(data: Any) -> bool:
    return data is None or (type(data) is Verdict and data.kind == "gap")


def number_of(value: Value) -> Number | None:
    """The exact number, or None for a GAP. Anything else is an error."""
    data = value.data
    if type(data) in NUMBERS:
        return data  # type: ignore[no-any-return]
    if type(data) is Formatted:
        return data.exact
    if is_gap(data):
        return None
    fix = None
    if type(data) is str:
        fix = "quantity(x) reads text that is one figure; from longer text, match(x, ...) the figure with its unit"
    elif type(data) is bool:
        fix = "to count what is true, use count(xs, it.key)"
    raise wrong_type(value, "a number", fix)


def list_of(value: Value) -> list[Value] | None:
    """The elements, or None for a GAP. Anything else is an error."""
    if type(value.data) is list:
        return list(value.elements())
    if value.data is None:
        return None
    if type(value.data) is not dict:
        raise wrong_type(value, "a list", "write a list as [a, b]")
    if "samples" in value.data:
        raise wrong_type(value, "a list", "for the runs of a benchmark, write x.samples")
    raise wrong_type(value, "a list", "entries(x) lists an object's members")


def member(value: Value, key: str | int) -> Value:
    """`value[key]`. A part of a GAP is a GAP."""
    data = value.data
    if type(data) is dict:
        if (name := key_in(data, str(key))) is None:
            raise AbsentError(value, key)
        return value.part(name)
    if type(data) is list and isinstance(key, int):
        if -len(data) <= key < len(data):
            return value.part(key % len(data))
        raise AbsentError(value, key)
    if data is None:
        return Value(None, value.sources)
    if value.is_siblings:
        return member(only_sibling(value), key)
    fix = None
    if type(data) is list:
        fix = f"map(xs, it.{key}) takes it from each element"
    elif value.receipt and value.receipt.format == "xml":
        fix = "xml(r) is its root element, as data"
    raise wrong_type(value, f"something with the {'key' if isinstance(key, str) else 'index'} {key!r}", fix)


def only_sibling(siblings: Value) -> Value:
    """The XML element that a name stands for, provided that there is just one."""
    if len(siblings.data) > 1:
        message = f"{where_from(siblings)} appears {len(siblings.data)} times, and any of them could be meant"
        raise error_citing(
            "type", message, siblings.sources, "pick one with one(...) or [0], or take all with map(...)"
        )
    return siblings.part(0)


def key_in(data: dict[str, Any], key: str) -> str | None:
    """`key` as the object spells it: Hangul may be composed or not."""
    spellings = key, unicodedata.normalize("NFC", key), unicodedata.normalize("NFD", key)
    return next((spelling for spelling in spellings if spelling in data), None)


def text_of(value: Value) -> str:
    """The value as a card shows it."""
    data = value.data
    kind = type(data)
    if kind is str:
        return data  # type: ignore[no-any-return]
    if kind is int:
        return str(data)
    if kind is WrittenNumber or (kind is Formatted and data.text):
        return data.text  # type: ignore[no-any-return]
    if kind is Verdict:
        return data.word  # type: ignore[no-any-return]
    if kind is Decimal:
        return format(data or data.copy_abs(), "f")  # A zero is shown with no minus sign.
    if data is None:
        return "GAP"
    if kind is bool:
        return "true" if data else "false"
    if kind is Formatted and data.interval:
        message = "an estimate must be rounded before it is shown"
        raise UsageError("unrounded", message, fix="use round(x, 1), or duration(x) for a time")
    if kind is Fraction or kind is Formatted:
        message = "an inexact quotient must be rounded before it is shown"
        raise UsageError("unrounded", message, fix="use round(x, 2) or percent(part, whole, 1)")
    fix = "show one of its parts, or join(...) or count(...); a [values] name that starts with _ is never shown"
    raise UsageError("type", f"{describe(data)} cannot be shown as text", fix=fix)
