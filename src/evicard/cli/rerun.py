from functools import partial
from typing import Annotated

import typer

import evicard
from evicard.cli.capture import ExitCode, announce_run, echo_streams, finish_runs, interruptible
from evicard.cli.options import DryRun, FormatOption
from evicard.cli.reporting import changed_files


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="Names given to `capture`. By default, each whose inputs have changed."
        ),
    ] = None,
    exit_code: ExitCode = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Run captured commands again, and replace their receipts.

    This runs the commands that the project's receipts hold. --dry-run shows them first.

    \b
    Examples:
      evicard rerun
      evicard rerun tests --exit-code
    """

    announce = partial(announce_run, verb="would run" if dry_run else "running")
    with interruptible(format):
        report = evicard.rerun(".", names or (), dry_run=dry_run, echo=echo_streams(format), announce=announce)
    finish_runs(report, format, changed_files(report, dry_run) or ["no capture is outdated"], exit_code)
