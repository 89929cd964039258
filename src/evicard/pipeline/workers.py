"""Worker processes for large batches. They leave Ctrl-C to their parent, and never outlive it."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from evicard.base.findings import UsageError

Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_CARDS_PER_WORKER = 150
"""With fewer, a worker's start and its cold caches cost more than it saves."""


def worker_count(cards: int, jobs: int | None) -> int:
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


@contextmanager
def workers(count: int, prepare: Callable[[], None] | None = None) -> Iterator[Mapper]:
    """A `map` over `count` processes, each of which calls `prepare` first. Results come in order."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, initializer=_start, initargs=(prepare,))
    try:
        yield pool.map
    except BrokenProcessPool:
        raise UsageError("worker", "a worker process died; nothing was changed", fix="try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()
    gc.freeze()
    gc.set_threshold(50_000)


def _end_with_parent() -> None:
    """A worker that outlived a killed build would hold the project's lock for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
