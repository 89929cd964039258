"""The cards that still build in a project with mistakes, each made when it is asked for. None shows a private value."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from msgspec.structs import replace

from evicard.base.files import Root, natural_sort_key
from evicard.base.findings import CheckFailed, EvicardError, Finding, UsageError
from evicard.base.outputs import card_name, evidence_path
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.inputs import Inputs, load_inputs
from evicard.pipeline.jobs import Job, list_jobs
from evicard.site.page import Cards, PageCard


@contextmanager
def contained() -> Iterator[None]:
    """Turns any failure into a finding, for a server that must outlive it."""
    try:
        yield
    except EvicardError:
        raise
    except Exception as error:
        raise UsageError("system", f"{type(error).__name__}: {error}") from None


class Salvaged:
    def __init__(self, root: Root, findings: list[Finding]) -> None:
        """Adds to `findings` why a definition is left out, and raises what concerns them all."""
        self.builder, jobs = _runnable(_readable(root, findings), findings)
        self._jobs = {job.name: job for job in jobs}
        typed = list(self.builder.typed_findings())
        findings += typed
        self._private = [finding for finding in typed if finding.rule == "private"]
        self.drawn = lru_cache(maxsize=256)(lambda name: self._built(name, draw=True))
        self.cards = Cards.of(self._jobs, lambda name: self._built(name, draw=False), self.drawn)
        self.files = {evidence_path(name): name for name in self._jobs}
        """The card behind each file that a build would write."""
        definitions = self.builder.inputs.definitions
        with_blocks = [job.name for job in jobs if definitions[job.definition].card.block]
        self.files |= {f"cards/{name}{variant}.svg": name for name in with_blocks for variant in self.builder.variants}

    def _built(self, name: str, *, draw: bool) -> PageCard:
        job = self._jobs[name]
        path = self.builder.inputs.definitions[job.definition].path
        if private := [finding for finding in self._private if finding.path == path]:
            raise CheckFailed.of(private)
        with contained():
            made = self.builder.make(job) if draw else self.builder.state(job)
        return PageCard(made.summary(), made.statement, made.files)


def _blamed(error: EvicardError) -> set[str | None]:
    return {place for one in error.findings for place in (one.path, *(related.path for related in one.related))}


def _readable(root: Root, findings: list[Finding]) -> Inputs:
    try:
        return load_inputs(root)
    except UsageError as error:
        paths, blamed = [path for path in root.walk("cards") if path.endswith(".toml")], _blamed(error)
        others = [card_name(path) for path in sorted(paths, key=natural_sort_key) if path not in blamed]
        if not 0 < len(others) < len(paths):
            raise
        findings += error.findings
        return load_inputs(root, others)


def _runnable(inputs: Inputs, findings: list[Finding]) -> tuple[CardBuilder, list[Job]]:
    while True:
        try:
            builder = CardBuilder(inputs)
            return builder, list_jobs(inputs, builder.store.tree)
        except EvicardError as error:
            blamed = _blamed(error)
            others = {name: one for name, one in inputs.definitions.items() if one.path not in blamed}
            if len(others) == len(inputs.definitions):
                raise
            findings += error.findings
            inputs = replace(inputs, definitions=others)
