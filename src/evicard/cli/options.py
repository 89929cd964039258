"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="How to report. The default is github under GitHub Actions, else text."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")]
Jobs = Annotated[
    int, typer.Option("--jobs", "-j", min=0, max=61, help="Worker processes; 0 chooses by the batch's size.")
]
Cards = Annotated[
    list[str] | None, typer.Argument(metavar="[CARD]...", help="Cards or batches by name. The default is all.")
]
