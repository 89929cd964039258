"""A phrase's figure changes in its post and in its evidence file. The author is told once, at the post's line."""

from collections.abc import Iterable

from evicard.base.findings import Finding
from evicard.base.outputs import evidence_path, svg_path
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
