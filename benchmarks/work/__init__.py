"""What `commands.py` times. Each workload makes a project of a given size in a new folder, and returns `Work`."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

Work = tuple[list[str], Callable[[], object], Callable[[], object] | None]
"""A command's arguments, the same as a call, and what puts the folder back as it was."""


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def snapshot(folder: Path) -> Callable[[], None]:
    """Returns a function that puts `folder` back as it is now."""
    kept = shutil.copytree(folder, folder.with_suffix(".kept"))

    def restore() -> None:
        shutil.rmtree(folder)
        shutil.copytree(kept, folder)

    return restore


def commit(folder: Path) -> None:
    """Makes `folder` a git repository, with one commit of all its files."""
    git = ["git", "-C", folder, "-c", "user.name=Sample", "-c", "user.email=sample@example.com"]
    for args in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Sample"]):
        subprocess.run([*git, *args], check=True)
