"""Cobertura XML. The root's counts are the tool's own; older files have only rates, and then the lines are counted."""

import re
from collections import defaultdict

from evicard.reports.coverage.measure import Measure, Share, added, hit_share
from evicard.reports.document import Document, count

_CONDITIONS = re.compile(r"\((\d{1,15})/(\d{1,15})\)")


def read(document: Document) -> Measure | None:
    root = document.xml
    if root is None or root.tag != "coverage" or (root.find("packages") is None and root.get("lines-valid") is None):
        return None
    hits: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    conditions: dict[tuple[str, str], Share] = {}
    for unit in root.iter("class"):
        name = unit.get("filename") or unit.get("name") or ""
        lines = hits[name]
        # Not the lines under <methods>, which repeat these. Classes of one file may share a line.
        for line in unit.iterfind("lines/line"):
            number = line.get("number", "")
            lines[number] = lines.get(number, False) or line.get("hits", "0").strip("0. ") != ""
            if (text := line.get("condition-coverage")) and (taken := _CONDITIONS.search(text)):
                conditions[name, number] = Share(int(taken[1]), int(taken[2]))
    files = {name: hit_share(lines) for name, lines in hits.items()}
    stated = Share(count(root, "lines-covered"), count(root, "lines-valid"))
    branches = Share(count(root, "branches-covered"), count(root, "branches-valid"))
    if None in branches or not branches.total:
        branches = added([*conditions.values()]) if conditions else Share()
    if None in stated:
        return Measure(added([*files.values()]), branches, files, document.at_xpath("//class/lines/line"))
    return Measure(stated, branches, files, document.at_xpath("/coverage"))
