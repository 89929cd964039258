"""What the last build made each card from, so that the next makes only the cards that would come out differently.

A card is passed over only if all that it reads is unchanged, its receipts still match their pins, and its files on disk
are the bytes that were linted and written. Anything else is a miss, and the card is built as if there were no memo. So
a memo can save time, but can change no result and hide no error.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import msgspec
from msgspec import Struct

from evicard.base import user_cache
from evicard.base.findings import EvicardError
from evicard.base.user_cache import fingerprint
from evicard.evidence.summary import Summary
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.inputs import Inputs, load_fonts
from evicard.pipeline.jobs import Job
from evicard.pipeline.outputs import stored

FEWEST_CARDS = 20
FEWEST_RECEIPT_BYTES = 2**20
"""Below both, building everything costs little more than opening a memo."""


class Entry(Struct, array_like=True, gc=False):
    """How one card was made."""

    receipts: list[str]
    """All that it read, attachments included."""
    schemas: list[str]
    outputs: list[str]
    inputs_key: bytes
    outputs_key: bytes
    summary: bytes
    """Encoded, so that only the process that needs it decodes it. Empty in a project with no posts."""


class Memo(Struct):
    project_key: bytes
    """Covers what all cards read."""
    entries: dict[str, Entry]
    """By the name of the card."""


_SUMMARY = msgspec.msgpack.Decoder(Summary)


def load_memo(builder: CardBuilder, jobs: Sequence[Job], *, summaries: bool) -> Memo | None:
    """The project's memo, which may be empty. None if this build should neither use nor leave one."""
    inputs = builder.inputs
    try:
        if len(jobs) < FEWEST_CARDS and _receipt_bytes(builder, jobs) < FEWEST_RECEIPT_BYTES:
            return None
        fonts = [font.content for font in load_fonts(inputs.settings, builder.store)]
    except EvicardError:
        return None  # The build reports it.
    project_key = fingerprint([inputs.settings, inputs.templates, fonts, summaries])
    memo = user_cache.load(inputs.root, Memo)
    return memo if memo and memo.project_key == project_key else Memo(project_key, {})


def save_memo(inputs: Inputs, memo: Memo, made: dict[str, Entry], cards: Iterable[str] | None) -> None:
    """Adds the entries that a build `made`. `cards` are all that the project has, if the build was of all."""
    entries = memo.entries | made
    if cards is not None:
        entries = {name: entries[name] for name in cards}
    if made or len(entries) != len(memo.entries):
        user_cache.save(inputs.root, Memo(memo.project_key, entries))


def _receipt_bytes(builder: CardBuilder, jobs: Sequence[Job]) -> int:
    """The size of the receipts that these cards name."""
    pins = builder.inputs.pins
    paths = {path for job in jobs for path in builder.evaluators[job.definition].paths(job)}
    return sum(pins[path].size for path in paths if path in pins)


def summary_in(entry: Entry) -> Summary:
    return _SUMMARY.decode(entry.summary)


class MemoKeeper:
    """Makes the entries of a memo, and tells which still hold."""

    def __init__(self, builder: CardBuilder, memo: Memo) -> None:
        self._builder, self._entries = builder, memo.entries
        self._root, self._pins = builder.inputs.root, builder.inputs.pins
        # Many cards share these.
        self._verify = cache(self._verify_receipt)
        self._schema_text = cache(self._root.read_text)

    def entry_for(self, job: Job, built: BuiltCard, summary: Summary | None) -> Entry:
        receipts = [subject.name for subject in built.statement.subject]
        schemas = self._builder.evaluators[job.definition].schema_texts()
        return Entry(
            receipts=receipts,
            schemas=list(schemas),
            outputs=list(built.files),
            inputs_key=self._inputs_key(job, receipts, list(schemas.values())),
            outputs_key=fingerprint(list(built.files.values())),
            summary=msgspec.msgpack.encode(summary) if summary else b"",
        )

    def recall(self, job: Job) -> Entry | None:
        """The card's entry, if building the card would give just the files that are on disk."""
        if (entry := self._entries.get(job.name)) is None:
            return None
        try:
            return entry if self._holds(job, entry) else None
        except EvicardError:
            return None  # Building the card reports it, in its place among the other findings.

    def _holds(self, job: Job, entry: Entry) -> bool:
        schemas = [self._schema_text(path) for path in entry.schemas]
        if self._inputs_key(job, entry.receipts, schemas) != entry.inputs_key:
            return False
        # A glob may match more than it did, as when a chain has a new attempt.
        if not set(entry.receipts).issuperset(self._builder.evaluators[job.definition].paths(job)):
            return False
        if fingerprint([stored(self._root, path) for path in entry.outputs]) != entry.outputs_key:
            return False
        for path in entry.receipts:
            self._verify(path)
        return True

    def _inputs_key(self, job: Job, receipts: list[str], schemas: list[str]) -> bytes:
        """A whole pin counts, since its time may be the card's point in time."""
        definition = self._builder.inputs.definitions[job.definition]
        pins = [self._pins.get(path) for path in receipts]
        return fingerprint([job, definition.path, definition.source, pins, schemas])

    def _verify_receipt(self, path: str) -> None:
        self._builder.store.verified(path)
