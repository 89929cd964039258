"""Scans a post that is neither Markdown nor HTML. Its passages are paragraphs and code, and it has no tags or links."""

import posixpath
import re

from evicard.base.patterns import lazy_pattern
from evicard.posts.document import CELL, Document, Passage, TextKind
from evicard.posts.formats import Format, format_of

_PARAGRAPH = lazy_pattern(r"(?:(?<![^\S\r\n])[^\S\r\n]*+\S[^\r\n]*(?:\r\n?|\n|\Z))+")
_PROSE_SUFFIXES = ("txt", "text", "rst", "adoc", "org", "typ", "wiki", "textile", "cff", "srt", "vtt")
"""A plain file of any other name is source code or data."""
_LATEX_BLOCK = lazy_pattern(
    r"(?m)^[^%\n]*?\\begin\{(?P<name>[Vv]erbatim|lstlisting|minted|alltt"
    r"|(?P<unseen>equation|align|gather|multline|displaymath|tikzpicture|algorithmic|thebibliography|comment))\*?\}"
    r"(?:\[[^\]]*\])?(?:\{(?P<language>\w+)\})?(?P<code>(?s:.*?))(?:\\end\{(?P=name)\*?\}|\Z)"
)
_PLAIN_BLOCKS = {
    "rst": lazy_pattern(
        r"(?m)(?:^(?P<indent> *+)\.\. (?:code(?:-block)?|sourcecode|(?P<unseen>math|toctree)):: *(?P<language>\w*)"
        r"|^(?P<lead> *+)(?!\.\. ).*::)\s*\n(?P<code>(?:(?:(?P=indent)|(?P=lead)) +.*\n?|\r?\n)*)"
    ),
    "adoc": lazy_pattern(r"(?m)^(?:\[source, ?(?P<language>\w+).*\n)?(----|\.{4})\r?\n(?P<code>(?s:.*?))^\2\r?$"),
    "org": lazy_pattern(r"(?im)^ *#\+begin_(?:src|example) *(?P<language>\w*).*\n(?P<code>(?s:.*?))^ *#\+end_\w+"),
    "typ": lazy_pattern(r"(?m)^```(?P<language>\w*).*\n(?P<code>(?s:.*?))^```"),
}
_PLAIN_MARKUP = lazy_pattern(
    r"""
      (?P<ticks> ``? ) (?P<code> [^`\n]+ ) (?P=ticks) (?! _ )
    | ^ [ ]* : (?! alt | description | caption ) [\w-]+ : [ ] (?= .{0,20} $ ) .*    # an option, such as a width
    | \b (?: width | height | scale | cols | levels? ) = \S+
    | ^ [ ]* \#(?: set | import | show ) [ ] .*
    """,
    re.VERBOSE | re.MULTILINE,
)
_LATEX_SIGNS = {r"\times": "×", r"\pm": "±", r"\sim": "~", "{": "", "}": "", "$": ""}
_LATEX = lazy_pattern(
    r"""
      \\ (?P<sign> [%&#_${}] )
    | (?P<space> ~ | \\[ ,;] )
    | (?P<row> \\\\ (?:\[[^\]\n]*\])? ) | (?P<cell> [ ]* & [ ]* )
    | \\ (?: texttt | lstinline ) \{ (?P<code> [^{}]+ ) \} | \\verb (?P<bar>\W) .*? (?P=bar)
    | \\\[ (?s:.{0,2000}?) \\\] | \$\$ [^$]* \$\$ | \\ d?frac (?: \{[^{}]*\} ){2}       # a formula
    | \$ (?= [^$]{0,200} [_^] ) (?! [^$]{0,200} \d\.\d ) [^$]{1,200} (?<! \s ) \$
    | [_^] (?: \{[^{}]*\} | \d )
    | -? [\d.]{1,8} (?: pt | em | ex | [cm]m | in ) \b | [\d.]{1,8} \\ \w+ (?: width | height | skip )   # a length
    | \\ (?: href | (?:row|cell|text)?color | scalebox | date | thanks | pgfplotsset | hypersetup ) \{[^{}]*\}
    | \\ renewcommand \{? \\ \w+ stretch \}? \{[^{}]*\}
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


def is_prose_file(path: str) -> bool:
    return format_of(path) is Format.LATEX or _suffix(path) in _PROSE_SUFFIXES


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower().removeprefix(".").replace("asciidoc", "adoc")


def scan_plain(content: bytes, format: Format, path: str) -> Document:
    document = Document(content, format)
    suffix = _suffix(path)
    if not is_prose_file(path):
        _add_code(document, 0, len(document.source), suffix)
        return document
    blocks = _LATEX_BLOCK if format is Format.LATEX else _PLAIN_BLOCKS.get(suffix)
    start = 0
    for block in blocks.finditer(document.source) if blocks else ():
        parts = block.groupdict()
        # In reStructuredText, a block opens at the end of a line of prose.
        _add_prose(document, start, block.start() if parts.get("lead") is None else block.start("code"))
        if not parts.get("unseen"):
            _add_code(document, *block.span("code"), block["language"] or "")
        start = block.end()
    _add_prose(document, start, len(document.source))
    return document


def _add_code(document: Document, start: int, end: int, language: str) -> None:
    passage = Passage("code", language=language.lower())
    _add(document, passage, start, end, kind="code")
    _keep(document, passage)


def _add_prose(document: Document, first: int, last: int) -> None:
    is_latex = document.format is Format.LATEX
    for paragraph in _PARAGRAPH.finditer(document.source, first, last):
        passage = Passage()
        start, end = paragraph.span()
        for markup in (_LATEX if is_latex else _PLAIN_MARKUP).finditer(document.source, start, end):
            _add(document, passage, start, markup.start())
            if markup["code"]:
                _add(document, passage, *markup.span("code"), kind="code")
            else:
                _add(document, passage, *markup.span(), _shown(markup) if is_latex else " ")
            if is_latex and (markup["row"] or markup[0].startswith(r"\begin{tab")):
                passage = _end_row(document, passage)
            start = markup.end()
        _add(document, passage, start, end)
        _keep(document, passage)


def _end_row(document: Document, passage: Passage) -> Passage:
    """Ends a line of LaTeX, which may be a table's row, and returns the next passage."""
    if CELL in passage.text():
        is_in_table = bool(document.passages) and document.passages[-1].role in ("header", "row")
        passage.role = "row" if is_in_table else "header"
    _keep(document, passage)
    return Passage()


def _keep(document: Document, passage: Passage) -> None:
    if passage.pieces:
        document.passages.append(passage)


def _shown(markup: re.Match[str]) -> str:
    if markup["comma"]:
        return ","
    if markup["cell"]:
        return CELL
    return markup["sign"] or _LATEX_SIGNS.get(markup["command"], " ")


def _add(
    document: Document, passage: Passage, start: int, end: int, shown: str | None = None, kind: TextKind = "prose"
) -> None:
    if text := document.source[start:end] if shown is None else shown:
        first, last = document.offsets(start, end)
        passage.add(text, first, kind, last)
