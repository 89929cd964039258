"""Clover XML. Each file's counts must agree with its lines, and the project's with its files.

Clover itself counts statements, of which a line may hold several. Istanbul and PHPUnit count lines under that name.
"""

from typing import TYPE_CHECKING

from evicard.base.findings import excerpt
from evicard.reports.coverage.measure import Coverage, Ratio, Unit, by_name, disagreement, ratio_of_hits, sum_of
from evicard.reports.document import Document, count_attribute

if TYPE_CHECKING:
    from lxml.etree import _Element


def read(document: Document) -> Coverage | None:
    root = document.xml
    # <testproject>, its sibling, measures the tests themselves.
    project = root.find("project") if root is not None and root.tag == "coverage" else None
    if root is None or project is None:
        return None
    if len(root.findall("project")) > 1:
        raise document.error("the Clover report holds several projects, which may cover the same lines")
    # PHPUnit names no version of Clover, and Istanbul lists no classes.
    unit: Unit = "statements" if root.get("clover") and project.find(".//class") is not None else "lines"
    elements = list(project.iter("file"))
    files = by_name((_name(file), _file(document, file, unit)) for file in elements)
    stated, counted = _metrics(project, "statements"), sum_of([*files.values()])
    if None in stated:
        return Coverage(counted, Ratio(), files, document.at_xpath("/coverage/project//file"), unit)
    if files and stated != counted:
        raise disagreement(document, stated, counted, unit)
    branches = _metrics(project, "conditionals")
    if not branches.total or (files and branches != sum_of([_metrics(file, "conditionals") for file in elements])):
        branches = Ratio()
    return Coverage(stated, branches, files, document.at_xpath("/coverage/project/metrics"), unit)


def _name(file: "_Element") -> str:
    return file.get("path") or file.get("name") or ""


def _metrics(element: "_Element", kind: str) -> Ratio:
    metrics = element.find("metrics")
    if metrics is None:
        return Ratio()
    return Ratio(count_attribute(metrics, f"covered{kind}"), count_attribute(metrics, kind))


def _file(document: Document, file: "_Element", unit: Unit) -> Ratio:
    hits: dict[str, bool] = {}
    methods = 0
    for line in file.iterchildren("line"):
        if line.get("type") == "method":
            methods += 1
        elif (count := count_attribute(line, "count")) is not None:  # Clover's own conditions have no count.
            number = line.get("num", "")
            hits[number] = hits.get(number, False) or count > 0
    stated, listed = _metrics(file, "statements"), ratio_of_hits(hits)
    if stated.covered is None or stated.total is None:
        return listed
    # PHPUnit lists the first line of a method as that method, even if it also holds a statement.
    may_be_unlisted = stated.total if unit == "statements" or not hits else methods
    if not stated.includes(listed) or stated.total - len(hits) > may_be_unlisted:
        raise disagreement(document, stated, listed, unit, of=excerpt(_name(file)[-60:], 64))
    return stated
