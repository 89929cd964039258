"""The addresses by which a post leads to cards and editions.

A manifest cannot hold the digest that is made from it, and a post may move or get other `assets`. So a manifest
has `{edition}` in the place of the address of its own folder, and `{edition DIGEST}` for an earlier edition's.
"""

import re
from urllib.parse import unquote

from evicard.base.files import project_name
from evicard.base.outputs import CARDS, EDITIONS, EVIDENCE_SUFFIX, SVG_SUFFIX, edition_folder, edition_of
from evicard.editions.manifest import MANIFEST
from evicard.posts.addresses import split_address
from evicard.posts.placement import Placement

THIS_EDITION = "{edition}"
_FOLDER_IN_HTML = re.compile(rf'(?P<attribute> (?:href|src|srcset)=")[^"]*?{EDITIONS}/(?P<digest>[0-9a-f]{{12}})(?=/)')
_PUBLIC_FILE = re.compile(rf"(?<![^/]){EDITIONS}/[0-9a-f]{{12}}/(?:{CARDS}/.+|{re.escape(MANIFEST)})\Z")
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

    def __init__(self, placement: Placement) -> None:
        self.placement = placement

    def readdressed(self, address: str, own: str, *, is_written: bool) -> str:
        """The address of an edition's file as it must be from here. Any other address stays.

        `own` is the digest of the post's edition, and `is_written` says that the address stands in a marker.
        """
        placement = self.placement
        name = _file_of_edition(address)
        if name is None:
            return address
        is_for_copy = placement.folder is not None and placement.original_at(address) == name
        if not (is_written or is_for_copy or edition_of(name) == own):
            return address
        return placement.address(name) + split_address(address)[1]

    def card_file(self, address: str, own: str) -> str | None:
        """The project name of the file that `address` leads to, if that may be a card's, frozen or not.

        A file of the edition `own` is known wherever the post lay when the address was written. A copy of a card that
        is not frozen is not known, since only its content tells it from the author's own picture.
        """
        name = _file_of_edition(address)
        if name is None or edition_of(name) != own:
            path = self.placement.file_at(address) or ""
            name = path if name is None else self.placement.original_of(path)
        if name is None or not name.endswith(_CARD_SUFFIXES):
            return None
        folder = f"{edition_folder(digest)}/" if (digest := edition_of(name)) else ""
        return name if name.startswith(f"{folder}{CARDS}/") else None


def _file_of_edition(address: str) -> str | None:
    """The public file of an edition with which `address` ends."""
    found = _PUBLIC_FILE.search(project_name(unquote(split_address(address)[0])))
    return found[0] if found else None
