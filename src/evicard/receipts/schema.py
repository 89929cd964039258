"""Receipts held to their JSON Schema, in exact decimals. A `$ref` may name a file of the project, and nothing else."""

import re
from collections.abc import Iterator
from fractions import Fraction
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
from evicard.base.numbers import Written
from evicard.base.watchdog import within
from evicard.receipts import formats
from evicard.receipts.receipt import Receipt

_BASE = "file:///project/"


def _is_integer(checker: object, instance: Any) -> bool:
    return type(instance) is int or (type(instance) is Written and instance == instance.to_integral_value())


def _multiple_of(validator: Any, step: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    if validator.is_type(instance, "number") and Fraction(instance) % Fraction(step):
        yield ValidationError(f"{instance} is not a multiple of {step}")


def _is_time(instance: Any) -> bool:
    from datetime import datetime

    return not isinstance(instance, str) or datetime.fromisoformat(instance.upper()).tzinfo is not None


class Schema:
    def __init__(self, root: Root, path: str) -> None:
        self._root, self._path = root, project_name(path)
        self._resources: dict[str, Resource[Any]] = {}
        uri = _BASE + quote(self._path)
        contents = self._retrieve(uri).contents
        draft: Any = validators.validator_for(contents, Draft202012Validator)
        exact = validators.extend(  # type: ignore[no-untyped-call]
            draft, {"multipleOf": _multiple_of}, type_checker=draft.TYPE_CHECKER.redefine("integer", _is_integer)
        )
        checker = type(draft.FORMAT_CHECKER)(())
        checker.checkers = dict(draft.FORMAT_CHECKER.checkers)
        checker.checks("date-time", ValueError)(_is_time)
        # With its own $schema or $id, the schema would pick the stock validator again, or look for files on the web.
        own = {key: value for key, value in contents.items() if key not in ("$schema", "$id")}
        registry = Registry(retrieve=self._retrieve).with_resource(uri, DRAFT202012.create_resource(own))  # type: ignore[call-arg]
        if isinstance(contents.get("$id"), str):
            registry = registry.with_resource(contents["$id"].rstrip("#"), DRAFT202012.create_resource(own))
        self._validator = exact({"$ref": uri}, registry=registry.crawl(), format_checker=checker)

    def _retrieve(self, uri: str) -> Resource[Any]:
        if not uri.startswith(_BASE):
            raise UsageError(
                "schema", f"the $ref {uri} is not a file of the project, and nothing is fetched", self._path
            )
        if uri not in self._resources:
            path = unquote(uri.removeprefix(_BASE))
            try:
                contents = formats.parse(self._root.read_text(path).encode(), "json")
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
        data = receipt.data
        try:
            with within(limits.REGEX_SECONDS + len(receipt.content) // 100_000, "validating against the schema"):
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
        pointer = "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in error.absolute_path)
        said = re.sub(r"Decimal\('([^']*)'\)", r"\1", error.message)
        said = said if len(said) < 200 else f"the value fails '{error.validator}'"
        message = f"{pointer or 'the receipt'} does not meet the schema {self._path}: {said}"
        related = (Related(receipt.path, pointer), Related(self._path))
        return Finding(
            "schema", message, receipt.path, fix="run the tool again, or correct the schema", related=related
        )
