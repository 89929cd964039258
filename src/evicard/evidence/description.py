"""A card in words, with every value: its `<desc>`, and a figure's alt text."""

from evicard.evidence.card import Block, Card, Item


def describe(card: Card) -> str:
    sentences = [card.header[key].text for key in ("title", "subtitle", "verdict") if key in card.header]
    for block in card.blocks:
        sentences += [] if block.is_empty else _block(block)
    text = " ".join([sentence if sentence[-1] in ".!?" else sentence + "." for sentence in sentences if sentence])
    return text.replace("\n", " ")


def _block(block: Block) -> list[str]:
    sentences = [piece.text for piece in (block.title, block.text) if piece]
    if block.type == "table":
        heads = [_item(column) for column in block.columns]
        return sentences + [_row(row, heads) for row in block.items]
    if block.type == "scope":
        for heading, kind in ((block.yes, "pass"), (block.no, "fail"), ("GAP", "gap")):
            if members := [_item(item) for item in block.items if item.holds == kind]:
                sentences.append(f"{heading}: {'; '.join(members)}")
        return sentences
    sentences += map(_item, block.items)
    return [*sentences, f"Result: {block.result}"] if block.result else sentences


def _row(row: Item, heads: list[str]) -> str:
    cells = [_item(cell) for cell in row.cells or []]
    headed = [f"{head}: {cell}" if head else cell for head, cell in zip(heads, cells, strict=True)] if heads else cells
    return ", ".join([*headed, row.note.text] if row.note else headed)


def _item(item: Item) -> str:
    parts = []
    if item.value:
        parts.append(f"{item.value.text} {item.unit.text}" if item.unit else item.value.text)
    elif item.unit:
        parts.append(item.unit.text)
    if item.max or item.at_least or item.at_most:
        bounds = {"of": item.max, "at least": item.at_least, "at most": item.at_most}
        parts += [f"{word} {limit}" for word, limit in bounds.items() if limit]
    if item.is_best:
        parts.append("best")
    if item.series:
        parts.append(item.series.summary)
    if item.verdict:
        parts.append(item.verdict.text)
    if item.note:
        parts.append(item.note.text)
    if inner := item.gates or item.cells:
        parts.append(f"({'; '.join(map(_item, inner))})")
    text = ", ".join(parts)
    return f"{item.label.text}: {text}" if item.label and text else item.label.text if item.label else text
