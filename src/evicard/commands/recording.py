"""From a finished command to the files of its capture, with the private parts taken out before anything is written."""

import json
import os
import signal
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from evicard.base.findings import Finding
from evicard.base.text import REMOVED, plural
from evicard.commands.pin import timestamp
from evicard.privacy import Scanner
from evicard.privacy.env_files import secrets_in_env_files
from evicard.privacy.machine import personal_patterns
from evicard.privacy.redaction import Outcome, Redacted, redact_file, redact_words, texts_in
from evicard.privacy.scrubbing import Scrubber
from evicard.privacy.secrets import secrets_in_arguments, secrets_in_environment
from evicard.receipts.capture.attachments import Attachment, AttachmentWatcher
from evicard.receipts.capture.inputs.snapshot import Snapshot
from evicard.receipts.capture.process import CommandResult
from evicard.receipts.capture.recorded import RecordedCapture, left_unwritten
from evicard.reports.gathering import why_stopped

KEEP_REPEATABLE = "so that it can be run again, keep secrets in the environment, and paths relative"
_ALLOW = "if it is no secret, add a pattern for it to [privacy] allow in evicard.toml, and capture again"
_TIMED_OUT, _SIGNALLED = 124, 128
"""The exit code of `timeout`, and what a shell adds to the number of a signal."""
_EDITS_NAMED = 5


class Circumstances(NamedTuple):
    """What it takes, beside the command, to run it again and to tell when that is due."""

    folder: str
    attach: list[str]
    timeout: float | None
    dated: bool
    snapshot: Snapshot
    unwritten: dict[str, str]
    """As in `RecordedCapture`."""
    env_folders: list[Path]
    """Where the command may find a `.env` file. They are not recorded."""


class Recording(NamedTuple):
    files: dict[str, bytes]
    """The receipt, and then its attachments."""
    notes: list[Finding]
    status: int
    """The exit code that a shell would give for the command."""


def scrubber_for(scanner: Scanner, argv: list[str], folders: Iterable[Path] = ()) -> Scrubber:
    """It knows what can be known before the command has run, also from the `.env` files in the `folders`."""
    secrets = [*secrets_in_environment(os.environ), *secrets_in_arguments(argv), *secrets_in_env_files(folders)]
    scrubber = Scrubber(scanner, secrets, personal_patterns())
    scrubber.learn(" ".join(argv))
    return scrubber


def public_name(scrubber: Scrubber, name: str) -> str:
    return redact_words(scrubber, [name])[0].content.decode()


def record(
    folder: str,
    argv: list[str],
    result: CommandResult,
    watcher: AttachmentWatcher,
    scanner: Scanner,
    circumstances: Circumstances,
) -> Recording:
    """The capture `folder`.json, whose attachments lie in `folder`."""
    path = f"{folder}.json"
    scrubber = scrubber_for(scanner, argv, circumstances.env_folders)
    streams = {"stdout": result.stdout.text(), "stderr": result.stderr.text()}
    for text in streams.values():
        scrubber.learn(text)
    public = partial(public_name, scrubber)
    attachments = watcher.written(public)
    snapshot = circumstances.snapshot
    snapshot.finish(attachment.source for attachment in attachments if attachment.source)
    for attachment in attachments:
        for text in texts_in(attachment.content):
            scrubber.learn(text)

    words = redact_words(scrubber, argv)
    output = {name: redact_file(scrubber, name, text.encode()) for name, text in streams.items()}
    copies = [redact_file(scrubber, each.file_name or "", each.content) for each in attachments]
    entries = [_entry(folder, attachment, copy) for attachment, copy in zip(attachments, copies, strict=True)]
    own = [*words, *output.values()]
    receipt = {
        "argv": [word.content.decode() for word in words],
        "exit": result.exit,
        "signal": result.signal,
        "timed_out": result.timed_out,
        "started_at": timestamp(result.started_at),
        "finished_at": timestamp(result.finished_at),
        "seconds": round(result.seconds, 3),
        "attachments": entries,
        **{name: stream.content.decode() for name, stream in output.items()},
        "omitted": result.stdout.omitted + result.stderr.omitted,
        "removals": sum(each.secrets + each.names for each in (*own, *copies)),
        "commit": snapshot.commit,
        "dirty": snapshot.dirty,
        "folder": public(circumstances.folder),
        "attach": list(map(public, circumstances.attach)),
        "timeout": circumstances.timeout if circumstances.timeout != float("inf") else None,
        "dated": circumstances.dated,
        "wrote": snapshot.wrote,
        **({"touched": snapshot.touched} if snapshot.touched else {}),
        **({"unwritten": circumstances.unwritten} if circumstances.unwritten else {}),
        "inputs": None if circumstances.dated else msgspec.to_builtins(snapshot.state(public)),
    }

    files = {path: (json.dumps(receipt, ensure_ascii=False, indent=2) + "\n").encode()}
    notes = [Finding("capture", message, path, level="note") for message in _run_messages(receipt, attachments)]
    if count := sum(each.secrets for each in own):
        message = f"a secret was removed from {plural(count, 'place')} in the command and its output"
        if any(each.outcome is Outcome.DAMAGED for each in own):
            message += ", and the report in the output no longer reads as it did"
        notes.append(Finding("private", message, path, fix=_ALLOW, level="note"))
    for entry, copy in zip(entries, copies, strict=True):
        if entry["path"]:
            files[entry["path"]] = copy.content
        if copy.secrets or copy.names:
            fix = _ALLOW if copy.secrets else None
            notes.append(
                Finding("private", _removal(entry["name"], copy), entry["path"] or path, fix=fix, level="note")
            )
    if not (circumstances.dated or receipt["inputs"]):
        message = "git finds no repository here, so evicard cannot tell when this run is older than the code"
        notes.append(
            Finding(
                "capture", message, path, fix="name the files that it reads with --input, or give --dated", level="note"
            )
        )
    if receipt["inputs"] and (reason := msgspec.convert(receipt, RecordedCapture).why_not_repeatable):
        notes.append(Finding("rerun", reason, path, fix=KEEP_REPEATABLE, level="note"))
    if snapshot.edited and receipt["inputs"]:
        notes.append(_edited_meanwhile(path, [public(name) for name in snapshot.edited]))
    return Recording(files, notes, _status(result))


def _status(result: CommandResult) -> int:
    if result.exit is not None:
        return result.exit
    if result.timed_out:
        return _TIMED_OUT
    return _SIGNALLED + getattr(signal, result.signal or "", 0)


def _edited_meanwhile(path: str, names: list[str]) -> Finding:
    listed = ", ".join(names[:_EDITS_NAMED]) + (", ..." if len(names) > _EDITS_NAMED else "")
    message = f"the capture is outdated already, since its inputs changed while the command ran: {listed}"
    fix = "if the command writes them, pin or --attach them; if they were edited meanwhile, run `evicard rerun`"
    return Finding("outdated", message, path, fix=fix, level="note")


def _entry(folder: str, attachment: Attachment, copy: Redacted) -> dict[str, Any]:
    """A copy that would give other results than the file did is left out, so that no card shows them."""
    if not attachment.file_name or copy.outcome is Outcome.DAMAGED:
        return {"name": attachment.name, "path": None, "sha256": None, "size": None, "missing": True}
    return {
        "name": attachment.name,
        "path": f"{folder}/{attachment.file_name}",
        "sha256": sha256(copy.content).hexdigest(),
        "size": len(copy.content),
        "missing": False,
    }


def _removal(name: str, copy: Redacted) -> str:
    if copy.outcome is Outcome.EMPTIED:
        message = f"this binary file held a secret, so its copy holds only {REMOVED}"
    elif copy.outcome is Outcome.DAMAGED:
        message = "an attachment is recorded as missing, since it cannot be read without a private value that it holds"
    else:
        removed = []
        if copy.secrets:
            removed.append(f"a secret was removed from {plural(copy.secrets, 'place')}")
        if copy.names:
            removed.append(f"the home path, user or host name was removed from {plural(copy.names, 'place')}")
        message = f"in this copy, {' and '.join(removed)}"
    return f"{message}; {name} itself is as the run wrote it"


def _run_messages(receipt: dict[str, Any], attachments: list[Attachment]) -> Iterator[str]:
    if reason := why_stopped(receipt):
        yield str(reason)
    elif receipt["exit"]:
        yield f"the command exited with {receipt['exit']}"
    for attachment in attachments:
        if not attachment.file_name:
            yield f"the run did not write {attachment.name}, so it is recorded as missing"
    if "unwritten" in receipt:
        yield left_unwritten(receipt["unwritten"])
    if receipt["omitted"]:
        yield f"{receipt['omitted']:,} bytes in the middle of the output were left out"
