"""Pinned files that git ignores. They are on their author's disk and in no clone, so `check` holds only there."""

from collections.abc import Collection

from evicard.base import git
from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.definitions.loading import SETTINGS_FILE
from evicard.receipts.pins import LOCK_FILE
from evicard.receipts.store import shell_word

_RULE = "ignored"


def ignored_receipts(root: Root, paths: Collection[str]) -> list[Finding]:
    """A finding for each of the pinned `paths` that git ignores, or one note for those that are kept out on purpose."""
    rules = git.ignored(root, [SETTINGS_FILE, LOCK_FILE, *paths]) if paths else {}
    if SETTINGS_FILE in rules and LOCK_FILE in rules:
        return []  # The project only lies in a repository's folder, and is no part of it.
    rules.pop(SETTINGS_FILE, None)
    deliberate = [path for path, rule in rules.items() if is_deliberate(path, rule)]
    findings = [_accident(path, rule) for path, rule in rules.items() if not is_deliberate(path, rule)]
    if deliberate:
        first, *others = deliberate
        more = f" and {len(others):,} more" if others else ""
        message = f"git is told to ignore this receipt{more} ({_cited(rules[first])}), so `check` fails in a clone"
        findings.append(Finding(_RULE, message, first, level="note"))
    return findings


def is_deliberate(path: str, rule: git.IgnoreRule) -> bool:
    """Whether the rule was written for receipts or for this very file, unlike a general one such as `*.log`."""
    names_the_file = "/" in rule.pattern and f"/{rule.pattern}".endswith(f"/{path}")
    return names_the_file or "receipts" in rule.pattern.split("/") or rule.source.split("/")[-2:-1] == ["receipts"]


def _accident(path: str, rule: git.IgnoreRule) -> Finding:
    what = "the lock" if path == LOCK_FILE else "this pinned file"
    message = f"git ignores {what} ({_cited(rule)}), so a clone will lack it"
    fix = f"run `git add --force {shell_word(path)}`"
    if path != LOCK_FILE:
        fix += f"; to keep it out on purpose, end the project's .gitignore with the line /{path}"
    return Finding(_RULE, message, path, fix=fix)


def _cited(rule: git.IgnoreRule) -> str:
    return f"'{rule.pattern}' at {rule.source}:{rule.line}"
