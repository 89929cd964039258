"""Text that spells a quantity, such as `1.2 s`, `1m 30s`, `85%` or `1,200 req/s`, as an exact number with its unit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from evicard.base.numbers import parse_number
from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import divide, multiply, total
from evicard.values.model import Formatted, Number
from evicard.values.units import CURRENCIES, MINUTES, SECONDS, unit_named

_LONGEST = 120
_SPACES = " '\u00a0\u2009\u202f"
_WORD = r"[^\W\d_]+"
UNIT = lazy_pattern(rf"(?:[%％×㎰-㎳㎅-㎇]|°?{_WORD}(?: {_WORD}){{0,2}}|(?=/))(?: ?/ ?{_WORD})*")
"""What may follow a number as its unit."""
_FIGURE = lazy_pattern(
    rf"(?P<sign>[-+−]?)(?P<currency>[{CURRENCIES}]?)"
    rf"(?P<digits>[0-9]+(?:[.,][0-9]+|[{_SPACES}][0-9]{{3}})*|\.[0-9]+)(?P<exponent>[eE][-+]?[0-9]{{1,3}})?"
    rf"\s*(?P<unit>{UNIT.pattern})?"
)
_WITH_POINT = lazy_pattern(rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[,{_SPACES}][0-9]{{3}})+)(?:\.[0-9]+)?")
_WITH_COMMA = lazy_pattern(rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[.{_SPACES}][0-9]{{3}})+)(?:,[0-9]+)?")
_TERM = lazy_pattern(rf"([0-9]+(?:\.[0-9]+)?) ?({_WORD}),? ?")
_TERMS = lazy_pattern(rf"([-+−]?)((?:{_TERM.pattern}){{2,5}})")
_CLOCK = lazy_pattern(r"(?:([0-9]+) days?,? )?([0-9]+):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)")
_ISO_DURATION = lazy_pattern(r"P(?:([0-9]+)D)?T(?=[0-9])(?:([0-9]+)H)?(?:([0-9]+)M)?(?:([0-9]+(?:\.[0-9]+)?)S)?")


def read_figure(text: str, *, decimal_comma: bool = False) -> Formatted | None:
    """What `text` spells, shown as written, or None. A plain number has no unit.

    `1,200` is twelve hundred unless `decimal_comma` is set, and `1,5` is always one and a half.
    """
    bare = text.strip()
    return None if len(bare) > _LONGEST else _read_short(bare, decimal_comma)


@lru_cache(maxsize=1024)  # The rows of a table repeat their texts, and the cards of a batch their limits.
def _read_short(bare: str, decimal_comma: bool) -> Formatted | None:
    if found := _FIGURE.fullmatch(bare):
        if (digits := _plain_digits(found["digits"], decimal_comma)) is None:
            return None
        sign = "-" if found["sign"] in ("-", "−") else ""
        number: Number = parse_number(sign + digits + (found["exponent"] or ""))
        name = found["currency"] + (found["unit"] or "")
        unit = unit_named(name) if name else None
    elif (seconds := _seconds_in(bare)) is not None:
        number, unit = seconds, SECONDS
    else:
        return None
    return Formatted(number, bare, unit, "written", is_rounded=False)


def read_figures(texts: Sequence[str]) -> list[Formatted | None]:
    """The texts of one column. One `1,5 s` among them shows that their commas are decimal."""
    matches = (_FIGURE.fullmatch(text.strip()) for text in texts if "," in text and len(text) <= _LONGEST)
    decimal_comma = any(found and not _WITH_POINT.fullmatch(found["digits"]) for found in matches)
    return [read_figure(text, decimal_comma=decimal_comma) for text in texts]


def among_times(figure: Formatted) -> Formatted:
    """`figure` where others beside it are times. Only that tells the minutes in `5m` from metres and millions."""
    if figure.notation == "written" and figure.unit and figure.unit.name == "m":
        return replace(figure, unit=MINUTES)
    return figure


def _plain_digits(digits: str, decimal_comma: bool) -> str | None:
    """`digits` without grouping and with a decimal point, or None if no convention writes them so."""
    fits_point, fits_comma = _WITH_POINT.fullmatch(digits), _WITH_COMMA.fullmatch(digits)
    if fits_point and not (fits_comma and decimal_comma):
        return re.sub(r"[^0-9.]", "", digits)
    is_version = digits.count(".") > 1 and "," not in digits and not decimal_comma
    if fits_comma and not is_version:
        return re.sub(r"[^0-9,]", "", digits).replace(",", ".")
    return None


def _seconds_in(text: str) -> Number | None:
    """A time in several units from the largest down, such as `1h 2m 5s`, `1분 30초`, `1:02:05` or `PT1M30S`."""
    if clock := _CLOCK.fullmatch(text) or _ISO_DURATION.fullmatch(text):
        days, hours, minutes, rest = clock.groups("0")
        return total([int(days) * 86400, int(hours) * 3600, int(minutes) * 60, parse_number(rest)])
    if not (found := _TERMS.fullmatch(text)):
        return None
    terms = [(amount, MINUTES if name == "m" else unit_named(name)) for amount, name in _TERM.findall(found[2])]
    units = [unit for _, unit in terms]
    if any(unit.kind != "time" for unit in units) or any(a.size <= b.size for a, b in pairwise(units)):
        return None
    seconds = total([multiply(parse_number(amount), unit.size) for amount, unit in terms])
    return divide(seconds, -1) if found[1] in ("-", "−") else seconds
