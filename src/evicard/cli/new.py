from typing import Annotated

import typer

import evicard
from evicard.cli.options import DryRun, FormatOption, expand_wildcards
from evicard.cli.reporting import changed_files, finish, name_lines, reported


def command(
    receipts: Annotated[
        list[str],
        typer.Argument(metavar="RECEIPT...", callback=expand_wildcards, help="Files, or folders of them."),
    ],
    value: Annotated[
        list[str] | None, typer.Option("--value", metavar="FIELD", help="The field that was measured. May be repeated.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option("--by", metavar="FIELD", help="The field that names a result. May be repeated.")
    ] = None,
    separate: Annotated[bool, typer.Option("--separate", help="Draft a card for each file; compare none.")] = False,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether a table's first row names its columns.")
    ] = None,
    total: Annotated[
        list[str] | None,
        typer.Option(
            "--total", metavar="ROW", help="A table's row that sums up the others: first, last, its label, or none."
        ),
    ] = None,
    build: Annotated[bool, typer.Option("--build", help="Also build the new cards.")] = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Draft a card definition to suit a receipt.

    Pins what is new and writes cards/<stem>.toml, which is yours to edit. Files that hold results of one
    kind share a card that compares them. A folder of attempts gives a lineage; any other stands for its files.

    \b
    Examples:
      evicard new receipts/tests.json
      evicard new receipts/before.txt receipts/after.txt
      evicard new receipts/runs.csv --value seconds --by tool
      evicard new receipts/attempts --build
    """
    with reported(format):
        report = evicard.new(
            ".",
            receipts,
            value=value or (),
            by=by or (),
            separate=separate,
            header=header,
            total=total or None,
            build=build,
            dry_run=dry_run,
        )
    lines = name_lines("would pin" if dry_run else "pinned", report.pinned) + changed_files(report, dry_run)
    if not dry_run and not build:
        lines.append("next: evicard build")
    finish(report, format, lines)
