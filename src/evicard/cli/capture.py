import sys
from typing import Annotated

import typer

import evicard
from evicard.cli.options import DryRun, Format, FormatOption
from evicard.cli.reporting import changed_files, finish, reported, say

_INTERRUPTED = 130


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The receipt is receipts/NAME.json.")],
    argv: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")],
    attach: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A file, folder or glob that the run writes. Repeatable.")
    ] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="End the command after this long.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Replace the capture, keeping the earlier run.")] = False,
    next: Annotated[bool, typer.Option("--next", help="Add the next attempt: receipts/NAME/1.json, 2.json...")] = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Run a command, and pin a receipt of how it went.

    The command runs with no shell. Once it is recorded the exit code is 0, whatever the command returned.

    \b
    Examples:
      evicard capture tests --attach junit.xml -- pytest --junitxml=junit.xml
      evicard capture tests --update --timeout 600 -- node --test
      evicard capture parser --next -- pytest -q
    """
    # With --format json, standard output is the report's alone.
    echo = (sys.stderr if format is Format.json else sys.stdout).buffer, sys.stderr.buffer
    try:
        with reported(format):
            report = evicard.capture(
                ".",
                name,
                argv,
                attach=attach or (),
                timeout=timeout,
                update=update,
                next=next,
                dry_run=dry_run,
                echo=echo,
            )
    except KeyboardInterrupt:
        say("interrupted: the command was ended, and nothing was recorded", sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    finish(report, format, changed_files(report, dry_run))
