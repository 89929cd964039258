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
from evicard.base.findings import EvidenceError, Finding, UsageError, excerpt
from evicard.base.report import Report
from evicard.base.writing import cannot_write, writing
from evicard.commands.pin import pin_of, private_notes, stage_pins
from evicard.definitions.loading import load_settings
from evicard.pipeline.effects import effects
from evicard.pipeline.locate import Where, find_root
from evicard.privacy import Scanner
from evicard.privacy.scrubbing import Scrubber, given_secrets, personal_names
from evicard.receipts import formats
from evicard.receipts.capture import process
from evicard.receipts.capture.attachments import Attachment, Watch
from evicard.receipts.capture.record import is_capture
from evicard.receipts.pins import LOCK_FILE, Pins, read_pins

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
    wanted = [os.fspath(path) for path in ([attach] if isinstance(attach, str | os.PathLike) else attach)]
    folder = _checked(project, name, argv, timeout)
    path, words = f"{folder}.json", [os.fspath(word) for word in argv]
    scanner = Scanner(load_settings(project)[0].privacy)
    _replaceable(project, read_pins(project), folder, update)
    if inside := next(
        (given for given in wanted if (start / given).resolve().is_relative_to(project.path / folder)), None
    ):
        raise UsageError("usage", f"attachments are copied to {folder}/", inside, fix="have the run write it elsewhere")
    if dry_run:
        return Report(written=[path], pinned=[path])
    with process.stops_interrupt():
        watch = Watch(start, wanted)
        outcome = process.run(words, start, timeout, echo)
        attachments = watch.written()
        secrets = {**os.environ, **given_secrets(words)}
        record = _record(words, outcome, folder, attachments, Scrubber(secrets, personal_names()))
        files = {f"{folder}/{each.leaf}": each.content for each in attachments if each.leaf}
        files = {path: (json.dumps(record, ensure_ascii=False, indent=2) + "\n").encode(), **files}
        report = _write(project, folder, files, update)
    report.add(_notes(path, record))
    for written, content in files.items():
        report.add(private_notes(scanner, written, content))
        report.add(_kept_notes(written, content, secrets) if written != path else ())
    return report


def _checked(project: Root, name: str, argv: Sequence[Where], timeout: float | None) -> str:
    """The folder of the attachments. All that can be refused is refused before the run, which may be long."""
    if isinstance(argv, str) or not argv:
        raise UsageError(
            "usage", "give the command as a list of words", fix="as in `evicard capture tests -- pytest -q`"
        )
    if timeout is not None and not timeout > 0:
        raise UsageError("usage", "--timeout takes a number of seconds above zero")
    stem = project_name(name).removeprefix("receipts/").removesuffix(".json")
    if not _NAME.fullmatch(stem):
        raise UsageError("usage", f"{excerpt(name)} cannot name a capture", fix="use letters, digits, - and _")
    folder = f"receipts/{stem}"
    try:
        place = Path(project.locate(f"{folder}/file")).parent
    except OSError as error:
        raise cannot_write(folder, error) from None
    existing = next(each for each in (place, *place.parents) if each.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise UsageError("write", f"cannot write: {existing.name} is not a writable folder", folder)
    return folder


def _replaceable(project: Root, pins: Pins, folder: str, update: bool) -> set[str]:
    """The files of the capture that is to be replaced. Raises if there is one that may not be."""
    path = f"{folder}.json"
    if twin := next((other for other in pins if other != path and other.casefold() == path.casefold()), None):
        raise UsageError(
            "exists", f"on Windows and macOS this is the same file as {twin}", path, fix="use another name"
        )
    if not project.exists(path):
        if not update and (path in pins or project.entries(folder)):
            raise _exists(path if path in pins else folder)
        return {name for name in pins if name.rpartition("/")[0] == folder and not project.exists(name)}
    data = None
    with suppress(OSError, EvidenceError):
        data = formats.parse(project.read(path, limits.RECEIPT_BYTES), "json")
    if not is_capture(data) or not isinstance(data["attachments"], list):
        raise UsageError("exists", "a file that is not a capture has this name", path, fix="use another name")
    if not update:
        raise _exists(path)
    listed = (entry.get("path") for entry in data["attachments"] if isinstance(entry, dict))
    return {path, *(name for name in listed if isinstance(name, str) and name.rpartition("/")[0] == folder)}


def _exists(path: str) -> UsageError:
    return UsageError("exists", "the name is taken", path, fix="use another name, or replace the capture with --update")


def _record(
    argv: list[str], outcome: process.Outcome, folder: str, attachments: list[Attachment], scrub: Scrubber
) -> dict[str, Any]:
    def clean(text: str) -> str:
        return scrub(text).encode(errors="backslashreplace").decode()

    entries = [
        {
            "name": clean(name),
            "path": leaf and f"{folder}/{leaf}",
            "sha256": leaf and sha256(content).hexdigest(),
            "size": len(content) if leaf else None,
            "missing": not leaf,
        }
        for name, leaf, content in attachments
    ]
    return {
        "argv": [clean(word) for word in argv],
        "exit": outcome.exit,
        "signal": outcome.signal,
        "timed_out": outcome.timed_out,
        "started_at": outcome.started_at.isoformat(timespec="seconds").replace("+00:00", "Z"),
        "finished_at": outcome.finished_at.isoformat(timespec="seconds").replace("+00:00", "Z"),
        "seconds": round(outcome.seconds, 3),
        "attachments": entries,
        "stdout": scrub(outcome.stdout.text()),
        "stderr": scrub(outcome.stderr.text()),
        "omitted": outcome.stdout.omitted + outcome.stderr.omitted,
        "removals": scrub.removals,
    }


def _write(project: Root, folder: str, files: dict[str, bytes], update: bool) -> Report:
    with writing(project) as stage:
        old = read_pins(project)
        own = _replaceable(project, old, folder, update)  # Again, since the name may have been taken meanwhile.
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
    return report.add(effects(project, old, new) if update else ())


def _kept_notes(path: str, content: bytes, secrets: dict[str, str]) -> list[Finding]:
    """An attachment is not altered, and these two have no shape by which a later scan could find them."""
    text, host = formats.decode(content, errors="replace"), platform.node()
    held = {
        "the value of a secret variable": Scrubber(secrets, ())(text) != text,
        "this machine's host name": host not in ("", "localhost") and f'"{host}"' in text,
    }
    fix = "it is copied as it is: commit it only where that may be seen"
    return [
        Finding("private", f"the file holds {what}", path, None, fix, level="note") for what, so in held.items() if so
    ]


def _notes(path: str, record: dict[str, Any]) -> list[Finding]:
    from evicard.reports.gathering import why_stopped

    lost = [entry["name"] for entry in record["attachments"] if entry["missing"]]
    messages = [
        why_stopped(record) or (record["exit"] and f"the command exited with {record['exit']}"),
        *(f"the run did not write {name}, so it is recorded as missing" for name in lost),
        record["omitted"] and f"{record['omitted']:,} bytes in the middle of the output were left out",
    ]
    return [Finding("capture", message, path, level="note") for message in messages if message]
