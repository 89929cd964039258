"""The usage line of a command."""

from typing import Any

from typer.core import TyperCommand


class PlainUsage(TyperCommand):
    """Shows `NAME -- COMMAND...`, where some versions of typer would show `{NAME} {-- COMMAND...}`."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]
