"""What a reader is given: one file or stream, as data, text or XML. Each view is worked out once, for all readers."""

import re
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property, lru_cache
from textwrap import dedent
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec

from evicard.base.findings import EvidenceError, excerpt
from evicard.receipts import formats
from evicard.values.matching import console_text
from evicard.values.model import Source, Value

if TYPE_CHECKING:
    from lxml.etree import _Element

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0)]

_XML = re.compile(
    r"\s*<(?:\?xml|!--|!DOCTYPE(?! (?i:html))|testsuite|coverage|checkstyle|TestRun|test-(?:run|results|suite)"
    r"|testng-results|assemblies|assembly )"
)
"""How XML starts, in a stream or in a file of another name. Not any tag: console text may well start with one."""
AROUND_SCRIPT = re.compile(
    r"\A\n*(?:(?:[>$] |yarn run v).*\n)+|\n(?:Done in |info Visit |[^\S\n]*+ELIFECYCLE\b).*+\s*+\Z"
)
"""What npm, Yarn and pnpm print before and after the output of a script."""
_CI_TIME = re.compile(r"^(?:[^\t\n]*+\t[^\t\n]*+\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ?", re.MULTILINE)
"""What GitHub Actions and Azure Pipelines write before each line. `gh run view --log` adds the job and the step."""
_RECORD_LINE = re.compile(r'^\{".*', re.MULTILINE)


class Document:
    def __init__(self, value: Value, argv: tuple[str, ...] = ()) -> None:
        self.value = value
        self.argv = argv
        """The command that wrote it, where that is known."""
        self.path = value.sources[0].receipt if value.sources else None
        self._is_text = isinstance(value.data, str)

    @property
    def identity(self) -> Hashable:
        """Equal for two documents that are the same bytes, or the same place in one receipt."""
        if self.value.receipt:
            return self.value.receipt.sha256
        return self.value.sources[0] if self.value.located else self

    @cached_property
    def text(self) -> str:
        """Console text; empty for data and XML, whose strings may quote any other format."""
        if not self._is_text or self._is_xml:
            return ""
        return _plain_text(self.value.data)

    @cached_property
    def data(self) -> Any:
        """The parsed receipt, or the JSON or JSON Lines that its text holds; else None."""
        if not self._is_text:
            return self.value.data
        return _json_in(self.text)

    @property
    def records(self) -> list[Any]:
        """The data as JSON Lines, of which a single line reads as one object."""
        if isinstance(self.data, dict):
            return [self.data]
        return self.data if isinstance(self.data, list) else []

    @cached_property
    def xml(self) -> "_Element | None":
        """The root element, or None if this is not XML."""
        if not self._is_xml:
            return None
        from evicard.reports import xml

        return xml.root(self.value)

    @cached_property
    def _is_xml(self) -> bool:
        receipt = self.value.receipt
        return self._is_text and bool((receipt and receipt.format == "xml") or _XML.match(self.value.data))

    def has(self, *keys: str) -> bool:
        """Whether the data is an object with all of these keys."""
        return isinstance(self.data, dict) and all(key in self.data for key in keys)

    def get(self, key: str) -> Any:
        """That member of the data. None if it is absent, or the data is no object."""
        return self.data.get(key) if isinstance(self.data, dict) else None

    def at(self, pointer: str = "") -> tuple[Source, ...]:
        """The source of a place in the data. For JSON that was found inside text, it is the source of that text."""
        if self._is_text or not self.value.located:
            return self.value.sources
        return (Source(self.value.sources[0].receipt, self.value.sources[0].pointer + pointer),)

    def at_xpath(self, xpath: str) -> tuple[Source, ...]:
        return (Source(self.value.receipt.path, xpath),) if self.value.receipt else self.value.sources

    def at_offset(self, offset: int) -> tuple[Source, ...]:
        """The source of the line of `text` that holds `offset`."""
        if self.value.receipt is None:
            return self.value.sources
        line = self.text.count("\n", 0, offset) + 1
        return (Source(self.value.receipt.path, f"#L{line}"),)

    def validated(self, shape: type[T], name: str, data: Any = None) -> T:
        """The data, checked against the shape that the format `name` gives it."""
        try:
            return msgspec.convert(self.data if data is None else data, shape)
        except msgspec.ValidationError as error:
            raise self.error(f"not a valid {name} report: {error}") from None

    def error(self, message: str) -> EvidenceError:
        """The error for a file that is of a reader's format, but cannot be trusted."""
        return EvidenceError("report", message, self.path, fix="have the tool write the report again, and pin that")


# Each report function makes its own `Document` of a log, so these two keep their last answer.
@lru_cache(maxsize=1)
def _plain_text(log: str) -> str:
    # Logs that were copied from a terminal or a web page are padded, and may hold no-break spaces.
    text = console_text(log).replace("\u00a0", " ")
    if _CI_TIME.match(text):
        text = _CI_TIME.sub("", text)
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    return dedent(text) if text.lstrip("\n").startswith((" ", "\t")) else text


@lru_cache(maxsize=1)
def _json_in(log: str) -> Any:
    # Tools that print JSON Lines mix them with lines of text, such as build errors.
    record_lines = "\n".join(_RECORD_LINE.findall(log))
    for format, text in (("json", AROUND_SCRIPT.sub("", log)), ("jsonl", record_lines)):
        if text.lstrip().startswith(("{", "[")):
            with suppress(EvidenceError):
                return formats.parse(text.encode(), format)
    return None


def first_record_has(document: Document, *keys: str) -> bool:
    records = document.records
    return bool(records) and isinstance(records[0], dict) and records[0].keys() >= set(keys)


def count_attribute(element: "_Element", attribute: str) -> int | None:
    """An attribute that counts something, or None where it is absent or empty."""
    text = (element.get(attribute) or "").strip()
    if integer := re.fullmatch(r"([0-9]{1,30})(?:\.0*)?", text):
        return int(integer[1])
    if not text:
        return None
    raise EvidenceError("report", f"{attribute}={excerpt(text)} is not a count", line=element.sourceline)
