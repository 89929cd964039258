"""Our own cards are judged by their outlines: the declared text is shaped again, and must be what is drawn."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree
from msgspec import Struct

from evicard.base.findings import CheckFailed, Finding, excerpt
from evicard.base.outputs import possible_variants
from evicard.base.text import escape
from evicard.definitions.settings import Contract
from evicard.linter.document import SVG, name_of, parse
from evicard.linter.svg import lint_svg
from evicard.render.custom.subset import SHAPES
from evicard.render.frame import BADGE, DIGEST, TIME
from evicard.typeset.outlines import Outliner
from evicard.typeset.shaping import Fonts

_REBUILD = "a card is not edited by hand: change its definition or receipt, and run `evicard build`"
_STYLE = ("font-size", "font-weight", "font-family", "font-variant", "fill")
_ON_TEXT = frozenset({"x", "y", "fill-opacity", "textLength", *_STYLE})
_ELEMENTS = frozenset(SVG + name for name in (*SHAPES, "title", "desc", "defs", "use", "text"))


class Declared(Struct):
    """One line of text, as a card declares it."""

    text: str
    line: int | None
    claim: int | None
    part: str
    """`footer`, `axis` or `body`."""


class StoredCard:
    """A card as it stands in a file."""

    def __init__(self, root: etree._Element, path: str) -> None:
        self.root, self.path = root, path
        revision = root.get("data-revision", "")
        self.revision = int(revision) if re.fullmatch("[0-9]{1,6}", revision) else None
        self.texts = [_declared(text) for text in root.iter(SVG + "text")]
        self.footer = " ".join(text.text for text in self.texts if text.part == "footer")
        found = re.search(rf"{DIGEST} ([0-9a-f]{{12}})$", self.footer)
        self.digest = found[1] if found else None

    def contract(self, contract: Contract) -> Contract:
        """The narrow variant is shown, and so judged, at a phone's width."""
        _, variant = possible_variants(self.root.get("data-evicard", ""))[-1]
        return contract.of_variant(variant)

    def lint(self, contract: Contract, fonts: Fonts) -> list[Finding]:
        try:
            findings = [*self._footer(), *self._forged(fonts), *self._strangers()]
            return findings + lint_svg(self.typeset(), contract, self.path, fonts=fonts)
        except CheckFailed as error:
            return error.at(self.path).findings

    def typeset(self) -> bytes:
        """The card before it was outlined, with every element still on its line."""
        root = deepcopy(self.root)
        for text in root.iter(SVG + "text"):
            if (outline := _outline_of(text)) is not None:
                _drop(outline)
                for key in ("fill-opacity", "textLength"):
                    text.attrib.pop(key, None)
        for definitions in root.findall(SVG + "defs"):
            _drop(definitions)
        return etree.tostring(root, encoding="utf-8")

    def _footer(self) -> Iterator[Finding]:
        for words, there in (
            (BADGE, BADGE in self.footer),
            (TIME, TIME in self.footer),
            ("the evidence digest", self.digest),
        ):
            if not there:
                yield Finding("footer", f"the footer lacks {words}", self.path, None, _REBUILD)

    def _forged(self, fonts: Fonts) -> Iterator[Finding]:
        outliner, glyphs = Outliner(fonts), _glyphs(self.root)
        outlines = set()
        for text in self.root.iter(SVG + "text"):
            outlines.add(outline := _outline_of(text))
            if outline is None or not _draws(outline, text, glyphs, outliner):
                message = f"the card declares {excerpt(text.text or '')}, but its outlines draw something else"
                yield Finding("forged", message, self.path, text.sourceline, _REBUILD)
        for use in self.root.iter(SVG + "use"):
            if outlines.isdisjoint(use.iterancestors()):
                yield Finding(
                    "forged", "the card draws a glyph that no text declares", self.path, use.sourceline, _REBUILD
                )
                return

    def _strangers(self) -> Iterator[Finding]:
        """The contract is judged on the declared text, so nothing may be there that treats the outlines otherwise."""
        elements = (*self.root.itersiblings(preceding=True), *self.root.iterdescendants(), *self.root.itersiblings())
        for element in elements:
            if what := _stranger(element):
                message = f"the card holds {what}, which evicard never draws"
                yield Finding("forged", message, self.path, element.sourceline, _REBUILD)
                return


def _stranger(element: etree._Element) -> str | None:
    if element.tag not in _ELEMENTS:
        return f"<{name_of(element)}>" if isinstance(element.tag, str) else "a processing instruction"
    keys = element.keys() if element.tag == SVG + "text" else ()
    return next((f"a text with {key!r}" for key in keys if key not in _ON_TEXT and key[:5] != "data-"), None)


def stored_card(content: bytes, path: str) -> StoredCard | None:
    """None for an SVG that is not one of ours."""
    try:
        root = parse(content)
    except CheckFailed as error:
        raise error.at(path) from None
    return StoredCard(root, path) if root.get("data-evicard") is not None else None


def _declared(text: etree._Element) -> Declared:
    claim = text.get("data-value", "")
    marks = {key for group in text.iterancestors() for key in group.attrib}
    part = "footer" if "data-footer" in marks else "axis" if "data-axis" in marks else "body"
    return Declared(
        "".join(map(str, text.itertext())),
        text.sourceline,
        int(claim) if re.fullmatch("[0-9]{1,9}", claim) else None,
        part,
    )


def _outline_of(text: etree._Element) -> etree._Element | None:
    before = text.getprevious()
    outlined = before is not None and before.tag == SVG + "g" and before.get("transform", "").startswith("matrix(")
    return before if outlined else None


def _drop(element: etree._Element) -> None:
    parent, before = element.getparent(), element.getprevious()
    lines = "\n" * etree.tostring(element).count(b"\n")
    if before is not None:
        before.tail = (before.tail or "") + lines
    if parent is not None:
        parent.text = (parent.text or "") + (lines if before is None else "")
        parent.remove(element)


def _glyphs(root: etree._Element) -> dict[str, object]:
    """What each reference draws. An id given twice draws whichever a renderer picks, so it matches nothing."""
    glyphs: dict[str, object] = {}
    for element in root.iter(etree.Element):
        if (id := element.get("id")) is not None:
            parent = element.getparent()
            plain = parent is not None and parent.tag == SVG + "defs" and not parent.attrib and not len(element)
            own = (element.tag, sorted(item for item in element.items() if item[0] != "id"))
            glyphs["#" + id] = own if plain and "#" + id not in glyphs else None
    return glyphs


def _drawing(element: etree._Element, glyphs: dict[str, object]) -> object:
    attributes = {key: glyphs.get(value) if key == "href" else value for key, value in element.items()}
    return element.tag, attributes, [_drawing(child, glyphs) for child in element]


def _draws(outline: etree._Element, text: etree._Element, glyphs: dict[str, object], outliner: Outliner) -> bool:
    keys = ["x", "y", *(key for key in _STYLE if key in text.attrib)]
    attributes = " ".join(f'{key}="{escape(text.get(key, ""))}"' for key in keys)
    typeset = f'<svg xmlns="{SVG[1:-1]}"><text {attributes}>{escape(text.text or "")}</text></svg>\n'
    try:
        again = parse(outliner.outline(typeset.encode(), b"g"))
    except (KeyError, ValueError, OverflowError):
        return False
    unpainted = text.get("fill-opacity") == "0" and not len(text)
    return unpainted and _drawing(again[0], _glyphs(again)) == _drawing(outline, glyphs)
