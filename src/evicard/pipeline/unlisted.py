"""Finds markers and cards in files that `posts` does not name. Nothing would fill or check them there."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from evicard.base.files import Root, project_name
from evicard.base.findings import Finding
from evicard.base.outputs import CARDS, SVG_SUFFIX
from evicard.definitions.loading import SETTINGS_FILE
from evicard.definitions.settings import Settings
from evicard.pipeline.own_files import own_files

if TYPE_CHECKING:
    from evicard.posts.document import Document

_SUFFIXES = (
    *(".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx", ".qmd", ".rmd"),
    *(".html", ".htm", ".xhtml", ".tex", ".rst", ".adoc"),
)
_MAY_HOLD_ONE = re.compile(rb"(?i)data-ev|\.svg|%b/" % CARDS.encode())
_PLAIN_IMAGE = re.compile(
    r"(?m)^[^%\n]*?(?:(?:image|figure)::? ?|\\include(?:graphics|svg)(?:\[[^\]]*\])?\{)([^\s\[}]+)"
)


def unlisted_posts(root: Root, settings: Settings, known: Collection[str], outputs: Collection[str]) -> list[Finding]:
    """A finding for each such file. `known` are the posts and receipts, and `outputs` the files of the cards."""
    targets = set(known)
    for name in known:
        if name.lower().endswith(_SUFFIXES):
            with suppress(OSError):
                targets.add(root.target(name))
    findings = []
    for path in own_files(root, _SUFFIXES):
        if path in targets or _is_excused(path, settings):
            continue
        with suppress(OSError):  # It is a link, or git still lists what was deleted.
            content = root.read(path, follow=False)
            if _MAY_HOLD_ONE.search(content) and (finding := _first_in(root, path, content, settings, outputs)):
                findings.append(finding)
    return findings


def _is_excused(path: str, settings: Settings) -> bool:
    patterns = (project_name(pattern).rstrip("/") for pattern in settings.not_posts)
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*") for pattern in patterns)


def _first_in(root: Root, path: str, content: bytes, settings: Settings, outputs: Collection[str]) -> Finding | None:
    from evicard.pipeline.copies.mentions import Mention
    from evicard.pipeline.copies.search import FileSearch
    from evicard.posts.placement import Placement
    from evicard.posts.scanner import scan
    from evicard.posts.stored_files import StoredFiles

    document = scan(content.decode(errors="replace").encode(), path)
    found = [(offset, "a marker") for offset in _markers(document)]
    for address, offset in _addresses(document):
        if (name := _project_file(path, address, settings.base_url)) and name in outputs:
            found.append((offset, f"the card {name}"))
        elif name:
            if address.startswith("/"):
                name = FileSearch(root).by_path(Placement(path), Mention(address, 0, "image")) or name
            is_of_inner_project = f"/{CARDS}/" in name and not address.startswith("/")
            if not is_of_inner_project and (original := StoredFiles(root).at(name).original) in outputs:
                found.append((offset, f"a copy of the card {original}"))
    if not found:
        return None
    offset, what = min(found)
    message = f"the file holds {what}, but `posts` does not name it, so nothing in it is filled or checked"
    fix = f"add it to `posts` in {SETTINGS_FILE}, or to `not_posts` if it is only an example or a copy"
    return Finding("unlisted", message, path, document.line(offset), fix, column=document.column(offset))


def _markers(document: "Document") -> Iterator[int]:
    """The offsets of the markers that stand for something. A literal does not."""
    from evicard.posts.markers import LITERAL, VALUE

    for tag in document.tags:
        names = (attribute.name for attribute in tag.attributes()) if VALUE.encode() in tag.source.lower() else ()
        if any(name != LITERAL and (name == VALUE or name.startswith(f"{VALUE}-")) for name in names):
            yield tag.start
    yield from document.malformed_markers
    yield from document.unread_markers


def _addresses(document: "Document") -> Iterator[tuple[str, int]]:
    from evicard.posts.addresses import addresses

    yield from addresses(document)
    if not document.format.has_markers:
        for image in _PLAIN_IMAGE.finditer(document.source):
            yield image[1], document.offsets(*image.span(1))[0]


def _project_file(post: str, address: str, base_url: str | None) -> str | None:
    """The SVG file that an address names, or of which it names the PNG."""
    from evicard.posts.addresses import file_name

    if base_url and address.startswith(base := base_url.rstrip("/") + "/"):
        address = "/" + address.removeprefix(base)
    name = file_name(post, address)
    if name and name.endswith((SVG_SUFFIX, ".png", ".pdf")):
        return name.rpartition(".")[0] + SVG_SUFFIX
    return None
