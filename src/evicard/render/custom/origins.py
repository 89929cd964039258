"""Which line of a project's template drew each element, so that a finding about the drawing can name that line.

While a template runs, each element gets an attribute with its file's number and its line. The card drops it.
"""

import re
from collections.abc import Iterable, Iterator

from jinja2 import nodes

ORIGIN = "data-origin"
_TAG_WITHOUT_ORIGIN = re.compile(rf"(<[A-Za-z][\w:-]*)(?=[\s/>])(?! {ORIGIN}=)")
_ORIGIN_VALUE = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")
_ORIGIN_ATTRIBUTE = re.compile(rf' {ORIGIN}="(\d+:\d+)"')

Place = tuple[str, int | None]
"""A file's path, and the line if it is known."""


class Origins:
    """Writes and reads the values of that attribute. Files go by number, since a path could hold any character."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = list(paths)

    def encode(self, path: str, line: int) -> str:
        return f"{self._paths.index(path)}:{line}"

    def decode(self, origin: str | None, default_path: str) -> Place:
        """A template can write the attribute itself, so a value that names no file gives `default_path`."""
        found = _ORIGIN_VALUE.fullmatch(origin or "")
        if not found or int(found[1]) >= len(self._paths):
            return default_path, None
        return self._paths[int(found[1])], int(found[2])

    def last_before(self, svg: str, line: int, default_path: str) -> Place:
        """The place of the last element that starts on or before `line` of the output."""
        origins = _ORIGIN_ATTRIBUTE.findall("\n".join(svg.split("\n")[:line]))
        return self.decode(origins[-1] if origins else None, default_path)

    def files_in(self, svg: str, default_path: str) -> list[str]:
        """The files that drew the elements of `svg`, in order of first appearance."""
        if len(self._paths) == 1:
            return self._paths
        origins = dict.fromkeys(_ORIGIN_ATTRIBUTE.findall(svg))
        return list(dict.fromkeys(self.decode(origin, default_path)[0] for origin in origins))


def with_origin(svg: str, origin: str) -> str:
    """Gives `origin` to each element that has none. One that a macro drew keeps the macro's line."""
    parts = _TAG_WITHOUT_ORIGIN.split(svg)  # Every second part is the start of a tag.
    for index in range(1, len(parts), 2):
        parts[index] += f' {ORIGIN}="{origin}"'
    return "".join(parts)


def numbered_lines(data: nodes.TemplateData) -> Iterator[tuple[str, int]]:
    """Each line of a template's literal output, with its number in the file."""
    for offset, line in enumerate(re.findall(r".*\n|.+", data.data)):
        yield line, data.lineno + offset
