from pathlib import Path
from typing import Annotated

import typer

import evicard
from evicard.base.text import plural
from evicard.cli.options import DryRun, FormatOption, expand_wildcards
from evicard.cli.reporting import finish, reported


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="SVG...", callback=expand_wildcards, help="Cards, or figures from any other tool."),
    ],
    width: Annotated[float | None, typer.Option(metavar="PX", help="The width at which they are shown.")] = None,
    material: Annotated[
        float | None, typer.Option(metavar="PX", help="The least size of a number or a verdict.")
    ] = None,
    text: Annotated[
        float | None, typer.Option(metavar="PX", help="The least size of all text; 0 judges only numbers and verdicts.")
    ] = None,
    annotate: Annotated[
        str | None, typer.Option(metavar="OUT.png", help="Draw the figure with its findings boxed.")
    ] = None,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Check that the text of any SVG can be read.

    It judges size, contrast, clipping and overlap, at the width where the figure is shown. The
    defaults are those of [contract] in evicard.toml.

    \b
    Examples:
      evicard lint cards/*.svg
      evicard lint plot.svg --width 600 --material 12 --annotate plot.png
    """
    with reported(format):
        report = evicard.lint(files, width=width, material=material, text=text, annotate=annotate, dry_run=dry_run)
    finish(report, format, [f"{plural(len(files), 'file')} linted; the contract holds"], root=Path.cwd())
