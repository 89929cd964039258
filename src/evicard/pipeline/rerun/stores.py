"""Stores in which some receipts are other bytes, held in memory. Nothing that is read from one is ever published."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any, TypeAlias

from evicard.base.findings import EvidenceError
from evicard.receipts.capture.record import is_capture
from evicard.receipts.formats import decode
from evicard.receipts.globs import Tree
from evicard.receipts.pins import Pin
from evicard.receipts.store import Store
from evicard.reports.tests.clock import without_clock

Files: TypeAlias = Mapping[str, bytes | None]
"""Receipts by their paths. None stands for one that is gone."""

_MOMENT = datetime(2001, 1, 1, tzinfo=UTC)
_CIRCUMSTANCES = ("commit", "dirty", "inputs", "wrote", "touched", "removals")
"""What a capture says of where it ran. That is true of the recorded run, whatever another one finds."""


class ReplacedStore(Store):
    def __init__(self, base: Store, files: Files) -> None:
        pins = dict(base.pins)
        for path, content in files.items():
            if content is None:
                pins.pop(path, None)
            else:
                pins[path] = Pin(path, sha256(content).hexdigest(), len(content), _time(_MOMENT))
        super().__init__(base.root, pins)
        # The disk still has the attachments that a new run no longer writes.
        self.tree = Tree(None, pins)
        self._files = files

    def verified(self, path: str) -> bytes:
        if path not in self._files:
            return super().verified(path)
        if (content := self._files[path]) is None:
            raise EvidenceError("missing", "the command no longer writes this file", path)
        return content


def with_stopped_clocks(base: Store, files: Files, seconds: int) -> tuple[Store, Store]:
    """The recorded runs and the new ones, as if all had run at one moment, and each step had taken `seconds`."""
    recorded = {path: base.verified(path) if path in base.pins else None for path in files}
    return _stopped(base, recorded, recorded, seconds), _stopped(base, files, recorded, seconds)


def _stopped(base: Store, files: Files, recorded: Files, seconds: int) -> Store:
    # Each file gets a moment of its own, since two reports of one moment would be counted as one run.
    moments = {path: _MOMENT + timedelta(minutes=number) for number, path in enumerate(sorted(files))}
    captures = {path: data for path, content in files.items() if (data := _capture_in(content))}
    stopped = dict(files)
    for path, content in files.items():
        if content and path not in captures:
            stopped[path] = _without_clock(content, seconds, moments[path])
    for path, capture in captures.items():
        earlier, moment = _capture_in(recorded[path]) or {}, moments[path]
        capture |= {key: earlier[key] for key in _CIRCUMSTANCES if key in earlier}
        capture |= {"seconds": seconds, "started_at": _time(moment)}
        capture["finished_at"] = _time(moment + timedelta(seconds=seconds))
        for stream in ("stdout", "stderr"):
            capture[stream] = without_clock(capture[stream], seconds, moment)
        for entry in capture["attachments"]:
            if (copy := stopped.get(entry["path"])) is not None:
                entry |= {"sha256": sha256(copy).hexdigest(), "size": len(copy)}
        stopped[path] = json.dumps(capture).encode()
    store = ReplacedStore(base, stopped)
    for number, path in enumerate(sorted(captures)):
        # No two runs have one hash, so a card that shows a capture's hash names the recorded run.
        store.pins[path] = Pin(path, f"{number:064x}", 0, _time(_MOMENT))
    return store


def _without_clock(content: bytes, seconds: int, moment: datetime) -> bytes:
    try:
        text = decode(content)
    except EvidenceError:
        return content
    stopped = without_clock(text, seconds, moment)
    # A file that had a BOM keeps one, since it overrules the encoding that an XML declaration or the card names.
    return stopped.encode("utf-8" if text.encode() == content else "utf-8-sig") if stopped != text else content


def _capture_in(content: bytes | None) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if content and b'"argv"' in content and is_capture(data := json.loads(content)):
            return data
    return None


def _time(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
