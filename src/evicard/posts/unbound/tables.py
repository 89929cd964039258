"""What a table's header says about the cells under it."""

import re

from evicard.base.patterns import lazy_pattern
from evicard.posts.document import CELL
from evicard.posts.unbound import names
from evicard.posts.unbound.context import HIDDEN, names_a_measure

_LABEL_HEADER = lazy_pattern(
    r"(?i)#|no\.?|(?:\w+ )?(?:versions?|id|code)|release|year|date|port|line|seed"
    r"|번호|순번|순서|버전|연도|날짜|포트|(?:\w+ ?)?코드"
)
_SETTING_HEADER = lazy_pattern(r"(?i)defaults?(?: value)?|examples?|range|allowed(?: values)?|기본 ?값|예시|범위")
_PROPERTY_HEADER = lazy_pattern(r"(?i)|value|details?|spec\w*|requirements?|minimum|값|내용|사양")
_WALL = " ¦ "
_LABEL_CELL = lazy_pattern(rf"[\d.,+x\s<>=~{HIDDEN}-]*")


class Table:
    def __init__(self, header: str = "") -> None:
        self._headers = [cell.strip() for cell in header.split(CELL)]
        self._has_measures = names_a_measure(header)

    def header_at(self, row: str, position: int) -> str:
        column = row.count(CELL, 0, position)
        return self._headers[column] if column < len(self._headers) else ""

    def with_cells_apart(self, row: str) -> str:
        """Keeps a cell's number from being read as the version of what the cell before names.

        It is that only in a table of properties, or after a cell such as `Version`.
        """
        if _PROPERTY_HEADER.fullmatch(self._headers[1] if len(self._headers) > 1 else ""):
            return row
        *cells, last = row.split(CELL)
        return "".join(cell + (CELL if names.is_introduced(cell) else _WALL) for cell in cells) + last

    def without_labels(self, row: str) -> str:
        """Hides the cells that number their row, or give a version, a date or a default."""
        cells = row.split(CELL)
        for column, (header, cell) in enumerate(zip(self._headers, cells, strict=False)):
            if _SETTING_HEADER.fullmatch(header) or (
                _LABEL_CELL.fullmatch(cell) and self._labels(column, cell.strip())
            ):
                cells[column] = HIDDEN * len(cell)
        return CELL.join(cells)

    def _labels(self, column: int, cell: str) -> bool:
        header = self._headers[column]
        if _LABEL_HEADER.fullmatch(header):
            return True
        if column == 0 and (names.is_label(header.lower()) or names.is_part_of_a_text(header.lower())):
            return True
        # A program may head its versions, or its times in a comparison.
        versions = re.findall(r"\d+(?:\.\d+)?", cell)
        fits = all(names.is_software(header, one) and names.fits_version(header, one) for one in versions)
        return fits and (column == 0 or (not self._has_measures and bool(re.search(r"[+>x]|\d\.\d\d\b.*[-,]", cell))))
