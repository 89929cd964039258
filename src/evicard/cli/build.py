import evicard
from evicard.cli.options import Accept, Cards, DryRun, FormatOption, Jobs
from evicard.cli.reporting import build_summary, finish, progress, reported


def command(
    cards: Cards = None, accept: Accept = False, dry_run: DryRun = False, jobs: Jobs = 0, format: FormatOption = None
) -> None:
    """Draw the cards, and update the figures in the posts.

    Every receipt is compared with its pin first. If anything fails, no file is changed.

    \b
    Examples:
      evicard build
      evicard build pilot runs/r17
      evicard build --accept
    """
    with reported(format), progress() as count:
        report = evicard.build(".", cards or (), accept=accept, dry_run=dry_run, jobs=jobs, progress=count)
    finish(report, format, build_summary(report, dry_run))
