"""Bytes to data, one parser a format. Numbers stay as written, and NaN and the infinities become None."""

from typing import Any

import webencodings

from evicard.base.findings import EvidenceError
from evicard.receipts.formats import json


def format_of(path: str) -> str:
    return "json" if path.lower().endswith(".json") else "text"


def decode(content: bytes, encoding: str | None = None) -> str:
    try:
        text: str = webencodings.decode(content, encoding or "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise EvidenceError("unreadable", f"the bytes are not {error.encoding}") from None
    return text


def parse(content: bytes, format: str, encoding: str | None = None) -> Any:
    text = decode(content, encoding)
    return json.parse(text) if format == "json" else text
