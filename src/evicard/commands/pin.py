"""`pin`: the only way, beside `capture` and `new`, that a pin is written."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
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
from evicard.receipts.ignored import ignored_receipts
from evicard.receipts.pins import LOCK_FILE, Pin, Pins, encode_pins, read_lock
from evicard.receipts.store import Store, case_clash, lfs_pointer, unmerged


def timestamp(moment: datetime) -> str:
    """A time in UTC as pins and captures write it: `2026-08-01T09:30:00Z`."""
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def pin_of(path: str, content: bytes) -> Pin:
    """A pin for `content`, dated now."""
    return Pin(path, hash_of(content).hexdigest(), len(content), timestamp(datetime.now(UTC)))


def stage_pins(stage: Stage, pins: Pins) -> None:
    stage.put(LOCK_FILE, encode_pins(pins), durable=True)


def private_notes(scanner: Scanner, path: str, content: bytes) -> list[Finding]:
    """Notes on the private values in a receipt. It is not published, but it is usually committed."""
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
        lock = read_lock(project)
        old = lock.pins
        new, report = dict(old), Report(removed=lock.dropped)
        if lock.merged:
            report.written = [LOCK_FILE]
        names = [name_in(project, root, path, old) for path in paths]
        names = names or [name_in(project, project.path, "receipts")]
        if remove:
            report.removed = _pinned_under(names, {*old, *lock.dropped})
            for path in report.removed:
                new.pop(path, None)
        else:
            files = _files_under(project, names, old, explicit=bool(paths))
            _pin_files(Store(project, old), files, sha256, update, new, report)
            report.add(ignored_receipts(project, files))
        if update or remove:
            from evicard.pipeline.effects import effects

            report.add(effects(project, old, new))
        if stage and (new != old or report.written):
            stage_pins(stage, new)
            stage.commit()
    return report


def _check_usage(paths: Sequence[Where], sha256: str | None, update: bool, remove: bool) -> None:
    if remove and (update or sha256):
        raise UsageError("usage", "--remove cannot be combined with --update or --sha256")
    if (update or remove) and not paths:
        fix = "as in `evicard pin --update receipts/qa.json`"
        raise UsageError("usage", "name the files or folders whose pins are to change", fix=fix)
    if sha256 is not None and (len(paths) != 1 or not re.fullmatch("[0-9a-f]{64}", _bare_hash(sha256))):
        raise UsageError("usage", "--sha256 takes 64 hex digits, and exactly one file")


def _bare_hash(given: str) -> str:
    return given.strip().lower().removeprefix("sha256:")


def _paths_in(folder: str, sorted_paths: list[str]) -> list[str]:
    """The paths that lie in `folder`, at any depth. The empty name is the whole project."""
    if not folder:
        return sorted_paths
    # `0` is the character after `/`, so these two bounds enclose all that starts with `folder/`.
    return sorted_paths[bisect_left(sorted_paths, folder + "/") : bisect_left(sorted_paths, folder + "0")]


def _pinned_under(names: Iterable[str], pins: set[str]) -> list[str]:
    """The pinned paths that these files and folders stand for. Raises if one stands for none."""
    found: dict[str, None] = {}
    pinned = sorted(pins)
    for name in names:
        paths = [name] if name in pins else _paths_in(name, pinned)
        if not paths:
            raise UsageError("usage", "there is no such pin", name, fix=f"{LOCK_FILE} lists them")
        found |= dict.fromkeys(paths)
    return list(found)


def _files_under(root: Root, names: Iterable[str], pins: Pins, *, explicit: bool) -> list[str]:
    """The files that `names` stand for, on disk or only in the pins, so that a receipt that has gone is noticed.

    Unless the user gave the names (`explicit`), every pinned file is included, wherever it lies.
    """
    found = set() if explicit else set(pins)
    pinned = sorted(pins)
    for name in names:
        if name in pins or (root.exists(name) and not (root.path / name).is_dir()):
            found.add(name)
        elif name and (below := {*root.walk(name), *_paths_in(name, pinned)}):
            found |= below
        elif explicit or not found:
            fix = "name a file or folder in the project" if explicit else "add a file, or run `evicard capture`"
            if (on_disk := root.spelling(name)) != name:
                fix = f"write it in the letter case that it has on disk: {on_disk}"
            raise UsageError("nothing", "there is nothing to pin here", name or ".", fix=fix)
    return sorted(found, key=natural_sort_key)


def _pin_files(store: Store, paths: list[str], expected: str | None, update: bool, pins: Pins, report: Report) -> None:
    """Adds the files to `pins` and to `report`. If any fail, one error names them all."""
    scanner = Scanner(load_settings(store.root)[0].privacy)
    failures: list[Finding] = []
    if expected and len(paths) != 1:
        raise UsageError("usage", "--sha256 takes exactly one file, not a folder")
    for path in paths:
        try:
            content = store.unverified(path)
            fresh, old = pin_of(path, content), pins.get(path)
            _check_new_pin(fresh, expected)
            if old and old.sha256 != fresh.sha256 and not update:
                raise store.mismatch(old, content, fresh.sha256)
            if not expected:
                _check_is_whole(fresh, old, content)
        except EvicardError as error:
            failures += error.findings
            continue
        if old is None or old.sha256 != fresh.sha256:
            pins[path] = fresh
            report.pinned.append(path)
            report.add(private_notes(scanner, path, content))
    failures += case_clashes(report.pinned, pins)
    if failures:
        raise EvidenceError.of(failures)


def _check_is_whole(fresh: Pin, old: Pin | None, content: bytes) -> None:
    """Refuses what git left in a receipt's place. A file that is pinned for the first time may quote a conflict."""
    if old and old.sha256 == fresh.sha256:
        return
    if error := lfs_pointer(fresh.path, content) or (old and unmerged(fresh.path, content)):
        raise error


def case_clashes(added: list[str], pins: Pins) -> Iterator[Finding]:
    """Names each of the `added` paths that, itself or by a folder, differs from another pin only in letter case."""
    spellings: dict[str, str] = {}
    new = set(added)
    for path in (*(pins.keys() - new), *added) if added else ():
        name = path
        while name:
            if (other := spellings.setdefault(name.casefold(), name)) != name and path in new:
                yield from case_clash(name, other).findings
                break
            name = name.rpartition("/")[0]


def _check_new_pin(fresh: Pin, expected: str | None) -> None:
    # Python counts the ideographic and the no-break space as unprintable, but ordinary file names hold them.
    is_printable = fresh.path.replace("\u3000", " ").replace("\xa0", " ").isprintable()
    if not is_printable or fresh.path == LOCK_FILE:
        raise EvidenceError("unreadable", "a file of this name cannot be pinned", ascii(fresh.path), fix="rename it")
    if expected and (wanted := _bare_hash(expected)) != fresh.sha256:
        message = f"the receipt differs from the hash given: expected SHA-256 {wanted}, found {fresh.sha256}"
        raise EvidenceError("pin-mismatch", message, fresh.path, fix="fetch the file again, byte for byte")
