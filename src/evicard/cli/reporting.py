"""Prints a report as text, JSON or GitHub annotations, and ends the command with its exit code."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TextIO

import msgspec
import typer

from evicard.base.findings import EvicardError, Finding, UsageError, excerpt, location
from evicard.base.report import PublishedChange, Report, old_beside_new
from evicard.base.text import plural, printable
from evicard.cli.grouping import arranged, shortened
from evicard.cli.options import Format

_LONGEST_CHANGE = 500
_MAX_NAMES = 20
"""File names printed before the rest are only counted."""


def _effective_format(format: Format | None) -> Format:
    return format or (Format.github if os.environ.get("GITHUB_ACTIONS") == "true" else Format.text)


def say(line: str, stream: TextIO | None = None) -> None:
    """Prints one line. It may quote a receipt, so terminal codes and the commands of CI runners are made harmless."""
    line = printable(line).replace("\n", " ").replace("##[", "## [")
    if line.lstrip().startswith("::"):
        line = line.replace("::", ": :", 1)
    print(line, file=stream)


def write_utf8(text: bytes) -> None:
    """JSON is UTF-8, whatever the console's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text + b"\n")


def write_json(data: Any) -> None:
    write_utf8(msgspec.json.format(msgspec.json.encode(data), indent=2))


def allows_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _print_finding(finding: Finding, stream: TextIO, also: Sequence[str] = ()) -> None:
    level: str = finding.level
    if stream.isatty() and allows_colour():
        level = typer.style(level, fg="red" if level == "error" else "cyan", bold=True)
    stream.write(f"{level}: ")
    say(str(finding), stream)
    for line in also:
        say(f"  also: {line}", stream)
    for place in finding.related[:4]:
        if place.path != finding.path:
            say(f"  see: {place}", stream)
    if finding.fix:
        say(f"  fix: {finding.fix}", stream)


def _change_line(change: PublishedChange) -> str:
    old, new = (None if text is None else excerpt(text, _LONGEST_CHANGE) for text in (change.old, change.new))
    return old_beside_new(change.name, old, new)


def name_lines(verb: str, names: Sequence[str]) -> list[str]:
    """A line such as `wrote NAME` for each of the first names, and a count of the rest."""
    lines = [f"{verb} {name}" for name in names[:_MAX_NAMES]]
    if len(names) > _MAX_NAMES:
        lines.append(f"{verb} {len(names) - _MAX_NAMES} more")
    return lines


def changed_files(report: Report, dry_run: bool) -> list[str]:
    """A line for each file written or removed."""
    wrote, removed = ("would write", "would remove") if dry_run else ("wrote", "removed")
    return name_lines(wrote, report.written) + name_lines(removed, report.removed)


def counted(report: Report, *more: str) -> str:
    """Such as `2 cards, 1 other evidence file and 1 post`. A definition with no blocks draws no card."""
    drawn = report.cards - report.undrawn
    parts = [plural(drawn, "card")] if drawn or not report.undrawn else []
    if report.undrawn:
        parts.append(plural(report.undrawn, "other evidence file" if drawn else "evidence file"))
    *others, last = *parts, *more
    return f"{', '.join(others)} and {last}" if others else last


def build_summary(report: Report, dry_run: bool) -> list[str]:
    """The changed files and the number of cards, as `build` and `export` print them."""
    cards = counted(report)
    if lines := changed_files(report, dry_run):
        return [*lines, cards]
    return [f"{cards}, up to date"]


def finish(
    report: Report, format: Format | None, lines: Sequence[str], code: int | None = None, *, root: Path | None = None
) -> NoReturn:
    """Prints the report and exits, with `code` if it is given and else with the report's.

    `lines` say what was done, and are printed only if there are no findings. The paths in findings are relative to
    `root`, which is by default the project's folder.
    """
    format = _effective_format(format)
    if code is None:
        code = report.exit_code
    if format is Format.json:
        write_json(_encodable(report))
        raise typer.Exit(code)
    # Findings are the command's result, and go to stdout. What stopped it from working goes to stderr.
    stream = sys.stderr if code > 1 and not report.ok and format is Format.text else sys.stdout
    entries = arranged(report.findings)
    for entry in entries:
        _print_finding(entry.lead, stream, entry.also)
    for note in shortened(report.notes):
        _print_finding(note, stream)
    for change in report.changes:
        say(f"changed: {location(change.path, change.line)}: {_change_line(change)}", stream)
    closing: Sequence[str] = []
    if report.ok:
        closing = lines
    elif code == 1:
        closing = [plural(len(entries), "finding")]
    for line in closing:
        say(line)
    if format is Format.text and (pointer := _where_to_learn_more([entry.lead for entry in entries])):
        say(pointer, stream)
    if format is Format.github:
        from evicard.cli import github
        from evicard.pipeline.locate import find_root

        for annotation in github.annotations([*report.findings, *report.notes], root or find_root().path):
            print(annotation)
        github.write_summary([*report.findings, *report.notes], f"evicard: {closing[-1] if closing else 'stopped'}")
        github.write_changes(report.changes)
    raise typer.Exit(code)


def _where_to_learn_more(findings: Sequence[Finding]) -> str | None:
    """Wrong usage needs no explanation beyond its own message."""
    rules = list(dict.fromkeys(finding.rule for finding in findings if finding.rule != "usage"))
    if not rules:
        return None
    if len(rules) == 1:
        return f"For an explanation, run `evicard rule {rules[0]}`."
    return f"For an explanation, run `evicard rule ID`, as in `evicard rule {rules[0]}`."


def _encodable(data: Any) -> Any:
    """`data` as JSON. A file's name may hold bytes that are not UTF-8, which msgspec would refuse to encode."""
    import json

    return msgspec.Raw(json.dumps(msgspec.to_builtins(data), ensure_ascii=False).encode(errors="replace"))


@contextmanager
def reported(format: Format | None = None) -> Iterator[None]:
    """Turns what stops a command into findings and an exit code, never a traceback."""
    try:
        try:
            yield
        except BrokenPipeError:  # As under `| head`. Typer ends the command quietly.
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
            shown = f"\r{done:,} of {total:,} cards"
            print(shown, end="", file=sys.stderr, flush=True)

    try:
        yield count
    finally:
        if shown:
            print("\r" + " " * len(shown) + "\r", end="", file=sys.stderr)
