"""Which texts of a card give the figure of a benchmark that failed. A command that crashes at once is not the fastest.

To cite such a figure is not enough: the least of the sound times in a list cites the failed ones that it passed over.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from evicard.evidence.card import CardText, value_of
from evicard.evidence.recorder import ClaimRecorder
from evicard.reports.benchmarks import figures_of, is_failed
from evicard.values.model import Number, Source, Value, exact


def shows_failed(texts: Sequence[CardText], recorder: ClaimRecorder) -> list[bool]:
    """For each of several texts that are compared with each other, whether it stands for a failed benchmark."""
    entries = list(recorder.scope.benchmarks.values())
    if not any(map(is_failed, entries)):
        return [False] * len(texts)
    failed_at: dict[Source, bool] = {}
    sources_by_number: dict[Number | None, list[Source]] = defaultdict(list)
    for entry in entries:
        for number, source in _figures(entry):
            failed_at[source] = is_failed(entry)
            sources_by_number[number].append(source)
    cited = [failed_at.keys() & value_of(text).sources for text in texts]
    shared = set.intersection(*cited)  # Such as a baseline that all are divided by.

    def is_of_failed(text: CardText, own: set[Source]) -> bool:
        entry = recorder.benchmark_of.get(text.claim)
        if entry and any(source in own for _, source in _figures(entry)):
            return is_failed(entry)
        chosen = [source for source in sources_by_number.get(text.number, ()) if _is_cited(source, value_of(text))]
        origins = chosen or own - shared or own
        return bool(origins) and all(failed_at[source] for source in origins)

    return list(map(is_of_failed, texts, cited))


def _figures(entry: Value) -> Iterator[tuple[Number, Source]]:
    return ((exact(figure.data), source) for figure in figures_of(entry) for source in figure.sources)


def _is_cited(source: Source, value: Value) -> bool:
    """Whether the value cites the place, or a list or a file that holds it."""
    return any(
        cited.receipt == source.receipt and (not cited.pointer or f"{source.pointer}/".startswith(f"{cited.pointer}/"))
        for cited in value.sources
    )
