"""`rerun`: captures again with the recorded command, attachments and inputs."""

from collections.abc import Callable, Sequence

from evicard.base.files import Root, project_name
from evicard.base.findings import Finding, UsageError, did_you_mean
from evicard.base.report import Report
from evicard.commands.capture import capture_request
from evicard.commands.running import Echo, request_of
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.outdated import outdated_captures
from evicard.receipts.capture.recorded import RecordedCapture, decode, pinned_captures
from evicard.receipts.pins import read_pins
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
    # One run may write what the next reads, so the question is asked again until nothing new is outdated.
    while waiting := [one.capture for one in outdated_captures(project) if one.capture.path not in done]:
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


def _named(project: Root, name: str) -> RecordedCapture:
    store = Store(project, read_pins(project))
    given = project_name(name)
    path = f"receipts/{given.removeprefix('receipts/').removesuffix('.json')}.json"
    if path not in store.pins and not project.exists(path):
        known = (capture.name for capture in pinned_captures(store))
        raise UsageError("usage", f"there is no capture '{name}'", fix=did_you_mean(given, known, "the captures"))
    # A command is taken only from a receipt that matches its pin.
    if (capture := decode(path, store.verified(path))) is None:
        raise UsageError("rerun", "the receipt is no capture, so it records no command", path)
    return capture


def _merge(total: Report, part: Report) -> None:
    total.add([*part.findings, *part.notes])
    total.written += part.written
    total.removed += part.removed
    total.pinned += part.pinned
    total.failed |= part.failed
