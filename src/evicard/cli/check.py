from typing import Annotated

import typer

import evicard
from evicard.base.report import Report
from evicard.base.text import plural
from evicard.cli.capture import announce_run, echo_streams, interruptible
from evicard.cli.options import Cards, FormatOption, Jobs
from evicard.cli.reporting import counted, finish, progress, reported

Since = Annotated[
    str | None,
    typer.Option(
        "--since",
        metavar="REF",
        help="List the figures that changed since a git ref; fail if an attempt or an edition was dropped or edited.",
    ),
]
AllowOutdated = Annotated[
    bool,
    typer.Option("--allow-outdated", help="Do not fail for a run that is older than the code, as in a commit hook."),
]
Rerun = Annotated[
    bool,
    typer.Option("--rerun", help="Repeat each run that is older than the code, and fail only if a figure differs."),
]


def command(
    cards: Cards = None,
    since: Since = None,
    rerun: Rerun = False,
    allow_outdated: AllowOutdated = False,
    jobs: Jobs = 0,
    format: FormatOption = None,
) -> None:
    """Check that the cards and posts say what the receipts do.

    It reports all that differs from a fresh build, and each result in a post that no receipt backs.
    It writes nothing, and runs nothing from the project, unless you give --rerun.

    \b
    Examples:
      evicard check
      evicard check --since origin/main
      evicard check --rerun
      evicard -C docs check --format json
    """
    with (interruptible if rerun else reported)(format), progress() as count:
        echo = echo_streams(format) if rerun else (None, None)
        report = evicard.check(
            ".",
            cards or (),
            since=since,
            rerun=rerun,
            allow_outdated=allow_outdated,
            jobs=jobs,
            progress=count,
            echo=echo,
            announce=announce_run,
        )
    lines = [] if since is None else [f"{plural(len(report.changes), 'published change')} since {since}"]
    finish(report, format, [*lines, _last_line(report, is_whole=not cards)])


def _last_line(report: Report, is_whole: bool) -> str:
    """Says what was covered. A result that is told in plain words can go unseen, so it never says that all is true."""
    cards, posts = counted(report), plural(len(report.posts), "post")
    if not report.posts:
        line = f"{cards} checked, and no post: no findings"
    elif is_whole:
        line = f"{counted(report, posts)} checked: no findings"
    else:
        line = f"{cards} checked, and what {posts} bound to {'it' if report.cards == 1 else 'them'}: no findings"
    if report.unsearched:
        line += f"; unbound figures are allowed in {plural(len(report.unsearched), 'post')}"
    if count := len(report.outdated):
        line += f"; {plural(count, 'run')} {'is' if count == 1 else 'are'} older than the code"
    return line
