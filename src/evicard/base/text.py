"""Text as a reader should see it, and the one definition of a number or verdict standing in prose."""

import re
import unicodedata

REMOVED = "[removed]"
"""Stands for a private value, in captures, on cards and in messages."""
NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")

_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])")
_NEWLINE = re.compile("\r\n?|[\u2028\u2029]")
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

# Digits joined to Latin letters before them belong to a name (p95, SHA-256, v2.1, pass@1), as do digits with letters
# and more digits after them (a hash) and 3D-style initials. A unit or a Korean counter does not make a name.
_CLAIM = re.compile(
    r"(?P<verdict>(?<![A-Za-z0-9_])(?:PASS(?:ED)?|FAIL(?:ED|URE)?|GAP)(?:_[A-Z0-9]+)*(?![A-Za-z0-9_]))"
    r"|(?:[A-Za-z]|[23][DF]|\d+[a-f]+\d(?=[\da-f]{3}))\w*?(?![A-Za-z0-9_])(?:[-.@]\d\w*?(?![A-Za-z0-9_]))*"
    f"|(?P<number>{NUMERAL.pattern})"
)


def strip_ansi(text: str) -> str:
    return _ANSI.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """NFC text with colour codes gone, one kind of newline, and control and direction characters spelt out."""
    if not text.isprintable():
        text = _UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", _NEWLINE.sub("\n", strip_ansi(text)))
    return unicodedata.normalize("NFC", text)


def claims_in(text: str) -> list[re.Match[str]]:
    """The free-standing numbers (group `number`) and upper-case verdict words (group `verdict`) in `text`."""
    return [found for found in _CLAIM.finditer(text) if found.lastgroup]


def escape(text: str) -> str:
    """`text` for XML content or a double-quoted attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
