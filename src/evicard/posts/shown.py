"""A bound value in its place in a post, and the words around it."""

import re
import unicodedata
from typing import NamedTuple

from evicard.base.findings import Related
from evicard.base.patterns import lazy_pattern
from evicard.evidence.statement import Claim
from evicard.posts import particles, patterns
from evicard.posts.document import Document, Edit

_LONGEST_TAIL = 400
"""How many characters after a value are searched for its particle."""
_CITED_SOURCES = 5
_PLAIN_ENDING = lazy_pattern(r"입니|입니까|[인일임의에도만뿐]\b|에[서는도게]|인[데지]|보다|처럼|까지|부터|이\w")
"""The Korean particles and forms of the copula that are the same after any sound."""


class Shown(NamedTuple):
    start: int
    end: int
    """The offsets of the figure, or of its marker."""
    old: str
    """What a reader sees there now. It is empty in a new marker."""
    claim: Claim
    card: str
    is_news: bool = True
    """False where the old figure only held the place, so that no words can rely on it."""
    sign: str = ""
    """A sign that goes with the value, and stands inside the figure."""

    @property
    def is_changed(self) -> bool:
        return self.old.split() != self.claim.text.split()


def sources_of(claim: Claim) -> tuple[Related, ...]:
    return tuple(Related(source.receipt, source.pointer or None) for source in claim.sources[:_CITED_SOURCES])


def unit_joined_to_gap(document: Document, shown: Shown) -> str | None:
    """The counter or unit that would run into a new GAP, as in `GAP건` and `GAP%`."""
    if not shown.is_changed or shown.claim.text != "GAP":
        return None
    _, end = document.positions(shown.start, shown.end)
    found = re.compile(rf"{patterns.emphasis(document.format)}(\\?%(?!\d\d)|[×°]|[^\W\d_]+)").match(
        document.source, end
    )
    word = unicodedata.normalize("NFC", found[1]) if found else ""
    return shown.sign or (word if word and not particles.leading(word) and not _PLAIN_ENDING.match(word) else None)


def particle_edits(document: Document, shown: Shown) -> list[Edit]:
    """Gives the Korean particle after a value that is replaced the form that its new sound asks for."""
    if not shown.is_changed or document.content[shown.end : shown.end + _LONGEST_TAIL].isascii():
        return []
    _, end = document.positions(shown.start, shown.end)
    # Hangul is matched in its composed and its decomposed form.
    word = re.compile(rf"{patterns.before_particle(document.format)}([가-힣\u1100-\u11ff]+)")
    found = word.match(document.source, end, end + _LONGEST_TAIL)
    particle = found and particles.leading(unicodedata.normalize("NFC", found[1]))
    if not found or not particle or (sound := particles.sound_of(shown.claim.text)) is None:
        return []
    old, new = particle.written, particle.after(sound)
    if not found[1].startswith(old):
        old, new = unicodedata.normalize("NFD", old), unicodedata.normalize("NFD", new)
    return [Edit(*document.offsets(found.start(1), found.start(1) + len(old)), new.encode())]
