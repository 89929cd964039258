"""The project's posts, read and filled."""

import re
from collections.abc import Collection, Container, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.files import Root, project_name
from evicard.base.findings import Finding, UsageError, did_you_mean, excerpt
from evicard.base.outputs import definition_path
from evicard.definitions.loading import SETTINGS_FILE
from evicard.definitions.settings import Post, Settings
from evicard.evidence.phrases import Phrase
from evicard.evidence.summary import Summary
from evicard.pipeline.earlier_builds import EarlierBuilds
from evicard.pipeline.frozen import find_frozen, left_as_frozen
from evicard.receipts.globs import Tree, is_glob

if TYPE_CHECKING:
    from evicard.editions.frozen import FrozenPost
    from evicard.posts import Filled


class FilledPost(Struct):
    path: str
    stored: bytes
    filled: "Filled"
    frozen: "FrozenPost | None" = None
    literals: tuple[str, ...] = ()
    is_searched: bool = False
    """For unbound figures."""


def named_files(root: Root, pattern: str, key: str, notes: list[Finding]) -> list[str]:
    """The files that a path or glob under the settings' `key` names. A glob with no match adds to `notes`."""
    name = project_name(pattern)
    if not is_glob(name) or root.exists(name):
        return [name]
    if not (found := list(Tree(root).match(name))):
        notes.append(Finding("empty-glob", f"nothing matches '{pattern}' in `{key}`", SETTINGS_FILE, level="note"))
    return found


def read_named(root: Root, path: str, key: str) -> bytes:
    if (on_disk := root.spelling(path)) != path:
        fix = f"write {on_disk} in `{key}` in {SETTINGS_FILE}"
        raise UsageError("unreadable", "the file's name is in another letter case on disk", path, fix=fix)
    try:
        return root.read(path)
    except OSError as error:
        fix = f"restore it, or take it out of `{key}` in {SETTINGS_FILE}"
        raise UsageError("unreadable", f"cannot read the file: {error.strerror}", path, fix=fix) from None


def filled_posts(
    root: Root,
    settings: Settings,
    cards: Mapping[str, Summary],
    notes: list[Finding],
    *,
    unbound: bool = False,
    only: Container[str] | None = None,
) -> Iterator[FilledPost]:
    """`unbound` also looks for figures that nothing binds. `only` limits the markers to those of some cards.

    `notes` gets the findings about the settings and the phrases that belong to no post.
    """
    entries = post_entries(root, settings, notes)
    earlier = EarlierBuilds(root)
    contents = {path: read_named(root, path, "posts") for path in entries}
    frozen = find_frozen(root, contents)
    phrases: dict[str, list[Phrase]] = {path: [] for path in entries}
    for card in cards.values():
        for phrase in card.phrases:
            if phrase.post in phrases:
                phrases[phrase.post].append(earlier.with_earlier(phrase))
            else:
                notes.append(_without_a_post(root, phrase, entries))
    for path, entry in entries.items():
        from evicard.posts import fill
        from evicard.posts.stored_files import StoredFiles

        content, reports = contents[path], unbound and entry.unbound == "report"
        if post_of_edition := frozen.get(path):
            filled = left_as_frozen(root, post_of_edition, settings, phrases[path], entry.literals, unbound=reports)
            yield FilledPost(path, content, filled, post_of_edition, entry.literals, reports)
            continue
        filled = fill(
            path,
            content,
            cards,
            settings,
            unbound=reports,
            only=only,
            published=earlier.texts,
            phrases=phrases[path],
            literals=entry.literals,
            last_built=earlier.last_built,
            files=StoredFiles(root),
        )
        yield FilledPost(path, content, filled, literals=entry.literals, is_searched=reports)


def post_entries(root: Root, settings: Settings, notes: list[Finding]) -> dict[str, Post]:
    """The settings of each post, by its path."""
    entries: dict[str, Post] = {}
    for post in settings.listed_posts():
        for pattern in post.literals:
            _refuse_bad_literal(pattern)
        for path in named_files(root, post.path, "posts", notes):
            # Where two entries name one file, either may allow its unbound figures, and the literals of both count.
            first = entries.get(path, post)
            literals = tuple(dict.fromkeys(first.literals + post.literals))
            unbound = post.unbound if first.unbound == "report" else first.unbound
            entries[path] = replace(first, literals=literals, unbound=unbound)
    return entries


def _refuse_bad_literal(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        message = f"{excerpt(pattern)} in `literals` is not a regular expression: {error}"
        fix = "put a backslash before each sign that stands for itself, in 'single quotes'"
        raise UsageError("settings", message, SETTINGS_FILE, fix=fix) from None


def _without_a_post(root: Root, phrase: Phrase, posts: Collection[str]) -> Finding:
    message = f"the phrase is for {excerpt(phrase.post)}, which `posts` does not name"
    if not posts or phrase.post.startswith(("/", "..")) or root.exists(phrase.post):
        fix = f"add it to `posts` in {SETTINGS_FILE}"
    else:
        fix = did_you_mean(phrase.post, posts, "the posts")
    return Finding("phrase", message, definition_path(phrase.card), phrase.line, fix)
