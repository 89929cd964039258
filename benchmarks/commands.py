"""Times each command at a usual size and at ten times that, as a process and as a call of the API.

A growth of 10 is linear, and less means that start-up still counts.
"""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness import EVICARD, timed, workload

import evicard

TABLE = """title = "Rows"
receipts.r = "receipts/r.json"
[[block]]
type = "table"
items = [{ each = "row in r", label = "{{ row.name }}", cells = ["{{ row.n }}", "{{ verdict(row.n > 3) }}"] }]
"""
Work = tuple[list[str], Callable[[], object], Callable[[], object] | None]
"""A command's arguments, the same as a call, and what puts the folder back as it was."""


def rows(folder: Path, count: int) -> None:
    (folder / "receipts").mkdir(parents=True)
    (folder / "receipts/r.json").write_text(json.dumps([{"name": f"row {n}", "n": n % 97} for n in range(count)]))


def table(folder: Path, count: int) -> None:
    rows(folder, count)
    (folder / "cards").mkdir()
    (folder / "cards/rows.toml").write_text(TABLE)
    evicard.pin(folder)
    evicard.build(folder)


def pin(folder: Path, size: int) -> Work:
    return ["pin"], partial(evicard.pin, workload(folder, size)), (folder / "evicard.lock").unlink


def lint(folder: Path, size: int) -> Work:
    texts = "".join(f'<text x="{n % 20 * 36}" y="{n // 20 * 24 + 20}">{n % 97}</text>' for n in range(size))
    folder.mkdir()
    (folder / "f.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {size * 2}"><style>text{{font:16px serif}}</style>'
        f'<rect width="100%" height="100%" fill="#fff"/>{texts}</svg>'
    )
    return ["lint", "f.svg"], partial(evicard.lint, "f.svg", folder), None


def show(folder: Path, size: int) -> Work:
    rows(folder, size)
    args = ["receipts/r.json", "count(r, it.n > 3)"]
    return ["show", *args], partial(evicard.show, *args, folder), None


def verify(folder: Path, size: int) -> Work:
    table(folder, size)
    call = partial(evicard.verify, "cards/rows.svg", folder, receipts=".")
    return ["verify", "cards/rows.svg", "--receipts", "."], call, None


def export(folder: Path, size: int) -> Work:
    evicard.build(workload(folder, size))
    call = partial(evicard.export, "out", folder)
    return ["export", "out"], call, partial(shutil.rmtree, folder / "out", ignore_errors=True)


def post(folder: Path, size: int) -> Work:
    table(folder, 3)
    (folder / "evicard.toml").write_text('posts = ["post.md"]')
    (folder / "post.md").write_text('The card is named <span data-ev="rows.title"></span>, as before.\n\n' * size)
    evicard.build(folder)
    return ["check"], partial(evicard.check, folder), None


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


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def both(prepare: Callable[[Path, int], Work], folder: Path, size: int) -> tuple[float, float]:
    args, call, reset = prepare(folder, size)
    times = []
    for run in (timed([EVICARD, "-C", folder, *args]), partial(seconds, call), partial(seconds, call)):
        if reset:
            reset()
        times.append(run())
    return times[0], min(times[1:])


def line(what: str, way: str, usual: float, tenfold: float) -> None:
    print(f"{what:30}{way:5}{usual:8.3f} s{tenfold:8.3f} s{tenfold / usual:8.1f}", flush=True)


WORK = [
    ("pin, {:,} receipts", pin, 1000),
    ("lint, {:,} texts", lint, 1000),
    ("show, a count of {:,} rows", show, 10_000),
    ("verify, a card of {:,} rows", verify, 30),
    ("export, {:,} cards with PNG", export, 10),
    ("check, {:,} markers", post, 5000),
]


def main() -> None:
    print(f"{'':35}{'usual':>10}{'tenfold':>10}{'growth':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, prepare, size in WORK:
            usual, tenfold = (both(prepare, Path(scratch, f"{prepare.__name__}{n}"), n) for n in (size, 10 * size))
            for at, way in enumerate(("CLI", "API")):
                line(name.format(size), way, usual[at], tenfold[at])
        line("preview refresh, 1,000 cards", "CLI", *(refresh(Path(scratch, f"live{n}"), n) for n in (1000, 10_000)))


if __name__ == "__main__":
    main()
