"""Compares a stored card with a fresh drawing of it, and says where they differ."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import zip_longest

from lxml import etree

from evicard.base.findings import Finding, excerpt
from evicard.base.text import NUMERAL, without_spaces
from evicard.evidence.statement import Claim
from evicard.linter.card import StoredCard, outline_of
from evicard.linter.document import SVG, Element, parse, tag_name
from evicard.pipeline import changes

_XML_SPACE = " \t\r\n"
_LONGEST_EXCERPT = 100
_CONTEXT = 20
"""Characters shown before the place where two long texts part."""


def difference(card: StoredCard, fresh: bytes, fix: str) -> Finding | None:
    """The first place where the card is not `fresh`, or None if it is the same XML document.

    Only the spelling of the XML is left out of the comparison (its encoding, quotes, comments, the order of attributes
    and the white space between elements), so no change to the picture or to its text can pass.
    """
    drawn = parse(fresh)
    if _canonical(card.root) == _canonical(drawn):
        return None
    # Glyphs come last: where a text differs, naming that text says more than naming one of its glyphs.
    for elements in (_without_glyphs, _all_elements):
        for stored, expected in zip_longest(elements(card.root), elements(drawn)):
            if message := _element_difference(stored, expected):
                return Finding("forged", message, card.path, None if stored is None else stored.sourceline, fix)
    return Finding("forged", "the card holds markup that evicard does not draw", card.path, None, fix)


def _canonical(root: Element) -> bytes | None:
    tree = deepcopy(root.getroottree())
    for parent in tree.iter(SVG + "svg", SVG + "g", SVG + "defs"):
        parent.text = (parent.text or "").strip(_XML_SPACE)
        for child in parent:
            child.tail = (child.tail or "").strip(_XML_SPACE)
    try:
        return etree.tostring(tree, method="c14n")
    except etree.C14NError:  # A namespace that is no absolute URI, which no fresh drawing has.
        return None


def _all_elements(root: Element) -> Iterator[Element]:
    return root.iter(etree.Element)


def _without_glyphs(root: Element) -> Iterator[Element]:
    glyphs = [outline_of(text) for text in root.iter(SVG + "text")] + list(root.iterfind(SVG + "defs"))
    skipped = {element for group in glyphs if group is not None for element in group.iter()}
    return (element for element in _all_elements(root) if element not in skipped)


def _element_difference(stored: Element | None, expected: Element | None) -> str | None:
    if stored is None or expected is None or stored.tag != expected.tag:
        return f"the card has {_named(stored)} where {_named(expected)} should be"
    has, should = (stored.text or "").strip(), (expected.text or "").strip()
    if has != should:
        start = next(at for at, pair in enumerate(zip_longest(has, should)) if pair[0] != pair[1])
        start = max(0, start - _CONTEXT) if len(should) > _LONGEST_EXCERPT else 0
        has, should = excerpt(has[start:], _LONGEST_EXCERPT), excerpt(should[start:], _LONGEST_EXCERPT)
        return f"the card's <{tag_name(stored)}> says {has} where it should say {should}"
    for key in dict.fromkeys([*expected.attrib, *stored.attrib]):
        if stored.get(key) != expected.get(key):
            return f"{_named(stored)} has {_attribute(stored, key)} where it should have {_attribute(expected, key)}"
    return None


def _named(element: Element | None) -> str:
    if element is None:
        return "nothing"
    return f"the text {excerpt(element.text or '')}" if element.tag == SVG + "text" else f"a <{tag_name(element)}>"


def _attribute(element: Element, key: str | bytes) -> str:
    value = element.get(key)
    return f"no {key!s}" if value is None else f"{key!s}={excerpt(value)}"


def misstated_values(card: StoredCard, claims: list[Claim], source: str, fix: str) -> Iterator[Finding]:
    """The texts that a card marks as values, and that do not spell them.

    `source` says where the right values come from, as in "its receipts give".
    """
    for index, lines in card.lines_by_value().items():
        drawn, line = " ".join(line.text for line in lines), lines[0].line
        if index >= len(claims):
            yield Finding(
                "value", f"the card shows {excerpt(drawn)}, which its evidence file does not list", card.path, line, fix
            )
            continue
        claim = claims[index]
        # A reflowed table repeats its headings, so the text may stand several times. A space makes a number two.
        rest = without_spaces(drawn).replace(without_spaces(claim.text), "")
        if rest or set(NUMERAL.findall(drawn)) - set(NUMERAL.findall(claim.text)):
            message = f"{changes.claim_name(claim)} is {excerpt(drawn)} on the card, but {source} {excerpt(claim.text)}"
            yield Finding("value", message, card.path, line, fix, changes.related_to(claim))
