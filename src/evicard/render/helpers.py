"""The layout helpers that templates call by name, beside those of the page."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from evicard.render.canvas import Canvas
from evicard.render.layout import cells, columns, entries, groups, scales


def zero(page: Canvas, x: float, y: float, width: float) -> Markup:
    """Names the zero of a track that starts below it, or a negative bar would look like a positive one."""
    room, muted = page.measure("0", 13), page.theme.muted
    label = page.text("0", max(0, min(x - room / 2, width - room)), y + 13, room, 13, muted)
    return Markup('<g data-axis="true">{}{}</g>\n').format(page.rect(x - 0.5, y - 3, 1, 16, muted), label)


def helpers(page: Canvas) -> dict[str, Callable[..., object]]:
    on_page: tuple[Callable[..., object], ...] = (
        entries.entry,
        entries.stack,
        entries.legend,
        zero,
        groups.groups,
        columns.bands,
        cells.heading,
        cells.cell,
        cells.field,
        cells.row_name,
    )
    return {helper.__name__: partial(helper, page) for helper in on_page} | {
        "bars": scales.bars,
        "shares": scales.shares,
    }
