"""The captures whose inputs have changed since they ran. Finding them runs nothing from the project."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import msgspec
from msgspec import Struct

from evicard.base import limits
from evicard.base.files import Root, natural_sort_key, read_regular
from evicard.base.outputs import COPIES
from evicard.definitions.loading import load_settings
from evicard.definitions.settings import Settings
from evicard.pipeline.posts import named_files
from evicard.receipts.capture.inputs.comparison import Change, Comparer
from evicard.receipts.capture.inputs.selection import OwnFiles
from evicard.receipts.capture.inputs.tree import WorkTree
from evicard.receipts.capture.recorded import RecordedCapture, WrittenInPlace, pinned_captures
from evicard.receipts.pins import read_pins
from evicard.receipts.store import Store

_EXPORT_MANIFEST = ".evicard-export.json"


class Outdated(Struct):
    capture: RecordedCapture
    """Its `name`, `path`, `argv`, `folder`, `attach`, `timeout`, `files` and `inputs`."""
    changes: list[Change]
    """The changed inputs. It is empty where they cannot be named, as in a shallow clone of a large repository."""
    receipts: list[str]
    """The pinned files that came from the run: the capture's own, and those that the command wrote in place."""
    unwritten: list[str] = []
    """Those of them that are still an earlier run's, since this one failed before it wrote them."""
    is_in_doubt: bool = False
    """Its inputs are unchanged, but another file that the run could see is missing here, or differs."""


def outdated_captures(
    root: Root, settings: Settings | None = None, store: Store | None = None, *, in_doubt_too: bool = False
) -> list[Outdated]:
    """Each pinned capture whose inputs differ from what it recorded, in the order of their paths.

    Dated captures are never among them, nor are those that differ from their pins. The settings and the pins are read
    from the project unless they are given.
    """
    store = store or Store(root, read_pins(root))
    captures = sorted(pinned_captures(store), key=lambda capture: natural_sort_key(capture.path))
    comparer = Comparer(root, lambda tree: own_files(tree, settings or load_settings(root)[0], store, captures))
    written_in_place = cache(lambda: WrittenInPlace(store.pins, captures))
    found = []
    # The seeds of one experiment are many captures of one state.
    answers: dict[bytes, list[Change] | None] = {}
    for capture in captures:
        if capture.inputs is None:
            continue
        question = capture.inputs, capture.commit, capture.wrote
        if (key := msgspec.json.encode(question)) not in answers:
            answers[key] = comparer.changes(*question)
        changes = answers[key]
        pins = store.pins
        unwritten = [path for path, sha256 in capture.unwritten.items() if path in pins and pins[path].sha256 == sha256]
        is_outdated = changes is not None or bool(unwritten)
        if is_outdated or (in_doubt_too and comparer.is_in_doubt(*question)):
            receipts = [*capture.files, *written_in_place().by(capture)]
            found.append(Outdated(capture, changes or [], receipts, unwritten, is_in_doubt=not is_outdated))
    return found


def own_files(tree: WorkTree, settings: Settings, store: Store, captures: Sequence[RecordedCapture]) -> OwnFiles:
    """What the project's settings, exports, pins and captures make evicard's own."""
    patterns = (post.path for post in settings.listed_posts())
    published = {path for pattern in patterns for path in named_files(store.root, pattern, "posts", [])}
    if store.root.exists(COPIES):
        from evicard.posts.stored_files import StoredFiles

        published.update(StoredFiles(store.root).copies)
    for name in tree.tracked if tree.has_git else tree.untracked:
        if name.endswith(_EXPORT_MANIFEST):
            published.update(name.removesuffix(_EXPORT_MANIFEST) + file for file in _exported(tree.path(name)))
    return OwnFiles(published, store.pins, {mark for capture in captures for mark in capture.wrote})


class _Export(Struct):
    files: dict[str, str]


def _exported(manifest: str) -> list[str]:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return list(msgspec.json.decode(read_regular(manifest, limits.RECEIPT_BYTES), type=_Export).files)
    return []
