"""What the page shows when a value is selected: the trail from the value to its evidence file and its receipts."""

from typing import NamedTuple

from evicard.evidence.statement import Claim
from evicard.site.links import Links
from evicard.site.page.cards import PageCard, versioned
from evicard.site.page.excerpts import Excerpts, Line, readings_of
from evicard.site.page.names import Meaning

MOST_SOURCES = 6
"""How many sources the page lists for one value. The evidence file has them all."""
_MOST_EXCERPTS = 3


class Origin(NamedTuple):
    """A place in a receipt from which a value was read."""

    receipt: str
    pointer: str
    sha256: str
    address: str
    """Empty if the receipt is not published."""
    excerpt: list[Line]


class Trace(NamedTuple):
    claim: Claim
    card: PageCard
    names: list[Meaning]
    origins: list[Origin]
    more: int
    """How many origins are left out."""


class Tracer:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._excerpts = Excerpts(links)

    def trace(self, card: PageCard, claim: Claim) -> Trace:
        places = [(receipt, source.pointer) for source in claim.sources for receipt in card.receipts(source.receipt)]
        origins = [
            self._origin(card, receipt, pointer, quoted=number < _MOST_EXCERPTS)
            for number, (receipt, pointer) in enumerate(places[:MOST_SOURCES])
        ]
        return Trace(claim, card, card.names.used_by(claim), origins, len(places) - len(origins))

    def traces(self, card: PageCard) -> list[Trace]:
        return [self.trace(card, claim) for claim in card.claims]

    def _origin(self, card: PageCard, receipt: str, pointer: str, *, quoted: bool) -> Origin:
        # A frozen card's receipts are its edition's. The project's file of that name may hold a later run.
        path, sha256 = card.folder + receipt, card.hashes[receipt]
        if not self._links.publishes(path):
            return Origin(receipt, pointer, sha256, "", [])
        readings = readings_of(receipt, card.names.receipts.values())
        excerpt = self._excerpts.around(path, sha256, pointer, readings) if quoted else []
        return Origin(receipt, pointer, sha256, versioned(path, sha256), excerpt)
