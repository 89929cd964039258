"""Which files are a capture's inputs."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from evicard.base.outputs import CARDS, EDITIONS, EVIDENCE_SUFFIX
from evicard.definitions.loading import SETTINGS_FILE
from evicard.receipts.capture.inputs.state import mark, name_mark
from evicard.receipts.capture.inputs.tree import WorkTree
from evicard.receipts.pins import LOCK_FILE

_PROSE_AND_PICTURES = (".md", ".markdown", ".mdx", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico")
_FOR_READERS = re.compile(
    r"""^(?:\.\./)*[^/]*$
    | (?:^|/)(?:readme|changelog|changes|history|news|contributing|licen[cs]e)\b[^/]*$
    | (?:^|/)[_.]?(?:docs?|documentation|wiki|book|guides?|manual|(?:web)?site|blog|posts?|drafts|articles|notes
        |content|change(?:set|log)s?(?:\.d)?|assets|static|public|media|images?|img|figures|screenshots)/""",
    re.VERBOSE,
)
"""Where prose and pictures are for people. Anywhere else they may be a run's cases, prompts or data."""
_FOR_RUNS = re.compile(r"(?:^|/)_*(?:tests?|specs?|(?:test[_-]?)?data(?:sets?)?|fixtures?|snapshots?|evals?)_*/")
_LITTER = re.compile(
    r"/(?:\.git|\.evicard-|__pycache__/|\.pytest_cache/|\.DS_Store$|Thumbs\.db$|\.[^/]*\.sw[op]$)|\.egg-info/"
)
"""What git, evicard, Python, editors and file managers leave about. It is searched in a name after a slash."""
_IN_PROJECT = re.compile(
    rf"""{re.escape(SETTINGS_FILE)} | {re.escape(LOCK_FILE)}
    | {CARDS}/.*\.(?i:toml|svg)
    | templates/.*\.svg\.(?:jinja2?|j2)
    | {EDITIONS}/[0-9a-f]{{12}}/.*
    | receipts/.*\.(?i:json|jsonl|ndjson|sarif|csv|tsv|xml|toml|ya?ml|txt|log|tap|info|out)""",
    re.VERBOSE | re.DOTALL,
)
"""Evicard's files go by their kind, since `cards/`, `templates/` and `receipts/` may hold a project's code as well."""


class OwnFiles(NamedTuple):
    """The files that are evicard's for now, by the settings and the pins of today."""

    published: Collection[str] = ()
    """Posts, and what an export wrote."""
    pinned: Collection[str] = ()
    written: Collection[str] = ()
    """The marks of what the runs of all captures wrote."""

    def has(self, name: str, tree: WorkTree) -> bool:
        """An attachment is a run's by its name. Any other file is so only while it is as the run left it."""
        if name in self.published:
            return True
        if not self.written:
            return False
        return name_mark(name) in self.written or mark(name, tree.id(name) or "") in self.written


class Selection(NamedTuple):
    counted: set[str]
    optional: set[str]
    """What a clone may lack: the untracked files of a repository, or the ignored ones in a folder that was named."""


def default_inputs(tree: WorkTree, names: Iterable[str], among: Iterable[str] = ()) -> set[str]:
    """Those of a repository's files that are inputs by their kind. `among` has the files that lay beside them."""
    return {name for name in _without_evicards(tree, names, among) if not _is_documentation(name.lower())}


def _is_documentation(name: str) -> bool:
    return name.endswith(_PROSE_AND_PICTURES) and bool(_FOR_READERS.search(name)) and not _FOR_RUNS.search(name)


def named_inputs(tree: WorkTree, patterns: Iterable[str], own: OwnFiles) -> Selection:
    """What the author's paths and globs stand for.

    A folder or a glob leaves out evicard's own files, and holds ignored ones as optional, unless it names nothing else.
    """
    selection = Selection(set(), set())
    for pattern in patterns:
        paths = {tree.name(path): path for path in files_named(tree, pattern)}
        found = {name for name in paths if not _LITTER.search(f"/{name}")} or set(paths)
        found = {name for name in _without_evicards(tree, found) if name not in own.published} or found
        if tree.has_git:
            visible = {name for name in found if name in tree.tracked or name in tree.untracked}
        else:
            visible = {name for name in found if not tree.walker.is_ignored(paths[name])}
        selection.counted.update(visible or found)
        selection.optional.update(found)
    selection.optional.difference_update(selection.counted)
    return selection


def files_named(tree: WorkTree, pattern: str) -> Iterator[str]:
    """The paths from the tree's top that a file, a folder or a glob stands for, and those that its links lead to."""
    pending, done = [pattern], {pattern}
    while pending:
        base, parts = split_glob(pending.pop())
        if (start := tree.from_top(base)) is None:
            continue
        folders = filter(None, unicodedata.normalize("NFC", start).split("/"))
        for path in tree.walker.matching("", [*folders, *parts]):
            name = tree.name(path)
            yield path
            if name not in done and os.path.islink(tree.path(name)):
                done.add(name)
                pending.append(name)


def split_glob(pattern: str) -> tuple[str, list[str]]:
    """The folders before the first wildcard, and the parts from there on."""
    parts = pattern.split("/")
    first = next((at for at, part in enumerate(parts) if re.search(r"[*?\[]", part)), len(parts))
    return "/".join(parts[:first]), parts[first:]


def _without_evicards(tree: WorkTree, names: Iterable[str], among: Iterable[str] = ()) -> Iterator[str]:
    """Leaves out the files of this project and of any other in the tree, whose runs would else outdate each other."""
    names = list(names)
    known = {*names, *among, *tree.tracked}
    others = {name.rpartition("evicard.")[0] for name in known if name.endswith((f"/{LOCK_FILE}", f"/{SETTINGS_FILE}"))}
    projects = tuple(others)
    for name in names:
        if name.endswith(EVIDENCE_SUFFIX) or _LITTER.search(f"/{name}") or _is_of_project(name, "", known):
            continue
        if name.startswith(projects) and any(_is_of_project(name, folder, known) for folder in projects):
            continue
        yield name


def _is_of_project(name: str, folder: str, known: Collection[str]) -> bool:
    if not name.startswith(folder):
        return False
    is_attachment = name.startswith("receipts/", len(folder)) and f"{name.rpartition('/')[0]}.json" in known
    return is_attachment or _IN_PROJECT.fullmatch(name, len(folder)) is not None
