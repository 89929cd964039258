"""A card definition. These types are its schema: loading holds a file to them, and `evicard schema` publishes them."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from evicard.definitions.settings import Table

Typed: TypeAlias = str | int | float | bool
"""Text with `{{ holes }}`. The schema lets a bare number in, so that the typed-number rule is what refuses it."""
Limit: TypeAlias = str | int | float
Format = Literal["json", "jsonl", "csv", "csv-decimal-point", "csv-decimal-comma", "tsv", "toml", "yaml", "xml", "text"]
Best = Annotated[str, Meta(description="`max` or `min`: which value is marked as the best.")]


class ItemSpec(Table, frozen=True):
    """One entry of a block."""

    label: Typed | None = None
    value: Typed | None = None
    unit: Typed | None = None
    verdict: Annotated[Typed, Meta(description="A boolean or a verdict word, drawn with its mark.")] | None = None
    note: Typed | None = None
    each: Annotated[str, Meta(description="`name in list`: repeats the item for each element.")] | None = None


class BarSpec(ItemSpec, frozen=True):
    """A bar. With a limit, its verdict follows from the limit."""

    max: Annotated[Limit, Meta(description="The value at which the bar is full.")] | None = None
    at_least: Limit | None = None
    at_most: Limit | None = None


class AttemptSpec(ItemSpec, frozen=True):
    """An attempt, which may be PASS only if all its gates are."""

    gates: list[ItemSpec] | None = None


class ColumnSpec(ItemSpec, frozen=True):
    """A table's column."""

    best: Best | None = None


class RowSpec(ItemSpec, frozen=True):
    """A table's row."""

    cells: list[Typed | ItemSpec] | None = None
    best: Best | None = None


class SeriesSpec(ItemSpec, frozen=True):
    """A line through the points of two lists."""

    x: Annotated[str, Meta(description="Numbers or ISO 8601 times.")] | None = None
    y: str | None = None


class OwnItemSpec(BarSpec, frozen=True):
    """An item of a project's own block."""

    gates: list[ItemSpec] | None = None
    cells: list[Typed | ItemSpec] | None = None


class BlockSpec(Table, frozen=True, kw_only=True):
    type: str
    title: Typed | None = None


class ListSpec(BlockSpec, frozen=True):
    """A grid of figures (`tiles`), or verdicts joined by AND (`gate`)."""

    items: list[ItemSpec]


class BarsSpec(BlockSpec, frozen=True):
    """Values to scale from zero, against a limit or each other."""

    items: list[BarSpec]
    best: Best | None = None


class LineageSpec(BlockSpec, frozen=True):
    """Attempts in order, the failed ones kept."""

    items: list[AttemptSpec]


class ScopeSpec(BlockSpec, frozen=True):
    """What holds, what does not, and what is GAP, by each item's value."""

    items: list[ItemSpec]
    yes: Typed = "Holds"
    no: Typed = "Does not hold"


class TableSpec(BlockSpec, frozen=True):
    """Rows, or a matrix."""

    items: list[RowSpec]
    columns: list[Typed | ColumnSpec] | None = None


class LineSpec(BlockSpec, frozen=True):
    """Series over a number or a time. A GAP breaks the line."""

    items: list[SeriesSpec]
    scale: Literal["linear", "log"] = "linear"


class NoteSpec(BlockSpec, frozen=True):
    """A wrapped paragraph."""

    text: Typed


class OwnSpec(BlockSpec, frozen=True):
    """A block drawn by a file in the project's `templates/`."""

    items: list[OwnItemSpec] | None = None
    text: Typed | None = None


BLOCKS: dict[str, type[BlockSpec]] = {
    "tiles": ListSpec,
    "gate": ListSpec,
    "bars": BarsSpec,
    "lineage": LineageSpec,
    "scope": ScopeSpec,
    "table": TableSpec,
    "line": LineSpec,
    "note": NoteSpec,
}


class ReceiptSpec(Table, frozen=True):
    """A receipt, or with a glob a list of them."""

    path: str
    schema: Annotated[str, Meta(description="The path of a JSON Schema that the receipt must meet.")] | None = None
    format: Format | None = None
    encoding: Annotated[str, Meta(description="For a file with no BOM that is not UTF-8, such as `cp949`.")] | None = (
        None
    )


class CardSpec(Table, frozen=True):
    """An evicard card definition. Every string is text with `{{ expression }}` holes."""

    title: Typed | None = None
    subtitle: Typed | None = None
    verdict: Typed | None = None
    at: (
        Annotated[Typed, Meta(description="The point in time; else the latest capture, else the latest pin.")] | None
    ) = None
    caption: Annotated[Typed, Meta(description="Shown under the figure in a post.")] | None = None
    each: Annotated[str, Meta(description="A glob: one card for each match, which `{each}` stands for.")] | None = None
    require: Annotated[list[str], Meta(description="Conditions that the author's wording relies on.")] = []
    literals: Annotated[list[str], Meta(description="Typed phrases that may hold a number.")] = []
    receipts: dict[str, str | ReceiptSpec] = {}
    values: Annotated[dict[str, Typed], Meta(description="Names for this card and for posts.")] = {}
    block: list[dict[str, Any]] = []


class Definition(Struct):
    """A card definition that met its schema."""

    name: str
    path: str
    source: str
    """The file's text, in which to find a key's line."""
    document: dict[str, Any]
    card: CardSpec
    blocks: list[BlockSpec]
