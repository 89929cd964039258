"""Holds an SVG to the font contract."""

from typing import TYPE_CHECKING

from evicard.base.findings import Finding, UnfitError
from evicard.definitions.settings import Contract
from evicard.lint.document import SVG, parse

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts


def lint_svg(source: bytes, contract: Contract, path: str, *, fonts: "Fonts | None" = None) -> list[Finding]:
    try:
        root = parse(source)
    except UnfitError as error:
        return error.at(path).findings
    if fonts is None:
        return [Finding("unverifiable", "only typeset cards are understood", path)]
    scale = contract.width / float(root.get("width", contract.width))
    findings = []
    for text in root.iter(SVG + "text"):
        size = float(text.get("font-size", 16)) * scale
        least = contract.material if text.get("data-material") == "true" else contract.text
        if size < least:
            findings.append(Finding("size", f"{text.text!r} is {size:g} px, under {least:g}", path, text.sourceline))
    return findings
