from enum import StrEnum
from typing import Annotated

import typer

from evicard.cli.reporting import write_json


class Kind(StrEnum):
    card = "card"
    settings = "settings"
    evidence = "evidence"


def command(
    kind: Annotated[Kind, typer.Argument(metavar="[KIND]", help="card, settings or evidence.")] = Kind.card,
) -> None:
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

    if kind is Kind.card:
        write_json(card_schema(block_specs()))
    elif kind is Kind.settings:
        write_json(json_schema(Settings))
    else:
        write_json(json_schema(Predicate))
