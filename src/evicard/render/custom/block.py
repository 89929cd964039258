"""Draws a block with a project's template, checks the output, and rewrites it as the plain SVG that a card holds.

Each refusal names the template's line.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lxml import etree

from evicard.base import limits
from evicard.base.findings import CheckFailed, EvicardError, UsageError, excerpt
from evicard.base.text import escape
from evicard.base.watchdog import cpu_time_limit
from evicard.evidence.card import Block
from evicard.render.canvas import BODY_SIZE, Canvas
from evicard.render.custom import subset
from evicard.render.custom.allowed_text import AllowedText, DrawnLine
from evicard.render.custom.lines import Line, lay_out
from evicard.render.custom.origins import ORIGIN
from evicard.render.custom.sandbox import SandboxedEnvironment
from evicard.render.custom.subset import Attributes, not_allowed
from evicard.render.markup import MATERIAL, claim_attributes
from evicard.typeset.shaping import Fonts
from evicard.values.model import Kind

_TALLEST_BLOCK = 1_000_000


class CustomTemplate:
    def __init__(self, canvas: Canvas, fonts: Fonts, sandbox: SandboxedEnvironment, path: str) -> None:
        self._canvas, self._fonts, self._sandbox, self._path = canvas, fonts, sandbox, path

    def draw(
        self, block: Block, context: dict[str, Any], literals: Sequence[str], verdict_words: dict[str, Kind]
    ) -> str:
        output = self._sandbox.render(self._path, context)
        allowed = AllowedText(block, literals, verdict_words, self._canvas.language)
        for hard_coded in output.hard_coded:
            try:
                allowed.refuse_hard_coded(hard_coded.text, hard_coded.is_conditional)
            except CheckFailed as error:
                raise error.at(hard_coded.path, hard_coded.line) from None
        with self._errors_at(None), cpu_time_limit(limits.REGEX_SECONDS, "setting the template's text"):
            return f'<g data-template="{escape(block.type)}">{self._rewrite(output.svg, allowed)}</g>'

    @contextmanager
    def _errors_at(self, origin: str | None) -> Iterator[None]:
        """Gives a finding that has no place yet the template line that `origin` names."""
        try:
            yield
        except EvicardError as error:
            raise error.at(*self._sandbox.origins.decode(origin, self._path)) from None

    def _rewrite(self, svg: str, allowed: AllowedText) -> str:
        default_style = {"font-size": str(BODY_SIZE), "fill": self._canvas.theme.text}
        parts = list(self._rewrite_element(self._parse(svg), default_style, 0))
        if not self._canvas.bottom <= _TALLEST_BLOCK:  # Written this way round to refuse NaN too.
            raise UsageError("limit", f"the block is past the limit of {_TALLEST_BLOCK:,} px in height", self._path)
        # One value may be wrapped over several elements, so the lines are checked together and then put back.
        lines = self._write_lines([part for part in parts if isinstance(part, Line)], allowed)
        return "".join(part if isinstance(part, str) else next(lines) for part in parts)

    def _parse(self, svg: str) -> etree._Element:
        try:
            return etree.fromstring(f"<g>{svg}</g>".encode(), etree.XMLParser(remove_comments=True, remove_pis=True))
        except etree.XMLSyntaxError as error:
            # The parser's lines are those of the output, which the author never sees.
            reason = re.sub(r",? (line|column) \d+", "", error.msg)
            place = self._sandbox.origins.last_before(svg, error.lineno or 0, self._path)
            fix = "draw the inside of an <svg>, and close every tag"
            raise UsageError("template", f"the output is not well-formed SVG: {reason}", *place, fix) from None

    def _rewrite_element(self, element: etree._Element, inherited: Attributes, offset_y: float) -> Iterator[str | Line]:
        """Finished markup for shapes, and lines still to be checked for text. `offset_y` sums the translations."""
        with self._errors_at(element.get(ORIGIN, inherited.get(ORIGIN))):
            tag = etree.QName(element).localname
            if tag not in subset.SHAPES and tag != "text":
                raise not_allowed(f"<{tag}>")
            attributes = subset.checked_attributes(element)
            offset_y += subset.translation_y(attributes)
            # Font and data attributes are handed down to the text that they apply to, and `fill` is both.
            kept = {key: value for key, value in attributes.items() if not _applies_to_text_only(key)}
            style = inherited | {key: value for key, value in attributes.items() if key not in kept or key == "fill"}
            if tag == "text":
                yield from self._rewrite_text(element, kept, style, offset_y)
                return
            _refuse_stray_content(element, tag)
            self._canvas.reach(offset_y + subset.bottom_of(tag, attributes))
            if tag != "g":
                yield f"<{tag}{_attribute_markup(kept)}/>\n"
                return
            yield f"<g{_attribute_markup(kept)}>\n"
            for child in element:
                yield from self._rewrite_element(child, style, offset_y)
            yield "</g>\n"

    def _rewrite_text(
        self, element: etree._Element, kept: Attributes, style: Attributes, offset_y: float
    ) -> Iterator[str | Line]:
        # A transform or opacity must reach the outlines too, so it moves to a group. A stroke would blur them.
        group = {key: value for key, value in kept.items() if key not in subset.POSITION_KEYS and key != "fill"}
        yield f"<g{_attribute_markup(group | {'stroke': 'none'})}>\n"
        for line in lay_out(element, style, self._fonts):
            for span in line.spans:
                self._canvas.reach(offset_y + span.bottom)
            yield line
        yield "</g>\n"

    def _write_lines(self, lines: list[Line], allowed: AllowedText) -> Iterator[str]:
        """The markup of each line. Only lines that spell out a value in full cite it, whatever the template marked."""
        drawn = [DrawnLine(line.text, line.style.get("data-value")) for line in lines]
        index = 0
        while index < len(lines):
            line = lines[index]
            if "data-axis" in line.style and line.text in allowed.axis_labels:
                yield f'<g data-axis="true">\n{_line_markup(line, "")}</g>\n'
                index += 1
            elif match := allowed.match(drawn, index):
                for matched in lines[index : index + match.line_count]:
                    yield _line_markup(matched, claim_attributes(match.text.claim))
                index += match.line_count
            else:
                with self._errors_at(line.style.get(ORIGIN)):
                    allowed.refuse_unlisted(line.text)
                yield _line_markup(line, MATERIAL if allowed.holds_value(line.text) else "")
                index += 1


def _applies_to_text_only(key: str) -> bool:
    return key in subset.FONT_KEYS or key.startswith("data-")


def _refuse_stray_content(element: etree._Element, tag: str) -> None:
    """Text outside a `<text>`, and an element inside a shape, would silently not be drawn."""
    stray_text = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
    if stray_text:
        raise UsageError("template", f"{excerpt(stray_text)} is outside any <text>", fix="draw it with text(...)")
    if tag != "g" and len(element):
        raise not_allowed(f"<{etree.QName(element[0]).localname}> in a <{tag}>")


def _line_markup(line: Line, marks: str) -> str:
    return "".join(span.to_svg(marks) for span in line.spans)


def _attribute_markup(attributes: Attributes) -> str:
    return "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
