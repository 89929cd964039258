"""Rewrites a post's links so that they work in the export. A link that cannot work is removed, and its text stays."""

from collections.abc import Mapping

from evicard.base.findings import Finding
from evicard.base.outputs import SVG_SUFFIX, png_path
from evicard.posts.addresses import with_addresses
from evicard.posts.document import Document
from evicard.posts.placement import Placement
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


def with_pngs(path: str, document: Document, links: Links, originals: Mapping[str, str]) -> bytes:
    """Returns the post with a card's PNG wherever it shows or links to its SVG.

    `originals` has the original of each copy that the author made.
    """

    def of_png(address: str) -> str:
        name = links.follow(path, address).name
        png = png_path(originals.get(name, name))
        return Placement(path).address(png) if name.endswith(SVG_SUFFIX) and links.publishes(png) else address

    return with_addresses(document, of_png)
