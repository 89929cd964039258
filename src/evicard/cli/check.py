import evicard
from evicard.base.text import plural
from evicard.cli.options import Cards, FormatOption, Jobs
from evicard.cli.reporting import finish, progress, reported


def command(cards: Cards = None, jobs: Jobs = 0, format: FormatOption = None) -> None:
    """Report all that differs from a fresh build. Writes nothing.

    \b
    Examples:
      evicard check
      evicard -C docs check --format json
    """
    with reported(format), progress() as count:
        report = evicard.check(".", cards or (), jobs=jobs, progress=count)
    finish(report, format, [f"{plural(report.cards, 'card')} checked; everything holds"])
