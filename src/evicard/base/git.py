"""The one place that runs git. It only asks questions, and where there is no git or no repository it gets no answer.

A repository can make git run programs: a file-system monitor, hooks, filters, and a fetch of objects that a partial
clone lacks. `check` runs nothing from the project, so `ask` turns off those that can be turned off. Filters cannot be:
never use a command that reads the content of the work tree, such as `status`, `diff`, `add` or `hash-object FILE`.
"""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from evicard.base.files import Root, project_name
from evicard.base.patterns import lazy_pattern

_OPTIONS = (
    "--no-pager",
    "--no-optional-locks",
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
    # A bare repository is ordinary files, so a pull request can bring one along, with its settings.
    *("-c", "safe.bareRepository=explicit"),
)
# Other variables are dropped. Inside a hook, GIT_DIR and its like would make git take a sub-folder for the top.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM")
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
_SECONDS = 60
_BLOBS_AT_ONCE = 1000
_LFS_POINTER = lazy_pattern(rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:[0-9a-f]{64}\s")
_OBJECT_NAME = lazy_pattern(r"[0-9a-f]{40}|[0-9a-f]{64}")
_INDEX_ENTRY = lazy_pattern(
    r"(\S) (\d{6}) ([0-9a-f]+) (\d)\t([^\0]*)\0"
    # Git does not promise the form of `--debug`. If it changes, no entry has a stamp, and every file is read.
    r"(?:  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+))?"
)
_SECOND = 10**9

SHA1_DIGITS = 40
REGULAR, EXECUTABLE, SUBMODULE = "100644", "100755", "160000"
"""The modes of git's entries."""
FETCH_FROM_LFS = "run `git lfs pull`; under GitHub Actions, give the checkout step `lfs: true`"


class IgnoreRule(NamedTuple):
    """The line that makes git ignore a file."""

    source: str
    """The file that holds it, as git names it: from the top of the repository, or absolute."""
    line: int
    pattern: str


class IndexEntry(NamedTuple):
    """A tracked file."""

    path: str
    mode: str
    object_id: str
    stamp: tuple[int, int, int] | None
    """The file's change time, modification time and size when git read it, if they can be relied on."""
    sparse: bool
    """Whether a sparse checkout may leave it out."""

    def describes(self, path: str) -> bool:
        """Whether the file at `path` is known to hold this object, without reading it."""
        try:
            status = os.lstat(path)
        except OSError:
            return self.sparse
        return self.stamp == (status.st_ctime_ns, status.st_mtime_ns, status.st_size)


def top_folder(root: Root) -> Path | None:
    """The top of the work tree in which the project lies, if any. It is found without starting git."""
    return next((one for one in (root.path, *root.path.parents) if os.path.lexists(one / ".git")), None)


def ask(root: Root, *arguments: str, stdin: bytes = b"", exit_codes: Collection[int] = (0,)) -> bytes | None:
    """What a git command prints when run in the project's folder. None if it cannot be run, or fails."""
    if top_folder(root) is None or (program := _program()) is None:
        return None
    import subprocess

    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    try:
        done = subprocess.run(
            [program, *_OPTIONS, *arguments],
            cwd=root.path,
            env=environment | _NO_FETCH,
            input=stdin,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode in exit_codes else None


def head(root: Root) -> str | None:
    """The full hash of the commit that is checked out."""
    answer = ask(root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
    return answer.decode().strip() if answer else None


def committed(root: Root, files: Mapping[str, bytes], commit: str = "HEAD") -> set[str]:
    """Which of `files`, given by project name and content, the commit holds under that name, byte for byte.

    A file that is only staged does not count, since the next `git add` drops it. Nor does one that git stored with
    other line endings or through a filter.
    """
    if not files:
        return set()
    held = set()
    for path, _, object_id in files_of(root, commit) or ():
        name = project_name(path)
        if name in files and blob_id(files[name], len(object_id)) == object_id:
            held.add(name)
    return held


def files_of(root: Root, commit: str) -> list[tuple[str, str, str]] | None:
    """The path, mode and object of each file that a commit holds below `root`. None if the commit is not here."""
    if commit.startswith("-") or (answer := ask(root, "ls-tree", "-r", "-z", commit)) is None:
        return None
    entries = (entry.partition("\t") for entry in _fields(answer))
    return [(path, details[: len(REGULAR)], details.rpartition(" ")[2]) for details, _, path in entries]


def index(root: Root) -> list[IndexEntry] | None:
    """The tracked files below `root`, staged ones included. None if git gives no answer."""
    if (place := ask(root, "rev-parse", "--git-path", "index")) is None:
        return None
    written = 0
    with suppress(OSError):
        written = os.stat(root.path / os.fsdecode(place.removesuffix(b"\n"))).st_mtime_ns
    if (answer := ask(root, "ls-files", "-z", "-t", "--stage", "--debug")) is None:
        return None
    entries = []
    for tag, mode, object_id, stage, path, *numbers in _INDEX_ENTRY.findall(os.fsdecode(answer)):
        stamp = None
        if numbers[0] and stage == "0":
            changed, changed_ns, modified, modified_ns, size = map(int, numbers)
            # A file written in the same tick as the index may have been written again without a trace.
            if (changed_at := changed * _SECOND + changed_ns) < written:
                stamp = changed_at, modified * _SECOND + modified_ns, size
        entries.append(IndexEntry(path, mode, object_id, stamp, tag == "S"))
    return entries


def untracked(root: Root) -> list[str]:
    """The files below `root` that `git add` would start to track. Other repositories are left out."""
    paths = _fields(ask(root, "ls-files", "-z", "--others", "--exclude-standard"))
    return [path for path in paths if not path.endswith("/")]


def added_since(root: Root, commit: str | None) -> list[str]:
    """The paths, from the top, that HEAD's history has added since a commit; with None, since its start."""
    if commit is not None and not _OBJECT_NAME.fullmatch(commit):
        return []
    commits = ask(root, "rev-list", "HEAD", *([f"^{commit}"] if commit else []), "--")
    options = ("--stdin", "-r", "-z", "--root", "--no-commit-id", "--name-only", "--no-renames", "--diff-filter=A")
    return _fields(ask(root, "diff-tree", *options, stdin=commits)) if commits else []


def ignored(root: Root, names: Iterable[str]) -> dict[str, IgnoreRule]:
    """Those of the files, which need not exist yet, that `git add` would pass over. A tracked file is never ignored."""
    # `./` keeps a name that starts with a colon from being read as an option of the path.
    asked = b"".join(os.fsencode(f"./{name}\0") for name in names)
    if not asked:
        return {}
    # With the index, git would search all of it for each name.
    question = ("check-ignore", "--no-index", "--stdin", "-z", "--verbose")
    fields = _fields(ask(root, *question, stdin=asked, exit_codes=(0, 1)))
    rules = {}
    for at in range(0, len(fields), 4):
        source, line, pattern, path = fields[at : at + 4]
        if not pattern.startswith("!"):
            rules[project_name(path)] = IgnoreRule(source, int(line), pattern)
    tracked = set(map(project_name, _fields(ask(root, "ls-files", "-z")))) if rules else set()
    return {name: rule for name, rule in rules.items() if name not in tracked}


def literal_pattern(path: str) -> str:
    """A path as an ignore file must spell it, so that none of its characters is a wildcard."""
    return re.sub(r"[*?\[\]\\]| $", r"\\\g<0>", path)


def versions(root: Root, name: str, most: int) -> Iterator[bytes]:
    """What a file held after each of the latest commits that changed it, on both sides of a merge that is under way."""
    tips = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")
    options = ("--ignore-missing", "--full-history", f"--max-count={most}")
    for commit in (ask(root, "rev-list", *options, *tips, "--", f":(literal){name}") or b"").decode().split():
        if content := ask(root, "cat-file", "blob", f"{commit}:./{name}"):
            yield content


def commit_of(root: Root, ref: str) -> str | None:
    """The commit that `ref` names. `main...` is where HEAD left `main`, as it is for `git diff`."""
    name, is_fork, other = ref.partition("...")
    if is_fork:
        tips = [commit_of(root, tip or "HEAD") for tip in (name, other)]
        answer = ask(root, "merge-base", *filter(None, tips)) if all(tips) else None
    elif ref.startswith(("-", "^")):  # Git would read an option, or an exclusion.
        return None
    else:
        answer = ask(root, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
    return answer.decode().strip() if answer else None


def blobs(root: Root, object_ids: Sequence[str]) -> Iterator[bytes | None]:
    """The content of each object, or None for one that this clone lacks."""
    for start in range(0, len(object_ids), _BLOBS_AT_ONCE):
        asked = object_ids[start : start + _BLOBS_AT_ONCE]
        answer = BytesIO(ask(root, "cat-file", "--batch", stdin="\n".join([*asked, ""]).encode()) or b"")
        for _ in asked:
            header = answer.readline().split()
            yield answer.read(int(header[2]) + 1)[:-1] if header[1:2] == [b"blob"] else None


def is_blob(content: bytes, object_id: str) -> bool:
    return blob_id(content, len(object_id)) == object_id


def is_lfs_pointer(content: bytes) -> bool:
    """Whether this is the reference that a checkout without Git LFS leaves in a file's place."""
    return _LFS_POINTER.match(content) is not None


def blob_hasher(size: int, digits: int) -> "hashlib._Hash":
    """Gives the name of the content that it is then fed. The name's length tells which hash the repository uses."""
    return hashlib.new("sha1" if digits == SHA1_DIGITS else "sha256", b"blob %d\0" % size, usedforsecurity=False)


def blob_id(content: bytes, digits: int) -> str:
    """The name that git gives to this content."""
    hasher = blob_hasher(len(content), digits)
    hasher.update(content)
    return hasher.hexdigest()


def _program() -> str | None:
    """Git, from an absolute folder of PATH. Windows would look in the current folder first, which is the project."""
    leaf = "git.exe" if os.name == "nt" else "git"
    candidates = (os.path.join(folder, leaf) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _fields(answer: bytes | None) -> list[str]:
    """The parts of an answer that `-z` ends with NUL bytes."""
    return os.fsdecode(answer or b"").split("\0")[:-1]
