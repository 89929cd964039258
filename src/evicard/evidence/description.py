"""A card in words, with every value: its `<desc>`, and a figure's alt text."""

from evicard.base.language import Language
from evicard.evidence.blocks import block_type
from evicard.evidence.card import Card
from evicard.evidence.statement import Correction
from evicard.evidence.uncertainty import interval_note

DRAWN_HEADER = ("title", "subtitle", "verdict")


def correction_text(correction: Correction, language: Language) -> str:
    """What a corrected card says of itself, in its picture and in its description."""
    return language.say("corrected", date=correction.date, digest=correction.supersedes[:12])


def describe(card: Card) -> str:
    sentences = [card.header[key].text for key in DRAWN_HEADER if key in card.header]
    if card.correction:
        sentences.append(correction_text(card.correction, card.language))
    for block in card.blocks:
        if block.title:
            sentences.append(block.title.text)
        sentences += block_type(block.type).describe(block, card.language)
    sentences.append(interval_note(card.claims, card.language))
    text = " ".join([sentence if sentence[-1] in ".!?" else sentence + "." for sentence in sentences if sentence])
    return text.replace("\n", " ")
