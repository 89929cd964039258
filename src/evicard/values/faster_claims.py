"""The word "faster" after an estimate is a claim, which the whole confidence interval must support."""

from evicard.base.patterns import lazy_pattern
from evicard.values.comparing import relation
from evicard.values.estimates import is_confidence_interval
from evicard.values.model import Value
from evicard.values.operands import describe, error_citing
from evicard.values.quantities import quantity_of
from evicard.values.scope import Scope

_MULTIPLIERS = ("×", "x", "배", "times")
_FASTER = lazy_pattern(
    rf"(?i)[\s*_]*(?P<sign>%|{'|'.join(_MULTIPLIERS)})?[\s*_]*(?:더 )?"
    r"(?P<word>faster|quicker|(?!빠르지|빠른[지가])(?:빠[르른름릅]|빨[라랐])\w*)"
)


def refuse_unsupported_faster(value: Value, following: str, scope: Scope) -> None:
    """Raises if the text `following` an estimate says "faster", though a ratio may be 1 or a difference 0."""
    if not is_confidence_interval(value.data) or not (said := _FASTER.match(following)):
        return
    unit = value.data.unit
    is_ratio = unit.name in _MULTIPLIERS if unit else said["sign"] != "%"
    no_change = int(is_ratio)
    if not relation("gt")(value, Value(quantity_of(no_change, unit)), scope):
        message = f"{describe(value.data)} is called '{said['word']}', but its interval is not wholly above {no_change}"
        fix = "measure more runs, or use words that hold for any result, such as '× as fast'"
        raise error_citing("contradiction", message, value.sources, fix)
