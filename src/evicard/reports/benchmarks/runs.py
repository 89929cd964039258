"""From the results that a report lists to its benchmarks. Repeated runs are joined, and namesakes are told apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Context
from typing import Any, get_args

from evicard.reports.benchmarks.timing import Status, Timing, figure, timing
from evicard.reports.document import Document
from evicard.values.arithmetic import divide, total
from evicard.values.inexact import WORKING, decimal_of
from evicard.values.intervals import summary_of
from evicard.values.model import Number, Source, Value, exact, sources_of
from evicard.values.quantities import unit_of

_COMPUTED = Context(prec=17)
"""The digits of a statistic that is computed here: as many as the tools write for their own."""
_MAX_CITED = 32


@dataclass
class Result:
    """One line or object of a report."""

    name: Value
    stated: dict[str, Value] = field(default_factory=dict)
    """The members of an entry that the report gives."""
    samples: list[Value] = field(default_factory=list)
    unit: str = "s"
    statistic: str = "mean"
    """What the report's figure is."""
    status: Status = "measured"
    context: Mapping[str, str] = field(default_factory=dict)
    """What else makes it the benchmark that it is, such as its package."""
    metrics: dict[str, Value] = field(default_factory=dict)


def numbered_lines(document: Document) -> Iterator[tuple[str, tuple[Source, ...]]]:
    """Each line of console text, with its source."""
    receipt = document.value.receipt
    for number, line in enumerate(document.text.split("\n"), 1):
        yield line, (Source(receipt.path, f"#L{number}"),) if receipt else document.value.sources


def benchmarks_of(tool: str, results: Iterable[Result], *, centre: str = "mean") -> list[Timing]:
    """One entry for each name in each context. `centre` is the statistic that the tool takes of repeated runs."""
    repeats: dict[tuple[Any, ...], list[Result]] = {}
    for result in results:
        repeats.setdefault((result.name.data, *sorted(result.context.items())), []).append(result)
    names = _distinct_names([runs[0] for runs in repeats.values()])
    return [_joined(tool, name, runs, centre) for name, runs in zip(names, repeats.values(), strict=True)]


def _distinct_names(results: Sequence[Result]) -> list[Value]:
    """Namesakes get the parts of their contexts that differ. A part whose key starts with `_` is never shown."""
    namesakes: dict[Any, list[Result]] = {}
    for result in results:
        namesakes.setdefault(result.name.data, []).append(result)
    telling = {name: _differing_keys(group) for name, group in namesakes.items() if len(group) > 1}
    names, seen = [], Counter[Any]()
    for result in results:
        name = result.name.data
        if parts := [result.context[key] for key in telling.get(name, ()) if result.context.get(key)]:
            name = f"{name} ({', '.join(parts)})"
        seen[name] += 1
        names.append(Value(name if seen[name] == 1 else f"{name} #{seen[name]}", result.name.sources))
    return names


def _differing_keys(results: Sequence[Result]) -> list[str]:
    keys = dict.fromkeys(key for result in results for key in result.context if not key.startswith("_"))
    return [key for key in keys if len({result.context.get(key) for result in results}) > 1]


def _joined(tool: str, name: Value, runs: list[Result], centre: str) -> Timing:
    status = max((run.status for run in runs), key=get_args(Status).index)
    measured = [run for run in runs if run.samples or run.stated] or runs
    first = measured[0]
    if len(measured) == 1:
        samples, stated, statistic = first.samples, first.stated, first.statistic
    else:
        # A run that lists no samples is one sample itself.
        own = ([run.stated[key] for key in ("value", run.statistic) if key in run.stated][:1] for run in measured)
        samples = [sample for run, figures in zip(measured, own, strict=True) for sample in run.samples or figures]
        stated, statistic = {}, centre
    computed = _statistics(samples)
    if first.statistic != "mean" and len(measured) > 1:
        computed.pop("mean", None)  # A mean of medians is not the mean time.
    metrics = {
        key: _statistics([run.metrics[key] for run in measured if key in run.metrics]).get(centre)
        for key in first.metrics
    }
    members = computed | stated | {"metrics": Value(metrics, name.sources)}
    return timing(tool, name, members, statistic=statistic, unit=first.unit, status=status)


def _statistics(samples: list[Value]) -> dict[str, Value]:
    if not samples:
        return {}
    sources = sources_of(samples)
    if len(sources) > _MAX_CITED:
        sources = (Source(sources[0].receipt, _shared_pointer(sources)),)
    members = {"runs": Value(len(samples), sources), "samples": Value(samples, sources)}
    unit = unit_of(samples[0].data)
    if unit is None or any(unit_of(sample.data) != unit for sample in samples):
        return members
    if len(samples) == 1:
        return members | dict.fromkeys(("mean", "median", "min", "max"), samples[0])
    numbers = sorted(exact(sample.data) for sample in samples)
    summary, half = summary_of(numbers), len(numbers) // 2
    figures = {
        "mean": computed_number(summary.mean),
        "stddev": computed_number(WORKING.sqrt(decimal_of(summary.variance))),
        "median": divide(total([numbers[half], numbers[-1 - half]]), 2),
        "min": numbers[0],
        "max": numbers[-1],
    }
    return members | {key: figure(number, unit.name, sources) for key, number in figures.items()}


def computed_number(number: Number) -> Number:
    return divide(_COMPUTED.plus(decimal_of(number)), 1)  # type: ignore[no-any-return]


def _shared_pointer(sources: Sequence[Source]) -> str:
    """The innermost place that holds them all."""
    steps = zip(*(source.pointer.split("/") for source in sources), strict=False)
    shared = []
    for step in steps:
        if len(set(step)) > 1:
            break
        shared.append(step[0])
    return "/".join(shared)


def mark_incomplete(results: Iterable[Result]) -> None:
    """For a run that broke with no benchmark to blame. What it lists may then not be all that it was to measure."""
    for result in results:
        if result.status == "measured":
            result.status = "incomplete"
