"""What a correction changes: which cards are corrected, and the old and new values for the notice."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import zip_longest

from evicard.base.files import Root
from evicard.base.findings import UsageError
from evicard.base.labels import NOTICE
from evicard.base.language import Language
from evicard.commands.freeze.cells import Cells
from evicard.editions.archive import read_frozen_evidence
from evicard.editions.links import THIS_EDITION
from evicard.editions.manifest import Citation, Edition, short_digest
from evicard.editions.notice import ABSENT, Difference
from evicard.evidence.phrases import Phrase, is_hole, published_phrases
from evicard.evidence.statement import Correction, Statement
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.changes import Change, value_changes
from evicard.posts.document import Document


class Corrector:
    def __init__(self, root: Root, earlier: Edition, date: str, language: Language) -> None:
        self._language = language
        """That of the post, and so of its notice."""
        self.earlier, self._date = earlier, date
        self._published = cache(partial(read_frozen_evidence, root, earlier))
        self.replaced: list[str] = []
        """The cards that `correction_of` has found changed."""

    def correction_of(self, today: BuiltCard) -> Correction | None:
        """What the card is to say of its correction. One that is unchanged goes on saying what it did."""
        name = today.card.name
        if (digest := self.earlier.evidence_sha256(name)) is None:
            return None
        old = self._published(name)
        if not any(value_changes(old, today.statement)) and _draws_the_same(old, today.statement):
            return old.predicate.correction
        self.replaced.append(name)
        return Correction(self._date, digest)

    def differences(
        self,
        citations: Sequence[Citation],
        cards: Mapping[str, BuiltCard],
        mask: Callable[[str], str],
        post: str,
        corrected: Document,
    ) -> list[Difference]:
        """The rows of the notice. An old value goes through `mask`, because it may be corrected for being private.

        `corrected` is the post with its new figures.
        """
        old = self.earlier.manifest
        evidence = {name: card.digest for name, card in cards.items()}
        old_evidence = {name: short_digest(self.earlier.evidence_sha256(name) or "") for name in old.cards}
        if list(citations) == old.citations and evidence == old_evidence:
            message = f"there is nothing to correct: today's receipts give what {self.earlier.folder} holds"
            raise UsageError("nothing", message, post, fix="pin the new receipts, and run `evicard build` first")
        rows = list(_cited_differences(old.citations, citations, self._language))
        shown = self._language.say("notice_shown")
        phrases = [one for card in cards.values() for one in published_phrases(card.statement) if one.post == post]
        of_phrases = partial(_phrase_differences, posts={post, old.post}, shown=shown, cells=Cells(corrected, phrases))
        for name in sorted(cards.keys() ^ old.cards.keys()):
            # A row that an index gains or loses.
            if all(_is_in_index(name, cited) for cited in (old.citations, citations)):
                rows.append(Difference(name, ABSENT, shown) if name in cards else Difference(name, shown, ABSENT))
            was, now = (None, cards[name].statement) if name in cards else (self._published(name), None)
            rows += of_phrases(was, now)
        for name in self.replaced:
            rows += of_phrases(self._published(name), cards[name].statement)
            if _is_shown(name, citations):
                rows += self._card_differences(cards[name])
        return [Difference(mask(row.what), mask(row.old), row.new) for row in dict.fromkeys(rows)]

    def _card_differences(self, card: BuiltCard) -> list[Difference]:
        name = card.card.name
        changes = value_changes(self._published(name), card.statement)
        # A named value is listed where the post cites it, and under its label where the card draws it.
        rows = [
            _row(name, change, self._language)
            for change in changes
            if not change.id.startswith("values.") and not is_hole(change.id)
        ]
        before = short_digest(self.earlier.evidence_sha256(name) or "")
        return rows or [Difference(f"{name}: {self._language.say('evidence')}", before, card.digest)]


def _phrase_differences(
    old: Statement | None, new: Statement | None, posts: Container[str], shown: str, cells: Cells
) -> Iterator[Difference]:
    """Each of the post's phrases whose figures differ, or that came or went."""
    before, after = (
        {one.wording: one for one in (published_phrases(of) if of else ()) if one.post in posts} for of in (old, new)
    )
    for wording in before | after:
        was, now = before.get(wording), after.get(wording)
        old_text, new_text = ((_figures(one) or shown) if one else ABSENT for one in (was, now))
        if old_text != new_text:
            in_cells = cells.differences(was, now) if was and now else []
            yield from in_cells or [Difference(_without_bars(wording), old_text, new_text)]


def _without_bars(wording: str) -> str:
    """The bars of a table's row are syntax, which no reader has seen."""
    return " · ".join(filter(None, map(str.strip, wording.split("|"))))


def _figures(phrase: Phrase) -> str:
    return ", ".join(claim.text for claim in phrase.values)


def _draws_the_same(old: Statement, new: Statement) -> bool:
    """Beside its values, a card has its words and the points of its lines."""
    if (old.predicate.lang, old.predicate.labels) != (new.predicate.lang, new.predicate.labels):
        return False
    before, after = old.predicate.drawing, new.predicate.drawing
    if before and after and before.revision == after.revision:
        return before.content == after.content
    return old.predicate.definition == new.predicate.definition


def _is_shown(card: str, citations: Sequence[Citation]) -> bool:
    """Whether a reader sees more of the card than the values in the post's text."""
    for citation in citations:
        if (citation.kind, citation.name) == ("figure", card):
            return True
        if citation.kind == "link" and f"/cards/{card}." in citation.name:
            return True
    return _is_in_index(card, citations)


def _is_in_index(card: str, citations: Sequence[Citation]) -> bool:
    return any((citation.kind, citation.name) == ("index", card.rpartition("/")[0]) for citation in citations)


def _cited_differences(old: Sequence[Citation], new: Sequence[Citation], language: Language) -> Iterator[Difference]:
    before, after = _texts_by_name(old, language), _texts_by_name(new, language)
    for name in before | after:
        was, now = before.get(name, []), after.get(name, [])
        gone, came = [text for text in was if text not in now], [text for text in now if text not in was]
        yield from (Difference(name, *pair) for pair in zip_longest(gone, came, fillvalue=ABSENT))


def _texts_by_name(citations: Sequence[Citation], language: Language) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for citation in citations:
        if citation.kind in ("figure", "index", "link"):
            name = language.say(f"notice_{citation.kind}", name=citation.name.removeprefix(THIS_EDITION + "/"))
            text = language.say("notice_shown")
        else:
            name, text = citation.name or language.say("notice_typed"), citation.text
        texts.setdefault(name, []).append(text)
    return texts


def _row(card: str, change: Change, language: Language) -> Difference:
    claim = change.new or change.old
    part = claim.id.rpartition(".")[2] if claim else ""
    what = language.say(f"part_{part}") if f"part_{part}" in NOTICE else part
    if claim and claim.label:
        what = claim.label if part == "value" else f"{claim.label}, {what}"
    old, new = (ABSENT if text is None else text for text in change.texts)
    return Difference(f"{card}: {what}", old, new)
