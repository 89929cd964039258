"""A card definition. These types are its schema: loading holds a file to them, and `evicard schema` publishes them.

The keys of each built-in block are declared beside its meaning, in `evidence/blocks/`.
"""

from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Meta, Struct

from evicard.base.language import Lang
from evicard.definitions.settings import Table

TextWithHoles: TypeAlias = str | int | float | bool
"""Text with `{{ holes }}`. The schema lets a bare number in, so that the typed-number rule is what refuses it."""
Limit: TypeAlias = str | int | float
Format = Literal["json", "jsonl", "csv", "csv-decimal-point", "csv-decimal-comma", "tsv", "toml", "yaml", "xml", "text"]
Best = Annotated[str, Meta(description="`max` or `min`: which value is marked as the best.")]
_Verdict = Annotated[TextWithHoles, Meta(description="A boolean or a verdict word, drawn with its mark.")]
_Advisory = Annotated[bool | str, Meta(description="The item is drawn as advisory, and may fail under a PASS.")]
_Time = Annotated[TextWithHoles, Meta(description="The point in time; else the latest capture, else the latest pin.")]
_Encoding = Annotated[str, Meta(description="For a file with no BOM that is not UTF-8, such as `cp949`.")]
_TotalRows = Annotated[
    str | list[str], Meta(description="A table's rows that sum up the others: `first`, `last`, a label, or `none`.")
]
_Tolerance = Annotated[
    str | int | float, Meta(description="How far `check --rerun` lets this value move: `10%`, `5 ms`, `2 pp` or 0.01.")
]
_EmptyRows = Annotated[Literal["keep", "skip"], Meta(description="Whether a table's row of empty cells is a record.")]


class ItemSpec(Table, frozen=True):
    """One entry of a block."""

    label: TextWithHoles | None = None
    value: TextWithHoles | None = None
    unit: TextWithHoles | None = None
    verdict: _Verdict | None = None
    note: TextWithHoles | None = None
    advisory: _Advisory | None = None
    each: Annotated[str, Meta(description="`name in list`: repeats the item for each element.")] | None = None


class LimitedSpec(ItemSpec, frozen=True):
    """An item that is drawn to scale. With a limit, its verdict follows from the limit."""

    max: Annotated[Limit, Meta(description="The value at which the bar is full.")] | None = None
    at_least: Limit | None = None
    at_most: Limit | None = None


class BarSpec(LimitedSpec, frozen=True):
    """A bar. With a limit, its verdict follows from the limit."""

    series: Annotated[TextWithHoles, Meta(description="Names this bar among those that share its label.")] | None = None


class SeriesSpec(ItemSpec, frozen=True):
    """The points of two lists."""

    x: Annotated[str, Meta(description="Numbers or ISO 8601 times.")] | None = None
    y: str | None = None


class CustomItemSpec(LimitedSpec, frozen=True):
    """An item of a project's own block."""

    x: str | None = None
    y: str | None = None
    gates: list[ItemSpec] | None = None
    cells: list[TextWithHoles | ItemSpec] | None = None


class BlockSpec(Table, frozen=True, kw_only=True):
    """The keys that every block has."""

    type: str
    title: TextWithHoles | None = None

    PLAIN_NUMBERS: ClassVar[tuple[str, ...]] = ()
    """The keys that hold numbers and never a hole."""


class ChartSpec(BlockSpec, frozen=True, kw_only=True):
    """The keys of a block that has axes."""

    x_title: TextWithHoles | None = None
    y_title: TextWithHoles | None = None
    x_scale: Literal["linear", "log"] = "linear"
    scale: Annotated[Literal["linear", "log"], Meta(description="The scale of the y axis.")] = "linear"


class CustomSpec(ChartSpec, frozen=True):
    """A block drawn by a file in the project's `templates/`."""

    items: list[CustomItemSpec] | None = None
    text: TextWithHoles | None = None


class ReceiptSpec(Table, frozen=True):
    """A receipt, or with a glob a list of them."""

    path: str
    schema: Annotated[str, Meta(description="The path of a JSON Schema that the receipt must meet.")] | None = None
    format: Format | None = None
    encoding: _Encoding | None = None
    header: Annotated[bool, Meta(description="Whether a table's first row names its columns.")] | None = None
    total: _TotalRows | None = None
    empty_rows: _EmptyRows | None = None


class PhraseSpec(Table, frozen=True):
    """Words of a post, whose holes `build` keeps up to date with no markup in the post."""

    post: Annotated[str, Meta(description="The path of a file that `posts` names.")]
    text: Annotated[str, Meta(description="The words as the post has them, with a hole for each figure.")]
    count: Annotated[int, Meta(ge=1, description="In how many places the words stand.")] = 1
    require: Annotated[str | list[str], Meta(description="What the wording relies on.")] = []

    @property
    def conditions(self) -> tuple[str, ...]:
        return (self.require,) if isinstance(self.require, str) else tuple(self.require)


class CardSpec(Table, frozen=True):
    """An evicard card definition. Every string is text with `{{ expression }}` holes."""

    title: TextWithHoles | None = None
    subtitle: TextWithHoles | None = None
    verdict: TextWithHoles | None = None
    at: _Time | None = None
    caption: Annotated[TextWithHoles, Meta(description="Shown under the figure in a post.")] | None = None
    each: Annotated[str, Meta(description="A glob: one card for each match, which `{each}` stands for.")] | None = None
    require: Annotated[list[str], Meta(description="Conditions that the author's wording relies on.")] = []
    literals: Annotated[list[str], Meta(description="Typed phrases that may hold a number.")] = []
    lang: Annotated[Lang | None, Meta(description="The language of the built-in words; else the project's.")] = None
    labels: Annotated[dict[str, str], Meta(description="Your words in place of built-in ones, for this card.")] = {}
    receipts: dict[str, str | ReceiptSpec] = {}
    values: Annotated[dict[str, TextWithHoles], Meta(description="Names for this card and for posts.")] = {}
    tolerance: dict[str, _Tolerance] = {}
    block: list[dict[str, Any]] = []
    phrase: list[PhraseSpec] = []


class Definition(Struct):
    """A card definition that met its schema."""

    name: str
    path: str
    source: str
    """The file's text, in which to find a key's line."""
    document: dict[str, Any]
    card: CardSpec
    blocks: list[BlockSpec]
