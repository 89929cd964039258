"""Bytes to data, one parser a format.

Data is None, bool, int, WrittenNumber, str, and lists and string-keyed dicts of those. Numbers, dates and times stay as
written, and NaN and the infinities become None. Whatever cannot be read so is an EvidenceError.
"""

import codecs
from functools import cache
from typing import Any

import webencodings

from evicard.base.findings import EvidenceError, UsageError, did_you_mean
from evicard.receipts.formats import json
from evicard.receipts.formats.errors import too_deep
from evicard.receipts.formats.options import NO_OPTIONS, TableOptions, Total
from evicard.receipts.formats.rows import Rows

_DECIMAL_MARKS = {"csv": None, "tsv": None, "csv-decimal-point": ".", "csv-decimal-comma": ","}
TABLE_FORMATS = tuple(_DECIMAL_MARKS)
FORMATS = ("json", "jsonl", *TABLE_FORMATS, "toml", "yaml", "xml", "text")
_EXTENSIONS = {
    **{name: name for name in ("json", "jsonl", "csv", "tsv", "toml", "yaml", "xml")},
    **{"sarif": "json", "ndjson": "jsonl", "jsonlines": "jsonl", "tab": "tsv", "yml": "yaml", "trx": "xml"},
}


def format_of(path: str) -> str:
    """The format that the extension stands for. Any other file is text."""
    _, dot, extension = path.rpartition(".")
    return _EXTENSIONS.get(extension.lower(), "text") if dot else "text"


def parse(content: bytes, format: str, encoding: str | None = None) -> Any:
    if format == "xml":
        # XML declares its own encoding, which `xml()` and the reports honour. This text serves `match` and `show`.
        return decode(content, encoding, errors="replace")
    if format in TABLE_FORMATS:
        return parse_table(content, format, encoding)[0]
    if format == "jsonl":
        return list(json_lines(content, encoding))
    text = decode(content, encoding)
    try:
        return json.parse(text) if format == "json" else _parse_other(text, format)
    except RecursionError:
        raise too_deep() from None


def parse_table(
    content: bytes, format: str, encoding: str | None = None, options: TableOptions = NO_OPTIONS
) -> tuple[list[dict[str, Any]], list[Total]]:
    """Every row of a table, and the marks of those that are or may be totals."""
    rows, totals = table_rows(content, format, encoding, options)
    return list(rows), totals


def table_rows(content: bytes, format: str, encoding: str | None, options: TableOptions) -> tuple[Rows, list[Total]]:
    from evicard.receipts.formats import table

    return table.parse(decode(content, encoding), "\t" if format == "tsv" else ",", _DECIMAL_MARKS[format], options)


def json_lines(content: bytes, encoding: str | None) -> Rows:
    from evicard.receipts.formats import jsonl

    return jsonl.Records(decode(content, encoding))


def decode(content: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """A BOM is honoured; without one the bytes are `encoding`, or UTF-8."""
    try:
        text: str = webencodings.decode(content, _encoding(encoding or "utf-8"), errors)[0]
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        message = f"the bytes are not valid {getattr(error, 'encoding', encoding)} text"
        fix = 'name the encoding in the card: { path = "...", encoding = "cp949" }, or "cp1252" for Western Windows'
        raise EvidenceError("unreadable", message, line=before.count(b"\n") + 1, fix=fix) from None
    return text


@cache
def _encoding(name: str) -> Any:
    """The web's names are tried before Python's, since its `euc-kr` and `latin1` are the supersets Windows writes."""
    if known := webencodings.lookup(name):
        return known
    try:
        "".encode(name)  # Refuses the codecs that are not for text, such as `zlib`.
    except (LookupError, ValueError):
        raise UsageError("encoding", f"unknown encoding '{name}'", fix="use a name such as utf-16 or cp949") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def _parse_other(text: str, format: str) -> Any:
    """The TOML and YAML parsers are imported on first use, to keep their libraries out of start-up."""
    if format == "text":
        return text
    if format == "toml":
        from evicard.receipts.formats import toml

        return toml.parse(text)
    if format == "yaml":
        from evicard.receipts.formats import yaml

        return yaml.parse(text)
    raise UsageError("format", f"unknown format '{format}'", fix=did_you_mean(format, FORMATS))
