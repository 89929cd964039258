"""A project's own `deny` and `allow` patterns. One that is wrong or too slow is an error in `evicard.toml`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from evicard.base import limits
from evicard.base.findings import UsageError

if TYPE_CHECKING:
    import regex


class Patterns:
    """One list of regular expressions from the settings.

    Messages cite a pattern by its position, since a `deny` pattern is often the secret itself.
    """

    def __init__(self, setting: str, sources: Sequence[str]) -> None:
        self._setting = setting
        self._compiled = [self._compile(number, source) for number, source in enumerate(sources, 1)]

    def __bool__(self) -> bool:
        return bool(self._compiled)

    def spans(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each pattern's number with the start and end of each of its matches, empty ones aside."""
        for number, pattern in enumerate(self._compiled, 1):
            try:
                for found in pattern.finditer(text, timeout=limits.REGEX_SECONDS):
                    if found[0]:
                        yield number, found.start(), found.end()
            except (TimeoutError, MemoryError):
                problem = f"did not finish within {limits.REGEX_SECONDS} seconds"
                raise self._refusal(number, problem, "avoid a repeat inside a repeat, such as (a+)+") from None

    def match_any(self, *texts: str) -> bool:
        return any(next(self.spans(text), None) for text in texts)

    def removed_from(self, text: str) -> str:
        """`text` with spaces in place of every match."""
        for _, start, end in list(self.spans(text)):
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    def _compile(self, number: int, source: str) -> "regex.Pattern[str]":
        import regex

        try:
            return regex.compile(source, regex.MULTILINE)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            fix = "put a backslash before a character that is meant as it stands"
            raise self._refusal(number, f"is not a regular expression: {error}", fix) from None

    def _refusal(self, number: int, problem: str, fix: str) -> UsageError:
        message = f"pattern {number} of [privacy] {self._setting} {problem}"
        return UsageError("settings", message, "evicard.toml", fix=fix)
