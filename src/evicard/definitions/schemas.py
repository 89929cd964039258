"""The JSON Schemas that editors use, made from the same types that loading checks."""

from collections.abc import Mapping
from typing import Any

import msgspec

from evicard.definitions.card import BlockSpec, CardSpec, CustomSpec


def json_schema(root: type, *others: type) -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([root, *others])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **parts.pop(root.__name__), "$defs": parts}


def card_schema(built_in: Mapping[str, type[BlockSpec]]) -> dict[str, Any]:
    schema = json_schema(CardSpec, CustomSpec, *built_in.values())
    # A block's `type` chooses its schema. Any type that is not built in names one of the project's templates.
    choices: list[tuple[dict[str, Any], type]] = [({"const": name}, spec) for name, spec in built_in.items()]
    choices.append(({"not": {"enum": [*built_in]}}, CustomSpec))
    schema["properties"]["block"]["items"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"type": "string", "examples": [*built_in]}},
        "allOf": [
            {"if": {"properties": {"type": test}}, "then": {"$ref": f"#/$defs/{spec.__name__}"}}
            for test, spec in choices
        ],
    }
    return schema
