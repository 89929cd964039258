"""The runs of `check --rerun`. They execute the project's commands, and record nothing."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from evicard.base.findings import EvicardError, EvidenceError, Finding
from evicard.base.text import plural
from evicard.commands.rerun import producers_first
from evicard.commands.running import Echo, request_of, run_and_record
from evicard.pipeline.outdated import outdated_captures
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.rerun import RULE, differences
from evicard.receipts.capture.attachments import AttachmentWatcher
from evicard.receipts.capture.backup import Backup, restoring
from evicard.receipts.capture.inputs.state import from_lines
from evicard.receipts.capture.process import termination_as_interrupt
from evicard.receipts.capture.recorded import RecordedCapture, decode, left_unwritten, pinned_captures
from evicard.receipts.pins import read_lock
from evicard.receipts.store import Store, shell_word

Announce = Callable[[str, str], None]
"""Called with a capture's name and its command, before that runs."""
_LONG_AGO = 400_000_000
"""A time in 1982, which every file system and archive can hold."""


def try_outdated(built: ProjectBuild, echo: Echo, announce: Announce | None) -> list[Finding]:
    """Runs each outdated capture, and says what `built` would publish otherwise.

    For a whole project, one that no card reads is run too: its command may write a receipt that a card does read.
    """
    if built.result.errors:
        return [Finding(RULE, "no command was run, since not every card builds", level="note")]
    trial = _Trial(built, echo, announce)
    if not (waiting := trial.waiting()):
        return []
    with termination_as_interrupt(), restoring() as backup:
        backup.keep(map(trial.place_of, built.builder.store.pins))
        # One run may write what the next reads, so the files are put back only after the last.
        while waiting:
            for capture in producers_first(waiting):
                trial.run(capture, backup)
            waiting = trial.waiting()
        trial.take_rewritten_receipts(backup)
    findings = [*trial.findings, *trial.unreachable()]
    if trial.ran:
        findings += differences(built, trial.files, trial.ran)
    if findings:
        message = "the recorded run saw a file that git did not track, and that is missing here or has changed"
        fix = "if `git status` lists it where the run was made, commit it"
        findings += (Finding(RULE, message, path, fix=fix, level="note") for path in trial.in_doubt)
    else:
        message = f"{plural(len(trial.ran), 'outdated capture')} ran again, and what is published still holds"
        findings.append(Finding(RULE, message, level="note"))
    return findings


class _Trial:
    def __init__(self, built: ProjectBuild, echo: Echo, announce: Announce | None) -> None:
        self._root, self._settings, self._store = built.root, built.settings, built.builder.store
        self._echo, self._announce = echo, announce
        self._cited = set(built.result.receipts) if built.names else None
        self._tried: set[str] = set()
        self._results: dict[str, list[str]] = {}
        """The pinned files that each capture's command writes in place."""
        self.ran: list[str] = []
        self.files: dict[str, bytes | None] = {}
        """The receipts as the new runs would leave them. None for one that would go."""
        self.findings: list[Finding] = []
        self.in_doubt: dict[str, None] = {}
        """The captures that ran only because a file differs that is not among their inputs."""

    def place_of(self, receipt: str) -> Path:
        return Path(self._root.locate(receipt))

    def waiting(self) -> list[RecordedCapture]:
        outdated = outdated_captures(self._root, self._settings, self._store, in_doubt_too=True)
        self.in_doubt.update(dict.fromkeys(one.capture.path for one in outdated if one.is_in_doubt))
        for one in outdated:
            self._results[one.capture.path] = [path for path in one.receipts if path not in one.capture.files]
        wanted = (one for one in outdated if self._cited is None or not self._cited.isdisjoint(one.receipts))
        return [one.capture for one in wanted if one.capture.path not in self._tried]

    def run(self, capture: RecordedCapture, backup: Backup) -> None:
        self._tried.add(capture.path)
        try:
            request = request_of(self._root, capture)
            watcher = AttachmentWatcher(request.start, request.attach)
            backup.keep(watcher.files())
            # A clone's files are all of one age, so `make` would take the committed results to be up to date.
            for path in self._results[capture.path]:
                with suppress(OSError):
                    os.utime(self.place_of(path), (_LONG_AGO, _LONG_AGO))
            if self._announce:
                self._announce(capture.name, str(request))
            try:
                recording = run_and_record(self._root, request, self._echo)
            finally:
                backup.note_created(watcher.files())
        except EvicardError as error:  # It must not keep the others from running.
            self.findings += error.at(capture.path).findings
            return
        self.ran.append(capture.name)
        if (new := decode(capture.path, recording.files[capture.path])) and new.unwritten:
            fix = "mend the command, or set up what it needs; its output is above"
            self.findings.append(Finding(RULE, left_unwritten(new.unwritten), capture.path, fix=fix))
        self.files |= dict.fromkeys(capture.files) | recording.files

    def take_rewritten_receipts(self, backup: Backup) -> None:
        """A command may write a pinned file in place. That is a result of the run too."""
        # Whoever pinned a file while the commands ran meant it to stay.
        current = Store(self._root, read_lock(self._root).pins)
        for path, pin in self._store.pins.items():
            if not backup.is_touched(self.place_of(path)):
                continue
            if current.pins.get(path) != pin:
                backup.release(self.place_of(path))
            elif path not in self.files:
                self.files[path] = None
                with suppress(EvidenceError):
                    self.files[path] = current.unverified(path)

    def unreachable(self) -> Iterator[Finding]:
        """A command that reads another capture's own files finds the recorded ones, whatever the new run gave."""
        captures = list(pinned_captures(self._store))
        copies = {path for capture in captures for path in capture.files} & self.files.keys()
        for capture in captures:
            if not (capture.inputs and capture.inputs.named):
                continue
            for path in sorted(copies & from_lines(capture.inputs.files or ()).keys()):
                if self.files[path] != self._store.verified(path):
                    message = f"the capture reads {path}, which a new run would change, and so cannot be checked"
                    fix = f"run `evicard rerun`, or have {shell_word(capture.name)} read the file that the run writes"
                    yield Finding(RULE, message, capture.path, fix=fix)
