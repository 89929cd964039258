"""The kinds of text file that a post may be. Its name tells which."""

import posixpath
from enum import Enum


class Format(Enum):
    MARKDOWN = "Markdown"
    HTML = "HTML"
    LATEX = "LaTeX"
    PLAIN = "plain text"
    """Also any markup that evicard cannot escape a value for, such as reStructuredText."""

    @property
    def has_markers(self) -> bool:
        return self in (Format.MARKDOWN, Format.HTML)


_SUFFIXES = {
    Format.MARKDOWN: ("", ".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx", ".qmd", ".rmd"),
    Format.HTML: (".html", ".htm", ".xhtml"),
    Format.LATEX: (".tex", ".ltx", ".latex", ".sty"),
}


def format_of(path: str) -> Format:
    suffix = posixpath.splitext(path)[1].lower()
    return next((format for format, suffixes in _SUFFIXES.items() if suffix in suffixes), Format.PLAIN)
