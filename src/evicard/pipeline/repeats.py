"""A phrase's figure changes in its post and in its evidence file. The author is told once, at the post's line."""

from collections.abc import Iterable, Iterator, Sequence

from evicard.base.findings import Finding
from evicard.base.outputs import evidence_path, svg_path
from evicard.base.report import PublishedChange
from evicard.evidence.phrases import hole_name
from evicard.pipeline.posts import FilledPost


def without_repeats(findings: Iterable[Finding], posts: Iterable[FilledPost]) -> list[Finding]:
    """`findings`, less those on a card's files that tell of a figure for which one of the `posts` has a finding."""
    told: dict[str | None, set[str]] = {}
    for post in posts:
        if post.filled.stale and not post.frozen:
            for card, claim in post.filled.stale_holes:
                for path in (evidence_path(card), svg_path(card)):
                    told.setdefault(path, set()).add(f"{hole_name(claim)}: ")
    return [one for one in findings if not any(name in one.message for name in told.get(one.path, ()))]


def without_changes_in_sentences(
    changes: Iterable[PublishedChange], sentences: Sequence[PublishedChange], posts: Iterable[FilledPost]
) -> Iterator[PublishedChange]:
    """The cards' `changes`, less each figure of a phrase that a changed sentence of its post shows, old and new."""
    post_of = {
        (path, hole_name(claim)): post.path
        for post in posts
        for phrase in post.filled.phrases
        for claim in phrase.values
        for path in (evidence_path(phrase.card), svg_path(phrase.card))
    }
    for change in changes:
        post = post_of.get((change.path, change.name)) if change.kind == "value" else None
        if not (post and any(one.path == post and _shows(one, change) for one in sentences)):
            yield change


def _shows(sentence: PublishedChange, figure: PublishedChange) -> bool:
    return all(
        part and text and part in text for part, text in ((figure.old, sentence.old), (figure.new, sentence.new))
    )
