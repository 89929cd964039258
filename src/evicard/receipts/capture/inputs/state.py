"""What a capture stores of its inputs. Every later release must read it as it is."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct

ID_DIGITS = 12
_NAME_DIGITS = 10
_EXECUTABLE = "+x"
_ABSENT = "-"


class InputState(Struct, omit_defaults=True, kw_only=True):
    """Every name in it is relative to the project, and starts with `../` for a file above it."""

    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    named: list[str] = []
    """The paths and globs that the author gave. Without any, the inputs are the repository's files."""
    project: str = ""
    """The project's folder within its repository."""
    files: list[str] | None = None
    """A line `ID NAME` for each input. None if there are too many."""
    differences: list[str] | None = None
    """In place of `files`: such lines for the inputs that were not as in the commit. None if there are too many."""
    untracked: list[str] = []
    """The marks of the files that the run could see, and that count only once git tracks them."""


class Entry(Struct, frozen=True, gc=False):
    id: str
    """The start of the name that git gives to the file's content."""
    executable: bool = False


def to_lines(entries: Mapping[str, Entry | None]) -> list[str]:
    """None stands for a file of the commit that was no input."""
    lines = []
    for name, entry in sorted(entries.items()):
        if entry is None:
            lines.append(f"{_ABSENT} {name}")
        else:
            lines.append(f"{entry.id}{_EXECUTABLE if entry.executable else ''} {name}")
    return lines


def from_lines(lines: Iterable[str]) -> dict[str, Entry | None]:
    entries: dict[str, Entry | None] = {}
    for line in lines:
        word, _, name = line.partition(" ")
        entries[name] = None if word == _ABSENT else Entry(word.removesuffix(_EXECUTABLE), word.endswith(_EXECUTABLE))
    return entries


def name_mark(name: str) -> str:
    """Recognises a file's name without telling it. The names of stray files are nobody's business."""
    return sha256(name.encode()).hexdigest()[:_NAME_DIGITS]


def mark(name: str, content_id: str) -> str:
    """Recognises a file by its name and its content."""
    return name_mark(name) + content_id


def name_part(file_mark: str) -> str:
    return file_mark[:_NAME_DIGITS]


def hidden_name(name: str) -> str:
    """What stands in a line for a name that holds something private. No real name starts with a slash."""
    return f"/{name_mark(name)}"


def digest(ids: Mapping[str, str], untracked: Iterable[str]) -> str:
    lines = [f"{ids[name]} {name}" for name in sorted(ids)]
    return sha256("\0".join([*lines, *untracked]).encode()).hexdigest()
