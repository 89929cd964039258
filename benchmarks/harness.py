"""Seeded projects to measure, and whole-process timing."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

HERE = Path(__file__).parent
EVICARD = str(Path(sys.executable).with_name("evicard"))
FONTS = HERE.parent / "src/evicard/typeset/fonts"


def workload(folder: Path, cards: int, *flags: str) -> Path:
    """A pinned project of `cards` receipts and the one definition that draws them."""
    _generate(folder, cards, *flags)
    return _pinned(folder, "runs.toml")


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


def timed(command: list, *, empty: Path | None = None, **environment: str) -> Callable[[], float]:
    """A function that runs `command`, with the folder `empty` gone, and gives its wall time in seconds."""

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
