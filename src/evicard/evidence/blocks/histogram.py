"""`histogram`: samples counted in shared bins, with percentiles. The evidence file gets the counts, not the samples."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.definitions.card import ChartSpec, ItemSpec
from evicard.evidence import bins
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.blocks.charts import describe_axes, finish_chart, record_count
from evicard.evidence.card import Block, CardText, Item, Point, Series, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.evidence.series import coordinates, stated_unit
from evicard.values.estimates import refuse_estimates
from evicard.values.model import Value
from evicard.values.operands import list_of
from evicard.values.quantities import with_unit
from evicard.values.rounding import rounded
from evicard.values.totals import without_totals

_USUAL_PERCENTILES = (50, 95)
_SIGNIFICANT_DIGITS = 3
_Percent = Annotated[float, Meta(ge=0, le=100)]


class SamplesSpec(ItemSpec, frozen=True, kw_only=True):
    """The samples of one histogram."""

    x: Annotated[str, Meta(description="A list of numbers or quantities.")]


class HistogramSpec(ChartSpec, frozen=True):
    """How samples are spread, with their percentiles."""

    items: list[SamplesSpec]
    bins: Annotated[int, Meta(ge=2, le=100, description="How many bins there may be at most.")] | None = None
    percentiles: Annotated[tuple[_Percent, ...], Meta(max_length=8, description="Default: 50 and 95.")] | None = None

    PLAIN_NUMBERS = ("bins", "percentiles")


class Histogram(BlockType):
    spec = HistogramSpec

    def finish_item(self, item: Item, context: ItemContext) -> None:
        """Until the block is finished, the item's series holds the samples."""
        if item.x is None:
            raise UsageError("definition", "a histogram has no samples", fix='add x = "{{ map(rows, it.ms) }}"')
        whole = value_of(item.x)
        values = without_totals(list_of(whole) or [])
        refuse_estimates(values, "a histogram")
        numbers, unit = coordinates(values, stated_unit(item))
        samples = sorted(number for number in numbers if number is not None)
        item.series = Series(
            [Point(sample, None) for sample in samples], context.recorder.scope.language.say("no_points")
        )
        item.series.x_unit = unit
        item.count = record_count("samples", len(samples), "count", whole.sources, context)
        if omitted := len(numbers) - len(samples):
            item.omitted = record_count("omitted", omitted, "omitted", whole.sources, context)

    def finish_block(self, block: Block, context: BlockContext) -> None:
        finish_chart(block, context)
        lists = [[point.x for point in item.series.points] if item.series else [] for item in block.items]
        every = [sample for samples in lists for sample in samples]
        find_edges = bins.logarithmic_edges if block.x_scale == "log" else bins.linear_edges
        edges = find_edges(every, block.bins or bins.usual_bins(max(map(len, lists)))) if every else []
        percentiles = sorted(set(_USUAL_PERCENTILES if block.percentiles is None else block.percentiles))
        for item, samples in zip(block.items, lists, strict=True):
            item.x = None
            if samples and item.series and item.count:
                publisher = _Publisher(item.series, item.count, context.recorder)
                item.x, item.y = publisher.bins(edges, bins.counts(samples, edges))
                item.marks = [publisher.mark(samples, percent, edges) for percent in percentiles]

    def describe(self, block: Block, language: Language) -> list[str]:
        return [*describe_axes(block, language), *super().describe(block, language)]


class _Publisher:
    """Lists what is worked out from one item's samples, with the sources and the expression of its count."""

    def __init__(self, series: Series, count: CardText, recorder: ClaimRecorder) -> None:
        self._series, self._recorder = series, recorder
        self._count = recorder.claims[count.claim or 0]

    def _record(self, key: str, text: str) -> CardText:
        count = self._count
        id = f"{count.id.rpartition('.')[0]}.{key}"
        return self._recorder.record(Value(text, count.sources), id, count.expression, count.label)

    def _with_unit(self, digits: str) -> str:
        return with_unit(digits, self._series.x_unit) if self._series.x_unit else digits

    def bins(self, edges: list[Decimal], counts: list[int]) -> tuple[CardText, CardText]:
        """Makes the series a point for each edge, as high as the bin that starts there. Returns its `x` and `y`."""
        series, say = self._series, self._recorder.scope.language.say
        series.points = [Point(float(edge), float(count)) for edge, count in zip(edges, [*counts, 0], strict=True)]
        texts = [self._with_unit(f"{edge:f}") for edge in edges]
        fullest = counts.index(max(counts))
        series.summary = say("bins", low=texts[0], high=texts[-1]) + ", "
        series.summary += say("fullest_bin", count=counts[fullest], low=texts[fullest], high=texts[fullest + 1])
        return self._record("x", ", ".join(texts)), self._record("y", ", ".join(map(str, counts)))

    def mark(self, ordered: list[float], percent: float, edges: list[Decimal]) -> Item:
        """A percentile, to three digits, or to more if that is what it takes to place it within its bin."""
        share = Decimal(repr(float(percent))).normalize()
        below, beyond = divmod(Fraction(share) / 100 * (len(ordered) - 1), 1)
        low, high = (Fraction(repr(ordered[min(at, len(ordered) - 1)])) for at in (below, below + 1))
        exact = low + (high - low) * beyond
        upper = next(at for at, edge in enumerate(edges) if edge > exact)
        size, width = Decimal(float(exact)), edges[upper] - edges[upper - 1]
        digits = max(_SIGNIFICANT_DIGITS - 1 - size.adjusted(), 1 - width.adjusted(), 0)
        text = rounded(exact, 0 if exact.denominator == 1 else digits).text
        name = f"p{share:f}"
        return Item(label=CardText(name), value=self._record(name, self._with_unit(text)), position=float(text))
