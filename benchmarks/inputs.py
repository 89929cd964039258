"""Times what looking at a capture's inputs adds to `check` in a large repository.

python benchmarks/inputs.py [--files 20000] [--rounds 5]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import EVICARD, medians, timed

TARGET_SECONDS = 1
CARD = 'title = "Run"\n[receipts]\nr = "receipts/run.json"\n[values]\ncode = "{{ r.exit }}"\n'


def run(folder: Path, *command) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def git(folder: Path, *arguments) -> None:
    settings = "-c", "user.name=Bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"
    run(folder, "git", *settings, *arguments)


def repository(folder: Path, files: int) -> Path:
    """Source files of 8 kB on average, 20 to a folder, and a card that reads one capture."""
    rng = random.Random(14)
    for number in range(files):
        path = folder / f"src/package{number // 400}/module{number // 20}/file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number}\n" * (1 + int(rng.expovariate(1 / 600))))
    (folder / "cards").mkdir()
    (folder / "cards/run.toml").write_text(CARD)
    git(folder, "init", "--quiet")
    return commit(folder)


def commit(folder: Path) -> Path:
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "Change")
    return folder


def record(folder: Path, *options: str) -> None:
    run(folder, EVICARD, "capture", "run", "--update", *options, "--", sys.executable, "-c", "pass")
    run(folder, EVICARD, "build")
    commit(folder)


def measure(scratch: Path, files: int, rounds: int) -> bool:
    def check(folder: Path) -> float:
        """What it takes beyond the check of a dated capture. The two take turns, so a busy minute slows both."""
        took = medians(
            rounds, case=timed([EVICARD, "-C", folder, "check"]), dated=timed([EVICARD, "-C", dated, "check"])
        )
        return took["case"] - took["dated"]

    project, dated, seconds = repository(scratch / "project", files), repository(scratch / "dated", files), {}
    record(dated, "--dated")
    record(project, "--input", "src")
    seconds["named inputs"] = check(project)
    record(project)
    size = (project / "receipts/run.json").stat().st_size
    seconds["nothing changed"] = check(project)
    git(scratch, "clone", "--quiet", "--depth=1", project.as_uri(), "shallow")
    seconds["a shallow clone"] = check(scratch / "shallow")
    shutil.rmtree(scratch / "shallow/.git", ignore_errors=True)
    seconds["no git"] = check(scratch / "shallow")
    (project / "src/package0/module0/file0.py").write_text("edited\n")
    seconds["one file edited"] = check(project)
    for path in (project / "src").rglob("*.py"):
        os.utime(path)
    seconds["every file touched"] = check(project)

    print(f"{files:,} files; the capture has {size:,} bytes")
    for case, took in seconds.items():
        print(f"{case:20} adds {took:.2f} s")
    return max(seconds.values()) < TARGET_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Path(scratch), options.files, options.rounds) else f"over {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
