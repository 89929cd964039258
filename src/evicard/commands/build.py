"""`build` and `check`: the same work, which one writes and the other compares."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from evicard.base.files import Root
from evicard.base.findings import REBUILD, CheckFailed, EvicardError, EvidenceError, Finding, UsageError
from evicard.base.report import Report
from evicard.base.writing import Stage, writing
from evicard.pipeline.batch import BatchBuilder, Mode, Progress, run_all
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.evaluate import most_severe
from evicard.pipeline.inputs import card_name, list_jobs, load_inputs
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.outputs import orphans
from evicard.pipeline.posts import FilledPost, filled_posts, named_files, read_named


class ProjectBuild:
    """The stages up to, but not including, any change to the project. `report.findings` is what would stop a build."""

    def __init__(
        self,
        root: Root,
        cards: Sequence[str],
        mode: Mode,
        jobs: int | None,
        progress: Progress | None,
        *,
        summaries: bool = False,
    ) -> None:
        self.root = root
        names = [card_name(card) for card in ([cards] if isinstance(cards, str) else cards)]
        self.builder = builder = CardBuilder(load_inputs(root, names), cached=mode != "check")
        self.settings = builder.inputs.settings
        wanted = list_jobs(builder.inputs, builder.store.tree, names)
        self.outcome = run_all(
            BatchBuilder(builder, mode, summaries or bool(self.settings.posts)), wanted, jobs, progress
        )
        self.report = Report(list(builder.typed_findings()), cards=len(wanted))
        self._raise_errors(whole=not names)
        self.orphans: list[str] = []
        self.posts: list[FilledPost] = []
        if self.outcome.errors:
            return
        self.orphans = self._orphans(names)
        self._fill_posts(mode, {*names, *(job.name for job in wanted)} if names else None)
        if not (wanted or self.orphans or self.posts or self.settings.contract.figures):
            message = f"there is nothing to {mode.replace('dry-run', 'build')}: cards/ holds no definition"
            raise UsageError("nothing", message, fix="draft one with `evicard new receipts/NAME.json`")

    def _orphans(self, names: Sequence[str]) -> list[str]:
        expected, definitions = set(self.outcome.outputs), self.builder.inputs.definitions
        if not names:
            return list(orphans(self.root, "cards", expected))
        batches = [f"cards/{name}" for name in names if name in definitions and definitions[name].card.each]
        # Another definition may lie in a batch's folder, and only a whole run knows what that one makes.
        alone = [folder for folder in batches if not any(path.endswith(".toml") for path in self.root.walk(folder))]
        return [name for folder in alone for name in orphans(self.root, folder, expected)]

    def _raise_errors(self, whole: bool) -> None:
        errors = [kind.of(findings) for kind, findings in self.outcome.errors]
        store = self.builder.store
        named = {finding.path for error in errors for finding in error.findings}
        # A pin that no card uses yet is still a promise about that file.
        for path in sorted(store.pins.keys() - {*self.outcome.receipts} - named) if whole else ():
            try:
                store.verified(path)
            except EvidenceError as error:
                errors.append(error)
        if errors:
            worst: EvicardError = most_severe(errors)
            if not isinstance(worst, CheckFailed):
                raise worst
            self.report.add(worst.findings)

    def _fill_posts(self, mode: Mode, only: set[str] | None) -> None:
        cards = {summary.name: summary for summary in self.outcome.summaries}
        self.posts = list(
            filled_posts(self.root, self.settings, cards, self.report.notes, unbound=mode == "check", only=only)
        )
        for post in self.posts:
            self.report.add(post.filled.errors)
            self.report.add(self.builder.scanner.text(post.filled.content.decode(errors="replace"), post.path))


def build(
    root: Where = ".",
    cards: Sequence[str] = (),
    *,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Verifies, evaluates, draws and lints, then writes cards, evidence files and posts: all of them or none.

    `jobs` is the number of worker processes. 0 chooses by the size of the batch. So does None, but only where workers
    are forked, so that the calling script needs no `if __name__ == "__main__"`.
    """
    project = find_root(root)
    with nullcontext(None) if dry_run else writing(project) as stage:
        run = ProjectBuild(project, cards, "dry-run" if dry_run else "build", jobs, progress)
        if run.report.findings:
            return run.report
        posts = [post for post in run.posts if post.filled.content != post.stored]
        run.report.written, run.report.removed = run.outcome.changed + [post.path for post in posts], run.orphans
        if stage:
            _commit(stage, project, posts, run.orphans)
    return run.report


def _commit(stage: Stage, root: Root, posts: list[FilledPost], removed: list[str]) -> None:
    targets = {root.target(post.path): post for post in posts}
    for target, post in targets.items():
        stage.put(target, post.filled.content, durable=True)
    stage.commit(removed, expecting={target: post.stored for target, post in targets.items()})


def check(
    root: Where = ".", cards: Sequence[str] = (), *, jobs: int | None = None, progress: Progress | None = None
) -> Report:
    """Does the work of `build`, writing nothing and trusting no cache, and reports all that differs on disk."""
    return checked(ProjectBuild(find_root(root), cards, "check", jobs, progress), figures=not cards)


def checked(run: ProjectBuild, *, figures: bool = True) -> Report:
    report = run.report.add(run.outcome.findings)
    report.add(Finding("orphan", "no definition makes this file any more", name, None, REBUILD) for name in run.orphans)
    report.add(_in_posts(run))
    return report.add(_in_figures(run) if figures and run.settings.contract.figures else ())


def _in_posts(run: ProjectBuild) -> Iterator[Finding]:
    variants = {summary.name: summary.variants for summary in run.outcome.summaries}
    changed = set(run.outcome.changed)
    for post in run.posts:
        yield from (*post.filled.stale, *post.filled.unbound)
        for card, line in post.filled.figures:
            for name in (f"cards/{card}{variant}.svg" for variant in variants.get(card, ())):
                if name in changed and not run.root.exists(name):
                    yield Finding("stale", f"the figure's file {name} is missing", post.path, line, REBUILD)


def _in_figures(run: ProjectBuild) -> Iterator[Finding]:
    from evicard.commands.lint import lint_file

    contract, made = run.settings.contract, set(run.outcome.outputs)
    paths = [path for glob in contract.figures for path in named_files(run.root, glob, "figures", run.report.notes)]
    for path in dict.fromkeys(path for path in paths if path not in made):
        yield from lint_file(read_named(run.root, path, "figures"), path, contract, lambda: run.builder.fonts)
