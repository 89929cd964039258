"""`capture --next`: makes a run the next attempt in its folder.

A run gets its number only when it has ended and the project is locked, so runs side by side make one chain.
"""

import json
from contextlib import nullcontext

from msgspec.structs import replace

from evicard.base.files import Root
from evicard.base.findings import UsageError
from evicard.base.writing import writing
from evicard.commands.recording import Recording
from evicard.receipts.capture.attempts import check_chain, next_attempt
from evicard.receipts.pins import Pins, read_lock
from evicard.receipts.store import Store


def expected_attempt(project: Root, folder: str, *, update: bool, dry_run: bool) -> str:
    """The path that the run will get if no other ends first. Raises if no attempt can be added to `folder`."""
    if update:
        raise UsageError(
            "usage", "--next adds an attempt and never replaces one, so it cannot be combined with --update"
        )
    # Without the lock, an attempt that is just being written would look like half of one.
    with nullcontext() if dry_run else writing(project):
        store = Store(project, read_lock(project).pins)
        check_chain(store, folder)
        return f"{next_attempt(store, folder).folder}.json"


def as_next_attempt(project: Root, pins: Pins, folder: str, recording: Recording) -> tuple[str, Recording]:
    """Moves a run that was recorded as `folder`.json to the end of the chain. Also returns its own folder there."""
    attempt = next_attempt(Store(project, pins), folder)
    moved = {path: attempt.folder + path.removeprefix(folder) for path in recording.files}

    receipt = json.loads(recording.files[f"{folder}.json"])
    for entry in receipt["attachments"]:
        entry["path"] = moved.get(entry["path"])
    text = json.dumps({"previous": attempt.previous, **receipt}, ensure_ascii=False, indent=2) + "\n"

    files = {moved[path]: content for path, content in recording.files.items()}
    files[f"{attempt.folder}.json"] = text.encode()
    notes = [replace(note, path=moved.get(note.path or "", note.path)) for note in recording.notes]
    return attempt.folder, recording._replace(files=files, notes=notes)
