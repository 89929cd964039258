"""The unit that an author's words give a number: `ms` after a hole, or in a heading. It must be the number's own."""

from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Value
from evicard.values.quantities import labelled
from evicard.values.units import Unit, unit_named

_AFTER_NUMBER = lazy_pattern(
    r"[ \n\u00a0*_~]*+([A-Za-zµμ]++(?:/[A-Za-z]++)?(?![0-9_'’])"
    r"|(?:밀리|마이크로|나노)?초(?=[가는를로에의만였입이다]|[^가-힣]|$))"
)
"""The look-ahead keeps out words that only start with 초, such as 초과."""
_IN_HEADING = lazy_pattern(r"[(\[]([^()\[\]]+)[)\]]$")
_OTHER_MEANINGS = ("min", "mins", "d", "h", "x", "bit")
"""`min` may be a minimum, and `a bit` no size."""


def unit_in_heading(heading: str) -> Unit | None:
    """The `ms` of `p50 (ms)`."""
    found = _IN_HEADING.search(heading) if heading.endswith((")", "]")) else None
    return unit if found and (unit := unit_named(found[1])).is_known else None


def refuse_other_unit_after(value: Value, following: str) -> None:
    """Raises for seconds in `{{ b.mean }} ms per call`."""
    if _is_bare(value) and (found := _AFTER_NUMBER.match(following)):
        _refuse_other(value, unit_named(found[1]))


def refuse_other_unit_above(value: Value, heading: str) -> None:
    """Raises for seconds under `Time (ms)`."""
    if (unit := unit_in_heading(heading)) and _is_bare(value):
        _refuse_other(value, unit)


def _is_bare(value: Value) -> bool:
    return type(value.data) in NUMBERS or (type(value.data) is Formatted and not value.data.shows_unit)


def _refuse_other(value: Value, unit: Unit) -> None:
    if unit.is_known and unit.name.lower() not in _OTHER_MEANINGS:
        labelled(value, unit)
