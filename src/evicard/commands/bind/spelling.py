"""The expressions that may show a source's number as the post writes it: scaled, rounded, grouped or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from evicard.commands.bind.figures import Figure
from evicard.commands.bind.source import Source
from evicard.commands.bind.words import words_of
from evicard.values.units import BYTES, SECONDS, Unit, unit_named

_POWERS = {"십": 1, "백": 2, "천": 3, "만": 4, "억": 8, "조": 12, "킬로": 3, "메가": 6, "기가": 9, "테라": 12}
_POWERS |= {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "G": 9, "T": 12}
_POWERS |= {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWER = re.compile("|".join(sorted(_POWERS, key=len, reverse=True)))
_MAGNITUDE = re.compile(rf"[*_]{{0,2}}(?: (?![가-힣]{{2}}))?((?:{_POWER.pattern})+)(?![A-Za-z]|바이트|분위)")
"""After a space, a Korean word such as 조건 only starts like one."""
_SHARES = words_of("rate ratio share coverage accuracy precision recall score usage utilization cpu threshold")
"""Keys under which a whole number is likely to be a percentage, and no count."""
_LIKELY_UNITS = {"time": (SECONDS, unit_named("ms")), "size": (BYTES,)}
"""What a number may be in when its key names no unit."""
_MORE_THAN = re.compile(r"(?i)(?:\bover|more than|at least|>) ?\Z")
_OR_MORE = re.compile(r"\+|여|[ 가-힣]{0,3}(?:이상|넘)")


class Scale(NamedTuple):
    """A source's number times `factor` is the post's."""

    factor: Fraction
    cost: float = 0
    drops_magnitude: bool = False
    """Whether it takes 2000 for the figure in `2000 million`. Only the author knows if the receipt counts millions."""


def scales(figure: Figure, unit: Unit | None) -> Iterator[Scale]:
    """The ways in which a source in `unit` may have become the figure."""
    shown = figure.unit
    if magnitude := _MAGNITUDE.match(figure.following):
        yield Scale(Fraction(1, 10 ** sum(_POWERS[word] for word in _POWER.findall(magnitude[1]))))
    if shown and unit:
        if shown.kind == unit.kind:
            yield Scale(unit.size / shown.size)
        return
    is_bytes = shown is not None and shown.kind == BYTES.kind  # The B of `12 B` is then no billion.
    yield Scale(Fraction(1), 0.3 if unit else 0, drops_magnitude=bool(magnitude) and not is_bytes)
    if shown and shown.kind == "percent":
        yield Scale(Fraction(100))
    elif shown:
        others = (other for other in _LIKELY_UNITS.get(shown.kind, ()) if other.size != shown.size)
        yield from (Scale(other.size / shown.size, 0.5) for other in others)
    elif not unit and figure.numbers[0] % 1 and 1 < figure.numbers[0] < 100:
        yield Scale(Fraction(100), 0.6)  # Tables of scores leave the percent sign out.


def may_be_no_percentage(figure: Figure, source: Source, scale: Scale) -> bool:
    """Whether a source that the post's percent sign would follow as it is may be a fraction of 1, or a count."""
    if not figure.unit or figure.unit.kind != "percent" or source.unit or scale.factor != 1 or not source.data:
        return False
    return bool(abs(source.data) <= 1 or (source.data % 1 == 0 and _SHARES.isdisjoint(source.words)))


def decimals(figure: Figure) -> int:
    found = re.search(r"\.(\d+)", figure.text)
    return len(found[1]) if found else 0


def _zeros(figure: Figure) -> int:
    """How many digits before the point may have been rounded away: two for 2,600."""
    exponent = int(figure.numbers[0].normalize().as_tuple().exponent)
    return max(exponent, 0) if abs(figure.numbers[0]) >= 100 and not decimals(figure) else 0


def _is_floor(figure: Figure) -> bool:
    return bool(_zeros(figure) and (_MORE_THAN.search(figure.place.before) or _OR_MORE.match(figure.following)))


def rounding_range(figure: Figure) -> tuple[float, float]:
    """The least and the greatest number that the figure may be a rounding of."""
    number = figure.numbers[0]
    step = Decimal(10) ** (_zeros(figure) - decimals(figure))
    if _is_floor(figure):
        return float(number), float(number + step)
    is_approximate = re.search(r"(?i)(?:about|around|roughly|nearly|approximately|약|~|≈) ?\Z", figure.place.before)
    if _zeros(figure) and not is_approximate and len(number.normalize().as_tuple().digits) < 2:
        step = Decimal(1)  # 200 is seldom 240.
    return float(number - step / 2), float(number + step / 2)


def spellings(figure: Figure, source: Source, factor: Fraction) -> Iterator[str]:
    """The plainest first. Only evaluating one tells whether it gives the figure."""
    if figure.in_words:
        whole = _scaled(source.expression, factor)
        if factor != 1 or source.data % 1 or source.ratio:
            whole = f"round({whole})"
        yield f"words({whole}, capital=true)" if figure.text[0].isupper() else f"words({whole})"
        return
    for expression in _unadorned(figure, source, factor):
        if re.search(r"\d,\d{3}", figure.text) and not expression.startswith(("about(", "compact(")):
            expression = f"thousands({expression})"
        yield f"signed({expression})" if figure.text.startswith("+") else expression


def _unadorned(figure: Figure, source: Source, factor: Fraction) -> Iterator[str]:
    x, places, zeros = source.expression, decimals(figure), _zeros(figure)
    if places and factor == 1 and x.startswith("count(") and not source.ratio:
        return  # Nobody writes a count as 60.0.
    digits = f", {places}" if places else ""
    scaled = _scaled(x, factor)
    if _is_floor(figure) and (source.data != figure.numbers[0] or figure.following.startswith("+")):
        figures = len(figure.numbers[0].normalize().as_tuple().digits)
        yield f"about({scaled})" if figures == 2 else f"about({scaled}, {figures})"
        yield f"{scaled} // {10**zeros} * {10**zeros}"
        return
    if factor == 100 and re.match(r"%(?!\d\d)", figure.following):
        part, whole = source.ratio or (x, "1")
        yield f"percent({part}, {whole}, {places})"
    # A quotient may come out even today, and not in the next run.
    if factor == 1 and not source.ratio and not x.startswith(("mean(", "quantile(")):
        yield x
    if _MAGNITUDE.match(figure.following) or _MAGNITUDE.search(figure.text):
        yield f"compact({x})"
        yield f"compact({x}, {places})"
    yield f"round({scaled}{digits})"
    if figure.unit and source.unit:
        yield f"round(convert({x}, '{figure.unit.name}'){digits})"
    if unit := source.unit and (figure.unit or source.unit):
        yield f"round({x} / quantity(1, '{unit.name}'){digits})"
    if zeros:
        yield f"round({scaled}, -{zeros})"


def _scaled(expression: str, factor: Fraction) -> str:
    if factor.numerator != 1:
        expression += f" * {factor.numerator}"
    return expression if factor.denominator == 1 else f"{expression} / {factor.denominator}"
