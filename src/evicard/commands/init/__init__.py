"""`init`: writes the files that a project lacks, and never replaces one. A second run changes nothing."""

import json
import re
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from importlib import metadata, resources

from evicard.base import VERSION
from evicard.base.files import Root
from evicard.base.findings import Finding
from evicard.base.outputs import CARDS
from evicard.base.report import Report
from evicard.base.writing import writing
from evicard.commands.init.ignore_files import ignore_files
from evicard.definitions.loading import SETTINGS_FILE
from evicard.pipeline.locate import Where, find_root

WORKFLOW = ".github/workflows/evicard.yml"
# Each file that `init` writes, and its text in starter/.
_STARTERS = {
    "evicard.toml": "evicard.toml",
    "Makefile": "Makefile",
    ".gitattributes": "root.gitattributes",
    "receipts/.gitattributes": "exact.gitattributes",
    f"{CARDS}/.gitattributes": "exact.gitattributes",
    WORKFLOW: "workflow.yml",
}
# For a file that the project already has: what it should hold, and the advice if it does not.
_EXPECTED = {
    "Makefile": (b"evicard", "add the targets `cards` (evicard build) and `check` (evicard check)"),
    ".gitattributes": (b"evicard.lock", "add the lines `evicard.lock merge=union` and `schemas/** -text`"),
    "receipts/.gitattributes": (b"-text", "add the line `* -text`"),
    f"{CARDS}/.gitattributes": (b"-text", "add the line `* -text`"),
}
_README = re.compile(r"(?i)readme(?:(?:[._-][\w-]+)?\.(?:md|markdown|mdx|rst|adoc|txt))?")
_EXAMPLE_POSTS = re.compile(r"(?m)^# posts = .*\]")
# A URL that can be written into a workflow. Its host has a dot, so it is not this machine. Credentials must not be
# published, so a user name or password is dropped, and a URL with a query does not match.
_SHAREABLE = re.compile(r"(https|ssh)://(?:[^/]*@)?((?:[\w-]+\.)+[A-Za-z]{2,}(?::\d+)?/[\w./~-]+)")


def init(root: Where = ".", *, dry_run: bool = False) -> Report:
    """Sets up settings, folders, a Makefile and a CI workflow. Notes say what is left to do."""
    project, source = find_root(root), _own_source()
    with nullcontext(None) if dry_run else writing(project) as stage:
        report = Report(written=[name for name in _STARTERS if not project.exists(name)])
        report.add(_left_to_do(project, report.written, source))
        files = {name: _starter(name, source, project) for name in report.written} | ignore_files(project, report)
        report.written = list(files)
        if stage:
            for name, content in files.items():
                stage.put(name, content, durable=True)
            stage.commit()
    return report


def shareable_source(direct_url: str | None) -> str:
    """A pip requirement for the commit that the installer's `direct_url.json` names. Empty if CI could not fetch it."""
    with suppress(ValueError, LookupError, TypeError):
        origin = json.loads(direct_url or "")
        found, commit = _SHAREABLE.fullmatch(origin["url"]), origin["vcs_info"]["commit_id"]
        if found and origin["vcs_info"]["vcs"] == "git" and re.fullmatch("[0-9a-f]{40,64}", commit):
            scheme, address = found.groups()
            user = "git@" if scheme == "ssh" else ""
            return f"git+{scheme}://{user}{address}@{commit}"
    return ""


def _own_source() -> str:
    try:
        return shareable_source(metadata.distribution("evicard").read_text("direct_url.json"))
    except metadata.PackageNotFoundError:
        return ""


def _starter(name: str, source: str, project: Root) -> bytes:
    text = (resources.files(__name__) / "starter" / f"{_STARTERS[name]}.txt").read_text("utf-8")
    text = text.replace("@SOURCE@", source).replace("@VERSION@", VERSION)
    if name == SETTINGS_FILE and (readmes := _readmes(project)):
        text = _EXAMPLE_POSTS.sub(lambda _: f"posts = {json.dumps(readmes, ensure_ascii=False)}", text)
    return text.encode()


def _readmes(project: Root) -> list[str]:
    """The README and its translations, the shortest name first."""
    names = (name for name, is_folder in project.entries("").items() if not is_folder and _README.fullmatch(name))
    return sorted(names, key=lambda name: (len(name), name))


def _left_to_do(project: Root, written: list[str], source: str) -> Iterator[Finding]:
    """Notes on what `init` could not do itself."""
    for name, (expected, fix) in _EXPECTED.items():
        with suppress(OSError):
            if name not in written and expected not in project.read(name):
                yield _note("the file exists and was left as it is", name, fix)
    if WORKFLOW not in written:
        return
    if not source:
        fix = "set EVICARD_SOURCE in it to git+URL@COMMIT, or to a path in the repository"
        message = "the workflow cannot install evicard yet: this copy did not come from a git URL that CI can reach"
        yield _note(message, WORKFLOW, fix)
    if not project.exists(".git") and any((folder / ".git").exists() for folder in project.path.parents):
        fix = "move it to the repository's own .github/workflows, and run `evicard -C FOLDER check` in it"
        yield _note("GitHub reads workflows only at the top of a repository", WORKFLOW, fix)


def _note(message: str, path: str, fix: str) -> Finding:
    return Finding("init", message, path, fix=fix, level="note")
