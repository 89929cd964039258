from pathlib import Path
from typing import Annotated

import typer

import evicard
from evicard.base.report import Report
from evicard.cli.options import FormatOption
from evicard.cli.reporting import finish, reported


def command(
    card: Annotated[
        str, typer.Argument(metavar="FILE", help="A card with its evidence file beside it, or an evidence file alone.")
    ],
    receipts: Annotated[
        str | None, typer.Option(metavar="DIR", help="Check the receipts and their values too.")
    ] = None,
    font: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="The author's own fonts; FILE#2 for an index.")
    ] = None,
    templates: Annotated[str | None, typer.Option(metavar="DIR", help="The author's own templates.")] = None,
    format: FormatOption = None,
) -> None:
    """Draw a published card again from its evidence file, and compare.

    \b
    Examples:
      evicard verify pilot.svg
      evicard verify pilot.svg --receipts receipts
      evicard verify pilot.evidence.json --receipts receipts
    """
    with reported(format):
        report = evicard.verify(card, receipts=receipts, fonts=font or (), templates=templates)
    finish(report, format, [_conclusion(card, report, has_receipts=receipts is not None)], root=Path.cwd())


def _conclusion(path: str, report: Report, *, has_receipts: bool) -> str:
    if report.partial:
        checked = ["its text and its digest match its evidence file"] if report.cards else []
        checked.append("its receipts have their published hashes" if has_receipts else "its receipts were not checked")
        return f"partial: {path} could be checked only in part, as noted above; {'; '.join(checked)}"
    if not report.cards:
        return f"the receipts of {path} yield its values"
    receipts = "its receipts yield its values" if has_receipts else "its receipts were not checked"
    return f"{path} matches its evidence file, drawn again; {receipts}"
