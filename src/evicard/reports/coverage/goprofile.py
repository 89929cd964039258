"""Go's cover profiles. They count statements, in blocks, and do not say which lines hold one."""

import re

from evicard.base.findings import excerpt
from evicard.reports.coverage.measure import Coverage, Ratio, by_name, sum_of
from evicard.reports.document import Document

_MODE = re.compile(r"mode: (?:set|count|atomic)")
_BLOCK = re.compile(r"(.+):(\d+\.\d+,\d+\.\d+) (\d{1,15}) (\d+)")


def read(document: Document) -> Coverage | None:
    if not _MODE.match(document.text.lstrip()):
        return None
    # Profiles that were joined with `cat` each keep their first line.
    lines = [line for line in map(str.strip, document.text.split("\n")) if line and not _MODE.fullmatch(line)]
    if lines and not _BLOCK.fullmatch(lines[0]):
        return None
    # With -coverpkg, a block is listed once for each test binary. As in `go tool cover`, it is covered if any ran it.
    blocks: dict[tuple[str, str], Ratio] = {}
    for line in lines:
        found = _BLOCK.fullmatch(line)
        if not found:
            raise document.error(f"{excerpt(line)} is not a block of a Go profile, so the file may be cut short")
        place, statements = (found[1], found[2]), int(found[3])
        earlier = blocks.setdefault(place, Ratio(0, statements))
        if earlier.total != statements:
            raise document.error(f"{excerpt(line)} repeats a block with another number of statements")
        if found[4].strip("0"):
            blocks[place] = Ratio(statements, statements)
    files = by_name((name, ratio) for (name, _), ratio in blocks.items())
    return Coverage(sum_of([*files.values()]), Ratio(), files, document.at(), "statements")
