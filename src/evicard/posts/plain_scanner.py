"""Scans a post that is neither Markdown nor HTML. Its paragraphs are its passages, and it has no tags or links."""

import re

from evicard.posts.document import Document, Passage
from evicard.posts.formats import Format

_PARAGRAPH = re.compile(r"(?:[^\r\n]*\S[^\r\n]*(?:\r\n?|\n|\Z))+")
_LATEX = re.compile(
    r"""
      \\ (?P<sign> [%&#_${}] )
    | (?P<space> ~ | \\[ ,;] | \\\\ (?:\[[^\]\n]*\])? )
    | (?P<comma> \{,\} )
    | % [^\r\n]*                                                        # a comment
    | \\ (?: documentclass | usepackage | includegraphics | input | include | label | \w*ref | \w*cite\w* | url
           | bibliography\w* | [vh]space | set(?:length|counter) | c(?:mid)?(?:line|rule) | begin | end | rule
           | fontsize | definecolor | geometry )
      \*? (?: \[[^\]]*\] | \([a-z]+\) | \{ (?: [^{}] | \{[^{}]*\} )* \} )*  # a command whose arguments are no text
    | \\ (?: multi(?:column|row) | resizebox ) \{[^{}]*\} \{[^{}]*\}
    | \\ (?:re)?newcommand \{? \\\w+ \}? (?:\[\d\])? | \#\d
    | (?P<command> \\ [A-Za-z]+ \*? | [{}$] )
    """,
    re.VERBOSE,
)


def scan_plain(content: bytes, format: Format) -> Document:
    document = Document(content, format)
    for paragraph in _PARAGRAPH.finditer(document.source):
        passage = Passage()
        start, end = paragraph.span()
        for markup in _LATEX.finditer(document.source, start, end) if format is Format.LATEX else ():
            _add(document, passage, start, markup.start())
            _add(document, passage, *markup.span(), _shown(markup))
            start = markup.end()
        _add(document, passage, start, end)
        if passage.pieces:
            document.passages.append(passage)
    return document


def _shown(markup: re.Match[str]) -> str:
    if markup["comma"]:
        return ","
    if markup["command"] in ("{", "}", "$"):
        return ""
    return markup["sign"] or " "


def _add(document: Document, passage: Passage, start: int, end: int, shown: str | None = None) -> None:
    if text := document.source[start:end] if shown is None else shown:
        first, last = document.offsets(start, end)
        passage.add(text, first, end=last)
