from typing import Annotated

import msgspec
import typer

import evicard
from evicard.cli.options import Format, FormatOption
from evicard.cli.reporting import reported, say, write_json


def command(
    card: Annotated[str, typer.Argument(metavar="CARD", help="A card's name, or one of its files.")],
    format: FormatOption = None,
) -> None:
    """Show where each value of a card comes from.

    It prints each value with its expression, its receipt and its place in that receipt.

    \b
    Examples:
      evicard explain pilot
      evicard explain runs/r17 --format json
    """
    with reported(format):
        statements = evicard.explain(card)
    if format is Format.json:
        claims = [(one.predicate.card, claim) for one in statements for claim in one.predicate.values]
        write_json({"findings": [], "values": [{"card": name, **msgspec.to_builtins(claim)} for name, claim in claims]})
        return
    for statement in statements:
        say(f"card {statement.predicate.card}")
        for claim in statement.predicate.values:
            name = f"{claim.id} ({claim.label})" if claim.label else claim.id
            say(f"  {name} = {claim.text}")
            say(f"      {claim.expression}")
            for source in claim.sources:
                say(f"      from {source}")
        for subject in statement.subject:
            say(f"  {subject.name} has SHA-256 {subject.digest.sha256}")
