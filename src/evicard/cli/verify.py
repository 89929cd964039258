from pathlib import Path
from typing import Annotated

import typer

import evicard
from evicard.cli.options import FormatOption
from evicard.cli.reporting import finish, reported


def command(
    card: Annotated[str, typer.Argument(metavar="CARD.svg", help="A card with its evidence file beside it.")],
    receipts: Annotated[
        str | None, typer.Option(metavar="DIR", help="Check the receipts and their values too.")
    ] = None,
    font: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The author's own fonts; FILE#2 for an index.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Check a published card against its evidence file.

    \b
    Examples:
      evicard verify pilot.svg
      evicard verify pilot.svg --receipts receipts
    """
    with reported(format):
        report = evicard.verify(card, receipts=receipts, fonts=font or ())
    rest = "its receipts yield its values" if receipts else "its receipts were not checked"
    finish(report, format, [f"{card} matches its evidence file; {rest}"], root=Path.cwd())
