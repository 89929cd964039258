"""Worker processes for large batches. They leave Ctrl-C to their parent, and never outlive it."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from evicard.base.findings import UsageError
from evicard.base.writing import NEEDS_MAIN_GUARD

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
    if jobs is None and (not _forks() or threading.active_count() > 1 or multiprocessing.current_process().daemon):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, cards // _CARDS_PER_WORKER, 16)


@contextmanager
def workers(count: int, prepare: Callable[[], None] | None = None) -> Iterator[Mapper]:
    """A `map` over `count` processes, each of which calls `prepare` first. Results come in order."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    def map_in_pool(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
        try:
            return pool.map(function, items)
        except (EOFError, ConnectionError):  # How a start fails when the fork server has died.
            raise BrokenProcessPool from None

    with _handed_over(prepare) as prepare_worker:
        pool = ProcessPoolExecutor(count, initializer=_start, initargs=(prepare_worker,))
        try:
            yield map_in_pool
        except BrokenProcessPool:
            message = "a worker process died; nothing was changed"
            if not _forks():  # Not in the fix, which a script's traceback does not show.
                message += f" (from Python, {NEEDS_MAIN_GUARD})"
            raise UsageError("worker", message, fix="try --jobs 1") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _forks() -> bool:
    """Whether a worker starts as a copy of this process. Otherwise it imports the caller's main module again."""
    import multiprocessing

    return (multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]) == "fork"


@contextmanager
def _handed_over(prepare: Callable[[], None] | None) -> Iterator[Callable[[], None] | None]:
    """`prepare`, in a form that is small to send.

    Python waits for ever if a worker dies at its start while more than a pipe holds is being sent to it.
    """
    if prepare is None or _forks():
        yield prepare
        return
    import pickle
    import tempfile

    with tempfile.TemporaryDirectory(prefix="evicard-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "prepare.pickle")
        path.write_bytes(pickle.dumps(prepare))
        yield partial(_call_pickled, path)


def _call_pickled(path: Path) -> None:
    import pickle

    pickle.loads(path.read_bytes())()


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
