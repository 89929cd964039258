"""Makes text safe to show: no colour codes, no invisible characters, and no markup."""

import re
import unicodedata

from evicard.base.patterns import lazy_pattern

REMOVED = "[removed]"
"""Stands for a private value, in captures, on cards and in messages."""
NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")

_ANSI = lazy_pattern(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])")
_NEWLINE = lazy_pattern("\r\n?|[\u2028\u2029]")
# Control characters, marks that reorder text, and code points that XML forbids.
_INVISIBLE = lazy_pattern(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def strip_ansi(text: str) -> str:
    return _ANSI.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Returns `text` as NFC, with no colour codes, one kind of newline, and invisible characters as `<U+202E>`."""
    if not text.isprintable():
        text = _NEWLINE.sub("\n", strip_ansi(text))
        text = _INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)
    return unicodedata.normalize("NFC", text)


def escape(text: str) -> str:
    """Escapes `text` for XML content or a double-quoted attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def unescape(text: str) -> str:
    """Undoes `escape`."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")


def is_syllable(character: str) -> bool:
    """Whether it is a syllable of Hangul. As a regular expression, their range takes a millisecond to compile."""
    return "가" <= character <= "힣"


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def without_spaces(text: str) -> str:
    """Wrapping may fall anywhere, so drawn texts are compared without their white space."""
    return "".join(text.split())
