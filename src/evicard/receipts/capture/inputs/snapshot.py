"""Takes the state of a capture's inputs before its command starts, and afterwards sets aside what the run wrote."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from evicard.base import git
from evicard.base.files import Root
from evicard.receipts.capture.inputs.selection import OwnFiles, Selection, default_inputs, named_inputs
from evicard.receipts.capture.inputs.state import (
    Entry,
    InputState,
    digest,
    hidden_name,
    mark,
    name_mark,
    name_part,
    to_lines,
)
from evicard.receipts.capture.inputs.tree import WorkTree
from evicard.receipts.pins import LOCK_FILE

MOST_LISTED = 1000
"""A capture lists this many inputs, in about 60 kB. With more, it relies on its commit to name the changed ones."""
MOST_MARKS = 5000
"""Of untracked and of created files. One beyond these outdates the capture when it is committed."""


def levels_up(named: Sequence[str]) -> int:
    """How many folders above the project the named inputs reach."""
    return max((pattern.split("/").count("..") for pattern in named), default=0)


def current_tree(project: Root, climbed: int) -> WorkTree:
    """The project's repository; with none, its folder and the `climbed` folders above it."""
    if (top := git.top_folder(project)) is not None:
        tree = WorkTree(project, top)
        if tree.has_git and not _is_foreign(tree):
            return tree
    folders = [project.path, *project.path.parents]
    return WorkTree(project, folders[min(climbed, len(folders) - 1)], use_git=False)


def _is_foreign(tree: WorkTree) -> bool:
    """Whether the project only lies in an ignored folder of some other work's repository."""
    if not tree.prefix or tree.tracks_project:
        return False
    return len(git.ignored(tree.project, [LOCK_FILE, "any"])) == 2


class Snapshot:
    """The state of the files before a run."""

    def __init__(self, tree: WorkTree, named: Sequence[str], own: OwnFiles, earlier: Collection[str]) -> None:
        """`earlier` has the marks of what the previous run of this capture wrote."""
        self._tree, self._named, self._own, self._earlier = tree, list(named), own, earlier
        self.commit = git.head(tree.project) if tree.has_git else None
        self._committed = (tree.committed(self.commit) if self.commit else None) or {}
        self._repository = self._select_default(tree)
        self._selection = named_inputs(tree, named, own) if named else self._repository
        self._before = tree.entries(_names(self._repository, self._selection))
        self._not_ours = {name for name in self._before if not own.has(name, tree)}
        self._as_committed = {
            name for name, entry in self._committed.items() if name in self._before and tree.holds(name, entry)
        }
        earlier_names = set(map(name_part, earlier))
        own_outputs = {name for name in self._before if earlier_names and name_mark(name) in earlier_names}
        # A pinned file is a result if the run writes it. An edit to one would not go unnoticed either, for its pin.
        results = {name for name in self._before if name in own.pinned or name not in self._not_ours}
        other_outputs = results - (self._selection.counted if named else set())
        self._known_outputs = own_outputs | other_outputs
        self._stamps = {name: _stamp(tree.path(name)) for name in self._before}
        self._receipts = _receipt_stamps(tree)
        self._outputs: set[str] = set()
        self.wrote: list[str] = []
        """After `finish`, the marks of what the run wrote."""
        self.touched: list[str] = []
        """After `finish`, the marks of the names of the other files that were written while the command ran.

        They stay inputs, since a formatter rewrites sources. One that is pinned later is a result of the run as well.
        """
        self.edited: list[str] = []
        """After `finish`, the inputs that changed while the command ran."""

    @staticmethod
    def _select_default(tree: WorkTree) -> Selection:
        if not tree.has_git:
            return Selection(set(), set())
        inputs = default_inputs(tree, [*tree.tracked, *tree.untracked])
        return Selection(inputs - tree.untracked, inputs & tree.untracked)

    def finish(self, attached: Iterable[Path]) -> None:
        """Looks at the files again. A change to one that was there before is an edit, unless it is a known output."""
        after = current_tree(self._tree.project, levels_up(self._named))
        selections = [self._select_default(after), named_inputs(after, self._named, self._own)]
        paths = (after.from_top(os.fspath(path)) for path in attached)
        attachments = {after.name(path) for path in paths if path}
        created = after.entries(_names(*selections) - self._before.keys()).keys()
        touched = {name for name, stamp in self._stamps.items() if _stamp(after.path(name)) != stamp}
        # A file that an earlier run made is still an output, unless it was edited since and this run left it alone.
        remade = {
            name
            for name in self._known_outputs
            if name in touched or mark(name, self._before[name].id) in self._earlier
        }
        self._outputs = {*attachments, *created, *remade, *self._written_receipts(after)}
        others = after.entries(_nearest(self._outputs - attachments))
        self.wrote = sorted([*map(name_mark, attachments), *(mark(name, entry.id) for name, entry in others.items())])
        self.touched = sorted(map(name_mark, _nearest(touched.difference(self._outputs, self._own.pinned))))
        self.edited = sorted(name for name, entry in self._counted().items() if not after.holds(name, entry))

    def _written_receipts(self, after: WorkTree) -> Iterator[str]:
        """A command may write straight into `receipts/`. Such a file is no input, and grows old with the run."""
        earlier_names = set(map(name_part, self._earlier))
        for name, stamp in _receipt_stamps(after).items():
            is_as_left = name_mark(name) in earlier_names and mark(name, after.id(name) or "") in self._earlier
            if name not in self._before and (stamp != self._receipts.get(name) or is_as_left):
                yield name

    @property
    def dirty(self) -> bool | None:
        """Whether the repository's files, of the kinds that are inputs by default, differed from the commit."""
        if self.commit is None:
            return None
        present = _names(self._repository) & self._not_ours
        deleted = default_inputs(self._tree, self._committed) - self._before.keys()
        return bool((present - self._as_committed | deleted) - self._outputs)

    def state(self, public: Callable[[str], str]) -> InputState | None:
        """None if there is neither a repository nor a named input. `public` takes what is private out of a name."""
        if not (self._named or self._tree.has_git):
            return None
        counted = self._counted()
        optional = (_names(self._selection) & self._before.keys()) - counted.keys() - self._outputs
        untracked = sorted(
            mark(name, self._before[name].id) for name in _nearest(optional.difference(self._own.published))
        )

        def lines(entries: dict[str, Entry | None]) -> list[str] | None:
            if len(entries) > MOST_LISTED:
                return None
            return to_lines({name if public(name) == name else hidden_name(name): entries[name] for name in entries})

        files = lines({**counted})
        return InputState(
            sha256=digest({name: entry.id for name, entry in counted.items()}, untracked),
            named=[public(pattern) for pattern in self._named],
            project="" if self._named else public(self._tree.prefix),
            files=files,
            differences=lines(self._differences(counted)) if files is None and self.commit else None,
            untracked=untracked,
        )

    def _counted(self) -> dict[str, Entry]:
        # A named input counts even if another capture wrote it: that is how one run feeds the next.
        names = self._selection.counted & (self._before.keys() if self._named else self._not_ours)
        return {name: self._before[name] for name in names - self._outputs}

    def _differences(self, counted: dict[str, Entry]) -> dict[str, Entry | None]:
        differences: dict[str, Entry | None] = {
            name: entry for name, entry in counted.items() if self._committed.get(name) != entry
        }
        if not self._named:
            differences |= dict.fromkeys(default_inputs(self._tree, self._committed) - counted.keys())
        return differences


def _names(*selections: Selection) -> set[str]:
    return {name for selection in selections for names in selection for name in names}


def _nearest(names: Iterable[str]) -> list[str]:
    """As many as get a mark. Those left over are the deepest, which a build is likelier to have made than an author."""
    return sorted(names, key=lambda name: (name.count("/"), name))[:MOST_MARKS]


def _receipt_stamps(tree: WorkTree) -> dict[str, tuple[int, int] | None]:
    names = map(tree.name, tree.walker.below(f"{tree.from_top('receipts') or 'receipts'}/", ignored_too=True))
    return {name: _stamp(tree.path(name)) for name in names}


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns
