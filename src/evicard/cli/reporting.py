"""Prints a report as text, JSON or GitHub annotations, and ends the command with its exit code."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TextIO

import msgspec
import typer

from evicard.base.findings import EvicardError, Finding, UsageError
from evicard.base.report import Report
from evicard.base.text import plural, printable
from evicard.cli.options import Format

_LISTED = 20
"""File names printed before the rest are only counted."""


def chosen(format: Format | None) -> Format:
    return format or (Format.github if os.environ.get("GITHUB_ACTIONS") == "true" else Format.text)


def say(line: str, stream: TextIO | None = None) -> None:
    """One line, in which a receipt's text can neither steer the terminal nor speak to a CI runner."""
    line = printable(line).replace("\n", " ").replace("##[", "## [")
    print(line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line, file=stream)


def write_utf8(text: bytes) -> None:
    """JSON is UTF-8, whatever the console's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text + b"\n")


def write_json(data: Any) -> None:
    write_utf8(msgspec.json.format(msgspec.json.encode(data), indent=2))


def _print(finding: Finding, stream: TextIO) -> None:
    level: str = finding.level
    if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        level = typer.style(level, fg="red" if level == "error" else "cyan", bold=True)
    stream.write(f"{level}: ")
    say(str(finding), stream)
    for place in finding.related[:4]:
        if place.path != finding.path:
            say(f"  see: {place.path}{f':{place.line}' if place.line else ''} {place.pointer or ''}".rstrip(), stream)
    if finding.fix:
        say(f"  fix: {finding.fix}", stream)


def listed(verb: str, names: Sequence[str]) -> list[str]:
    more = [f"{verb} {len(names) - _LISTED} more"] if len(names) > _LISTED else []
    return [f"{verb} {name}" for name in names[:_LISTED]] + more


def files(report: Report, dry_run: bool) -> list[str]:
    """A line for each file written or removed."""
    verbs = ("would write", "would remove") if dry_run else ("wrote", "removed")
    return listed(verbs[0], report.written) + listed(verbs[1], report.removed)


def finish(
    report: Report, format: Format | None, lines: Sequence[str], code: int | None = None, *, root: Path | None = None
) -> NoReturn:
    """`lines` say what was done, and are printed when all holds. Findings' paths start at `root`, or the project's."""
    format, code = chosen(format), report.exit_code if code is None else code
    if format is Format.json:
        write_json(_valid(report))
        raise typer.Exit(code)
    stream = sys.stderr if code > 1 and format is Format.text else sys.stdout
    for finding in (*report.notes, *report.findings):
        _print(finding, stream)
    closing = [*lines] if report.ok else [plural(len(report.findings), "finding")] * (code == 1)
    for line in closing:
        say(line)
    if format is Format.github:
        from evicard.cli import github
        from evicard.pipeline.locate import find_root

        for annotation in github.annotations([*report.findings, *report.notes], root or find_root().path):
            print(annotation)
        github.write_summary([*report.findings, *report.notes], f"evicard: {closing[-1] if closing else 'stopped'}")
    raise typer.Exit(code)


def _valid(data: Any) -> Any:
    """`data` as JSON types. A file's name may hold bytes that are no text."""
    import json

    return msgspec.Raw(json.dumps(msgspec.to_builtins(data), ensure_ascii=False).encode(errors="replace"))


@contextmanager
def reported(format: Format | None = None) -> Iterator[None]:
    """Turns what stops a command into findings and an exit code, never a traceback."""
    try:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise UsageError("system", error.strerror or str(error), error.filename and str(error.filename)) from None
        except (MemoryError, RecursionError):
            raise UsageError("limit", "the input is too large, or nested too deeply, for this machine") from None
    except EvicardError as error:
        finish(Report(error.findings), format, [], error.exit_code)


@contextmanager
def progress() -> Iterator[Callable[[int, int], None] | None]:
    """A counter of cards, on a terminal only and only for work long enough to need one."""
    if not sys.stderr.isatty():
        yield None
        return
    shown = ""

    def count(done: int, total: int) -> None:
        nonlocal shown
        if total >= 200:
            print(shown := f"\r{done:,} of {total:,} cards", end="", file=sys.stderr, flush=True)

    try:
        yield count
    finally:
        if shown:
            print("\r" + " " * len(shown) + "\r", end="", file=sys.stderr)
