"""`outcome(r)` and `attached(r, name)`: how a captured command went, and what it wrote.

An attempt stays in its chain for good, so nothing that a run printed or wrote may keep its card from being built.
"""

from contextlib import suppress
from typing import NamedTuple

from evicard.base.findings import EvidenceError
from evicard.base.language import Language
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.gathering import (
    ending_sources,
    missing_attachments,
    parse_undeclared,
    validated_capture,
    verified_attachments,
    why_stopped,
)
from evicard.reports.tests import read_tests
from evicard.values.guards import Guards
from evicard.values.model import FAIL, GAP, PASS, Source, Value, Verdict
from evicard.values.scope import Attached
from evicard.values.verdicts import WORST_FIRST


class _Judgement(NamedTuple):
    verdict: Verdict
    reason: str
    sources: tuple[Source, ...]


def read_outcome(r: Value, attached: Attached, guards: Guards, language: Language) -> Value:
    validated_capture(r)
    # Read first, so that an attachment that fails its pin stops the run, and is not taken for an unreadable report.
    list(verified_attachments(r, attached))
    ending = ending_sources(r)
    command = _judge_command(r, ending, language)

    judgements = []
    reports = dict.fromkeys(("tests", "findings", "coverage"), Value(None, ending))
    for kind, read in (("tests", read_tests), ("findings", read_findings)):
        try:
            report = read(r, attached, language)
        except EvidenceError as error:
            if error.findings[0].rule != "unrecognised" and command.verdict is PASS:
                judgements.append(_Judgement(GAP, language.say("unreadable_run_report"), r.sources))
            continue
        # For a failed command a reader answers even if there is no report, and then it has no counts.
        if report.part("total").data is not None or command.verdict is PASS:
            reports[kind] = report
            verdict = report.part("verdict")
            judgements.append(_Judgement(verdict.data, report.part("reason").data, verdict.sources))

    with suppress(EvidenceError):  # Coverage has no verdict, so it judges nothing.
        if (coverage := read_coverage(r, attached, guards)).part("total").data is not None:
            reports["coverage"] = coverage

    worst = min(judgements, key=lambda each: WORST_FIRST.index(each.verdict.kind), default=command)
    members = {"verdict": Value(worst.verdict, worst.sources), "reason": Value(worst.reason, worst.sources)}
    return Value(members | reports, worst.sources)


def _judge_command(r: Value, ending: tuple[Source, ...], language: Language) -> _Judgement:
    capture = r.data
    if stopped := why_stopped(capture):
        return _Judgement(FAIL, stopped.said_in(language), ending)
    if capture["exit"] == 0 and (missing := missing_attachments(capture)):
        return _Judgement(FAIL, missing.said_in(language), ending)
    return _Judgement(PASS if capture["exit"] == 0 else FAIL, language.say("exit", code=capture["exit"]), ending)


def read_attached(r: Value, attached: Attached, name: str) -> Value:
    """The data of the attachment that the capture lists under `name`. GAP if the run left none that can be read."""
    capture = validated_capture(r)
    paths = {entry.get("path") for entry in capture["attachments"] if entry.get("name") == name}
    for receipt in verified_attachments(r, attached):
        if receipt.path in paths:
            with suppress(EvidenceError):
                return parse_undeclared(receipt)
    return Value(None, r.part("attachments").sources)
