"""The stated limits. Each lies well above real use; input past one is refused at once."""

RECEIPT_BYTES = 512 * 2**20
"""One receipt or font."""
SOURCE_BYTES = 32 * 2**20
"""One definition, template, schema, post or SVG."""
NESTING = 200
"""Levels of lists and objects in a receipt."""
DIGITS = 1000
"""Digits of a number, and the size of its exponent."""
CARD_TEXT = 100_000
"""Characters drawn on one card, or held by one value."""
CARD_ITEMS = 5000
"""Items, cells and gates on one card."""
CHART_POINTS = 20_000
"""Points of one block that draws each of them, as `scatter` does."""
EXPRESSION_LENGTH = 4000
"""Characters between `{{` and `}}`."""
EXPRESSION_STEPS = 1_000_000
"""List elements that one card's expressions may visit, beyond four for each byte of its receipts."""
REGEX_SECONDS = 10
"""One search with a user's regular expression."""
TEMPLATE_STEPS = 500_000
"""Loop turns and calls of a project's template on one block."""
REDRAW_SECONDS = 60
"""Drawing one card again from a stranger's evidence file."""
LABEL_TEXT = 300
"""Characters in one of a project's `[labels]`."""
