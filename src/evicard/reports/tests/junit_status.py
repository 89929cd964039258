"""The result of one JUnit `<testcase>`. It passed only if nothing in it says, or may say, otherwise."""

from typing import TYPE_CHECKING

from evicard.reports.tests.run import ERROR, FAILED, PASSED, SKIPPED, UNKNOWN

if TYPE_CHECKING:
    from lxml.etree import _Element

_STATUS_BY_WORD = {
    **dict.fromkeys(("run", "completed", "pass", "passed", "ok", "success", "successful", "succeeded"), PASSED),
    **dict.fromkeys(("skip", "skipped", "notrun", "disabled", "suppressed", "ignored", "untested"), SKIPPED),
    **dict.fromkeys(("pending", "todo", "xfail"), SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure", "failures", "timedout", "timeout", "panicked"), FAILED),
    **dict.fromkeys(("error", "errors", "errored", "aborted", "interrupted"), ERROR),
}
# GoogleTest, CTest, Ginkgo and Qt may give the result in one of these alone.
_RESULT_ATTRIBUTES = ("status", "result", "outcome", "state")
_PLAIN_ATTRIBUTES = frozenset(("name", "classname", "time", "file", "line"))
# Children that say nothing against a test. The flaky ones are earlier attempts of a test that then passed.
_NEUTRAL_CHILDREN = frozenset(
    ("system-out", "system-err", "properties", "property", "attachments", "attachment", "flakyfailure", "flakyerror")
)
_NO = ("", "0", "false", "no")
_FIRST_THAT_COUNTS = (FAILED, ERROR, SKIPPED, UNKNOWN)


def status_of(element: "_Element") -> str:
    if not len(element) and _PLAIN_ATTRIBUTES.issuperset(element.keys()):
        return PASSED  # Most tests are like this.
    statuses = {_attribute_status(str(name).lower(), str(text).strip().lower()) for name, text in element.items()}
    for child in element.iterchildren("*"):
        tag = str(child.tag).rpartition("}")[2].lower()
        if tag == "skipped" and child.get("type") == "todo":
            return SKIPPED  # Node also writes the failure of a todo.
        if tag == "skipped" and _ctest_could_not_run(element, child):
            return ERROR
        if tag not in _NEUTRAL_CHILDREN:
            status = _STATUS_BY_WORD.get(tag, UNKNOWN)
            statuses.add(UNKNOWN if status == PASSED else status)  # A <success> may well hold `false`.
    return next((status for status in _FIRST_THAT_COUNTS if status in statuses), PASSED)


def says_failed(suite: "_Element") -> bool:
    """Whether a suite's own result, where it has one, is a failure."""
    words = (suite.get(name, "").lower() for name in _RESULT_ATTRIBUTES)
    return any(_STATUS_BY_WORD.get(word) in (FAILED, ERROR) for word in words)


def _attribute_status(name: str, text: str) -> str:
    if name in _RESULT_ATTRIBUTES:
        return _STATUS_BY_WORD.get(text, UNKNOWN) if text else PASSED
    # Any other attribute is a flag if it is named for a status, as in skipped="true" or success="false".
    status = _STATUS_BY_WORD.get(name)
    if status is None or name == "timeout":
        return PASSED
    if status == PASSED:
        return UNKNOWN if text in ("false", "no") else PASSED
    return PASSED if text in _NO else status


def _ctest_could_not_run(element: "_Element", skipped: "_Element") -> bool:
    """CTest fails a test that it could not start, yet writes it as skipped. Only its message tells the two apart."""
    is_by_ctest = element.get("status") == "notrun" and element.get("classname") == element.get("name")
    message = skipped.get("message")
    return is_by_ctest and message is not None and not message.startswith(("SKIP_", "Disabled"))
