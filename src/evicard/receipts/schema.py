"""Validates receipts against a JSON Schema, in exact decimals. A `$ref` may name only a file of the project."""

import re
from decimal import localcontext
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import UnknownType, best_match
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from evicard.base import limits
from evicard.base.files import Root, project_name
from evicard.base.findings import EvidenceError, Finding, Related, UsageError
from evicard.base.numbers import EXACT, WrittenNumber
from evicard.base.watchdog import cpu_time_limit
from evicard.receipts import formats
from evicard.receipts.receipt import Receipt, step

_BASE = "file:///project/"
"""A made-up address for the project's folder, against which a relative `$ref` is resolved."""


def _with_integers(data: Any) -> Any:
    """`data` with 2.0 as 2: JSON Schema counts it an integer, and jsonschema does so only for floats."""
    if type(data) is dict:
        return {key: _with_integers(member) for key, member in data.items()}
    if type(data) is list:
        return [_with_integers(element) for element in data]
    return int(data) if type(data) is WrittenNumber and data == data.to_integral_value() else data


def _is_date_time(instance: Any) -> bool:
    from datetime import datetime

    return not isinstance(instance, str) or datetime.fromisoformat(instance.upper()).tzinfo is not None


class Schema:
    def __init__(self, root: Root, path: str) -> None:
        self._root, self._path = root, project_name(path)
        self._resources: dict[str, Resource[Any]] = {}
        uri = _BASE + quote(self._path)
        contents = self._retrieve(uri).contents
        draft: Any = validators.validator_for(contents, Draft202012Validator)
        # A copy, so that the library's shared checker stays as it is. Alone, it passes any text as a date-time.
        checker = type(draft.FORMAT_CHECKER)(())
        checker.checkers = dict(draft.FORMAT_CHECKER.checkers)
        checker.checks("date-time", ValueError)(_is_date_time)
        # Under its own $id, the schema would look for its neighbours on the web.
        own = Resource.from_contents({key: value for key, value in contents.items() if key != "$id"}, DRAFT202012)
        names = [uri]
        if isinstance(contents.get("$id"), str):
            names.append(contents["$id"].rstrip("#"))
        registry = Registry(retrieve=self._retrieve).with_resources((name, own) for name in names)  # type: ignore[call-arg]
        self._validator = draft({"$ref": uri}, registry=registry.crawl(), format_checker=checker)

    def _retrieve(self, uri: str) -> Resource[Any]:
        if not uri.startswith(_BASE):
            raise UsageError(
                "schema", f"the $ref {uri} is not a file of the project, and nothing is fetched", self._path
            )
        if uri not in self._resources:
            path = unquote(uri.removeprefix(_BASE))
            try:
                contents = _with_integers(formats.parse(self._root.read_text(path).encode(), "json"))
                contents = {"allOf": [contents]} if isinstance(contents, bool) else contents
                if not isinstance(contents, dict):
                    raise SchemaError("it is not an object")
                validators.validator_for(contents, Draft202012Validator).check_schema(contents)
            except EvidenceError as error:
                raise UsageError.of(error.at(path).findings) from None
            except (SchemaError, TypeError, AttributeError) as error:
                raise UsageError("schema", f"not a valid JSON Schema: {str(error).splitlines()[0]}", path) from None
            self._resources[uri] = Resource.from_contents(contents, DRAFT202012)
        return self._resources[uri]

    def enforce(self, receipt: Receipt) -> None:
        data = _with_integers(receipt.data)
        # A schema's `pattern` may backtrack without end. A larger receipt is allowed more time.
        seconds = limits.REGEX_SECONDS + len(receipt.content) // 100_000
        try:
            with cpu_time_limit(seconds, "validation"), localcontext(EXACT):
                errors = [best_match([error]) for error in islice(self._validator.iter_errors(data), 10)]
        except Unresolvable as error:
            message = (
                f"cannot resolve the $ref '{error.ref}'; only files of the project are read, and nothing is fetched"
            )
            raise UsageError("schema", message, self._path, fix="copy that schema into the project") from None
        except (RecursionError, UnknownType, re.error):
            raise UsageError(
                "schema", "the schema refers to itself without end, or names no known type", self._path
            ) from None
        if errors:
            raise EvidenceError.of(self._finding(receipt, error) for error in errors)

    def _finding(self, receipt: Receipt, error: ValidationError) -> Finding:
        pointer = "".join(map(step, error.absolute_path))
        detail = re.sub(r"Decimal\('([^']*)'\)", r"\1", error.message)
        if len(detail) >= 200:  # The library's message quotes the value, which may be the whole receipt.
            detail = f"the value fails '{error.validator}'"
        message = f"{pointer or 'the receipt'} does not meet the schema {self._path}: {detail}"
        related = (Related(receipt.path, pointer), Related(self._path))
        return Finding(
            "schema", message, receipt.path, fix="run the tool again, or correct the schema", related=related
        )
