"""Runs whose attachments could be the same file take turns. Side by side, each could record what the other wrote.

A run lists its patterns in a file, and holds that file's lock while it lasts, so one that was killed blocks nobody.
"""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from typing import IO

_OUTER_RUN = "EVICARD_ATTACHING"
"""Set for the command. A capture that it starts takes turns only with its like, or it would wait for its parent."""
_POLL_SECONDS = 0.1
_WILDCARD = re.compile(r"[*?]|\[.*\]")


@contextmanager
def taking_turns(folder: Path, patterns: Sequence[str], shown: IO[bytes] | None) -> Iterator[dict[str, str]]:
    """Waits until no other run attaches what the `patterns` may name. Gives the variables that the command must get."""
    if not patterns:
        yield {}
        return
    places = {os.path.normcase(os.path.realpath(folder / pattern)): pattern for pattern in patterns}
    name = os.urandom(8).hex()
    with ExitStack() as held:
        with suppress(OSError):  # A machine with no folder for temporary files can still record one run at a time.
            # It lies outside the project, where the command would see it, and `check --rerun` may not write.
            user = sha256(os.fsencode(os.path.expanduser("~"))).hexdigest()[:16]
            runs = Path(tempfile.gettempdir(), f"evicard-runs-{user}")
            runs.mkdir(mode=0o700, exist_ok=True)
            while shared := _begin(runs / f"{name}.json", list(places), held):
                _say(shown, f"waiting for another capture that attaches {places[shared]}\n")
                shown = None
                time.sleep(_POLL_SECONDS)
        yield {_OUTER_RUN: name}


def may_overlap(one: str, other: str) -> bool:
    """Whether one file could belong to both of two absolute paths, each of a file, a folder or a glob."""
    for first, second in zip(Path(one).parts, Path(other).parts, strict=False):
        if "**" in (first, second):
            return True
        if not _may_be_one_name(first, second):
            return False
    return True


def _may_be_one_name(first: str, second: str) -> bool:
    ours, theirs = _WILDCARD.split(first), _WILDCARD.split(second)
    if len(ours) == 1 or len(theirs) == 1:
        return first == second or fnmatchcase(first, second) or fnmatchcase(second, first)
    # Two globs are told apart only by the text before and after their wildcards.
    starts_alike = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts_alike and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))


def _begin(entry: Path, places: list[str], held: ExitStack) -> str | None:
    """Lists the run until `held` is closed. If another run is in the way, it returns the place that they share."""
    from filelock import FileLock

    outer = os.environ.get(_OUTER_RUN, "")
    with FileLock(entry.with_name("list.lock")):
        taken = [place for its_outer, its in _running(entry.parent) if its_outer == outer for place in its]
        if shared := next((place for place in places if any(may_overlap(place, one) for one in taken)), None):
            return shared
        held.callback(_remove, entry)
        held.enter_context(FileLock(entry.with_suffix(".lock")))
        entry.write_text(json.dumps([outer, places]), "ascii")
    return None


def _running(runs: Path) -> Iterator[tuple[str, list[str]]]:
    from filelock import FileLock, Timeout

    for entry in runs.glob("*.json"):
        try:
            with FileLock(entry.with_suffix(".lock"), blocking=False):
                pass
        except Timeout:
            with suppress(FileNotFoundError):  # It has just ended.
                outer, places = json.loads(entry.read_bytes())
                yield outer, places
        else:
            _remove(entry)


def _say(shown: IO[bytes] | None, line: str) -> None:
    with suppress(OSError, ValueError):
        if shown:
            shown.write(line.encode(errors="replace"))
            shown.flush()


def _remove(entry: Path) -> None:
    for path in (entry, entry.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()
