"""When a card's own `require` fails, lists the unguarded claims in the posts that cite the card.

The card has no values then, so the posts are read against its stored evidence.
"""

from collections.abc import Iterable, Iterator, Sequence

from evicard.base.conflicts import find_conflicts
from evicard.base.findings import Finding
from evicard.base.outputs import evidence_path
from evicard.evidence.phrases import published_phrases
from evicard.evidence.summary import Summary
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.changes import decoded_or_none
from evicard.pipeline.outputs import stored
from evicard.pipeline.posts import filled_posts
from evicard.posts.quoter import Quoter
from evicard.posts.scanner import scan
from evicard.posts.unguarded import unguarded_claims
from evicard.values.model import Kind
from evicard.values.verdicts import vocabulary


def claims_in_doubt(builder: CardBuilder, failed: Iterable[str], built: Sequence[Summary]) -> Iterator[Finding]:
    """`failed` names the cards whose requirement does not hold, and `built` has the others."""
    root, settings = builder.inputs.root, builder.inputs.settings
    cards = {summary.name: summary for summary in built}
    outcomes: dict[str, Kind] = {}
    for name in failed:
        if name not in cards and (old := decoded_or_none(stored(root, evidence_path(name)))):
            named = {claim.id.removeprefix("values."): claim for claim in old.predicate.values}
            phrases = tuple(published_phrases(old))
            cards[name] = Summary(name, "", "", None, None, "", named, builder.variants, phrases=phrases)
            # A condition does not say which outcome it stands for, and most stand for a success.
            outcomes[name] = "fail" if "verdict" in named and named["verdict"].verdict == "fail" else "pass"
    quoter, words = Quoter(settings.privacy), vocabulary(settings.verdicts)
    for post in filled_posts(root, settings, cards, [], only=cards) if outcomes else ():
        lost = {outcomes[name] for name in outcomes.keys() & post.filled.cited}
        if lost and not post.frozen and not find_conflicts(post.stored):
            document = scan(post.stored, post.path)
            yield from unguarded_claims(post.path, document, post.filled.bound, quoter, words, lost=lost)
