"""Validates receipts against a JSON Schema, in exact decimals. A `$ref` may name only a file of the project."""

import posixpath
import re
from decimal import localcontext
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote, urlsplit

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
from evicard.receipts.schema_formats import StrictFormatChecker, refuse_unknown_formats

_BASE = "file:///project/"
"""A made-up address for the project's folder, against which a relative `$ref` is resolved."""


def _with_integers(data: Any) -> Any:
    """`data` with 2.0 as 2: JSON Schema counts it an integer, and jsonschema does so only for floats."""
    if type(data) is dict:
        return {key: _with_integers(member) for key, member in data.items()}
    if type(data) is list:
        return [_with_integers(element) for element in data]
    return int(data) if type(data) is WrittenNumber and data == data.to_integral_value() else data


def _root_cause(error: BaseException) -> BaseException:
    while error.__cause__:
        error = error.__cause__
    return error


class Schema:
    def __init__(self, root: Root, path: str) -> None:
        self._root, self._path = root, project_name(path)
        self._resources: dict[str, Resource[Any]] = {}
        self.texts: dict[str, str] = {}
        """The files that were read so far, by path. One that a `$ref` names is read when a receipt first needs it."""
        uri = _BASE + quote(self._path)
        self._address: str | None = None
        """The schema's `$id`, if that is on the web."""
        own = self._retrieve(uri)
        draft: Any = validators.validator_for(own.contents, Draft202012Validator)
        names = [uri]
        if (name := own.id()) and name.startswith(("http://", "https://")):
            self._address = name.rstrip("#")
            names.append(self._address)
        elif name:  # Such as a URN, under which the schema would not find its neighbours.
            own = Resource.from_contents(
                {key: value for key, value in own.contents.items() if key != "$id"}, DRAFT202012
            )
            names.append(name.rstrip("#"))
        registry = Registry(retrieve=self._retrieve).with_resources((name, own) for name in names)  # type: ignore[call-arg]
        start = {"$ref": self._address or uri}
        self._validator = draft(start, registry=registry.crawl(), format_checker=StrictFormatChecker(()))

    def _in_project(self, uri: str) -> str:
        """What lies beside the schema's address on the web is looked for beside its file."""
        own, other = urlsplit(self._address or ""), urlsplit(uri)
        if not self._address or own[:2] != other[:2]:
            return uri
        way = posixpath.relpath(other.path or "/", posixpath.dirname(own.path) or "/")
        return _BASE + posixpath.normpath(posixpath.join(quote(posixpath.dirname(self._path)), way))

    def _retrieve(self, uri: str) -> Resource[Any]:
        uri = self._in_project(uri)
        if not uri.startswith(_BASE):
            raise UsageError(
                "schema", f"the $ref {uri} is not a file of the project, and nothing is fetched", self._path
            )
        if uri not in self._resources:
            path = unquote(uri.removeprefix(_BASE))
            try:
                self.texts[path] = self._root.read_text(path)
                contents = _with_integers(formats.parse(self.texts[path].encode(), "json"))
                contents = {"allOf": [contents]} if isinstance(contents, bool) else contents
                if not isinstance(contents, dict):
                    raise SchemaError("it is not an object")
                validators.validator_for(contents, Draft202012Validator).check_schema(contents)
                resource = Resource.from_contents(contents, DRAFT202012)
                refuse_unknown_formats(resource)
            except (EvidenceError, UsageError) as error:
                raise UsageError.of(error.at(path).findings) from None
            except (SchemaError, TypeError, AttributeError) as error:
                raise UsageError("schema", f"not a valid JSON Schema: {str(error).splitlines()[0]}", path) from None
            self._resources[uri] = resource
        return self._resources[uri]

    def enforce(self, receipt: Receipt) -> None:
        data = _with_integers(receipt.data)
        # A schema's `pattern` may backtrack without end. A larger receipt is allowed more time.
        seconds = limits.REGEX_SECONDS + len(receipt.content) // 100_000
        try:
            with cpu_time_limit(seconds, "validation"), localcontext(EXACT):
                errors = [best_match([error]) for error in islice(self._validator.iter_errors(data), 10)]
        except Unresolvable as error:
            if isinstance(cause := _root_cause(error), UsageError) and cause.findings[0].path != self._path:
                raise cause from None  # The file is there, but is no schema that can be checked.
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
