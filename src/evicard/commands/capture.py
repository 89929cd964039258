"""`capture`: runs a command, then writes its receipt, its attachments and their pins together or not at all.

The project is locked only for the writing, so captures run side by side, and a captured command may itself be evicard.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root, project_name
from evicard.base.findings import EvidenceError, Finding, UsageError, excerpt
from evicard.base.report import Report
from evicard.base.writing import cannot_write, writing
from evicard.commands.attempts import as_next_attempt, expected_attempt
from evicard.commands.pin import pin_of, private_notes, stage_pins
from evicard.commands.recording import Recording
from evicard.commands.running import Echo, Request, check_inputs, input_pattern, run_and_record
from evicard.definitions.loading import load_settings
from evicard.pipeline.effects import effects
from evicard.pipeline.locate import Where, find_root
from evicard.privacy import Scanner
from evicard.receipts.capture import process
from evicard.receipts.capture.attempts import check_outside_chains
from evicard.receipts.capture.earlier import attachment_paths
from evicard.receipts.capture.recorded import WrittenInPlace, decode
from evicard.receipts.capture.replaced import keep_replaced
from evicard.receipts.ignored import ignored_receipts
from evicard.receipts.pins import LOCK_FILE, Pins, read_lock
from evicard.receipts.store import Store, shell_word

# Parts of at most 100 characters, joined by slashes. None ends in a dot or a space, which Windows would drop.
_NAME = re.compile(r"\w(?:[\w.+@= -]{0,98}[\w+-])?(?:/\w(?:[\w.+@= -]{0,98}[\w+-])?)*")


def capture(
    root: Where,
    name: str,
    argv: Sequence[Where],
    *,
    attach: Sequence[Where] = (),
    inputs: Sequence[Where] = (),
    dated: bool = False,
    timeout: float | None = None,
    update: bool = False,
    next: bool = False,
    dry_run: bool = False,
    echo: Echo = (None, None),
) -> Report:
    """Runs `argv` in the folder `root`, and records it as `receipts/NAME.json`, whatever it returns.

    `attach` names files, folders or globs that the run writes, and `inputs` those that it reads: by default, the
    repository's files. A `dated` capture has none. `echo` gets the command's stdout and stderr as they come.
    With `next`, the run is the next attempt in the folder `receipts/NAME/`.
    """
    project, start = find_root(root), Path(root).resolve()
    _check_usage(argv, timeout)
    if (dated or next) and inputs:
        raise UsageError("usage", "--next and --dated record no inputs", fix="leave out --input")
    request = Request(
        path=f"{_capture_folder(project, name)}.json",
        argv=[os.fspath(word) for word in argv],
        start=start,
        attach=_patterns(attach),
        inputs=[input_pattern(project, start, pattern) for pattern in _patterns(inputs)],
        dated=dated or next,
        timeout=timeout,
    )
    check_inputs(project, request)
    return capture_request(project, request, update=update, next=next, dry_run=dry_run, echo=echo)


def capture_request(project: Root, request: Request, *, update: bool, next: bool, dry_run: bool, echo: Echo) -> Report:
    # All that can be refused is refused before the run, which may be long.
    path, folder = request.path, request.folder
    scanner = Scanner(load_settings(project)[0].privacy)
    if next:
        path = expected_attempt(project, folder, update=update, dry_run=dry_run)
    else:
        _files_to_replace(project, read_lock(project).pins, folder, update)
    for pattern in request.attach:
        if (request.start / pattern).resolve().is_relative_to(project.path / folder):
            fix = "have the run write it elsewhere"
            raise UsageError("usage", f"an attachment cannot be in {folder}/, where its copy goes", pattern, fix=fix)
    if dry_run:
        return Report(written=[path], pinned=[path])

    with process.termination_as_interrupt():
        recording = run_and_record(project, request, echo)
        report, recording = _write(project, folder, recording, update, next)

    if recording.status:
        report.failed[report.pinned[0]] = recording.status
    report.add(ignored_receipts(project, report.pinned))
    report.add(recording.notes)
    report.add(_rewritten_receipts(project, report.pinned[0], recording))
    for written, content in recording.files.items():
        report.add(private_notes(scanner, written, content))
    return report


def _rewritten_receipts(project: Root, path: str, recording: Recording) -> Iterator[Finding]:
    """A note for each pinned file that the command changed. Only `pin --update` moves such a pin."""
    capture = decode(path, recording.files[path])
    if not (capture and capture.wrote):
        return
    store = Store(project, read_lock(project).pins)
    for name in WrittenInPlace(store.pins, [capture]).by(capture):
        try:
            store.verified(name)
        except EvidenceError:
            fix = f"run `evicard pin --update {shell_word(name)}`"
            yield Finding("pin-mismatch", "the command rewrote this pinned receipt", name, fix=fix, level="note")


def _patterns(given: Sequence[Where] | Where) -> list[str]:
    listed = [given] if isinstance(given, str | os.PathLike) else given
    return list(dict.fromkeys(os.fspath(pattern) for pattern in listed))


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
    for typed in (each.as_posix() for each in Path(folder, "file").parents):
        # Windows and macOS would write into the folder that exists, and the pin would then fail on Linux.
        if (on_disk := project.spelling(typed)) != typed:
            message = f"this differs only in letter case from {on_disk}"
            raise UsageError("exists", message, typed, fix="spell it as it is on disk, or use another name")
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
    check_outside_chains(Store(project, pins), folder)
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
    return UsageError(
        "exists",
        "a capture of this name exists already",
        path,
        fix="use another name, or replace the capture with --update",
    )


def _write(project: Root, folder: str, recording: Recording, update: bool, next: bool) -> tuple[Report, Recording]:
    with writing(project) as stage:
        old = read_lock(project).pins
        own: set[str] = set()
        if next:
            folder, recording = as_next_attempt(project, old, folder, recording)
        else:
            own = _files_to_replace(project, old, folder, update)  # Again: the name may have been taken meanwhile.
        files = recording.files
        for name, content in files.items():
            # An identical file is what a capture leaves when it is killed before its receipt is in place.
            if name not in own and project.exists(name) and project.read(name, limits.RECEIPT_BYTES) != content:
                raise UsageError("exists", "a file that is not this capture's is in the way", name, fix="move it")
            stage.put(name, content, durable=True)
        kept = keep_replaced(project, stage, f"{folder}.json", own, files)
        removed = sorted(own - files.keys())
        new = {name: pin for name, pin in old.items() if name not in removed}
        new |= {name: pin_of(name, content) for name, content in files.items()}
        stage_pins(stage, new)
        stage.commit([name for name in removed if project.exists(name)], last=(LOCK_FILE,))
    report = Report(written=list(files), pinned=list(files), removed=removed, notes=kept)
    if update:
        report.add(effects(project, old, new))
    return report, recording
