"""Times the builds and exports that follow a first one, and measures the memory of many definitions.

python benchmarks/rebuilds.py [--cards 10000] [--rounds 3] [--json FILE]
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import EVICARD, definitions, medians, peak_mib, released, report, row, timed, workload


def after(edit: Callable[[], object], run: Callable[[], float]) -> Callable[[], float]:
    def edit_and_run() -> float:
        edit()
        return run()

    return edit_and_run


def change_one_receipt(project: Path) -> None:
    path = project / "receipts/runs/r00007.json"
    receipt = json.loads(path.read_bytes())
    receipt["metrics"][0]["total"] += 1
    path.write_text(json.dumps(receipt), "utf-8")
    subprocess.run([EVICARD, "-C", project, "pin", "--update", path], check=True, stdout=subprocess.DEVNULL)


def change_every_card(project: Path) -> None:
    """Six values of each card are written in another way."""
    path, ways = project / "cards/runs.toml", ["}}/{{", "}} / {{"]
    text = path.read_text("utf-8")
    path.write_text(text.replace(*(ways if ways[0] in text else ways[::-1])), "utf-8")


def builds(project: Path, cards: int, rounds: int) -> Iterator[dict]:
    build, out = [EVICARD, "-C", workload(project, cards), "build"], project / "cards/runs"
    again = timed(build, EVICARD_CACHE_DIR=str(out / ".memo"))
    times = medians(
        rounds,
        first=timed(build, empty=out),
        one=after(lambda: change_one_receipt(project), again),
        every=after(lambda: change_every_card(project), again),
    )
    first = times["first"], "the first build"
    yield row("one_changed", f"{cards:,} cards, one receipt changed", times["one"], *first, at_least=10)
    yield row("all_changed", f"{cards:,} cards, all rewritten", times["every"], *first, at_most=1.05)


def exports(scratch: Path, cards: int, rounds: int) -> Iterator[dict]:
    def export(project: Path, **environment: str) -> Callable[[], float]:
        evicard = [sys.executable, "-m", "evicard", "-C", workload(project, cards)]
        timed([*evicard, "build"], empty=project / "cards/runs", **environment)()
        return timed([*evicard, "export", "public/dist"], empty=project / "public/dist", **environment)

    times = medians(
        rounds,
        old=export(scratch / "old", **released(scratch / "released")),
        first=export(scratch / "new"),
        again=timed([EVICARD, "-C", scratch / "new", "export", "public/dist"]),
    )
    yield row("export", f"export, {cards:,} cards with PNG", times["first"], times["old"], "0.1.0", at_least=2)
    yield row("export_again", "the same export again", times["again"], times["first"], "the first", at_least=5)


def rows(scratch: Path, cards: int, rounds: int) -> Iterator[dict]:
    yield from builds(scratch / "batch", cards, rounds)
    count = cards // 5
    peak = peak_mib([EVICARD, "-C", definitions(scratch / "definitions", count), "build"])
    yield row("definitions", f"memory, {count:,} definitions", peak, 300, "the budget", "MiB", at_most=1)
    yield from exports(scratch, cards // 50, rounds)


if __name__ == "__main__":
    report(rows, __doc__, rounds=3)
