"""Evaluates what may take a figure's place as `build` will, and compares the result with the post."""

import re
from collections.abc import Iterable
from contextlib import suppress

from evicard.base.findings import EvicardError, UsageError
from evicard.base.text import printable
from evicard.commands.bind.figures import Figure
from evicard.commands.bind.model import Candidate
from evicard.commands.bind.receipts import Receipts
from evicard.commands.new.draft import hole
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Claim
from evicard.values.model import sources_of
from evicard.values.numerals import followed_by
from evicard.values.operands import text_of
from evicard.values.parsing import split_holes

_CITED = 3
_LISTED_NAMES = 30
_ENDING = re.compile(r"(?<=\d)\D*\Z")


class Confirmer:
    def __init__(self, receipts: Receipts, scanner: ClaimScanner) -> None:
        self._receipts, self._scanner = receipts, scanner
        self.names = ", ".join(list(receipts.specs)[:_LISTED_NAMES])
        self.names += ", ..." if len(receipts.specs) > _LISTED_NAMES else ""
        self._known: dict[tuple[object, ...], Candidate | None] = {}

    def first(self, figure: Figure, texts: Iterable[str], condition: str | None) -> Candidate | None:
        """The first of `texts` that gives the figure, or else the one that gives the most similar of its kind."""
        others = []
        for text in texts:
            key = (figure.text, figure.following[:12], text, condition)
            if key not in self._known:
                self._known[key] = None
                with suppress(EvicardError):
                    self._known[key] = self._candidate(figure, text, condition and hole(condition))
            if (candidate := self._known[key]) and candidate.matches:
                return candidate
            if candidate and figure.following.startswith(added_by(candidate, figure)):
                others.append(candidate)
        return min(others, key=lambda one: abs(_decimals(one.gives) - _decimals(figure.text)), default=None)

    def typed(self, figure: Figure, entered: str) -> Candidate:
        """For an expression of the author's, or a text with holes."""
        text = entered.strip() if "{{" in entered else hole(entered.strip())
        if figure.kind == "claim":
            return self._candidate(figure, "", text)
        candidate = self._candidate(figure, text, None)
        if not candidate.matches:
            raise UsageError("expression", f"that gives {candidate.gives}, and the post has {figure.text}")
        return candidate

    def _candidate(self, figure: Figure, text: str, require: str | None) -> Candidate:
        words, holes = split_holes(text)
        compiled = list(map(self._receipts.compile, holes))
        if any(map(self._receipts.types_a_figure, compiled)) or (holes and re.search(r"\d", "".join(words))):
            raise UsageError("typed-number", "that is a hand-written figure, not one read from a receipt")
        results = self._receipts.evaluate([*holes, require] if require else holes)
        if require and not self._receipts.scope.holds(results[-1]):
            raise UsageError("require", f"{require} does not hold")
        values = [printable(text_of(followed_by(value, figure.following))) for value in results[: len(holes)]]
        claims = [Claim("hole", values[at], source, results[at].sources) for at, source in enumerate(holes)]
        if private := self._scanner.claims(claims, f"{text} {require}"):
            raise UsageError.of(finding for _, finding in private)
        sources = tuple(self._scanner.masked(str(source)) for source in sources_of(results)[:_CITED])
        if not holes:
            return Candidate("", figure.text, (), sources, require)
        gives = "".join(part + value for part, value in zip(words, [*values, ""], strict=True))
        return Candidate(text, gives, tuple(values), sources, require, _stands_there(gives, figure))


def _stands_there(gives: str, figure: Figure) -> bool:
    """A value may take in the unit after the figure, as `98%` and `1.2 s` do, but no part of a word."""
    written = figure.text.replace("−", "-")
    if not gives.startswith(written):
        return False
    unit = gives.removeprefix(written)
    return not unit or bool(re.match(re.escape(unit) + r"(?![A-Za-z\d])", figure.following))


def added_by(candidate: Candidate, figure: Figure) -> str:
    """The unit that a candidate's text has and the figure's has not."""
    if candidate.matches:
        return candidate.gives[len(figure.text) :]
    ending = _ENDING.search(candidate.gives)
    return ending[0] if ending and figure.text[-1].isdigit() else ""


def _decimals(text: str) -> int:
    return sum(map(len, re.findall(r"\.(\d+)", text)))
