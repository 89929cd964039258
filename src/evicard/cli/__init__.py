"""The command line. A command parses options, calls one library function and prints."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

import evicard
from evicard.cli.streams import standard_streams
from evicard.cli.usage import PlainUsage

COMMANDS = (
    "init",
    "capture",
    "rerun",
    "pin",
    "new",
    "bind",
    "build",
    "check",
    "lint",
    "show",
    "explain",
    "verify",
    "preview",
    "export",
    "freeze",
    "schema",
    "rule",
)

_EPILOG = """\b
Terms:
  receipt        a file of results, such as a test report or a table of scores
  pin            a receipt's SHA-256, recorded in evicard.lock
  card           an SVG drawn from receipts, as cards/NAME.toml defines it
  evidence file  the list of a card's values, with the source of each
  post           a README or other text whose figures evicard keeps true

\b
From a command to a card:
  evicard capture tests --attach junit.xml -- pytest --junitxml=junit.xml
  evicard new receipts/tests.json
  evicard build

\b
Exit codes:
  0  no findings (a card that truthfully says FAIL is a success)
  1  findings, such as a figure that is out of date
  2  wrong usage, settings or card definition
  3  a receipt is changed, missing or unusable
"""


def _print_version(asked: bool) -> None:
    if asked:
        print(f"evicard {evicard.__version__}")
        raise typer.Exit


def _global_options(
    folder: Annotated[
        Path | None, typer.Option("-C", metavar="DIR", exists=True, file_okay=False, help="Start in this folder.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """SVG cards and Markdown posts whose every figure is read from a receipt with a pinned SHA-256."""
    if folder:
        os.chdir(folder)


def application(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        epilog=_EPILOG,
    )
    app.callback()(_global_options)
    for name in names:
        # Each command is a module with a function `command`, whose docstring is its help.
        module = import_module(f"evicard.cli.{name}")
        app.command(name, cls=PlainUsage, context_settings=getattr(module, "CONTEXT", None))(module.command)
    return app


def _needed_commands(arguments: Sequence[str]) -> Sequence[str]:
    """Typer reads the options of every command that it is given, so it gets only the one that is named first."""
    if arguments and arguments[0] == "-C":
        arguments = arguments[2:]
    if arguments and arguments[0] in COMMANDS:
        return arguments[:1]
    return COMMANDS


def main() -> None:
    # Start-up makes many objects and frees none, so the default threshold would only search them again and again.
    gc.set_threshold(100_000)
    try:
        with standard_streams():
            # On Windows typer would expand globs and variables in every word, even those of a captured command.
            application(_needed_commands(sys.argv[1:]))(prog_name="evicard", windows_expand_args=False)
    finally:
        gc.freeze()  # The process is ending, so a last garbage collection would only cost time.
