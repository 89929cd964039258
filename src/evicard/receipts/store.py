"""The only way to a receipt: read once, hashed, and handed over only if the hash is the pinned one."""

from functools import cached_property
from hashlib import sha256

from evicard.base import git, limits
from evicard.base.conflicts import find_conflicts
from evicard.base.files import Root
from evicard.base.findings import EvidenceError, did_you_mean
from evicard.receipts.formats.options import NO_OPTIONS, TableOptions
from evicard.receipts.globs import Tree
from evicard.receipts.pins import ContestedPin, Pin, Pins
from evicard.receipts.receipt import Receipt

_CARDS_REMEMBERED = 8
"""A parsed receipt is many times its file's size, so it is dropped when so many cards in a row have not read it."""


def shell_word(path: str) -> str:
    """`path` as it can be pasted into a command."""
    import shlex

    return shlex.quote("./" + path if path.startswith("-") else path)


class Store:
    def __init__(self, root: Root, pins: Pins) -> None:
        self.root, self.pins = root, pins
        self.tree = Tree(root, pins)
        self._kept: dict[str, Receipt] = {}
        """What the latest cards read."""
        self._kept_earlier: dict[str, Receipt] = {}
        self._cards = 0

    def next_card(self) -> None:
        """Lets go of receipts that no recent card has read. One that is wanted again is read and hashed again."""
        self._cards += 1
        if self._cards % _CARDS_REMEMBERED == 0:
            self._kept_earlier, self._kept = self._kept, {}

    def receipt(
        self,
        path: str,
        format: str | None = None,
        encoding: str | None = None,
        keep: bool = True,
        table: TableOptions = NO_OPTIONS,
    ) -> Receipt:
        """The verified receipt. Turn `keep` off for one that only a single card of a batch reads, to save memory."""
        if path in self._kept_earlier:
            self._kept[path] = self._kept_earlier.pop(path)
        if (kept := self._kept.get(path)) is None:
            content = self.verified(path)
            pin = self.pins[path]
            receipt = Receipt(path, content, pin.sha256, pin.pinned_at, format, encoding, table)
            return self._kept.setdefault(path, receipt) if keep else receipt
        # The bytes are read once. The parsed data is shared too, unless this card reads it in another way.
        receipt = Receipt(path, kept.content, kept.sha256, kept.pinned_at, format, encoding, table)
        return kept if (kept.format, kept.encoding, kept.table) == (receipt.format, encoding, table) else receipt

    def verified(self, path: str) -> bytes:
        """The file's bytes, provided that they match its pin."""
        content = self.unverified(path)
        if (pin := self.pins.get(path)) is None:
            if other := self._pinned_in_other_case(path):
                raise _pinned_otherwise("unpinned", path, other)
            fix = f"if it is evidence, run `evicard pin {shell_word(path)}`"
            raise EvidenceError("unpinned", "the receipt has no pin", path, fix=fix)
        if (digest := sha256(content).hexdigest()) != pin.sha256:
            raise self.mismatch(pin, content, digest)
        return content

    def mismatch(self, pin: Pin, content: bytes, digest: str) -> EvidenceError:
        """The error for a receipt that differs from its pin, with the cause where the other pins tell it."""
        other = self._pinned_in_other_case(pin.path)
        if other and self.pins[other].sha256 == digest:
            return case_clash(pin.path, other)
        return changed(pin, content, digest)

    def unverified(self, path: str) -> bytes:
        """The file's bytes, whatever its pin says. Nothing read this way may reach a card."""
        try:
            return self.root.read(path, limits.RECEIPT_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            raise self._missing(path) from None
        except OSError as error:
            fix = "a receipt must be a readable file inside the project"
            raise EvidenceError("unreadable", f"cannot read the receipt: {error.strerror}", path, fix=fix) from None

    def _missing(self, path: str) -> EvidenceError:
        if path not in self.pins:
            if other := self._pinned_in_other_case(path):
                return _pinned_otherwise("missing", path, other)
            fix = did_you_mean(path, self.pins, "the pinned ones")
            return EvidenceError("missing", "the receipt is missing", path, fix=fix)
        unpin = f"`evicard pin --remove {shell_word(path)}`"
        if (on_disk := self.root.spelling(path)) != path:
            message = f"the receipt is pinned in another letter case than its file has: {on_disk}"
            return EvidenceError("missing", message, path, fix=f"rename the file, or run {unpin} and pin it again")
        fix = f"restore it; if it was deleted on purpose, here or on a merged branch, run {unpin}"
        return EvidenceError("missing", "the receipt is pinned, but the file is missing", path, fix=fix)

    def _pinned_in_other_case(self, path: str) -> str | None:
        return next((other for other in self._by_folded_name.get(path.casefold(), ()) if other != path), None)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.pins:
            paths.setdefault(path.casefold(), []).append(path)
        return paths


def _pinned_otherwise(rule: str, path: str, pinned: str) -> EvidenceError:
    message = f"the name differs only in letter case from the pinned {pinned}"
    return EvidenceError(rule, message, path, fix="spell it the same in the definition, in the pin and on disk")


def case_clash(path: str, other: str) -> EvidenceError:
    message = f"the name differs only in letter case from {other}, and Windows and macOS take the two for one"
    return EvidenceError("name-clash", message, path, fix="rename one, and drop its pin with `evicard pin --remove`")


def lfs_pointer(path: str, content: bytes) -> EvidenceError | None:
    """The error for a receipt in whose place git left only a reference to it."""
    if not git.is_lfs_pointer(content):
        return None
    message = "the file is a Git LFS pointer, and not the receipt itself"
    return EvidenceError("pin-mismatch", message, path, fix=git.FETCH_FROM_LFS)


def unmerged(path: str, content: bytes) -> EvidenceError | None:
    """The error for a receipt that holds both sides of a merge."""
    if not (conflicts := find_conflicts(content)):
        return None
    line = content.count(b"\n", 0, conflicts[0].start) + 1
    is_attempt = b'\n  "previous": ' in content and b'\n  "argv": [' in content
    fix = keep_one_branch(path.rpartition("/")[0]) if is_attempt else _settling(path)
    return EvidenceError("pin-mismatch", "the receipt holds merge-conflict markers", path, line, fix)


def keep_one_branch(folder: str) -> str:
    """How to settle a folder to which two branches each added attempts."""
    restore = f"`git restore --source BRANCH --staged --worktree {shell_word(folder)}`"
    return (
        f"keep the attempts of the branch that is published, with {restore} and `evicard pin`, "
        "and then run the other branch's again with --next"
    )


def _settling(path: str) -> str:
    return (
        f"take one side with `git checkout --ours {shell_word(path)}` or `--theirs`, or make it again "
        "(`evicard rerun` or `evicard capture --update` for a capture); then run `evicard pin --update` on it"
    )


def changed(pin: Pin, content: bytes, digest: str) -> EvidenceError:
    """The error for a receipt whose `content`, with the SHA-256 `digest`, differs from its pin."""
    if cause := lfs_pointer(pin.path, content) or unmerged(pin.path, content):
        return cause
    if isinstance(pin, ContestedPin):
        message = "a merge left two different pins of the receipt, and it matches neither: git may have mixed the two"
        return EvidenceError("pin-mismatch", message, pin.path, fix=_settling(pin.path))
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
