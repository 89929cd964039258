"""The regular expression for a phrase, as it may be spelt in a post's source.

An author wraps lines, sets a figure in bold and escapes signs, and the words still read the same.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from html.entities import codepoint2name

from evicard.base.patterns import lazy_pattern
from evicard.base.text import is_syllable
from evicard.posts import particles
from evicard.posts.document import Document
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

_INLINE_TAGS = tuple(
    rf"</?(?:{names})(?: [^<>\n]{{0,200}})?>" for names in ("span", "b|strong|i|em|code|mark|u|ins|kbd|small")
)
"""Spans are listed apart, so that a post with only its markers' spans leaves the other tags out of its patterns."""
_EMPHASIS = {
    Format.MARKDOWN: ("[*_`]", *_INLINE_TAGS),
    Format.HTML: _INLINE_TAGS,
    Format.LATEX: (r"\\(?:text(?:bf|it|tt|sc)|math(?:bf|rm)|emph|underline|num)\{", "[{}$]", r"\\[()]"),
    Format.PLAIN: ("[*`]",),
}
_FEW = "{0,6}?"
_BLANK = r"[^\S\r\n]"
_BLANKS_OF_THE_WEB = ("&nbsp;", "&#(?:9|10|32|160);", "%20")
_ESCAPED_BLANKS = {
    Format.MARKDOWN: _BLANKS_OF_THE_WEB,
    Format.HTML: _BLANKS_OF_THE_WEB,
    Format.LATEX: ("~", r"\\[ ,]"),
    Format.PLAIN: (),
}
# In order: a closing quotation mark, the end of a link, a footnote or a citation, and an aside in brackets.
_UNSPOKEN = (
    r"""["'”’」』]|\](?:\([^()\n]*\)|\[[^\]\n]*\])|</a>|\[\^[^\]\s]+\]|\\(?:cite\w*|footnote)\{[^{}]*\}"""
    r"|\([^()\n]{1,80}\)"
)
_CLOSING_SIGN = lazy_pattern(r"""(?<=["'”’」』)\]>}$*_`])""")

_NUMBER = r"(?:(?<![\w)%])[-+−])?(?:\d+(?:(?:[.,]|\{,\})\d+)*|\.\d+)(?:[eE][-+]?\d+)?"
_FIRST_OF_NUMBER = r"[-+−.\d%]"
"""The percent sign starts a word that is spelt for an address, as `3개` may be."""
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


def emphasis(format: Format) -> str:
    """Matches any markup that only sets off the text beside it, or none."""
    return _any_of(_EMPHASIS[format]) + _FEW


def before_particle(format: Format) -> str:
    """Matches what may stand between a value and its Korean particle without changing the particle's form."""
    return _any_of([_UNSPOKEN, *_EMPHASIS[format]]) + "{0,12}?"


def speller_for(document: Document) -> "Speller":
    return _speller(document.format, document.source)


class Speller:
    """Makes the patterns for searching one source.

    Compiling a phrase takes far longer than searching for it, so a spelling that the source lacks is left out.
    """

    def __init__(self, format: Format, source: str) -> None:
        self._format, self._source = format, source
        self._token = cache(self._spell_token)
        marks = self._used(_EMPHASIS[format])
        self._marks = _any_of(marks) + _FEW if marks else ""
        self._blank = _any_of([_BLANK, *self._used(_ESCAPED_BLANKS[format])])
        self._line_break = _any_of([*self._used([r"\r\n?+"]), r"\n"]) + r"[ \t>]*"

    def phrase(self, words: Sequence[str], figures: Sequence[str], *, number_first: bool = False) -> re.Pattern[str]:
        """The pattern for a phrase, with a group for each hole that matches the hole's pattern in `figures`.

        The empty group `end` marks where the phrase ends. The match itself may end sooner.
        `number_first` says that the first hole holds only numbers in digits.
        """
        words = [unicodedata.normalize("NFC", part) for part in words]
        words[0] = words[0].lstrip()
        words[-1] = words[-1].rstrip()
        pattern = _starting_where(_start(words[0]), self._words(words[0]))
        for index, (figure, after) in enumerate(zip(figures, words[1:], strict=True)):
            if (index or words[0]) and not words[index][-1:].isspace():  # A space brings its own marks.
                pattern += self._marks
            pattern += f"({figure})"
            if after[:1].isspace():  # A space ends the figure, so `_END_OF_FIGURE` is not needed.
                pattern += self._words(after)
            elif particle := particles.leading(after):
                pattern += _END_OF_FIGURE + self._marks + self._either_form(particle)
                pattern += self._words(after[len(particle.written) :])
            else:
                pattern += _END_OF_FIGURE + (after and self._marks + self._words(after))
        pattern += _end(words[-1]) + "(?P<end>)"
        if number_first and not words[0]:
            # `re` skips ahead quickly only for a pattern that starts with a class of characters. So this matches one
            # such character, steps back over it, and matches the phrase in a look-ahead.
            pattern = f"{_FIRST_OF_NUMBER}(?<=(?={pattern}).)"
        return re.compile(pattern)

    def figure(self, known: Collection[str], verdict_words: Vocabulary, *, others: bool = True) -> str:
        """Matches each of the `known` texts. With `others`, also any figure of their kind, which may be a wrong one."""
        alternatives = [self.spelt(text) for text in sorted(known, key=lambda text: (-len(text), text))]
        if others:
            alternatives += sorted({kind for text in known for kind in self._kinds(text, verdict_words)})
        return "|".join(alternatives)

    def standing_alone(self, text: str) -> re.Pattern[str]:
        """Matches `text` where it is no part of a longer figure."""
        return re.compile(_starting_where(_START_OF_FIGURE, self.spelt(text)) + _END_OF_FIGURE)

    def spelt(self, text: str) -> str:
        """Matches `text` however it is wrapped and escaped."""
        return "".join(map(self._token, re.findall(r"\s+|[^\W_]+|.", text)))

    def _used(self, patterns: Iterable[str]) -> list[str]:
        return [pattern for pattern in patterns if re.search(pattern, self._source)]

    def _words(self, text: str) -> str:
        """As `spelt`, and the marks of emphasis may stand on either side of any space."""
        return "".join(
            self._marks + self._token(part) + self._marks if part.isspace() else self._word(part)
            for part in re.split(r"(\s+)", text)
        )

    def _word(self, word: str) -> str:
        """A particle after a closing sign may be that of a value, as in `**0.98**로`, so it matches in either form."""
        pattern = ""
        for index, part in enumerate(_CLOSING_SIGN.split(word)):
            if index and (particle := particles.leading(part)):
                pattern += self._either_form(particle) + self.spelt(part[len(particle.written) :])
            else:
                pattern += self.spelt(part)
        return pattern

    def _either_form(self, particle: particles.Particle) -> str:
        return _any_of([self.spelt(form) for form in particle.forms])

    def _spell_token(self, token: str) -> str:
        if token.isspace():
            # Words do not run on into the next paragraph, unless the phrase has a blank line too.
            if token.count("\n") > 1 or self._format is Format.HTML:
                return rf"(?:{self._blank}|[\r\n][ \t>]*+)++"
            return f"(?:{self._blank}*+{self._line_break}|{self._blank}++)"
        used = {token, *(one for one in _other_spellings(token, self._format) if one in self._source)}
        alternatives = [re.escape(one) for one in sorted(used, key=lambda one: (-len(one), one))]
        return alternatives[0] if len(alternatives) == 1 else _any_of(alternatives)

    def _kinds(self, text: str, verdict_words: Vocabulary) -> list[str]:
        """The patterns for the figures that are like `text`. `start_with_digits` must know of each kind."""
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
        patterns = [_NUMBER if index % 2 else self.spelt(part) for index, part in enumerate(parts)]
        if _UNIT_IN_VALUE.fullmatch(parts[-1]):
            patterns[-1] = f"(?:{self._blank}?(?:{self.spelt('%')}|[+]|[A-Za-zµμ]{{1,3}}))?"
        return ["".join(patterns)]


_speller = lru_cache(maxsize=4)(Speller)


def start_with_digits(known: Collection[str], verdict_words: Vocabulary) -> bool:
    """Whether the `known` texts, and so all figures of their kind, start with a number in digits."""
    is_number = (
        "0" <= text[:1] <= "9" and not (folded(text) in verdict_words or _HASH.fullmatch(text)) for text in known
    )
    return bool(known) and all(is_number)


def _any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _other_spellings(token: str, format: Format) -> set[str]:
    spellings = [unicodedata.normalize("NFD", token)]
    if token == "-":
        spellings += ["--", "−"]  # A badge's address doubles it.
    if format.has_markers and not (token.isascii() and token.isalnum()):
        spellings.append("".join(f"%{byte:02X}" for byte in token.encode()))
    if len(token) == 1 and not token.isalnum():
        spellings += _escapes(token, format)
    elif format is Format.LATEX:
        spellings.append("".join(LATEX_COMMANDS.get(character, character) for character in token))
    return set(spellings) - {token}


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
    return f"(?<!{HANGUL})" if is_syllable(words[0]) else ""


def _end(words: str) -> str:
    """Nor does it end in one, unless that is Korean, where endings and particles follow without a space."""
    if words.endswith((".", ",")):
        return r"(?!\d)"
    return _END_OF_FIGURE if words else _END_OF_VALUE
