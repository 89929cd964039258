"""What an evidence file says of the code behind a capture: its commit and one digest, and never a file's name."""

import re

from evicard.evidence.statement import Code
from evicard.receipts.capture.record import is_capture
from evicard.receipts.receipt import Receipt

_HASH = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def code_of(receipt: Receipt) -> Code | None:
    """None for any receipt but a capture that records its commit or its inputs."""
    # An attachment may be of any format, and is parsed only by a reader that knows it.
    if not receipt.is_parsed or not is_capture(capture := receipt.parsed):
        return None
    state, dirty = capture.get("inputs"), capture.get("dirty")
    commit, inputs = _hash(capture.get("commit")), _hash(state.get("sha256") if isinstance(state, dict) else None)
    return Code(commit, dirty if isinstance(dirty, bool) else None, inputs) if commit or inputs else None


def _hash(value: object) -> str | None:
    """Only a hash is published, whatever else a receipt may hold under that key."""
    return value if isinstance(value, str) and _HASH.fullmatch(value) else None
