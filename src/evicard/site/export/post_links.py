"""Rewrites a post's links so that they work in the export. A link that cannot work is removed, and its text stays."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from evicard.base.findings import Finding
from evicard.base.text import escape
from evicard.posts.document import Document, Edit, Link, apply_edits
from evicard.posts.tags import Attribute
from evicard.site.links import SRCSET_CANDIDATE, Links, address_attributes

_FIX = "link to a public address, or set `base_url` in evicard.toml"


def rewrite_links(path: str, document: Document, links: Links) -> tuple[bytes, list[Finding]]:
    """Returns the rewritten post, and a note for each file that it no longer links to."""
    rewriter = _Rewriter(path, links)
    edits = [edit for link in document.links for edit in rewriter.markdown_link(link)]
    edits += [edit for attribute in address_attributes(document) for edit in rewriter.html_attribute(attribute)]
    return apply_edits(document.content, edits), list(rewriter.notes.values())


class _Rewriter:
    def __init__(self, path: str, links: Links) -> None:
        self._path = path
        self._links = links
        self.notes: dict[str, Finding] = {}

    def markdown_link(self, link: Link) -> Iterator[Edit]:
        address = self._new_address(link.address)
        if address is None:
            yield Edit(link.start, link.text_start, b"")
            yield Edit(link.text_end, link.end, b"")
        elif address != link.address:
            # A link by reference becomes an inline one, so that no definition has to be found and edited.
            title = f' "{escape(link.title)}"' if link.title else ""
            destination = quote(address, safe="%/:@?=&+,;!#~")
            yield Edit(link.text_end, link.end, f"]({destination}{title})".encode())

    def html_attribute(self, attribute: Attribute) -> Iterator[Edit]:
        value: str | None
        if attribute.name == "srcset":
            value = SRCSET_CANDIDATE.sub(self._new_candidate, attribute.value)
        else:
            value = self._new_address(attribute.value)
        if value != attribute.value:
            replacement = f' {attribute.name}="{escape(value)}"' if value else ""
            yield Edit(attribute.start, attribute.end, replacement.encode())

    def _new_candidate(self, candidate: re.Match[str]) -> str:
        address = self._new_address(candidate["address"])
        return "" if address is None else address + candidate["descriptor"]

    def _new_address(self, address: str) -> str | None:
        """Returns the address for the export. For a file that is withheld, adds a note and returns None."""
        target = self._links.follow(self._path, address)
        if target.kind != "withheld":
            return target.address
        message = f"{target.name} is not exported, because {target.reason}; the link to it is taken out"
        self.notes[target.name] = Finding("unlinked", message, self._path, None, _FIX, level="note")
        return None
