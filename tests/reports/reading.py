"""Receipts made in memory, and report results as plain data."""

import hashlib
import json
from pathlib import Path

from evicard.receipts.receipt import Receipt
from evicard.values.model import Formatted, Value, Verdict, receipt_value

REPOSITORY = Path(__file__).parents[2]
CORPUS = REPOSITORY / "tests/fixtures/receipts-corpus"
PUBLIC = REPOSITORY.parent / "shared/receipts-corpus"
ENTRIES = json.loads((CORPUS / "expected.json").read_bytes())


def receipt(name, content):
    if not isinstance(content, bytes):
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
    return receipt_value(Receipt(name, content, hashlib.sha256(content).hexdigest()))


def sample(name):
    return receipt(name, (CORPUS / name).read_bytes())


def captured(*attachments, lost=(), **fields):
    """A capture, and the function that gives its attachments."""
    files = {value.receipt.path: value for value in attachments}
    listed = [{"name": path, "path": path, "sha256": value.receipt.sha256} for path, value in files.items()]
    record = {"argv": ["make"], "exit": 0, "timed_out": False, "stdout": "", "stderr": "", "started_at": ""}
    record |= {"finished_at": "", "attachments": listed + [{"name": name, "path": None} for name in lost]}
    return receipt("run.json", record | fields), files.__getitem__


def plain(data):
    if isinstance(data, Value):
        return plain(data.data)
    if isinstance(data, dict):
        return {key: plain(member) for key, member in data.items()}
    if isinstance(data, list):
        return [plain(member) for member in data]
    if isinstance(data, Verdict):
        return data.word
    return data.text if isinstance(data, Formatted) else data


def read(function, value, attached=None):
    return plain(function(value, attached))


def counts(result):
    """As `passed failed errors skipped verdict`."""
    return " ".join(str(result[key]) for key in ("passed", "failed", "errors", "skipped", "verdict"))
