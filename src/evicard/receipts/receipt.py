"""A receipt: bytes that were read once and hashed, and are parsed only from those same bytes."""

from typing import Any

from msgspec.structs import replace

from evicard.base.findings import EvidenceError, UsageError
from evicard.receipts import formats
from evicard.receipts.formats.options import NO_OPTIONS, TableOptions, Total
from evicard.receipts.formats.rows import Rows

_UNPARSED = object()


def step(key: str | int) -> str:
    """One step of a JSON Pointer."""
    return "/" + key.replace("~", "~0").replace("/", "~1") if isinstance(key, str) else f"/{key}"


def unescaped(pointer: str) -> str:
    """The keys as they were before `step` escaped them."""
    return pointer.replace("~1", "/").replace("~0", "~")


class Receipt:
    """Only a `Store` makes these, after the bytes matched their pin (or, for `show`, with no pin to match)."""

    __slots__ = (
        "_data",
        "_parsed",
        "content",
        "encoding",
        "format",
        "path",
        "pinned_at",
        "sha256",
        "table",
        "tables",
        "totals",
    )

    def __init__(
        self,
        path: str,
        content: bytes,
        sha256: str,
        pinned_at: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        table: TableOptions = NO_OPTIONS,
    ) -> None:
        self.path = path
        self.content = content
        self.sha256 = sha256
        self.pinned_at = pinned_at
        self.format = format or formats.format_of(path)
        self.encoding = encoding
        self.table = table
        self.totals: dict[int, Total] = {}
        """The rows of a table that are or may be totals, by their index. Known once `data` has been read."""
        self.tables: dict[object, Any] = {}
        """The columns and indexes that expressions have made of its long lists."""
        self._parsed: Any = _UNPARSED
        self._data: Any = _UNPARSED

    @property
    def is_parsed(self) -> bool:
        return self._parsed is not _UNPARSED

    @property
    def data(self) -> Any:
        """The parsed content: None, bool, int, WrittenNumber, str, and lists and dicts of those."""
        if self._data is _UNPARSED:
            self._data = list(self.parsed) if isinstance(self.parsed, Rows) else self.parsed
        return self._data

    @property
    def parsed(self) -> Any:
        """As `data`, and with the same errors, but a table or a log is `Rows`."""
        if self._parsed is _UNPARSED:
            try:
                self._parsed = self._parse()
            except EvidenceError as error:
                raise error.at(self.path) from None
        return self._parsed

    def _parse(self) -> Any:
        if self.format in formats.TABLE_FORMATS:
            rows, totals = formats.table_rows(self.content, self.format, self.encoding, self.table)
            self.totals = {total.index: replace(total, receipt=self.path) for total in totals}
            return rows
        if self.table != NO_OPTIONS:
            message = f"header, total and empty_rows are options of a table, but {self.path} is read as {self.format}"
            raise UsageError("format", message, fix='remove the option, or set format = "csv"')
        if self.format == "jsonl":
            return formats.json_lines(self.content, self.encoding)
        return formats.parse(self.content, self.format, self.encoding)
