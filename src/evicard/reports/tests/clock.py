"""A test report with its durations and times set to constants, so that two runs differ only in their results."""

import re
from datetime import datetime

from evicard.base.text import strip_ansi
from evicard.reports.tests import is_test_report

_DURATION_KEYS = "duration|duration_ms|runtime|run_time|Elapsed|time"
_TIME_KEYS = "created|timestamp|Time|start|stop|end|startTime|endTime|startAt"
_JSON_NUMBER = re.compile(rf'(?<!\\)("(?:({_DURATION_KEYS})|{_TIME_KEYS})"\s*:\s*)([0-9][0-9.eE+-]*)')
_JSON_TIME = re.compile(rf'(?<!\\)("(?:{_TIME_KEYS})"\s*:\s*")[0-9]{{4}}-[^"\\]*')
_XML_DURATION = re.compile(r"""(\s(?:time|duration|duration-ms)=["'])[0-9][0-9.,eE+-]*(?=s?["'])""")
_XML_SPAN = re.compile(r"""(\s(?:time|duration|time-rtf|run-time)=["'])[0-9]+:[0-9:.]+""")
_XML_TIME = re.compile(
    r"""(\s(?:timestamp|(?:run-)?date|creation|queuing|(?:start|end|finish)(?:Time|-time|-rtf|ed-at)?)=["'])[^"'<>]*"""
)
_SPAN = r"[0-9]+(?:\.[0-9]+)? ?(?:m?s|seconds)\b"
_COUNTED = "passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun|tests?|subtests passed"
_CONSOLE = re.compile(
    "|".join(
        [
            # pytest, unittest and cargo
            rf"(?:[0-9] (?:{_COUNTED})|tests ran|finished|target\(s\)) in {_SPAN}(?: \([0-9:]+\))?",
            rf"^{_SPAN} (?:call|setup|teardown) ",
            r"^ *(?:Time:|Duration|Start at) +[0-9].*",  # jest and vitest
            r"duration_ms:? [0-9.]+",  # node
            rf"^(?:ok|FAIL)[ \t]+\S+\t{_SPAN}",  # go
            r" +[0-9]+ wallclock secs.*",  # prove
            rf"\({_SPAN}\)$",  # After a test's name.
        ]
    ),
    re.MULTILINE,
)
_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)?( ?)(m(?=s\b))?")


def without_clock(text: str, seconds: int, moment: datetime) -> str:
    """`text` with each duration as `seconds` and each time as `moment`. What is no test report stays as it is."""
    if not is_test_report(text):
        return text
    time = moment.isoformat()
    if text.lstrip().startswith("<"):
        text = _XML_SPAN.sub(rf"\g<1>00:00:{seconds:02}", text)
        return _XML_TIME.sub(rf"\g<1>{time}", _XML_DURATION.sub(rf"\g<1>{seconds}", text))
    text = _JSON_NUMBER.sub(lambda found: found[1] + _json_number(found, seconds, moment), text)
    text = _JSON_TIME.sub(rf"\g<1>{time}", text)
    return _CONSOLE.sub(lambda found: _stopped(found[0], seconds), strip_ansi(text).replace("\r\n", "\n"))


def _json_number(found: re.Match[str], seconds: int, moment: datetime) -> str:
    _, duration_key, number = found.groups()
    if duration_key:
        return str(seconds)
    # A time of zero is a result: CTRF gives it to a test that never ended.
    return number if number == "0" else str(int(moment.timestamp()))


def _stopped(phrase: str, seconds: int) -> str:
    """One phrase of a runner's output. What stands before ` in ` is a count, and stays."""
    count, word, span = phrase.rpartition(" in ")
    span = re.sub(r" \([0-9:]+\)$", "", span)  # pytest spells out a minute or more.
    return count + word + _FIGURE.sub(rf"{seconds}.00\1", span)
