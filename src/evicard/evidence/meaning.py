"""What blocks conclude from their items. It is settled before drawing, so that no template can change it."""

import operator
from collections.abc import Callable, Sequence

from evicard.base.findings import UsageError
from evicard.base.text import plural
from evicard.evidence.card import Block, CardText, Item
from evicard.evidence.ledger import ClaimRecorder, value_of
from evicard.values.comparing import relation
from evicard.values.model import Value, Verdict, sources_of
from evicard.values.operands import error_citing, number_of
from evicard.values.verdicts import all_of


def _verdict_of(item: Item, ledger: ClaimRecorder) -> Value:
    piece = item.verdict or item.value
    if piece is None:
        raise UsageError("definition", f"'{item.label or 'an item'}' has no verdict", fix='add verdict = "{{ ... }}"')
    return Value(ledger.scope.verdicts.read(value_of(piece)), value_of(piece).sources)


def _conjunction(gates: Sequence[Item], above: CardText | None, what: str, ledger: ClaimRecorder) -> Value:
    """The AND of `gates`. A PASS may not stand above anything less."""
    verdicts = [_verdict_of(gate, ledger) for gate in gates]
    result = all_of([verdict.data for verdict in verdicts])
    if above and above.kind == "pass" and result.kind != "pass":
        against = [
            (gate, verdict) for gate, verdict in zip(gates, verdicts, strict=True) if verdict.data.kind != "pass"
        ]
        reasons = ", ".join(f"'{gate.label or 'a gate'}' is {verdict.data.word}" for gate, verdict in against[:5])
        sources = sources_of([value_of(above), *(verdict for _, verdict in against)])
        message = f"{what} says {above.text}, but {reasons or 'it has no gates'}"
        raise error_citing("contradiction", message, sources, "a PASS needs every gate to pass; check the receipts")
    for gate, verdict in zip(gates, verdicts, strict=True):
        if gate.verdict is None and gate.value:
            gate.value.kind = verdict.data.kind
            gate.value, gate.verdict = None, gate.value
    return Value(result, sources_of(verdicts))


def settle_item(item: Item, id: str, label: str | None, ledger: ClaimRecorder) -> None:
    if item.gates is not None:
        _conjunction(item.gates, item.verdict or item.value, f"'{label or id}'", ledger)
    if not item.value:
        return
    value = value_of(item.value)
    if item.max:
        ledger.scope.guards.compared.append((number_of(value), operator.lt, number_of(value_of(item.max))))
    bounds = [(order, value_of(limit)) for order, limit in (("gteq", item.at_least), ("lteq", item.at_most)) if limit]
    if not bounds:
        return
    answers = [Value(relation(order)(value, limit, ledger.scope)) for order, limit in bounds]
    follows: Verdict = all_of([ledger.scope.verdicts.read(answer) for answer in answers])
    sources = sources_of([value, *(limit for _, limit in bounds)])
    rule = " and ".join("value >= at_least" if order == "gteq" else "value <= at_most" for order, _ in bounds)
    if item.verdict is None:
        item.verdict = ledger.enter(Value(follows, sources), f"{id}.verdict", rule, label)
    elif item.verdict.kind != follows.kind:
        message = f"'{label or id}' says {item.verdict.text}, but {rule} is {follows.word} for {item.value.text}"
        raise error_citing(
            "contradiction", message, value_of(item.verdict).sources + sources, "check the receipt and the limit"
        )


def _gate(block: Block, id: str, verdict: CardText | None, ledger: ClaimRecorder) -> None:
    result = _conjunction(block.items, verdict, "the card", ledger)
    block.result = ledger.enter(result, f"{id}.result", "all(items)", block.title.text if block.title else None)


def _scope(block: Block, id: str, verdict: CardText | None, ledger: ClaimRecorder) -> None:
    for item in block.items:
        # Beside a verdict, a value that is no verdict is a figure to show, such as a count.
        data = value_of(item.value).data if item.value else ""
        decides = data is None or type(data) in (bool, Verdict)
        decides = decides or (type(data) is str and ledger.scope.verdicts.kind_of(data) is not None)
        item.holds = _verdict_of(Item(item.label, item.value) if decides else item, ledger).data.kind


def _mark_best(items: Sequence[Item], best: str | None) -> None:
    """Every item that ties for the best exact value. A GAP cannot win, and text is passed over."""
    rivals = [(item.value.number, item) for item in items if item.value and item.value.number is not None]
    if not best or not rivals:
        return
    if len({str(item.unit) for _, item in rivals}) > 1:
        raise UsageError("definition", "`best` compares values with different units", fix="give them one unit")
    winning = (max if best == "max" else min)(number for number, _ in rivals)
    for number, item in rivals:
        item.is_best |= number == winning


def _bars(block: Block, id: str, verdict: CardText | None, ledger: ClaimRecorder) -> None:
    for item in block.items:
        if item.value is None:
            raise UsageError("definition", f"the bar '{item.label or ''}' has no value", fix='add value = "{{ ... }}"')
        for piece in (item.value, item.max):
            if piece:
                number_of(value_of(piece))
    _mark_best(block.items, block.best)


def _table(block: Block, id: str, verdict: CardText | None, ledger: ClaimRecorder) -> None:
    """Gives each row one cell a column: its label first, and its own value and verdict last."""
    rows = block.items
    valued, judged = any(row.value for row in rows), any(row.verdict for row in rows)
    labelled = any(row.label or (row.unit and not row.value) for row in rows)
    for row in rows:
        _mark_best(row.cells or [], row.best)
        row.cells = [Item(value=row.label, unit=None if row.value else row.unit)] * labelled + (row.cells or [])
        row.cells += [Item(value=row.value, unit=row.value and row.unit)] * valued + [Item(value=row.verdict)] * judged
        if not row.cells:
            raise UsageError("definition", "a row is empty", fix="give it cells = [...], or a label and a value")
    if rows:
        _head(block, labelled, judged)
    for at, column in enumerate(block.columns):
        _mark_best([row.cells[at] for row in rows if row.cells], column.best)


def _head(block: Block, labelled: bool, judged: bool) -> None:
    counts = [len(row.cells or []) for row in block.items]
    # The columns of the labels and the verdicts may go without a heading.
    spare = counts[0] - len(block.columns)
    if block.columns and 0 < spare <= labelled + judged:
        first = labelled and (spare == 2 or not judged)
        block.columns = [Item()] * first + block.columns + [Item()] * (spare - first)
    wanted = len(block.columns) or counts[0]
    for number, count in enumerate(counts, 1):
        if count != wanted:
            message = f"row {number} has {plural(count, 'cell')}, but the table has {plural(wanted, 'column')}"
            raise UsageError("definition", message, fix="give every row one cell a column; maybe(a.b) makes a GAP")


def _line(block: Block, id: str, verdict: CardText | None, ledger: ClaimRecorder) -> None:
    if not all(item.series for item in block.items):
        raise UsageError(
            "definition", "a series has no points", fix='add y = "{{ map(rows, it.loss) }}", and x likewise'
        )
    drawn = [(item, item.series) for item in block.items if item.series and item.series.points]
    if len({series.offset is None for _, series in drawn}) > 1:
        raise UsageError("definition", "one series runs over times and another over numbers", fix="use two blocks")
    for item, series in drawn:
        if block.scale == "log" and item.y and any(point.y is not None and point.y <= 0 for point in series.points):
            message = f"'{item.label or id}' has a value that is not above zero, which a log scale cannot show"
            raise error_citing("type", message, value_of(item.y).sources, 'use scale = "linear"')


BLOCKS: dict[str, Callable[[Block, str, CardText | None, ClaimRecorder], None]] = {
    "gate": _gate,
    "scope": _scope,
    "bars": _bars,
    "table": _table,
    "line": _line,
}
