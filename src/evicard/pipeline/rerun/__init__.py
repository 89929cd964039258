"""`check --rerun`: what would be published if new runs took the place of the recorded ones. All of it is in memory."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from evicard.base.findings import EvicardError, Finding, Related, excerpt
from evicard.base.outputs import evidence_path, svg_path
from evicard.evidence.summary import Summary
from evicard.pipeline.card import BuiltCard, CardBuilder
from evicard.pipeline.changes import Change, value_changes
from evicard.pipeline.jobs import Job, list_jobs
from evicard.pipeline.posts import FilledPost, filled_posts
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.repeats import without_repeats
from evicard.pipeline.rerun.noise import NoiseFilter
from evicard.pipeline.rerun.stores import Files, ReplacedStore
from evicard.receipts.store import shell_word

RULE = "rerun"
_PREFIX = "after a new run"


def differences(built: ProjectBuild, files: Files, captures: Sequence[str]) -> list[Finding]:
    """What would differ in the cards and posts of `built`. `files` are what the new runs of the `captures` gave."""
    comparison = _Comparison(built, files, captures)
    of_cards = list(comparison.cards())
    posts = comparison.posts()
    return [*without_repeats(of_cards, posts), *comparison.sentences(posts)]


class _Comparison:
    def __init__(self, built: ProjectBuild, files: Files, captures: Sequence[str]) -> None:
        self._built, self._files, self._recorded = built, files, built.builder
        store = ReplacedStore(built.builder.store, files)
        self._fresh = CardBuilder(built.builder.inputs, store=store)
        self._noise = NoiseFilter(built.builder.inputs, built.builder.store, files)
        self._summaries: dict[str, Summary] = {}
        """Of each card that differs, as its posts would cite it."""
        self._frozen = {post.path for post in built.posts if post.frozen}
        self._figures: dict[str, list[Related]] = {}
        for post in built.posts:
            for card, line in post.filled.figures:
                self._figures.setdefault(card, []).append(Related(post.path, line=line))
        names = " ".join(map(shell_word, captures))
        self._fix = f"if the new result is right, record it with `evicard rerun {names}` and run `evicard build`"

    def cards(self) -> Iterator[Finding]:
        before = self._jobs(self._recorded)
        try:
            after = self._jobs(self._fresh)
        except EvicardError as error:
            yield from _after_a_new_run(error)
            return
        for name, job in (before | after).items():
            if name not in before or name not in after:
                message = f"{_PREFIX}, the card {name} would be {'removed' if name in before else 'added'}"
                yield Finding(RULE, message, evidence_path(name), fix=self._fix)
            elif self._reads_a_new_run(job):
                yield from self._card(job)

    def posts(self) -> list[FilledPost]:
        """The posts, filled from the cards that would differ. Call it after `cards`."""
        if not self._summaries:
            return []
        built = self._built
        summaries = {summary.name: summary for summary in built.result.summaries} | self._summaries
        return list(filled_posts(built.root, built.settings, summaries, [], only=self._summaries))

    def sentences(self, posts: list[FilledPost]) -> Iterator[Finding]:
        """The places in those posts that hold today, and would not."""
        reported = {finding for post in self._built.posts for finding in (*post.filled.stale, *post.filled.errors)}
        for post in posts:
            for finding in (*post.filled.stale, *post.filled.errors):
                if finding not in reported:
                    yield replace(finding, rule=RULE, message=f"{_PREFIX}, {finding.message}", fix=self._fix)

    def _jobs(self, builder: CardBuilder) -> dict[str, Job]:
        return {job.name: job for job in list_jobs(builder.inputs, builder.store.tree, self._built.names)}

    def _reads_a_new_run(self, job: Job) -> bool:
        evaluators = (builder.evaluators[job.definition] for builder in (self._recorded, self._fresh))
        return any(path in self._files for evaluator in evaluators for path in evaluator.paths(job))

    def _card(self, job: Job) -> Iterator[Finding]:
        old = self._recorded.evaluate(job)
        try:
            new = self._fresh.evaluate(job)
        except EvicardError as error:
            yield from _after_a_new_run(error, job)
            if not (unrequired := self._without_requirements(job)):
                return
            new = unrequired
        yield from self._unmet_in_phrases(old, new)
        changes = list(value_changes(old.statement, new.statement))
        real = self._noise.real_changes(job, changes) if changes else []
        # A frozen post keeps its edition's figures, so its phrases would publish nothing new.
        kept = {claim.id for phrase in new.card.phrases if phrase.post in self._frozen for claim in phrase.values}
        real = [change for change in real if change.id not in kept]
        path = svg_path(job.name) if old.variants else evidence_path(job.name)
        for change in real:
            finding = change.finding(RULE, path, self._fix)
            related = (*self._figures.get(job.name, ()), *finding.related)
            yield replace(finding, message=f"{_PREFIX}, {finding.message}", related=related)
        if real:
            self._summaries[job.name] = _summary(old, new, changes, real)

    def _unmet_in_phrases(self, old: BuiltCard, new: BuiltCard) -> Iterator[Finding]:
        for was, now in zip(old.card.phrases, new.card.phrases, strict=True):
            if not was.unmet and now.post not in self._frozen:
                for finding in now.unmet:
                    message = f"{_PREFIX}, {finding.message}; {now.post} relies on it in {excerpt(now.wording, 240)}"
                    yield replace(finding, message=message)

    def _without_requirements(self, job: Job) -> BuiltCard | None:
        """A card whose `require` fails still has values, and they show why."""
        plan = self._fresh.evaluators[job.definition].plan
        require, plan.require = plan.require, []
        try:
            return self._fresh.evaluate(job)
        except EvicardError:
            return None
        finally:
            plan.require = require


def _after_a_new_run(error: EvicardError, job: Job | None = None) -> Iterator[Finding]:
    """The recorded evidence holds, so what would stop a build is a finding here, whatever its class."""
    card = f"{job.name}: " if job and job.each else ""
    return (replace(finding, message=f"{card}{_PREFIX}, {finding.message}") for finding in error.findings)


def _summary(old: BuiltCard, new: BuiltCard, changes: list[Change], real: list[Change]) -> Summary:
    """`new` with only its real changes. A figure's digest and alt text change with every run, and are kept too."""
    real_ids = {change.id for change in real}
    for change in changes:
        if change.id not in real_ids and change.old and change.new:
            change.new.text = change.old.text
    kept, phrases = old.summary(), tuple(replace(phrase, unmet=()) for phrase in new.card.phrases)
    return replace(
        new.summary(), digest=kept.digest, caption=kept.caption, description=kept.description, phrases=phrases
    )
