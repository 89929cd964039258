from typing import Annotated

import typer

import evicard
from evicard.cli.options import DryRun, FormatOption, expand_wildcards
from evicard.cli.reporting import changed_files, finish, name_lines, reported


def command(
    receipts: Annotated[
        list[str],
        typer.Argument(metavar="RECEIPT...", callback=expand_wildcards, help="Files, or folders of attempts."),
    ],
    build: Annotated[bool, typer.Option("--build", help="Also build the new cards.")] = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Draft a card definition to suit a receipt.

    Pins what is new and writes cards/<stem>.toml, which is yours to edit. A folder gives a lineage, and a
    folder of folders a lineage for each.

    \b
    Examples:
      evicard new receipts/tests.json
      evicard new receipts/attempts --build
    """
    with reported(format):
        report = evicard.new(".", receipts, build=build, dry_run=dry_run)
    lines = name_lines("would pin" if dry_run else "pinned", report.pinned) + changed_files(report, dry_run)
    if not dry_run and not build:
        lines.append("next: evicard build")
    finish(report, format, lines)
