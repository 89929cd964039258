"""LCOV tracefiles. A source file may have a record for each test; a line is covered if any of them ran it."""

import re
from collections import defaultdict

from evicard.base.findings import excerpt
from evicard.reports.coverage.measure import Measure, Share, added, hit_share
from evicard.reports.document import Document

_START = re.compile(r"^[SK]F:(.*)\n?", re.MULTILINE)
_SIGN = re.compile(r"^(?:end_of_record|DA:\d+,)", re.MULTILINE)
_LINE = re.compile(r"^DA:(\d+),(-?[\d.]+)", re.MULTILINE)
_BRANCH = re.compile(r"^BRDA:(.*),([\d.]+|-)(?:[eE]\+?\d+)? *$", re.MULTILINE)


def read(document: Document) -> Measure | None:
    if not _START.search(document.text) or not _SIGN.search(document.text):
        return None
    records: defaultdict[str, list[str]] = defaultdict(list)
    _, *pieces = _START.split(document.text)
    for name, record in zip(pieces[::2], pieces[1::2], strict=True):
        if "end_of_record" not in record:
            raise document.fault(f"the record of {excerpt(name)} has no end_of_record, so the file may be cut short")
        records[name.strip()].append(record)
    files = {name: _share(parts, _LINE, "LH", "LF") for name, parts in records.items()}
    branches = added([_share(parts, _BRANCH, "BRH", "BRF") for parts in records.values()])
    return Measure(added([*files.values()]), branches if branches.total else Share(), files, document.at())


def _share(records: list[str], detail: re.Pattern[str], hit: str, found: str) -> Share:
    """A single record's own sums; else the details, merged."""
    covered, total = (re.search(rf"(?m)^{key}:(\d{{1,15}}) *$", records[0]) for key in (hit, found))
    hits: dict[str, bool] = {}
    if len(records) > 1 or not (covered and total):
        for place, count in detail.findall("".join(records)):
            hits[place] = hits.get(place, False) or (count[0] != "-" and count.strip("0.") != "")
    return Share(int(covered[1]), int(total[1])) if covered and total and not hits else hit_share(hits)
