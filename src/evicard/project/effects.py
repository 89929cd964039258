"""What a change of pins does to the values, cards and sentences that are published now: old beside new."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from evicard.base.files import Root
from evicard.base.findings import EvicardError, Finding
from evicard.evidence import statement
from evicard.evidence.summary import Summary
from evicard.project.inputs import Job, list_jobs, load_inputs
from evicard.project.making import Maker, evidence_path
from evicard.project.outputs import stored
from evicard.project.posting import filled_posts
from evicard.project.report import as_notes
from evicard.project.staleness import changes
from evicard.receipts.pins import Pins

RULE = "change"


def effects(root: Root, old: Pins, new: Pins) -> list[Finding]:
    """All are notes: a pin records what the bytes are, even when no card can be built from them."""
    if not (touched := {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}):
        return []
    try:
        return as_notes(_effects(root, old, new, touched))
    except EvicardError as error:
        return as_notes(_stops(error, "the effect cannot be shown"))


def _stops(error: EvicardError, what: str) -> Iterator[Finding]:
    return (replace(finding, message=f"{what}: {finding.message}") for finding in error.findings)


def _effects(root: Root, old: Pins, new: Pins, touched: set[str]) -> Iterator[Finding]:
    inputs = load_inputs(root)
    before, after = (Maker(replace(inputs, pins=pins)) for pins in (old | new, new))
    summaries: dict[str, Summary] = {}
    # A capture's attachments lie in the folder of its name.
    touched |= {f"{folder}.json" for path in touched for folder in PurePosixPath(path).parents}
    for job in list_jobs(inputs, before.store.tree):
        if not touched.isdisjoint(before.readers[job.definition].paths(job)):
            yield from _card(after, job, summaries)
    for post in filled_posts(root, inputs.settings, summaries, [], only=summaries):
        yield from (replace(finding, rule=RULE, fix=None) for finding in post.filled.stale)


def _card(maker: Maker, job: Job, summaries: dict[str, Summary]) -> Iterator[Finding]:
    path = evidence_path(job.name)
    content = stored(maker.inputs.root, path)
    if job.each and job.each not in maker.store.pins and not maker.inputs.root.exists(job.each):
        yield Finding(RULE, f"the card {job.name} goes, with its receipt", path)
        return
    try:
        made = maker.state(job)
    except EvicardError as error:
        yield from _stops(error, f"the card {job.name} will not build")
        return
    summaries[job.name] = made.summary()
    if content is None:
        yield Finding(RULE, f"the card {job.name} is new", path)
        return
    card = f"cards/{job.name}.svg" if made.variants else path
    found = list(changes(statement.decode(content, path), made.statement, card, RULE, None))
    yield from found or [Finding(RULE, "no value changes, only the hashes that are cited", card)]
