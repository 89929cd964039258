"""One `.gitignore`, for a tree in which git cannot be asked."""

import re
from collections.abc import Iterable
from contextlib import suppress

_WILDCARD = re.compile(r"\[.*\]|[*?\\]")


class IgnoreFile:
    """Judges a path by itself. As in git, the folders above it have been judged before."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rules: list[_Rule] = []
        for line in lines:
            with suppress(ValueError):  # Git, too, passes over a line that is no pattern.
                if line.strip() and not line.startswith("#"):
                    self._rules.append(_Rule(line))
        # It spares most files the trial of each rule.
        self._any_hint = re.compile("|".join(re.escape(rule.hint) for rule in self._rules))

    def ignores(self, path: str) -> bool | None:
        """None if no rule speaks of the path. That of a folder ends in a slash."""
        is_folder, path = path.endswith("/"), path.removesuffix("/")
        leaf = path.rpartition("/")[2]
        if not self._any_hint.search(leaf):
            return None
        return next((rule.ignores for rule in reversed(self._rules) if rule.matches(path, leaf, is_folder)), None)


class _Rule:
    def __init__(self, line: str) -> None:
        from pathspec import GitIgnoreSpec

        self.ignores = not line.startswith("!")
        text = line.removeprefix("!")
        self._only_folders = text.rstrip().endswith("/")
        self._text = text.rstrip().rstrip("/") if self._only_folders else text
        self._spec = GitIgnoreSpec.from_lines([self._text])
        self.hint: str = max(_WILDCARD.split(self._text.strip().rpartition("/")[2]), key=len)
        """Stands in the last part of every path that the rule matches."""

    def matches(self, path: str, leaf: str, is_folder: bool) -> bool:
        """pathspec also matches all that lies below a match, and `!logs` must not bring back `logs/a.tmp`."""
        if self.hint not in leaf or (self._only_folders and not is_folder):
            return False
        if "/" not in self._text:
            return self._spec.match_file(leaf)
        is_as_deep = "**" in self._text or path.count("/") == self._text.removeprefix("/").count("/")
        return is_as_deep and self._spec.match_file(path)
