"""The ignore files that `init` writes or adds to, so that git keeps receipts and Prettier leaves them alone."""

from contextlib import suppress

from evicard.base import git
from evicard.base.files import Root
from evicard.base.findings import EvicardError, Finding
from evicard.base.outputs import CARDS, EDITIONS
from evicard.base.report import Report
from evicard.receipts.pins import read_lock

_GITIGNORE = "receipts/.gitignore"
_PRETTIERIGNORE = ".prettierignore"
# Not `!*`: a general rule may also be there to keep out a key file or a data set.
_REPORTS = b"""\
# Stock .gitignore files list reports such as coverage.xml and *.log. Here they are evidence, and are committed.
!*.info
!*.lcov
!*.log
!*.xml
"""
_HASHED_FOLDERS = ("receipts", CARDS, EDITIONS, "schemas")
_PRETTIER_SETTINGS = (".prettierrc*", "prettier.config.*", _PRETTIERIGNORE)
_TOOL_LISTS = ("package.json", "package.yaml", ".pre-commit-config.yaml")


def ignore_files(project: Root, report: Report) -> dict[str, bytes]:
    """The new content of each file that must change. What cannot be done from here becomes a note in `report`."""
    files = {}
    # A receipt that is ignored already may be private, and must not come into git unasked.
    if not project.exists(_GITIGNORE) and not git.ignored(project, project.walk("receipts")):
        files[_GITIGNORE] = _REPORTS
    if _uses_prettier(project) and (content := _prettierignore(project)):
        files[project.target(_PRETTIERIGNORE)] = content
    top = git.top_folder(project)
    for folder in project.path.parents:
        if top and folder.is_relative_to(top) and _uses_prettier(outer := Root(folder)):
            prefix = project.path.relative_to(folder).as_posix() + "/"
            if missing := _missing_lines(project, _read(outer, _PRETTIERIGNORE), prefix):
                message = "a folder above uses Prettier, which would rewrite hashed files"
                place = "../" * prefix.count("/") + _PRETTIERIGNORE
                fix = f"add these lines to {place}: {', '.join(missing)}"
                report.add([Finding("init", message, fix=fix, level="note")])
    return files


def _uses_prettier(root: Root) -> bool:
    has_settings = any(any(root.path.glob(pattern)) for pattern in _PRETTIER_SETTINGS)
    return has_settings or any(b"prettier" in _read(root, name) for name in _TOOL_LISTS)


def _prettierignore(project: Root) -> bytes | None:
    """The file with lines added at its end, or None if it has them all."""
    # An error here must stop `init`, or a file that cannot be read would be replaced.
    old = project.read(_PRETTIERIGNORE) if project.exists(_PRETTIERIGNORE) else b""
    if not (missing := _missing_lines(project, old, "")):
        return None
    lines = ["# evicard hashes these files, so they must stay as they are.", *missing, ""]
    if old and not old.endswith(b"\n"):
        lines.insert(0, "")
    return old + ("\r\n" if b"\r\n" in old else "\n").join(lines).encode()


def _missing_lines(project: Root, ignore_file: bytes, prefix: str) -> list[str]:
    paths = [f"{folder}/" for folder in _HASHED_FOLDERS]
    with suppress(EvicardError):
        paths += [path for path in read_lock(project).pins if path.partition("/")[0] not in _HASHED_FOLDERS]
    listed = {line.strip().strip("/") for line in ignore_file.decode("utf-8-sig", errors="replace").splitlines()}
    patterns = (git.literal_pattern(prefix + path) for path in paths)
    return [f"/{pattern}" for pattern in patterns if pattern.strip("/") not in listed]


def _read(root: Root, name: str) -> bytes:
    try:
        return root.read(name)
    except OSError:
        return b""
