"""The addresses in a post, in Markdown and in HTML: where they stand, which file each names, and how to change them."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias
from urllib.parse import quote, unquote

from evicard.base.files import project_name
from evicard.base.patterns import lazy_pattern
from evicard.base.text import escape
from evicard.posts.document import Document, Edit, Link, Ranges, apply_edits
from evicard.posts.tags import RAW_TEXT_ELEMENTS, Attribute

NewAddress: TypeAlias = Callable[[str], str | None]
"""Gives the address that is to stand in the place of another, or None if the link is to go."""

_SRCSET_CANDIDATE = lazy_pattern(r"(?P<address>[^\s,](?:\S*[^\s,])?)(?P<descriptor>[^,]*,?)")
"""One entry of a `srcset`, such as `a.png 2x,`. An address may hold commas, as a `data:` URL does."""
_ADDRESS_ATTRIBUTES = ("href", "src", "srcset", "poster", "data")
_MAY_HAVE_ADDRESS = lazy_pattern(f"(?i)(?:{'|'.join(_ADDRESS_ATTRIBUTES)})(?!-)".encode())
"""A tag without this has no address, so its attributes are not parsed. `(?!-)` leaves out `data-ev`."""
_ABSOLUTE = lazy_pattern(r"(?i)[a-z][a-z0-9+.-]*:|[/\\]{2}")
_PATH_AND_SUFFIX = lazy_pattern(r"([^?#]*)(.*)", re.DOTALL)
_FILE_NAME = lazy_pattern(r"(?<![\w./:%@+~-])[\w./:%@+~-]{1,500}\.(?:svg|png|evidence\.json)\b", re.IGNORECASE)
_QUOTED_FILE_NAME = lazy_pattern(r"""(?<=["'\[{])[\w./-]+(?:[ (),&]{1,3}[\w./-]*){1,20}+(?<=\.svg|\.png)(?=["'\]|}])""")
_DIRECTIVE = lazy_pattern(rb"[`~]{3,} *\{")
_COMMENT = lazy_pattern(rb"<!--.*?(?:-->|\Z)", re.DOTALL)


def addresses(document: Document) -> Iterator[tuple[str, int]]:
    """Yields each address, with the offset of its link or attribute."""
    yield from ((link.address, link.start) for link in document.links)
    for attribute in _address_attributes(document):
        if attribute.name == "srcset":
            yield from ((found["address"], attribute.start) for found in _SRCSET_CANDIDATE.finditer(attribute.value))
        else:
            yield attribute.value, attribute.start


def split_address(address: str) -> tuple[str, str]:
    """Returns an address's path, and its query and fragment."""
    path, suffix = _PATH_AND_SUFFIX.findall(address.strip())[0]
    return path, suffix


def file_name(post: str, address: str) -> str | None:
    """Returns the name in the project that `address` would have, or None for a URL or a place in the post."""
    path, _ = split_address(address)
    if not path or _ABSOLUTE.match(path):
        return None
    joined = posixpath.join(posixpath.dirname(post), project_name(unquote(path)))
    return project_name(posixpath.normpath(joined).lstrip("/"))


def with_addresses(document: Document, new_address: NewAddress) -> bytes:
    """Returns the post with each address changed. A link that loses its address keeps its text."""
    edits = [edit for link in document.links for edit in link_edits(link, new_address)]
    return apply_edits(document.content, [*edits, *attribute_edits(document, new_address)])


def attribute_edits(document: Document, new_address: NewAddress) -> list[Edit]:
    return [edit for attribute in _address_attributes(document) for edit in _html_attribute(attribute, new_address)]


def named_pictures(document: Document) -> Iterator[tuple[str, int]]:
    """Yields what looks like the name of a picture or an evidence file, where Markdown and HTML have no address.

    A site generator may show it all the same: from front matter, a shortcode, a template's tag, a directive or LaTeX.
    """
    examples = [code[:2] for code in document.code if not _DIRECTIVE.match(document.content, code.start)]
    links = [(link.text_end, link.end) for link in document.links if "{" not in link.address]
    attributes = [(one.start, one.end) for one in _address_attributes(document) if "{" not in one.value]
    comments = [found.span() for found in _COMMENT.finditer(document.content)]
    elsewhere = Ranges([*examples, *links, *attributes, *comments])
    for found in chain(_FILE_NAME.finditer(document.source), _QUOTED_FILE_NAME.finditer(document.source)):
        start, end = document.offsets(*found.span())
        if not elsewhere.touch(start, end):
            yield found[0], start


def _address_attributes(document: Document) -> Iterator[Attribute]:
    """A post's scripts and styles are left alone."""
    for tag in document.tags:
        if tag.name not in RAW_TEXT_ELEMENTS and _MAY_HAVE_ADDRESS.search(tag.source):
            yield from (attribute for attribute in tag.attributes() if attribute.name in _ADDRESS_ATTRIBUTES)


def link_edits(link: Link, new_address: NewAddress) -> Iterator[Edit]:
    address = new_address(link.address)
    if address is None:
        yield Edit(link.start, link.text_start, b"")
        yield Edit(link.text_end, link.end, b"")
    elif address != link.address:
        # A link by reference becomes an inline one, so that no definition has to be found and edited.
        title = f' "{escape(link.title)}"' if link.title else ""
        destination = quote(address, safe="%/:@?=&+,;!#~")
        yield Edit(link.text_end, link.end, f"]({destination}{title})".encode())


def _html_attribute(attribute: Attribute, new_address: NewAddress) -> Iterator[Edit]:
    def new_candidate(candidate: re.Match[str]) -> str:
        address = new_address(candidate["address"])
        return "" if address is None else address + candidate["descriptor"]

    value: str | None
    if attribute.name == "srcset":
        value = _SRCSET_CANDIDATE.sub(new_candidate, attribute.value)
    else:
        value = new_address(attribute.value)
    if value != attribute.value:
        replacement = f' {attribute.name}="{escape(value)}"' if value else ""
        yield Edit(attribute.start, attribute.end, replacement.encode())
