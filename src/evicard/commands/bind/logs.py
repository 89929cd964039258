"""Figures in text, such as a log or a command's output, each with the `match` that reads it."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from evicard.commands.bind.public import Public
from evicard.commands.bind.source import Source
from evicard.commands.bind.words import words_of
from evicard.commands.new.draft import quoted
from evicard.values.matching import console_text
from evicard.values.units import unit_named

_END_CHARACTERS = 100_000
"""How much of each end of a long text is searched. Results stand there, and progress between them."""
_NUMBER = re.compile(r"(?<![\w.,:/-])-?\d{1,18}(?:\.\d{1,18})?(?![.,:/-]?\d)|(?<=[^\W\d]:)\d{1,18}(?:\.\d{1,18})?")
_LABEL = re.compile(r"(?<![\w@-])(?:[^\W\d][\w@/()-]* ){0,2}[^\W\d][\w@/()-]*[\"']?[ \t]*[:=]?[ \t]*\Z")
_FOLLOWING = re.compile(r" ?(?:%|[^\W\d_]+)")


def figures_in(of: Source, public: Public) -> Iterator[Source]:
    text = of.data
    if len(text) > 2 * _END_CHARACTERS:
        text = text[:_END_CHARACTERS].rpartition("\n")[0] + "\n" + text[-_END_CHARACTERS:].partition("\n")[2]
    found: dict[str, Source | None] = {}
    for line in console_text(text).splitlines():
        for number in _NUMBER.finditer(line) if len(line) < 500 else ():
            label = _LABEL.search(line, max(number.start() - 60, 0), number.start())
            following = _FOLLOWING.match(line, number.end())
            before, after = label[0] if label else "", following[0] if following else ""
            # The unit is part of the pattern, so that a run that prints another one stops the build.
            pattern = f"{_escaped(before)}(-?[0-9.]+){_escaped(after)}"
            value = Decimal(number[0])
            if pattern in found:
                if (earlier := found[pattern]) and earlier.data != value:
                    found[pattern] = None  # `match` refuses a pattern whose matches differ.
            elif (before or after) and public.field("", before.strip(" \t:=\"'") or after.strip(), value):
                unit = unit_named(after)
                found[pattern] = replace(
                    of.derived(f"match({of.expression}, {quoted(pattern)})", value, 0.4),
                    own=words_of(f"{before} {after}"),
                    about=of.about | of.own,
                    key="",
                    unit=unit if after and unit.is_known else None,
                )
                if not public.text(before + number[0] + after):
                    found[pattern] = None
    return filter(None, found.values())


def _escaped(text: str) -> str:
    """Tools align their columns, so a run of spaces may have any length."""
    return re.sub(" {2,}", " +", re.sub(r"[()]", r"[\g<0>]", text)).replace("\t", r"\s")
