"""`json(text)`: the data that a command printed. Each part cites the text."""

from evicard.base.findings import EvidenceError
from evicard.receipts import formats
from evicard.reports.document import AROUND_SCRIPT
from evicard.values.matching import console_text
from evicard.values.model import Value
from evicard.values.operands import error_citing, wrong_type


def read_json(text: Value, attached: object = None) -> Value:
    """All of the text must be one document. A part of a log could be a draft of the result, or only a piece of it."""
    if text.data is None:
        return Value(None, text.sources)
    if not isinstance(text.data, str):
        raise wrong_type(text, "a text that holds JSON, such as a capture's stdout")
    try:
        data = formats.parse(AROUND_SCRIPT.sub("", console_text(text.data)).encode(), "json")
    except EvidenceError as error:
        fix = "have the command print nothing else, or write the JSON to a file and --attach that"
        raise error_citing("unreadable", error.findings[0].message, text.sources, fix) from None
    return Value(data, text.sources)
