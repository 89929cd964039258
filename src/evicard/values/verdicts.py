"""Verdict words and three-valued logic. A word is a verdict only if it is known whole."""

from collections.abc import Sequence

from evicard.base.findings import UsageError, excerpt
from evicard.base.text import printable
from evicard.definitions.settings import VerdictWords
from evicard.values.model import FAIL, GAP, PASS, Kind, Value, Verdict
from evicard.values.operands import error_citing, where_from, wrong_type

BUILT_IN: dict[str, Kind] = {
    **dict.fromkeys(("true", "pass", "passed", "ok", "success"), "pass"),
    **dict.fromkeys(("false", "fail", "failed", "failure", "error"), "fail"),
    **dict.fromkeys(("null", "gap", "skipped", "timeout", "not_run"), "gap"),
}
PLAIN: dict[Kind, Verdict] = {"pass": PASS, "fail": FAIL, "gap": GAP}


def folded(word: str) -> str:
    return printable(word).strip().lower()


def vocabulary(custom: VerdictWords) -> dict[str, Kind]:
    """Every verdict word of a project, folded. No word may have two meanings."""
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


class Verdicts:
    """Reads values as verdicts for one card, and notes the custom words that it met."""

    __slots__ = ("_words", "used")

    def __init__(self, words: dict[str, Kind]) -> None:
        self._words = words
        self.used: dict[str, Kind] = {}

    def kind_of(self, word: str) -> Kind | None:
        return self._words.get(word.lower()) or self._words.get(folded(word))

    def read(self, value: Value) -> Verdict:
        data = value.data
        if type(data) is Verdict:
            return data
        if data is None or type(data) is bool:
            return GAP if data is None else PASS if data else FAIL
        if type(data) is not str:
            raise wrong_type(value, "a verdict", "compare it, as in `x == 0` or `x >= limit`")
        if not (kind := self.kind_of(data)):
            message = f"{where_from(value)} is {excerpt(printable(data[:200]))}, which is not a known verdict word"
            fix = "if it is a verdict, list the whole word under pass, fail or gap in [verdicts] of evicard.toml"
            raise error_citing("unknown-verdict", message, value.sources, fix)
        if data.lower() not in BUILT_IN and folded(data) not in BUILT_IN:
            self.used[data.strip()] = kind
        return Verdict(kind, data.strip())


def joined(verdicts: Sequence[Verdict], order: Sequence[Kind]) -> Verdict:
    """The first kind in `order` that occurs, in its custom words, so that a narrow PASS is never widened."""
    for kind in order:
        if words := [verdict.word for verdict in verdicts if verdict.kind == kind]:
            custom = {folded(word): word for word in words if folded(word) not in BUILT_IN}
            return Verdict(kind, " + ".join(custom.values())) if custom else PLAIN[kind]
    return GAP


def all_of(verdicts: Sequence[Verdict]) -> Verdict:
    return joined(verdicts, ("fail", "gap", "pass"))


def any_of(verdicts: Sequence[Verdict]) -> Verdict:
    return joined(verdicts, ("pass", "gap", "fail"))


def truth(verdict: Verdict) -> bool | None:
    return None if verdict.kind == "gap" else verdict.kind == "pass"
