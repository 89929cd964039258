"""The regular expression for a phrase, as it may be spelt in a post's source.

An author wraps lines, sets a figure in bold and escapes signs, and the words still read the same.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from html.entities import codepoint2name

from evicard.base.patterns import lazy_pattern
from evicard.posts import particles
from evicard.posts.formats import Format
from evicard.values.verdicts import Vocabulary, folded, prose_pattern

LATEX_COMMANDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"\ensuremath{\pm}",
    "×": r"\ensuremath{\times}",
    "−": r"\ensuremath{-}",
    "≤": r"\ensuremath{\leq}",
    "≥": r"\ensuremath{\geq}",
    "μ": r"\ensuremath{\mu}",
    "µ": r"\ensuremath{\mu}",
}
"""How LaTeX spells the signs for which a backslash before them will not do."""
_OTHER_LATEX = {"±": (r"\pm", r"$\pm$"), "×": (r"\times", r"$\times$"), ",": ("{,}",)}

_INLINE_TAG = r"</?(?:b|strong|i|em|code|mark|u|ins|kbd|small|span)(?: [^<>\n]{0,200})?>"
_MARKDOWN_MARK = "[*_`]"
_EMPHASIS = {
    Format.MARKDOWN: f"{_MARKDOWN_MARK}|{_INLINE_TAG}",
    Format.HTML: _INLINE_TAG,
    Format.LATEX: r"\\(?:text(?:bf|it|tt|sc)|math(?:bf|rm)|emph|underline|num)\{|[{}$]|\\[()]",
    Format.PLAIN: r"[*`]",
}
_BLANK = {
    Format.MARKDOWN: r"[^\S\r\n]|&(?:nbsp|#(?:9|10|32|160));|%20",
    Format.HTML: r"[^\S\r\n]|&(?:nbsp|#(?:9|10|32|160));|%20",
    Format.LATEX: r"[^\S\r\n]|~|\\[ ,]",
    Format.PLAIN: r"[^\S\r\n]",
}
# In order: a closing quotation mark, the end of a link, a footnote or a citation, and an aside in brackets.
_UNSPOKEN = (
    r"""["'”’」』]|\](?:\([^()\n]*\)|\[[^\]\n]*\])|</a>|\[\^[^\]\s]+\]|\\(?:cite\w*|footnote)\{[^{}]*\}"""
    r"|\([^()\n]{1,80}\)"
)
_CLOSING_SIGN = lazy_pattern(r"""(?<=["'”’」』)\]>}$*_`])""")
_LINE_BREAK = r"(?:\r\n?+|\n)[ \t>]*"

_NUMBER = r"(?:(?<![\w)%])[-+−])?(?:\d+(?:(?:[.,]|\{,\})\d+)*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER_IN_VALUE = lazy_pattern(rf"({_NUMBER})")
_UNIT_IN_VALUE = lazy_pattern(r" ?(?:[%+]|[A-Za-zµμ]{1,3})")
_HASH = lazy_pattern(r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}")
HANGUL = r"[^\W\x00-\x7f]"
"""Any letter outside ASCII will do. The range of the syllables would cost a millisecond in each pattern."""
WORD = rf"(?:[A-Za-z]+(?:-[A-Za-z]+)?|{HANGUL}{{1,6}})"

# A figure is never the end or the start of a longer one, such as the 43 of `1,043`, `0.43`, `-43`, `v43` or `43.5`.
_START_OF_FIGURE = r"(?<![A-Za-z\d])(?<!\d[.,])(?!(?<=\.)\d)(?!(?<=(?<![\w)%])[-+−])\d)(?<!\d\{,\})"
_END_OF_FIGURE = r"(?!(?<=\d)(?:(?:[.,]|\{,\})?\d|[eE][-+]?\d))(?!(?<=[A-Za-z])(?:[A-Za-z\d]|_[A-Za-z\d]))"
# Where a phrase starts or ends with a hole, no words show that the value is whole: `NOT_PASS`, `미통과`, `1.2.0-rc1`.
_START_OF_VALUE = rf"(?!(?<=[A-Za-z\d][-_])[A-Za-z])(?!(?<={HANGUL}){HANGUL})"
_END_OF_VALUE = r"(?!(?<=[A-Za-z])[-.][A-Za-z\d])(?!(?<=\d)[-+.]?[A-Za-z]+\.?\d)(?!(?<=\s)[^\W_])"


def emphasis(format: Format, source: str | None = None) -> str:
    """Matches any markup that only sets off the text beside it, or none. With a `source`, it is for that text alone."""
    # A phrase has this twice for each space, and the tags are half of what it costs to compile.
    lacks_tags = format is Format.MARKDOWN and source is not None and not re.search(_INLINE_TAG, source)
    return f"(?:{_MARKDOWN_MARK if lacks_tags else _EMPHASIS[format]}){{0,6}}?"


def before_particle(format: Format) -> str:
    """Matches what may stand between a value and its Korean particle without changing the particle's form."""
    return f"(?:{_UNSPOKEN}|{_EMPHASIS[format]}){{0,12}}?"


def phrase_pattern(words: Sequence[str], figures: Sequence[str], format: Format, source: str) -> re.Pattern[str]:
    """For searching `source`. It has a group for each hole, which matches the pattern that `figures` has for it."""
    words = [unicodedata.normalize("NFC", part) for part in words]
    words[0] = words[0].lstrip()
    words[-1] = words[-1].rstrip()
    marks = emphasis(format, source)
    pattern = _starting_where(_start(words[0]), _words(words[0], format, marks))
    for index, (figure, after) in enumerate(zip(figures, words[1:], strict=True)):
        if (index or words[0]) and not words[index][-1:].isspace():  # A space brings its own marks.
            pattern += marks
        pattern += f"({figure}){_END_OF_FIGURE}"
        if particle := particles.leading(after):
            pattern += marks + _either_form(particle, format)
            pattern += _words(after[len(particle.written) :], format, marks)
        elif after:
            pattern += _words(after, format, marks) if after[0].isspace() else marks + _words(after, format, marks)
    return re.compile(pattern + _end(words[-1]))


def figure_pattern(known: Collection[str], format: Format, verdict_words: Vocabulary, *, others: bool = True) -> str:
    """Matches each of the `known` texts. With `others`, also any figure of their kind, which may be a wrong one."""
    alternatives = [spelt(text, format) for text in sorted(known, key=lambda text: (-len(text), text))]
    if others:
        alternatives += sorted({kind for text in known for kind in _kinds(text, format, verdict_words)})
    return "|".join(alternatives)


def standing_alone(text: str, format: Format) -> re.Pattern[str]:
    """Matches `text` where it is no part of a longer figure."""
    return re.compile(_starting_where(_START_OF_FIGURE, spelt(text, format)) + _END_OF_FIGURE)


@lru_cache(maxsize=1024)
def spelt(text: str, format: Format) -> str:
    """Matches `text` however it is wrapped and escaped."""
    return "".join(_token(token, format) for token in re.findall(r"\s+|[^\W_]+|.", text))


def _words(text: str, format: Format, marks: str) -> str:
    """As `spelt`, and the `marks` of emphasis may stand on either side of any space."""
    parts = re.split(r"(\s+)", text)
    return "".join(marks + spelt(part, format) + marks if part.isspace() else _word(part, format) for part in parts)


def _word(word: str, format: Format) -> str:
    """A particle after a closing sign may be that of a value, as in `**0.98**로`, so it matches in either form."""
    pattern = ""
    for index, part in enumerate(_CLOSING_SIGN.split(word)):
        if index and (particle := particles.leading(part)):
            pattern += _either_form(particle, format) + spelt(part[len(particle.written) :], format)
        else:
            pattern += spelt(part, format)
    return pattern


def _either_form(particle: particles.Particle, format: Format) -> str:
    return f"(?:{'|'.join(spelt(form, format) for form in particle.forms)})"


def _token(token: str, format: Format) -> str:
    if token.isspace():
        blank = f"(?:{_BLANK[format]})"
        # Words do not run on into the next paragraph, unless the phrase has a blank line too.
        if token.count("\n") > 1 or format is Format.HTML:
            return rf"(?:{blank}|[\r\n][ \t>]*+)++"
        return f"(?:{blank}*+{_LINE_BREAK}|{blank}++)"
    spellings = [token, unicodedata.normalize("NFD", token)]
    if token == "-":
        spellings += ["--", "−"]  # A badge's address doubles it.
    if format.has_markers and not (token.isascii() and token.isalnum()):
        spellings.append("".join(f"%{byte:02X}" for byte in token.encode()))
    if len(token) == 1 and not token.isalnum():
        spellings += _escapes(token, format)
    elif format is Format.LATEX:
        spellings.append("".join(LATEX_COMMANDS.get(character, character) for character in token))
    alternatives = [re.escape(one) for one in sorted(set(spellings), key=lambda one: (-len(one), one))]
    return alternatives[0] if len(alternatives) == 1 else f"(?:{'|'.join(alternatives)})"


def _escapes(sign: str, format: Format) -> list[str]:
    if format is Format.LATEX:
        return [LATEX_COMMANDS.get(sign, f"\\{sign}"), *_OTHER_LATEX.get(sign, ())]
    spellings = [] if format is Format.HTML else [f"\\{sign}"]
    if format.has_markers:
        spellings.append(f"&#{ord(sign)};")
        if name := codepoint2name.get(ord(sign)):
            spellings.append(f"&{name};")
        if sign == "_":
            spellings.append("__")
    return spellings


def _kinds(text: str, format: Format, verdict_words: Vocabulary) -> list[str]:
    """The patterns for the figures that are like `text`."""
    if folded(text) in verdict_words:
        words = sorted(verdict_words, key=len, reverse=True)
        # Where the value is not in capitals, a verdict cannot be told from other words by them.
        verdict = prose_pattern(words) if text.isupper() else f"(?i:{'|'.join(map(re.escape, words))})"
        return [verdict, _NUMBER] if text == "GAP" else [verdict]
    if _HASH.fullmatch(text):
        return ["[0-9a-f]{7,}"]
    parts = _NUMBER_IN_VALUE.split(text)
    if len(parts) == 1:
        return []
    patterns = [_NUMBER if index % 2 else spelt(part, format) for index, part in enumerate(parts)]
    if _UNIT_IN_VALUE.fullmatch(parts[-1]):
        patterns[-1] = f"(?:(?:{_BLANK[format]})?(?:{spelt('%', format)}|[+]|[A-Za-zµμ]{{1,3}}))?"
    return ["".join(patterns)]


def _starting_where(condition: str, pattern: str) -> str:
    """The same as `condition + pattern`, for a condition of no width and a pattern that is a spelling of some text."""
    if not pattern[:1].isalnum():
        return condition + pattern
    # A search is far faster for a pattern that starts with a literal, so the condition looks back from after it.
    return f"{pattern[0]}(?<={condition}.){pattern[1:]}"


def _start(words: str) -> str:
    """A phrase does not start in the middle of a word."""
    if not words:
        return _START_OF_FIGURE + _START_OF_VALUE
    if words[0].isdigit():
        return _START_OF_FIGURE
    if words[0].isascii():
        return r"(?<![A-Za-z\d])" if words[0].isalpha() else ""
    return f"(?<!{HANGUL})" if "가" <= words[0] <= "힣" else ""


def _end(words: str) -> str:
    """Nor does it end in one, unless that is Korean, where endings and particles follow without a space."""
    if words.endswith((".", ",")):
        return r"(?!\d)"
    return _END_OF_FIGURE if words else _END_OF_VALUE
