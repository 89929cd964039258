"""Holds an SVG to the font contract: every rule, in each colour scheme that the file tells apart."""

import re
from typing import TYPE_CHECKING

from evicard.base.findings import CheckFailed, Finding
from evicard.definitions.settings import Contract
from evicard.linter.build import scene_of
from evicard.linter.css.colours import DARK_PAGE, WHITE
from evicard.linter.document import Element, parse, refusal
from evicard.linter.geometry.primitives import NOWHERE, Box, union
from evicard.linter.rules import (
    RULES,
    clipped,
    contrast,
    covered,
    external,
    hidden,
    overflow,
    overlap,
    size,
    unverifiable,
)
from evicard.linter.scene.model import Scene
from evicard.linter.scene.state import Terms
from evicard.linter.text import unrendered

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

_CHECKS = [
    (module.__name__.rpartition(".")[2], module.check)
    for module in (size, hidden, contrast, overflow, clipped, covered, overlap, external, unverifiable)
]
_CSS = ("//@style", "//*[local-name()='style']/text()", "//*[local-name()='style']/@media")
_HANDLER = re.compile(rb"on(?:load|error|begin|resize)")
_SCHEMED = re.compile(r"color-scheme|\\", re.IGNORECASE)  # A CSS escape can spell anything.


def lint_svg(source: bytes, contract: Contract, path: str, *, fonts: "Fonts | None" = None) -> list[Finding]:
    """The findings of one file, in the order of its lines.

    With `fonts`, the file is a typeset card whose text will be drawn in exactly those, and a glyph that they lack
    raises `CheckFailed`.
    """
    located = located_findings(source, contract, path, fonts)
    return [finding for finding, _ in located]


def located_findings(source: bytes, contract: Contract, path: str, fonts: "Fonts | None") -> list[tuple[Finding, Box]]:
    """Each finding with its box in shown pixels."""
    try:
        try:
            found = _judge(parse(source), contract, path, fonts, fonts is None or bool(_HANDLER.search(source)))
        except RecursionError:
            raise refusal("the file nests too deeply to be judged", fix="flatten the groups and the CSS") from None
    except CheckFailed as error:
        if error.findings[0].rule != "unverifiable":
            raise
        return [(finding, NOWHERE) for finding in error.at(path).findings]
    return sorted(found.items(), key=lambda pair: pair[0].line or 0) if found else []


def _judge(root: Element, contract: Contract, path: str, fonts: "Fonts | None", scripted: bool) -> dict[Finding, Box]:
    by_marks = fonts is not None or bool(root.xpath(unrendered.MARKED))
    terms = Terms(contract.width, max(contract.material, contract.text), contract.text or None, by_marks, fonts)
    schemed = fonts is None and any(_SCHEMED.search(css) for where in _CSS for css in root.xpath(where))
    scene = scene_of(root, contract, terms, (WHITE,) if schemed else (WHITE, DARK_PAGE), dark=False)
    if scripted:
        unrendered.add_handlers(root, scene)
    if schemed:
        return _in_both(scene, scene_of(root, contract, terms, (DARK_PAGE,), dark=True), path)
    return _findings(scene, path)


def _in_both(light: Scene, dark: Scene, path: str) -> dict[Finding, Box]:
    from evicard.linter.text.alternates import excuse_alternates

    excuse_alternates(light, dark)
    found = _findings(light, path)
    return found | {
        Finding(finding.rule, f"{finding.message}, in the dark scheme", path, finding.line, finding.fix): box
        for finding, box in _findings(dark, path).items()
        if finding not in found
    }


def _findings(scene: Scene, path: str) -> dict[Finding, Box]:
    found: dict[Finding, Box] = {}
    for rule, check in _CHECKS:
        for element, message, fix, box in check(scene):
            finding = Finding(rule, message, path, element.sourceline, fix or _remedy(rule))
            found[finding] = union((found[finding], box)) if finding in found else box
    return found


def _remedy(rule: str) -> str:
    remedy = RULES[rule].remedy.replace("`", "")
    return remedy[0].lower() + remedy[1:-1]
