"""JaCoCo XML. The lines of its source files are counted, and the report's own counter must agree with them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from evicard.base.findings import EvidenceError
from evicard.reports.coverage.measure import Coverage, Ratio, by_name, disagreement, sum_of
from evicard.reports.document import Document, count_attribute

if TYPE_CHECKING:
    from lxml.etree import _Element


def read(document: Document) -> Coverage | None:
    root = document.xml
    if root is None or not _is_jacoco(root):
        return None
    measured = {file: _measure(file) for file in root.iter("sourcefile")}
    files = by_name((_name(file), lines) for file, (lines, _) in measured.items())
    counted = sum_of([*files.values()])
    counted_branches = sum_of([branches for _, branches in measured.values()])
    stated, stated_branches = _counters([root], "LINE"), _counters([root], "BRANCH")
    classes = list(root.iter("class"))
    if classes and not stated.total and not counted.total:
        message = "the JaCoCo report counts no lines"
        raise EvidenceError("report", message, fix="compile with line numbers (javac -g), and measure again")

    # A class that was compiled without the name of its source file is in the total, but in no <sourcefile>.
    unnamed = [each for each in classes if each.get("sourcefilename") is None]
    branches = _branches(stated_branches, counted_branches, _counters(unnamed, "BRANCH"), bool(measured))
    if not measured or stated in (counted, sum_of([counted, _counters(unnamed, "LINE")])):
        return Coverage(stated, branches, files, document.at_xpath("/report/counter"))
    # A total that counts a shared line once for each class agrees with the lines, though it is not their count.
    if stated.total and stated != _counters(classes, "LINE"):
        raise disagreement(document, stated, counted)
    return Coverage(counted, branches, files, document.at_xpath("//sourcefile/line"))


def _is_jacoco(root: "_Element") -> bool:
    has_jacoco_element = any(root.find(path) is not None for path in ("sessioninfo", ".//counter[@missed][@covered]"))
    return has_jacoco_element or "JACOCO" in (root.getroottree().docinfo.doctype or "")


def _name(file: "_Element") -> str:
    """The file's path. In a report of several modules, it starts with the name of the module."""
    parts = [
        each.get("name")
        for each in (next(file.iterancestors("group"), None), file.getparent(), file)
        if each is not None
    ]
    return "/".join(filter(None, parts))


def _measure(file: "_Element") -> tuple[Ratio, Ratio]:
    """The file's lines and branches. As in JaCoCo, a line is covered if any of its instructions ran."""
    covered = total = taken = missed = 0
    for line in file.iterchildren("line"):
        ran = bool(count_attribute(line, "ci"))
        covered += ran
        total += ran or bool(count_attribute(line, "mi"))
        taken += count_attribute(line, "cb") or 0
        missed += count_attribute(line, "mb") or 0
    if not total:
        return _counters([file], "LINE"), _counters([file], "BRANCH")
    return Ratio(covered, total), Ratio(taken, taken + missed)


def _counters(elements: Iterable["_Element"], kind: str) -> Ratio:
    """The sum of the elements' own counters. JaCoCo leaves out a counter that is 0 of 0."""
    counters = [each for element in elements for each in element.iterchildren("counter") if each.get("type") == kind]
    covered, missed = (sum(count_attribute(each, key) or 0 for each in counters) for key in ("covered", "missed"))
    return Ratio(covered, covered + missed)


def _branches(stated: Ratio, counted: Ratio, unnamed: Ratio, lists_files: bool) -> Ratio:
    """The report's counter, or GAP if the lines contradict it."""
    agrees = not lists_files or stated in (counted, sum_of([counted, unnamed]))
    return stated if stated.total and agrees else Ratio()
