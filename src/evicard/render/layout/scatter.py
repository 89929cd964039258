"""A `scatter` block: the points, their labels where they have room, and under the plot whatever had none."""

from collections.abc import Iterator
from copy import copy
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from evicard.evidence.card import Block, CardText, Item
from evicard.render.canvas import SMALL_SIZE, Canvas
from evicard.render.layout.axes import Plot, axes
from evicard.render.layout.entries import entry, legend
from evicard.render.layout.markers import marker, strokes, whiskers, whiskers_of
from evicard.render.layout.placement import Box, Place, Room
from evicard.render.markup import NOTHING, fragment

_LINE_SLACK = 4
"""How much of a line's height its glyphs leave free, above and below together."""
_LONG_LABEL = 130
_MOST_BREAKS = 12
_MOST_ROUNDS = 6
_MANY_POINTS = 60
_CLOUD_OPACITY = 0.55
"""A list of many points is drawn translucent, so that it is darker where they pile up."""
_WHISKER_TINT = 0.55
_KEY_WIDTH = 20
_SECTION_GAP = 10
_ROW_GAP = 4
_WORD_GAP = 6


class _Label(NamedTuple):
    text: CardText
    place: Place


def scatter(canvas: Canvas, block: Block, y: float, width: int, height: int) -> Markup:
    """The plot, the legend of its series, and a list of the points that need more words than the plot has room for."""
    pens = _pens(block.items)
    plot = axes(canvas, block, y, width, height)
    labels = _placed_labels(canvas, block.items, plot) if plot else {}
    if plot:
        svg = plot.svg + _points(canvas, block.items, pens, plot, labels)
    else:
        svg = canvas.text("GAP", 0, y, width, color=canvas.theme.gap, bold=True)
    return svg + _legend(canvas, block.items, pens, width) + _list(canvas, block.items, labels, width)


def _pens(items: list[Item]) -> list[int]:
    """The number of each item's marker. Each list has its own, and single points one for each `series`."""
    numbers: dict[str | int, int] = {}
    keys = [str(item.series_name or "") if item.is_point else at for at, item in enumerate(items)]
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _points(canvas: Canvas, items: list[Item], pens: list[int], plot: Plot, labels: dict[int, _Label]) -> Markup:
    theme, parts = canvas.theme, []
    for _, (box, _) in labels.values():
        # Clears the grid from behind the label.
        parts.append(canvas.rect(box.left, box.top, box.right - box.left, box.bottom - box.top, theme.background))
    parts += [strokes([place.leader], theme.muted, 0.75) for _, place in labels.values() if place.leader]
    for item, pen in zip(items, pens, strict=True):
        parts.append(whiskers(plot, item, canvas.tint(theme.pen(pen)[0], _WHISKER_TINT)))
    for item, pen in zip(items, pens, strict=True):
        positions = plot.positions(item)
        opacity = _CLOUD_OPACITY if len(positions) > _MANY_POINTS else 1
        parts += [marker(canvas, pen, x, y, opacity) for x, y in positions]
    for at, (text, (box, _)) in labels.items():
        top, is_key = box.top - _LINE_SLACK / 2, text is not items[at].label
        parts.append(canvas.text(text, box.left, top, box.right - box.left, SMALL_SIZE, bold=is_key))
    return fragment("".join(parts))


def _height(canvas: Canvas, text: CardText, width: float, bold: bool) -> float:
    """The height of a label. It is laid out on a copy of the canvas, so the card's own does not move."""
    scratch = copy(canvas)
    scratch.text(text, 0, 0, width, SMALL_SIZE, bold=bold)
    return scratch.y


def _sizes(canvas: Canvas, text: CardText, bold: bool) -> list[tuple[float, float]]:
    """The width and height of a label on one line, and of a long one also on two, if that breaks no word."""
    width = canvas.measure(text, SMALL_SIZE, bold)
    height = _height(canvas, text, width, bold)
    sizes: list[tuple[float, float]] = [(width, height - _LINE_SLACK)]
    if width > _LONG_LABEL and "\n" not in text.text:
        breaks = [at for at, character in enumerate(text.text) if character == " "]
        halves = [(CardText(text.text[:at], text.claim), CardText(text.text[at + 1 :], text.claim)) for at in breaks]
        widths = [max(canvas.measure(half, SMALL_SIZE) for half in pair) for pair in halves[:_MOST_BREAKS]]
        if widths and _height(canvas, text, min(widths), bold) == 2 * height:
            sizes.append((min(widths), 2 * height - _LINE_SLACK))
    return sizes


def _placed_labels(canvas: Canvas, items: list[Item], plot: Plot) -> dict[int, _Label]:
    """The label of each single point, by the item's index, or else a letter by which the list names it."""
    names = {at: item.label for at, item in enumerate(items) if item.is_point and plot.positions(item) and item.label}
    names = {at: name for at, name in names.items() if name.text.strip()}
    if not names:
        return {}
    points = [position for item in items for position in plot.positions(item)]
    lines = [line for item in items if item.series for point in item.series.points for line in whiskers_of(point, plot)]
    bounds = Box(plot.left, plot.top - _ROW_GAP, plot.left + plot.width + _ROW_GAP, plot.top + plot.height - 2)
    anchors = {at: plot.positions(items[at])[0] for at in names}
    empty = Room(bounds, points, lines)
    # The points in a crowd have the fewest places to choose from, so they choose first.
    order = sorted(names, key=lambda at: -empty.crowding(anchors[at]))
    lettered: set[int] = set()
    for round_ in range(1, _MOST_ROUNDS + 1):
        letters = dict(zip(sorted(lettered), _letters({name.text for name in names.values()}), strict=False))
        room, labels = Room(bounds, points, lines), {}
        for at in sorted(order, key=lambda at: at not in lettered):
            text = letters.get(at, names[at])
            if place := room.place(anchors[at], _sizes(canvas, text, at in lettered)):
                labels[at] = _Label(text, place)
        homeless = names.keys() - labels.keys()
        if homeless <= lettered or round_ == _MOST_ROUNDS:
            break
        lettered |= homeless
    return dict(sorted(labels.items()))


def _letters(taken: set[str]) -> Iterator[CardText]:
    """A, B, ..., AA, AB, ..., except those that are `taken` as labels."""
    words = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    return (CardText(word) for word in words if word not in taken)


def _legend(canvas: Canvas, items: list[Item], pens: list[int], width: int) -> Markup:
    """An entry for each list of points, and for each `series` of single ones."""
    entries: dict[int, Item] = {}
    for item, pen in zip(items, pens, strict=True):
        if not item.is_point or item.series_name:
            entries.setdefault(pen, Item(label=item.series_name) if item.is_point else item)
    svg = NOTHING
    slots = legend(canvas, list(entries.values()), canvas.bottom + _SECTION_GAP, width, _KEY_WIDTH)
    for pen, (item, x, y, room) in zip(entries, slots, strict=True):
        words = entry(canvas, item, x, y, room)
        if words or max(pens) > 0:
            svg += marker(canvas, pen, x - _KEY_WIDTH + _WORD_GAP, y + canvas.line_height() / 2) + words
            canvas.reach(y + canvas.line_height())
    for item in entries.values():
        has_no_points = item.series and not item.series.points
        if remark := item.omitted or (item.count if has_no_points else None):
            svg += _words(canvas, [[item.label], [remark]], 0, canvas.bottom + _ROW_GAP, width, canvas.theme.gap)
    return svg


def _list(canvas: Canvas, items: list[Item], labels: dict[int, _Label], width: int) -> Markup:
    """Single points that have a letter, no label on the plot, no place on it, or more to say than a label."""
    letters = {at: label.text for at, label in labels.items() if label.text is not items[at].label}
    letter_width = max((canvas.measure(letter, bold=True) + _SECTION_GAP for letter in letters.values()), default=0)
    svg, gap = NOTHING, _SECTION_GAP
    # A point with no letter comes last and is not indented, or it would read as part of the entry above it.
    for at in sorted(range(len(items)), key=lambda at: at not in letters):
        item, indent = items[at], letter_width if at in letters else 0
        is_drawn = bool(item.series and item.series.points)
        is_unfound = not is_drawn or (at not in labels and bool(item.label and item.label.text.strip()))
        has_own_unit = item.unit and not (is_drawn and item.series and item.series.y_unit)
        says_more = item.value or item.verdict or item.note or item.advisory or has_own_unit
        if not (item.is_point and (at in letters or is_unfound or says_more)):
            continue
        top, gap = canvas.bottom + gap, 0
        svg += canvas.text(letters.get(at), 0, top, indent, bold=True)
        if says_more or not is_unfound:
            svg += entry(canvas, item if says_more else Item(label=item.label), indent, top, width - indent)
            top = canvas.y
        if is_unfound or (says_more and not item.label):
            # With no label or letter on the plot, its coordinates are the way to find it.
            unit = None if item.value else item.unit  # An entry writes a unit only after a value.
            phrases = [[None if says_more else item.label], [CardText("x"), item.x], [CardText("y"), item.y, unit]]
            color = canvas.theme.muted if is_drawn else canvas.theme.gap
            svg += _words(canvas, phrases, indent, top, width - indent, color)
    return svg


def _words(
    canvas: Canvas, phrases: list[list[CardText | None]], x: float, y: float, width: float, color: str
) -> Markup:
    """A name, and after it phrases in `color`. One that does not fit goes on to a new line, whole if it can."""
    svg, used = NOTHING, 0
    for at, phrase in enumerate(phrases):
        texts = [text for text in phrase if text]
        for place, text in enumerate(texts):
            needed = sum(canvas.measure(rest) + _WORD_GAP for rest in texts[place:]) - _WORD_GAP
            if used and used + needed > width:
                used, y = 0, canvas.bottom
            svg += canvas.text(text, x + used, y, width - used, color=color if at else None)
            used += canvas.measure(text) + _WORD_GAP
    return svg
