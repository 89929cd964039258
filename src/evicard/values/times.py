"""Text as a time: ISO 8601, and dates as spreadsheets write them. Day and month are never told apart by a guess."""

import re
from collections.abc import Sequence
from datetime import datetime

from evicard.base.findings import excerpt
from evicard.base.patterns import lazy_pattern
from evicard.values.model import Value, sources_of
from evicard.values.operands import error_citing

# Python alone would read the name 2026-01-01_10-15 as ten o'clock, fifteen hours west.
_ISO = lazy_pattern(r"\d{4}-\d\d-\d\d(?:\s*$|[Tt ]\d\d(?::?\d\d|$))")
_LONGEST = 60
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\([월화수목금토일]\)| [월화수목금토일]요일"
_CLOCK = (
    r"(?:,? at |,? |t)(?P<before>오전 |오후 )?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<after>[ap]m)? ?(?P<zone>z|utc|gmt|kst|[-+]\d\d:?\d\d)?(?P<year> \d{4})?$"
)
_ZONES = {"z": "+00:00", "utc": "+00:00", "gmt": "+00:00", "kst": "+09:00"}
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_LAYOUTS = (
    (r"(\d{4})(?:[-/]|\. ?|년 ?)(\d\d?)(?:[-/]|\. ?|월 ?)(\d\d?)[.일]?", ["ymd"]),
    (r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", ["dmy"]),
    (r"(\d\d?)[-/](\d\d?)[-/](\d{4})", ["dmy", "mdy"]),
    (r"(\d\d?)/(\d\d?)/(\d\d)|(\d\d)-(\d\d)-(\d\d)", ["dmy", "mdy", "ymd"]),
    (r"(\d\d)\. ?(\d\d)\. ?(\d\d)\.?", ["dmy", "ymd"]),
    (rf"{_DAY}\.?[- /]?({MONTH})\.?,?[- /]?(\d{{4}}|\d\d)", ["dmy"]),
    (rf"({MONTH})\.?[- /]{_DAY},?[- /](\d{{4}}|\d\d)", ["mdy"]),
    (rf"(\d{{4}})[- /]({MONTH})[- /](\d\d?)", ["ymd"]),
    (rf"({MONTH}|\d\d?(?=/))\.?,?[- /](\d{{4}})", ["my"]),
    (r"(\d{4})년 ?(\d\d?)월", ["ym"]),
)
"""Each spelling of a date, and the orders in which people write its day, month and year."""
_ORDERS = ("ymd", "dmy", "mdy")


def instant(text: str) -> datetime | None:
    """An ISO 8601 date or time, or None for other text."""
    try:
        return datetime.fromisoformat(text.strip().upper()) if _ISO.match(text) else None
    except ValueError:
        return None


def readings(text: str) -> dict[str, datetime]:
    """The time that `text` spells in a column of each of the `_ORDERS`. Empty if it is no time."""
    if moment := instant(text):
        return dict.fromkeys(_ORDERS, moment)
    if len(text) > _LONGEST or not re.search(r"\d\d", text):
        return {}
    day = re.sub(_WEEKDAY, "", " ".join(text.lower().split()))
    if clock := re.search(_CLOCK, day):
        day = day[: clock.start()] + (clock["year"] or "")
    for layout, orders in _LAYOUTS:
        if found := re.fullmatch(layout, day):
            parts = [part for part in found.groups() if part]
            moments = {order: _moment(dict(zip(order, parts, strict=True)), clock) for order in orders}
            if len(orders) == 1:
                moments = dict.fromkeys(_ORDERS, moments[orders[0]])
            return {order: moment for order, moment in moments.items() if moment}
    return {}


def _moment(parts: dict[str, str], clock: re.Match[str] | None) -> datetime | None:
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if year < 69 else 1900  # As POSIX reads two digits.
    month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS.index(parts["m"][:3]) + 1
    text = f"{year:04}-{month:02}-{int(parts.get('d', 1)):02}"
    if clock:
        hour = int(clock["hour"])
        if half := clock["before"] or clock["after"]:
            hour = hour % 12 + (12 if half in ("pm", "오후 ") else 0)
        zone = clock["zone"] or ""
        text += f"T{hour:02}:{clock['minute']}:{clock['second'] or '00'}{_ZONES.get(zone, zone)}"
    return instant(text)


def read_times(texts: Sequence[Value]) -> list[datetime] | None:
    """The texts of one column as times, or None unless all of them are. Raises if they have two readings."""
    each = []
    for text in texts:
        if not (found := readings(text.data)):
            return None
        each.append(found)
    columns = [[found[order] for found in each] for order in _ORDERS if all(order in found for found in each)]
    if not columns or any(column != columns[0] for column in columns):
        doubtful = next(text for text, found in zip(texts, each, strict=True) if not _is_settled(found))
        message = f"day, month and year cannot be told apart in dates such as {excerpt(doubtful.data)}"
        fix = "name their order, as in time(x, '%d/%m/%Y') or time(x, '%m/%d/%Y')"
        if not columns:
            message = f"dates such as {excerpt(doubtful.data)} do not all have day and month in one order"
            fix = "write them all in one order"
        raise error_citing("type", message, doubtful.sources, fix)
    if len({moment.tzinfo is None for moment in columns[0]}) > 1:
        message = "a time with an offset cannot be compared with one that has none"
        raise error_citing("type", message, sources_of(texts), "write every time with its offset")
    return columns[0]


def _is_settled(found: dict[str, datetime]) -> bool:
    return len(found) == len(_ORDERS) and len(set(found.values())) == 1
