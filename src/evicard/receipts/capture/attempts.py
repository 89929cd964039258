"""A folder of attempts: `1.json`, `2.json` and so on, each a capture that names the SHA-256 of the one before."""

import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple, TypeGuard

from evicard.base.conflicts import sides
from evicard.base.findings import EvidenceError, UsageError
from evicard.receipts import formats
from evicard.receipts.capture.record import is_capture
from evicard.receipts.store import Store, keep_one_branch, shell_word

_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_ANOTHER_NAME = "use another name"


class NextAttempt(NamedTuple):
    folder: str
    """`receipts/NAME/3`: the place of its attachments, and its own path without `.json`."""
    previous: str | None


def is_attempt(data: object) -> TypeGuard[dict[str, Any]]:
    """The first attempt has `previous` too, as null. That tells it from a plain capture that is named `1`."""
    return is_capture(data) and "previous" in data


def next_attempt(store: Store, folder: str) -> NextAttempt:
    """The attempt that follows the last in `folder`. Call it with the project locked, so that no other takes it."""
    last = max(_numbers(store.tree.children(folder)), default=0)
    if not last:
        return NextAttempt(f"{folder}/1", None)
    path = f"{folder}/{last}.json"
    # By the pin, so that an edit to the last attempt never becomes a part of the chain.
    previous = store.pins[path].sha256 if path in store.pins else sha256(store.unverified(path)).hexdigest()
    return NextAttempt(f"{folder}/{last + 1}", previous)


def check_chain(store: Store, folder: str) -> None:
    """Raises unless `folder` is free, or holds one whole chain. An attempt that is added can never be put right."""
    if f"{folder}.json" in store.pins or store.root.exists(f"{folder}.json"):
        message = "this name belongs to a single receipt, and attempts need a folder of their own"
        raise UsageError("exists", message, f"{folder}.json", fix=_ANOTHER_NAME)
    check_outside_chains(store, folder.rpartition("/")[0])
    children = store.tree.children(folder)
    numbers = _numbers(children)
    for leaf, is_folder in sorted(children.items()):
        _check_belongs(folder, leaf, is_folder, numbers)

    previous = None
    for number in range(1, max(numbers, default=0) + 1):
        path = f"{folder}/{number}.json"
        if number not in numbers:
            raise _dropped(path, "the attempts after it are there")
        content = _verified_attempt(store, folder, path)
        data = formats.parse(content, "json")
        if not is_attempt(data):
            raise UsageError("exists", "this file was not made by `capture --next`", path, fix=_ANOTHER_NAME)
        if data["previous"] != previous:
            message = "the chain is broken: this attempt does not name the SHA-256 of the one before it"
            fix = f"restore the attempts as they were; after a merge, {keep_one_branch(folder)}"
            raise EvidenceError("broken-chain", message, path, fix=fix)
        previous = sha256(content).hexdigest()


def check_outside_chains(store: Store, folder: str) -> None:
    """Raises if `folder` holds attempts or lies in one that does. A capture there would mix with them."""
    place = folder
    while "/" in place:
        if _holds_attempts(store, place):
            fix = f"add an attempt with {_next_command(place)}, or {_ANOTHER_NAME}"
            raise UsageError("exists", "this folder holds attempts, and none is ever replaced", place, fix=fix)
        place = place.rpartition("/")[0]


def _next_command(folder: str) -> str:
    return f"`evicard capture {shell_word(folder.removeprefix('receipts/'))} --next -- COMMAND`"


def _numbers(leaves: Iterable[str]) -> set[int]:
    stems = (leaf.removesuffix(".json") for leaf in leaves if leaf.endswith(".json"))
    return {int(stem) for stem in stems if _NUMBER.fullmatch(stem)}


def _check_belongs(folder: str, leaf: str, is_folder: bool, numbers: set[int]) -> None:
    """Notes may lie beside the attempts. Any other JSON file would be read as one of them."""
    path = f"{folder}/{leaf}"
    if not is_folder:
        if leaf.lower().endswith(".json") and not _numbers([leaf]):
            raise UsageError("exists", "this file is in the folder, and is no attempt", path, fix=_ANOTHER_NAME)
    elif _NUMBER.fullmatch(leaf):
        if int(leaf) not in numbers:
            raise _dropped(f"{path}.json", "its attachments are there", leftover=path)
    elif not numbers:
        fix = f"name a folder in it, as in {_next_command(path)}"
        raise UsageError("exists", "this folder holds other folders, and no attempts", folder, fix=fix)


def _dropped(path: str, evidence: str, leftover: str | None = None) -> EvidenceError:
    fix = "restore it from version control"
    if leftover:
        fix += f"; if its capture was killed before it was recorded, delete {leftover}/"
    return EvidenceError("broken-chain", f"the attempt is missing, but {evidence}", path, fix=fix)


def _verified_attempt(store: Store, folder: str, path: str) -> bytes:
    if len(sides(store.unverified(path))) > 1:
        message = "two branches each added this attempt, and the file holds merge-conflict markers"
        raise EvidenceError("broken-chain", message, path, fix=keep_one_branch(folder))
    return store.verified(path)


def _holds_attempts(store: Store, folder: str) -> bool:
    if not (numbers := _numbers(store.tree.children(folder))):
        return False
    with suppress(EvidenceError):
        return is_attempt(formats.parse(sides(store.unverified(f"{folder}/{min(numbers)}.json"))[0], "json"))
    return False
