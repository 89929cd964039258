"""Lints a card that evicard drew. Readers see its outlines, so each must be the glyphs of the text that it declares."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Literal

from lxml import etree
from msgspec import Struct

from evicard.base.findings import CheckFailed, Finding, excerpt
from evicard.base.outputs import possible_variants
from evicard.definitions.settings import Contract
from evicard.linter.document import SHAPES, SVG, Element, parse, tag_name
from evicard.linter.outlines import TEXT_STYLE, OutlineChecker
from evicard.linter.svg import lint_svg
from evicard.render.frame import BADGE, TIME
from evicard.render.revision import REVISION
from evicard.typeset.shaping import Fonts

_REBUILD = "a card is not edited by hand: change its definition or receipt, and run `evicard build`"
_TEXT_ATTRIBUTES = frozenset({"x", "y", "fill-opacity", "textLength", *TEXT_STYLE})
_ELEMENTS = frozenset(SVG + name for name in (*SHAPES, "g", "title", "desc", "defs", "use", "text"))


class DeclaredText(Struct):
    """One line of text, as a card's `<text>` element declares it."""

    text: str
    line: int | None
    value: int | None
    """The index, in the evidence file, of the value that it says it shows."""
    part: Literal["footer", "axis", "body"]


class StoredCard:
    """A card as it stands in a file, of any release. Nothing that it says about itself is trusted."""

    def __init__(self, root: Element, path: str) -> None:
        self.root, self.path = root, path
        self.revision = _whole_number(root.get("data-revision", ""))
        self.texts = [_declared(text) for text in root.iter(SVG + "text")]
        self.footer = " ".join(text.text for text in self.texts if text.part == "footer")
        # The word before the digest is in the card's language, or is the author's.
        cited = re.search(r" ([0-9a-f]{12})$", self.footer)
        self.digest = cited[1] if cited else None

    def lines_by_value(self) -> dict[int, list[DeclaredText]]:
        lines: dict[int, list[DeclaredText]] = {}
        for text in self.texts:
            if text.value is not None and text.text.strip():
                lines.setdefault(text.value, []).append(text)
        return lines

    def contract(self, contract: Contract) -> Contract:
        """`contract` as it applies to this variant of the card."""
        _, variant = possible_variants(self.root.get("data-evicard", ""))[-1]
        return contract.of_variant(variant)

    def lint(self, contract: Contract, fonts: Fonts) -> list[Finding]:
        findings = [*self._missing_footer(), *self._forged_outlines(fonts), *self._foreign_markup()]
        try:
            return findings + lint_svg(self.typeset(), contract, self.path, fonts=fonts)
        except CheckFailed as error:
            # A character that no font has was already reported with its line.
            reported = {finding.message for finding in findings}
            return findings + [finding for finding in error.at(self.path).findings if finding.message not in reported]

    def typeset(self) -> bytes:
        """The card before it was outlined, with every element still on its line."""
        root = deepcopy(self.root)
        for text in root.iter(SVG + "text"):
            if (outline := outline_of(text)) is not None:
                _remove(outline)
                for key in ("fill-opacity", "textLength"):
                    text.attrib.pop(key, None)
        for definitions in root.findall(SVG + "defs"):
            _remove(definitions)
        return etree.tostring(root, encoding="utf-8")

    def _finding(self, rule: str, message: str, element: Element | None = None) -> Finding:
        return Finding(rule, message, self.path, None if element is None else element.sourceline, _REBUILD)

    def _missing_footer(self) -> Iterator[Finding]:
        for words in (BADGE, TIME):
            if words not in self.footer:
                yield self._finding("footer", f"the footer lacks {words}")
        if not self.digest:
            yield self._finding("footer", "the footer lacks the evidence digest")

    def _forged_outlines(self, fonts: Fonts) -> Iterator[Finding]:
        checker = OutlineChecker(self.root, fonts, any_kerning=self.revision != REVISION)
        outlines = set()
        for text in self.root.iter(SVG + "text"):
            outline = outline_of(text)
            outlines.add(outline)
            try:
                if outline is None or not checker.draws(outline, text):
                    message = f"the card declares {excerpt(text.text or '')}, but its outlines draw something else"
                    yield self._finding("forged", message, text)
            except CheckFailed as error:
                yield from error.at(self.path, text.sourceline).findings
        for use in self.root.iter(SVG + "use"):
            if outlines.isdisjoint(use.iterancestors()):
                yield self._finding("forged", "the card draws a glyph that no text declares", use)
                return

    def _foreign_markup(self) -> Iterator[Finding]:
        """The contract is judged on the declared text, so nothing may be there that treats the outlines otherwise."""
        root = self.root
        for element in (*root.itersiblings(preceding=True), *root.iterdescendants(), *root.itersiblings()):
            if what := _foreign_part(element):
                yield self._finding("forged", f"the card holds {what}, which evicard never draws", element)
                return


def stored_card(content: bytes, path: str) -> StoredCard | None:
    """Returns None for an SVG that evicard did not draw."""
    try:
        root = parse(content)
    except CheckFailed as error:
        raise error.at(path) from None
    return StoredCard(root, path) if root.get("data-evicard") is not None else None


def outline_of(text: Element) -> Element | None:
    """The group of glyphs that stands just before a `<text>`."""
    group = text.getprevious()
    if group is None or group.tag != SVG + "g" or not {"transform", "fill"} <= set(group.attrib):
        return None
    return group


def _foreign_part(element: Element) -> str | None:
    if not isinstance(element.tag, str):
        return "a processing instruction"
    if element.tag not in _ELEMENTS:
        return f"<{tag_name(element)}>"
    if element.tag == SVG + "text":
        for key in map(str, element.attrib):
            if key not in _TEXT_ATTRIBUTES and not key.startswith("data-"):
                return f"a text with {key!r}"
    return None


def _whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def _declared(text: Element) -> DeclaredText:
    marks = {key for group in text.iterancestors() for key in group.attrib}
    content, value = "".join(map(str, text.itertext())), _whole_number(text.get("data-value", ""))
    if "data-footer" in marks:
        return DeclaredText(content, text.sourceline, value, "footer")
    return DeclaredText(content, text.sourceline, value, "axis" if "data-axis" in marks else "body")


def _remove(element: Element) -> None:
    """Leaves the element's newlines behind, so that findings about what follows it name the right line."""
    parent, before = element.getparent(), element.getprevious()
    newlines = "\n" * etree.tostring(element).count(b"\n")
    if parent is None:
        return
    if before is None:
        parent.text = (parent.text or "") + newlines
    else:
        before.tail = (before.tail or "") + newlines
    parent.remove(element)
