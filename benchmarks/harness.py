"""Seeded projects to measure, and whole-process timing."""

import argparse
import compileall
import io
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path

from python_build import describe

HERE = Path(__file__).parent
EVICARD = str(Path(sys.executable).with_name("evicard"))
FONTS = HERE.parent / "src/evicard/typeset/fonts"
RELEASED = "6258515"
"""The commit of 0.1.0."""


def workload(folder: Path, cards: int, *flags: str, definition: str = "runs.toml") -> Path:
    """A pinned project of `cards` receipts and the one definition that draws them."""
    _generate(folder, cards, *flags)
    return _pinned(folder, definition)


def own_template(folder: Path, cards: int) -> Path:
    """The workload, with a copy of the built-in template for its tiles in the project's `templates/`."""
    (folder / "templates").mkdir(parents=True)
    shutil.copy(HERE.parent / "src/evicard/render/templates/tiles.svg.jinja", folder / "templates")
    return workload(folder, cards)


def _generate(folder: Path, count: int, *flags: str) -> None:
    subprocess.run(
        [sys.executable, HERE / "workload/gen_receipts.py", str(count), folder / "receipts/runs", *flags], check=True
    )


def lineages(folder: Path, count: int, source: Path) -> Path:
    """`count` chains of five attempts, worded from the receipts of the workload at `source`."""
    rng = random.Random(5)
    texts = [json.loads(path.read_bytes()) for path in sorted((source / "receipts/runs").iterdir())]
    for number in range(count):
        chain = folder / f"receipts/runs/l{number:05d}"
        chain.mkdir(parents=True)
        before = None
        for attempt in range(1, 6):
            gates = {
                gate: "PASS" if attempt == 5 else rng.choice(["PASS", "FAIL", None])
                for gate in ("technical", "code", "evidence")
            }
            text = rng.choice(texts)
            receipt = {"attempt": attempt, "subject": text["title"], "summary": text["note"][:40].strip(), **gates}
            receipt |= {"decided_at": text["captured_at"], "verdict": "PASS" if attempt == 5 else "FAIL"}
            content = json.dumps(receipt | {"predecessor_sha256": before}, ensure_ascii=False).encode()
            (chain / f"attempt-{attempt}.json").write_bytes(content)
            before = sha256(content).hexdigest()
    return _pinned(folder, "lineages.toml")


def definitions(folder: Path, count: int) -> Path:
    """`count` definitions, each with a receipt of its own of 75 kB."""
    _generate(folder, count)
    (folder / "cards").mkdir()
    rng, definition = random.Random(7), (HERE / "workload/definitions.toml").read_text("utf-8")
    for path in sorted((folder / "receipts/runs").iterdir()):
        samples = [{"id": at, "name": f"case-{at}", "ms": round(rng.uniform(1, 900), 2)} for at in range(1600)]
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"samples": samples}), "utf-8")
        (folder / f"cards/{path.stem}.toml").write_text(definition.replace("NAME", path.stem), "utf-8")
    subprocess.run([EVICARD, "-C", folder, "pin"], check=True, stdout=subprocess.DEVNULL)
    return folder


def _pinned(folder: Path, definition: str) -> Path:
    (folder / "cards").mkdir()
    shutil.copy(HERE / "workload" / definition, folder / "cards/runs.toml")
    subprocess.run([EVICARD, "-C", folder, "pin"], check=True, stdout=subprocess.DEVNULL)
    return folder


def released(folder: Path) -> dict[str, str]:
    """The environment in which `evicard` is 0.1.0, which is taken from this repository's history."""
    archive = subprocess.run(["git", "archive", RELEASED, "src"], cwd=HERE.parent, check=True, stdout=subprocess.PIPE)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as sources:
        sources.extractall(folder, filter="data")
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return {"PYTHONPATH": str(folder / "src")}


def timed(command: list, *, empty: Path | None = None, **environment: str) -> Callable[[], float]:
    """A function that runs `command`, with the folder `empty` gone, and gives its wall time in seconds."""
    if empty:  # A build's memo goes with its cards, so that each run starts from nothing.
        environment["EVICARD_CACHE_DIR"] = str(empty / ".memo")

    def run() -> float:
        if empty and empty.exists():
            # Set aside, not deleted: ext4 is slow to create files among inodes that were freed a moment ago.
            empty.rename(next(path for n in range(10**6) if not (path := empty.parent.parent / f".used-{n}").exists()))
        os.sync()
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | environment)
        return time.perf_counter() - start

    return run


def samples(rounds: int, **contenders: Callable[[], float]) -> dict[str, list[float]]:
    """The contenders take turns, so that a busy minute slows all alike."""
    times = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: [one[name] for one in times] for name in contenders}


def medians(rounds: int, **contenders: Callable[[], float]) -> dict[str, float]:
    return {name: statistics.median(times) for name, times in samples(rounds, **contenders).items()}


def peak_mib(command: list) -> float:
    """The peak of the resident memory of a process and its workers, added up."""
    import psutil

    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        except psutil.Error:
            continue
        time.sleep(0.02)
    return peak / 2**20


def row(name: str, work: str, ours: float, other: float, against: str, unit: str = "s", **target: float) -> dict:
    """The ratio says how many times better evicard is if the target is `at_least`, and what it costs if `at_most`."""
    ratio = ours / other if "at_most" in target else other / ours
    figures = {"evicard": round(ours, 3), "other": round(other, 3), "ratio": round(ratio, 3)}
    return {"name": name, "work": work, "against": against, "unit": unit, **figures, **target}


def report(rows: Callable[..., Iterator[dict]], usage: str, *, rounds: int, other_python: bool = False) -> None:
    """The command line of a benchmark: prints each of its rows, and writes them as JSON if asked to."""
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("--cards", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=rounds)
    parser.add_argument("--json", type=Path)
    if other_python:
        parser.add_argument("--python", help="another build of this version of Python, on which to time the batch too")
    options, results = parser.parse_args(), []
    if other_python:
        rows = partial(rows, python=options.python)
    compileall.compile_dir(HERE.parent / "src", quiet=1)  # As pip does when it installs.
    print(f"{'':34}{'evicard':>8}{'other':>12}{'':22}ratio  target")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EVICARD_CACHE_DIR"] = f"{scratch}/cache"
        for one in rows(Path(scratch), options.cards, options.rounds):
            target = next(
                (f"{key.replace('_', ' ')} {one[key]}" for key in ("at_least", "at_most") if key in one), "none"
            )
            figures = "".join(f"{one[key]:8.2f} {one['unit']:3}" for key in ("evicard", "other"))
            print(f"{one['work']:34}{figures} {one['against']:17}{one['ratio']:5.2f}  {target}", flush=True)
            results.append(one)
    print(f"\nOn {describe()}.", *(f"The other is {one['python']}." for one in results if "python" in one))
    if options.json:
        machine = {"cores": os.cpu_count(), "architecture": platform.machine(), "python": platform.python_version()}
        machine["python_build"] = describe()
        options.json.parent.mkdir(exist_ok=True)
        options.json.write_text(
            json.dumps({"machine": machine, "cards": options.cards, "rows": results}, indent=1) + "\n"
        )
