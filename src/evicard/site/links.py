"""Where a post's links may lead once it is published. Of the project's other files, only pictures go with it."""

import posixpath
import re
from collections.abc import Container
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from evicard.base import limits
from evicard.base.files import Root, project_name
from evicard.base.findings import Finding
from evicard.privacy import Scanner

_ABSOLUTE = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|[/\\]{2}")
_PARTS = re.compile(r"([^?#]*)(.*)", re.DOTALL)
_PICTURES = {
    ".png": ("image/png", rb"\x89PNG"),
    ".jpg": ("image/jpeg", rb"\xff\xd8"),
    ".jpeg": ("image/jpeg", rb"\xff\xd8"),
    ".gif": ("image/gif", rb"GIF8"),
    ".webp": ("image/webp", rb"RIFF.{4}WEBP"),
    ".avif": ("image/avif", rb".{4}ftyp"),
    ".svg": ("image/svg+xml", rb".*?<(?:\w+:)?svg[\s>]"),
}
# A picture saved under another picture's extension is an ordinary file, and browsers show it.
_ANY_PICTURE = re.compile(b"|".join(start for _, start in _PICTURES.values()), re.DOTALL)


def picture_type(name: str) -> str | None:
    return _PICTURES.get(posixpath.splitext(name)[1].lower(), (None,))[0]


class Target(NamedTuple):
    kind: Literal["away", "published", "withheld"]
    """`away` is whatever is no file of the project: a URL, a place in the same post, a page of the author's site."""
    address: str
    """What the post should say in place of what it does. For what is withheld, the reason."""
    name: str = ""


class Links:
    def __init__(
        self, root: Root, published: Container[str], pinned: Container[str], scanner: Scanner, base_url: str | None
    ) -> None:
        self._root, self._published, self._pinned = root, published, pinned
        self._scanner, self._base_url = scanner, base_url
        self._refusals: dict[str, str | None] = {}
        self.pictures: dict[str, bytes] = {}
        """The pictures that were linked to so far, as they were read and judged."""
        self.findings: list[Finding] = []

    def publishes(self, name: str) -> bool:
        return name in self._published

    def follow(self, post: str, address: str) -> Target:
        path, rest = _PARTS.findall(address.strip())[0]
        if not path or _ABSOLUTE.match(path):
            return Target("away", address)
        folder = posixpath.dirname(post)
        name = project_name(posixpath.normpath(posixpath.join(folder, project_name(unquote(path)))).lstrip("/"))
        refusal = None if self.publishes(name) else self._refusal(name)
        if refusal is None:
            if path.startswith("/"):
                address = quote(posixpath.relpath("/" + name, "/" + folder)) + rest
            return Target("published", address, name)
        if path.startswith("/") and not (name and self._root.exists(name)):
            return Target("away", address)
        if self._base_url and not name.startswith("..") and self._root.exists(name):
            return Target("away", f"{self._base_url.rstrip('/')}/{quote(name)}{rest}")
        return Target("withheld", refusal, name)

    def _refusal(self, name: str) -> str | None:
        if name not in self._refusals:
            try:
                self._refusals[name] = self._take(name)
            except FileNotFoundError:
                self._refusals[name] = "it is missing"
            except OSError as error:
                self._refusals[name] = str(error.strerror)
        return self._refusals[name]

    def _take(self, name: str) -> str | None:
        for one in (name, self._root.target(name)):
            if one in self._pinned or one.casefold().startswith("receipts/"):
                return "it is a receipt"
            if not picture_type(one):
                return "it is no card, post or picture"
        content = self._root.read(name, limits.RECEIPT_BYTES)
        if not _ANY_PICTURE.match(content):
            return "it does not hold a picture"
        if name.lower().endswith(".svg") and (private := self._scanner.text(content.decode(errors="replace"), name)):
            self.findings += private
            return "it holds a private value"
        self.pictures[name] = content
        return None
