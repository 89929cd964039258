from typing import Annotated

import typer

import evicard
from evicard.base.text import plural
from evicard.cli.options import Cards, FormatOption, Jobs
from evicard.cli.reporting import finish, progress, reported

Since = Annotated[
    str | None,
    typer.Option("--since", metavar="REF", help="List what changed since a git ref; fail if an attempt is lost."),
]


def command(cards: Cards = None, since: Since = None, jobs: Jobs = 0, format: FormatOption = None) -> None:
    """Report all that differs from a fresh build. Writes nothing.

    \b
    Examples:
      evicard check
      evicard check --since origin/main
      evicard -C docs check --format json
    """
    with reported(format), progress() as count:
        report = evicard.check(".", cards or (), since=since, jobs=jobs, progress=count)
    lines = [] if since is None else [f"{plural(len(report.changes), 'published change')} since {since}"]
    finish(report, format, [*lines, f"{plural(report.cards, 'card')} checked; everything holds"])
