"""The functions that templates call by name. To offer another, add it to `HELPERS`."""

from collections.abc import Callable
from inspect import signature
from types import MethodType

from evicard.render.canvas import Canvas
from evicard.render.layout import (
    axes,
    cells,
    chart,
    columns,
    entries,
    grid,
    grouped,
    groups,
    histogram,
    markers,
    scales,
    scatter,
)

HELPERS: list[Callable[..., object]] = [
    Canvas.text,
    Canvas.word,
    Canvas.measure,
    Canvas.figure,
    Canvas.figure_width,
    Canvas.verdict,
    Canvas.verdict_width,
    Canvas.advisory,
    Canvas.mark,
    Canvas.rect,
    Canvas.reach,
    Canvas.tint,
    axes.axes,
    axes.zero,
    cells.cell,
    cells.field,
    cells.heading,
    cells.row_name,
    chart.chart,
    columns.bands,
    entries.entry,
    entries.legend,
    entries.stack,
    grid.gate_columns,
    grid.grid,
    groups.groups,
    grouped.grouped_bars,
    histogram.histogram,
    markers.marker,
    markers.whiskers,
    scatter.scatter,
    scales.bars,
    scales.shares,
]


def bind_helpers(canvas: Canvas) -> dict[str, Callable[..., object]]:
    """Each helper by its name. One whose first parameter is `canvas` or `self` gets it, so templates leave it out."""
    bound = {}
    for helper in HELPERS:
        first_parameter = next(iter(signature(helper).parameters))
        bound[helper.__name__] = MethodType(helper, canvas) if first_parameter in ("canvas", "self") else helper
    return bound
