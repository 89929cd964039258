"""The frozen posts of a project. Most projects have none, and then load none of the code for editions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.outputs import EDITIONS
from evicard.definitions.settings import Settings
from evicard.evidence.phrases import Phrase

if TYPE_CHECKING:
    from evicard.editions.frozen import FrozenPost
    from evicard.posts import Filled


def find_frozen(root: Root, posts: Mapping[str, bytes]) -> "dict[str, FrozenPost]":
    if not posts:
        return {}
    from evicard.posts.markers import EDITION

    if not root.exists(EDITIONS) and not any(EDITION.encode() in content.lower() for content in posts.values()):
        return {}
    from evicard.editions.archive import Archive
    from evicard.editions.frozen import frozen_posts

    return frozen_posts(Archive(root), posts)


def left_as_frozen(
    root: Root,
    post: "FrozenPost",
    settings: Settings,
    todays: Sequence[Phrase],
    literals: Sequence[str],
    *,
    unbound: bool,
) -> "Filled":
    """What `fill` gives for a frozen post: nothing is filled, and its prose is judged like any other.

    Its phrases are those of its edition, with the values that they had then. Of `todays`, only new ones are reported.
    """
    from evicard.editions.phrases import as_frozen, frozen_phrases
    from evicard.posts import fill
    from evicard.posts.stored_files import StoredFiles

    content, phrases = post.readdressed(settings), frozen_phrases(root, post.edition)
    frozen_words = {phrase.wording for phrase in phrases}
    added = [phrase for phrase in todays if phrase.wording not in frozen_words]
    files = StoredFiles(root, post.edition.folder if post.edition else None)
    judge = partial(fill, post.path, content, {}, settings, only=(), literals=literals, files=files)
    filled = judge(unbound=False, phrases=phrases)
    if unbound:
        # A correction may bring sentences of its own. Their figures are not unbound, though they are not frozen yet.
        filled.unbound = judge(unbound=True, phrases=phrases + added).unbound
    return as_frozen(filled, post.path, content, added if post.edition else [])


def check_editions(root: Root, settings: Settings, frozen: "Mapping[str, FrozenPost] | None") -> Iterator[Finding]:
    """Holds the stored files to their hashes, and the `frozen` posts to their editions. None if no post was read."""
    if not frozen and not root.exists(EDITIONS):
        return
    from evicard.editions.archive import Archive
    from evicard.editions.frozen import without_a_post
    from evicard.editions.git_files import ignored_editions

    archive = Archive(root)
    yield from archive.findings()
    yield from ignored_editions(root, archive.editions.values())
    if frozen is not None:
        yield from without_a_post(archive, frozen)
        for post in frozen.values():
            yield from post.findings(settings)
