from contextlib import suppress
from typing import Annotated

import typer

from evicard.cli.reporting import reported

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help="0 picks a free one. The default is 8437, or a free one if that is taken."
    ),
]


def command(port: Port = None) -> None:
    """Show the cards, posts and findings in a browser, as you edit.

    The page is served to this machine only, and nothing is written.

    \b
    Examples:
      evicard preview
      evicard preview --port 0
    """
    from evicard.commands.preview import preview

    with reported(), suppress(KeyboardInterrupt):
        preview(".", port=port, ready=lambda url: print(f"Preview at {url} (Ctrl+C stops it)", flush=True))
