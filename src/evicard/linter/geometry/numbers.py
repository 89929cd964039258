"""Numbers as SVG and CSS write them. A spelling that a browser would reject raises `UnsupportedError`."""

import re
from functools import lru_cache

from evicard.linter.errors import UnsupportedError

NUMBER = r"[+-]?(?:[0-9]*\.[0-9]+|[0-9]+)(?:[eE][+-]?[0-9]+)?"
LARGEST = 1e9
"""Browsers draw in single precision, so past this they no longer agree with exact arithmetic."""

_DIMENSION = re.compile(rf"\s*({NUMBER})([a-zA-Z]*|%)\s*", re.ASCII)
_BARE = re.compile(r"-?[0-9]{1,8}(?:\.[0-9]+)?")
_ITEM = re.compile(rf"\s*({NUMBER}(?:%|[a-zA-Z]*))\s*,?", re.ASCII)


@lru_cache(maxsize=8192)
def dimension(text: str) -> tuple[float, str]:
    """Splits a number from its unit, which is returned in lower case and may be empty."""
    found = _DIMENSION.fullmatch(text)
    if not found or abs(float(found[1])) > LARGEST:
        raise UnsupportedError(f"the number '{text[:40]}'")
    return float(found[1]), found[2].lower()


def number(text: str) -> float:
    value, unit = dimension(text)
    if unit:
        raise UnsupportedError(f"the unit of '{text}'")
    return value


def fraction(text: str) -> float:
    """A number or a percentage."""
    value, unit = dimension(text)
    return value / 100 if unit == "%" else number(text)


@lru_cache(maxsize=8192)
def plain_number(text: str) -> float | None:
    """A quick path for the commonest length, a number without a unit. Returns None for anything else."""
    return float(text) if _BARE.fullmatch(text) else None


def items(text: str) -> list[str]:
    """Splits a list of numbers or lengths, separated by commas or spaces, into its members."""
    if _ITEM.sub("", text).strip():
        raise UnsupportedError(f"the list '{text[:40]}'")
    return _ITEM.findall(text)
