"""Draws a block with a project's template, checks the output, and rewrites it as the plain SVG that a card holds.

Each refusal names the template's line.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree

from evicard.base import limits
from evicard.base.findings import CheckFailed, EvicardError, UsageError, excerpt
from evicard.base.text import escape
from evicard.base.watchdog import cpu_time_limit
from evicard.evidence.card import Block
from evicard.render.canvas import Canvas
from evicard.render.custom.allowed_text import AllowedText
from evicard.render.custom.lines import Line, lay_out
from evicard.render.custom.origins import ORIGIN
from evicard.render.custom.sandbox import SandboxedEnvironment
from evicard.render.custom.tag_by_tag import read_tag_by_tag
from evicard.render.custom.tags import END_OF_GROUP, Tag, block_tag, parse, tag_of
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
        try:
            with cpu_time_limit(limits.REGEX_SECONDS, "drawing the block"):
                output = self._sandbox.render(self._path, block, context)
                allowed = AllowedText(block, literals, verdict_words, self._canvas.language, output.rounded)
                for hard_coded in output.hard_coded:
                    try:
                        allowed.refuse_hard_coded(hard_coded.text, hard_coded.condition)
                    except CheckFailed as error:
                        raise error.at(hard_coded.path, hard_coded.line) from None
                return f'<g data-template="{escape(block.type)}">{self._rewrite(output.svg, allowed)}</g>'
        except EvicardError as error:
            raise error.at(self._path) from None

    def _at_origin(self, error: EvicardError, origin: str | None) -> EvicardError:
        """Gives a finding that has no place yet the template line that `origin` names."""
        return error.at(*self._sandbox.origins.decode(origin, self._path))

    def _rewrite(self, svg: str, allowed: AllowedText) -> str:
        root = block_tag(self._canvas.theme.text)
        parts = read_tag_by_tag(svg, root, self._fonts, self._canvas)
        if parts is None:
            parts = []
            self._rewrite_element(self._parse(svg), root, parts)
        if not self._canvas.bottom <= _TALLEST_BLOCK:  # Written this way round to refuse NaN too.
            raise UsageError("limit", f"the block is past the limit of {_TALLEST_BLOCK:,} px in height", self._path)
        # One value may be wrapped over several elements, so the lines are checked together and then put back.
        lines = self._write_lines([part for part in parts if type(part) is Line], allowed)
        return "".join([part if isinstance(part, str) else next(lines) for part in parts])

    def _parse(self, svg: str) -> etree._Element:
        try:
            return parse(f"<g>{svg}</g>")
        except etree.XMLSyntaxError as error:
            # The parser's lines are those of the output, which the author never sees.
            reason = re.sub(r",? (line|column) \d+", "", error.msg)
            place = self._sandbox.origins.last_before(svg, error.lineno or 0, self._path)
            fix = "draw the inside of an <svg>, and close every tag"
            raise UsageError("template", f"the output is not well-formed SVG: {reason}", *place, fix) from None

    def _rewrite_element(self, element: etree._Element, parent: Tag, parts: list[str | Line]) -> None:
        """Adds to `parts` finished markup for shapes, and lines still to be checked for text."""
        try:
            tag = tag_of(element, parent)
            parts.append(tag.markup)
            if tag.name == "text":
                for line in lay_out(element, tag, self._fonts):
                    self._canvas.reach(tag.offset_y + line.bottom)
                    parts.append(line)
            else:
                self._canvas.reach(tag.bottom)
                if element.text or len(element):
                    _refuse_stray_text(element)
                    for child in element:
                        self._rewrite_element(child, tag, parts)
            if tag.name in ("g", "text"):
                parts.append(END_OF_GROUP)
        except EvicardError as error:
            raise self._at_origin(error, element.get(ORIGIN, parent.style.get(ORIGIN))) from None

    def _write_lines(self, lines: list[Line], allowed: AllowedText) -> Iterator[str]:
        """The markup of each line. Only lines that spell out a value in full cite it, whatever the template marked."""
        index = 0
        while index < len(lines):
            line = lines[index]
            if "data-axis" in line.style and line.text in allowed.axis_labels:
                yield f'<g data-axis="true">\n{line.to_svg("")}</g>\n'
                index += 1
                continue
            try:
                match = allowed.match(lines, index)
                if not match:
                    allowed.refuse_unlisted(line.text)
                if "data-value" not in line.style:
                    allowed.refuse_rounded(line.text)
            except EvicardError as error:
                raise self._at_origin(error, line.style.get(ORIGIN)) from None
            if match:
                for matched in lines[index : index + match.line_count]:
                    yield matched.to_svg(claim_attributes(match.text.claim))
                index += match.line_count
            else:
                yield line.to_svg(MATERIAL if allowed.holds_value(line.text) else "")
                index += 1


def _refuse_stray_text(element: etree._Element) -> None:
    """Text outside a `<text>` would silently not be drawn."""
    if stray_text := "".join([element.text or "", *[child.tail or "" for child in element]]).strip():
        raise UsageError("template", f"{excerpt(stray_text)} is outside any <text>", fix="draw it with text(...)")
