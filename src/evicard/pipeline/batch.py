"""Makes cards in this process or in workers. Either way the bytes, and the order of the findings, are the same."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache, partial
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import EvicardError, Finding
from evicard.base.writing import Stage
from evicard.evidence.summary import Summary
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.inputs import Inputs, Job
from evicard.pipeline.outputs import is_ours, not_ours, stored
from evicard.pipeline.workers import worker_count, workers

Mode: TypeAlias = Literal["build", "dry-run", "check"]
Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of cards done, and their total."""

_CHUNK = 100
_ABREAST = 20


class BatchResult(Struct):
    """Of some cards. It holds names and findings, never drawings, so a batch of any size fits in memory."""

    errors: list[tuple[type[EvicardError], list[Finding]]] = []
    findings: list[Finding] = []
    outputs: list[str] = []
    changed: list[str] = []
    receipts: list[str] = []
    summaries: list[Summary] = []


class BatchBuilder:
    def __init__(self, builder: CardBuilder, mode: Mode, summaries: bool) -> None:
        self.builder, self.mode, self.summaries = builder, mode, summaries
        self._root = builder.inputs.root
        self._stage = Stage(self._root)
        self._has_folder = cache(self._root.exists)  # In a first build, no output needs to be looked for.

    def run(self, jobs: Sequence[Job]) -> BatchResult:
        outcome = BatchResult()
        for at in range(0, len(jobs), _ABREAST):
            self._abreast(jobs[at : at + _ABREAST], outcome)
        return outcome

    def _abreast(self, jobs: Sequence[Job], outcome: BatchResult) -> None:
        """Takes a few cards through each stage together, which keeps that stage in the processor's caches."""
        deliver = partial(self._deliver, outcome=outcome)
        under_way = {at: self.builder.stages(job, deliver) for at, job in enumerate(jobs)}
        errors: dict[int, EvicardError] = {}
        while under_way:
            for at, stages in [*under_way.items()]:
                try:
                    next(stages)
                    continue
                except EvicardError as error:
                    errors[at] = error
                except StopIteration:
                    pass
                del under_way[at]
        for at, failure in sorted(errors.items()):
            outcome.errors.append((type(failure), [_of_card(one, jobs[at], self.builder) for one in failure.findings]))

    def _deliver(self, made: BuiltCard, outcome: BatchResult) -> None:
        outcome.outputs += made.files
        outcome.receipts += [subject.name for subject in made.statement.subject]
        if self.summaries:
            outcome.summaries.append(made.summary())
        for name, content in made.files.items():
            if (old := stored(self._root, name) if self._has_folder(name.rpartition("/")[0]) else None) == content:
                continue
            outcome.changed.append(name)
            if self.mode == "check":
                from evicard.pipeline.staleness import why_stale

                outcome.findings += why_stale(self.builder, made, name, old)
            elif old is not None and not is_ours(name, old):
                raise not_ours(name)
            elif self.mode == "build":
                self._stage.put(name, content)


def _of_card(finding: Finding, job: Job, builder: CardBuilder) -> Finding:
    """In a batch, a finding at the definition must say which card it is about."""
    if job.each is None or finding.path != builder.inputs.definitions[job.definition].path:
        return finding
    return replace(finding, message=f"{job.name}: {finding.message}")


def run_all(runner: BatchBuilder, cards: Sequence[Job], jobs: int | None, progress: Progress | None) -> BatchResult:
    count, total = worker_count(len(cards), jobs), BatchResult()
    size = max(1, min(_CHUNK, len(cards) // (4 * count or 1)))
    chunks = [cards[at : at + size] for at in range(0, len(cards), size)]
    prepare = partial(_prepare, runner.builder.inputs, runner.mode, runner.summaries)
    with workers(count, prepare) if count > 1 else nullcontext(map) as each:
        for done, outcome in enumerate(each(_run if count > 1 else runner.run, chunks), 1):
            for field in BatchResult.__struct_fields__:
                getattr(total, field).extend(getattr(outcome, field))
            if progress:
                progress(min(done * size, len(cards)), len(cards))
    return total


_runner: BatchBuilder
"""A worker process's own."""


def _prepare(inputs: Inputs, mode: Mode, summaries: bool) -> None:
    global _runner
    _runner = BatchBuilder(CardBuilder(inputs, cached=mode != "check"), mode, summaries)


def _run(jobs: Sequence[Job]) -> BatchResult:
    return _runner.run(jobs)
