"""The JSON Schemas that editors use, made from the same types that loading checks."""

from typing import Any

import msgspec

from evicard.definitions.card import BLOCKS, CardSpec, OwnSpec


def json_schema(root: type, *others: type) -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([root, *others])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **parts.pop(root.__name__), "$defs": parts}


def card_schema() -> dict[str, Any]:
    schema = json_schema(CardSpec, OwnSpec, *BLOCKS.values())
    choices = [({"const": name}, spec) for name, spec in BLOCKS.items()] + [({"not": {"enum": [*BLOCKS]}}, OwnSpec)]
    schema["properties"]["block"]["items"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"type": "string", "examples": [*BLOCKS]}},
        "allOf": [
            {"if": {"properties": {"type": test}}, "then": {"$ref": f"#/$defs/{spec.__name__}"}}
            for test, spec in choices
        ],
    }
    return schema
