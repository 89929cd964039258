"""What every test reader gives: a count for each status, the tests that the file names, and whether the run failed."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from evicard.base.language import Sentence, sentence
from evicard.values.model import FAIL, GAP, PASS, Source

if TYPE_CHECKING:
    from lxml.etree import _Element

PASSED, FAILED, ERROR, SKIPPED = "passed", "failed", "error", "skipped"
UNKNOWN = "unknown"
"""The status of a test that the report counts, but whose result it leaves out or gives in a word of its own."""
TOTAL = "total"
VERDICTS = {PASSED: PASS, SKIPPED: GAP, UNKNOWN: GAP, ERROR: FAIL, FAILED: FAIL}
"""From best to worst. Of two results for one test, the worse one counts."""
INTERRUPTED = sentence("interrupted")
NO_PLAN = sentence("tap_no_plan")

Case: TypeAlias = dict[str, Any]
_WEIGHTS = {status: weight for weight, status in enumerate(VERDICTS)}


def case(name: str | None, status: str, suite: str | None = None) -> Case:
    return {"name": name, "suite": suite, "status": status, "verdict": VERDICTS[status]}


def in_name_order(cases: list[Case]) -> list[Case]:
    """For a tool that lists its tests in another order each time, so that a rerun gives the same card."""
    return sorted(cases, key=lambda each: (each["suite"] or "", each["name"] or "", each["status"]))


def without_folders(path: str) -> str:
    """A file's name. Its folders start at the root of the machine, and do not belong on a card."""
    return path.replace("\\", "/").rpartition("/")[2]


def doubt_if_dry(argv: tuple[str, ...], flag: str = "--dry-run") -> Sentence | None:
    """Some tools report every test of a dry run as passed, and only the command tells."""
    return sentence("dry_run") if any(flag in word for word in argv) else None


def stamps_of(elements: "Iterable[_Element]", stamp: str, *more: str) -> set[Hashable]:
    """`suite_runs` from these attributes of each element. Empty if one lacks `stamp`, which tells runs apart."""
    stamps = {(each.get(stamp), *map(each.get, more)) for each in elements}
    return {*stamps} if all(first for first, *_ in stamps) else set()


def worse(first: str, second: str) -> str:
    return max(first, second, key=_WEIGHTS.__getitem__)


def status_counts(passed: int = 0, failed: int = 0, errors: int = 0, skipped: int = 0) -> Counter[str]:
    return Counter({PASSED: passed, FAILED: failed, ERROR: errors, SKIPPED: skipped})


def split_sessions(text: str, summaries: list[re.Match[str]]) -> list[tuple[str, re.Match[str]]]:
    """Each summary in a log of several runs, with the text that leads up to it."""
    starts = [0, *(summary.end() for summary in summaries)]
    return [(text[start : summary.start()], summary) for start, summary in zip(starts, summaries, strict=False)]


@dataclass
class TestRun:
    counts: Counter[str] | None
    """None where the file stops before its summary."""
    sources: tuple[Source, ...]
    named: list[Case] = field(default_factory=list)
    """The tests that the file names. A console summary may name only those that failed."""
    run_error: Sentence | None = None
    """Why the run failed, whatever its tests did."""
    doubt: Sentence | None = None
    """Why it cannot be said to have passed."""
    unsure: set[str] = field(default_factory=set)
    """The statuses, and `TOTAL`, whose counts the file leaves open. They are published as GAP."""
    suite_runs: set[Hashable] = field(default_factory=set)
    """What identifies the one run of each suite or test, if the file has that for all: a time, or a random id.

    A merged report repeats those of its parts.
    """
    by_testng: bool = False
    """Whether TestNG wrote it. Beside its own report, TestNG writes every test into two JUnit files."""

    @classmethod
    def of(cls, cases: list[Case], sources: tuple[Source, ...], run_error: Sentence | None = None) -> Self:
        """The run of a report that lists every test."""
        return cls(Counter([each["status"] for each in cases]), sources, cases, run_error)

    @classmethod
    def merged(cls, runs: list[Self]) -> Self:
        """The runs added up. If one has no counts, neither has the sum."""
        known = [run.counts for run in runs if run.counts is not None]
        return cls(
            counts=sum(known, Counter()) if len(known) == len(runs) else None,
            sources=tuple(dict.fromkeys(source for run in runs for source in run.sources)),
            named=[each for run in runs for each in run.named],
            run_error=next((run.run_error for run in runs if run.run_error), None),
            doubt=next((run.doubt for run in runs if run.doubt), None),
            unsure={key for run in runs for key in run.unsure},
        )

    def count(self, key: str) -> int | None:
        """The count of a status, or the `TOTAL`. None if the file does not settle it."""
        if self.counts is None or key in self.unsure:
            return None
        return self.counts.total() if key == TOTAL else self.counts[key]

    @property
    def failures(self) -> int:
        """How many tests failed or ended in an error."""
        return self.counts[FAILED] + self.counts[ERROR] if self.counts else 0

    @property
    def is_failed(self) -> bool:
        return bool(self.failures or self.run_error)
