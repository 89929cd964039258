import evicard
from evicard.cli.options import DryRun, FormatOption
from evicard.cli.reporting import finish, name_lines, reported


def command(dry_run: DryRun = False, format: FormatOption = None) -> None:
    """Set up a project: folders, a Makefile and a CI workflow. Replaces no file.

    \b
    Example:
      evicard init
    """
    with reported(format):
        report = evicard.init(".", dry_run=dry_run)
    finish(report, format, name_lines("would write" if dry_run else "wrote", report.written) or ["nothing to set up"])
