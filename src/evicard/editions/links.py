"""The addresses by which a post leads to cards and editions.

A manifest cannot hold the digest that is made from it, and a post may move or get another `base_url`. So a manifest
has `{edition}` in the place of the address of its own folder, and `{edition DIGEST}` for an earlier edition's.
"""

import posixpath
import re
from urllib.parse import quote

from evicard.base.outputs import CARDS, EDITIONS, EVIDENCE_SUFFIX, SVG_SUFFIX, edition_folder, edition_of
from evicard.base.text import escape
from evicard.posts.addresses import file_name

THIS_EDITION = "{edition}"
_FOLDER_IN_HTML = re.compile(rf'(?P<attribute> (?:href|src|srcset)=")[^"]*?{EDITIONS}/(?P<digest>[0-9a-f]{{12}})(?=/)')
_CARD_SUFFIXES = (SVG_SUFFIX, EVIDENCE_SUFFIX, ".png")


def portable(html: str, own: str) -> str:
    """HTML that evicard wrote, as the manifest of the edition with the digest `own` stores it."""

    def placeholder(found: re.Match[str]) -> str:
        return found["attribute"] + (THIS_EDITION if found["digest"] == own else f"{{edition {found['digest']}}}")

    # evicard writes no brace, so one that is there was typed, and must not pass for a placeholder.
    return _FOLDER_IN_HTML.sub(placeholder, html.replace("{", "&#123;"))


def with_folders(stored: str, own: str) -> str:
    """The reverse of `portable`, with addresses that start at the project's root."""
    return re.sub(r"\{edition(?: ([0-9a-f]{12}))?\}", lambda found: edition_folder(found[1] or own), stored)


class EditionLinks:
    """The addresses of editions as seen from one post."""

    def __init__(self, post: str, base_url: str | None) -> None:
        self._post = post
        if base_url:
            self._root = quote(base_url.rstrip("/"), safe="%/:@?=&+,;!#[]") + "/"
        else:
            self._root = "../" * post.count("/")

    def address(self, name: str) -> str:
        return self._root + quote(name)

    def readdressed(self, html: str) -> str:
        """HTML that evicard wrote, with each address of an edition as it must be from here."""
        return _FOLDER_IN_HTML.sub(
            lambda found: found["attribute"] + escape(self.address(edition_folder(found["digest"]))), html
        )

    def card_file(self, address: str) -> str | None:
        """The project name of the file that `address` leads to, if that may be a card's, frozen or not."""
        if self._root and not self._root.startswith("../") and address.startswith(self._root):
            address = posixpath.join("/", address.removeprefix(self._root))
        name = file_name(self._post, address)
        if name is None or not name.endswith(_CARD_SUFFIXES):
            return None
        folder = f"{edition_folder(digest)}/" if (digest := edition_of(name)) else ""
        return name if name.startswith(f"{folder}{CARDS}/") else None
