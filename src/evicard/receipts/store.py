"""The only way to a receipt: read once, hashed, and handed over only if the hash is the pinned one."""

from hashlib import sha256

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import EvidenceError, did_you_mean
from evicard.receipts.globs import Tree
from evicard.receipts.pins import Pin, Pins
from evicard.receipts.receipt import Receipt


def shell_word(path: str) -> str:
    """`path` as it can be pasted into a command."""
    import shlex

    return shlex.quote("./" + path if path.startswith("-") else path)


class Store:
    def __init__(self, root: Root, pins: Pins) -> None:
        self.root, self.pins = root, pins
        self.tree = Tree(root, pins)
        self._kept: dict[str, Receipt] = {}

    def receipt(self, path: str, format: str | None = None, encoding: str | None = None, keep: bool = True) -> Receipt:
        """The verified receipt. Turn `keep` off for one that only a single card of a batch reads, to save memory."""
        if (kept := self._kept.get(path)) is None:
            content = self.verified(path)
            pin = self.pins[path]
            receipt = Receipt(path, content, pin.sha256, pin.pinned_at, format, encoding)
            return self._kept.setdefault(path, receipt) if keep else receipt
        # The bytes are read once. The parsed data is shared too, unless this card names another format or encoding.
        receipt = Receipt(path, kept.content, kept.sha256, kept.pinned_at, format, encoding)
        return kept if (kept.format, kept.encoding) == (receipt.format, receipt.encoding) else receipt

    def verified(self, path: str) -> bytes:
        """The file's bytes, provided that they match its pin."""
        content = self.unverified(path)
        if (pin := self.pins.get(path)) is None:
            fix = f"if it is evidence, run `evicard pin {shell_word(path)}`"
            raise EvidenceError("unpinned", "the receipt has no pin", path, fix=fix)
        if (digest := sha256(content).hexdigest()) != pin.sha256:
            raise changed(pin, content, digest)
        return content

    def unverified(self, path: str) -> bytes:
        """The file's bytes, whatever its pin says. Nothing read this way may reach a card."""
        try:
            return self.root.read(path, limits.RECEIPT_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            raise self._missing(path) from None
        except OSError as error:
            raise EvidenceError("unreadable", f"cannot read the receipt: {error.strerror}", path) from None

    def _missing(self, path: str) -> EvidenceError:
        if path in self.pins:
            fix = f"restore it, or run `evicard pin --remove {shell_word(path)}`"
            return EvidenceError("missing", "the receipt is pinned, but the file is missing", path, fix=fix)
        fix = did_you_mean(path, self.pins, "the pinned ones")
        return EvidenceError("missing", "the receipt is missing", path, fix=fix)


def changed(pin: Pin, content: bytes, digest: str) -> EvidenceError:
    """The error for a receipt whose `content`, with the SHA-256 `digest`, differs from its pin."""
    expected = pin.sha256
    if pin.size >= 0:  # A pin that was taken from an evidence file has no size.
        expected += f" ({pin.size} bytes)"
    message = f"the receipt differs from its pin: expected SHA-256 {expected}, found {digest} ({len(content)} bytes)"
    fix = f"restore it, or see what a new pin changes with `evicard pin --update --dry-run {shell_word(pin.path)}`"
    unix = content.replace(b"\r\n", b"\n")
    if pin.sha256 in (sha256(unix).hexdigest(), sha256(unix.replace(b"\n", b"\r\n")).hexdigest()):
        message += "; only its line endings differ, as after git's autocrlf"
        fix = "put `* -text` in the folder's .gitattributes, and check the file out again"
    return EvidenceError("pin-mismatch", message, pin.path, fix=fix)
