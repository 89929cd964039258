"""Odd and oversized files get a finding, never a traceback; ordinary encodings and large figures are read."""

import gzip
import random
from pathlib import Path

import pytest
from linter.compose import Figure
from linter.figures import figure, findings, rules, token

from evicard.base.findings import CheckFailed
from evicard.definitions.settings import Contract
from evicard.linter.document import parse
from evicard.linter.geometry.index import WorkBudget

GOOD = figure(token())


def doubling(levels: int, step: str) -> str:
    return '<defs><path id="n0" d="M0 0h1"/>' + "".join(step.format(n, n + 1) for n in range(levels)) + "</defs>"


USES = '<g id="n{1}"><use href="#n{0}"/><use href="#n{0}"/></g>'
MARKERS = '<marker id="n{1}"><path d="M0 0h1" marker-start="url(#n{0})" marker-end="url(#n{0})"/></marker>'
ENTITY = '<!DOCTYPE svg [<!ENTITY a "43">]>'
REFUSED = {
    "not well-formed": (b"", GOOD[:-3], b"\x89PNG\r\n"),
    "gzip": (gzip.compress(GOOD),),
    "not SVG": (b"<svg/>", b"<html/>"),
    "entit": (
        ENTITY.encode() + GOOD,
        (ENTITY + GOOD.decode()).encode("utf-16"),
        b'<!DOCTYPE svg [<!ATTLIST text opacity CDATA "0">]>' + GOOD,
        b'<!DOCTYPE svg SYSTEM "svg.dtd">' + figure(token("", "4&nbsp;3")),
    ),
    "cycle": (figure('<g id="a"><use href="#a"/></g>'), figure('<use id="a" href="#b"/><use id="b" href="#a"/>')),
    "multiply": (
        figure(doubling(30, USES) + '<use href="#n30"/>'),
        figure(doubling(30, MARKERS) + '<path d="M0 0h1" marker-end="url(#n30)"/>'),
    ),
    "levels": (figure("<g>" * 150 + "</g>" * 150), figure(token("", "<tspan>" * 150 + "</tspan>" * 150))),
    "canvas": (figure("", 'viewBox="0 0 0 0"'), figure("", 'width="1e99"')),
}


@pytest.mark.parametrize(
    ("cause", "number"), [(cause, number) for cause, sources in REFUSED.items() for number in range(len(sources))]
)
def test_a_file_that_cannot_be_judged_is_refused_with_its_cause(cause, number):
    [finding] = findings(REFUSED[cause][number])
    assert (finding.rule, finding.path) == ("unverifiable", "figure.svg")
    assert cause in finding.message


def test_moderate_nesting_and_copying_are_read():
    assert findings("<g>" * 90 + token() + "</g>" * 90) == []
    assert findings(doubling(8, USES) + '<use href="#n8"/>' + token()) == []


def test_a_marker_that_its_own_path_inherits_is_drawn_once():
    style = '<style>path{marker-end:url(#m)}</style><marker id="m"><path d="M0 0h1"/></marker>'
    assert findings(style + '<path d="M0 0h9"/>' + token()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_endings_change_nothing(encoding):
    text = figure(token('font-size="8"', "도구 43")).decode().replace("\n", "\r\n")
    [finding] = findings(text.encode(encoding))
    assert (finding.rule, finding.line) == ("size", 3)
    assert "도구 43" in finding.message


def test_the_dtd_that_a_doctype_names_is_not_read(tmp_path: Path):
    (dtd := tmp_path / "svg.dtd").write_text("<<< reading this would be an error")
    assert findings(f'<!DOCTYPE svg SYSTEM "{dtd.as_uri()}">'.encode() + GOOD) == []


def test_a_linked_style_sheet_is_external():
    assert rules(b'<?xml-stylesheet href="a.css"?>' + GOOD) == {"external"}
    assert rules(b'<?xpacket begin=""?>' + GOOD) == set()


def test_parse_raises_what_lint_reports():
    with pytest.raises(CheckFailed) as raised:
        parse(b"<svg")
    assert raised.value.findings[0].rule == "unverifiable"


def test_the_work_grows_linearly_with_a_grid_of_labelled_cells(monkeypatch):
    spent, spend = [], WorkBudget.spend
    monkeypatch.setattr(WorkBudget, "spend", lambda self, steps: (spent.append(max(steps, 0)), spend(self, steps)))

    def work(rows: int) -> int:
        places = [(x * 60, y * 30) for x in range(10) for y in range(rows)]
        cell = '<rect x="{}" y="{}" width="60" height="30" fill="#eee" opacity=".5"/><text x="{}" y="{}">43</text>'
        spent.clear()
        body = "".join(cell.format(x, y, x + 9, y + 20) for x, y in places)
        assert findings(figure(body, f'viewBox="0 0 600 {rows * 30}"')) == []
        return sum(spent)

    assert 0 < work(200) <= 10.5 * work(20)


def test_a_heap_of_texts_gets_at_most_one_collision_each():
    assert 0 < len(findings("\n".join([token()] * 2000))) <= 2000


def test_any_value_in_any_attribute_gives_findings_and_no_exception():
    values = ["", "0", "-1", "1e999", "1e-320", "9e8", "NaN", "none", "inherit", "50%", "url(#n1)", "#n2", "(", "0 0"]
    choose = random.Random(0)
    for seed in range(400):
        parts = Figure(seed).svg.split('"')
        for _ in range(3):
            parts[choose.randrange(1, len(parts), 2)] = choose.choice(values)
        assert all(finding.fix for finding in findings('"'.join(parts).encode(), Contract())), seed
