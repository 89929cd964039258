"""The layout of bars that name a `series`. Each is named beside its track, so no legend or colour is needed."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from evicard.evidence.card import CardText, Item, bar_groups
from evicard.render.canvas import Canvas
from evicard.render.layout.entries import LABEL_GAP, figures_width
from evicard.render.layout.scales import Bar, bars

_LEAST_TRACK_SHARE = 0.4


class Row(Struct):
    bar: Bar
    name: CardText | None
    words: Item
    """What is written with the bar: on one line with it, only its figures; above it, its name and its note too."""
    words_width: int
    colour: str


class Group(Struct):
    label: CardText | None
    rows: list[Row]


class GroupedBars(Struct):
    groups: list[Group]
    track_x: int
    track_width: int
    is_inline: bool
    """Whether each bar's name, track and figures share one line."""


def grouped_bars(canvas: Canvas, items: Sequence[Item], width: int) -> GroupedBars | None:
    """None if no bar names a series."""
    if not any(item.series_name for item in items):
        return None
    groups = bar_groups(items)
    ordered = [item for group in groups for item in group]
    figures = [replace(item, label=None, note=None) for item in ordered]
    figure_widths = [figures_width(canvas, item) for item in figures]
    track_x = max(canvas.measure(item.series_name) for item in items) + LABEL_GAP
    track_width = width - track_x - LABEL_GAP - max(figure_widths)
    is_inline = track_width >= width * _LEAST_TRACK_SHARE
    if not is_inline:
        track_x, track_width = 0, width
    pens: dict[str, int] = {}
    rows = []
    for bar, words, words_width in zip(bars(ordered, track_width), figures, figure_widths, strict=True):
        name = bar.item.series_name
        colour = canvas.theme.pen(pens.setdefault(name.text, len(pens)))[0] if name else canvas.theme.accent
        rows.append(Row(bar, name, words if is_inline else replace(bar.item, label=name), words_width, colour))
    remaining = iter(rows)
    placed = [Group(group[0].label, [next(remaining) for _ in group]) for group in groups]
    return GroupedBars(placed, track_x, track_width, is_inline)
