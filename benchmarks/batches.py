"""Times evicard beside the peers, as whole processes from an empty output folder, and prints the ratios.

python benchmarks/batches.py [--cards 10000] [--rounds 5] [--json FILE] [--python /usr/bin/python3]
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from harness import (
    EVICARD,
    FONTS,
    HERE,
    lineages,
    medians,
    own_template,
    peak_mib,
    released,
    report,
    row,
    samples,
    timed,
    workload,
)


def ours(project: Path, *args: str):
    return timed([EVICARD, "-C", project, *args], empty=project / "cards/runs" if args == ("build",) else None)


def ours_on(python: str, project: Path):
    """A build by another interpreter, with the same evicard and libraries as this one has."""
    packages = [HERE.parent / "src", *(folder for folder in sys.path if folder.endswith("site-packages"))]
    command = [python, "-m", "evicard", "-C", project, "build"]
    return timed(command, empty=project / "cards/runs", PYTHONPATH=os.pathsep.join(map(str, packages)))


def ours_at_release(project: Path, sources: Path):
    """A build by 0.1.0, whose code is unpacked into `sources`."""
    return timed([EVICARD, "-C", project, "build"], empty=project / "cards/runs", **released(sources))


def peer(name: str, project: Path, **environment: str):
    fonts, out = project / ".fonts", project / f".{name}/out"
    fonts.mkdir(exist_ok=True)
    for font in FONTS.glob("Pretendard-*.otf"):
        shutil.copy(font, fonts)
    runner = [sys.executable, HERE / "peers/typst_card.py"] if name == "typst" else ["node", HERE / f"peers/{name}.mjs"]
    return timed([*runner, project / "receipts/runs", out], empty=out, FONT_DIR=str(fonts), JOBS="4", **environment)


def drawn(folder: Path) -> tuple[float, int]:
    """The mean size of the cards in `folder` in kB, and the glyphs that they draw."""
    sizes = [(len(card := path.read_bytes()), card.count(b"<use ")) for path in folder.glob("*.svg")]
    return sum(size for size, _ in sizes) / len(sizes) / 1000, sum(glyphs for _, glyphs in sizes)


def race(name: str, work: str, times: dict[str, list[float]], against: str, **target: float) -> dict:
    """A row that keeps each round's times, from which the README's card computes its intervals."""
    rounds = {"evicard_rounds": times["build"], "other_rounds": times[against]}
    kept = {key: [round(seconds, 4) for seconds in values] for key, values in rounds.items()}
    return row(name, work, median(times["build"]), median(times[against]), against, **target) | kept


def rows(scratch: Path, cards: int, rounds: int, python: str | None) -> Iterator[dict]:
    batch, what = workload(scratch / "batch", cards), f"{cards:,} cards"
    big = samples(rounds, build=ours(batch, "build"), check=ours(batch, "check"), takumi=peer("takumi", batch))
    yield race("batch", f"build, {what}", big, "takumi", at_least=2)
    if python:
        build = subprocess.check_output([python, HERE / "python_build.py"], text=True).strip()
        times = samples(rounds, build=ours_on(python, batch), takumi=peer("takumi", batch))
        yield race("other_python", f"build, {what}, other Python", times, "takumi", at_least=2) | {"python": build}
    bars = workload(scratch / "bars", cards, definition="bars.toml")
    times = samples(rounds, build=ours(bars, "build"), takumi=peer("takumi", bars, BLOCK="bars"))
    yield race("bars", f"build, {what} of bars", times, "takumi")
    own = own_template(scratch / "own", cards)
    times = medians(rounds, own=ours(own, "build"), batch=ours(batch, "build"))
    yield row("template", f"a project's template, {what}", times["own"], times["batch"], "the built-in", at_most=1.5)
    for name in ("tables", "limits"):
        layout = workload(scratch / name, cards, definition=f"{name}.toml")
        times = medians(rounds, layout=ours(layout, "build"), batch=ours(batch, "build"))
        yield row(name, f"build, {what} of {name}", times["layout"], times["batch"], "tiles")
    cold = workload(scratch / "cold", cards, "--cold")
    times = samples(rounds, build=ours(cold, "build"), takumi=peer("takumi", cold))
    yield race("cold", f"build, {what} of cold text", times, "takumi", at_least=1.5)
    few = workload(scratch / "few", 3)
    peers = {name: peer(name, few) for name in ("satori", "takumi", "typst")}
    peers["0.1.0"] = ours_at_release(workload(scratch / "few_released", 3), scratch / "released")
    small = samples(5 * rounds, build=ours(few, "build"), one=ours(batch, "build", "runs/r00007"), **peers)
    yield race("few", "build, 3 cards", small, "satori", at_least=3.2)
    for name in ("0.1.0", "takumi", "typst"):
        yield race(f"few_{name}", "build, 3 cards", small, name)
    yield row("check", f"check, {what}", median(big["check"]), median(big["build"]), "its build", at_most=1)
    yield row(
        "one",
        f"one card of {cards:,}, by name",
        median(small["one"]),
        median(small["build"]),
        "the 3-card build",
        at_most=2,
    )
    (size, glyphs), chains = drawn(batch / "cards/runs"), lineages(scratch / "chains", cards // 5, batch)
    times = medians(rounds, chains=ours(chains, "build"), batch=ours(batch, "build"))
    each = times["chains"] / drawn(chains / "cards/runs")[1] * 1e6, times["batch"] / glyphs * 1e6
    yield row("lineages", f"{cards // 5:,} lineages, per glyph", *each, "the batch", "µs", at_most=2)
    yield row("size", "size of a card", size, drawn(batch / ".takumi/out")[0], "takumi", "kB", at_most=1)
    (batch / "cards/runs").rename(batch / ".built")
    yield row(
        "memory", f"memory, {what}", peak_mib([EVICARD, "-C", batch, "build"]), 300, "the budget", "MiB", at_most=1
    )
    huge = workload(scratch / "huge", 10 * cards)
    times = medians(1, huge=ours(huge, "build"), batch=ours(batch, "build"))
    yield row("tenfold", f"build, {10 * cards:,} cards", times["huge"], times["batch"], what, at_most=11)


if __name__ == "__main__":
    report(rows, __doc__, rounds=5, other_python=True)
