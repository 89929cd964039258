"""`rerun`: captures again with the recorded command, attachments and inputs."""

from collections.abc import Callable, Sequence

from evicard.base.files import Root, project_name
from evicard.base.findings import EvicardError, EvidenceError, Finding, UsageError, did_you_mean
from evicard.base.report import Report
from evicard.commands.capture import capture_request
from evicard.commands.running import Echo, request_of
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.outdated import outdated_captures
from evicard.receipts.capture.attempts import check_outside_chains
from evicard.receipts.capture.recorded import (
    RecordedCapture,
    decode,
    pinned_captures,
    possible_captures,
    sides_of_capture,
)
from evicard.receipts.pins import read_lock
from evicard.receipts.store import Store


def rerun(
    root: Where = ".",
    names: Sequence[str] = (),
    *,
    dry_run: bool = False,
    echo: Echo = (None, None),
    announce: Callable[[str, str], None] | None = None,
) -> Report:
    """Runs the named captures again, or each that is outdated, and replaces their receipts. This runs their commands.

    `announce` is called with a capture's name and its command before that runs. `echo` is as for `capture`.
    """
    project = find_root(root)
    names = [names] if isinstance(names, str) else names
    report = Report()

    def run(capture: RecordedCapture) -> None:
        request = request_of(project, capture)
        if announce:
            announce(capture.name, str(request))
        _merge(report, capture_request(project, request, update=True, next=False, dry_run=dry_run, echo=echo))

    if names:
        captures = {capture.path: capture for capture in (_named(project, name) for name in names)}
        for capture in captures.values():  # All that can be refused is refused before the first run.
            request_of(project, capture)
        for capture in captures.values():
            run(capture)
        return report

    refused: list[Finding] = []
    done: set[str] = set()
    unmerged = _unmerged(_store(project), refused)

    def due() -> list[RecordedCapture]:
        outdated = (one.capture for one in outdated_captures(project, store=_store(project)))
        return [capture for capture in (*unmerged, *outdated) if capture.path not in done]

    # One run may write what the next reads, so the question is asked again until nothing new is outdated.
    while waiting := due():
        for capture in producers_first(waiting):
            done.add(capture.path)
            try:
                run(capture)
            except UsageError as error:  # It must not keep the others from running.
                refused += error.at(capture.path).findings
    return report.add(refused)


def producers_first(captures: list[RecordedCapture]) -> list[RecordedCapture]:
    """Puts each capture after those that wrote one of its inputs, and otherwise keeps the order."""
    ordered, left = [], list(captures)
    while left:
        ready = (one for one in left if not any(other is not one and one.reads_output_of(other) for other in left))
        ordered.append(next(ready, left[0]))
        left.remove(ordered[-1])
    return ordered


def _store(project: Root) -> Store:
    """A merge may have left conflicts in the lock too, and the new capture settles them."""
    return Store(project, read_lock(project).pins)


def _named(project: Root, name: str) -> RecordedCapture:
    store = _store(project)
    given = project_name(name)
    folder = f"receipts/{given.removeprefix('receipts/').removesuffix('.json')}"
    path = f"{folder}.json"
    check_outside_chains(store, folder)
    if path not in store.pins and not project.exists(path):
        known = (capture.name for capture in pinned_captures(store))
        raise UsageError("usage", f"there is no capture '{name}'", fix=did_you_mean(given, known, "the captures"))
    if (capture := _trusted(store, path)) is None:
        raise UsageError("rerun", "the receipt is no capture, so it records no command", path)
    return capture


def _trusted(store: Store, path: str) -> RecordedCapture | None:
    """A command is taken only from a receipt that matches its pin, or from a merge whose two sides ran it alike."""
    try:
        return decode(path, store.verified(path))
    except EvidenceError:
        ours, *others = sides_of_capture(store.root, path)
        if ours and others and others[0] and request_of(store.root, ours) == request_of(store.root, others[0]):
            return ours
        raise


def _unmerged(store: Store, refused: list[Finding]) -> list[RecordedCapture]:
    """The captures with inputs that are in a merge conflict. Any other that differs from its pin is `refused`."""
    intact = {capture.path for capture in pinned_captures(store)}
    captures: list[RecordedCapture] = []
    for path in possible_captures(store):
        if path in intact or not any(side and side.inputs for side in sides_of_capture(store.root, path)):
            continue
        try:
            captures += filter(None, [_trusted(store, path)])
        except EvicardError as error:
            refused += error.at(path).findings
    return captures


def _merge(total: Report, part: Report) -> None:
    total.add([*part.findings, *part.notes])
    total.written += part.written
    total.removed += part.removed
    total.pinned += part.pinned
    total.failed |= part.failed
