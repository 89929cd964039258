"""`show` and `explain`: what a receipt holds, and where each value of a card comes from."""

import os
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import EvidenceError
from evicard.evidence.statement import Statement
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.inputs import card_name, list_jobs, load_inputs, load_words
from evicard.pipeline.locate import Where, find_root, read_given
from evicard.receipts.receipt import Receipt
from evicard.receipts.store import Store
from evicard.reports.functions import FUNCTIONS
from evicard.values.arithmetic import NUMBERS
from evicard.values.model import Formatted, Value, Verdict, receipt_value
from evicard.values.operands import text_of
from evicard.values.scope import Scope
from evicard.values.text import Text

_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def show(
    file: Where,
    expression: str | None = None,
    root: Where = ".",
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> str:
    """A file's data, or `expression` with the file bound to `r`, as JSON. The file needs no project and no pin."""
    _, words = load_words(project := find_root(root))
    if not os.path.lexists(Path(root, file)) and os.path.lexists(project.path / file):
        root = project.path
    source = (expression or "r").strip()
    text = Text(source if source.startswith("{{") else "{{ " + source + " }}", {"r"}, FUNCTIONS, traced=False)
    receipt = _unpinned(os.fspath(file), read_given(root, file, limits.RECEIPT_BYTES), format, encoding)
    scope = Scope(words, lambda path: _attachment(Path(root, file).resolve(), path))
    scope["r"] = receipt_value(receipt)
    scope.steps += 4 * len(receipt.content)
    value = text(scope)
    if scope.guards.learn_limits():
        value = text(scope)
    return msgspec.json.format(msgspec.json.encode(_plain(value)), indent=2).decode()


def _unpinned(path: str, content: bytes, format: str | None = None, encoding: str | None = None) -> Receipt:
    name = path.encode(errors="replace").decode()
    return Receipt(name, content, sha256(content).hexdigest(), None, format, encoding)


def _attachment(capture: Path, path: str) -> Value:
    """It lies in the folder of the capture's name, beside the capture."""
    beside = "/".join(path.split("/")[1:])
    try:
        return Value(None, receipt=_unpinned(path, Root(capture.parent).read(beside, limits.RECEIPT_BYTES)))
    except OSError as error:
        raise EvidenceError("missing", f"cannot read the attachment: {error.strerror}", path) from None


def _plain(data: Any) -> Any:
    """Numbers keep their digits, GAP is null, and a verdict is its word."""
    kind = type(data)
    if kind is Value:
        return _plain(data.data)
    if kind is list:
        return [_plain(element) for element in data]
    if kind is dict:
        return {key: _plain(member) for key, member in data.items()}
    if kind is Verdict:
        return data.word
    if kind is not Formatted and kind not in NUMBERS:
        return data
    if _JSON_NUMBER.fullmatch(text := text_of(Value(data))):
        return msgspec.Raw(text)
    return text if kind is Formatted else msgspec.Raw(format(data, "f"))


def explain(card: str, root: Where = ".") -> list[Statement]:
    """The evidence of a card, or of each card of a batch, computed now from the verified receipts."""
    names = [card_name(card)]
    inputs = load_inputs(find_root(root), names)
    store = Store(inputs.root, inputs.pins)
    readers = {name: Evaluator(definition, store, inputs.words) for name, definition in inputs.definitions.items()}
    return [readers[job.definition].read(job)[1] for job in list_jobs(inputs, store.tree, names)]
