import sys
from typing import TYPE_CHECKING, Annotated

import typer

import evicard
from evicard.base.text import plural
from evicard.cli.options import DryRun, Format, FormatOption
from evicard.cli.reporting import changed_files, finish, reported

if TYPE_CHECKING:
    from evicard.commands.bind import BindReport


def command(
    post: Annotated[str, typer.Argument(metavar="POST", help="A Markdown, HTML, LaTeX or text file.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and bind only what is unambiguous.")] = False,
    dry_run: DryRun = False,
    format: FormatOption = None,
) -> None:
    """Tie each figure in a post to its source in the receipts.

    Shows each figure with its likely sources, for you to choose with one key. Writes the
    answers as phrases in cards/. The post stays as
    it is. With --dry-run, or without a terminal, it asks nothing and lists the candidates.

    \b
    Examples:
      evicard bind README.md
      evicard bind README.md --yes
      evicard bind README.md --dry-run --format json
    """
    from evicard.cli import questions

    asks = not (yes or dry_run or format is Format.json) and sys.stdin is not None
    asks = asks and sys.stdin.isatty() and sys.stdout.isatty()
    with reported(format):
        report = evicard.bind(post, yes=yes, ask=questions.ask if asks else None, dry_run=dry_run)
    lines = [] if asks else [line for question in report.questions for line in questions.listed(post, question)]
    lines += changed_files(report, dry_run) + _summary(report, dry_run)
    if report.places(None) and not asks:
        advice = "" if yes else ", or take the unambiguous ones with --yes"
        lines.append(f"to answer for them, run `evicard bind` in a terminal{advice}")
    elif report.written and not dry_run:
        lines.append("next: evicard build")
    finish(report, format, lines)


def _summary(report: "BindReport", dry_run: bool) -> list[str]:
    if not report.questions:
        return ["no figure is unbound"]
    parts = []
    if bound := report.places("bound"):
        parts.append(
            f"{plural(bound, 'figure')} {'to bind' if dry_run else 'bound'} by {plural(report.phrases, 'phrase')}"
        )
    if literal := report.places("literal"):
        parts.append(f"{literal} declared literal")
    if left := report.places(None):
        parts.append(f"{left if parts else plural(left, 'figure')} left")
    return [", ".join(parts)]
