"""Times each command at a usual size and at ten times that, as a process and as a call of the API.

A growth of 10 is linear, and less means that start-up still counts.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness import EVICARD, workload
from work import Work, basics, captures, posts, results

WORK = [
    ("pin, {:,} receipts", basics.pin, 1000),
    ("lint, {:,} texts", basics.lint, 1000),
    ("show, a count of {:,} rows", basics.show, 10_000),
    ("verify, a card of {:,} rows", basics.verify, 30),
    ("export, {:,} cards with PNG", basics.export, 10),
    ("check, {:,} markers", basics.post, 5000),
    ("build, {:,} changed phrases", posts.build_phrases, 30),
    ("check, {:,} phrases", posts.check_phrases, 30),
    ("check, {:,} words for unbound", posts.unbound, 5000),
    ("bind --yes, {:,} figures", posts.bind, 30),
    ("check --since, {:,} changed cards", posts.since, 10),
    ("freeze, {:,} cards", posts.freeze, 10),
    ("freeze --correct, {:,} cards", posts.correct, 10),
    ("build, copies of {:,} cards", posts.copies, 10),
    ("export --plain, {:,} cards", posts.export_plain, 5),
    ("capture, {:,} lines and a report", captures.scrub, 5000),
    ("capture --next, {:,} attempts", captures.next_attempt, 30),
    ("check --rerun, {:,} tests", captures.rerun, 1000),
    ("new, a table of {:,} rows", results.new_table, 5000),
    ("new --build, 2 x {:,} benchmarks", results.new_comparison, 50),
    ("speedup, 2 x {:,} samples", results.speedup, 3000),
    ("mean_ci, {:,} samples", results.mean_ci, 10_000),
    ("group, {:,} rows", results.group, 10_000),
    ("scatter, {:,} labelled points", results.labelled_scatter, 20),
    ("scatter, {:,} points", results.scatter, 1000),
    ("histogram, {:,} samples", results.histogram, 10_000),
    ("xml(r), {:,} elements", results.xml, 5000),
]
REFRESH = "preview refresh, 1,000 cards"
Clock = Callable[[], float]


def refresh(folder: Path, size: int) -> float:
    """From saving a definition to having the preview's new page."""
    definition, fetch = workload(folder, size) / "cards/runs.toml", build_opener(ProxyHandler({})).open
    with subprocess.Popen([EVICARD, "-C", folder, "preview", "--port", "0"], stdout=subprocess.PIPE, text=True) as live:
        url = next(word for word in live.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
        try:
            fetch(url).read()
            definition.write_text('subtitle = "Saved"\n' + definition.read_text())
            return seconds(lambda: fetch(url).read())
        finally:
            live.terminate()


def seconds(call: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    start = clock()
    call()
    return clock() - start


def cpu_time() -> float:
    """Of this process, and of its children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def both(prepare: Callable[[Path, int], Work], folder: Path, size: int, clock: Clock) -> tuple[float, float]:
    args, call, reset = prepare(folder, size)
    command = [EVICARD, "-C", folder, *args]

    def measure(run: Callable[[], object]) -> float:
        if reset:
            reset()
        shutil.rmtree(os.environ["EVICARD_CACHE_DIR"], ignore_errors=True)  # No run gains by another's memo.
        re.purge()  # Nor by the patterns that another compiled for its phrases.
        return seconds(run, clock)

    return measure(partial(subprocess.run, command, check=True, capture_output=True)), measure(call)


def line(what: str, way: str, usual: float, tenfold: float) -> None:
    print(f"{what:36}{way:5}{usual:8.3f} s{tenfold:8.3f} s{tenfold / usual:8.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", default=[""], help="time only the rows whose name holds one of these texts")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, for a busy machine; leaves out the preview")
    options = parser.parse_args()
    clock = cpu_time if options.cpu else time.perf_counter

    def wanted(name: str) -> bool:
        return any(text in name for text in options.only)

    print(f"{'':41}{'usual':>10}{'tenfold':>10}{'growth':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EVICARD_CACHE_DIR"] = f"{scratch}/cache"
        for name, prepare, size in WORK:
            if not wanted(name.format(size)):
                continue
            # A tiny call does the imports. Timing a second call instead would find its work in evicard's caches.
            _, warm_up, _ = prepare(Path(scratch, prepare.__name__), 4)
            warm_up()
            usual, tenfold = (
                both(prepare, Path(scratch, f"{prepare.__name__}{n}"), n, clock) for n in (size, 10 * size)
            )
            for at, way in enumerate(("CLI", "API")):
                line(name.format(size), way, usual[at], tenfold[at])
        if wanted(REFRESH) and not options.cpu:
            line(REFRESH, "CLI", *(refresh(Path(scratch, f"live{n}"), n) for n in (1000, 10_000)))


if __name__ == "__main__":
    main()
