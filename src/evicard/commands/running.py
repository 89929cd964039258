"""One run of a command, from the state of its inputs to the files of its capture. Nothing is written here."""

import os
import posixpath
import shlex
from pathlib import Path
from typing import IO, TypeAlias

from msgspec import Struct

from evicard.base.files import Root, project_name
from evicard.base.findings import UsageError
from evicard.commands.recording import KEEP_REPEATABLE, Circumstances, Recording, public_name, record, scrubber_for
from evicard.definitions.loading import load_settings
from evicard.pipeline.outdated import own_files
from evicard.privacy import Scanner
from evicard.receipts.capture import process
from evicard.receipts.capture.attachments import AttachmentWatcher
from evicard.receipts.capture.inputs.selection import OwnFiles, named_inputs, split_glob
from evicard.receipts.capture.inputs.snapshot import Snapshot, current_tree, levels_up
from evicard.receipts.capture.recorded import RecordedCapture, WrittenInPlace, pinned_captures, sides_of_capture
from evicard.receipts.capture.turns import taking_turns
from evicard.receipts.pins import LOCK_FILE, read_lock
from evicard.receipts.store import Store, shell_word

Echo: TypeAlias = tuple[IO[bytes] | None, IO[bytes] | None]
"""The streams that get a command's stdout and stderr as they come."""


class Request(Struct, kw_only=True):
    """What to run, and what to record of it."""

    path: str
    """Of the receipt."""
    argv: list[str]
    start: Path
    """The folder in which the command runs."""
    attach: list[str] = []
    """Paths and globs, from `start`."""
    inputs: list[str] = []
    """Paths and globs, from the project's folder. With none, the inputs are the repository's files."""
    dated: bool = False
    timeout: float | None = None

    @property
    def folder(self) -> str:
        """`receipts/NAME`, which holds the attachments."""
        return self.path.removesuffix(".json")

    def __str__(self) -> str:
        """The command as a shell takes it. People read it to decide whether to run it, so nothing in it is hidden."""
        return " ".join(map(_shell_spelling, self.argv))


def _shell_spelling(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    escaped = ("\\'" if character == "'" else repr(character)[1:-1] for character in word)
    return f"$'{''.join(escaped)}'"


def request_of(project: Root, capture: RecordedCapture) -> Request:
    """How to make a capture again. Raises `UsageError` if its record does not tell."""
    by_hand = f"give it again: `evicard capture {shell_word(capture.name)} --update -- COMMAND...`, with its options"
    if reason := capture.why_not_repeatable:
        raise UsageError("rerun", reason, capture.path, fix=f"{by_hand}; {KEEP_REPEATABLE}")
    start = Path(os.path.realpath(project.path / capture.folder))
    if not (start.is_relative_to(project.path) and start.is_dir()):
        message = f"the capture cannot be run again: the project has no folder {capture.folder}"
        raise UsageError("rerun", message, capture.path, fix=by_hand)
    if not capture.argv:
        raise UsageError("rerun", "the capture cannot be run again: it records no command", capture.path, fix=by_hand)
    request = Request(
        path=capture.path,
        argv=capture.argv,
        start=start,
        attach=capture.attach_patterns,
        inputs=capture.named_inputs,
        dated=capture.dated,
        timeout=capture.timeout,
    )
    check_inputs(project, request)
    return request


def input_pattern(project: Root, start: Path, given: str) -> str:
    """A path or glob of `--input`, as seen from the project's folder."""
    absolute = Path(os.path.abspath(start / given.replace("\\", "/")))
    if not absolute.is_relative_to(project.path) and os.path.isabs(given):
        absolute = absolute.parent.resolve() / absolute.name
    try:
        return project_name(os.path.relpath(absolute, project.path)) or "."
    except ValueError:  # On another drive.
        raise _outside(given) from None


def check_inputs(project: Root, request: Request) -> None:
    """Refuses a named input that could never outdate the capture, or always would."""
    if not request.inputs:
        return
    tree = current_tree(project, levels_up(request.inputs))
    scrubber = scrubber_for(Scanner(load_settings(project)[0].privacy), request.argv)
    for pattern in request.inputs:
        # Recorded without that part, the pattern would match nothing, and no new file would ever be seen.
        if (public := public_name(scrubber, pattern)) != pattern:
            fix = "write * in place of that part, or name a folder above it"
            raise UsageError("private", "this input cannot be recorded, since its name is private", public, fix=fix)
        if tree.from_top(split_glob(pattern)[0]) is None:
            raise _outside(pattern)
        found = named_inputs(tree, [pattern], OwnFiles()).counted
        if not found:
            fix = "give --input a file, a folder or a glob that exists before the command runs"
            raise UsageError("usage", "no file matches this input", pattern, fix=fix)
        if {LOCK_FILE, request.path} & found or any(posixpath.dirname(name) == request.folder for name in found):
            fix = "name only what the command reads"
            raise UsageError("usage", "this input holds a file that the capture itself writes", pattern, fix=fix)


def _outside(pattern: str) -> UsageError:
    fix = "name a file in it that changes with the input, such as a list of checksums"
    return UsageError("usage", "the input is, or links to, a place outside the repository", pattern, fix=fix)


def run_and_record(project: Root, request: Request, echo: Echo) -> Recording:
    """No receipt and no pin is written, though the command itself writes whatever it writes."""
    with process.termination_as_interrupt(), taking_turns(request.start, request.attach, echo[1]) as variables:
        settings = load_settings(project)[0]
        store = Store(project, read_lock(project).pins)
        tree = current_tree(project, levels_up(request.inputs))
        captures = list(pinned_captures(store)) if tree.has_git else []
        previous = sides_of_capture(project, request.path)[0]
        own = own_files(tree, settings, store, captures)
        snapshot = Snapshot(tree, request.inputs, own, previous.wrote if previous else ())
        watcher = AttachmentWatcher(request.start, request.attach)
        in_place = WrittenInPlace(store.pins, [*captures, previous]).by(previous) if previous else []
        results = AttachmentWatcher(project.path, in_place)
        result = process.run(request.argv, request.start, request.timeout, echo, variables)
        circumstances = Circumstances(
            folder=request.start.relative_to(project.path).as_posix(),
            attach=[_portable(pattern, request.start, tree.top.path) for pattern in request.attach],
            timeout=request.timeout,
            dated=request.dated,
            snapshot=snapshot,
            # After a success, such a file is up to date, as `make` leaves it.
            unwritten={path: store.pins[path].sha256 for path in results.untouched() if result.exit != 0},
            env_folders=[one for one in (request.start, *request.start.parents) if one.is_relative_to(tree.top.path)],
        )
        return record(request.folder, request.argv, result, watcher, Scanner(settings.privacy), circumstances)


def _portable(pattern: str, start: Path, top: Path) -> str:
    """An absolute path into the repository would not hold in a clone."""
    if os.path.isabs(pattern) and Path(pattern).is_relative_to(top):
        pattern = os.path.relpath(pattern, start)
    return pattern.replace(os.sep, "/")
