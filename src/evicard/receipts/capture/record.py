"""The record of one command: what makes a receipt a capture. Every build imports this, so it imports little."""

from typing import Any, TypeGuard

_KEYS = frozenset(("argv", "exit", "timed_out", "stdout", "stderr", "started_at", "finished_at", "attachments"))


def is_capture(data: object) -> TypeGuard[dict[str, Any]]:
    return type(data) is dict and "argv" in data and data.keys() >= _KEYS


def captured_at(data: object) -> str | None:
    """When the command finished, if `data` is a capture."""
    finished = data["finished_at"] if is_capture(data) else None
    return finished if isinstance(finished, str) else None
