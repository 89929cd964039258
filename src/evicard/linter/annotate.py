"""Draws a figure at its shown width, with each finding boxed and listed. No file that the figure links to is read."""

from base64 import b64encode
from functools import cache
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from lxml import etree
from resvg_py import svg_to_bytes

from evicard.base.findings import CheckFailed, Finding
from evicard.base.text import escape, printable
from evicard.definitions.settings import Contract
from evicard.linter.css.colours import DARK_PAGE, WHITE, hexadecimal
from evicard.linter.document import SVG, Element, parse
from evicard.linter.errors import UnsupportedError
from evicard.linter.geometry.primitives import Box, grown
from evicard.linter.scene.document_index import DocumentIndex
from evicard.linter.scene.state import canvas
from evicard.linter.svg import located_findings

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

_FONTS = str(Path(__file__).parents[1] / "typeset" / "fonts")
_SANS = "Pretendard"
_RED = "#d1002f"
_MAX_LISTED = 12
_LINE_HEIGHT = 17
_MAX_HEIGHT = 16_000


def annotate(
    source: bytes, contract: Contract, path: str, *, fonts: "Fonts | None" = None, drawing: bytes | None = None
) -> bytes:
    """Returns the annotated figure as a PNG.

    The findings are those of `source`. If `drawing` is given, it is shown instead: readers see a card with its text
    outlined, and not the source that was linted.
    """
    located = located_findings(source, contract, path, fonts)
    findings = [finding for finding, _ in located]
    width = ceil(contract.width)
    page = DARK_PAGE if any("a dark page" in finding.message for finding in findings) else WHITE
    picture, height = _figure_image(drawing or source, contract.width, hexadecimal(page))
    # A finding that has no place in the picture has an empty box, and is only listed.
    boxes = [
        _numbered_box(number, box, width, height) for number, (_, box) in enumerate(located, 1) if box[0] <= box[2]
    ]

    lines = _legend(findings, width)
    legend_height = len(lines) * _LINE_HEIGHT + 12 if lines else 0
    total_height = max(1, height + legend_height)
    legend = [f'<rect y="{height}" width="{width}" height="{total_height}" fill="#fff3f4"/>']
    for row, (label, message) in enumerate(lines, 1):
        y = height + _LINE_HEIGHT * row + 1
        legend.append(f'<text x="8" y="{y}" font-size="12" fill="{_RED}">{escape(label)}</text>')
        legend.append(f'<text x="30" y="{y}" font-size="12" fill="#1f2328">{escape(message)}</text>')

    start_tag = f'<svg xmlns="{SVG[1:-1]}" width="{width}" height="{total_height}" font-family="{_SANS}">'
    # The boxes are drawn last to first, so that the first finding is on top.
    sheet = "".join([start_tag, picture, *reversed(boxes), *legend, "</svg>"])
    return bytes(svg_to_bytes(sheet, background="#fff", skip_system_fonts=True, font_dirs=[_FONTS]))


def _figure_image(source: bytes, width: float, page: str) -> tuple[str, int]:
    """Returns an `<image>` of the figure and its height, or no markup if the file is refused or too tall."""
    try:
        root = parse(source)
        height = _resize(root, width)
        if height > _MAX_HEIGHT:
            return "", 0
        _remove_external_links(root)
        if b"var(" in source or b"light-dark(" in source:
            _inline_computed_styles(root)
        png = _rendered(etree.tostring(root, encoding="unicode"), page, _serif_family())
    except (CheckFailed, UnsupportedError, ValueError):
        return "", 0
    return f'<image href="data:image/png;base64,{b64encode(png).decode()}"/>', height


def _resize(root: Element, width: float) -> int:
    """Sets the root's size to the shown width, and returns the shown height."""
    document = DocumentIndex(root, False)
    document.refuse_runaway_copies()
    area, _, viewport = canvas(dict(root.items()), document.style_of(root), width)
    if root.get("viewBox") is None:
        root.set("viewBox", f"0 0 {viewport[0]} {viewport[1]}")
        root.set("preserveAspectRatio", "none")
    root.set("width", str(width))
    root.set("height", str(max(1, area[3])))
    return max(1, round(area[3]))


def _inline_computed_styles(root: Element) -> None:
    """Writes each element's computed size and paint into its `style`, since resvg lacks `var()` and `light-dark()`."""
    document = DocumentIndex(root, dark=False)
    document.inspect([], [], attributes_only=False)
    # Definitions are left alone, because they inherit from the place where they are used.
    defined = {each for top in root.iter(SVG + "defs", SVG + "symbol") for each in top.iter()}
    # All styles are computed before any element is changed.
    styles = [(element, document.style_of(element)) for element in root.iter(SVG + "*") if element not in defined]
    for element, style in styles:
        values = {"font-size": f"{style.size}px", "stroke-width": str(style.stroke_width)}
        if "var(" in element.get("font-family", ""):
            element.set("font-family", "monospace" if "mono" in style.family else "sans-serif")
        for name, paint in ("fill", style.fill), ("stroke", style.stroke):
            if isinstance(paint, tuple):
                values[name] = hexadecimal(paint) + f"{round(paint[3] * 255):02x}"
        declarations = [f"{name}:{value}!important" for name, value in values.items()]
        if own_style := element.get("style"):
            declarations.append(own_style)
        element.set("style", ";".join(declarations))


def _remove_external_links(root: Element) -> None:
    """Keeps resvg from opening files: it reads any `href` that is not a valid data URL as a path."""
    for element in root.iter("*"):
        for name, value in element.items():
            if name.endswith("href") and not _is_embedded(value, element):
                del element.attrib[name]


def _is_embedded(reference: str, element: Element) -> bool:
    if element.tag in (SVG + "image", SVG + "feImage"):
        return reference.startswith(tuple(f"data:image/{kind};base64," for kind in ("png", "jpeg", "gif", "webp")))
    return reference.startswith("#")


def _rendered(svg: str, page: str, serif: str) -> bytes:
    return bytes(
        svg_to_bytes(
            svg,
            background=page,
            dpi=96,
            font_dirs=[_FONTS],
            font_family=serif,
            serif_family=serif,
            sans_serif_family=_SANS,
            monospace_family="JetBrains Mono",
        )
    )


@cache
def _serif_family() -> str:
    """Returns an installed serif family, or else the bundled sans-serif.

    No serif font is bundled, and resvg draws nothing in a family that the system lacks. So each is tried on one letter.
    """
    probe = f'<svg xmlns="{SVG[1:-1]}" width="16" height="16"><text y="12">%s</text></svg>'
    blank = _rendered(probe % "", "#fff", _SANS)
    families = ("Times New Roman", "Liberation Serif")
    return next((family for family in families if _rendered(probe % "x", "#fff", family) != blank), _SANS)


def _numbered_box(number: int, box: Box, width: int, height: int) -> str:
    """Returns the markup of a finding's box and number. A box that is off the canvas is moved to its edge."""
    left, top, right, bottom = grown(box, 3)
    left, top = min(max(left, 1), width - 7), min(max(top, 1), height - 7)
    right, bottom = max(min(right, width - 1), 7), max(min(bottom, height - 1), 7)
    outline = f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="none"'
    markup = f'{outline} stroke="#fff" stroke-width="3.5" opacity=".7"/>{outline} stroke="{_RED}" stroke-width="1.5"/>'
    if number > _MAX_LISTED:
        return markup
    # The number goes above the box, or below it if there is no room.
    x = min(left - 0.75, width - 16)
    y = top - 13 if top > 13 else bottom
    return (
        f'{markup}<rect x="{x}" y="{y}" width="16" height="13" fill="{_RED}"/><text x="{x + 8}" y="{y + 10}" '
        f'font-size="10" font-weight="700" text-anchor="middle" fill="#fff">{number}</text>'
    )


def _legend(findings: list[Finding], width: int) -> list[tuple[str, str]]:
    """Returns the lines under the figure as (label, text). The first line of a finding has its number as label."""
    from textwrap import wrap

    columns = max(20, int((width - 38) / 6.4))  # 38 px of margins, and about 6.4 px for a character.
    lines = []
    for number, finding in enumerate(findings[:_MAX_LISTED], 1):
        first, *rest = wrap(printable(f"{finding.rule}: {finding.message}"), columns)
        lines.append((str(number), first))
        lines += [("", text) for text in rest]
    if len(findings) > _MAX_LISTED:
        lines.append(("", f"and {len(findings) - _MAX_LISTED} more"))
    return lines
