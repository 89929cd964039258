"""Whether a capture's inputs are still as they were before its run, and if not, which have changed."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import Literal, NamedTuple

from evicard.base import git
from evicard.base.files import Root, natural_sort_key, project_name
from evicard.receipts.capture.inputs.selection import OwnFiles, default_inputs, named_inputs
from evicard.receipts.capture.inputs.snapshot import current_tree, levels_up
from evicard.receipts.capture.inputs.state import (
    Entry,
    InputState,
    digest,
    from_lines,
    hidden_name,
    mark,
    name_mark,
    name_part,
)
from evicard.receipts.capture.inputs.tree import WorkTree

PRIVATE_NAME = "a file with a private name"


class Change(NamedTuple):
    name: str
    """Relative to the project."""
    kind: Literal["edited", "added", "deleted"]


class Comparer:
    """Compares any number of captures with the files of today, and reads each file at most once for all of them."""

    def __init__(self, project: Root, own_files: Callable[[WorkTree], OwnFiles]) -> None:
        self._project = project
        self._current_tree = cache(partial(current_tree, project))
        self._repository = cache(self._open_repository)
        self._own_files = cache(own_files)

    def changes(self, state: InputState, commit: str | None, wrote: Collection[str]) -> list[Change] | None:
        """None if nothing has changed. The list is empty if something has, and the files cannot be named."""
        if state.named:
            tree = self._current_tree(levels_up(state.named))
        else:
            tree = self._repository(state.project, len(commit or "") or git.SHA1_DIGITS)
        changes = _Comparison(tree, self._own_files(tree), state, commit, wrote).changes()
        return changes and sorted(changes, key=lambda change: natural_sort_key(change.name))

    def is_in_doubt(self, state: InputState, commit: str | None, wrote: Collection[str]) -> bool:
        """Whether a file differs that is no input, and that the run may have read all the same."""
        if state.named:
            return False
        tree = self._repository(state.project, len(commit or "") or git.SHA1_DIGITS)
        own = self._own_files(tree)
        # A test that was never committed, or a lock file that the first run made and that has been edited since.
        outputs = set(map(name_part, own.written))
        seen = {one for one in state.untracked if name_part(one) not in outputs}
        made = {one for one in wrote if one != name_part(one)}
        if not (seen or made):
            return False
        names = {name_mark(name): name for name in (*tree.tracked, *tree.untracked)}
        made = {one for one in made if (name := names.get(name_part(one))) in tree.tracked and name not in own.pinned}
        for one in seen | made:
            name = names.get(name_part(one))
            if name is None or not (own.has(name, tree) or any(mark(name, id) == one for id in tree.ids(name))):
                return True
        return False

    def _open_repository(self, prefix: str, digits: int) -> WorkTree:
        """`prefix` is the project's folder in the repository in which the capture was made."""
        tree = self._current_tree(0)
        if tree.has_git and (tree.prefix == prefix or tree.tracks_project):
            return tree
        # A copy of the repository, such as an archive. If only the project's folder was copied, the rest is missing.
        parts = tuple(filter(None, prefix.split("/")))
        is_whole = bool(parts) and project_name(self._project.path.as_posix()).endswith(f"/{prefix}")
        top = self._project.path.parents[len(parts) - 1] if is_whole else self._project.path
        return WorkTree(self._project, top, use_git=False, digits=digits)


class _Comparison:
    def __init__(
        self, tree: WorkTree, own: OwnFiles, state: InputState, commit: str | None, wrote: Collection[str]
    ) -> None:
        self._tree, self._own, self._state, self._commit = tree, own, state, commit
        self._untracked = set(state.untracked)
        self._seen = set(map(name_part, state.untracked))
        self._outputs = set(map(name_part, wrote))
        self._present = self._select()
        """The files that count today."""

    def changes(self) -> list[Change] | None:
        state = self._state
        if state.files is not None:
            return [*self._against(self._listed(state.files)), *self._deleted_since_committed()] or None
        recorded = self._from_commit()
        if recorded is not None and not state.named:
            return [*self._against(recorded), *self._deleted_since_committed()] or None
        if self._has_same_digest():
            return list(self._deleted_since_committed()) or None
        return [] if recorded is None else list(self._against(recorded))

    def _select(self) -> set[str]:
        tree, state = self._tree, self._state
        if state.named:
            counted, optional = named_inputs(tree, state.named, self._own)
            names = counted | {name for name in optional if name_mark(name) in self._seen}
        else:
            # The repository may have become a folder of a larger one, whose other files the run never saw.
            beyond = "../" * (len([*filter(None, state.project.split("/"))]) + 1)
            listed = tree.tracked if tree.has_git else tree.untracked
            names = default_inputs(tree, (name for name in listed if not name.startswith(beyond)))
        if not (self._outputs or self._seen):
            return names
        return {name for name in names if not self._is_accounted_for(name)}

    def _is_accounted_for(self, name: str) -> bool:
        """Whether the run wrote the file, or saw it just so while it was untracked."""
        key = name_mark(name)
        if key in self._outputs:
            return True
        return key in self._seen and any(mark(name, found) in self._untracked for found in self._tree.ids(name))

    def _is_evicards(self, name: str) -> bool:
        return not self._state.named and self._own.has(name, self._tree)

    def _is_new_receipt(self, name: str) -> bool:
        """A pinned file counts only if the run could see it, since `package.json` may be a receipt as well."""
        return not self._state.named and name in self._own.pinned and name_mark(name) not in self._seen

    def _listed(self, lines: list[str]) -> dict[str, Entry | None]:
        entries = from_lines(lines)
        if any(name.startswith("/") for name in entries):
            real = {hidden_name(name): name for name in (*self._present, *self._tree.tracked)}
            return {real.get(name, name): entry for name, entry in entries.items()}
        return entries

    def _from_commit(self) -> dict[str, Entry | None] | None:
        """The inputs as they were, where the commit is at hand. Of named inputs, the deleted ones are not known."""
        if self._state.differences is None or self._commit is None:
            return None
        if (committed := self._tree.committed(self._commit)) is None:
            return None
        names = self._present & committed.keys()
        if not self._state.named:
            names |= default_inputs(self._tree, committed.keys() - names, among=committed)
        return {**{name: committed[name] for name in names}, **self._listed(self._state.differences)}

    def _against(self, recorded: dict[str, Entry | None]) -> Iterator[Change]:
        tree = self._tree
        submodules = []
        for name, entry in recorded.items():
            if entry is None or tree.holds(name, entry) or self._is_evicards(name):
                continue
            if tree.id(name):
                yield Change(name, "edited")
            elif not tree.has_git and os.path.isdir(tree.path(name)):
                submodules.append(f"{name}/")  # Only git can tell which commit it is at.
            else:
                yield Change(PRIVATE_NAME if name.startswith("/") else name, "deleted")
        for name in self._present:
            if recorded.get(name) or not tree.id(name) or name.startswith(tuple(submodules)):
                continue
            if not (self._is_evicards(name) or self._is_new_receipt(name)):
                yield Change(name, "edited" if name_mark(name) in self._seen else "added")

    def _has_same_digest(self) -> bool:
        """A digest cannot tell whether a file became evicard's before the run or after it, so each case is tried."""
        ids = {name: found for name in self._present if (found := self._tree.id(name))}
        own = set(filter(self._is_evicards, ids))
        receipts = set(filter(self._is_new_receipt, ids))
        cases = dict.fromkeys(map(frozenset, (own, own | receipts, receipts, ())))
        return any(
            digest({name: ids[name] for name in ids.keys() - left_out}, self._state.untracked) == self._state.sha256
            for left_out in cases
        )

    def _deleted_since_committed(self) -> Iterator[Change]:
        """The files that the run saw untracked, which were then committed, and are now gone."""
        tree = self._tree
        if not self._seen:
            return
        seen = self._seen - set(map(name_part, self._own.written))  # Another run's output may be cleaned away.
        for name in {*tree.tracked_since(self._commit), *tree.tracked}:
            if name_mark(name) in seen and not tree.id(name):
                yield Change(name, "deleted")
