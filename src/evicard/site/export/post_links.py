"""Makes a post's links work where it is exported. One that cannot goes, and its text stays. Nothing else changes."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any
from urllib.parse import quote

from evicard.base.findings import Finding
from evicard.base.text import escape
from evicard.posts.filler import spliced
from evicard.posts.scanner import HTML, MARKDOWN, PREAMBLE
from evicard.site.links import Links

Edit = tuple[int, int, bytes]

_ATTRIBUTE = re.compile(rb"""\s++([^\s=/>]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ADDRESSES = (b"href", b"src", b"srcset", b"poster")
_FIX = "link to a public address, or set `base_url` in evicard.toml"


def body_start(content: bytes) -> int:
    """Where a post's text begins, after any byte order mark and front matter."""
    preamble = PREAMBLE.match(content)
    return preamble.end() if preamble else 0


def relinked(path: str, content: bytes, links: Links) -> tuple[bytes, list[Finding]]:
    """The post, and a note for each file that it no longer links to."""
    first = body_start(content)
    post = _Relinker(path, content[first:], links)
    return content[:first] + spliced(post.body, sorted(post.edits())), list(post.notes.values())


class _Relinker:
    def __init__(self, path: str, body: bytes, links: Links) -> None:
        self.path, self.body, self.links = path, body, links
        self.notes: dict[str, Finding] = {}

    def edits(self) -> Iterator[Edit]:
        events: Any = MARKDOWN.events_with_range(self.body.decode())
        opened: list[dict[str, Any]] = []
        text_end = quotes = 0
        for event, place in events:
            [(kind, detail)] = event.items() if isinstance(event, dict) else [(event, None)]
            start, end = place["start"], place["end"]
            if kind == "Start" and isinstance(detail, dict) and (link := detail.get("Link") or detail.get("Image")):
                opened.append(link)
            elif kind == "End" and detail in ("Link", "Image"):
                yield from self._link(opened.pop(), start, text_end, end)
            elif kind == "InlineHtml" or (kind, detail) == ("Start", "HtmlBlock"):
                yield from self._html(start, end, quotes > 0)
            elif isinstance(detail, dict) and "BlockQuote" in detail:
                quotes += 1 if kind == "Start" else -1
            text_end = start if kind == "Start" else end

    def _new(self, address: str) -> str | None:
        target = self.links.follow(self.path, address)
        if target.kind != "withheld":
            return target.address
        message = f"{target.name} is not exported, because {target.address}; the link to it is taken out"
        self.notes[target.name] = Finding("unlinked", message, self.path, None, _FIX, level="note")
        return None

    def _link(self, link: dict[str, Any], start: int, text_end: int, end: int) -> Iterator[Edit]:
        if link["link_type"] in ("Autolink", "Email") or (new := self._new(link["dest_url"])) == link["dest_url"]:
            return
        tail = self.body.index(b"]", text_end)
        # The parser's range leaves out the empty brackets of `[text][]`.
        end += 2 * (link["link_type"] == "Collapsed" and self.body.startswith(b"[]", end))
        if new is None:
            yield from ((start, self.body.index(b"[", start) + 1, b""), (tail, end, b""))
        else:
            title = f' "{escape(link["title"])}"' if link["title"] else ""
            yield tail, end, f"]({quote(new, safe='%/:@?=&+,;!#~')}{title})".encode()

    def _html(self, start: int, end: int, quoted: bool) -> Iterator[Edit]:
        source = self.body[start:end]
        if quoted:  # The mark at the start of a line would seem to end a tag.
            source = re.sub(rb"(?<=\n)[ \t>]+", lambda marks: b" " * len(marks[0]), source)
        for tag in HTML.finditer(source):
            for found in _ATTRIBUTE.finditer(source, *tag.span()) if tag["tag"] else ():
                if (key := found[1].lower()) in _ADDRESSES:
                    old = unescape(b"".join(filter(None, found.groups()[1:])).decode())
                    new = self._candidates(old) if key == b"srcset" else self._new(old)
                    if new != old:
                        attribute = b' %b="%b"' % (key, escape(new).encode()) if new else b""
                        yield start + found.start(), start + found.end(), attribute

    def _candidates(self, srcset: str) -> str:
        def replaced(found: re.Match[str]) -> str:
            new = self._new(found[1])
            return "" if new is None else new + found[2]

        return re.sub(r"([^\s,](?:\S*[^\s,])?)([^,]*,?)", replaced, srcset)
