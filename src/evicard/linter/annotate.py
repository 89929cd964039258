"""A picture of a figure at its shown width, with each finding boxed and listed. Nothing it refers to is read."""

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
from evicard.linter.errors import UnknownError
from evicard.linter.geometry.primitives import Box, grown
from evicard.linter.scene.document_index import Survey
from evicard.linter.scene.state import canvas
from evicard.linter.svg import located_findings

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

_FONTS = str(Path(__file__).parents[1] / "typeset" / "fonts")
_SANS = "Pretendard"
_RED = "#d1002f"
_LISTED = 12
_LINE = 17
_TALLEST = 16_000


def annotate(
    source: bytes, contract: Contract, path: str, *, fonts: "Fonts | None" = None, drawing: bytes | None = None
) -> bytes:
    """A PNG. `drawing` is shown in place of `source`, for a card whose outlined twin is what readers see."""
    located = located_findings(source, contract, path, fonts)
    findings, width = [finding for finding, _ in located], ceil(contract.width)
    page = DARK_PAGE if any("a dark page" in finding.message for finding in findings) else WHITE
    picture, height = _figure(drawing or source, contract.width, hexadecimal(page))
    lines = _legend(findings, width)
    boxes = [_boxed(number, box, width, height) for number, (_, box) in enumerate(located, 1) if box[0] <= box[2]]
    total = max(1, height + (len(lines) * _LINE + 12 if lines else 0))
    legend = [
        f'<text x="{x}" y="{height + _LINE * row + 1}" font-size="12" fill="{fill}">{escape(text)}</text>'
        for row, line in enumerate(lines, 1)
        for x, fill, text in zip((8, 30), (_RED, "#1f2328"), line, strict=True)
    ]
    strip = f'<rect y="{height}" width="{width}" height="{total}" fill="#fff3f4"/>'
    sheet = f'<svg xmlns="{SVG[1:-1]}" width="{width}" height="{total}" font-family="{_SANS}">'
    sheet += "".join([picture, *boxes[::-1], strip, *legend, "</svg>"])
    return bytes(svg_to_bytes(sheet, background="#fff", skip_system_fonts=True, font_dirs=[_FONTS]))


def _figure(source: bytes, width: float, page: str) -> tuple[str, int]:
    """An `<image>` of the figure, and its height. A file that is refused as a whole is not drawn."""
    try:
        root = parse(source)
        height = _resize(root, width)
        if height > _TALLEST:
            return "", 0
        _cut_links(root)
        if b"var(" in source or b"light-dark(" in source:
            _spell_out(root)
        png = _rendered(etree.tostring(root, encoding="unicode"), page, _serif())
    except (CheckFailed, UnknownError, ValueError):
        return "", 0
    return f'<image href="data:image/png;base64,{b64encode(png).decode()}"/>', height


def _resize(root: Element, width: float) -> int:
    survey = Survey(root, False)
    survey.refuse_runaway_copies()
    area, _, viewport = canvas(dict(root.items()), survey.style_of(root), width)
    if root.get("viewBox") is None:
        root.set("viewBox", f"0 0 {viewport[0]} {viewport[1]}")
        root.set("preserveAspectRatio", "none")
    root.set("width", str(width))
    root.set("height", str(max(1, area[3])))
    return max(1, round(area[3]))


def _spell_out(root: Element) -> None:
    """resvg has no variables or computed colours. Definitions are left alone: they inherit from where they are used."""
    survey, defined = (
        Survey(root, False),
        {each for top in root.iter(SVG + "defs", SVG + "symbol") for each in top.iter()},
    )
    survey.inspect([], [], attributes_only=False)
    styles = [(element, survey.style_of(element)) for element in root.iter(SVG + "*") if element not in defined]
    for element, style in styles:
        values = {"font-size": f"{style.size}px", "stroke-width": str(style.stroke_width)}
        if "var(" in element.get("font-family", ""):
            element.set("font-family", "monospace" if "mono" in style.family else "sans-serif")
        for name, paint in ("fill", style.fill), ("stroke", style.stroke):
            if isinstance(paint, tuple):
                values[name] = hexadecimal(paint) + f"{round(paint[3] * 255):02x}"
        css = [f"{name}:{value}!important" for name, value in values.items()]
        element.set("style", ";".join(filter(None, [*css, element.get("style")])))


def _cut_links(root: Element) -> None:
    """resvg reads any `href` that is not a valid data URL as a path."""
    for element in root.iter("*"):
        for name, value in element.items():
            if name.endswith("href") and not _is_inside(value, element):
                del element.attrib[name]


def _is_inside(reference: str, element: Element) -> bool:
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
def _serif() -> str:
    """No serif font is bundled, and resvg draws nothing in a family that the system lacks."""
    probe = f'<svg xmlns="{SVG[1:-1]}" width="16" height="16"><text y="12">%s</text></svg>'
    blank = _rendered(probe % "", "#fff", _SANS)
    families = ("Times New Roman", "Liberation Serif")
    return next((family for family in families if _rendered(probe % "x", "#fff", family) != blank), _SANS)


def _boxed(number: int, box: Box, width: int, height: int) -> str:
    """A box that is off the canvas is brought to its edge."""
    left, top, right, bottom = grown(box, 3)
    left, top = min(max(left, 1), width - 7), min(max(top, 1), height - 7)
    right, bottom = max(min(right, width - 1), 7), max(min(bottom, height - 1), 7)
    outline = f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="none"'
    markup = f'{outline} stroke="#fff" stroke-width="3.5" opacity=".7"/>{outline} stroke="{_RED}" stroke-width="1.5"/>'
    if number > _LISTED:
        return markup
    x, y = min(left - 0.75, width - 16), top - 13 if top > 13 else bottom
    return (
        f'{markup}<rect x="{x}" y="{y}" width="16" height="13" fill="{_RED}"/><text x="{x + 8}" y="{y + 10}" '
        f'font-size="10" font-weight="700" text-anchor="middle" fill="#fff">{number}</text>'
    )


def _legend(findings: list[Finding], width: int) -> list[tuple[str, str]]:
    """Lines of the list under the figure, each after its number, if it starts a finding."""
    from textwrap import wrap

    lines = []
    for number, finding in enumerate(findings[:_LISTED], 1):
        wrapped = wrap(printable(f"{finding.rule}: {finding.message}"), max(20, int((width - 38) / 6.4)))
        lines += [("" if row else str(number), text) for row, text in enumerate(wrapped)]
    return lines + [("", f"and {len(findings) - _LISTED} more")] * (len(findings) > _LISTED)
