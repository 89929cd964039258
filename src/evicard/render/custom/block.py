"""What a project's template drew, as the plain SVG that a page writes. Each refusal names the template's line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lxml import etree
from msgspec import Struct

from evicard.base import limits
from evicard.base.findings import CheckFailed, EvicardError, UsageError, excerpt
from evicard.base.text import escape, printable
from evicard.base.watchdog import cpu_time_limit
from evicard.evidence.card import Block
from evicard.render.canvas import Canvas, short
from evicard.render.custom.allowed_text import Listed, pieces_of
from evicard.render.custom.origins import ORIGIN
from evicard.render.custom.sandbox import Metered
from evicard.render.custom.subset import PLACE, SHAPES, TYPE, Style, attributes_of, length, lowest, moved_down, outside
from evicard.typeset.shaping import MONO, Fonts
from evicard.values.model import Kind

_TALLEST = 1_000_000
_LONGEST_LINE = 4000
_BASELINES = {"middle": 0.26, "central": 0.36, "hanging": 0.76, "text-before-edge": 0.95, "auto": 0, "alphabetic": 0}
"""How far under its `y` a text's baseline lies, in em."""


class _Span(Struct):
    text: str
    style: Style
    x: float
    y: float


class _Line(Struct):
    """Spans that follow each other, and so are read as one text."""

    spans: list[_Span]
    text: str
    style: Style


class OwnBlock:
    """One drawing of one block. `ticks` takes the labels of the axes that `chart` draws in it."""

    def __init__(self, page: Canvas, fonts: Fonts, sandbox: Metered, path: str) -> None:
        self.ticks: set[str] = set()
        self._page, self._fonts, self._sandbox, self._path = page, fonts, sandbox, path

    def draw(self, block: Block, context: dict[str, Any], literals: Sequence[str], words: dict[str, Kind]) -> str:
        drawn, listed = self._sandbox.render(self._path, context), Listed(block, literals, words)
        if any(piece.number is not None and piece.number < 0 for piece in pieces_of(block)):
            self.ticks.add("0")
        for path in self._sandbox.used:
            for text, line in self._sandbox.typed[path]:
                try:
                    listed.refuse_typed(text)
                except CheckFailed as error:
                    raise error.at(path, line) from None
        with self._at(None), cpu_time_limit(limits.REGEX_SECONDS, "setting the template's text"):
            return f'<g data-template="{escape(block.type)}">{self._rewritten(drawn, listed)}</g>'

    def _rewritten(self, drawn: str, listed: Listed) -> str:
        parts = list(self._element(self._parsed(drawn), {"font-size": "16", "fill": self._page.theme.text}, 0))
        if not self._page.bottom <= _TALLEST:
            raise UsageError("limit", f"the block is past the limit of {_TALLEST:,} px in height", self._path)
        lines = iter(self._judged([part for part in parts if isinstance(part, _Line)], listed))
        return "".join(part if isinstance(part, str) else next(lines) for part in parts)

    def _parsed(self, drawn: str) -> etree._Element:
        try:
            return etree.fromstring(f"<g>{drawn}</g>".encode(), etree.XMLParser(remove_comments=True, remove_pis=True))
        except etree.XMLSyntaxError as error:
            reason = re.sub(r",? (line|column) \d+", "", error.msg)
            place = self._sandbox.origins.before(drawn, error.lineno or 0, self._path)
            fix = "draw the inside of an <svg>, and close every tag"
            raise UsageError("template", f"the output is not well-formed SVG: {reason}", *place, fix) from None

    @contextmanager
    def _at(self, origin: str | None) -> Iterator[None]:
        try:
            yield
        except EvicardError as error:
            raise error.at(*self._sandbox.origins.place(origin, self._path)) from None

    def _element(self, element: etree._Element, inherited: Style, shift: float) -> Iterator[str | _Line]:
        with self._at(element.get(ORIGIN, inherited.get(ORIGIN))):
            tag = etree.QName(element).localname
            if tag not in SHAPES and tag != "text":
                raise outside(f"<{tag}>")
            given = attributes_of(element)
            kept = {key: value for key, value in given.items() if key not in TYPE and not key.startswith("data-")}
            style = inherited | {key: given[key] for key in given if key not in kept or key == "fill"}
            shift += moved_down(given)
            if tag == "text":
                around = {key: value for key, value in kept.items() if key not in PLACE and key != "fill"}
                yield f"<g{_spelt(around | {'stroke': 'none'})}>"
                yield from self._lines(element, style, shift)
                yield "</g>\n"
                return
            if loose := "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
                raise UsageError("template", f"{excerpt(loose)} is outside any <text>", fix="draw it with text(...)")
            if tag != "g" and len(element):
                raise outside(f"<{etree.QName(element[0]).localname}> in a <{tag}>")
            self._page.reach(shift + lowest(tag, given))
            yield f"<{tag}{_spelt(kept)}{'/' * (tag != 'g')}>\n"
            for child in element:
                yield from self._element(child, style, shift)
            yield "</g>\n" * (tag == "g")

    def _lines(self, element: etree._Element, style: Style, shift: float) -> Iterator[_Line]:
        """Each span is placed by the widths of those before it, since a card holds no `<tspan>` and no anchor."""
        chunks: list[list[_Span]] = []
        x = y = 0.0
        for text, own, place in _spans(element, style):
            if "x" in place or not chunks:
                chunks.append([])
            x = (length(place["x"]) if "x" in place else x) + length(place.get("dx", "0"))
            y = (length(place["y"]) if "y" in place else y) + length(place.get("dy", "0"))
            if text := text if chunks[-1] and not chunks[-1][-1].text.endswith(" ") else text.lstrip():
                chunks[-1].append(_Span(text, own, x, y))
                x += self._width(text, own)
        for chunk in chunks:
            if spans := [span for span in chunk if span.text.strip()]:
                first, last = spans[0], spans[-1]
                share = {"middle": 0.5, "end": 1}.get(first.style.get("text-anchor", ""), 0)
                back = (last.x + self._width(last.text.rstrip(), last.style) - first.x) * share
                text = "".join(span.text for span in chunk).strip()
                yield _Line([self._settled(span, back, shift) for span in spans], text, first.style)

    def _settled(self, span: _Span, back: float, shift: float) -> _Span:
        if (baseline := span.style.get("dominant-baseline", "auto")) not in _BASELINES:
            raise outside(f"dominant-baseline={excerpt(baseline)}")
        size, indent = length(span.style["font-size"]), span.text[: -len(span.text.lstrip())]
        y = span.y + _BASELINES[baseline] * size
        self._page.reach(shift + y + size * 0.35)
        return _Span(span.text.strip(), span.style, span.x - back + self._width(indent, span.style), y)

    def _width(self, text: str, style: Style) -> float:
        if len(text) > _LONGEST_LINE:
            raise CheckFailed("overflow", f"{excerpt(text)} is too long for one line", fix="wrap it with text(...)")
        return self._fonts.face(*_face(style)).lines[text].advance * length(style["font-size"]) / 1000

    def _judged(self, lines: list[_Line], listed: Listed) -> Iterator[str]:
        """Only lines that spell a value in full may cite it; the template's own marks decide nothing."""
        texts, at = [(line.text, line.style.get("data-value")) for line in lines], 0
        while at < len(lines):
            line = lines[at]
            if "data-axis" in line.style and line.text in self.ticks:
                count, marks = 1, None
            elif whole := listed.whole(texts, at):
                count, claim = whole[1], whole[0].claim
                marks = "" if claim is None else f' data-material="true" data-value="{claim}"'
            else:
                with self._at(line.style.get(ORIGIN)):
                    count, marks = 1, ' data-material="true"' * listed.holds_value(line.text)
            for line in lines[at : at + count]:
                drawn = "".join(_text(span, marks or "") for span in line.spans)
                yield f'<g data-axis="true">{drawn}</g>' if marks is None else drawn
            at += count


def _text(span: _Span, marks: str) -> str:
    bold, mono, tabular = _face(span.style)
    attributes = f'font-size="{length(span.style["font-size"]):g}"' + ' font-weight="700"' * bold
    attributes += f' font-family="{MONO}"' * mono + ' font-variant="tabular-nums"' * tabular
    attributes += f' fill="{escape(span.style["fill"])}"{marks}'
    return f'<text x="{short(span.x)}" y="{short(span.y)}" {attributes}>{escape(span.text)}</text>'


def _spans(element: etree._Element, style: Style) -> Iterator[tuple[str, Style, Style]]:
    given = attributes_of(element)
    style = style | {key: value for key, value in given.items() if key not in PLACE}
    yield _flat(element.text), style, {key: value for key, value in given.items() if key in PLACE}
    for child in element:
        if (tag := etree.QName(child).localname) != "tspan":
            raise outside(f"<{tag}> in a <text>")
        for key in attributes_of(child):
            if key not in TYPE | PLACE and key != "fill" and not key.startswith("data-"):
                raise outside(f"{key} on a <tspan>")
        yield from _spans(child, style)
        yield _flat(child.tail), style, {}


def _flat(text: str | None) -> str:
    return re.sub("[ \t\n]+", " ", printable(text or ""))


def _face(style: Style) -> tuple[bool, bool, bool]:
    bold = style.get("font-weight", "") in ("bold", "bolder", "600", "700", "800", "900")
    return bold, "mono" in style.get("font-family", "").lower(), "tabular" in style.get("font-variant", "")


def _spelt(attributes: Style) -> str:
    return "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
