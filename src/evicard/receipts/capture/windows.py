"""Starts a command on Windows so that it gets exactly the words that are recorded.

Programs such as npm are batch files there. Only cmd.exe can run those, and it reads their arguments as shell code.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from evicard.base.findings import UsageError

_BATCH_SUFFIXES = (".bat", ".cmd")
_PROGRAM_SUFFIXES = (".com", ".exe", *_BATCH_SUFFIXES)
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_@+./:\\-]+")


def command_line(argv: Sequence[str], folder: Path) -> list[str] | str:
    """What `subprocess.Popen` must be given to run `argv` in `folder`."""
    program = _find_program(argv[0], folder) or argv[0]
    # Windows drops dots and spaces from the end of a name.
    if program.rstrip(". ").lower().endswith(_BATCH_SUFFIXES):
        return _batch_command_line(program, argv[1:])
    return [program, *argv[1:]]


def environment() -> dict[str, str]:
    """The command's environment. Into a pipe Python would write the ANSI code page, and crash on what that lacks."""
    return {"PYTHONIOENCODING": "utf-8", **os.environ}


def _find_program(name: str, folder: Path) -> str | None:
    """The file that a prompt in `folder` would run. `shutil.which` would start from this process's own folder."""
    places = [""]
    if not os.path.dirname(name):
        places += (place.strip('"') for place in os.get_exec_path())
    file_names = [name + suffix for suffix in _PROGRAM_SUFFIXES]
    # Beside npm.cmd lies a script named npm, which is for POSIX shells.
    if os.path.splitext(name)[1]:
        file_names.insert(0, name)
    candidates = (os.path.abspath(folder / place / file_name) for place in places for file_name in file_names)
    return next(filter(os.path.isfile, candidates), None)


def _batch_command_line(program: str, arguments: Sequence[str]) -> str:
    if cause := _what_quotes_cannot_protect("".join([program, *arguments])):
        message = f"{os.path.basename(program)} is a batch file, and cmd.exe would change a command that holds {cause}"
        fix = "put that argument in a script or a settings file, or run the program itself, as in: -- node FILE.js"
        raise UsageError("command", message, fix=fix)
    shell = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
    words = " ".join([f'"{program}"', *map(_quoted, arguments)])
    # /d skips the user's AutoRun commands, /v:off leaves `!` alone, and /s removes the outer quotes and no others.
    return f'"{shell}" /d /v:off /s /c "{words}"'


def _what_quotes_cannot_protect(text: str) -> str | None:
    if '"' in text:
        return "a double quote"
    if "\n" in text or "\r" in text:
        return "a line break"
    if "%" in text:
        return "a percent sign"
    return None


def _quoted(word: str) -> str:
    if _PLAIN_WORD.fullmatch(word):
        return word
    # The program behind the batch file would take a last backslash to escape the closing quote.
    last_backslashes = word[len(word.rstrip("\\")) :]
    return f'"{word}{last_backslashes}"'
