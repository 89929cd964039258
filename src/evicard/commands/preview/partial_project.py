"""The cards that still build in a project with mistakes, each made when it is asked for. None shows a private value."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from msgspec.structs import replace

from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.findings import CheckFailed, EvicardError, Finding, UsageError
from evicard.base.outputs import CARDS, DEFINITION_SUFFIX, card_of_definition, evidence_path, svg_path
from evicard.evidence.phrases import Phrase
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.earlier_builds import EarlierBuilds
from evicard.pipeline.inputs import Inputs, load_inputs
from evicard.pipeline.jobs import Job, list_jobs
from evicard.site.page import Cards, PageCard


@contextmanager
def failures_as_findings() -> Iterator[None]:
    """Raises any unexpected exception as an `EvicardError`, so that the server can show it and keep running."""
    try:
        yield
    except EvicardError:
        raise
    except Exception as error:
        raise UsageError("system", f"{type(error).__name__}: {error}") from None


class PartialProject:
    """A project in which a definition that has mistakes stands as one card that does not build."""

    def __init__(self, root: Root, findings: list[Finding]) -> None:
        """Adds to `findings` why each definition is left out. A mistake that affects the whole project is raised."""
        mistakes: list[Finding] = []
        try:
            self.builder, jobs = _compile_valid_definitions(_load_valid_inputs(root, mistakes), mistakes)
        finally:
            findings += mistakes
        self.earlier = EarlierBuilds(root)
        self._left_out = _by_definition(mistakes)
        self._jobs = {job.name: job for job in jobs}
        in_definitions = list(self.builder.definition_findings())
        findings += in_definitions
        self._private = [finding for finding in in_definitions if finding.rule == "private"]
        # The page asks for a card, and the browser then asks for each of its files.
        self.draw = lru_cache(maxsize=256)(lambda name: self._make(name, draw=True))
        names = sorted({**self._left_out, **self._jobs}, key=natural_sort_key) if self._left_out else self._jobs
        self.cards = Cards.of(names, lambda name: self._make(name, draw=False), self.draw)
        self.files = {evidence_path(name): name for name in self._jobs}
        """The card behind each file that a build would write."""
        definitions = self.builder.inputs.definitions
        with_blocks = [job.name for job in jobs if definitions[job.definition].card.block]
        self.files |= {svg_path(name, variant): name for name in with_blocks for variant in self.builder.variants}

    def phrases(self, post: str) -> list[Phrase]:
        """The phrases for a post, of those cards that build."""
        phrases: list[Phrase] = []
        for name, definition in self.builder.inputs.definitions.items():
            if any(project_name(phrase.post) == post for phrase in definition.card.phrase):
                with suppress(EvicardError):
                    phrases += self._make(name, draw=False).summary.phrases
        return [self.earlier.with_earlier(phrase) for phrase in phrases if phrase.post == post]

    def _make(self, name: str, *, draw: bool) -> PageCard:
        if name not in self._jobs:
            raise UsageError.of(self._left_out[name])
        job = self._jobs[name]
        path = self.builder.inputs.definitions[job.definition].path
        if private := [finding for finding in self._private if finding.path == path]:
            raise CheckFailed.of(private)
        with failures_as_findings():
            made = self.builder.build(job) if draw else self.builder.evaluate(job)
        return PageCard(made.summary(), made.statement, made.files)


def _paths_at_fault(error: EvicardError) -> set[str | None]:
    return {place for one in error.findings for place in (one.path, *(related.path for related in one.related))}


def _by_definition(mistakes: list[Finding]) -> dict[str, list[Finding]]:
    """The mistakes of each definition that is left out, by its name."""
    found: dict[str, list[Finding]] = {}
    for mistake in mistakes:
        for path in {mistake.path or "", *(place.path for place in mistake.related)}:
            if path.startswith(f"{CARDS}/") and path.lower().endswith(DEFINITION_SUFFIX):
                found.setdefault(card_of_definition(path), []).append(mistake)
    return found


def _load_valid_inputs(root: Root, findings: list[Finding]) -> Inputs:
    """Loads the project, leaving out the definitions that cannot be read."""
    try:
        return load_inputs(root)
    except UsageError as error:
        # A mistake that is in no definition is raised again.
        inputs = load_inputs(root, without=_paths_at_fault(error))
        findings += error.findings
        return inputs


def _compile_valid_definitions(inputs: Inputs, findings: list[Finding]) -> tuple[CardBuilder, list[Job]]:
    """Drops the definitions that an error names, again and again, until the rest compile and their cards are known."""
    while True:
        try:
            builder = CardBuilder(inputs)
            return builder, list_jobs(inputs, builder.store.tree)
        except EvicardError as error:
            at_fault = _paths_at_fault(error)
            others = {name: one for name, one in inputs.definitions.items() if one.path not in at_fault}
            if len(others) == len(inputs.definitions):
                raise
            findings += error.findings
            inputs = replace(inputs, definitions=others)
