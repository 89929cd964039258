"""A `histogram` block: a plot for each item, all on the same axes, so that none hides another or needs a colour."""

from itertools import pairwise

from markupsafe import Markup
from msgspec.structs import replace

from evicard.evidence.card import Block, Item
from evicard.render.canvas import Canvas
from evicard.render.layout.axes import Plot, axes
from evicard.render.layout.entries import entry
from evicard.render.markup import NOTHING, coordinate, fragment

_PLOT_GAP = 14
_WORD_GAP = 5
_MARK_GAP = 18
_KEY_WIDTH = 10
_BIN_TINT = 0.7
_LOWEST_BIN = 1.5
"""One sample among thousands must still be seen."""
_NARROWEST_PARTED_BIN = 4
_DASHES = ("none", "5 3", "1.5 2.5", "6 2 1.5 2", "10 3", "3 3", "6 2 1.5 2 1.5 2", "1.5 5")


def histogram(canvas: Canvas, block: Block, y: float, width: int, height: int) -> Markup:
    """Each item's name and count, its percentiles, and its bins."""
    svg, theme = NOTHING, canvas.theme
    with_bins = [item for item in block.items if item.series and item.series.points]
    for number, item in enumerate(block.items):
        svg += _heading(canvas, item, y, width)
        svg += canvas.text(item.omitted, 0, canvas.y, width, color=theme.gap)
        if not any(item is other for other in with_bins):
            svg += canvas.text("GAP", 0, canvas.y, width, color=theme.gap, bold=True)
        else:
            svg += _mark_legend(canvas, item.marks or [], canvas.y, width)
            own = block if item is with_bins[0] else replace(block, y_title=None)
            if plot := axes(canvas, own, canvas.y + _WORD_GAP, width, height, titled=item is with_bins[-1]):
                svg += plot.svg + _bins(canvas, item, plot, canvas.tint(theme.pen(number)[0], _BIN_TINT))
                for at, mark in enumerate(item.marks or []):
                    x, _ = plot.position(_within(mark.position or 0, plot), plot.y_axis.low)
                    svg += _mark_line(canvas, at, x, plot.top - _WORD_GAP, plot.height + _WORD_GAP)
        y = canvas.bottom + _PLOT_GAP
    return svg


def _within(x: float, plot: Plot) -> float:
    """A percentile that was rounded may lie a hair beyond the outermost edge."""
    return max(plot.x_axis.low, min(x, plot.x_axis.high))


def _heading(canvas: Canvas, item: Item, y: float, width: int) -> Markup:
    """The item's entry, with its count beside it if that is only a name. The x axis names the unit of the samples."""
    if not item.value and item.series and item.series.x_unit and item.unit and item.unit.claim is None:
        item = replace(item, unit=None)
    muted, count_width = canvas.theme.muted, canvas.measure(item.count)
    name_width = canvas.measure(item.label, bold=True)
    is_name = not (item.value or item.unit or item.verdict or item.note or item.advisory)
    svg = entry(canvas, item, 0, y, width, bold=True)
    if is_name and name_width and name_width + _MARK_GAP + count_width <= width:
        return svg + canvas.text(item.count, name_width + 2 * _WORD_GAP, y, count_width, color=muted)
    return svg + canvas.text(item.count, 0, canvas.y, width, color=muted)


def _mark_legend(canvas: Canvas, marks: list[Item], y: float, width: int) -> Markup:
    """Each percentile after a piece of its line, in the order in which the lines stand."""
    svg, x = NOTHING, 0
    for at, mark in enumerate(marks):
        indent = _KEY_WIDTH + canvas.measure(mark.label) + _WORD_GAP
        needed = indent + canvas.measure(mark.value, bold=True)
        if x and x + needed > width:
            x, y = 0, canvas.y
        svg += _mark_line(canvas, at, x + 1, y + 2, canvas.line_height() - 4)
        svg += canvas.text(mark.label, x + _KEY_WIDTH, y, indent, color=canvas.theme.muted)
        svg += canvas.text(mark.value, x + indent, y, width - x - indent, bold=True)
        x += needed + _MARK_GAP
    return svg


def _mark_line(canvas: Canvas, number: int, x: float, y: float, height: float) -> Markup:
    stroke = f'stroke="{canvas.theme.text}" stroke-width="1.5" stroke-dasharray="{_DASHES[number % len(_DASHES)]}"'
    return fragment(f'<path d="M{coordinate(x)} {coordinate(y)}v{coordinate(height)}" fill="none" {stroke}/>\n')


def _bins(canvas: Canvas, item: Item, plot: Plot, fill: str) -> Markup:
    """An empty bin keeps its place on the axis, and has no bar."""
    svg, floor = NOTHING, plot.top + plot.height
    for start, end in pairwise(item.series.points if item.series else []):
        if start.y:
            (left, top), (right, _) = plot.position(start.x, start.y), plot.position(end.x, start.y)
            inset = 0.5 if right - left >= _NARROWEST_PARTED_BIN else 0
            top = min(top, floor - _LOWEST_BIN)
            svg += canvas.rect(left + inset, top, right - left - 2 * inset, floor - top, fill)
    return svg
