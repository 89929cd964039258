"""From the argument of a report function to the reports it stands for: a file, shards, or what a capture holds."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Generic, TypeAlias, TypeVar

from evicard.base.findings import EvidenceError
from evicard.base.language import Sentence, sentence
from evicard.receipts.capture.record import is_capture
from evicard.receipts.formats import decode
from evicard.receipts.receipt import Receipt
from evicard.reports.document import Document
from evicard.values.model import Source, Value, receipt_value
from evicard.values.scope import Attached

T = TypeVar("T")
Reader: TypeAlias = Callable[[Document], T | None]
"""Gives None for a file that is not its format, and raises for one that is but cannot be trusted."""


@dataclass
class Shard(Generic[T]):
    """The reports in one receipt and, for a capture, how its command ended. Only a failed capture may hold none."""

    reports: list[T]
    others: list[T] = field(default_factory=list)
    """Reports in a second format. They are most likely the same run again, so they are not added."""
    formats: list[int] = field(default_factory=list)
    """For each of `reports` and then of `others`, as they were read, a number that stands for its format."""
    exit: int | None = 0
    stopped: Sentence | None = None
    """Why the command did not reach its own end."""
    missing: Sentence | None = None
    """What is wrong with its attachments."""
    sources: tuple[Source, ...] = ()
    """Where the capture says how its command ended."""
    documents: list[Document] = field(default_factory=list)
    """The files or streams that the readers were given."""
    output: list[Document] = field(default_factory=list)
    """A capture's two streams, if its reports came from attachments. They may show what the attachments leave out."""
    copied: list[T] = field(default_factory=list)
    """The reports of which another file has the very same bytes. Each is in `reports` once."""

    @property
    def failure(self) -> Sentence | None:
        """Why the captured command failed, or None if it did not."""
        if self.stopped:
            return self.stopped
        return None if self.exit == 0 else sentence("exit", code=self.exit)


@dataclass(frozen=True)
class ReportType(Generic[T]):
    """Tests, coverage, findings or benchmarks, with the readers of their formats."""

    name: str
    formats: str
    """The formats in words, for the error that says that a file is none of them."""
    readers: Sequence[Reader[T]]
    """In order of preference. The first that reads anything gives `Shard.reports`, and the rest `Shard.others`."""

    def shards(self, r: Value, attached: Attached) -> list[Shard[T]]:
        """One entry for each receipt in a list of them, or for `r` alone."""
        # A list that stands in a file is one report, as ruff's is. A glob or a typed list names several.
        if r.receipt or r.located or not isinstance(r.data, list):
            return [self._shard(r, attached)]
        listed = list(r.elements())
        if not listed:
            raise EvidenceError("report", f"a list of {self.name} reports must name at least one")
        shards: dict[int, Shard[T]] = {}
        read_from: dict[Hashable, tuple[Shard[T], Document]] = {}
        # Captures go first: a file that is also a capture's attachment counts there, beside the exit code.
        for index, each in sorted(enumerate(listed), key=lambda entry: not is_capture(entry[1].data)):
            document = Document(each)
            if document.identity in read_from:
                shard, first = read_from[document.identity]
                if first.path != document.path:
                    shard.copied += self.read([first]).reports
                continue
            shard = shards[index] = self._shard(each, attached)
            for held in (document, *shard.documents, *shard.output):
                read_from.setdefault(held.identity, (shard, held))
        return [shards[index] for index in sorted(shards)]

    def _shard(self, r: Value, attached: Attached) -> Shard[T]:
        shard = self._read_capture(r, attached) if is_capture(r.data) else self.read([Document(r)])
        if shard.reports or shard.failure or shard.missing:
            return shard
        path = r.sources[0].receipt if r.sources else None
        what = "the capture holds no" if is_capture(r.data) else "this is not a"
        raise EvidenceError("unrecognised", f"{what} {self.name} report", path, fix=f"use one of: {self.formats}")

    def _read_capture(self, r: Value, attached: Attached) -> Shard[T]:
        """The reports among the attachments or, if there are none, in the command's output."""
        data = validated_capture(r)
        argv = tuple(map(str, data["argv"]))
        receipts = list(verified_attachments(r, attached))
        missing = missing_attachments(data)
        try:
            shard = self.read([Document(_attachment_value(receipt), argv) for receipt in receipts])
        except EvidenceError:
            if data["exit"] == 0:
                raise
            # A run that is killed leaves half a report. That is part of its failure, and a card can say so.
            shard, missing = Shard([]), missing or sentence("unreadable_report")
        streams = [Document(r.part(stream), argv) for stream in ("stdout", "stderr")]
        if shard.reports:
            shard.output = streams
        else:
            attachments = shard.documents
            shard = self.read(streams[:1] if data["stdout"] == data["stderr"] else streams)
            shard.documents += attachments
            if shard.reports and data.get("omitted"):
                raise _truncated_output_error(r)
        shard.exit = data["exit"]
        shard.stopped = why_stopped(data)
        shard.missing = missing
        shard.sources = ending_sources(r)
        return shard

    def read(self, documents: list[Document]) -> Shard[T]:
        """The reports in these documents. A file that is reached twice, as through a link, is read once."""
        by_identity: dict[Hashable, Document] = {}
        originals = []
        for document in documents:
            first = by_identity.setdefault(document.identity, document)
            if first is not document:
                originals.append(first)
        distinct = list(by_identity.values())
        shard: Shard[T] = Shard([], documents=distinct)
        for format, reader in enumerate(self.readers):
            found = list(_readings(reader, distinct))
            shard.formats += [format] * len(found)
            if shard.reports:
                shard.others += found
            else:
                shard.reports += found
                shard.copied += _readings(reader, originals)
        return shard

    def recognises(self, value: Value) -> bool:
        """Whether the text or data is a report of this type that can be read."""
        try:
            return bool(self.read([Document(value)]).reports)
        except EvidenceError:
            return False

    def in_output(self, shard: Shard[T]) -> list[T]:
        """The reports in a capture's output, where its attachments were read instead. Half a report is passed over."""
        reports: list[T] = []
        for reader, stream in product(self.readers, shard.output):
            with suppress(EvidenceError):
                reports += _readings(reader, [stream])
        return reports


def ending_sources(r: Value) -> tuple[Source, ...]:
    """Where a capture says how its command ended."""
    return tuple(source for key in ("exit", "timed_out", "attachments") for source in r.part(key).sources)


def why_stopped(capture: dict[str, Any]) -> Sentence | None:
    """Why a captured command did not reach its own end, or None if it did."""
    if capture["timed_out"]:
        return sentence("timed_out")
    if capture.get("signal") or capture["exit"] is None:
        return sentence("signal", signal=capture["signal"]) if capture.get("signal") else sentence("unknown_signal")
    return None


def missing_attachments(capture: dict[str, Any]) -> Sentence | None:
    lost = [str(entry.get("name")) for entry in capture["attachments"] if not entry.get("path")]
    return sentence("not_written", files=", ".join(lost)) if lost else None


def _readings(reader: Reader[T], documents: list[Document]) -> Iterator[T]:
    for document in documents:
        try:
            report = reader(document)
        except EvidenceError as error:
            if document.path:
                error.at(document.path)
            raise
        if report is not None:
            yield report


def _truncated_output_error(r: Value) -> EvidenceError:
    message = "the middle of the output was too long to record, so its counts cannot be trusted"
    return EvidenceError("limit", message, Document(r).path, fix="have the tool write a report file, and --attach it")


def validated_capture(r: Value) -> dict[str, Any]:
    data: dict[str, Any] = r.data
    entries = data["attachments"]
    if (
        isinstance(data["argv"], list)
        and (data["exit"] is None or type(data["exit"]) is int)
        and isinstance(data["timed_out"], bool)
        and isinstance(entries, list)
        and all(isinstance(entry, dict) and isinstance(entry.get("path"), str | None) for entry in entries)
    ):
        return data
    raise Document(r).error("not a valid capture: see its argv, exit, timed_out and attachments")


def verified_attachments(r: Value, attached: Attached) -> Iterator[Receipt]:
    for entry in r.data["attachments"]:
        if entry.get("path"):
            receipt = attached(entry["path"]).receipt
            if receipt is None or receipt.sha256 != entry.get("sha256"):
                message = "this is not the file that the captured command wrote: its SHA-256 differs from the capture's"
                raise EvidenceError(
                    "attachment", message, entry["path"], fix="restore it, or record the run again with --update"
                )
            yield receipt


def parse_undeclared(receipt: Receipt) -> Value:
    """Parses a receipt whose format no card names. A `.json` file may hold JSON Lines, as `go test -json` writes."""
    try:
        return receipt_value(receipt)
    except EvidenceError:
        if receipt.format == "json" and receipt.content:
            with suppress(EvidenceError):
                return receipt_value(Receipt(receipt.path, receipt.content, receipt.sha256, receipt.pinned_at, "jsonl"))
        raise


def _attachment_value(receipt: Receipt) -> Value:
    """Text is decoded leniently: an attached picture is simply no report, and a stray byte does not spoil a log."""
    if receipt.format != "text":
        return parse_undeclared(receipt)
    return Value(decode(receipt.content, errors="replace"), (Source(receipt.path, ""),), True, receipt)
