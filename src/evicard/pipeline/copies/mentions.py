"""The places where a post names a picture or an evidence file."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from evicard.base.outputs import (
    EVIDENCE_SUFFIX,
    SVG_SUFFIX,
)
from evicard.editions.manifest import MANIFEST
from evicard.posts.addresses import addresses, named_pictures, split_address
from evicard.posts.document import Document

_SUFFIXES = (SVG_SUFFIX, EVIDENCE_SUFFIX, ".png", f"/{MANIFEST}")


class Mention(NamedTuple):
    """A place where a post names a picture or an evidence file."""

    address: str
    line: int
    form: Literal["image", "link", "html", "other"]
    """The first two are Markdown, and `other` is front matter, a shortcode and the like."""


class Shown(NamedTuple):
    """A public file of a card or an edition, which a post shows or links to at `path`."""

    original: str
    path: str
    mention: Mention


def mentions(document: Document) -> Iterator[Mention]:
    in_markdown = {link.start: link for link in document.links}
    for address, offset in addresses(document):
        if split_address(address)[0].lower().endswith(_SUFFIXES) and "{" not in address:
            if link := in_markdown.get(offset):
                yield Mention(address, document.line(offset), "image" if link.is_image else "link")
            else:
                yield Mention(address, document.line(offset), "html")
    for address, offset in named_pictures(document):
        yield Mention(address, document.line(offset), "other")
