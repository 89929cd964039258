"""What a post or a page needs to know of a built card, without its drawing."""

from msgspec import Struct

from evicard.base.outputs import Variant
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim


class Summary(Struct, gc=False):
    name: str
    """`pilot`, or `runs/r17` in a batch. Its files are `cards/<name>.svg` and `cards/<name>.evidence.json`."""
    digest: str
    title: str
    verdict: str | None
    caption: str | None
    description: str
    """Every value on the card in reading order, as sentences: the SVG's `<desc>`."""
    named: dict[str, Claim]
    """What `data-ev` markers can cite: the published `[values]`, and `title`, `subtitle`, `verdict` and `at`."""
    variants: tuple[Variant, ...]
    """The variants in which it is drawn. A definition with no blocks has none."""
    phrases: tuple[Phrase, ...] = ()
    claims: tuple[Claim, ...] = ()
    """All that the card publishes. Of a card in a batch only its verdict, which keeps a large batch in memory."""
