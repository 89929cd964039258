from enum import StrEnum
from typing import Annotated

import typer

from evicard.cli.reporting import write_json


class Kind(StrEnum):
    card = "card"
    settings = "settings"
    evidence = "evidence"


def command(kind: Annotated[Kind, typer.Argument(help="Which kind of file.")] = Kind.card) -> None:
    """Print a JSON Schema, so that editors complete and check a file.

    \b
    Examples:
      evicard schema > card.schema.json
      evicard schema evidence
    """
    from evicard.definitions.schemas import card_schema, json_schema
    from evicard.definitions.settings import Settings
    from evicard.evidence.blocks import block_specs
    from evicard.evidence.statement import Predicate

    write_json(
        card_schema(block_specs())
        if kind is Kind.card
        else json_schema(Settings if kind is Kind.settings else Predicate)
    )
