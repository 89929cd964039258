"""A frozen post's cards as the page shows them. They are read from the edition, and never built."""

from functools import lru_cache, partial

from evicard.base.files import Root
from evicard.base.outputs import Variant, evidence_path, svg_path
from evicard.editions.archive import read_frozen
from evicard.editions.manifest import Edition
from evicard.evidence import statement
from evicard.evidence.plan import HEADER
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary
from evicard.linter.document import SVG, parse
from evicard.site.page.cards import Cards, PageCard


def cards_of(root: Root, edition: Edition | None) -> Cards:
    """A card whose files no longer have their hashes cannot be made. Without an edition there are no cards."""
    if edition is None:
        return Cards.none()
    read = lru_cache(maxsize=256)(partial(_read_card, root, edition))
    return Cards.of(edition.manifest.cards, read, read)


def _read_card(root: Root, edition: Edition, name: str) -> PageCard:
    files = {
        path: read_frozen(root, edition.path(path), digest) for path, digest in edition.manifest.cards[name].items()
    }
    content = files[evidence_path(name)]
    evidence = statement.decode(content, edition.path(evidence_path(name)))
    # A heading with no hole in it has no claim, and stands only in the definition.
    typed = {key: text for key in HEADER if isinstance(text := evidence.predicate.definition.get(key), str)}
    named = {key: Claim(key, text, text, ()) for key, text in typed.items()}
    named |= {claim.id.removeprefix("values."): claim for claim in evidence.predicate.values}
    header = typed | {claim.id: claim.text for claim in evidence.predicate.values if claim.id in HEADER}
    variants = tuple(variant for variant in Variant if svg_path(name, variant) in files)
    summary = Summary(
        name=name,
        digest=statement.digest_of(content),
        title=header.get("title", name),
        verdict=header.get("verdict"),
        caption=header.get("caption"),
        description=parse(files[svg_path(name)]).findtext(SVG + "desc", "") if variants else "",
        named=named,
        variants=variants,
    )
    return PageCard(summary, evidence, files, f"{edition.folder}/")
