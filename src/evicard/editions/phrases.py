"""The phrases of a frozen post. The edition's evidence files hold their words and their values."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from evicard.base.files import Root
from evicard.base.findings import EvicardError, Finding
from evicard.base.outputs import definition_path
from evicard.editions.archive import read_frozen_evidence
from evicard.editions.frozen import FROZEN, how_to_correct
from evicard.editions.manifest import Edition
from evicard.evidence.phrases import Phrase, published_phrases
from evicard.evidence.statement import Statement
from evicard.posts import Filled
from evicard.posts.phrases import RULE


def frozen_evidence(root: Root, edition: Edition | None, card: str) -> list[Statement]:
    """The edition's evidence of a card, if it has any. A file that is missing or damaged has a finding of its own."""
    if edition and edition.evidence_sha256(card):
        with suppress(EvicardError):
            return [read_frozen_evidence(root, edition, card)]
    return []


def frozen_phrases(root: Root, edition: Edition | None) -> list[Phrase]:
    if edition is None:
        return []
    evidence = (one for card in edition.manifest.cards for one in frozen_evidence(root, edition, card))
    return [phrase for one in evidence for phrase in published_phrases(one) if phrase.post == edition.manifest.post]


def as_frozen(filled: Filled, path: str, content: bytes, added: Sequence[Phrase]) -> Filled:
    """`filled` with the post's `content` kept. What does not fit a phrase is for `check` to report, and stops no build.

    `added` are the phrases that the post has today, and its edition has not.
    """
    fix = how_to_correct(path)
    edited = [replace(error, rule=FROZEN, fix=fix, related=()) for error in filled.errors if error.rule == RULE]
    message = f"this phrase was added or reworded since {path} was frozen"
    edited += [Finding(FROZEN, message, definition_path(phrase.card), phrase.line, fix) for phrase in added]
    errors = [error for error in filled.errors if error.rule != RULE]
    return replace(filled, content=content, errors=errors, stale=edited, replaced=[], reread=[])
