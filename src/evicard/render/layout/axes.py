"""Draws the axes of a plot, with as many ticks as have room for their labels."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from evicard.base.language import Language
from evicard.evidence.card import Block, Series
from evicard.render.canvas import SMALL_SIZE, Canvas
from evicard.render.layout import ticks
from evicard.render.markup import fragment
from evicard.values.units import Unit

_Y_TICK_COUNTS = range(3, 8)
_X_TICK_COUNTS = range(9, 0, -1)
"""In the order in which they are tried."""
_FEWEST_LINES_HIGH = 5
_RIGHT_INSET = 4
"""Keeps the last point's dot on the plot."""
_Y_LABEL_GAP = 10
_X_LABEL_GAP = 14
_CAPTION_GAP = 2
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


def draw_axes(
    canvas: Canvas, series: Sequence[Series], scale: str, y: float, width: int, height: int
) -> tuple[Markup, Plot]:
    """The axes for `series`, and the plot between them, which is at least `height` tall."""
    muted = canvas.theme.muted
    # The height of a label's ink, about, at whatever size the contract gives it.
    line = canvas.measure("00", SMALL_SIZE) * 5 // 4
    height = max(height, _FEWEST_LINES_HIGH * line)
    room_for_ticks = height // (2 * line) + 2
    y_axis = _y_axis(series, scale, max(_Y_TICK_COUNTS[0], min(_Y_TICK_COUNTS[-1], room_for_ticks)), canvas.language)
    label_width = max(canvas.measure(label, SMALL_SIZE) for _, label in y_axis.ticks)

    parts = [canvas.text(y_axis.caption, 0, y, width, SMALL_SIZE, muted)]
    top = canvas.y + line // 2
    if y_axis.caption:
        top += _CAPTION_GAP
    left = label_width + _Y_LABEL_GAP
    plot_width = width - left - _RIGHT_INSET
    x_axis, x_labels = _fitted_x_axis(canvas, series, left, plot_width, width)
    plot = Plot(left, top, plot_width, height, x_axis, y_axis)

    strong = canvas.tint(muted, _STRONG_TINT)
    for value, text in y_axis.ticks:
        _, level = plot.position(x_axis.low, value)
        parts.append(canvas.rect(left, level - 0.5, width - left, 1, strong if value == 0 else canvas.theme.border))
        parts.append(canvas.text(text, 0, level - line // 2, label_width, SMALL_SIZE, muted, align="right"))
    for label in x_labels:
        parts.append(canvas.rect(label.tick_x - 0.5, top + height, 1, _TICK_LENGTH, strong))
        parts.append(canvas.text(label.text, label.x, top + height + line // 2, label.width, SMALL_SIZE, muted))
    parts.append(canvas.text(x_axis.caption, 0, canvas.bottom, width, SMALL_SIZE, muted, align="right"))
    return fragment(f'<g data-axis="true">\n{"".join(parts)}</g>\n'), plot


def zero(canvas: Canvas, x: float, y: float, width: float) -> Markup:
    """Marks and labels the zero of a bar's track. Without it, a negative bar would look like a positive one."""
    muted, label_width = canvas.theme.muted, canvas.measure("0", SMALL_SIZE)
    top = y - _ZERO_MARK_OVERHANG
    label = canvas.text("0", _centred(x, label_width, width), top + _ZERO_MARK_HEIGHT, label_width, SMALL_SIZE, muted)
    tick = canvas.rect(x - 0.5, top, 1, _ZERO_MARK_HEIGHT, muted)
    return fragment(f'<g data-axis="true">{tick}{label}</g>\n')


def possible_labels(block: Block, language: Language) -> set[str]:
    """Every text that `draw_axes` can write for this block, at any size."""
    series = plotted_series(block)
    if not series:
        return set()
    axes = [_y_axis(series, block.scale, most, language) for most in _Y_TICK_COUNTS]
    axes += [_x_axis(series, most, language) for most in _X_TICK_COUNTS]
    return {axis.caption for axis in axes} | {label for axis in axes for _, label in axis.ticks}


def _naming(unit: Unit | None, axis: ticks.Axis) -> ticks.Axis:
    """The axis with its unit in its caption."""
    return replace(axis, caption=", ".join(filter(None, (unit.name, axis.caption)))) if unit else axis


def _y_axis(series: Sequence[Series], scale: str, most_ticks: int, language: Language) -> ticks.Axis:
    values = [point.y for one in series for point in one.points if point.y is not None]
    low, high = min(values), max(values)
    if scale == "log":
        return _naming(series[0].y_unit, ticks.logarithmic(low, high, most_ticks, language))
    # The axis takes in zero unless that would flatten the series; then the ticks say where it starts.
    if 0 < low <= high / _ZERO_REACH:
        low = 0
    elif low / _ZERO_REACH <= high < 0:
        high = 0
    return _naming(series[0].y_unit, ticks.linear(low, high, most_ticks))


def _x_axis(series: Sequence[Series], most_ticks: int, language: Language) -> ticks.Axis:
    """Ticks fall on whole numbers, or on whole days, if all the points do."""
    xs = [point.x for one in series for point in one.points]
    offset = series[0].offset
    if offset is None:
        axis = ticks.linear(min(xs), max(xs), most_ticks, widen=False, whole=all(x.is_integer() for x in xs))
        return _naming(series[0].x_unit, axis)
    whole_days = all((x + offset) % ticks.DAY == 0 for x in xs)
    return ticks.times(min(xs), max(xs), most_ticks, offset, series[0].zone, whole=whole_days, language=language)


def _fitted_x_axis(
    canvas: Canvas, series: Sequence[Series], left: int, plot_width: int, width: int
) -> tuple[ticks.Axis, list[_XLabel]]:
    """The x axis with the most ticks whose labels stay apart."""
    for most_ticks in _X_TICK_COUNTS:
        axis = _x_axis(series, most_ticks, canvas.language)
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
