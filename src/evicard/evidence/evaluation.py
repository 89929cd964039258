"""Evaluates a plan against its receipts. Every text that was read is listed as a claim, with its sources."""

from functools import partial

from msgspec.structs import replace

from evicard.base import limits
from evicard.base.findings import EvicardError, Finding, UsageError, excerpt
from evicard.base.text import printable
from evicard.evidence.blocks.base import BlockContext, BlockType, ItemContext
from evicard.evidence.card import Block, Card, CardText, Item, value_of
from evicard.evidence.conclusions import refuse_pass_above_failures
from evicard.evidence.headings import refuse_untrue_headings
from evicard.evidence.phrases import Phrase, claim_id, phrase_of, wording_of
from evicard.evidence.plan import LIST_KEYS, BlockPlan, Field, ItemPlan, PhrasePlan, Plan
from evicard.evidence.point_in_time import point_in_time
from evicard.evidence.privacy import cut_pointers
from evicard.evidence.recorder import ClaimRecorder
from evicard.evidence.requirements import (
    enforce_requirements,
    refuse_contrary_signs,
    refuse_unanswered,
    unmet_requirements,
)
from evicard.evidence.total_rows import TotalRows
from evicard.evidence.uncertainty import tell_intervals_apart
from evicard.receipts.formats.options import Total
from evicard.receipts.receipt import Receipt
from evicard.values.faster_claims import refuse_unsupported_faster
from evicard.values.model import Value
from evicard.values.numerals import followed_by
from evicard.values.operands import error_citing, list_of, text_of
from evicard.values.scope import Scope
from evicard.values.stated_units import refuse_other_unit_after


def evaluate(plan: Plan, name: str, scope: Scope, receipts: list[Receipt]) -> Card:
    """`scope` holds the receipts by name, and `receipts` lists them, with any attachment once it is read."""
    steps = scope.steps
    card = _Evaluation(plan, scope, receipts).card(name)
    if scope.learn_limits():
        # A figure may have been rounded before its limit was met. The second pass rounds it knowing the limit.
        scope.steps = steps
        for value_name in plan.values:
            del scope[value_name]
        card = _Evaluation(plan, scope, receipts).card(name)
    tell_intervals_apart(card, scope)
    if scope.redacted:
        cut_pointers(card.claims, set(scope.redacted).__contains__)
    return card


class _Evaluation:
    """One pass over a plan. On the paths that every value takes, `try` is used where a `with` would cost more."""

    def __init__(self, plan: Plan, scope: Scope, receipts: list[Receipt]) -> None:
        self._plan, self._scope, self._receipts = plan, scope, receipts
        self._total_rows = TotalRows(receipts) if any(receipt.totals for receipt in receipts) else None
        self._repeated_total: Total | None = None
        """Set while an `each` is at a total row."""
        self._recorder = ClaimRecorder(scope)
        self._item_count = self._character_count = 0

    def card(self, name: str) -> Card:
        plan, scope, claims = self._plan, self._scope, self._recorder.claims
        values = self._named_values() if plan.values else {}
        header = {field.key: self._text(field, field.key, None) for field in plan.header}
        blocks = []
        for number, block_plan in enumerate(plan.blocks, 1):
            block = self._block(block_plan, f"block{number}", header.get("verdict"))
            if not block_plan.meaning.is_empty(block):
                blocks.append(block)
        if plan.header_signs:
            refuse_contrary_signs(plan, header["verdict"])
        if plan.require:
            enforce_requirements(plan, scope)
        phrases = [self._phrase(name, index, phrase) for index, phrase in enumerate(plan.phrases)]
        named = {key: claims[text.claim] for key, text in (header | values).items() if text.claim is not None}
        try:
            time = point_in_time(header.get("at"), self._receipts)
        except EvicardError as error:
            raise plan.located(error, ("at",)) from None
        return Card(name, header, blocks, claims, named, scope.verdicts.used, time, scope.wording, phrases=phrases)

    def _named_values(self) -> dict[str, CardText]:
        """Evaluates `[values]`, and records all but the `_helpers`."""
        fields = self._plan.values
        self._scope.pending = {name: partial(self._evaluate, field) for name, field in fields.items()}
        texts = {}
        for name, field in fields.items():
            with self._plan.errors_at(field.keys):
                value = self._scope[name]
                if not name.startswith("_"):
                    texts[name] = self._recorder.record(value, f"values.{name}", field.text.source, None)
        return texts

    def _phrase(self, card: str, index: int, plan: PhrasePlan) -> Phrase:
        first, label = len(self._recorder.claims), wording_of(plan.words, [hole.text.source for hole in plan.holes])
        unmet: list[Finding] = []
        for hole, field in enumerate(plan.holes):
            with self._plan.errors_at(field.keys):
                value = followed_by(field.text(self._scope), plan.words[hole + 1])
                refuse_other_unit_after(value, plan.words[hole + 1])
                self._recorder.record(value, claim_id(index, hole), field.text.source, label)
                try:
                    refuse_unsupported_faster(value, plan.words[hole + 1], self._scope)
                except EvicardError as error:
                    # As with a `require`, the finding names the sentence, and a frozen post is not held to it.
                    path, line = self._plan.definition.path, self._plan.line(field.keys)
                    unmet += (replace(finding, path=path, line=line) for finding in error.findings)
        phrase = phrase_of(card, plan.spec, plan.words, self._recorder.claims[first:])
        unmet += unmet_requirements(self._plan, plan.require, self._scope)
        return replace(phrase, unmet=tuple(unmet), definition=self._plan.definition.source, index=index)

    def _evaluate(self, field: Field, scope: Scope) -> Value:
        with self._plan.errors_at(field.keys):
            try:
                return field.text(scope)
            except RecursionError:
                raise UsageError("limit", "the values are nested too deeply") from None

    def _text(self, field: Field, id: str, label: str | None) -> CardText:
        try:
            if not field.text.holes:
                text = CardText(printable(field.text.source))
            elif field.key in LIST_KEYS:
                return CardText("", value=field.text(self._scope))  # The block records what it draws of the list.
            else:
                value = field.text(self._scope)
                if field.key == "verdict":
                    value = Value(self._scope.verdicts.read(value), value.sources)
                elif self._total_rows:
                    value = self._total_rows.marked(value, self._repeated_total)
                text = self._recorder.record(value, id, field.text.source, label)
            self._character_count += len(text.text)
            if self._character_count > limits.CARD_TEXT:
                raise UsageError("limit", f"the card's text is past the limit of {limits.CARD_TEXT:,} characters")
        except EvicardError as error:
            raise self._plan.located(error, field.keys) from None
        return text

    def _best(self, field: Field) -> str:
        best = text_of(self._evaluate(field, self._scope)).lower()
        if best not in ("max", "min"):
            raise self._plan.mistake(field.keys, f"best is {excerpt(best)}", 'write best = "max" or "min"')
        return best

    def _block(self, plan: BlockPlan, id: str, card_verdict: CardText | None) -> Block:
        block = Block(plan.type, **plan.options)
        for field in plan.fields:
            setattr(block, field.key, self._text(field, f"{id}.{field.key}", None))
        for key, item_plans in plan.lists.items():
            meaning = plan.meaning if key == "items" else None
            setattr(block, key, self._items(item_plans, _id_stem(id, key), None, meaning))
        if plan.best:
            block.best = self._best(plan.best)
        try:
            refuse_untrue_headings(block)
            plan.meaning.finish_block(block, BlockContext(id, card_verdict, self._recorder))
            if card_verdict and card_verdict.kind == "pass":
                refuse_pass_above_failures(card_verdict, plan.meaning.results(block), self._recorder)
        except EvicardError as error:
            raise self._plan.located(error, plan.keys) from None
        return block

    def _items(
        self, plans: list[ItemPlan], id_stem: str, outer_label: str | None, meaning: BlockType | None
    ) -> list[Item]:
        """`meaning` is given for a block's own `items`, and not for its columns or the items inside an item."""
        items: list[Item] = []
        for plan in plans:
            if plan.each is None:
                items.append(self._item(plan, f"{id_stem}{len(items) + 1}", outer_label, meaning))
                continue
            name, field = plan.each
            shadowed, outer_total = self._scope.get(name), self._repeated_total
            for element in self._elements(field):
                self._scope[name] = replace(element, total=None) if element.total else element
                self._repeated_total = element.total or outer_total
                first = len(self._recorder.claims)
                items.append(self._item(plan, f"{id_stem}{len(items) + 1}", outer_label, meaning))
                if id(element.data) in self._scope.benchmarks:
                    self._recorder.note_benchmark(element, first)
            self._repeated_total = outer_total
            if shadowed is not None:
                self._scope[name] = shadowed
        return items

    def _elements(self, field: Field) -> list[Value]:
        """The list of an `each`."""
        with self._plan.errors_at(field.keys):
            value = field.text(self._scope)
            if (elements := list_of(value)) is None:
                fix = "leave unknown elements out on purpose, with where(xs, known(it.key))"
                raise error_citing("type", "the list of `each` is GAP: it is not known", value.sources, fix)
        return elements

    def _item(self, plan: ItemPlan, id: str, outer_label: str | None, meaning: BlockType | None) -> Item:
        self._item_count += 1
        if self._item_count > limits.CARD_ITEMS:
            message = f"the card is past the limit of {limits.CARD_ITEMS:,} items"
            raise self._plan.located(UsageError("limit", message, fix="show a slice, as xs[:20]"), plan.keys)
        item, label = Item(), outer_label
        for field in plan.fields:
            text = self._text(field, f"{id}.{field.key}", label)
            setattr(item, field.key, text)
            if field.key == "label":
                label = f"{outer_label}, {text.text}" if outer_label else text.text
        for key, item_plans in plan.lists.items():
            setattr(item, key, self._items(item_plans, _id_stem(id, key), label, None))
        if plan.best:
            item.best = self._best(plan.best)
        if plan.advisory:
            with self._plan.errors_at(plan.advisory.keys):
                if self._scope.holds(plan.advisory.text(self._scope)):
                    item.advisory = CardText(self._scope.language.say("advisory"))
        try:
            if item.unit:
                self._recorder.respell(item.value, f" {item.unit}")
                if item.value:
                    refuse_unsupported_faster(value_of(item.value), item.unit.text, self._scope)
                self._recorder.label(item.value, item.unit)
            if meaning:
                meaning.finish_item(item, ItemContext(id, label, plan.expressions, self._recorder))
        except EvicardError as error:
            raise self._plan.located(error, plan.keys) from None
        if plan.unanswered:
            refuse_unanswered(item, plan.unanswered, self._scope)
        return item


def _id_stem(owner: str, key: str) -> str:
    """`block1.item` for the `items` of `block1`. Each item's number follows it."""
    return f"{owner}.{key.removesuffix('s')}"
