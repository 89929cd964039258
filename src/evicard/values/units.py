"""Units in their usual spellings: time, size, percent, and rates of those. Other words are kinds of their own."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from evicard.base.patterns import lazy_pattern


class Unit(Struct, frozen=True, gc=False):
    name: str
    """As it was written."""
    kind: str
    """What it measures, such as `time` or `size/time`. Only units of one kind convert."""
    size: Fraction = Fraction(1)
    """In the base unit of its kind: seconds, bytes or percent."""
    is_known: bool = True
    """False for a word such as `tests`, which equals only itself."""

    def equals(self, other: "Unit") -> bool:
        """Whether the two differ at most in spelling, as `s` and `sec` do."""
        return self is other or (self.kind == other.kind and self.size == other.size)


SECONDS, MINUTES = Unit("s", "time"), Unit("min", "time", Fraction(60))
BYTES, PERCENT = Unit("B", "size"), Unit("%", "percent")
COUNT = Unit("", "count")
"""The unit of a bare number beside one such as `1.2k`."""
FACTOR = Unit("x", "factor")
CURRENCIES = "$€£₩¥"
AMBIGUOUS_LETTERS = ("m", "M", "G", "T", "b")
"""Each may be a unit or a multiplier: `m` stands for minutes, metres and millions."""

_TIMES = {
    "ps psec picosecond": Fraction(1, 10**12),
    "ns nsec nanosecond 나노초": Fraction(1, 10**9),
    "us μs usec μsec microsecond 마이크로초": Fraction(1, 10**6),
    "ms msec millis millisecond 밀리초": Fraction(1, 1000),
    "s sec second 초": Fraction(1),
    "min minute 분": Fraction(60),
    "h hr hour 시간": Fraction(3600),
    "d day 일": Fraction(86400),
    "wk week 주": Fraction(7 * 86400),
}
_PREFIXES = (
    ("k", "kilo", "킬로"),
    ("m", "mega", "메가"),
    ("g", "giga", "기가"),
    ("t", "tera", "테라"),
    ("p", "peta", "페타"),
)
_MAGNITUDES = {"k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "천": 10**3, "만": 10**4, "억": 10**8}
_MAGNITUDE = lazy_pattern(r"([kK천만억])()|([kKMG천만억]) (.+)|([kKMG])(ops?|req|tok|tokens|it|rows|msg|Hz|FLOPS?)")
_MAGNITUDE_WORDS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MAGNITUDE_WORDS |= {"십만": 10**5, "백만": 10**6, "천만": 10**7, "십억": 10**9, "백억": 10**10, "천억": 10**11}
_METRIC_POWERS = {"n": -9, "μ": -6, "m": -3, "c": -2, "k": 3, "M": 6, "G": 9}
_METRIC = lazy_pattern(rf"([{''.join(_METRIC_POWERS)}])(m|g|L|W|Wh|J|V)")
_ABBREVIATED_RATES = {"rps": "req/s", "qps": "query/s", "fps": "frame/s", "iops": "op/s"}
_BIT_RATE = lazy_pattern(r"([kKMGT]?)b(?:ps|/s|/sec)|([kmgt])bps")
_NOUNS = {"request": "req", "operation": "op", "token": "tok", "iteration": "it", "iter": "it", "querie": "query"}
_STEPS = frozenset((8, 60, 3600, 86400, *(base**power for base in (1000, 1024) for power in range(1, 6))))
_REMARK = lazy_pattern(r" \([^()]*\)$")
"""As in `ms (p95)`."""
_PER = lazy_pattern(r" ?/ ?|(?:^| )per ")


def _spellings() -> dict[str, tuple[str, Fraction]]:
    """The kind and size of each simple unit, by its spelling in lower case."""
    table = {name: ("time", size) for names, size in _TIMES.items() for name in names.split()}
    table |= dict.fromkeys(("%", "pct", "percent", "퍼센트"), ("percent", Fraction(1)))
    table |= dict.fromkeys(("pp", "%p", "%pt", "percentage point"), ("points", Fraction(1)))
    table |= dict.fromkeys(("x", "×", "배"), ("factor", Fraction(1)))
    table |= dict.fromkeys(("byte", "바이트"), ("size", Fraction(1)))
    table |= {"bit": ("size", Fraction(1, 8)), "hz": ("/time", Fraction(1))}
    for power, (letter, word, korean) in enumerate(_PREFIXES, 1):
        decimal, binary = Fraction(1000**power), Fraction(1024**power)
        table |= dict.fromkeys((f"{letter}b", f"{letter}byte", f"{word}byte", f"{korean}바이트"), ("size", decimal))
        table |= dict.fromkeys((f"{letter}ib", f"{letter}i", f"{word[:2]}bibyte"), ("size", binary))
        table |= dict.fromkeys((f"{letter}bit", f"{word}bit"), ("size", decimal / 8))
    return table


_SPELLINGS = _spellings()


@lru_cache(maxsize=512)
def unit_named(name: str) -> Unit:
    """The unit that `name` spells. One that evicard does not know is a kind of its own."""
    name = name.strip()
    if not name:
        return COUNT
    if name[0] in CURRENCIES and name[1:] in ("", *_MAGNITUDES):  # As in `$1.2k`.
        return Unit(name, name[0], Fraction(_MAGNITUDES.get(name[1:], 1)), is_known=False)
    # NFKC makes one letter of the two Greek mus, and spells out signs such as ㎳ and ％.
    spelling = " ".join(unicodedata.normalize("NFKC", name).split())
    spelling = _REMARK.sub("", spelling)
    spelling = _ABBREVIATED_RATES.get(spelling.lower(), spelling)
    if bits := _BIT_RATE.fullmatch(spelling):
        spelling = f"{bits[1] or bits[2] or ''}bit/s"
    top, *bottoms = (_simple_unit(part) for part in _PER.split(spelling))
    kind, size = top.kind, top.size
    for bottom in bottoms:
        kind, size = f"{kind}/{bottom.kind}", size / bottom.size
    return Unit(name, kind, size, any(part.is_known for part in (top, *bottoms)))


def _simple_unit(name: str) -> Unit:
    if name == "B":
        return BYTES
    lower = name.lower()
    singular = lower.removesuffix("s") if len(lower) > 2 else lower
    if re.fullmatch("[KMGT]b", name):
        # Written for bits and for bytes alike, so these convert only among themselves.
        return Unit(name, "bits or bytes", _SPELLINGS[lower][1])
    if found := _SPELLINGS.get(lower) or _SPELLINGS.get(singular):
        return Unit(name, *found)
    if scaled := _MAGNITUDE.fullmatch(name):
        magnitude, rest = (group for group in scaled.groups() if group is not None)
        unit = _simple_unit(rest) if rest else COUNT
        return Unit(name, unit.kind, unit.size * _MAGNITUDES[magnitude], unit.is_known)
    if metric := _METRIC.fullmatch(name):
        return Unit(name, _simple_unit(metric[2]).kind, Fraction(10) ** _METRIC_POWERS[metric[1]], is_known=False)
    first, _, words = name.partition(" ")
    if size := _MAGNITUDE_WORDS.get(first.lower()):
        unit = _simple_unit(words) if words else COUNT
        return Unit(name, unit.kind, unit.size * size, unit.is_known)
    if words and (unit := _simple_unit(first)).is_known:
        # `ms faster` converts to `s faster`, but is neither `ms` nor `ms slower`.
        return Unit(name, f"{unit.kind} '{words.lower()}'", unit.size, is_known=False)
    if len(name) <= 1:  # `m` is not `M`.
        return Unit(name, name, is_known=False)
    return Unit(name, f"'{_NOUNS.get(singular, singular)}'", is_known=False)


def leading_unit(unit: Unit) -> Unit:
    """The `ms` of `ms/op`, `ms per call` or `ms faster`."""
    return unit_named(_PER.split(unit.name)[0].partition(" ")[0])


def is_per_operation(unit: Unit, amount: Unit) -> bool:
    """Whether `unit` is `amount` for one operation, as `ns/op` is a time and `B/op` a size."""
    return amount.kind in (SECONDS.kind, BYTES.kind) and unit.kind in (f"{amount.kind}/'op'", f"{amount.kind}/'it'")


def is_rate(unit: Unit) -> bool | None:
    """True for a rate such as `req/s`, false for a time such as `ns/op`, and None for a unit that is neither."""
    top, *bottoms = unit.kind.split("/")
    is_time, is_per_time = top.partition(" ")[0] == "time", "time" in bottoms
    return None if is_time == is_per_time else is_per_time


def is_unit_step(kind: str, factor: Fraction) -> bool:
    """Whether multiplying or dividing by `factor` may be a conversion by hand, as from seconds to milliseconds."""
    factor = max(factor, 1 / factor) if factor > 0 else Fraction(1)
    if kind == "percent":
        return factor == 100
    return factor in _STEPS
