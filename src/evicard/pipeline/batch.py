"""Builds cards in this process or in workers. Either way the bytes, and the order of the findings, are the same."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Literal, TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from evicard.base.findings import EvicardError, Finding
from evicard.base.outputs import EVIDENCE_SUFFIX
from evicard.base.writing import Stage
from evicard.evidence.summary import Summary
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.change_log import ChangeLog
from evicard.pipeline.inputs import Inputs
from evicard.pipeline.jobs import Job
from evicard.pipeline.memo import Entry, Memo, MemoKeeper, summary_in
from evicard.pipeline.outputs import is_ours, not_ours, stored
from evicard.pipeline.workers import worker_count, workers

Mode: TypeAlias = Literal["build", "dry-run", "check"]
Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of cards done, and their total."""

_LARGEST_CHUNK = 100
"""The most cards that a worker is handed at a time."""
_CHUNKS_A_WORKER = 4
"""With fewer, one worker could be left with the last long chunk while the others wait."""
_INTERLEAVED = 25
"""How many cards go through each stage together. A worker holds the drawings of so many at once."""


class BatchResult(Struct):
    """What building some cards gave. It holds names and findings, never drawings, so any batch fits in memory."""

    errors: list[tuple[type[EvicardError], list[Finding]]] = []
    """What stopped a card, in a form that can be sent between processes."""
    findings: list[Finding] = []
    """In `check` mode, why each changed file is stale."""
    outputs: list[str] = []
    changed: list[str] = []
    """The outputs that are not on disk as they were built."""
    receipts: list[str] = []
    summaries: list[Summary] = []
    replaced: ChangeLog = field(default_factory=ChangeLog)
    """Outside `check` mode, the published values that the changed files replace."""
    made: list[tuple[str, Entry]] = []
    """In a build with a memo, the name and the new entry of each card that had to be made."""

    def extend(self, other: "BatchResult") -> None:
        for key in self.__struct_fields__:
            getattr(self, key).extend(getattr(other, key))


class BatchBuilder:
    """Builds cards and compares their files with the disk. In `build` mode it stages those that differ."""

    def __init__(self, builder: CardBuilder, mode: Mode, summaries: bool, memo: Memo | None = None) -> None:
        self.builder, self.mode, self.summaries, self._memo = builder, mode, summaries, memo
        self._keeper = MemoKeeper(builder, memo) if memo else None
        self._root = builder.inputs.root
        self._stage = Stage(self._root)
        self._folder_exists = cache(self._root.exists)

    def __reduce__(self) -> tuple[Callable[..., "BatchBuilder"], tuple[object, ...]]:
        """Compiled definitions cannot be sent to a worker. One that is not forked compiles them again."""
        return _batch_builder, (self.builder.inputs, self.mode, self.summaries, self._memo)

    def build(self, jobs: Sequence[Job]) -> BatchResult:
        result = BatchResult()
        for start in range(0, len(jobs), _INTERLEAVED):
            self._build_group(jobs[start : start + _INTERLEAVED], result)
        return result

    def _build_group(self, jobs: Sequence[Job], result: BatchResult) -> None:
        recalled = [self._keeper.recall(job) if self._keeper else None for job in jobs]
        made = self._interleave([job for job, entry in zip(jobs, recalled, strict=True) if entry is None])
        for job, entry in zip(jobs, recalled, strict=True):
            try:
                if entry:
                    self._pass_over(entry, result)
                elif isinstance(outcome := made.pop(job.name), EvicardError):
                    raise outcome
                else:
                    self._deliver(job, outcome, result)
            except EvicardError as error:
                result.errors.append((type(error), [self._naming_the_card(one, job) for one in error.findings]))

    def _interleave(self, jobs: Sequence[Job]) -> dict[str, BuiltCard | EvicardError]:
        """Takes a few cards through each stage together, which keeps that stage in the processor's caches."""
        made: dict[str, BuiltCard | EvicardError] = {}
        unfinished = {job.name: self.builder.stages(job) for job in jobs}
        while unfinished:
            for name, stages in unfinished.items():
                try:
                    if built := next(stages):
                        made[name] = built
                except EvicardError as error:
                    made[name] = error
            unfinished = {name: stages for name, stages in unfinished.items() if name not in made}
        return made

    def _pass_over(self, entry: Entry, result: BatchResult) -> None:
        result.outputs += entry.outputs
        result.receipts += entry.receipts
        if self.summaries:
            result.summaries.append(summary_in(entry))

    def _deliver(self, job: Job, built: BuiltCard, result: BatchResult) -> None:
        result.outputs += built.files
        result.receipts += [subject.name for subject in built.statement.subject]
        summary = built.summary() if self.summaries else None
        if summary:
            result.summaries.append(summary)
        if self._keeper:
            result.made.append((job.name, self._keeper.entry_for(job, built, summary)))
        for path, content in built.files.items():
            # In a batch's first build its folder does not exist, and no file needs to be looked for.
            old = stored(self._root, path) if self._folder_exists(path.rpartition("/")[0]) else None
            if old == content:
                continue
            result.changed.append(path)
            if self.mode == "check":
                from evicard.pipeline.staleness import why_stale

                result.findings += why_stale(self.builder, built, path, old)
            elif old is not None and not is_ours(path, old):
                raise not_ours(path, old)
            elif self.mode == "build":
                self._stage.put(path, content)
            if old and self.mode != "check" and path.endswith(EVIDENCE_SUFFIX):
                result.replaced.add(old, built, self.builder.scanner)

    def _naming_the_card(self, finding: Finding, job: Job) -> Finding:
        """In a batch, a finding at the definition must say which card it is about."""
        if job.each is None or finding.path != self.builder.inputs.definitions[job.definition].path:
            return finding
        return replace(finding, message=f"{job.name}: {finding.message}")


def build_all(batch: BatchBuilder, cards: Sequence[Job], jobs: int | None, progress: Progress | None) -> BatchResult:
    """`jobs` is the number of worker processes, as `evicard.build` takes it."""
    processes = max(1, worker_count(len(cards), jobs))
    chunk_size = max(1, min(_LARGEST_CHUNK, len(cards) // (_CHUNKS_A_WORKER * processes)))
    chunks = [cards[start : start + chunk_size] for start in range(0, len(cards), chunk_size)]
    total = BatchResult()

    def collect(results: Iterator[BatchResult]) -> None:
        for done, result in enumerate(results, 1):
            total.extend(result)
            if progress:
                progress(min(done * chunk_size, len(cards)), len(cards))

    if processes == 1:
        collect(map(batch.build, chunks))
    else:
        with workers(processes, partial(_start_worker, batch)) as pool_map:
            collect(iter(pool_map(_build_in_worker, chunks)))
    return total


_worker_batch: BatchBuilder
"""Set once in each worker process, so that its caches last from one chunk to the next."""


def _batch_builder(inputs: Inputs, mode: Mode, summaries: bool, memo: Memo | None) -> BatchBuilder:
    return BatchBuilder(CardBuilder(inputs, cached=mode != "check"), mode, summaries, memo)


def _start_worker(batch: BatchBuilder) -> None:
    global _worker_batch
    _worker_batch = batch


def _build_in_worker(jobs: Sequence[Job]) -> BatchResult:
    return _worker_batch.build(jobs)
