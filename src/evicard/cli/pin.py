from typing import Annotated

import typer

import evicard
from evicard.cli.options import DryRun, FormatOption, expand_wildcards
from evicard.cli.reporting import finish, name_lines, reported


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", callback=expand_wildcards, help="Files or folders. The default is receipts/."
        ),
    ] = None,
    sha256: Annotated[
        str | None, typer.Option(metavar="HEX", help="Pin one file, and only if it has this hash.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Pin changed receipts again, and show which figures change.")
    ] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove pins, and show which figures change. No file is deleted.")
    ] = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Record the SHA-256 of new receipts in evicard.lock.

    A receipt that differs from its pin then stops every build, until you restore it or give --update.

    \b
    Examples:
      evicard pin
      evicard pin --update --dry-run receipts/qa.json
    """
    with reported(format):
        report = evicard.pin(".", paths or (), sha256=sha256, update=update, remove=remove, dry_run=dry_run)
    lines = name_lines("would pin" if dry_run else "pinned", report.pinned)
    lines += name_lines("would unpin" if dry_run else "unpinned", report.removed)
    lines += name_lines("would tidy" if dry_run else "tidied", report.written)
    finish(report, format, lines or ["every receipt matches its pin; there is nothing new"])
