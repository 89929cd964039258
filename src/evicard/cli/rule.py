import shutil
from collections.abc import Iterator
from itertools import groupby
from textwrap import fill, indent
from typing import TYPE_CHECKING, Annotated

import typer

import evicard
from evicard.cli.options import Format, FormatOption
from evicard.cli.reporting import reported, write_json

if TYPE_CHECKING:
    from evicard.base.rules import Rule

_WIDEST = 100


def command(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The word in brackets that ends a finding, such as stale.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Explain a finding, with an example and the fix.

    With no ID, it lists every kind of finding.

    \b
    Examples:
      evicard rule stale
      evicard rule
    """
    with reported(format):
        rules = evicard.rule() if id is None else [evicard.rule(id)]
    if format is Format.json:
        write_json({"findings": [], "rules": rules})
    else:
        print("\n\n".join(_listing(rules) if id is None else _explanation(rules[0])))


def _wrapped(text: str, margin: int = 0) -> str:
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
    return fill(text, max(width, 40), subsequent_indent=" " * margin, break_long_words=False, break_on_hyphens=False)


def _listing(rules: list["Rule"]) -> Iterator[str]:
    longest = max(len(rule.id) for rule in rules)
    for group, members in groupby(rules, lambda rule: rule.group):
        lines = [_wrapped(f"  {rule.id:{longest}}  {rule.summary}", margin=longest + 4) for rule in members]
        yield "\n".join([f"{group}:", *lines])
    yield "`evicard rule ID` says why one matters, with an example and the fix."


def _explanation(rule: "Rule") -> Iterator[str]:
    yield _wrapped(f"{rule.id}: {rule.summary}")
    yield _wrapped(rule.why)
    yield "Example:\n" + indent(rule.setup + rule.example, "  ").rstrip()
    yield _wrapped(f"Fix: {rule.fix}")
    yield f"More in the manual: docs/{rule.manual}"
