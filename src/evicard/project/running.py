"""Makes cards in this process or in workers. Either way the bytes, and the order of the findings, are the same."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import EvicardError, Finding, UsageError
from evicard.evidence.summary import Summary
from evicard.project.inputs import Inputs, Job
from evicard.project.making import Maker
from evicard.project.outputs import is_ours, not_ours, stored
from evicard.publish.writing import Stage

Mode: TypeAlias = Literal["build", "dry-run", "check"]
Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of cards done, and their total."""

_CHUNK = 100
_CARDS_PER_WORKER = 150
"""With fewer, a worker's start and its cold caches cost more than it saves."""


class Outcome(Struct):
    """Of some cards. It holds names and findings, never drawings, so a batch of any size fits in memory."""

    errors: list[tuple[type[EvicardError], list[Finding]]] = []
    findings: list[Finding] = []
    outputs: list[str] = []
    changed: list[str] = []
    receipts: list[str] = []
    summaries: list[Summary] = []


class Runner:
    def __init__(self, maker: Maker, mode: Mode, summaries: bool) -> None:
        self.maker, self.mode, self.summaries = maker, mode, summaries
        self._root = maker.inputs.root
        self._stage = Stage(self._root)

    def run(self, jobs: Sequence[Job]) -> Outcome:
        outcome = Outcome()
        for job in jobs:
            try:
                self._one(job, outcome)
            except EvicardError as error:
                outcome.errors.append((type(error), [_of_card(finding, job, self.maker) for finding in error.findings]))
        return outcome

    def _one(self, job: Job, outcome: Outcome) -> None:
        made = self.maker.make(job)
        outcome.outputs += made.files
        outcome.receipts += [subject.name for subject in made.statement.subject]
        if self.summaries:
            outcome.summaries.append(made.summary())
        for name, content in made.files.items():
            if (old := stored(self._root, name)) == content:
                continue
            outcome.changed.append(name)
            if self.mode == "check":
                from evicard.project.staleness import why_stale

                outcome.findings += why_stale(self.maker, made, name, old)
            elif old is not None and not is_ours(name, old):
                raise not_ours(name)
            elif self.mode == "build":
                self._stage.put(name, content)


def _of_card(finding: Finding, job: Job, maker: Maker) -> Finding:
    """In a batch, a finding at the definition must say which card it is about."""
    if job.each is None or finding.path != maker.inputs.definitions[job.definition].path:
        return finding
    return replace(finding, message=f"{job.name}: {finding.message}")


def _workers(cards: int, jobs: int | None) -> int:
    if jobs:
        return min(jobs, cards)
    if cards < 2 * _CARDS_PER_WORKER:
        return 1
    import multiprocessing

    # A spawned worker imports the caller's main module again, which only the caller can know to be safe.
    start = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    if jobs is None and (start != "fork" or threading.active_count() > 1 or multiprocessing.current_process().daemon):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, cards // _CARDS_PER_WORKER, 16)


def run_all(runner: Runner, cards: Sequence[Job], jobs: int | None, progress: Progress | None) -> Outcome:
    workers = _workers(len(cards), jobs)
    size = max(1, min(_CHUNK, len(cards) // (4 * workers or 1)))
    chunks = [cards[at : at + size] for at in range(0, len(cards), size)]
    total = Outcome()
    for done, outcome in enumerate(_in_workers(runner, chunks, workers) if workers > 1 else map(runner.run, chunks), 1):
        for field in Outcome.__struct_fields__:
            getattr(total, field).extend(getattr(outcome, field))
        if progress:
            progress(min(done * size, len(cards)), len(cards))
    return total


def _in_workers(runner: Runner, chunks: list[Sequence[Job]], workers: int) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_start, initargs=(runner.maker.inputs, runner.mode, runner.summaries)
    )
    try:
        yield from pool.map(_run, chunks)
    except BrokenProcessPool:
        raise UsageError(
            "worker", "a worker process died; nothing was changed", fix="try again with --jobs 1"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


_runner: Runner


def _start(inputs: Inputs, mode: Mode, summaries: bool) -> None:
    import signal

    global _runner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _runner = Runner(Maker(inputs, cached=mode != "check"), mode, summaries)
    gc.freeze()
    gc.set_threshold(50_000)


def _end_with_parent() -> None:
    """A worker that outlived a killed build would hold the project's lock for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(jobs: Sequence[Job]) -> Outcome:
    return _runner.run(jobs)
