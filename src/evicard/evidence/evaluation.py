"""A plan and its receipts to a card. Every text that was read is listed as a claim, with its sources."""

from evicard.base import limits
from evicard.base.findings import EvicardError, UsageError, excerpt
from evicard.base.text import printable
from evicard.evidence import meaning, series
from evicard.evidence.card import Block, Card, CardText, Item
from evicard.evidence.ledger import ClaimRecorder
from evicard.evidence.moment import point_in_time
from evicard.evidence.plan import BlockPlan, Field, ItemPlan, Plan
from evicard.evidence.privacy import cut_pointers
from evicard.evidence.requirements import unmet
from evicard.receipts.receipt import Receipt
from evicard.values.model import Value
from evicard.values.operands import error_citing, list_of, text_of
from evicard.values.scope import Scope


def evaluate(plan: Plan, name: str, scope: Scope, receipts: list[Receipt]) -> Card:
    """`scope` holds the receipts by name, and `receipts` lists them, with any attachment once it is read."""
    steps = scope.steps
    card = _Evaluation(plan, scope).card(name, receipts)
    if scope.guards.learn_limits():
        scope.steps = steps
        for field in plan.values:
            del scope[str(field.keys[1])]
        card = _Evaluation(plan, scope).card(name, receipts)
    if scope.redacted:
        cut_pointers(card.claims, set(scope.redacted).__contains__)
    return card


class _Evaluation:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self._plan, self._scope = plan, scope
        self._ledger = ClaimRecorder(scope)
        self._items = self._characters = 0

    def card(self, name: str, receipts: list[Receipt]) -> Card:
        plan, claims = self._plan, self._ledger.claims
        values = self._values() if plan.values else {}
        header = {field.key: self._piece(field, field.key, None) for field in plan.header}
        blocks = [self._block(block, f"block{at}", header.get("verdict")) for at, block in enumerate(plan.blocks, 1)]
        if plan.require:
            unmet(plan, self._scope)
        named = {key: claims[piece.claim] for key, piece in (header | values).items() if piece.claim is not None}
        try:
            moment = point_in_time(header.get("at"), receipts)
        except EvicardError as error:
            raise error.at(plan.definition.path, plan.line(("at",))) from None
        return Card(name, header, blocks, claims, named, self._scope.verdicts.used, moment)

    def _values(self) -> dict[str, CardText]:
        fields = {str(field.keys[1]): field for field in self._plan.values}
        self._scope.pending = {name: lambda _, field=field: self._read(field) for name, field in fields.items()}  # type: ignore[misc]
        pieces = {}
        for name, field in fields.items():
            with self._plan.at(field.keys):
                value = self._scope[name]
                if not name.startswith("_"):
                    pieces[name] = self._ledger.enter(value, f"values.{name}", field.text.source, None)
        return pieces

    def _read(self, field: Field) -> Value:
        with self._plan.at(field.keys):
            try:
                return field.text(self._scope)
            except RecursionError:
                raise UsageError("limit", "the values are nested too deeply") from None

    def _piece(self, field: Field, id: str, label: str | None) -> CardText:
        try:
            if not field.published:
                piece = CardText(printable(field.text.source))
            elif field.key in ("x", "y"):
                return CardText("", _value=field.text(self._scope))
            else:
                value = field.text(self._scope)
                if field.key == "verdict":
                    value = Value(self._scope.verdicts.read(value), value.sources)
                piece = self._ledger.enter(value, id, field.text.source, label)
            self._characters += len(piece.text)
            if self._characters > limits.CARD_TEXT:
                raise UsageError("limit", f"the card's text is past the limit of {limits.CARD_TEXT:,} characters")
        except EvicardError as error:
            raise error.at(self._plan.definition.path, self._plan.line(field.keys)) from None
        return piece

    def _best(self, field: Field) -> str:
        best = text_of(self._read(field)).lower()
        if best not in ("max", "min"):
            raise self._plan.mistake(field.keys, f"best is {excerpt(best)}", 'write best = "max" or "min"')
        return best

    def _block(self, plan: BlockPlan, id: str, verdict: CardText | None) -> Block:
        block = Block(plan.spec.type, scale=getattr(plan.spec, "scale", "linear"))
        for field in plan.fields:
            setattr(block, field.key, self._piece(field, f"{id}.{field.key}", None))
        for key, plans in plan.lists.items():
            setattr(block, key, self._list(plans, f"{id}.{key[:-1]}", None))
        if plan.best:
            block.best = self._best(plan.best)
        if settle := meaning.BLOCKS.get(block.type):
            with self._plan.at(plan.keys):
                settle(block, id, verdict, self._ledger)
        return block

    def _list(self, plans: list[ItemPlan], id: str, within: str | None) -> list[Item]:
        items: list[Item] = []
        for plan in plans:
            if plan.each is None:
                items.append(self._item(plan, f"{id}{len(items) + 1}", within))
                continue
            name, field = plan.each
            with self._plan.at(field.keys):
                whole = field.text(self._scope)
                if (elements := list_of(whole)) is None:
                    fix = "leave unknown elements out on purpose, with where(xs, known(it.key))"
                    raise error_citing("type", "the list to repeat over is GAP", whole.sources, fix)
            hidden = self._scope.get(name)
            for self._scope[name] in elements:
                items.append(self._item(plan, f"{id}{len(items) + 1}", within))
            if hidden is not None:
                self._scope[name] = hidden
        return items

    def _item(self, plan: ItemPlan, id: str, within: str | None) -> Item:
        self._items += 1
        if self._items > limits.CARD_ITEMS:
            message = f"the card is past the limit of {limits.CARD_ITEMS:,} items"
            raise UsageError(
                "limit", message, self._plan.definition.path, self._plan.line(plan.keys), "show a slice, as xs[:20]"
            )
        item, label = Item(), within
        for field in plan.fields:
            piece = self._piece(field, f"{id}.{field.key}", label)
            setattr(item, field.key, piece)
            if field.key == "label":
                label = f"{within}, {piece.text}" if within else piece.text
        for key, plans in plan.lists.items():
            setattr(item, key, self._list(plans, f"{id}.{key[:-1]}", label))
        if plan.best:
            item.best = self._best(plan.best)
        if item.at_least or item.at_most or item.max or item.gates is not None or item.x or item.y:
            with self._plan.at(plan.keys):
                meaning.settle_item(item, id, label, self._ledger)
                if item.x or item.y:
                    series.settle(
                        item, id, label, {field.key: field.text.source for field in plan.fields}, self._ledger
                    )
        return item
