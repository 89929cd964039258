"""Who and where: the names that tell on which machine, and as which user, a command ran."""

import getpass
import os
import platform
import re
import unicodedata
from contextlib import suppress
from typing import TYPE_CHECKING

from evicard.privacy.shapes import ASSIGNED

if TYPE_CHECKING:
    import regex

_ENDS_WORD = "(?![A-Za-z0-9_])"
_HOST_KEY = "(?:(?:host|node|machine|computer)(?:[_-]?name)?|user-domain)"
_DATED = r"(?=[ _]\d{4}-\d\d-\d\d)"
"""What follows the user and the host in the names that `dotnet test` gives a run, its folder and its report."""


def host_names() -> set[str]:
    """This machine's name, with and without its domain."""
    host = platform.node()
    return {name for name in (host, host.partition(".")[0]) if re.search("[A-Za-z]", name) and name != "localhost"}


def personal_patterns() -> "list[regex.Pattern[str]]":
    """Patterns for the home path, the user and the host, in any letter case. The last group is the private part."""
    import regex  # In any letter case, it finds a literal many times faster than `re` does.

    home = os.path.expanduser("~")
    homes = {home, os.path.realpath(home)} if os.path.isabs(home) else set()
    sources = [home_pattern(path) for path in sorted(homes) if len(path) > len("C:/")]
    hosts = sorted(host_names(), key=len, reverse=True)
    for host in hosts:
        if host.isalpha():  # `ubuntu` or `test` is a host only where the text says so.
            sources.append(rf"{_HOST_KEY}{ASSIGNED}({re.escape(host)})(?![\w.-])")
        else:
            sources.append(_alone(host))
        sources.append(rf"[_@]({re.escape(host)}){_DATED}")
    with suppress(KeyError, OSError):  # A container's user may have no name.
        user = getpass.getuser()
        sources += map(_alone, [f"pytest-of-{user}", *(f"{user}@{host}" for host in hosts)])
        sources += [rf"(?<![A-Za-z0-9])({re.escape(f'{user}_{host}')}){_DATED}" for host in hosts]
        # The reports of .NET name the user in an attribute, on Windows after the domain.
        sources.append(rf'\s(?:run)?user="((?:[^"\\]{{1,64}}\\)?{re.escape(user)})"')
    return [regex.compile(source, regex.IGNORECASE) for source in sources]


def home_pattern(home: str) -> str:
    """`home` with either kind of slash, and its drive as Windows, Git Bash and WSL write it."""
    first, *folders = re.split(r"[/\\]+", home.rstrip("/\\"))
    path = "".join(rf"[/\\]{_either_form(folder)}" for folder in folders)
    if first:
        drive = re.escape(first[0])
        return rf"((?:{drive}:|/(?:mnt/|cygdrive/)?{drive})?{path}){_ENDS_WORD}"
    if len(folders) > 1:  # /home/me is a home under any prefix.
        return f"({path}){_ENDS_WORD}"
    # /root is not the start of /rootfs, nor the end of /srv/root, but it may follow a flag, as in -I/root.
    return rf"(?:(?<![A-Za-z0-9_.])|(?<=\B-[A-Za-z]))({path}){_ENDS_WORD}"


def _either_form(name: str) -> str:
    """A Mac may print Hangul decomposed."""
    return f"(?:{re.escape(unicodedata.normalize('NFC', name))}|{re.escape(unicodedata.normalize('NFD', name))})"


def _alone(name: str) -> str:
    return f"(?<![A-Za-z0-9_])({re.escape(name)}){_ENDS_WORD}"
