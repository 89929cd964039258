"""Tells the changes that are another result from those that come from the clock, or lie within a tolerance.

A text may mix the two, as "434 tests in 2.1 s" does, so the sources of a value cannot settle this. Instead the card is
evaluated again for both runs, with their clocks stopped, and with each value that is within its tolerance held at its
recorded figure. What still differs then is real.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from evicard.base.findings import EvicardError
from evicard.evidence.card import Card, texts_in, value_of
from evicard.evidence.languages import language_of_card
from evicard.evidence.plan import Plan
from evicard.evidence.statement import Claim, Statement
from evicard.pipeline.changes import Change, value_changes
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.inputs import Inputs
from evicard.pipeline.jobs import Job
from evicard.pipeline.rerun.stores import Files, with_stopped_clocks
from evicard.receipts.store import Store
from evicard.values.model import Value
from evicard.values.scope import Scope
from evicard.values.text import Text
from evicard.values.units import AMBIGUOUS_LETTERS, unit_named

_STOPPED_AT = (0, 1)
"""Durations in seconds. At 0 a sum of them does not grow with their number; 1 is for a card that cannot take a zero."""
_WORD = re.compile(r"[^\W\d_]+")


class _WatchedText(Text):
    """The text of one of `[values]`. It remembers its result, and gives `held` in its place if that is set."""

    __slots__ = ("held", "result")

    def __init__(self, text: Text) -> None:
        for key in Text.__slots__:
            setattr(self, key, getattr(text, key))
        self.held: Value | None = None
        self.result = Value(None)

    def __call__(self, scope: Scope) -> Value:
        self.result = super().__call__(scope)
        return self.held or self.result


class _Reading(NamedTuple):
    card: Card
    statement: Statement
    values: dict[str, Value]
    """Those of `[values]` that have a tolerance."""


class _Reader:
    """Evaluates one definition's cards, less their requirements, which only a real run can be held to."""

    def __init__(self, inputs: Inputs, definition: str, store: Store) -> None:
        language = language_of_card(inputs.settings, inputs.definitions[definition])
        self._evaluator = Evaluator(inputs.definitions[definition], store, inputs.words, language, schemas=False)
        self.plan = self._evaluator.plan
        self.plan.require = []
        self._watched = {}
        for name in self.plan.tolerances.keys() & self.plan.values.keys():
            field = self.plan.values[name]
            field.text = self._watched[name] = _WatchedText(field.text)

    def read(self, job: Job, held: Mapping[str, Value] | None = None) -> _Reading | None:
        for name, text in self._watched.items():
            text.held = held.get(name) if held else None
        try:
            card, statement = self._evaluator.read(job)
        except EvicardError:
            return None
        return _Reading(card, statement, {name: text.result for name, text in self._watched.items()})


class NoiseFilter:
    def __init__(self, inputs: Inputs, recorded: Store, files: Files) -> None:
        stores = cache(lambda seconds: with_stopped_clocks(recorded, files, seconds))
        self._readers = cache(lambda name, seconds: [_Reader(inputs, name, store) for store in stores(seconds)])

    def real_changes(self, job: Job, changes: list[Change]) -> list[Change]:
        """Those of a card's changes that are another result. Where that cannot be told, all are."""
        for seconds in _STOPPED_AT:
            if (lasting := self._lasting_ids(job, seconds)) is not None:
                break
        else:
            return changes
        # A list that is ordered by the clock has its rows in other places once the clock is stopped.
        blocks = {_block_of(id) for id in lasting - {change.id for change in changes}} - {None}
        lasting |= _turned_verdicts(changes)
        return [change for change in changes if change.id in lasting or _block_of(change.id) in blocks]

    def _lasting_ids(self, job: Job, seconds: int) -> set[str] | None:
        """The values that differ without the noise. None if the card cannot be evaluated with such a clock."""
        recorded, fresh = self._readers(job.definition, seconds)
        old, new = recorded.read(job), fresh.read(job)
        if not (old and new):
            return None
        held = {}
        for name, value in new.values.items():
            # Each is judged before any is held: a ratio may be past its tolerance while its terms are within theirs.
            held[name] = old.values[name] if _allows(fresh.plan, name, old.values[name], value) else value
        steady = (fresh.read(job, held) if held else None) or new
        lasting = {change.id for change in value_changes(old.statement, steady.statement)}
        changes = list(value_changes(old.statement, new.statement))
        lasting &= {change.id for change in changes}
        lasting -= set(_tolerated_in_blocks(fresh.plan, old.card, new.card, changes))
        return lasting | {change.id for change in changes if _words(change.old) != _words(change.new)}


def _allows(plan: Plan, name: str, old: Value, new: Value) -> bool:
    with plan.errors_at(("tolerance", name)):
        return plan.tolerances[name].allows(old, new)


def _tolerated_in_blocks(plan: Plan, old: Card, new: Card, changes: list[Change]) -> Iterator[str]:
    """The ids of the changes that the tolerance of their block, item or own id allows. The narrowest one counts."""
    before, after = _shown_values(old), _shown_values(new)
    for change in changes:
        places = [name for name in plan.tolerances if f"{change.id}.".startswith(f"{name}.") and _block_of(name)]
        if not (places and change.old and change.new) or change.id.endswith(".label"):
            continue
        was, now = before.get(change.id) or Value(change.old.text), after.get(change.id) or Value(change.new.text)
        if change.old.label == change.new.label and _allows(plan, max(places, key=len), was, now):
            yield change.id


def _shown_values(card: Card) -> dict[str, Value]:
    """The numbers in a card's blocks, with their units and all their digits, by id."""
    texts = (text for block in card.blocks for text in texts_in(block) if text.number is not None)
    return {card.claims[text.claim].id: value_of(text) for text in texts if text.claim is not None}


def _block_of(id: str) -> str | None:
    return id.partition(".")[0] if id.startswith("block") else None


def _words(claim: Claim | None) -> list[str]:
    """A text's words, less its units. A tolerance lets a figure move, but never lets `faster` become `slower`."""
    words = _WORD.findall(claim.text) if claim else []
    return [word for word in words if word not in AMBIGUOUS_LETTERS and not unit_named(word).is_known]


def _turned_verdicts(changes: list[Change]) -> set[str]:
    """The verdicts that differ in the runs as they really went. Rows that only changed places are left out."""
    judged = [change for change in changes if _is_judgement(change.old) or _is_judgement(change.new)]
    before = Counter(change.old.text for change in judged if change.old)
    after = Counter(change.new.text for change in judged if change.new)
    return {one.id for one in judged if before != after or (one.old and one.new and one.old.label == one.new.label)}


def _is_judgement(claim: Claim | None) -> bool:
    return claim is not None and (claim.verdict is not None or claim.text in ("true", "false"))
