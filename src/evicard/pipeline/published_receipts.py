"""Receipts that are published on purpose. Each is read against its hash, and scanned whole for private values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from evicard.base.files import project_name
from evicard.base.findings import EvicardError, Finding
from evicard.base.outputs import edition_folder, edition_of
from evicard.base.text import REMOVED
from evicard.editions.archive import read_frozen, read_frozen_evidence
from evicard.editions.manifest import Edition
from evicard.pipeline.card import CardBuilder
from evicard.privacy.keys import private_key
from evicard.privacy.scanner import ALLOW_ADVICE
from evicard.receipts import formats
from evicard.receipts.globs import Tree
from evicard.receipts.receipt import step

_FIX = f"keep the receipt unpublished, make it again without that, {ALLOW_ADVICE}"


class PublishedReceipts:
    def __init__(self, builder: CardBuilder, editions: Iterable[Edition]) -> None:
        self._builder, self._root, self._scanner = builder, builder.inputs.root, builder.scanner
        self._frozen = {
            path: digest
            for edition in editions
            for name, digest in edition.manifest.inputs.items()
            if self._root.exists(path := edition.path(name))
        }
        self.paths = [*builder.store.pins, *self._frozen]
        """All that is pinned, and all that the editions keep."""

    def of_edition(self, edition: Edition) -> list[str]:
        """The receipts of its cards, less those that are kept out of git and are not here."""
        paths = set()
        for card in edition.manifest.cards:
            evidence = read_frozen_evidence(self._root, edition, card)
            paths |= {edition.path(subject.name) for subject in evidence.subject}
        return sorted(paths & self._frozen.keys())

    def content(self, path: str) -> bytes:
        if path in self._frozen:
            return read_frozen(self._root, path, self._frozen[path])
        return self._builder.store.verified(path)

    def private_values(self, path: str) -> list[Finding]:
        """Searches the receipt's text, and then its data, since escapes and columns hide a value in the text."""
        content, (format, encoding) = self.content(path), self._reading(path)
        try:
            text = formats.decode(content, encoding)
        except EvicardError:
            message = "the receipt is not text in a known encoding, so it cannot be searched for private values"
            return [Finding("private", message, path, None, "name its `encoding` in the card that reads it")]
        if found := self._scanner.text(text, path):
            return [Finding("private", one.message, path, one.line, _FIX) for one in found]
        places: dict[str, str] = {}
        with suppress(EvicardError, RecursionError):  # What cannot be parsed has been searched as text.
            for kind, pointer in self._private_data(formats.parse(content, format, encoding), ""):
                places.setdefault(kind, pointer)
        return [
            Finding("private", f"{self._scanner.masked(pointer) or 'the receipt'} holds {kind}", path, None, _FIX)
            for kind, pointer in places.items()
        ]

    def _private_data(self, data: Any, pointer: str) -> Iterator[tuple[str, str]]:
        if isinstance(data, dict | list):
            for key, value in data.items() if isinstance(data, dict) else enumerate(data):
                if isinstance(key, str):
                    yield from ((kind, pointer) for kind in self._scanner.kinds(key))
                yield from self._private_data(value, pointer + step(key))
        elif data is not None and not isinstance(data, bool) and (text := str(data)) != REMOVED:
            if isinstance(data, str):
                yield from ((kind, pointer) for kind in self._scanner.kinds(text))
            key = private_key(pointer)
            if key and not self._scanner.allows_key(key, pointer) and key.matches(self._scanner.without_allowed(text)):
                yield key.kind, pointer

    def _reading(self, path: str) -> tuple[str, str | None]:
        """The format and the encoding in which the cards read the receipt."""
        name = path.removeprefix(f"{edition_folder(digest)}/") if (digest := edition_of(path)) else path
        format, encoding = self._named_readings.get(name, (None, None))
        return format or formats.format_of(name), encoding

    @cached_property
    def _named_readings(self) -> dict[str, tuple[str | None, str | None]]:
        tree = Tree(None, self._builder.store.pins)
        readings: dict[str, tuple[str | None, str | None]] = {}
        for definition in self._builder.inputs.definitions.values():
            for spec in definition.card.receipts.values():
                if not isinstance(spec, str) and (spec.format or spec.encoding):
                    pattern = project_name(spec.path.replace("{each}", definition.card.each or ""))
                    readings |= dict.fromkeys(tree.match(pattern), (spec.format, spec.encoding))
        return readings
