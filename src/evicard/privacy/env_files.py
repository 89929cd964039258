"""The secrets in `.env` files. A command loads them itself, so they are not in the environment that evicard sees."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from evicard.base.files import read_regular
from evicard.privacy.secrets import Secret, secrets_in_environment

_LARGEST = 1 << 20
_TEMPLATES = {"example", "sample", "template", "dist", "defaults"}
"""A file such as `.env.example` holds placeholders, which are often everyday words."""


def secrets_in_env_files(folders: Iterable[Path]) -> Iterator[Secret]:
    """Those of `.env`, `.env.local`, `prod.env` and the like, in each of the folders."""
    for folder in dict.fromkeys(folders):
        for path in sorted({*folder.glob(".env*"), *folder.glob("*.env")}):
            if _TEMPLATES.isdisjoint(path.name.lower().split(".")):
                yield from secrets_in_environment(_variables(path))


def _variables(path: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    with suppress(OSError):  # `.env` may be a folder that holds a virtual environment.
        text = read_regular(path, _LARGEST).decode("utf-8-sig", errors="replace")
        return {line.key: line.value for line in parse_stream(io.StringIO(text)) if line.key and line.value}
    return {}
