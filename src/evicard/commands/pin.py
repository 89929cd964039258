"""`pin`: the only way, beside `capture` and `new`, that a pin is written."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from hashlib import sha256 as hash_of

from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import EvicardError, EvidenceError, Finding, UsageError
from evicard.base.report import Report, as_notes
from evicard.base.writing import Stage, writing
from evicard.definitions.loading import load_settings
from evicard.pipeline.locate import Where, find_root, name_in
from evicard.privacy import Scanner
from evicard.receipts import formats
from evicard.receipts.pins import LOCK_FILE, Pin, Pins, encode_pins, read_pins
from evicard.receipts.store import Store, changed


def pin_of(path: str, content: bytes) -> Pin:
    return Pin(
        path, hash_of(content).hexdigest(), len(content), datetime.now(UTC).isoformat(timespec="seconds")[:-6] + "Z"
    )


def stage_pins(stage: Stage, pins: Pins) -> None:
    stage.put(LOCK_FILE, encode_pins(pins), durable=True)


def private_notes(scanner: Scanner, path: str, content: bytes) -> list[Finding]:
    """Receipts are usually committed, so what is private in one is pointed out."""
    return as_notes(scanner.text(formats.decode(content, errors="replace"), path))


def pin(
    root: Where = ".",
    paths: Sequence[Where] = (),
    *,
    sha256: str | None = None,
    update: bool = False,
    remove: bool = False,
    dry_run: bool = False,
) -> Report:
    """Pins new receipts, by default all under `receipts/`. `sha256` is the hash that the one file must have.

    Only `update` and `remove` change a pin; the report's notes then give each value and sentence that changes.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    _check_usage(paths, sha256, update, remove)
    project = find_root(root)
    with nullcontext(None) if dry_run else writing(project) as stage:
        old = read_pins(project)
        new, report = dict(old), Report()
        names = [name_in(project, root, path, old) for path in paths] or ["receipts"]
        if remove:
            report.removed = _pinned_under(names, old)
            for path in report.removed:
                del new[path]
        else:
            files = _files_under(project, names, old, explicit=bool(paths))
            _add(Store(project, old), files, sha256, update, new, report)
        if update or remove:
            from evicard.pipeline.effects import effects

            report.add(effects(project, old, new))
        if stage and new != old:
            stage_pins(stage, new)
            stage.commit()
    return report


def _check_usage(paths: Sequence[Where], sha256: str | None, update: bool, remove: bool) -> None:
    if remove and (update or sha256):
        raise UsageError("usage", "--remove goes with neither --update nor --sha256")
    if (update or remove) and not paths:
        raise UsageError(
            "usage",
            "name the files or folders whose pins are to change",
            fix="as in `evicard pin --update receipts/qa.json`",
        )
    if sha256 is not None and (len(paths) != 1 or not re.fullmatch("(sha256:)?[0-9a-f]{64}", sha256.strip().lower())):
        raise UsageError("usage", "--sha256 takes 64 hex digits, and exactly one file")


def _below(name: str, pinned: list[str]) -> list[str]:
    """The paths in a folder, out of a sorted list. `0` is the character after `/`."""
    return pinned[bisect_left(pinned, name + "/") : bisect_left(pinned, name + "0")] if name else pinned


def _pinned_under(names: Iterable[str], pins: Pins) -> list[str]:
    found: dict[str, None] = {}
    pinned = sorted(pins)
    for name in names:
        if not (paths := [name] if name in pins else _below(name, pinned)):
            raise UsageError("usage", "there is no such pin", name, fix=f"{LOCK_FILE} lists them")
        found |= dict.fromkeys(paths)
    return list(found)


def _files_under(root: Root, names: Iterable[str], pins: Pins, *, explicit: bool) -> list[str]:
    """What is on disk, and what is pinned there, so that a receipt that has gone is noticed."""
    found, pinned = set() if explicit else set(pins), sorted(pins)
    for name in names:
        if name in pins or (root.exists(name) and not (root.path / name).is_dir()):
            found.add(name)
        elif name and (below := {*root.walk(name), *_below(name, pinned)}):
            found |= below
        elif explicit or not found:
            fix = "name a file or folder in the project" if explicit else "add a file, or run `evicard capture`"
            raise UsageError("nothing", "there is nothing to pin here", name or ".", fix=fix)
    return sorted(found, key=natural_sort_key)


def _add(store: Store, paths: list[str], expected: str | None, update: bool, pins: Pins, report: Report) -> None:
    scanner = Scanner(load_settings(store.root)[0].privacy)
    failures: list[Finding] = []
    if expected and len(paths) != 1:
        raise UsageError("usage", "--sha256 takes exactly one file, not a folder")
    for path in paths:
        try:
            content = store.unverified(path)
            fresh, old = pin_of(path, content), pins.get(path)
            _vet(fresh, expected)
            if old and old.sha256 != fresh.sha256 and not update:
                raise changed(old, content, fresh.sha256)
        except EvicardError as error:
            failures += error.findings
            continue
        if old is None or old.sha256 != fresh.sha256:
            pins[path] = fresh
            report.pinned.append(path)
            report.add(private_notes(scanner, path, content))
    if failures:
        raise EvidenceError.of(failures)


def _vet(fresh: Pin, expected: str | None) -> None:
    if not fresh.path.replace("\u3000", " ").replace("\xa0", " ").isprintable() or fresh.path == LOCK_FILE:
        raise EvidenceError("unreadable", "a file of this name cannot be pinned", ascii(fresh.path), fix="rename it")
    if expected and (wanted := expected.strip().lower().removeprefix("sha256:")) != fresh.sha256:
        message = f"the receipt differs from the hash given: expected SHA-256 {wanted}, found {fresh.sha256}"
        raise EvidenceError("pin-mismatch", message, fresh.path, fix="fetch the file again, byte for byte")
