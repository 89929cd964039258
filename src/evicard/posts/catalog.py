"""Looks up what a marker names. Indexes over all cards are made once, and only when a post needs them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, islice

from evicard.base.files import natural_sort_key
from evicard.base.findings import CheckFailed, did_you_mean, excerpt
from evicard.evidence.statement import Claim
from evicard.evidence.summary import Summary

_MOST_SUGGESTIONS = 20
"""How many misspelt names in one post get a suggestion. Each costs a search of all names."""
_MOST_OFFERS = 3
"""How many markers are offered for one unbound number."""


class Catalog:
    """The cards, values and batches that one post can cite. An unknown name raises `CheckFailed`."""

    def __init__(self, cards: Mapping[str, Summary]) -> None:
        self._cards = cards
        self._cited: dict[str, Summary] = {}
        self._unknown_names = 0

    def card(self, name: str) -> Summary:
        if name not in self._cards:
            raise self._unknown(f"there is no card {excerpt(name)}", name, self._cards, "cards")
        self._cited[name] = self._cards[name]
        return self._cited[name]

    def card_with_picture(self, name: str) -> Summary:
        card = self.card(name)
        if not card.variants:
            message = f"the card {excerpt(name)} has no blocks, and so no picture"
            raise CheckFailed("marker", message, fix="add a [[block]] to its definition, or remove the figure")
        return card

    def value(self, name: str) -> Claim:
        card_name, _, key = name.rpartition(".")
        if not card_name:
            fix = "write the card's name, a dot and the value's name, as in pilot.score"
            raise CheckFailed("marker", f"{excerpt(name)} does not name a card and a value", fix=fix)
        card = self.card(card_name)
        if key not in card.named:
            message = f"the card {excerpt(card_name)} publishes no value {excerpt(key)}"
            raise self._unknown(message, key, card.named, "its values")
        return card.named[key]

    def batch(self, name: str) -> list[Summary]:
        if name not in self._batches:
            raise self._unknown(f"there is no batch {excerpt(name)}", name, self._batches, "batches")
        return [self._cards[member] for member in sorted(self._batches[name], key=natural_sort_key)]

    def names_of_text(self, text: str) -> list[str]:
        """Returns the names of a few values that read `text`. Those of cards that the post cites come first."""
        names = chain(self._cited_by_text.get(text, ()), self._by_text.get(text, ()))
        return list(islice(dict.fromkeys(names), _MOST_OFFERS))

    @cached_property
    def _batches(self) -> dict[str, list[str]]:
        batches: dict[str, list[str]] = {}
        for name in self._cards:
            if batch := name.rpartition("/")[0]:
                batches.setdefault(batch, []).append(name)
        return batches

    @cached_property
    def _by_text(self) -> dict[str, list[str]]:
        return _names_by_text(self._cards.values())

    @cached_property
    def _cited_by_text(self) -> dict[str, list[str]]:
        return _names_by_text(self._cited.values())

    def _unknown(self, message: str, name: str, known: Iterable[str], what: str) -> CheckFailed:
        self._unknown_names += 1
        fix = (
            did_you_mean(name, islice(known, 1000), what)
            if self._unknown_names <= _MOST_SUGGESTIONS
            else "correct the name"
        )
        return CheckFailed("marker", message, fix=fix)


def _names_by_text(cards: Iterable[Summary]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for card in cards:
        for key, claim in card.named.items():
            same = names.setdefault(claim.text, [])
            if len(same) < _MOST_OFFERS:
                same.append(f"{card.name}.{key}")
    return names
