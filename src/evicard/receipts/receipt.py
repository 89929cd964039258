"""A receipt: bytes that were read once and hashed, and are parsed only from those same bytes."""

from typing import Any

from evicard.base.findings import EvidenceError
from evicard.receipts import formats

_UNPARSED = object()


def step(key: str | int) -> str:
    """One step of a JSON Pointer."""
    return "/" + key.replace("~", "~0").replace("/", "~1") if isinstance(key, str) else f"/{key}"


class Receipt:
    """Only a `Store` makes these, after the bytes matched their pin (or, for `show`, with no pin to match)."""

    __slots__ = ("_data", "content", "encoding", "format", "path", "pinned_at", "sha256")

    def __init__(
        self,
        path: str,
        content: bytes,
        sha256: str,
        pinned_at: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.path = path
        self.content = content
        self.sha256 = sha256
        self.pinned_at = pinned_at
        self.format = format or formats.format_of(path)
        self.encoding = encoding
        self._data: Any = _UNPARSED

    @property
    def data(self) -> Any:
        """The parsed content: None, bool, int, WrittenNumber, str, and lists and dicts of those."""
        if self._data is _UNPARSED:
            try:
                self._data = formats.parse(self.content, self.format, self.encoding)
            except EvidenceError as error:
                raise error.at(self.path) from None
        return self._data
