from enum import StrEnum
from typing import Annotated

import typer

import evicard
from evicard.cli.options import Format, FormatOption
from evicard.cli.reporting import reported, write_utf8

CONTEXT = {"ignore_unknown_options": True}  # An expression may begin with a minus.


class EmptyRows(StrEnum):
    keep = "keep"
    skip = "skip"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Any result file. It needs no pin and no project.")],
    expression: Annotated[
        str | None, typer.Argument(metavar="[EXPR]", help="An expression, in which r stands for the file.")
    ] = None,
    read_as: Annotated[
        str | None,
        typer.Option("--as", metavar="FORMAT", help="Read it as json, jsonl, csv, tsv, toml, yaml, xml or text."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file that is not UTF-8, such as cp949.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether a table's first row names its columns.")
    ] = None,
    total: Annotated[
        list[str] | None,
        typer.Option(metavar="ROW", help="A table's row that sums up the others: first, last, its label, or none."),
    ] = None,
    empty_rows: Annotated[
        EmptyRows | None, typer.Option(help="Whether a table's row of empty cells is a record.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Print a receipt, or an expression over it, as JSON.

    \b
    Examples:
      evicard show receipts/qa.json 'r.score >= r.threshold'
      evicard show junit.xml 'tests(r).verdict'
    """
    with reported(format or Format.text):
        shown = evicard.show(
            file,
            expression,
            format=read_as,
            encoding=encoding,
            header=header,
            total=total or None,
            empty_rows=empty_rows.value if empty_rows else None,
        )
        write_utf8(shown.encode())
