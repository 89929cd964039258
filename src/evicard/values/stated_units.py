"""The unit that an author's words give a number: `ms` after a hole, or in a heading. It must be the number's own."""

from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Value
from evicard.values.quantities import labelled
from evicard.values.units import Unit, unit_named

_AFTER_NUMBER = lazy_pattern(r"[ \n\u00a0*_~]*+(?:([A-Za-zµμ]++(?:/[A-Za-z]++)?)(?![0-9_'’])|([가-힣]+))")
_KOREAN_ENDING = lazy_pattern(
    r"(?:[가는를로에의만였입이다은을으씩쯤와도나간당인보까부밖]|(?<!초)과|정도|동안|남짓|미만|짜리|$)"
)
"""How a particle or the like starts. 초과, 분석 and 시간대 are words of their own, and hold no unit."""
_IN_HEADING = lazy_pattern(r"[(\[]([^()\[\]]+)[)\]]$")
_OTHER_MEANINGS = ("min", "mins", "d", "h", "x", "bit", "일", "주", "배")
"""`min` may be a minimum, `a bit` no size, and `일` a form of the verb 이다."""
_LONGEST_KOREAN_UNIT = 5


def unit_in_heading(heading: str) -> Unit | None:
    """The `ms` of `p50 (ms)`."""
    found = _IN_HEADING.search(heading) if heading.endswith((")", "]")) else None
    return unit if found and (unit := unit_named(found[1])).is_known else None


def unit_at_start(following: str) -> Unit | None:
    """The known unit with which the words after a number begin: the `ms` of ` ms per call`, or the `분` of `분간`."""
    if not (found := _AFTER_NUMBER.match(following)):
        return None
    names = [found[1]]
    if word := found[2]:
        ends = range(min(len(word), _LONGEST_KOREAN_UNIT), 0, -1)
        names = [word[:end] for end in ends if _KOREAN_ENDING.match(word, end)]
    return next(filter(_is_sure, map(unit_named, names)), None)


def refuse_other_unit_after(value: Value, following: str) -> None:
    """Raises for seconds in `{{ b.mean }} ms per call`."""
    if _is_bare(value) and (unit := unit_at_start(following)):
        labelled(value, unit)


def refuse_other_unit_above(value: Value, heading: str) -> None:
    """Raises for seconds under `Time (ms)`."""
    if (unit := unit_in_heading(heading)) and _is_bare(value) and _is_sure(unit):
        labelled(value, unit)


def _is_bare(value: Value) -> bool:
    return type(value.data) in NUMBERS or (type(value.data) is Formatted and not value.data.shows_unit)


def _is_sure(unit: Unit) -> bool:
    return unit.is_known and unit.name.lower() not in _OTHER_MEANINGS
