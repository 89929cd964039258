"""A card's point in time: `at`, else the latest capture, else the latest pin. The clock is never read."""

import re
from datetime import UTC, datetime, timedelta

from evicard.base.findings import EvidenceError
from evicard.base.language import Language
from evicard.base.patterns import lazy_pattern
from evicard.evidence.card import CardText, value_of
from evicard.evidence.statement import PointInTime
from evicard.receipts.capture.record import captured_at
from evicard.receipts.receipt import Receipt
from evicard.values.operands import wrong_type
from evicard.values.times import instant

_YEAR = re.compile(r"(?<!\d)(19|20)\d\d")
_WITH_OFFSET = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)(:\d\d)?(?:[.,]\d+)? ?(?:([Zz])|([-+]\d\d):?(\d\d))")
_UNIX_TIME_DIGITS = (10, 13, 16, 19)
"""Seconds, or thousandths, millionths or billionths of one. 202608120941 has none of these lengths."""
_HOUR_STAMP = lazy_pattern(r"20[0-3]\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])")
"""Such as 2026081209. It could be a Unix time too, so it is shown as written."""
_LONGEST_TIME = 60
_UNKNOWN = datetime(2, 1, 1)
"""Sorts before every real time. In the year 1, taking off an offset could overflow."""


def point_in_time(at: CardText | None, receipts: list[Receipt]) -> PointInTime:
    if at:
        return PointInTime(_stated_time(at), "at")
    if captures := [time for receipt in receipts if (time := _capture_time(receipt))]:
        return PointInTime(max(captures, key=_as_instant), "captured")
    return PointInTime(max((receipt.pinned_at or "" for receipt in receipts), key=_as_instant), "pinned")


def _capture_time(receipt: Receipt) -> str | None:
    try:
        return captured_at(receipt.data) if receipt.format == "json" else None
    except EvidenceError:
        return None  # An attachment need not parse: a run that is killed leaves half of one.


def _as_instant(time: str) -> datetime:
    parsed = instant(time) or _UNKNOWN
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _stated_time(at: CardText) -> str:
    digits = str(int(at.number)) if at.number is not None and at.number > 0 else ""
    if len(digits) in _UNIX_TIME_DIGITS and not _HOUR_STAMP.fullmatch(at.text):
        return (datetime(1970, 1, 1) + timedelta(seconds=int(digits[:10]))).isoformat() + "Z"
    if len(at.text) > _LONGEST_TIME or not _YEAR.search(at.text):
        raise wrong_type(value_of(at), "a time", "point `at` to a date, or leave it out to use the capture or pin time")
    return at.text


def footer_time(point: PointInTime, language: Language) -> str:
    """The time as a footer shows it: in its own offset, or as written if it has none."""
    text = point.time
    if found := _WITH_OFFSET.fullmatch(text):
        day, minute, second, zulu, hours, minutes = found.groups()
        clock = minute if second in (None, ":00") else minute + second
        zone = "UTC" if zulu else f"{hours}:{minutes}"
        text = f"{day} {clock} {zone}"
    return text if point.basis == "at" else f"{text} ({language.say(point.basis)})"
