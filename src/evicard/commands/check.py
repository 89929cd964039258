"""`check`: builds everything in memory, and accepts only stored files that are those same bytes."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import IO

from msgspec.structs import replace

from evicard.base.findings import REBUILD, Finding
from evicard.base.outputs import svg_path
from evicard.base.report import Report, as_notes
from evicard.pipeline.batch import Progress
from evicard.pipeline.current import outdated_findings
from evicard.pipeline.frozen import check_editions
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.outdated import outdated_captures
from evicard.pipeline.posts import named_files, read_named
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.repeats import without_repeats
from evicard.pipeline.site_checks import site_findings
from evicard.pipeline.unlisted import unlisted_posts
from evicard.receipts.ignored import ignored_receipts


def check(
    root: Where = ".",
    cards: Sequence[str] = (),
    *,
    since: str | None = None,
    rerun: bool = False,
    allow_outdated: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    echo: tuple[IO[bytes] | None, IO[bytes] | None] = (None, None),
    announce: Callable[[str, str], None] | None = None,
) -> Report:
    """Does the work of `build`, writing nothing and trusting no cache, and reports all that differs on disk.

    With `since`, a git ref, the report's `changes` list what a reader would see changed since then.
    `allow_outdated` makes each `outdated` finding a note.
    Only with `rerun` does it run anything: the command of each outdated capture, whose results it compares with the
    published ones. `echo` and `announce` are then as for `rerun`.
    """
    built = ProjectBuild(find_root(root), cards, "check", jobs, progress)
    if since is not None:
        from evicard.pipeline.since import compare_with

        compare_with(since, built)
    receipts = dict.fromkeys(built.result.receipts if cards else built.builder.store.pins)
    report = check_built(built, figures=not cards).add(ignored_receipts(built.root, receipts))
    if not cards and not built.result.errors:
        known = [*report.posts, *receipts]
        report.add(unlisted_posts(built.root, built.settings, known, set(built.result.outputs)))
    if rerun:
        from evicard.commands.trial import try_outdated

        return report.add(try_outdated(built, echo, announce))
    findings = check_runs(built, receipts if cards else None)
    return report.add(as_notes(findings) if allow_outdated else findings)


def check_runs(built: ProjectBuild, receipts: Container[str] | None = None) -> list[Finding]:
    """The `outdated` findings, of all captures or of those behind `receipts`. The report counts the other ones too."""
    outdated = outdated_captures(built.root, built.settings, built.builder.store)
    if receipts is not None:
        outdated = [one for one in outdated if any(file in receipts for file in one.receipts)]
    built.report.outdated = [one.capture.path for one in outdated]
    return list(outdated_findings(built, outdated))


def check_built(built: ProjectBuild, *, figures: bool = True) -> Report:
    """The report of a build in `check` mode. `figures` also lints the other SVGs that the contract names."""
    report = built.report.add(built.result.findings)
    report.posts = [post.path for post in built.posts]
    report.unsearched = [post.path for post in built.posts if not post.is_searched]
    # A build goes on, since the post may be yet to come. A check would pass with that post unread.
    for note in [note for note in report.notes if note.rule == "empty-glob"]:
        report.notes.remove(note)
        fix = "correct it (`*` stays in one folder, and `**` goes into those below), or take it out"
        report.add([replace(note, level="error", fix=fix)])
    for path in built.orphans:
        report.add([Finding("orphan", "no definition makes this file any more", path, None, REBUILD)])
    report.add(_check_posts(built))
    report.findings = without_repeats(report.findings, built.posts)
    if built.copies:
        report.add([*built.copies.staleness(), *built.copies.findings])
    if not built.result.errors:
        report.add(site_findings(built))
    frozen = {post.path: post.frozen for post in built.posts if post.frozen}
    report.add(check_editions(built.root, built.settings, None if built.result.errors else frozen))
    if figures and built.settings.contract.figures:
        report.add(_lint_figures(built))
    return report


def _check_posts(built: ProjectBuild) -> Iterator[Finding]:
    variants = {summary.name: summary.variants for summary in built.result.summaries}
    changed = set(built.result.changed)
    for post in built.posts:
        yield from post.filled.stale
        yield from post.filled.reread
        yield from post.filled.unbound
        for card, line in post.filled.figures:
            for variant in variants.get(card, ()):
                path = svg_path(card, variant)
                if path in changed and not built.root.exists(path):
                    yield Finding("stale", f"the figure's file {path} is missing", post.path, line, REBUILD)


def _lint_figures(built: ProjectBuild) -> Iterator[Finding]:
    from evicard.commands.lint import lint_file

    root, contract, cards = built.root, built.settings.contract, set(built.result.outputs)
    paths = [path for glob in contract.figures for path in named_files(root, glob, "figures", built.report.notes)]
    for path in dict.fromkeys(paths):
        if path not in cards:  # Those were linted as they were drawn.
            content = read_named(root, path, "figures")
            yield from lint_file(content, path, contract, lambda: built.builder.appearance.fonts)
