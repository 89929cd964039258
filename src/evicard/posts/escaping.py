"""Spells a value for the place in a post where a phrase puts it, so that a reader sees it as the text that it is."""

import re
from urllib.parse import quote

from evicard.base.patterns import lazy_pattern
from evicard.posts.document import Document
from evicard.posts.formats import Format
from evicard.posts.inline import as_text
from evicard.posts.patterns import LATEX_COMMANDS
from evicard.posts.scanner import body_start

# What no markup language, YAML or TOML takes for anything but text.
_PLAIN = lazy_pattern(r"(?![-+%] |\.\.| )(?:[^\W_]|(?<=[^\W_])[_:](?=[^\W_])|[ .,%+/()±×−°-])*(?<! )")
_IN_ADDRESS = lazy_pattern(r"""(?:://|\]\(<?|\b(?:href|src|srcset)=["']?|^ {0,3}\[[^\]]+\]: *)[^\s<>"')]*\Z""")
_MARGIN = lazy_pattern(r"[ \t>]*")
_LIST_MARGIN = lazy_pattern(r"(?:[ \t>]|[-+*] |\d+[.)] )*")
_STARTS_BLOCK = lazy_pattern(r"(?:#+|[-+=]+|\d+[.)])(?= |$)")
_LATEX_SIGN = lazy_pattern(f"[%&#_${{}}{re.escape(''.join(LATEX_COMMANDS))}]")
_VERBATIM = lazy_pattern(
    r"\\begin\{([vV]erbatim\*?|lstlisting|minted)\}(?s:.*?)\\end\{\1\}|\\(?:verb\*?|lstinline)([^\w{\[]).*?\2"
    r"|\\(?:url|href)\{[^}]*\}"
)


class Unspellable(Exception):
    """The value has signs that cannot be escaped in its place. The message names that place."""


def spelling(value: str, document: Document, offset: int) -> str:
    """`value` as it must be written at `offset`. Raises `Unspellable` where there is no safe way."""
    if document.format is Format.PLAIN:
        return _plain(value, "a file that is not Markdown, HTML or LaTeX")
    if document.format is Format.LATEX:
        return _for_latex(value, document, offset)
    if offset < body_start(document.content):
        return _plain(value, "front matter")
    before = _line_before(document, offset)
    if _IN_ADDRESS.search(before):
        return _for_address(value, before)
    if code := next((code for code in document.code if code.start <= offset < code.end), None):
        return _for_code(value, before, document.newline(offset), is_block=code.is_block)
    # An apostrophe would end an attribute that is in single quotes.
    text = as_text(value).replace("'", "&#39;") if "='" in before else as_text(value)
    if document.format is Format.MARKDOWN and _LIST_MARGIN.fullmatch(before) and _STARTS_BLOCK.match(text):
        return f"&#{ord(text[0])};{text[1:]}"
    return text


def is_shown_as_text(document: Document, offset: int) -> bool:
    """False in front matter and in an address, where a value cannot be marked up."""
    if not document.format.has_markers:
        return True
    return offset >= body_start(document.content) and not _IN_ADDRESS.search(_line_before(document, offset))


def _line_before(document: Document, offset: int) -> str:
    start, _ = document.line_range(document.line(offset))
    return document.content[start:offset].decode("utf-8-sig")


def _plain(value: str, place: str) -> str:
    if not _PLAIN.fullmatch(value):
        raise Unspellable(place)
    return value


def _for_address(value: str, before: str) -> str:
    if "/badge/" in before.rpartition("://")[2] and "?" not in before.rpartition("/badge/")[2]:
        # In the path of a static badge, a single hyphen parts the label from the message, and an underscore is a space.
        value = value.replace("-", "--").replace("_", "__")
    return quote(value, safe=",")


def _for_code(value: str, before: str, newline: str, *, is_block: bool) -> str:
    """Nothing can be escaped in code, so whatever could end it is refused."""
    if not is_block:
        if re.search(r"[`\n]", value) or ("|" in value and "|" in before):
            raise Unspellable("a code span")
        return value
    if "```" in value or "~~~" in value:
        raise Unspellable("a code block")
    margin = _MARGIN.match(before)
    return value.strip("\n").replace("\n", newline + (margin[0] if margin else ""))


def _for_latex(value: str, document: Document, offset: int) -> str:
    position, _ = document.positions(offset, offset)
    if any(found.start() < position < found.end() for found in _VERBATIM.finditer(document.source)):
        return _plain(value, "verbatim text")
    return _LATEX_SIGN.sub(lambda sign: LATEX_COMMANDS.get(sign[0], f"\\{sign[0]}"), " ".join(value.split()))
