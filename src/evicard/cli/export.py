from typing import Annotated

import typer

import evicard
from evicard.cli.options import DryRun, FormatOption, Jobs
from evicard.cli.reporting import build_summary, finish, progress, reported

Directory = Annotated[str, typer.Argument(metavar="DIR", help="The folder to write to. It is made if it is missing.")]
NoPng = Annotated[bool, typer.Option("--no-png", help="Leave out the PNGs, which take most of the time.")]
Plain = Annotated[
    bool, typer.Option("--plain", help="Write posts with no HTML and with PNGs, to paste into an editor.")
]
Posts = Annotated[
    list[str] | None,
    typer.Option("--post", metavar="PATH", help="Export only this post and what it cites. Repeatable."),
]
Receipts = Annotated[bool, typer.Option("--receipts", help="Publish the cards' receipts too, after a privacy scan.")]


def command(
    directory: Directory,
    plain: Plain = False,
    post: Posts = None,
    receipts: Receipts = False,
    no_png: NoPng = False,
    dry_run: DryRun = False,
    jobs: Jobs = 0,
    format: FormatOption = None,
) -> None:
    """Check the project, and write a folder that you can publish.

    It holds the cards as SVG and PNG, their evidence files, the posts, and a web page of them all.

    \b
    Examples:
      evicard export dist
      evicard export velog --plain --post posts/pilot.md
      evicard export ../blog/static/evidence --dry-run
    """
    with reported(format), progress() as count:
        report = evicard.export(
            directory,
            ".",
            dry_run=dry_run,
            jobs=jobs,
            progress=count,
            png=not no_png,
            plain=plain,
            posts=post or (),
            receipts=receipts,
        )
    finish(report, format, build_summary(report, dry_run))
