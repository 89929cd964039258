"""Regular expressions that are compiled when they are first used, so that start-up does not pay for them."""

import re
from typing import Any, AnyStr, cast


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Python asks here only for a name that the instance lacks, so each method is looked up once.
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile`, put off until a method is called. The functions of `re` do not take the result as a pattern.

    It is for a constant that a command may not use. A class of Hangul or Han letters takes a millisecond to compile.
    """
    return cast("re.Pattern[AnyStr]", _LazyPattern(pattern, flags))
