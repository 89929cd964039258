"""Cobertura XML. The root's counts are the tool's own; older files have only rates, and then the lines are counted."""

import re
from collections import defaultdict

from evicard.reports.coverage.measure import Coverage, Ratio, ratio_of_hits, sum_of
from evicard.reports.document import Document, count_attribute

_CONDITIONS = re.compile(r"\((\d{1,15})/(\d{1,15})\)")


def read(document: Document) -> Coverage | None:
    root = document.xml
    if root is None or root.tag != "coverage":
        return None
    if root.find("packages") is None and root.get("lines-valid") is None:
        return None  # Other formats, such as Clover, have the same root.
    hits: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    conditions: dict[tuple[str, str], Ratio] = {}
    for unit in root.iter("class"):
        name = unit.get("filename") or unit.get("name") or ""
        lines = hits[name]
        # Not the lines under <methods>, which repeat these. Classes of one file may share a line.
        for line in unit.iterfind("lines/line"):
            number = line.get("number", "")
            was_hit = line.get("hits", "0").strip("0. ") != ""  # Not zero, however it is spelt.
            lines[number] = lines.get(number, False) or was_hit
            if (text := line.get("condition-coverage")) and (taken := _CONDITIONS.search(text)):
                conditions[name, number] = Ratio(int(taken[1]), int(taken[2]))
    files = {name: ratio_of_hits(lines) for name, lines in hits.items()}
    stated = Ratio(count_attribute(root, "lines-covered"), count_attribute(root, "lines-valid"))
    branches = Ratio(count_attribute(root, "branches-covered"), count_attribute(root, "branches-valid"))
    if None in branches or not branches.total:
        branches = sum_of([*conditions.values()]) if conditions else Ratio()
    if None in stated:
        return Coverage(sum_of([*files.values()]), branches, files, document.at_xpath("//class/lines/line"))
    return Coverage(stated, branches, files, document.at_xpath("/coverage"))
