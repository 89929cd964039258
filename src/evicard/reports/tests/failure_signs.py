"""Lines by which test runners announce a failure, in output that no reader can count.

A test may print such a line itself, so it only keeps a run from passing, and never fails it.
"""

import re

_SOME = r"[1-9]\d{0,14}"
_SIGNS = (
    rf"{_SOME} (?:failing|failed)",  # Mocha, Playwright
    r"--- FAIL: \S+ \(.*|FAIL\t\S+\s.*",  # go test
    rf"\d+% tests passed, {_SOME} tests? failed out of \d+",  # CTest
    r"\[  FAILED  \] .*",  # GoogleTest
    rf"test cases: .*\| +{_SOME} failed(?: *\|.*)?",  # Catch2
    rf"(?:\[\w+\] )?Tests run: \d+, +Failures: (?:{_SOME}|0, Errors: {_SOME})(?:, \w+: \d+)*",  # Maven, JUnit 4
    rf"\d+ tests? completed, {_SOME} failed.*",  # Gradle
    r"\d+ (?:examples?|specs?|tests?|runs?), (?:\d+ assertions?, )?"  # RSpec, Jasmine, ExUnit, Bats, Minitest
    rf"(?:{_SOME} failures?|0 failures, {_SOME} errors?).*",
    r"Failed! +- Failed: .*",  # dotnet test
    r"(?:FAILURES|ERRORS)!+",  # PHPUnit
    r"(?:FAILED|ERROR) \S+\.py::\S.*",  # pytest -qq, which prints no summary
    r"FAILED \((?:failures|errors)=\d.*",  # the last line of unittest alone
)
_SIGN = re.compile(rf"^ *+(?:{'|'.join(_SIGNS)})$", re.MULTILINE)


def find_failure(text: str) -> int | None:
    """The offset of the first line that announces a failure, or None."""
    found = _SIGN.search(text)
    return found.start() if found else None
