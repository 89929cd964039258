"""Drafts, statistics and charts of seeded results."""

import json
import random
from functools import partial
from pathlib import Path

import evicard
from work import Work, snapshot, write

TILE = 'type = "tiles"\nitems = [{ label = "Result", value = "{{ %s }}" }]'


def _scores(count: int) -> str:
    """A CSV file in which each of ten models has a row for each task."""
    rng = random.Random(1)
    rows = (f"model-{n % 10},task-{n // 10},{rng.random():.3f},{rng.uniform(5, 900):.1f}\n" for n in range(count))
    return "model,task,accuracy,latency_ms\n" + "".join(rows)


def _samples(count: int, seed: int) -> list[float]:
    rng = random.Random(seed)
    return [round(rng.lognormvariate(3, 0.3), 3) for _ in range(count)]


def _timings(count: int) -> str:
    return json.dumps({"new": _samples(count, 1), "old": _samples(count, 2)})


def _go_benchmarks(count: int, seed: int) -> str:
    """Ten runs of each benchmark."""
    runs = enumerate(_samples(10 * count, seed))
    return "".join(f"BenchmarkParse/case={n // 10}-8 \t1000\t{time} ns/op\n" for n, time in runs) + "PASS\n"


def new_table(folder: Path, size: int) -> Work:
    write(folder, {"evicard.toml": "", "receipts/scores.csv": _scores(size)})
    return ["new", "receipts/scores.csv"], partial(evicard.new, folder, ["receipts/scores.csv"]), snapshot(folder)


def new_comparison(folder: Path, size: int) -> Work:
    files = {"receipts/old.txt": _go_benchmarks(size, 1), "receipts/new.txt": _go_benchmarks(size, 2)}
    write(folder, files | {"evicard.toml": ""})
    return ["new", *files, "--build"], partial(evicard.new, folder, list(files), build=True), snapshot(folder)


def _build(folder: Path, receipt: str, content: str, block: str) -> Work:
    """The first build of a card that has one block, over one receipt."""
    definition = f'title = "Results"\nreceipts.r = "receipts/{receipt}"\n[[block]]\n{block}\n'
    write(folder, {f"receipts/{receipt}": content, "cards/results.toml": definition})
    evicard.pin(folder)
    return ["build"], partial(evicard.build, folder), snapshot(folder)


def speedup(folder: Path, size: int) -> Work:
    return _build(folder, "r.json", _timings(size), TILE % "round(speedup(r.new, r.old), 2)")


def mean_ci(folder: Path, size: int) -> Work:
    return _build(folder, "r.json", json.dumps(_samples(size, 1)), TILE % "round(mean_ci(r), 2)")


def group(folder: Path, size: int) -> Work:
    item = 'each = "g in group(r, it.model)", label = "{{ g.key }}", value = "{{ max(g.rows, it.accuracy) }}"'
    return _build(folder, "r.csv", _scores(size), f'type = "bars"\nitems = [{{ {item} }}]')


def labelled_scatter(folder: Path, size: int) -> Work:
    item = 'each = "m in r", label = "{{ m.model }}", x = "{{ m.latency_ms }}", y = "{{ m.accuracy }}"'
    return _build(folder, "r.csv", _scores(size), f'type = "scatter"\nitems = [{{ {item} }}]')


def scatter(folder: Path, size: int) -> Work:
    block = 'type = "scatter"\nitems = [{ label = "Runs", x = "{{ r.old }}", y = "{{ r.new }}" }]'
    return _build(folder, "r.json", _timings(size), block)


def histogram(folder: Path, size: int) -> Work:
    block = 'type = "histogram"\nitems = [{ label = "Requests", unit = "ms", x = "{{ r }}" }]'
    return _build(folder, "r.json", json.dumps(_samples(size, 1)), block)


def xml(folder: Path, size: int) -> Work:
    runs = "".join(f'<run name="case-{n}" ms="{time}"/>\n' for n, time in enumerate(_samples(size, 1)))
    return _build(folder, "r.xml", f"<results>\n{runs}</results>\n", TILE % "sum(xml(r).run, it.ms)")
