"""The layout helpers that templates call by name, beside those of the page."""

from collections.abc import Callable
from functools import partial

from evicard.blocks import cells, columns, entries, groups, scales
from evicard.blocks.page import Page


def helpers(page: Page) -> dict[str, Callable[..., object]]:
    on_page: tuple[Callable[..., object], ...] = (
        entries.entry,
        entries.stack,
        entries.legend,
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
