from typing import Annotated

import typer

import evicard
from evicard.base.outputs import edition_folder, edition_of
from evicard.base.report import Report
from evicard.cli.options import Accept, DryRun, FormatOption, Jobs
from evicard.cli.reporting import changed_files, counted, finish, progress, reported

Post = Annotated[str, typer.Argument(metavar="POST", help="One of the `posts` of evicard.toml.")]
Correct = Annotated[
    str | None,
    typer.Option(metavar="REASON", help="Make the next edition from today's receipts, and tell readers this reason."),
]


def command(
    post: Post,
    correct: Correct = None,
    accept: Accept = False,
    dry_run: DryRun = False,
    jobs: Jobs = 0,
    format: FormatOption = None,
) -> None:
    """Keep a post's figures as they are, whatever is built later.

    Run it before you publish. It copies the cards, evidence files and receipts that the post cites
    into an edition, a folder under editions/, and points the post there.

    \b
    Examples:
      evicard freeze posts/august.md
      evicard freeze posts/august.md --correct "The scorer counted skipped cases as passed."
    """
    with reported(format), progress() as count:
        report = evicard.freeze(post, correct=correct, accept=accept, dry_run=dry_run, jobs=jobs, progress=count)
    finish(report, format, _summary(report, dry_run) if report.ok else [])


def _summary(report: Report, dry_run: bool) -> list[str]:
    manifest, *_, post = report.written
    verb = "would be" if dry_run else "is"
    folder = edition_folder(edition_of(manifest) or "")
    return [*changed_files(report, dry_run), f"{post} {verb} frozen as {folder}, with {counted(report)}"]
