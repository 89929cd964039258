"""Stops work that takes too much CPU time, such as a user's regular expression or template that never finishes."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from evicard.base.findings import UsageError


@contextmanager
def cpu_time_limit(seconds: float, work: str) -> Iterator[None]:
    """Raises a `UsageError` that names `work` if the block takes more than `seconds`.

    It counts CPU time, so a busy machine is no reason to refuse. On Windows and outside the main thread there is no
    such timer, and so no limit.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> NoReturn:
        raise UsageError("limit", f"{work} is past the limit of {seconds:g} seconds")

    previous_handler = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)
