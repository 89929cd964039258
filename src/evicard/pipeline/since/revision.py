"""The project's files as a git commit holds them."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from evicard.base import git
from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.findings import Finding, UsageError, excerpt

RULE = "history"
_FETCH = "fetch it; under GitHub Actions, give the checkout step `fetch-depth: 0`"


class Revision:
    def __init__(self, root: Root, ref: str) -> None:
        self.root, self.ref = root, ref
        if git.top_folder(root) is None:
            raise UsageError("usage", "--since compares with a git commit, but the project is in no repository")
        commit = git.commit_of(root, ref)
        files = git.files_of(root, commit) if commit else None
        if commit is None or files is None:
            raise UsageError("usage", f"git finds no commit for {excerpt(ref)}", fix=f"check the name, or {_FETCH}")
        self._commit = commit
        self.files = {project_name(path): object_id for path, _, object_id in files}
        """The object id of each file, by its project name."""

    def holds(self, path: str, content: bytes | None) -> bool:
        return content is not None and path in self.files and git.is_blob(content, self.files[path])

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Each path in natural order, with its content, or None if the commit has no such file."""
        ordered = sorted(paths, key=natural_sort_key)
        contents = git.blobs(self.root, [self.files[path] for path in ordered if path in self.files])
        for path in ordered:
            if path not in self.files:
                yield path, None
            elif (content := next(contents)) is not None:
                yield path, content
            else:
                message = f"this clone lacks the file as it was at {self.ref}"
                raise UsageError("usage", message, path, fix="use a clone that was made without --filter")

    def loss(self, message: str, path: str, instead: str) -> Finding:
        """The finding for something that had to stay. `instead` says what its author can do in its place."""
        fix = f"restore it from {self._commit[:12]}; {instead}"
        if not self._is_ancestor:
            fix += f". If {self.ref} gained it after this branch left, compare with `--since {self.ref}...`"
        return Finding(RULE, message, path, fix=fix)

    @cached_property
    def _is_ancestor(self) -> bool:
        return git.commit_of(self.root, f"{self._commit}...") == self._commit
