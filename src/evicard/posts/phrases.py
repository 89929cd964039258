"""Holds a post to its phrases. A figure is replaced only if it is the one that evicard last published there."""

import re

from msgspec.structs import replace

from evicard.base.findings import REBUILD, Finding, Related
from evicard.base.outputs import definition_path
from evicard.base.patterns import lazy_pattern
from evicard.base.text import plural
from evicard.evidence.phrases import Phrase
from evicard.evidence.statement import Claim
from evicard.posts.bound import Binding, Bindings
from evicard.posts.document import Document, Edit
from evicard.posts.escaping import Unspellable, spelling
from evicard.posts.formats import Format
from evicard.posts.places import Figure, Place, find_near_places, is_in_words
from evicard.posts.quoter import Quoter
from evicard.posts.shown import Shown, sources_of
from evicard.posts.stale_messages import is_withheld
from evicard.values.estimates import SPREAD, with_signs_at_values

RULE = "phrase"
_LISTED_LINES = 12
_ESCAPED_INTERVAL = lazy_pattern(r"&#91;([-\d., ]+)&#93;")
_RAW_IN_LATEX = lazy_pattern(r"(?<!\\)[%&#_]")


class PhraseFiller:
    """Its lists are complete once it is made."""

    def __init__(self, path: str, document: Document, bindings: Bindings, quoter: Quoter) -> None:
        self._path, self._document, self._bindings, self._quoter = path, document, bindings, quoter
        self.errors: list[Finding] = []
        self.stale: list[Finding] = []
        self.stale_holes: list[tuple[str, Claim]] = []
        self.edits: list[Edit] = []
        self.shown: list[Shown] = []
        holes: list[tuple[Figure, Claim, Phrase]] = []
        for phrase, places in bindings.phrases:
            self._report_unmet(phrase, places)
            if len(places) != phrase.count:
                self._report_count(phrase, places)
                continue
            holes += [(*hole, phrase) for place in places for hole in zip(place.figures, phrase.values, strict=True)]
        for figure, claim, phrase in sorted(holes, key=lambda hole: hole[0][:2]):
            self._fill(figure, claim, phrase)

    def unsettled(self, after: Bindings) -> list[Finding]:
        """Findings for the phrases that would not hold in the filled post, whose bindings are `after`."""
        findings = []
        for (phrase, places), filled in zip(self._bindings.phrases, after.phrases, strict=True):
            if not _holds(filled):
                message = f"the phrase {self._name(phrase)} would no longer fit the post once the figures are replaced"
                fix = "give it more of the words around it, and a {{ }} for each figure that another phrase binds"
                findings.append(self._finding(message, fix, phrase, places[0].start))
        return findings

    def _fill(self, figure: Figure, claim: Claim, phrase: Phrase) -> None:
        if self.shown and (figure.start < (other := self.shown[-1]).end or figure.start == other.start):
            if (other.start, other.end, other.claim.text) != (figure.start, figure.end, claim.text):
                values = f"{self._quoter.text(other.claim.text)} and to {self._quoter.text(claim.text)}"
                fix = "give each phrase words that only its own place has"
                self.errors.append(
                    self._finding(f"two phrases bind this figure, to {values}", fix, phrase, figure.start)
                )
            elif other.is_changed:
                self.stale_holes.append((phrase.card, claim))
            return
        if figure.known is None:
            self._report_other_figure(figure, claim, phrase)
            return
        shown = Shown(figure.start, figure.end, figure.known, claim, phrase.card, sign=figure.sign)
        self.shown.append(shown)
        # LaTeX would not show a `%` that the author left unescaped, nor the rest of its line.
        is_raw = self._document.format is Format.LATEX and _RAW_IN_LATEX.search(figure.written)
        if shown.is_changed or is_raw:
            self._replace(figure, claim, phrase)

    def _replace(self, figure: Figure, claim: Claim, phrase: Phrase) -> None:
        starts_sentence = figure.written != figure.known and figure.written.istitle() and is_in_words(figure.written)
        text = with_signs_at_values(claim.text + figure.sign) if figure.sign else claim.text
        try:
            new = spelling(text.capitalize() if starts_sentence else text, self._document, figure.start)
        except Unspellable as place:
            message = f"the value {self._quoter.text(claim.text)} has symbols that cannot be escaped in {place}"
            fix = "let the {{ }} give only the figure, and type the symbols in the phrase's words"
            self.errors.append(self._finding(message, fix, phrase, figure.start))
            return
        if self._document.format is Format.LATEX and "{,}" in figure.written:
            new = re.sub(r"(?<=\d),(?=\d)", "{,}", new)  # In a formula, a bare comma is followed by a space.
        if "[" in figure.written and SPREAD.search(figure.written):
            new = _ESCAPED_INTERVAL.sub(r"[\1]", new)  # The author's own brackets made no link there.
        if new != figure.written:
            self.edits.append(Edit(figure.start, figure.end, new.encode()))
            self.stale_holes.append((phrase.card, claim))
            message = self._contrast(figure, claim, phrase)
            line, column = self._document.line(figure.start), self._document.column(figure.start)
            self.stale.append(Finding("stale", message, self._path, line, REBUILD, sources_of(claim), column=column))

    def _contrast(self, figure: Figure, claim: Claim, phrase: Phrase) -> str:
        if is_withheld(claim, self._quoter):
            return f"the phrase {self._name(phrase)} does not hold its present value, which is private or redacted"
        old = self._quoter.source(self._document, figure.start, figure.end)
        sentence = self._quoter.source_sentence(self._document, figure.start, figure.end)
        return f"{claim.expression.strip('{} ')} reads {old} but is {self._quoter.text(claim.text)}, in {sentence}"

    def _report_other_figure(self, figure: Figure, claim: Claim, phrase: Phrase) -> None:
        message = (
            f"{self._contrast(figure, claim, phrase)}; evicard did not write that figure, so it will not replace it"
        )
        fix = "correct the figure in the post, or the phrase's {{ }} if it reads another value or rounds another way"
        if claim.intervals:
            fix += "; `.value` after an estimate leaves its interval out, as in round(speedup(new, old).value, 1)"
        self.errors.append(self._finding(message, fix, phrase, figure.start, claim))

    def _report_unmet(self, phrase: Phrase, places: list[Place]) -> None:
        for unmet in phrase.unmet:
            related = (Related(definition_path(phrase.card), line=unmet.line), *unmet.related)
            fix = "the results no longer support these words: fix them, or reword the post and its phrase"
            for place in places:
                sentence = self._quoter.source_sentence(self._document, place.start, place.end)
                finding = self._finding(f"{unmet.message}, in {sentence}", fix, phrase, place.start)
                self.errors.append(replace(finding, rule=unmet.rule, related=related))

    def _report_count(self, phrase: Phrase, places: list[Place]) -> None:
        if len(places) < phrase.count and self._report_near_places(phrase, places):
            return
        if not places:
            message = f"the phrase {self._name(phrase)} is not in the post"
            fix = "give the phrase the words that the post has now, or remove it"
            self.errors.append(self._finding(message, fix, phrase, None))
            return
        lines = [str(self._document.line(place.start)) for place in places]
        listed = ", ".join(lines[:_LISTED_LINES]) + (", ..." if len(lines) > _LISTED_LINES else "")
        message = f"the phrase {self._name(phrase)} matches {plural(len(places), 'place')}, but its count is "
        message += f"{phrase.count}: {'line' if len(lines) == 1 else 'lines'} {listed}"
        fix = f"if that is right, write count = {len(places)}; "
        if len(places) > phrase.count:
            fix += "if a place is about something else, add words to the phrase, or list it in the post's `literals`"
        else:
            fix += "if a place was reworded, give it a phrase of its own too"
        self.errors.append(self._finding(message, fix, phrase, places[-1].start))

    def _report_near_places(self, phrase: Phrase, places: list[Place]) -> bool:
        """Reports what stands in the holes of the missing places, if just as many have the phrase's words."""
        near = find_near_places(self._document, phrase.words, self._bindings.closed)
        near = [one for one in near if not any(one.start < place.end and place.start < one.end for place in places)]
        if len(near) != phrase.count - len(places):
            return False
        others = [
            (figure, claim)
            for place in near
            for figure, claim, known in zip(place.figures, phrase.values, phrase.known_texts(), strict=True)
            if figure.written not in known
        ]
        for figure, claim in others:
            self._report_other_figure(figure, claim, phrase)
        return bool(others)

    def _name(self, phrase: Phrase) -> str:
        return self._quoter.text(phrase.wording, 100)

    def _finding(
        self, message: str, fix: str, phrase: Phrase, offset: int | None, claim: Claim | None = None
    ) -> Finding:
        related = (Related(definition_path(phrase.card), line=phrase.line), *(sources_of(claim) if claim else ()))
        if offset is None:
            return Finding(RULE, message, self._path, None, fix, related)
        line, column = self._document.line(offset), self._document.column(offset)
        return Finding(RULE, message, self._path, line, fix, related, column=column)


def _holds(binding: Binding) -> bool:
    phrase, places = binding
    holes = (hole for place in places for hole in zip(place.figures, phrase.values, strict=True))
    is_current = all(figure.known is not None and figure.known.split() == claim.text.split() for figure, claim in holes)
    return is_current and len(places) == phrase.count
