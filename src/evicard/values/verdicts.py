"""The one vocabulary of verdict words, and the three-valued logic of PASS, FAIL and GAP.

A word is a verdict only if the whole of it is in the vocabulary, so `NOT PASSED` can never be read as a pass.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from evicard.base.findings import UsageError, excerpt
from evicard.base.text import printable
from evicard.definitions.settings import VerdictWords
from evicard.values.model import FAIL, GAP, PASS, Kind, Value, Verdict
from evicard.values.operands import error_citing, where_from, wrong_type

Vocabulary: TypeAlias = Mapping[str, Kind]
"""The meaning of each verdict word, keyed by its `folded` form."""

BUILT_IN: dict[str, Kind] = {
    **dict.fromkeys(("true", "pass", "passed", "ok", "success"), "pass"),
    **dict.fromkeys(("false", "fail", "failed", "failure", "error"), "fail"),
    **dict.fromkeys(("null", "gap", "skipped", "timeout", "not_run"), "gap"),
}
PLAIN: dict[Kind, Verdict] = {"pass": PASS, "fail": FAIL, "gap": GAP}
WORST_FIRST: tuple[Kind, ...] = ("fail", "gap", "pass")


def folded(word: str) -> str:
    """Returns the form in which verdict words are compared."""
    return printable(word).strip().lower()


def vocabulary(custom: VerdictWords) -> dict[str, Kind]:
    """Returns the built-in words and the project's own. Refuses a word that is empty or has two meanings."""
    words = dict(BUILT_IN)
    listed: dict[Kind, tuple[str, ...]] = {"pass": custom.passing, "fail": custom.failing, "gap": custom.gap}
    for kind, added in listed.items():
        for word in added:
            if not folded(word):
                raise UsageError("settings", "a verdict word is empty", fix="remove it from [verdicts]")
            if (meaning := words.setdefault(folded(word), kind)) != kind:
                message = (
                    f"the verdict word {excerpt(word)} is listed under {kind}, but already means {meaning.upper()}"
                )
                raise UsageError("settings", message, fix="give each word one meaning")
    return words


def prose_pattern(words: Iterable[str]) -> str:
    """Returns a regular expression, without groups, for these folded words where running text uses them as verdicts.

    Most are ordinary words too ("pass the option", "an error"), so they count only in capitals. A word with an
    underscore is never ordinary, and counts in any letter case.
    """
    alternatives = []
    # The longest comes first, so that NO-GO is not found as NO.
    for word in sorted(words, key=len, reverse=True):
        if "_" in word:
            alternatives.append(f"(?i:{re.escape(word)})")
        elif word in BUILT_IN and word.startswith(tuple(PLAIN)):
            # PASS_PENDING reads as a verdict although it is none. ERROR_CODE and TIMEOUT_MS read as names.
            alternatives.append(rf"{word.upper()}(?:_[A-Z0-9]+)*")
        elif len(word) > 1 and word.upper() != word:
            # A single letter, or a word in a script without capitals, cannot be told from ordinary text.
            alternatives.append(re.escape(word.upper()))
    # Not \b, because a Korean particle follows its word without a space.
    return rf"(?<![A-Za-z0-9_])(?:{'|'.join(alternatives)})(?![A-Za-z0-9_])"


class Verdicts:
    """Reads values as verdicts for one card, and records the custom words that it met, for the evidence file."""

    __slots__ = ("_words", "used")

    def __init__(self, words: dict[str, Kind]) -> None:
        self._words = words
        self.used: dict[str, Kind] = {}

    def kind_of(self, word: str) -> Kind | None:
        # Folding is slow, and few words need more than lower case.
        return self._words.get(word.lower()) or self._words.get(folded(word))

    def read(self, value: Value) -> Verdict:
        data = value.data
        if type(data) is Verdict:
            return data
        if data is None:
            return GAP
        if type(data) is bool:
            return PASS if data else FAIL
        if type(data) is not str:
            raise wrong_type(value, "a verdict", "compare it, as in `x == 0` or `x >= limit`")
        if not (kind := self.kind_of(data)):
            message = f"{where_from(value)} is {excerpt(printable(data[:200]))}, which is not a known verdict word"
            fix = "if it is a verdict, list the whole word under pass, fail or gap in [verdicts] of evicard.toml"
            raise error_citing("unknown-verdict", message, value.sources, fix)
        if data.lower() not in BUILT_IN and folded(data) not in BUILT_IN:
            self.used[data.strip()] = kind
        return Verdict(kind, data.strip())


def _combine(verdicts: Sequence[Verdict], order: Sequence[Kind]) -> Verdict:
    """Returns the first kind in `order` that any of the verdicts has, or GAP if there are none.

    Custom words are kept, so that a qualified pass such as PASS_WITH_WAIVER is never shown as a plain PASS.
    """
    for kind in order:
        if words := [verdict.word for verdict in verdicts if verdict.kind == kind]:
            custom = {folded(word): word for word in words if folded(word) not in BUILT_IN}
            return Verdict(kind, " + ".join(custom.values())) if custom else PLAIN[kind]
    return GAP


def all_of(verdicts: Sequence[Verdict]) -> Verdict:
    return _combine(verdicts, ("fail", "gap", "pass"))


def any_of(verdicts: Sequence[Verdict]) -> Verdict:
    return _combine(verdicts, ("pass", "gap", "fail"))


def truth(verdict: Verdict) -> bool | None:
    """Returns True for PASS, False for FAIL and None for GAP."""
    return None if verdict.kind == "gap" else verdict.kind == "pass"
