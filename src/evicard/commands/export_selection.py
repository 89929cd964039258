"""What an export holds: the whole project, or some posts with the cards and editions that they cite."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evicard.base.outputs import SVG_SUFFIX, cards_with_file, edition_of
from evicard.editions.archive import Archive
from evicard.editions.manifest import Edition, short_digest
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.posts.addresses import addresses
from evicard.posts.placement import placement_of
from evicard.posts.scanner import scan


class Selection(NamedTuple):
    posts: Sequence[FilledPost]
    cards: set[str]
    editions: list[Edition]


def select(run: ProjectBuild, archive: Archive, posts: Sequence[FilledPost]) -> Selection:
    """Without `posts`, everything."""
    cards = {summary.name for summary in run.result.summaries}
    if not posts:
        return Selection(run.posts, cards, list(archive.editions.values()))
    cited, digests = set(), set()
    for post in posts:
        cited |= {*post.filled.cited, *(run.copies.copied_cards(post.path) if run.copies else ())}
        for name in _linked_originals(run, post):
            cited.update(cards_with_file(name))
            digests.add(edition_of(name))
        # A notice of correction leads to the earlier editions.
        edition = post.frozen.edition if post.frozen else None
        while edition:
            digests.add(edition.digest)
            edition = archive.editions.get(short_digest(edition.manifest.previous or ""))
    return Selection(posts, cards & cited, [one for digest, one in archive.editions.items() if digest in digests])


def _linked_originals(run: ProjectBuild, post: FilledPost) -> Iterator[str]:
    """The files in `cards/` and in editions that the post names. A PNG, which only an export has, names its SVG."""
    placement = placement_of(run.settings, post.path)
    for address, _ in addresses(scan(post.filled.content, post.path)):
        path = placement.file_at(address) or ""
        original = placement.original_of(path) or ""
        if original == path or edition_of(original):
            yield original.removesuffix(".png") + SVG_SUFFIX if original.endswith(".png") else original
