"""Every rule's id, reason and remedy, as data. Each generic rule is checked by the module of its name."""

from msgspec import Struct


class Rule(Struct, frozen=True):
    id: str
    summary: str
    """What is found."""
    reason: str
    remedy: str
    cards_only: bool = False


_RULES = (
    Rule(
        "size",
        "Text is too small at the width where the figure is shown.",
        "A figure is scaled to its column, so `font-size` alone says nothing. The size that counts is what is left "
        "after the cascade, the viewBox, every transform and `textLength`, in the direction that is squeezed most.",
        "Use the font size that the finding gives, or draw the figure on a narrower canvas.",
    ),
    Rule(
        "hidden",
        "Text paints nothing.",
        "A value that is in the source but not in the picture satisfies a search and tells the reader nothing.",
        "Remove the `display`, `visibility`, zero opacity or `fill` that hides the text, or remove the text.",
    ),
    Rule(
        "contrast",
        "Text is too close in colour to what is behind it.",
        "The WCAG ratio is taken against every colour under the text, after opacity, in each colour scheme. Where "
        "the file paints no background the page shows through, and the page may be light or dark.",
        "Change the colour of the text or of what is behind it. Give a transparent figure an opaque background.",
    ),
    Rule(
        "overflow",
        "Text runs off the canvas.",
        "An image is cut at its edge, and a number that loses a digit is another number.",
        "Move or wrap the text, or enlarge the viewBox.",
    ),
    Rule(
        "clipped",
        "A clip path or a nested viewport cuts text.",
        "What lies outside a `clip-path`, an inner `<svg>`, a `<symbol>` or a filter's region is not drawn.",
        "Enlarge the clipping region, or move the text out of the clipped group.",
    ),
    Rule(
        "covered",
        "Something is painted over text.",
        "SVG paints in document order. A later shape, or the text's own thick stroke, hides the glyphs; a "
        "translucent one counts when it takes the contrast under the contract.",
        "Draw the text after the shape, or move one of them.",
    ),
    Rule(
        "overlap",
        "Text collides with other text, or its own glyphs do.",
        "Neither of two texts in one place can be read. Glyphs collide when spacing takes a quarter of their width.",
        "Move the texts apart, show fewer labels, or remove the negative spacing or the short `textLength`.",
    ),
    Rule(
        "external",
        "The file refers to another file or a URL.",
        "An SVG shown as an image loads nothing, and elsewhere what it loads can change without the file changing.",
        "Put the picture, style sheet or shape in the file, or remove the reference.",
    ),
    Rule(
        "unverifiable",
        "Something that could affect a judged text is outside the understood subset.",
        "A pass is a promise, so the linter does not guess. The finding names the feature or the limit.",
        "Remove the feature, or export with real `<text>` elements and plain shapes.",
    ),
    Rule(
        "glyph",
        "No font has a character of a card.",
        "Cards are drawn as outlines of pinned fonts, never of the system's, so the character would be an empty box.",
        "Add a font that has the character to `fonts` in `evicard.toml`, and pin it.",
        cards_only=True,
    ),
    Rule(
        "footer",
        "A card lacks its footer.",
        "`DATA-DERIVED`, the point in time and the evidence digest tell a reader where the figures come from.",
        "Run `evicard build` to draw the card again.",
        cards_only=True,
    ),
    Rule(
        "forged",
        "A card's outlines are not those of its declared text.",
        "Readers see the outlines while tools read the text, so a card could draw 48 and declare 43.",
        "Run `evicard build` to draw the card again, and do not edit it by hand.",
        cards_only=True,
    ),
)
RULES: dict[str, Rule] = {rule.id: rule for rule in _RULES}
