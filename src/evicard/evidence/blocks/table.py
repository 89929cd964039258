"""`table`: rows or a matrix. Each row ends up with one cell a column, and `best` marks the winning cells."""

from collections.abc import Iterator

from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.base.text import plural
from evicard.definitions.card import Best, BlockSpec, ItemSpec, TextWithHoles
from evicard.evidence.best import mark_best
from evicard.evidence.blocks.base import BlockContext, BlockType, describe_item
from evicard.evidence.card import Block, CardText, Item
from evicard.evidence.conclusions import Result, results_of
from evicard.evidence.headings import refuse_untrue_heading
from evicard.evidence.recorder import ClaimRecorder
from evicard.values.stated_units import unit_in_heading


class ColumnSpec(ItemSpec, frozen=True):
    """A table's column."""

    best: Best | None = None


class RowSpec(ItemSpec, frozen=True):
    """A table's row."""

    cells: list[TextWithHoles | ItemSpec] | None = None
    best: Best | None = None


class TableSpec(BlockSpec, frozen=True, kw_only=True):
    """Rows, or a matrix."""

    columns: list[TextWithHoles | ColumnSpec] | None = None
    items: list[RowSpec]


class Table(BlockType):
    spec = TableSpec

    def finish_block(self, block: Block, context: BlockContext) -> None:
        rows = block.items
        if not rows:
            return
        has_labels = any(row.label or (row.unit and not row.value) for row in rows)
        has_values = any(row.value for row in rows)
        has_verdicts = any(row.verdict for row in rows)
        own_cells = [row.cells or [] for row in rows]
        for row in rows:
            row.cells = _all_cells(row, has_labels, has_values, has_verdicts)
        _add_blank_headings(block, has_labels, has_verdicts)
        _refuse_uneven_rows(block)
        recorder = context.recorder
        for row, cells in zip(rows, own_cells, strict=True):
            _label_cells(row, block.columns, has_labels, recorder)
            mark_best(cells, row.best, recorder)
        for at, column in enumerate(block.columns):
            cells = [row.cells[at] for row in rows if row.cells]
            refuse_untrue_heading(column.label, cells)
            mark_best(cells, column.best, recorder)

    def results(self, block: Block) -> Iterator[Result]:
        """Those of the headings and the cells, except in an advisory row or column."""
        for column in block.columns:
            yield from results_of(column, is_judged=True)
        for row in block.items:
            if row.advisory or not row.cells:
                continue
            first, *others = row.cells
            # A word in the first cell may name the row, as in `failed | 0`.
            names_count = bool(others) and all(cell.value and cell.value.number is not None for cell in others)
            is_named = first.value is row.label or names_count
            for at, cell in enumerate(row.cells):
                if not (block.columns and block.columns[at].advisory):
                    is_judged = row.verdict is not None or (cell is first and is_named)
                    yield from results_of(cell, str(first.label or first.value or ""), is_judged)

    def describe(self, block: Block, language: Language) -> list[str]:
        headings = [describe_item(column, language) for column in block.columns]
        return [_describe_row(row, headings, language) for row in block.items]


def _all_cells(row: Item, has_labels: bool, has_values: bool, has_verdicts: bool) -> list[Item]:
    """A row's label, its cells, its value and its verdict. Its unit follows its value, or else its label."""
    cells = []
    if has_labels:
        cells.append(Item(value=row.label, unit=None if row.value else row.unit))
    cells += row.cells or []
    if has_values:
        cells.append(Item(value=row.value, unit=row.unit if row.value else None))
    if has_verdicts:
        cells.append(Item(value=row.verdict))
    if not cells:
        raise UsageError("definition", "a row is empty", fix="give it cells = [...], or a label and a value")
    return cells


def _label_cells(row: Item, columns: list[Item], has_labels: bool, recorder: ClaimRecorder) -> None:
    """Gives each number with no unit beside it the unit of its row or of its column, which is how it will be read."""
    row_unit = None if row.value else row.unit
    for at, cell in enumerate(row.cells or []):
        if cell.unit or not cell.value or cell.value.shows_unit or (has_labels and at == 0):
            continue
        column_unit = columns[at].unit if columns else None
        if columns and row.best and not column_unit:
            column_unit = _unit_in_heading(columns[at])
        # The last to be applied prevails, unless it is a mere word. That is the one along which `best` compares.
        for unit in (column_unit, row_unit) if row.best else (row_unit, column_unit):
            recorder.label(cell.value, unit)


def _unit_in_heading(column: Item) -> CardText | None:
    """The `ms` of `p50 (ms)`. A reader takes it for the column's unit, so the best of a row must do so too."""
    unit = unit_in_heading(column.label.text) if column.label else None
    return CardText(unit.name) if unit else None


def _add_blank_headings(block: Block, has_labels: bool, has_verdicts: bool) -> None:
    """A definition may leave out the heading of the verdicts, and after that the heading of the labels."""
    if not block.columns:
        return
    missing = len(block.items[0].cells or []) - len(block.columns)
    if missing == 2 and has_labels and has_verdicts:
        block.columns = [Item(), *block.columns, Item()]
    elif missing == 1 and has_verdicts:
        block.columns.append(Item())
    elif missing == 1 and has_labels:
        block.columns.insert(0, Item())


def _refuse_uneven_rows(block: Block) -> None:
    counts = [len(row.cells or []) for row in block.items]
    expected = len(block.columns) or counts[0]
    for number, count in enumerate(counts, 1):
        if count != expected:
            message = f"row {number} has {plural(count, 'cell')}, but the table has {plural(expected, 'column')}"
            raise UsageError("definition", message, fix="give every row one cell a column; maybe(a.b) makes a GAP")


def _describe_row(row: Item, headings: list[str], language: Language) -> str:
    parts = [describe_item(cell, language) for cell in row.cells or []]
    if headings:
        parts = [f"{heading}: {cell}" if heading else cell for heading, cell in zip(headings, parts, strict=True)]
    if row.advisory:
        parts.append(row.advisory.text)
    if row.note:
        parts.append(row.note.text)
    return ", ".join(parts)
