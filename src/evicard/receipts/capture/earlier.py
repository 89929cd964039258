"""Reads a capture that is about to be replaced, which a merge may have left with conflict markers."""

from evicard.base.conflicts import sides
from evicard.base.findings import EvidenceError
from evicard.receipts import formats
from evicard.receipts.capture.record import is_capture


def attachment_paths(content: bytes) -> set[str] | None:
    """The paths of the attachments that the capture lists, on either side of a conflict. None if it is no capture."""
    captures = []
    for side in sides(content):
        try:
            data = formats.parse(side, "json")
        except EvidenceError:
            continue  # Lines that git merged cleanly may fit only the other side.
        if is_capture(data) and isinstance(data["attachments"], list):
            captures.append(data)
    if not captures:
        return None
    listed = (entry.get("path") for data in captures for entry in data["attachments"] if isinstance(entry, dict))
    return {path for path in listed if isinstance(path, str)}
