import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Annotated, NoReturn

import typer

import evicard
from evicard.base.report import Report
from evicard.cli.options import DryRun, Format, FormatOption
from evicard.cli.reporting import changed_files, finish, reported, say

_INTERRUPTED = 130

ExitCode = Annotated[bool, typer.Option("--exit-code", help="Exit with the command's own code, once it is recorded.")]


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The receipt is receipts/NAME.json.")],
    argv: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")],
    attach: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A file, folder or glob that the run writes, to keep with it. Repeatable."),
    ] = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="PATH",
            help="A file, folder or glob that the run reads: when it changes, the run is outdated. Repeatable. "
            "By default, the repository's files.",
        ),
    ] = None,
    dated: Annotated[
        bool, typer.Option("--dated", help="Keep the run as history: later changes to the code never make it outdated.")
    ] = False,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="End the command after this long.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Replace the capture, keeping the earlier run.")] = False,
    next: Annotated[bool, typer.Option("--next", help="Add the next attempt: receipts/NAME/1.json, 2.json...")] = False,
    exit_code: ExitCode = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Run a command, and record its result as a pinned receipt.

    The command runs with no shell. Once it is recorded the exit code is 0, unless --exit-code is given.

    \b
    Examples:
      evicard capture tests --attach junit.xml -- pytest --junitxml=junit.xml
      evicard capture tests --update --timeout 600 -- node --test
      evicard capture parser --next -- pytest -q
      evicard capture bench --input src --input bench.py -- python bench.py
    """
    with interruptible(format):
        report = evicard.capture(
            ".",
            name,
            argv,
            attach=attach or (),
            inputs=inputs or (),
            dated=dated,
            timeout=timeout,
            update=update,
            next=next,
            dry_run=dry_run,
            echo=echo_streams(format),
        )
    finish_runs(report, format, changed_files(report, dry_run), exit_code)


def announce_run(name: str, command: str, verb: str = "running") -> None:
    say(f"{verb} {name}: {command}", sys.stderr)
    sys.stderr.flush()


def echo_streams(format: Format | None) -> tuple[IO[bytes], IO[bytes]]:
    """Where a command's output is shown. With --format json, standard output is the report's alone."""
    return (sys.stderr if format is Format.json else sys.stdout).buffer, sys.stderr.buffer


@contextmanager
def interruptible(format: Format | None) -> Iterator[None]:
    try:
        with reported(format):
            yield
    except KeyboardInterrupt:
        say("interrupted: the command was ended, and nothing was recorded", sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None


def finish_runs(report: Report, format: Format | None, lines: Sequence[str], exit_code: bool) -> NoReturn:
    """Ends with a line for each command that failed; with `exit_code`, also with the first one's code."""
    advice = "" if exit_code else "; add --exit-code to fail with it"
    failures = [
        f"the command failed (exit {code}), and {path} records that{advice}" for path, code in report.failed.items()
    ]
    code = next(iter(report.failed.values()), None) if exit_code else None
    finish(report, format, [*lines, *failures], code)
