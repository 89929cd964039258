"""What `new` was asked for: the files, and the fields that their author chose."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from evicard.commands.new.draft import Entry
from evicard.values.model import Value


class Given(NamedTuple):
    """One of the files that were named."""

    path: str
    value: Value
    entry: Entry


class Choices(NamedTuple):
    """The fields named by `--value` and `--by`. Where one is empty, the draft chooses."""

    value: tuple[str, ...] = ()
    by: tuple[str, ...] = ()

    @classmethod
    def of(cls, value: str | Sequence[str], by: str | Sequence[str]) -> "Choices":
        return cls(*((names,) if isinstance(names, str) else tuple(dict.fromkeys(names)) for names in (value, by)))


def shared_stem(paths: Sequence[str]) -> str:
    """A name for the card of several files: the words that all their names have, or else their folder's name."""
    files = [PurePosixPath(path) for path in paths]
    first, *others = (re.findall(r"[^\W_]+(?:\.\d\w*)?", file.stem) for file in files)
    shared = [word for word in first if word.isalpha() and all(word in words for words in others)]
    folders = [folder for folder in files[0].parents if all(folder in file.parents for file in files)]
    folder = folders[0].name.lstrip(".") if folders else ""
    return "-".join(shared) or (folder if folder != "receipts" else "") or "comparison"
