"""What a project's template drew, as the plain SVG that a page writes. A number in it must be a listed one."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from evicard.base.findings import UnfitError, UsageError, excerpt
from evicard.base.text import escape, printable
from evicard.blocks.page import short
from evicard.evidence.card import Block, Item, Piece
from evicard.evidence.typed import free_claims
from evicard.typeset.shaping import MONO, Fonts
from evicard.values.model import Kind

_SHAPES = {"g", "rect", "circle", "ellipse", "line", "polyline", "polygon", "path"}
_TYPE = {"font-size", "font-weight", "font-family", "font-variant", "text-anchor"}
_PLACE = {"x", "y", "dx", "dy"}
_PAINT = re.compile(r"(fill|stroke)(-[a-z]+)?|opacity|transform|display|visibility|data-[a-z-]+")
_GEOMETRY = {"x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "d", "points"}
_NUMBER = re.compile(r"\s*(-?\d{1,6}(?:\.\d*)?|-?\.\d+)(?:px)?\s*")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
Style = dict[str, str]


def pieces_of(holder: Block | Item) -> Iterator[Piece]:
    for name in holder.__struct_fields__:
        value = getattr(holder, name)
        if type(value) is Piece:
            yield value
        elif type(value) is list:
            for item in value:
                yield from pieces_of(item)


class Rewriter:
    """`bottom` is the lowest text or rectangle met, for a template that never says how tall it is."""

    def __init__(self, block: Block, fonts: Fonts, literals: Sequence[str], words: dict[str, Kind], ink: str) -> None:
        self.bottom = 0.0
        self.ticks: set[str] = set()
        self._fonts, self._literals, self._words, self._ink = fonts, literals, words, ink
        pieces = list(pieces_of(block))
        self._values = {str(piece.claim): piece.text for piece in pieces if piece.claim is not None}
        self._listed = {token for text in self._values.values() for token in self._tokens(text)}
        self._texts = [" ".join(piece.text.split()) for piece in pieces]

    def _tokens(self, text: str) -> list[str]:
        return free_claims(text, (), self._words)

    def rewrite(self, drawn: str) -> str:
        try:
            root = etree.fromstring(f"<g>{drawn}</g>".encode(), etree.XMLParser(remove_comments=True, remove_pis=True))
        except (etree.XMLSyntaxError, UnicodeError) as error:
            fix = "draw the inside of an <svg>, and close every tag"
            raise UsageError("template", f"the template's output is not well-formed SVG: {error}", fix=fix) from None
        return "".join(self._element(root, {"font-size": "16", "fill": self._ink}, 0))

    def _element(self, element: etree._Element, inherited: Style, shift: float) -> Iterator[str]:
        tag = etree.QName(element).localname
        if tag not in _SHAPES and tag != "text":
            raise _outside_subset(f"<{tag}>")
        given = _attributes(element)
        style = inherited | {key: value for key, value in given.items() if key in _TYPE or key == "fill"}
        if moved := re.fullmatch(r"\s*translate\([^, ]+[, ]+([\d.]+)\s*\)\s*", given.get("transform", "")):
            shift += _number(moved[1])
        kept = {key: value for key, value in given.items() if key not in _TYPE and not key.startswith("data-")}
        if tag == "text":
            around = {key: value for key, value in kept.items() if key not in _PLACE and key != "fill"}
            yield f"<g{_spelt(around | {'stroke': 'none'})}>{''.join(self._text(element, style, shift))}</g>\n"
            return
        if loose := "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
            raise UsageError("template", f"{excerpt(loose)} is outside any <text>", fix="draw it with text(...)")
        if tag == "rect" and _NUMBER.fullmatch(given.get("height", "")):
            self.bottom = max(self.bottom, shift + _number(given.get("y", "0")) + _number(given["height"]))
        inside = "".join(part for child in element for part in self._element(child, style, shift))
        yield f"<g{_spelt(kept)}>\n{inside}</g>\n" if tag == "g" else f"<{tag}{_spelt(kept)}/>\n"

    def _text(self, element: etree._Element, style: Style, shift: float) -> Iterator[str]:
        """One `<text>` a span, each placed by the widths of those before it."""
        chunks: list[list[tuple[str, Style, float, float]]] = []
        x = y = 0.0
        for text, own, place in _spans(element, style):
            if "x" in place or not chunks:
                chunks.append([])
            x = _number(place.get("x", str(x))) + _number(place.get("dx", "0"))
            y = _number(place.get("y", str(y))) + _number(place.get("dy", "0"))
            text = text if chunks[-1] else text.lstrip()
            if text:
                chunks[-1].append((text, own, x, y))
                x += self._width(text, own)
        for chunk in filter(None, chunks):
            self._check("".join(span[0] for span in chunk).strip())
            last, own, end, _ = chunk[-1]
            share = {"middle": 0.5, "end": 1}.get(chunk[0][1].get("text-anchor", ""), 0)
            back = (end + self._width(last.rstrip(), own) - chunk[0][2]) * share
            for text, own, x, y in chunk:
                if text.strip():
                    self.bottom = max(self.bottom, shift + y + _number(own["font-size"]) * 0.4)
                    yield self._span(text.strip(), own, x - back + self._width(text[: text.startswith(" ")], own), y)

    def _width(self, text: str, style: Style) -> float:
        return self._fonts.face(*_face(style)).lines[text].advance * _number(style["font-size"]) / 1000

    def _check(self, text: str) -> None:
        if text in self.ticks or any(_is_line_of(text, whole) for whole in self._texts):
            return
        if typed := [token for token in free_claims(text, self._literals, self._words) if token not in self._listed]:
            if typed == ["GAP"]:
                return
            message = f"the template draws {excerpt(typed[0])}, in {excerpt(text)}, which is no value of its block"
            raise UnfitError("typed-number", message, fix="compute it in the definition, or list it in `literals`")

    def _span(self, text: str, style: Style, x: float, y: float) -> str:
        bold, mono, tabular = _face(style)
        attributes = f'font-size="{_number(style["font-size"]):g}"' + ' font-weight="700"' * bold
        attributes += f' font-family="{MONO}"' * mono + ' font-variant="tabular-nums"' * tabular
        attributes += f' fill="{escape(style["fill"])}"'
        claim = style.get("data-value", "")
        if not _is_line_of(text, " ".join(self._values.get(claim, "").split())):
            claim = next((index for index, value in self._values.items() if value == text), "")
        holds = any(_is_line_of(value, text) for value in self._values.values() if value) or self._listed & {
            *self._tokens(text)
        }
        if claim or (holds and text not in self.ticks):
            attributes += ' data-material="true"' + (f' data-value="{claim}"' if claim else "")
        return f'<text x="{short(x)}" y="{short(y)}" {attributes}>{escape(text)}</text>'


def _is_line_of(line: str, whole: str) -> bool:
    """Whether `line` is a part of `whole` that cuts no number short."""
    return line in whole and {*_DIGITS.findall(line)} <= {*_DIGITS.findall(whole)}


def _spans(element: etree._Element, style: Style) -> Iterator[tuple[str, Style, Style]]:
    given = _attributes(element)
    if element.tag != "text" and (
        unknown := [key for key in given if key not in (*_TYPE, *_PLACE, "fill") and "data-" not in key]
    ):
        raise _outside_subset(f"{unknown[0]} on a <tspan>")
    style = style | {key: value for key, value in given.items() if key not in _PLACE}
    yield _flat(element.text), style, {key: given[key] for key in _PLACE & given.keys()}
    for child in element:
        if (tag := etree.QName(child).localname) != "tspan":
            raise _outside_subset(f"<{tag}> in a <text>")
        yield from _spans(child, style)
        yield _flat(child.tail), style, {}


def _flat(text: str | None) -> str:
    return re.sub("[ \t\n]+", " ", printable(text or ""))


def _face(style: Style) -> tuple[bool, bool, bool]:
    bold = style.get("font-weight", "") in ("bold", "bolder", "600", "700", "800", "900")
    return bold, "mono" in style.get("font-family", "").lower(), "tabular" in style.get("font-variant", "")


def _number(text: str) -> float:
    if not (found := _NUMBER.fullmatch(text)):
        raise _outside_subset(f"the length {excerpt(text)}")
    return float(found[1])


def _attributes(element: etree._Element) -> Style:
    given = {str(key): str(value) for key, value in element.items()}
    for key, value in given.items():
        known = key in _GEOMETRY or key in _TYPE or key in _PLACE or _PAINT.fullmatch(key)
        if not known or "url" in value.lower() or "\\" in value:
            raise _outside_subset(f"{key}={excerpt(value)}")
    return given


def _spelt(attributes: Style) -> str:
    return "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())


def _outside_subset(what: str) -> UnfitError:
    fix = "use shapes and text with plain attributes: no CSS, script, image, link or id"
    return UnfitError("unverifiable", f"the template draws {what}, which a card may not hold", fix=fix)
