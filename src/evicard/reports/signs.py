"""Signs that a file may be of a format, so that a reader is imported only for a file that may be its own.

A sign must hold for every file of its format. It may hold for others too, since the reader has the last word.
A reader is given no file that lacks its signs, so it does not test the root element again.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeAlias

from evicard.reports.document import Document, first_record_has

Sign: TypeAlias = Callable[[Document], bool]


def reader(module: str, *signs: Sign, function: str = "read") -> Callable[[Document], Any]:
    """The reader in a module of `reports`, such as `tests.junit`. It is given the files that show any of the signs."""

    def read(document: Document) -> Any:
        if not any(sign(document) for sign in signs):
            return None
        return getattr(import_module(f"evicard.reports.{module}"), function)(document)

    return read


def root(*tags: str) -> Sign:
    """XML whose root element has one of these names."""
    return lambda document: document.xml is not None and document.xml.tag in tags


def child(tag: str) -> Sign:
    """XML whose root element has such a child, for a format that shares its root with another."""
    return lambda document: document.xml is not None and document.xml.find(tag) is not None


def entry_with(*names: str) -> Sign:
    """An object whose first member is an object with any of these keys."""

    def sign(document: Document) -> bool:
        first = next(iter(document.data.values()), None) if isinstance(document.data, dict) else None
        return isinstance(first, dict) and not first.keys().isdisjoint(names)

    return sign


def keys(*names: str) -> Sign:
    """An object with all of these keys, or a list that starts with one."""
    return lambda document: first_record_has(document, *names)


def words(*texts: str) -> Sign:
    """Console text that holds any of these."""
    return lambda document: any(text in document.text for text in texts)


def any_text(document: Document) -> bool:
    """Console text, for a format with no words that every file has."""
    return bool(document.text)


def empty_list(document: Document) -> bool:
    return bool(document.data == [])
