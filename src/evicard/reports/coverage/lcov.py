"""LCOV tracefiles. A source file may have a record for each test; a line is covered if any of them ran it."""

import posixpath
import re
from collections import defaultdict

from evicard.base.findings import excerpt
from evicard.reports.coverage.measure import Coverage, Ratio, ratio_of_hits, sum_of
from evicard.reports.document import Document

_START = re.compile(r"^[SK]F:(.*)\n?", re.MULTILINE)
_SIGNATURE = re.compile(r"^(?:end_of_record|DA:\d+,)", re.MULTILINE)
_LINE = re.compile(r"^DA:(\d+),(-?[\d.]+)", re.MULTILINE)
_BRANCH = re.compile(r"^BRDA:(.*),([\d.]+|-)(?:[eE]\+?\d+)? *$", re.MULTILINE)
_UNREACHABLE = re.compile(r"\d+,[ef]?U")
"""A branch that its author marked as unreachable, which lcov leaves out of every count."""


def read(document: Document) -> Coverage | None:
    if not _START.search(document.text) or not _SIGNATURE.search(document.text):
        return None
    records: defaultdict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    _, *pieces = _START.split(document.text)
    for name, record in zip(pieces[::2], pieces[1::2], strict=True):
        if "end_of_record" not in record:
            raise document.error(f"the record of {excerpt(name)} has no end_of_record, so the file may be cut short")
        path = posixpath.normpath(name.strip().replace("\\", "/"))
        records[spellings.setdefault(path, name.strip())].append(record)
    files = {name: _ratio(document, parts, _LINE, "LH", "LF") for name, parts in records.items()}
    branches = sum_of([_ratio(document, parts, _BRANCH, "BRH", "BRF") for parts in records.values()])
    return Coverage(sum_of([*files.values()]), branches if branches.total else Ratio(), files, document.at())


def _ratio(document: Document, records: list[str], detail: re.Pattern[str], hit_key: str, found_key: str) -> Ratio:
    """One source file's lines or branches. As in lcov itself, a record's sums count only if it lists nothing."""
    hits: dict[str, bool] = {}
    sums = set()
    for record in records:
        details = detail.findall(record)
        for place, count in details:
            if not _UNREACHABLE.match(place):
                # `-` is a branch that was never reached, and a negative count is a counter's overflow.
                was_hit = not count.startswith("-") and count.strip("0.") != ""
                hits[place] = hits.get(place, False) or was_hit
        if not details:
            covered, total = (re.search(rf"(?m)^{key}:(\d{{1,15}}) *$", record) for key in (hit_key, found_key))
            if covered and total and int(covered[1]) + int(total[1]):
                sums.add(Ratio(int(covered[1]), int(total[1])))
    if not sums:
        return ratio_of_hits(hits)
    if hits or len(sums) > 1:
        raise document.error(
            f"a source file has several records, and one gives only {found_key}, so they cannot be merged"
        )
    return sums.pop()
