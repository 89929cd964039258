"""A card in words, with every value: its `<desc>`, and a figure's alt text."""

from evicard.evidence.blocks import block_type
from evicard.evidence.card import Card

DRAWN_HEADER = ("title", "subtitle", "verdict")


def describe(card: Card) -> str:
    sentences = [card.header[key].text for key in DRAWN_HEADER if key in card.header]
    for block in card.blocks:
        if block.title:
            sentences.append(block.title.text)
        sentences += block_type(block.type).describe(block)
    text = " ".join([sentence if sentence[-1] in ".!?" else sentence + "." for sentence in sentences if sentence])
    return text.replace("\n", " ")
