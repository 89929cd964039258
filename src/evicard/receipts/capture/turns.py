"""Runs that attach the same path take turns. Side by side, each could record what the other wrote there."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO

_OUTER_RUN = "EVICARD_ATTACHING"
"""Set for the command. A capture that it starts takes turns only with its like, or it would wait for its parent."""


@contextmanager
def taking_turns(folder: Path, patterns: Sequence[str], shown: IO[bytes] | None) -> Iterator[dict[str, str]]:
    """Waits until no other run attaches one of the `patterns`. Gives the variables that the command must get."""
    outer = os.environ.get(_OUTER_RUN, "")
    keys = {_key(outer, os.path.normcase(os.path.realpath(folder / pattern))): pattern for pattern in patterns}
    with ExitStack() as held:
        # In one order, so that no two runs each hold what the other waits for.
        for key, pattern in sorted(keys.items()):
            held.enter_context(_turn(key, pattern, shown))
        yield {_OUTER_RUN: _key(*sorted(keys))} if keys else {}


def _key(*parts: str) -> str:
    return sha256(os.fsencode("\0".join(parts))).hexdigest()[:16]


@contextmanager
def _turn(key: str, pattern: str, shown: IO[bytes] | None) -> Iterator[None]:
    """The lock lies outside the project, where the command would see it, and `check --rerun` may not write."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        with suppress(OSError):  # A machine with no folder for temporary files can still record one run at a time.
            lock = FileLock(os.path.join(tempfile.gettempdir(), f"evicard-{key}.lock"))
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                _say(shown, f"waiting for another capture that attaches {pattern}\n")
                held.enter_context(lock.acquire())
            held.callback(_remove, lock.lock_file)
        yield


def _say(shown: IO[bytes] | None, line: str) -> None:
    with suppress(OSError, ValueError):
        if shown:
            shown.write(line.encode(errors="replace"))
            shown.flush()


def _remove(path: str) -> None:
    """A waiting process notices that the file it locked is gone, and locks a new one."""
    with suppress(OSError):
        os.unlink(path)
