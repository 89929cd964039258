"""Draws the axes of a plot, with as many ticks as have room for their labels."""

from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from evicard.base.language import Language
from evicard.evidence.card import Block, CardText, Item, Series
from evicard.render.canvas import SMALL_SIZE, Canvas
from evicard.render.layout import ticks
from evicard.render.markup import NOTHING, fragment
from evicard.values.units import Unit

_Y_TICK_COUNTS = range(3, 11)
_MOST_Y_TICKS = 7
"""Only a scatter has more, because its labels need the room that coarser ticks leave unused."""
_X_TICK_COUNTS = range(9, 0, -1)
"""In the order in which they are tried."""
_FEWEST_LINES_HIGH = 5
_RIGHT_INSET = 4
"""Keeps the last point's dot on the plot."""
_Y_LABEL_GAP = 10
_X_LABEL_GAP = 14
_CAPTION_GAP = 2
_TITLE_GAP = 8
_MARGIN = 0.05
_TICK_LENGTH = 6
_STRONG_TINT = 0.6
_ZERO_REACH = 3
"""An axis takes in zero if its near end is within a third of the way from zero to its far end."""

_ZERO_MARK_OVERHANG = 3
_ZERO_MARK_HEIGHT = 16


class Plot(Struct):
    """The area between the axes, in px."""

    left: float
    top: float
    width: float
    height: float
    x_axis: ticks.Axis
    y_axis: ticks.Axis
    svg: Markup = NOTHING
    """The axes, drawn."""

    def positions(self, item: Item) -> list[tuple[float, float]]:
        """Where each of an item's points is drawn, except those that are a GAP."""
        points = item.series.points if item.series else []
        return [self.position(point.x, point.y) for point in points if point.y is not None]

    def position(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the data is drawn."""
        across, down = self.x_axis.share(x), 1 - self.y_axis.share(y)
        return round(self.left + across * self.width, 1), round(self.top + down * self.height, 1)


class _XLabel(NamedTuple):
    text: str
    tick_x: float
    x: float
    width: int


def plotted_series(block: Block) -> list[Series]:
    """The series that have points. Returns none if every y is a GAP, since there is then no axis to draw."""
    series = [item.series for item in block.items if item.series and item.series.points]
    has_values = any(point.y is not None for one in series for point in one.points)
    return series if has_values else []


def axes(canvas: Canvas, block: Block, y: float, width: int, height: int, titled: bool = True) -> Plot | None:
    """The axes for a block's series, around a plot that is at least `height` tall. None if there is no point.

    Of several plots that stand one above the other, only the last is `titled` below.
    """
    if not plotted_series(block):
        return None
    muted = canvas.theme.muted
    # The height of a label's ink, about, at whatever size the contract gives it.
    line = canvas.measure("00", SMALL_SIZE) * 5 // 4
    height = max(height, _FEWEST_LINES_HIGH * line)
    most_ticks = _Y_TICK_COUNTS[-1] if block.type == "scatter" else _MOST_Y_TICKS
    room_for_ticks = height // (2 * line) + 2
    y_axis = _y_axis(block, max(_Y_TICK_COUNTS[0], min(most_ticks, room_for_ticks)), canvas.language)
    label_width = max(canvas.measure(label, SMALL_SIZE) for _, label in y_axis.ticks)

    parts = [_caption(canvas, block.y_title, y_axis.caption, y, width, "left")]
    top = canvas.y + line // 2
    if y_axis.caption or block.y_title:
        top += _CAPTION_GAP
    left = label_width + _Y_LABEL_GAP
    plot_width = width - left - _RIGHT_INSET
    x_axis, x_labels = _fitted_x_axis(canvas, block, left, plot_width, width)
    plot = Plot(left, top, plot_width, height, x_axis, y_axis)

    strong = canvas.tint(muted, _STRONG_TINT)
    for label in x_labels if block.type == "scatter" else ():
        parts.append(canvas.rect(label.tick_x - 0.5, top, 1, height, canvas.theme.border))
    for value, text in y_axis.ticks:
        _, level = plot.position(x_axis.low, value)
        parts.append(canvas.rect(left, level - 0.5, width - left, 1, strong if value == 0 else canvas.theme.border))
        parts.append(canvas.text(text, 0, level - line // 2, label_width, SMALL_SIZE, muted, align="right"))
    for label in x_labels:
        parts.append(canvas.rect(label.tick_x - 0.5, top + height, 1, _TICK_LENGTH, strong))
        parts.append(canvas.text(label.text, label.x, top + height + line // 2, label.width, SMALL_SIZE, muted))
    if titled:
        parts.append(_caption(canvas, block.x_title, x_axis.caption, canvas.bottom, width, "right"))
    plot.svg = fragment(f'<g data-axis="true">\n{"".join(parts)}</g>\n')
    return plot


def _caption(canvas: Canvas, title: CardText | None, caption: str, y: float, width: int, align: str) -> Markup:
    """An axis's title, and beside or under it what the ticks leave unsaid."""
    muted = canvas.theme.muted
    if title is None:
        return canvas.text(caption, 0, y, width, SMALL_SIZE, muted, align=align)
    title_width, caption_width = canvas.measure(title, SMALL_SIZE, bold=True), canvas.measure(caption, SMALL_SIZE)
    both = title_width + _TITLE_GAP + caption_width
    # A title that holds a value is larger, and would not share the caption's baseline.
    if not caption or both > width or title.claim is not None:
        svg = canvas.text(title, 0, y, width, SMALL_SIZE, bold=True, align=align)
        return svg + canvas.text(caption, 0, canvas.y, width, SMALL_SIZE, muted, align=align)
    x = width - both if align == "right" else 0
    svg = canvas.text(title, x, y, title_width, SMALL_SIZE, bold=True)
    return svg + canvas.text(caption, x + both - caption_width, y, caption_width, SMALL_SIZE, muted)


def zero(canvas: Canvas, x: float, y: float, width: float) -> Markup:
    """Marks and labels the zero of a bar's track. Without it, a negative bar would look like a positive one."""
    muted, label_width = canvas.theme.muted, canvas.measure("0", SMALL_SIZE)
    top = y - _ZERO_MARK_OVERHANG
    label = canvas.text("0", _centred(x, label_width, width), top + _ZERO_MARK_HEIGHT, label_width, SMALL_SIZE, muted)
    tick = canvas.rect(x - 0.5, top, 1, _ZERO_MARK_HEIGHT, muted)
    return fragment(f'<g data-axis="true">{tick}{label}</g>\n')


def possible_labels(block: Block, language: Language) -> set[str]:
    """Every text that `axes` can write for this block, at any size, except its titles."""
    if not plotted_series(block):
        return set()
    options = [_y_axis(block, most, language) for most in _Y_TICK_COUNTS]
    options += [_x_axis(block, most, language) for most in _X_TICK_COUNTS]
    return {axis.caption for axis in options} | {label for axis in options for _, label in axis.ticks}


def _naming(unit: Unit | None, title: CardText | None, interval: str, axis: ticks.Axis) -> ticks.Axis:
    """Adds to the caption what its intervals mean, and its unit unless the title ends in it, as `Time (ms)` does."""
    name = unit.name if unit and not (title and title.text.endswith(f"({unit.name})")) else ""
    return replace(axis, caption=", ".join(filter(None, (name, axis.caption, interval))))


def _toward_zero(low: float, high: float) -> tuple[float, float]:
    """An axis takes in zero unless that would flatten the series; then the ticks say where it starts."""
    if 0 < low <= high / _ZERO_REACH:
        return 0, high
    if low / _ZERO_REACH <= high < 0:
        return low, 0
    return low, high


def _y_axis(block: Block, most_ticks: int, language: Language) -> ticks.Axis:
    series = plotted_series(block)
    values = [y for one in series for point in one.points for y in point.ys]
    low, high = min(values), max(values)
    if block.type == "histogram":
        axis = _count_axis(high, block.scale, most_ticks, language)
    elif block.scale == "log":
        axis = ticks.logarithmic(low, high, most_ticks, language)
    else:
        axis = ticks.linear(*_toward_zero(low, high), most_ticks)
    return _naming(series[0].y_unit, block.y_title, block.y_interval, axis)


def _count_axis(most: float, scale: str, most_ticks: int, language: Language) -> ticks.Axis:
    if scale != "log":
        return ticks.linear(0, most, most_ticks, whole=True)
    # The axis starts under one, so that a bin with a single sample has a height.
    return replace(ticks.logarithmic(1, most, most_ticks, language), low=0.5)


def _x_axis(block: Block, most_ticks: int, language: Language) -> ticks.Axis:
    """Ticks fall on whole numbers, or on whole days, if all the points do."""
    series = plotted_series(block)
    xs = [x for one in series for point in one.points for x in point.xs]
    low, high, offset = min(xs), max(xs), series[0].offset
    # Lines and bins fill the plot. Points are kept off its edges.
    has_margin = block.type not in ("line", "histogram")
    if offset is not None:
        whole_days = all((x + offset) % ticks.DAY == 0 for x in xs)
        axis = ticks.times(low, high, most_ticks, offset, series[0].zone, whole=whole_days, language=language)
    elif block.x_scale == "log":
        if has_margin:
            low, high = ticks.widened_by_ratio(low, high, _MARGIN)
        axis = ticks.logarithmic_within(low, high, most_ticks, language)
        if len(doublings := ticks.doublings(xs, most_ticks)) > 1:
            axis = replace(axis, ticks=doublings)
    else:
        if has_margin:
            low, high = _toward_zero(low, high)
        # The bins of single whole numbers are centred on them, and so have their edges on the halves.
        are_halves = block.type == "histogram" and all(x % 1 == 0.5 for x in xs)
        axis = ticks.linear(low, high, most_ticks, widen=False, whole=are_halves or all(x.is_integer() for x in xs))
    if has_margin and not axis.log:
        margin = (high - low) * _MARGIN
        axis = replace(axis, low=low - margin if low else 0, high=high + margin)
    return _naming(series[0].x_unit, block.x_title, block.x_interval, axis)


def _fitted_x_axis(
    canvas: Canvas, block: Block, left: int, plot_width: int, width: int
) -> tuple[ticks.Axis, list[_XLabel]]:
    """The x axis with the most ticks whose labels stay apart."""
    for most_ticks in _X_TICK_COUNTS:
        axis = _x_axis(block, most_ticks, canvas.language)
        labels = []
        for value, text in axis.ticks:
            tick_x = left + axis.share(value) * plot_width
            label_width = min(canvas.measure(text, SMALL_SIZE), width)
            labels.append(_XLabel(text, tick_x, _centred(tick_x, label_width, width), label_width))
        if all(before.x + before.width + _X_LABEL_GAP <= after.x for before, after in pairwise(labels)):
            break
    return axis, labels


def _centred(x: float, label_width: float, width: float) -> float:
    """Where a label starts that is centred on `x`, but kept inside the block's `width`."""
    return max(0, min(x - label_width / 2, width - label_width))
