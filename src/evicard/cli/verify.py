from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import evicard
from evicard.cli.options import FormatOption
from evicard.cli.reporting import finish, reported

if TYPE_CHECKING:
    from evicard.commands.verify import Verification


def command(
    card: Annotated[
        str, typer.Argument(metavar="FILE", help="A card with its evidence file beside it, or an evidence file alone.")
    ],
    receipts: Annotated[
        str | None, typer.Option(metavar="DIR", help="The author's receipts, to compute the values again too.")
    ] = None,
    font: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="A font that the author added; FILE#2 picks one of a collection. Repeatable."
        ),
    ] = None,
    templates: Annotated[str | None, typer.Option(metavar="DIR", help="The author's own templates.")] = None,
    format: FormatOption = None,
) -> None:
    """Check a published card against its evidence file, as a reader.

    It draws the card again and compares the two. It needs no project.

    \b
    Examples:
      evicard verify pilot.svg
      evicard verify pilot.svg --receipts receipts
      evicard verify pilot.evidence.json --receipts receipts
    """
    with reported(format):
        report = evicard.verify(card, receipts=receipts, fonts=font or (), templates=templates)
    finish(report, format, [_conclusion(card, report, has_receipts=receipts is not None)], root=Path.cwd())


def _conclusion(path: str, report: "Verification", *, has_receipts: bool) -> str:
    from evicard.commands.verify.editions import SUPERSEDED

    checked = []
    if report.edition:
        checked.append(f"it has the hash that {report.edition} stores")
    if not has_receipts:
        checked.append("its receipts were not checked")
    elif not report.recomputed:
        checked.append("its receipts have their published hashes")
    elif report.partial or report.cards:
        checked.append("its receipts yield its values")
    is_superseded = any(note.rule == SUPERSEDED for note in report.notes)
    if report.partial:
        if report.cards:
            checked.insert(0, "its text and its digest match its evidence file")
        if is_superseded:
            checked.append("it is authentic as far as that goes, and superseded")
        return "; ".join([f"partial: {path} could be checked only in part, as noted above", *checked])
    if is_superseded:
        start = f"{path} is authentic, and superseded"
        checked.insert(
            0, "it matches its evidence file, drawn again" if report.cards else "its receipts yield its values"
        )
    elif report.cards:
        start = f"{path} matches its evidence file, drawn again"
    else:
        start = f"the receipts of {path} yield its values"
    return "; ".join([start, *checked])
