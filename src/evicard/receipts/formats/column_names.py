"""Tells a header from a record in a table of nothing but words, where no column of numbers gives it away."""

import re

_USUAL_WORDS = re.compile(
    r"(?<![a-z])(?:name|id|key|value|type|kind|label|title|status|state|result|outcome|verdict|test|case|check|suite"
    r"|item|task|step|note|comment|description|text|message|reason|category|group|tag|file|path|url|model|tool|feature"
    r"|package|module|version|user|owner|author|date|time|score|count|level|rule|input|output|expected|actual|question"
    r"|answer|source|target|language|city|country|region|column)s?(?![a-z])"
    r"|이름|항목|상태|결과|판정|구분|종류|유형|분류|제목|내용|설명|비고|모델|파일|날짜|질문|답변|담당|지역|명$"
)
"""Words that name columns, and hardly ever fill them."""


def has_names(first: list[str], columns: list[list[str]]) -> bool:
    """Whether anything sets the row `first` apart from the cells below it, which `columns` holds."""
    return any(_is_name(cell, column) for cell, column in zip(first, columns, strict=True) if cell)


def _is_name(cell: str, column: list[str]) -> bool:
    if _is_usual(cell) and not (column and all(map(_is_usual, column))):
        return True
    return _spelling(cell) not in map(_spelling, column)


def _is_usual(cell: str) -> bool:
    return bool(_USUAL_WORDS.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


def _spelling(cell: str) -> tuple[bool, ...]:
    """What the cells of one column tend to share: a capital, an alphabet, digits, or the signs of an address."""
    return cell[0].isupper(), cell[0].isascii(), cell[0].isalpha(), bool(re.search(r"[\d@/]", cell))
