"""Options that several commands share."""

import glob
import os
from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


def expand_wildcards(names: list[str] | None) -> list[str] | None:
    """The callback of an argument that lists files. On Windows the shell leaves `*`, `?` and `~` to the program."""
    if os.name != "nt" or not names:
        return names
    expanded = []
    for name in map(os.path.expanduser, names):
        # Brackets are no wildcard there. A name that matches nothing stays, so that the command reports it.
        matches = glob.glob(name.replace("[", "[[]"), recursive=True) if "*" in name or "?" in name else []
        expanded += sorted(matches) or [name]
    return expanded


FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="How to report. The default is github under GitHub Actions, else text."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")]
Accept = Annotated[
    bool,
    typer.Option("--accept", help="Go on, once you have reread the sentences that a new value may have made false."),
]
Jobs = Annotated[
    int,
    typer.Option(
        "--jobs", "-j", metavar="N", min=0, max=61, help="How many processes to use; 0 chooses by the number of cards."
    ),
]
Cards = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CARD]...",
        callback=expand_wildcards,
        help="A card such as pilot, or a batch of cards such as runs. The default is all.",
    ),
]
