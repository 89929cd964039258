"""A word such as "faster" after a ratio or a percentage is a claim, which the figure and its interval must support."""

from evicard.base.patterns import lazy_pattern
from evicard.values.arithmetic import NUMBERS, add, divide
from evicard.values.comparing import relation
from evicard.values.estimates import is_confidence_interval
from evicard.values.model import Value, exact, interval_of
from evicard.values.operands import describe, error_citing
from evicard.values.quantities import quantity_of, unit_of
from evicard.values.scope import Scope
from evicard.values.units import PERCENT

_MULTIPLIERS = ("×", "x", "배", "times", "-fold", "fold")
_PERCENT_SIGNS = ("%", "％", "percent", "per cent", "퍼센트", "프로")
_HEDGE = r"(?:이?나|[은는도만]|으?로|씩|쯤|가량|정도|이상|남짓|가까이|넘게|훨씬|더|or more|or so|\([^()\n]{1,40}\))"
"""What may stand between the figure and the word without ending the claim."""
_FASTER = lazy_pattern(
    rf"(?i)[\s*_]*(?P<sign>{'|'.join(_PERCENT_SIGNS + _MULTIPLIERS)})?[\s*_]*(?P<hedge>(?:{_HEDGE}[\s*_]*){{0,4}})"
    r"(?P<word>faster|quicker|slower|(?!(?:빠르|느리)지|(?:빠른|느린)[지가])"
    r"(?:빠[르른름릅]|빨[라랐리]|느[리린림립려렸])\w*)"
)
_OTHER_WORDS = "use words that hold for any result, such as '× as fast'"


def refuse_unsupported_faster(value: Value, following: str, scope: Scope) -> None:
    """Raises if the text `following` a figure says "faster", though a ratio may be 1 or less, or a gain 0 or less."""
    if type(exact(value.data)) not in NUMBERS or not (said := _FASTER.match(following)):
        return
    unit = unit_of(value.data)
    if said["hedge"].strip() not in ("", "더") and not (unit or said["sign"]):
        return  # In `{{ n }}은 빠르다` the figure is the subject.
    is_ratio = unit.name in _MULTIPLIERS if unit else (said["sign"] or "").lower() not in _PERCENT_SIGNS
    no_change = int(is_ratio)
    called = f"{describe(value.data)} is called '{said['word']}'"
    if not is_ratio and _is_speed_up(value, scope):
        message = f"{called} in percent, but it is a speed-up: 1.25 times as fast is 25% faster"
        raise error_citing("contradiction", message, value.sources, f"show (x - 1) * 100, or {_OTHER_WORDS}")

    def is_above(figure: Value) -> bool | None:
        return relation("gt")(figure, Value(quantity_of(no_change, unit_of(figure.data))), scope)

    estimate = value if interval_of(value.data) else scope.estimate_behind(value)
    if estimate and is_confidence_interval(estimate.data) and not is_above(estimate):
        message = f"{called}, but its interval is not wholly above {no_change}"
        raise error_citing("contradiction", message, value.sources, f"measure more runs, or {_OTHER_WORDS}")

    # Without a sign, a bare number may be a count, as in "0 faster, 2 slower".
    has_sign = said["sign"] or (unit and (is_ratio or unit.kind == PERCENT.kind))
    if has_sign and not interval_of(value.data) and not is_above(value):
        raise error_citing("contradiction", f"{called}, but it is not above {no_change}", value.sources, _OTHER_WORDS)


def _is_speed_up(value: Value, scope: Scope) -> bool:
    """Whether the figure is a speed-up, as it was computed or as a percentage."""
    number = exact(value.data)
    share = divide(number, 100)
    if (add(share, 1), value.sources) in scope.speed_ups:  # A gain, which for 100/99 happens to equal its speed-up.
        return False
    return any((ratio, value.sources) in scope.speed_ups for ratio in (number, share))
