"""Rewrites a post's links so that they work in the export. A link that cannot work is removed, and its text stays."""

from evicard.base.findings import Finding
from evicard.posts.addresses import with_addresses
from evicard.posts.document import Document
from evicard.site.links import Links

_FIX = "link to a public address, or set `base_url` in evicard.toml"


def rewrite_links(path: str, document: Document, links: Links) -> tuple[bytes, list[Finding]]:
    """Returns the rewritten post, and a note for each file that it no longer links to."""
    notes: dict[str, Finding] = {}

    def exported(address: str) -> str | None:
        target = links.follow(path, address)
        if target.kind != "withheld":
            return target.address
        message = f"{target.name} is not exported, because {target.reason}; the link to it is taken out"
        notes[target.name] = Finding("unlinked", message, path, None, _FIX, level="note")
        return None

    return with_addresses(document, exported), list(notes.values())
