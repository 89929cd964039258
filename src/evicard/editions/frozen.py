"""Tells which posts are frozen, and holds each to its edition. No card is evaluated or drawn for that.

A post and its edition are tied twice: the post has a marker with the edition's digest, and the manifest has the post's
path. Either alone keeps `build` away from the post, so it may be moved, and no single slip thaws it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest

from msgspec import Struct

from evicard.base.findings import REBUILD, Finding, excerpt
from evicard.base.outputs import edition_folder
from evicard.definitions.settings import Settings
from evicard.editions.archive import Archive
from evicard.editions.citations import Cited, ScannedPost
from evicard.editions.links import THIS_EDITION
from evicard.editions.manifest import MANIFEST, RESTORE, RULE, Citation, Edition
from evicard.posts.markers import EDITION
from evicard.posts.quoter import Quoter
from evicard.receipts.store import shell_word

FROZEN = "frozen"
"""The rule of the findings that a correction settles."""
_NOUNS = {"code": "code block", "link": "link to"}


class FrozenPost(Struct):
    path: str
    stored: bytes
    edition: Edition | None
    """None if the post names an edition that cannot be its own."""
    faults: list[Finding] = []
    """What is wrong with the tie between the two."""

    def readdressed(self, settings: Settings) -> bytes:
        """The post, with the addresses of its editions as they must be where it lies now. Nothing else changes."""
        if self.edition is None or not _is_utf8(self.stored):
            return self.stored
        return ScannedPost(self.path, self.stored, settings).readdressed(self.edition.digest)

    def findings(self, settings: Settings) -> Iterator[Finding]:
        yield from self.faults
        if self.edition is None or not _is_utf8(self.stored):
            return  # The encoding has a finding of its own.
        yield from _Comparison(ScannedPost(self.path, self.stored, settings), self.edition, settings).findings()
        if self.readdressed(settings) != self.stored:
            message = "the post's addresses of its edition do not fit the post's folder, `assets` or `base_url`"
            yield Finding("stale", message, self.path, None, REBUILD)


def frozen_posts(archive: Archive, posts: Mapping[str, bytes]) -> dict[str, FrozenPost]:
    """Those of the `posts`, given by path, that are frozen."""
    frozen = {path: _tie(archive, post) for path, post in _marked(posts)}
    owners: dict[str, str] = {}
    # A copy of a post has its marker too. The edition stays with the post at the path that it knows.
    for post in sorted(frozen.values(), key=lambda post: not post.edition or post.edition.manifest.post != post.path):
        if post.edition is None:
            continue
        owner = owners.setdefault(post.edition.digest, post.path)
        if archive.root.target(owner) != archive.root.target(post.path):
            fix = f"if this is a new post, delete the {EDITION} marker, empty the figures and {REBUILD}"
            post.faults.append(Finding(RULE, f"the post names the edition of {owner}", post.path, None, fix))
            post.edition = None
    for edition in archive.latest():
        path = edition.manifest.post
        if edition.digest not in owners and path in posts and path not in frozen:
            frozen[path] = FrozenPost(path, posts[path], edition)
    return frozen


def without_a_post(archive: Archive, frozen: Mapping[str, FrozenPost]) -> Iterator[Finding]:
    """A finding for each latest edition that no post is held to."""
    held = {post.edition.digest for post in frozen.values() if post.edition}
    for edition in archive.latest():
        if edition.digest not in held and archive.is_readable:
            fix = f'name the post in `posts`, and leave its <div {EDITION}="{edition.digest}"> in it; '
            fix += "if it is withdrawn, delete the folders of its editions"
            yield Finding(
                RULE, f"this is {edition}, but no post in `posts` shows it", edition.path(MANIFEST), None, fix
            )


def _marked(posts: Mapping[str, bytes]) -> Iterator[tuple[str, ScannedPost]]:
    for path, content in posts.items():
        if EDITION.encode() in content.lower() and _is_utf8(content):
            post = ScannedPost(path, content, Settings())
            if post.edition_markers:
                yield path, post


def _tie(archive: Archive, post: ScannedPost) -> FrozenPost:
    marker, *others = post.edition_markers
    frozen = FrozenPost(post.path, post.document.content, None)

    def fault(message: str, fix: str, offset: int = marker.opening.start) -> None:
        frozen.faults.append(Finding(RULE, message, post.path, post.document.line(offset), fix))

    for other in others:
        fault(f"the post has a second {EDITION} marker", "keep the one that `freeze` wrote", other.opening.start)
    if (named := archive.editions.get(marker.name)) is None:
        fault(f"the post is frozen as {excerpt(edition_folder(marker.name))}, which is missing or damaged", RESTORE)
        return frozen
    *earlier, frozen.edition = named, *archive.corrections_of(named)
    if earlier:
        message = f"the post shows edition {named.manifest.number}, which {frozen.edition.folder} has corrected"
        fault(message, "restore the corrected post")
    return frozen


def _is_utf8(content: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        content.decode()
        return True
    return False


class _Comparison:
    def __init__(self, post: ScannedPost, edition: Edition, settings: Settings) -> None:
        self._post, self._edition = post, edition
        self._quoter = Quoter(settings.privacy)
        self._since = f"since edition {edition.manifest.number} was frozen"

    def findings(self) -> Iterator[Finding]:
        markers = self._post.edition_markers
        if markers and markers[0].name != self._edition.digest:
            return  # It shows an earlier edition, which is reported. Each difference would only repeat that.
        if self._post.document.format.has_markers:
            yield from self._notice()
        stored, present = self._edition.manifest.citations, self._post.cited(self._edition.digest)
        stored_keys, present_keys = [*map(_key, stored)], [_key(one.citation) for one in present]
        if stored_keys == present_keys:
            return
        for tag, start, end, new_start, new_end in SequenceMatcher(None, stored_keys, present_keys).get_opcodes():
            if tag == "equal":
                continue
            # What is gone is reported where the citation before it stands.
            nearby = present[max(new_start - 1, 0)].offset if present else 0
            for old, new in zip_longest(stored[start:end], present[new_start:new_end]):
                yield from self._differences(old, new, nearby)

    def _notice(self) -> Iterator[Finding]:
        path, edition = self._post.path, self._edition
        if not self._post.edition_markers:
            fix = f'put <div {EDITION}="{edition.digest}"></div> back'
            if edition.manifest.notice:
                fix = "restore it from git or a backup, with the notice of correction that it held"
            yield Finding(RULE, f"the post is frozen as {edition.folder}, but its marker is gone", path, None, fix)
            return
        marker = self._post.edition_markers[0]
        notice = self._post.citation(marker, edition.digest)
        if notice.source != edition.manifest.notice or notice.attributes:
            message = f"the notice was edited: it {self._contrast(edition.manifest.notice, notice.source, html=True)}"
            fix = "undo the edit; words of your own can stand before or after the marker"
            yield Finding(RULE, message, path, self._post.document.line(marker.opening.start), fix)

    def _differences(self, old: Citation | None, new: Cited | None, nearby: int) -> Iterator[Finding]:
        if old and new and (old.kind, old.name) == (new.citation.kind, new.citation.name):
            if _key(old) != _key(new.citation):
                if old.text != new.citation.text:
                    contrast = self._contrast(old.text, new.citation.text, html=False)
                else:
                    contrast = self._contrast(old.source, new.citation.source, html=old.kind != "code")
                yield self._finding(f"{_named(old)} {contrast}", new.offset)
            return
        if old:
            what = f"{_named(old)}, {self._quoter.text(old.text)}," if old.text else _named(old)
            yield self._finding(f"{what} was removed or moved {self._since}", new.offset if new else nearby)
        if new:
            yield self._finding(f"{_named(new.citation)} was added or moved {self._since}", new.offset)

    def _contrast(self, frozen: str, present: str, html: bool) -> str:
        was, now = self._quoter.difference(frozen, present, html=html)
        if was == now:
            return f"has changed in its links or markup {self._since}"
        return f"reads {now} but was frozen as {was}"

    def _finding(self, message: str, offset: int) -> Finding:
        path = self._post.path
        return Finding(FROZEN, message, path, self._post.document.line(offset), how_to_correct(path))


def how_to_correct(path: str) -> str:
    return f"undo the edit, or publish a correction with `evicard freeze {shell_word(path)} --correct REASON`"


def _key(citation: Citation) -> tuple[str, ...]:
    """What must stay of a citation. Its `text` only follows from its source."""
    return citation.kind, citation.name, citation.source, citation.attributes


def _named(citation: Citation) -> str:
    if citation.kind == "literal":
        return "the literal"
    return f"the {_NOUNS.get(citation.kind, citation.kind)} {citation.name.removeprefix(THIS_EDITION + '/')}"
