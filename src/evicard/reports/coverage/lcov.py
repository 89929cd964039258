"""LCOV tracefiles. A source file may have a record for each test; a line is covered if any of them ran it."""

import re
from collections import defaultdict

from evicard.base.findings import excerpt
from evicard.reports.coverage.measure import Coverage, Ratio, ratio_of_hits, sum_of
from evicard.reports.document import Document

_START = re.compile(r"^[SK]F:(.*)\n?", re.MULTILINE)
_SIGNATURE = re.compile(r"^(?:end_of_record|DA:\d+,)", re.MULTILINE)
_LINE = re.compile(r"^DA:(\d+),(-?[\d.]+)", re.MULTILINE)
_BRANCH = re.compile(r"^BRDA:(.*),([\d.]+|-)(?:[eE]\+?\d+)? *$", re.MULTILINE)


def read(document: Document) -> Coverage | None:
    if not _START.search(document.text) or not _SIGNATURE.search(document.text):
        return None
    records: defaultdict[str, list[str]] = defaultdict(list)
    _, *pieces = _START.split(document.text)
    for name, record in zip(pieces[::2], pieces[1::2], strict=True):
        if "end_of_record" not in record:
            raise document.error(f"the record of {excerpt(name)} has no end_of_record, so the file may be cut short")
        records[name.strip()].append(record)
    files = {name: _ratio(parts, _LINE, "LH", "LF") for name, parts in records.items()}
    branches = sum_of([_ratio(parts, _BRANCH, "BRH", "BRF") for parts in records.values()])
    return Coverage(sum_of([*files.values()]), branches if branches.total else Ratio(), files, document.at())


def _ratio(records: list[str], detail: re.Pattern[str], hit_key: str, found_key: str) -> Ratio:
    """One source file's lines or branches. The sums of several records overlap, so then the details are merged."""
    covered, total = (re.search(rf"(?m)^{key}:(\d{{1,15}}) *$", records[0]) for key in (hit_key, found_key))
    stated = Ratio(int(covered[1]), int(total[1])) if covered and total else None
    if stated is not None and len(records) == 1:
        return stated
    hits: dict[str, bool] = {}
    for place, count in detail.findall("".join(records)):
        # `-` is a branch that was never reached, and a negative count is a counter's overflow.
        was_hit = not count.startswith("-") and count.strip("0.") != ""
        hits[place] = hits.get(place, False) or was_hit
    if stated is not None and not hits:
        return stated
    return ratio_of_hits(hits)
