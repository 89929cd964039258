"""The project's posts, read and filled."""

from collections.abc import Container, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from evicard.base.files import Root, project_name
from evicard.base.findings import Finding, UsageError
from evicard.definitions.loading import SETTINGS_FILE
from evicard.definitions.settings import Post, Settings
from evicard.evidence.summary import Summary
from evicard.pipeline.frozen import find_frozen, left_as_frozen
from evicard.pipeline.published import EarlierBuilds
from evicard.receipts.globs import Tree, is_glob

if TYPE_CHECKING:
    from evicard.editions.frozen import FrozenPost
    from evicard.posts import Filled


class FilledPost(Struct):
    path: str
    stored: bytes
    filled: "Filled"
    frozen: "FrozenPost | None" = None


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
    """`unbound` also looks for figures that no marker binds. `only` limits the markers to those of some cards."""
    reports_unbound: dict[str, bool] = {}
    for post in (Post(entry) if isinstance(entry, str) else entry for entry in settings.posts):
        for path in named_files(root, post.path, "posts", notes):
            # Where two entries name one file, either may allow its unbound figures.
            reports_unbound[path] = reports_unbound.get(path, True) and post.unbound == "report"
    earlier = EarlierBuilds(root)
    contents = {path: read_named(root, path, "posts") for path in reports_unbound}
    frozen = find_frozen(root, contents)
    for path, report in reports_unbound.items():
        from evicard.posts import fill

        content = contents[path]
        if post_of_edition := frozen.get(path):
            filled = left_as_frozen(post_of_edition, settings, unbound=unbound and report)
            yield FilledPost(path, content, filled, post_of_edition)
            continue
        filled = fill(path, content, cards, settings, unbound=unbound and report, only=only, published=earlier.texts)
        yield FilledPost(path, content, filled)
