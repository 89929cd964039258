"""`capture`: runs a command, then writes its receipt, its attachments and their pins together or not at all.

The project is locked only for the writing, so captures run side by side, and a captured command may itself be evicard.
"""

import json
import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from evicard.base import limits
from evicard.base.files import Root, project_name
from evicard.base.findings import Finding, UsageError, excerpt
from evicard.base.report import Report
from evicard.base.writing import cannot_write, writing
from evicard.commands.pin import pin_of, private_notes, stage_pins, timestamp
from evicard.definitions.loading import load_settings
from evicard.pipeline.effects import effects
from evicard.pipeline.locate import Where, find_root
from evicard.privacy import Scanner
from evicard.privacy.scrubbing import Scrubber, personal_names, secrets_in_arguments, secrets_in_environment
from evicard.receipts import formats
from evicard.receipts.capture import process
from evicard.receipts.capture.attachments import Attachment, AttachmentWatcher
from evicard.receipts.capture.earlier import attachment_paths
from evicard.receipts.ignored import ignored_receipts
from evicard.receipts.pins import LOCK_FILE, Pins, read_lock

# Parts of at most 100 characters, joined by slashes. None ends in a dot or a space, which Windows would drop.
_NAME = re.compile(r"\w(?:[\w.+@= -]{0,98}[\w+-])?(?:/\w(?:[\w.+@= -]{0,98}[\w+-])?)*")


def capture(
    root: Where,
    name: str,
    argv: Sequence[Where],
    *,
    attach: Sequence[Where] = (),
    timeout: float | None = None,
    update: bool = False,
    dry_run: bool = False,
    echo: tuple[IO[bytes] | None, IO[bytes] | None] = (None, None),
) -> Report:
    """Runs `argv` in the folder `root`, and records it as `receipts/NAME.json`, whatever it returns.

    `attach` names files, folders or globs that the run writes. `echo` gets its stdout and stderr as they come.
    """
    project, start = find_root(root), Path(root).resolve()
    if isinstance(attach, str | os.PathLike):
        attach = [attach]
    patterns = [os.fspath(pattern) for pattern in attach]

    # All that can be refused is refused before the run, which may be long.
    _check_usage(argv, timeout)
    folder = _capture_folder(project, name)
    path = f"{folder}.json"
    scanner = Scanner(load_settings(project)[0].privacy)
    _files_to_replace(project, read_lock(project).pins, folder, update)
    for pattern in patterns:
        if (start / pattern).resolve().is_relative_to(project.path / folder):
            fix = "have the run write it elsewhere"
            raise UsageError("usage", f"attachments are copied to {folder}/", pattern, fix=fix)
    if dry_run:
        return Report(written=[path], pinned=[path])

    words = [os.fspath(word) for word in argv]
    secrets = [*secrets_in_environment(os.environ), *secrets_in_arguments(words)]
    with process.termination_as_interrupt():
        watcher = AttachmentWatcher(start, patterns)
        result = process.run(words, start, timeout, echo)
        attachments = watcher.written()
        record = _record(words, result, folder, attachments, Scrubber(secrets, personal_names()))
        receipt = (json.dumps(record, ensure_ascii=False, indent=2) + "\n").encode()
        copies = {f"{folder}/{each.file_name}": each.content for each in attachments if each.file_name}
        report = _write(project, folder, {path: receipt, **copies}, update)

    report.add(ignored_receipts(project, report.pinned))
    report.add(_run_notes(path, record))
    report.add(private_notes(scanner, path, receipt))
    for copy, content in copies.items():
        report.add(private_notes(scanner, copy, content))
        report.add(_attachment_notes(copy, content, secrets))
    return report


def _check_usage(argv: Sequence[Where], timeout: float | None) -> None:
    if isinstance(argv, str) or not argv:
        fix = "as in `evicard capture tests -- pytest -q`"
        raise UsageError("usage", "give the command as a list of words", fix=fix)
    if timeout is not None and not timeout > 0:
        raise UsageError("usage", "--timeout takes a number of seconds above zero")


def _capture_folder(project: Root, name: str) -> str:
    """`receipts/NAME`, which holds the attachments. Raises if the name is not valid, or cannot be written to."""
    stem = project_name(name).removeprefix("receipts/").removesuffix(".json")
    if not _NAME.fullmatch(stem):
        raise UsageError("usage", f"{excerpt(name)} cannot name a capture", fix="use letters, digits, - and _")
    folder = f"receipts/{stem}"
    try:
        place = Path(project.locate(f"{folder}/file")).parent
    except OSError as error:
        raise cannot_write(folder, error) from None
    # The folder is made later, so what must be writable is the nearest one that exists.
    existing = next(each for each in (place, *place.parents) if each.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise UsageError("write", f"cannot write: {existing.name} is not a writable folder", folder)
    return folder


def _files_to_replace(project: Root, pins: Pins, folder: str, update: bool) -> set[str]:
    """The files of the earlier capture of this name. Raises if the name is taken and may not be reused."""
    path = f"{folder}.json"
    for other in pins:
        if other != path and other.casefold() == path.casefold():
            message = f"on Windows and macOS this is the same file as {other}"
            raise UsageError("exists", message, path, fix="use another name")
    if not project.exists(path):
        if not update and (path in pins or project.entries(folder)):
            raise _name_taken(path if path in pins else folder)
        # The capture was deleted by hand, and the pins of its attachments would be left dangling.
        return {name for name in pins if name.rpartition("/")[0] == folder and not project.exists(name)}
    listed = None
    with suppress(OSError):
        listed = attachment_paths(project.read(path, limits.RECEIPT_BYTES))
    if listed is None:
        raise UsageError("exists", "a file that is not a capture has this name", path, fix="use another name")
    if not update:
        raise _name_taken(path)
    # Only files in the capture's own folder, so that an edited receipt cannot have another file deleted.
    return {path, *(name for name in listed if name.rpartition("/")[0] == folder)}


def _name_taken(path: str) -> UsageError:
    return UsageError("exists", "the name is taken", path, fix="use another name, or replace the capture with --update")


def _record(
    argv: list[str], result: process.CommandResult, folder: str, attachments: list[Attachment], scrub: Scrubber
) -> dict[str, Any]:
    """The receipt's content."""

    def clean(text: str) -> str:
        # An argument or a file name may hold bytes that are not UTF-8.
        return scrub(text).encode(errors="backslashreplace").decode()

    entries = []
    for name, file_name, content in attachments:
        entry: dict[str, Any] = {"name": clean(name), "path": None, "sha256": None, "size": None}
        if file_name:
            entry.update(path=f"{folder}/{file_name}", sha256=sha256(content).hexdigest(), size=len(content))
        entries.append(entry | {"missing": not file_name})
    return {
        "argv": [clean(word) for word in argv],
        "exit": result.exit,
        "signal": result.signal,
        "timed_out": result.timed_out,
        "started_at": timestamp(result.started_at),
        "finished_at": timestamp(result.finished_at),
        "seconds": round(result.seconds, 3),
        "attachments": entries,
        "stdout": scrub(result.stdout.text()),
        "stderr": scrub(result.stderr.text()),
        "omitted": result.stdout.omitted + result.stderr.omitted,
        "removals": scrub.removals,  # Last, when everything has been scrubbed.
    }


def _write(project: Root, folder: str, files: dict[str, bytes], update: bool) -> Report:
    with writing(project) as stage:
        old = read_lock(project).pins
        own = _files_to_replace(project, old, folder, update)  # Again, since the name may have been taken meanwhile.
        for name, content in files.items():
            # An identical file is what a capture leaves when it is killed before its receipt is in place.
            if name not in own and project.exists(name) and project.read(name, limits.RECEIPT_BYTES) != content:
                raise UsageError("exists", "a file that is not this capture's is in the way", name, fix="move it")
            stage.put(name, content, durable=True)
        removed = sorted(own - files.keys())
        new = {name: pin for name, pin in old.items() if name not in removed}
        new |= {name: pin_of(name, content) for name, content in files.items()}
        stage_pins(stage, new)
        stage.commit([name for name in removed if project.exists(name)], last=(LOCK_FILE,))
    report = Report(written=list(files), pinned=list(files), removed=removed)
    if update:
        report.add(effects(project, old, new))
    return report


def _attachment_notes(path: str, content: bytes, secrets: Sequence[str]) -> list[Finding]:
    """Points out a secret's value or the host name in an attachment. A later scan could not recognise them."""
    text, host = formats.decode(content, errors="replace"), platform.node()
    held = []
    if Scrubber(secrets, ())(text) != text:
        held.append("the value of a secret variable")
    if host not in ("", "localhost") and f'"{host}"' in text:
        held.append("this machine's host name")
    fix = "it is copied as it is: commit it only where that may be seen"
    return [Finding("private", f"the file holds {what}", path, fix=fix, level="note") for what in held]


def _run_notes(path: str, record: dict[str, Any]) -> list[Finding]:
    from evicard.reports.gathering import why_stopped

    messages = []
    if reason := why_stopped(record):
        messages.append(reason)
    elif record["exit"]:
        messages.append(f"the command exited with {record['exit']}")
    for entry in record["attachments"]:
        if entry["missing"]:
            messages.append(f"the run did not write {entry['name']}, so it is recorded as missing")
    if record["omitted"]:
        messages.append(f"{record['omitted']:,} bytes in the middle of the output were left out")
    return [Finding("capture", message, path, level="note") for message in messages]
