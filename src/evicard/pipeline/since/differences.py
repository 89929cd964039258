"""How cards and posts differ from those of a commit, old beside new."""

from collections.abc import Iterator

from evicard.base.outputs import definition_path, evidence_path, svg_path
from evicard.base.report import PublishedChange
from evicard.base.text import REMOVED
from evicard.evidence.plan import HEADER
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Statement
from evicard.pipeline.changes import WITHHELD, other_times, value_changes
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.since.revision import Revision
from evicard.posts.document import Ranges
from evicard.posts.quoter import Quoter
from evicard.posts.sentences import changed_sentences
from evicard.privacy.scanner import spelt_out

_GUARDS = ("require", "tolerance", "literals")
"""The keys of a definition that show on no card, but decide what `check` lets through."""


def card_changes(
    name: str, old: Statement | None, new: Statement | None, scanner: ClaimScanner
) -> Iterator[PublishedChange]:
    """A card that came or went is one change, which gives its title and its verdict."""
    if not (known := new or old):
        return
    path = svg_path(name) if known.predicate.definition.get("block") else evidence_path(name)
    if not (old and new):
        was, now = (_heading(card, scanner) if card else None for card in (old, new))
        yield PublishedChange("card", "the card", was, now, path)
        return
    for change in value_changes(old, new):
        was, now = change.texts
        yield PublishedChange("verdict" if change.is_verdict else "value", change.name, was, now, path)
    if times := other_times(old, new):
        yield PublishedChange("value", "the point in time", *times, path)
    if old.predicate.definition != new.predicate.definition:
        before, after = _typed(old, scanner), _typed(new, scanner)
        source = definition_path(name.rpartition("/")[0] if new.predicate.each else name)
        for key in before | after:
            if before.get(key) != after.get(key):
                yield PublishedChange("definition", key, before.get(key), after.get(key), source)


def _heading(card: Statement, scanner: ClaimScanner) -> str:
    texts = _typed(card, scanner) | {claim.id: claim.text for claim in card.predicate.values}
    return ": ".join(texts[key] for key in ("title", "verdict") if key in texts) or card.predicate.card


def _typed(card: Statement, scanner: ClaimScanner) -> dict[str, str]:
    """The definition's guards, and those of its headings that hold no value."""
    definition, claimed = card.predicate.definition, {claim.id for claim in card.predicate.values}
    texts = {}
    for key in (*HEADER, *_GUARDS):
        if key in claimed or not (given := definition.get(key)):
            continue
        if isinstance(given, dict):
            given = [f"{name} = {value}" for name, value in given.items()]
        text = "; ".join(map(str, given)) if isinstance(given, list) else str(given)
        texts[key] = spelt_out(scanner.blanked(text))
    return texts


def post_changes(revision: Revision, built: ProjectBuild) -> Iterator[PublishedChange]:
    """The sentences with a figure that changed, in the posts that the settings name today."""
    quoter = Quoter(built.settings.privacy)
    # Git holds a link as its target's name, and the text under the target.
    posts = {built.root.target(post.path): post for post in built.posts}
    for target, old in revision.read(name for name, post in posts.items() if not revision.holds(name, post.stored)):
        post = posts[target]
        bound = Ranges(one[:2] for one in post.filled.bound if one.kind in ("hole", "guarded"))
        for was, now in changed_sentences(post.path, old or b"", post.stored, quoter, bound):
            before, after = (one.text if one else None for one in (was, now))
            if before and after and after.count(REMOVED) > before.count(REMOVED):
                before = WITHHELD
            yield PublishedChange("sentence", "the sentence", before, after, post.path, now.line if now else None)
