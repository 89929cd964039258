"""A card's point in time: `at`, else the latest capture, else the latest pin. The clock is never read."""

import re
from datetime import UTC, datetime, timedelta

from evicard.evidence.card import CardText
from evicard.evidence.ledger import value_of
from evicard.evidence.statement import PointInTime
from evicard.receipts.capture.record import captured_at
from evicard.receipts.receipt import Receipt
from evicard.values.operands import wrong_type
from evicard.values.ordering import instant

_YEAR = re.compile(r"(?<!\d)(19|20)\d\d")
_WITH_OFFSET = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)(:\d\d)?(?:[.,]\d+)? ?(?:([Zz])|([-+]\d\d):?(\d\d))")


def point_in_time(at: CardText | None, receipts: list[Receipt]) -> PointInTime:
    if at:
        return PointInTime(_stated(at), "at")
    if captures := [time for receipt in receipts if receipt.format == "json" and (time := captured_at(receipt.data))]:
        return PointInTime(max(captures, key=_order), "captured")
    return PointInTime(max((receipt.pinned_at or "" for receipt in receipts), key=_order), "pinned")


def _order(time: str) -> datetime:
    moment = instant(time) or datetime.min.replace(year=2)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _stated(at: CardText) -> str:
    # A Unix time is in seconds, or thousandths, millionths or billionths. 202608120941 is none of them.
    if at.number is not None and at.number > 0 and len(digits := str(int(at.number))) in (10, 13, 16, 19):
        return (datetime(1970, 1, 1) + timedelta(seconds=int(digits[:10]))).isoformat() + "Z"
    if len(at.text) > 60 or not _YEAR.search(at.text):
        raise wrong_type(value_of(at), "a time", "point `at` to a date, or leave it out to use the capture or pin time")
    return at.text


def shown(moment: PointInTime) -> str:
    """With its own offset, and as written if it has none."""
    text = moment.time
    if found := _WITH_OFFSET.fullmatch(text):
        day, minute, second, zulu, hours, minutes = found.groups()
        text = f"{day} {minute}{second if second and second != ':00' else ''} {'UTC' if zulu else f'{hours}:{minutes}'}"
    return text if moment.basis == "at" else f"{text} ({moment.basis})"
