"""An item's limits: `at_least`, `at_most` and `max`."""

import operator

from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.comparing import relation
from evicard.values.estimates import is_confidence_interval, parts_of
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing, member
from evicard.values.quantities import align, bare_quantity
from evicard.values.units import COUNT
from evicard.values.verdicts import all_of


def _give_unit(limit: CardText, value: CardText, label: CardText | None, recorder: ClaimRecorder) -> None:
    """A bare limit is in the unit of its value. Raises if that is in doubt, or if the two are of different kinds."""
    recorder.read_quantities([limit])
    if value.number is None:
        recorder.label(limit, None if limit.unit else label)  # Beside a GAP, it is still drawn on the others' scale.
        return
    if limit.number is None:
        return
    if limit.shows_unit and value.unit is None:
        message = f"the limit {limit.text} has a unit, but the value {value.text} has none"
        fix = 'give the item the unit that its value is in, as unit = "ms"; for a fraction of 1, show percent(x, 1)'
        raise error_citing("type", message, sources_of([value_of(value), value_of(limit)]), fix)
    recorder.read_quantities([value, limit])
    align([value_of(value), value_of(limit)], is_limit=True)
    if limit.unit is None and value.unit:
        # A bare limit beside `1.2k` is a plain count, not a number of thousands.
        unit = COUNT if value.unit.kind == COUNT.kind else value.unit
        recorder.set_quantity(limit, bare_quantity(value_of(limit).data, unit))


def apply_limits(item: Item, id: str, label: str | None, recorder: ClaimRecorder) -> None:
    """Gives an item the verdict that follows from `at_least` and `at_most`, or checks the verdict that it states."""
    if not item.value:
        return
    scope = recorder.scope
    if item.max or item.at_least or item.at_most:
        recorder.read_quantities([item.value])
        recorder.label(item.value, item.unit)
    for key in ("max", "at_least", "at_most"):
        if limit_text := getattr(item, key):
            if limit_text.claim is None:  # Typed with its unit, as in at_most = "900 MB".
                limit_text = recorder.record(value_of(limit_text), f"{id}.{key}", limit_text.text, label)
                setattr(item, key, limit_text)
            _give_unit(limit_text, item.value, item.unit, recorder)
    value = value_of(item.value)
    if item.max:
        # Noted so that a value short of `max` is not rounded up to it.
        scope.guards.compared.append((value.data, operator.lt, value_of(item.max).data))
    limits = []
    if item.at_least:
        limits.append(("gteq", value_of(item.at_least), "value >= at_least"))
    if item.at_most:
        limits.append(("lteq", value_of(item.at_most), "value <= at_most"))
    if not limits:
        return
    if item.verdict and item.value.interval and not is_confidence_interval(value.data):
        value = member(parts_of(value), "value")  # The author judged it, and the limit checks that against the value.
    verdict = all_of([scope.verdicts.read(Value(relation(order)(value, limit, scope))) for order, limit, _ in limits])
    sources = sources_of([value, *(limit for _, limit, _ in limits)])
    rule = " and ".join(rule for _, _, rule in limits)
    if item.verdict is None:
        item.verdict = recorder.record(Value(verdict, sources), f"{id}.verdict", rule, label)
    elif item.verdict.kind != verdict.kind:
        message = f"'{label or id}' says {item.verdict.text}, but {rule} is {verdict.word} for {item.value.text}"
        sources = value_of(item.verdict).sources + sources
        raise error_citing("contradiction", message, sources, "check the receipt and the limit")
