"""The `format` keyword of JSON Schema. A format is checked, or the schema that names it is refused.

jsonschema passes any text for a format that it has no check for, and has few. Those of jsonschema-rs are used instead.
It does not do the whole validation, because native code cannot be stopped at a time limit.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from jsonschema import FormatChecker
from jsonschema.exceptions import FormatError
from referencing import Resource

from evicard.base.findings import UsageError, did_you_mean, excerpt


class StrictFormatChecker(FormatChecker):
    def check(self, instance: object, format: str) -> None:
        is_valid = _check_of(format)
        if isinstance(instance, str) and not is_valid(instance):
            raise FormatError(f"{instance!r} is not a valid {format}")


def refuse_unknown_formats(schema: Resource[Any]) -> None:
    """Raises for a format that has no check, also in a part of the schema that today's receipt does not reach."""
    if isinstance(schema.contents, dict) and isinstance(format := schema.contents.get("format"), str):
        _check_of(format)
    for part in schema.subresources():
        refuse_unknown_formats(part)


@cache
def _check_of(format: str) -> Callable[[str], bool]:
    import jsonschema_rs

    known = jsonschema_rs.known_formats(jsonschema_rs.Draft202012)
    if format not in known:
        fix = f"remove it, or state it as a `pattern`; {did_you_mean(format, known, 'the formats')}"
        raise UsageError("schema", f"the format {excerpt(format)} cannot be checked", fix=fix)
    return jsonschema_rs.Draft202012Validator({"format": format}, validate_formats=True).is_valid
