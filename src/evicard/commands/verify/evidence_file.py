"""An evidence file as a reader has it, and the advice and the note that all parts of `verify` share."""

from msgspec import Struct

from evicard.base.findings import Finding
from evicard.base.report import PARTIAL
from evicard.evidence.statement import Predicate, Statement, digest_of
from evicard.render.revision import RELEASES, REVISION
from evicard.values.model import Kind
from evicard.values.verdicts import BUILT_IN, folded

DISTRUST = "do not rely on this card; ask its author for the files as they were built"
"""The fix of every finding that shows a card or its evidence to be false."""


class PublishedEvidence(Struct):
    path: str
    content: bytes
    statement: Statement

    @property
    def predicate(self) -> Predicate:
        return self.statement.predicate

    @property
    def digest(self) -> str:
        return digest_of(self.content)

    @property
    def earlier_release(self) -> str | None:
        """The release that wrote the file, if its drawing revision is an earlier one."""
        revision = self.statement.revision
        return None if revision is None or revision == REVISION else RELEASES[revision]

    @property
    def verdict_words(self) -> dict[str, Kind]:
        """The built-in words, and those of the author's that the card used."""
        return {folded(word): kind for word, kind in self.predicate.verdict_words.items()} | BUILT_IN


def unchecked(message: str, path: str, fix: str) -> Finding:
    """A note that makes the result partial: `message` says what was not checked, and `fix` how to check it."""
    return Finding(PARTIAL, message, path, fix=fix, level="note")
