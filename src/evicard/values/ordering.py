"""The order of values: quantities by size, times as instants, names naturally. A doubtful order is an error."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from evicard.base.files import natural_sort_key
from evicard.base.findings import EvicardError, excerpt
from evicard.base.patterns import lazy_pattern
from evicard.values.figures import read_figure, read_figures
from evicard.values.key_units import refuse_mixed_units
from evicard.values.model import Formatted, Value, sources_of
from evicard.values.operands import error_citing
from evicard.values.quantities import align
from evicard.values.times import MONTH, read_times, readings
from evicard.values.units import AMBIGUOUS_LETTERS

_VERSION = lazy_pattern(r"v?\d+(?:\.\d+)*(?:[-+.]?[A-Za-z][-+.\w]*)?")
_LONG_VERSION = lazy_pattern(r"v\d|\d+\.\d+\.\d")
_RELEASE = lazy_pattern(r"v?(\d+(?:\.\d+)*)(.*)", re.DOTALL)
_PRERELEASE = lazy_pattern(
    r"(?i)[-._]?(?:(dev|snapshot|nightly)|(?:a|b|rc|alpha|beta|pre|preview|next|canary)(?![a-z]))"
)
_GROUPED_BY_POINTS = lazy_pattern(r"\d{1,3}(?:\.\d{3})*")
_HASH = lazy_pattern(r"[0-9a-f]{7,}")
_CLOCK = lazy_pattern(r"(\d+):(\d\d(?:\.\d+)?)")
_STARTS_WITH_FIGURE = lazy_pattern(r"\W*\d")
_NAME_WITH_DIGITS_FIRST = lazy_pattern(r"[#(\[]?\d+(?:[-_)\]]|\.? ?[^\W\d]|$)[^±%]*|\d{4}/\d\d|[./]+/.*")
"""Such as `01-intro`, `3fa9c1`, `2. Results` or `2026-01-01_10-15`."""
_AMOUNT = lazy_pattern(r"([1-9]\d*)(?!(?:st|nd|rd|th|[a-z])$) ?[a-zµμ가-힣][^\d]*")
_TERMS = lazy_pattern(r"\d+ ?(?:[십백천만억조]{1,2}|년) ?\d.*|(?:\d+ [a-z]+,? ){1,4}\d+ [a-z]+")
"""An amount in several units, such as `1억 2천만` or `1 year 2 months`."""
_ENDS_WITH_UNIT = lazy_pattern(r"\d ?([^\W\d]+(?:/\w+)?)(?: \(.*\))?$")
_PART_OF_A_DATE = rf"(?i)(?:{MONTH}|[QH][1-4])\.?[-/ ,']+\d|\d+(?:st|nd|rd|th)?[-/ ]?(?:{MONTH})\b"


def sort_keys(values: list[Value]) -> list[Any]:
    """A key for each value: a number in one unit, a time, or for names a text."""
    if not all(type(value.data) is str for value in values):
        refuse_mixed_units(values)
        return align(values).numbers
    keys = keys_of_figures(values)
    if keys is not None:
        return keys
    if _are_versions(values):
        return [_version_key(value.data) for value in values]
    _refuse_figures(values)
    return [natural_sort_key(value.data) for value in values]


def keys_of_figures(texts: list[Value]) -> list[Any] | None:
    """The keys of texts that are all times, all versions or all quantities. None for any others."""
    if not texts:
        return []
    if times := read_times(texts):
        return times
    if _are_versions(texts):
        all_are = all(_VERSION.fullmatch(text.data) for text in texts)
        return [_version_key(text.data) for text in texts] if all_are else None
    clocks = [found for text in texts if (found := _CLOCK.fullmatch(text.data))]
    if len(clocks) == len(texts):  # 1:30 has one order, whether it counts minutes or hours.
        return [(int(clock[1]), Decimal(clock[2])) for clock in clocks]
    figures = [figure for figure in read_figures([text.data for text in texts]) if figure]
    if len(figures) < len(texts):
        return None
    kinds = {figure.unit.kind if figure.unit else None for figure in figures}
    if kinds == {None}:
        _refuse_versions_or_decimals(texts, figures)
    elif len(kinds) > 1 and not any(_holds_figure(text.data) for text in texts) and not _are_all_amounts(texts):
        return None  # Names such as `1a` and `2c`.
    return align([Value(figure, text.sources) for figure, text in zip(figures, texts, strict=True)]).numbers


def _are_all_amounts(texts: list[Value]) -> bool:
    """Whether each is a number and a word that may be its unit. As names, `11 months` would come after `2 years`."""
    amounts = [_AMOUNT.fullmatch(text.data.strip()) for text in texts]
    numbers = {int(amount[1]) for amount in amounts if amount}
    is_numbered_list = len(numbers) > 2 and numbers == set(range(1, len(numbers) + 1))  # 1 intro, 2 method, 3 results
    return all(amounts) and not any(_HASH.fullmatch(text.data) for text in texts) and not is_numbered_list


def _are_versions(texts: list[Value]) -> bool:
    """Whether one is surely a version, and no other is a quantity or a date. Among versions, 3.10 comes after 3.9."""
    if not any(_LONG_VERSION.match(text.data) for text in texts):
        return False
    figures = [text.data for text in texts if _STARTS_WITH_FIGURE.match(text.data)]
    if figures and all(map(readings, figures)):
        return False
    if all(map(_GROUPED_BY_POINTS.fullmatch, figures)) and len({text.count(".") for text in figures}) > 1:
        return False  # 900.000 and 1.200.000, as much of Europe writes them.
    return all(_VERSION.fullmatch(text) or _LONG_VERSION.match(text) for text in figures)


def _version_key(text: str) -> tuple[bool, str, int, str]:
    """By the release's number. Its development builds come first, then its pre-releases. Other names come last."""
    if not (found := _RELEASE.fullmatch(text)):
        return True, natural_sort_key(text), 0, ""
    stage = 2
    if early := _PRERELEASE.match(found[2]):
        stage = 0 if early[1] else 1
    release = re.sub(r"(\.0+)+$", "", found[1][:200])  # 3.10 is 3.10.0.
    return False, natural_sort_key(release), stage, natural_sort_key(found[2])


def _refuse_versions_or_decimals(texts: list[Value], figures: list[Formatted]) -> None:
    """Raises where texts such as `3.9` and `3.10` have one order as numbers and another as versions."""
    if not all(re.fullmatch(r"\d+(\.\d+)?", figure.text) for figure in figures):
        return
    pairs = sorted(zip(figures, texts, strict=True), key=lambda pair: natural_sort_key(pair[0].text))
    for (first, earlier), (second, later) in pairwise(pairs):
        have_minor_parts = "." in first.text and "." in second.text
        if first.exact >= second.exact and first.text != second.text and have_minor_parts:
            message = f"the texts {first.text} and {second.text} have one order as numbers and another as versions"
            fix = "order by quantity(x) if they are numbers, or by 'v' ~ x if they are versions"
            raise error_citing("type", message, sources_of((earlier, later)), fix)


def _holds_figure(text: str) -> bool:
    """Whether `text` is a figure or a date, or begins with one, and so is no name."""
    text = text.strip()
    if not re.search(r"\d", text) or _HASH.fullmatch(text):
        return False
    if readings(text) or re.match(_PART_OF_A_DATE, text) or re.fullmatch(r"\d+|x\d+\.\d+|P\d*D?T[\d.HMS]+", text):
        return True
    if not _STARTS_WITH_FIGURE.match(text):
        return False
    if _TERMS.fullmatch(text):
        return True
    if not _NAME_WITH_DIGITS_FIRST.fullmatch(text):
        return True
    # A hash may end in digits and a `d`, so the unit of anything but one whole figure must stand apart.
    whole, ending = read_figure(text), _ENDS_WITH_UNIT.search(text)
    figure = whole or (read_figure(f"1 {ending[1]}") if ending and " " in text else None)
    return bool(figure and figure.unit and (figure.unit.is_known or figure.unit.name in AMBIGUOUS_LETTERS))


def _refuse_figures(texts: list[Value]) -> None:
    """Raises unless the texts are names, whose natural order cannot be taken for an order by size."""
    figures = [text for text in texts if _holds_figure(text.data)]
    if figures:
        unread = (text for text in texts if not (read_figure(text.data) or readings(text.data)))
        raise _unordered(next(unread, figures[0]))
    for first, second in pairwise(sorted(texts, key=lambda text: natural_sort_key(text.data))):
        if _are_misordered(first.data, second.data):
            message = f"{excerpt(first.data)} and {excerpt(second.data)} have one order as names and another by size"
            fix = "order by quantity(match(x, REGEX)), taking in any unit, or for versions by 'v' ~ match(x, REGEX)"
            raise error_citing("type", message, sources_of((first, second)), fix)


def _are_misordered(first: str, second: str) -> bool:
    """Whether two texts with one label, such as `took 2 s` and `took 900 ms`, go on with figures in the other order."""
    for start in (found.end() for found in re.finditer(r"[ =:]", first[:200])):
        if first[:start] != second[:start]:
            break
        a, b = read_figures([first[start:], second[start:]])
        if a and b and (a.unit and a.unit.kind) == (b.unit and b.unit.kind):
            earlier, later = (Fraction(one.exact) * (one.unit.size if one.unit else 1) for one in (a, b))
            return earlier > later
    return False


def _unordered(text: Value) -> EvicardError:
    message = f"{excerpt(text.data)} cannot be ordered with the others: they are not all quantities, dates or names"
    fix = (
        "leave it out with where(...), read a date with time(x, FORMAT), "
        "or take out each figure together with its unit: quantity(match(x, REGEX))"
    )
    return error_citing("type", message, text.sources, fix)
