"""`build`: writes cards, evidence files and posts, all of them or none."""

from collections.abc import Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from evicard.base.files import Root
from evicard.base.report import Report, as_notes
from evicard.base.writing import Stage, writing
from evicard.pipeline.batch import Progress
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.repeats import without_repeats


def build(
    root: Where = ".",
    cards: Sequence[str] = (),
    *,
    accept: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Verifies, evaluates, draws and lints, then writes cards, evidence files and posts: all of them or none.

    It stops with `reread` findings where a new value may make a post's words false. `accept` makes them notes.

    `jobs` is the number of worker processes. 0 chooses by the size of the batch. So does None, but only where workers
    are forked, so that the calling script needs no `if __name__ == "__main__"`.
    """
    project = find_root(root)
    with nullcontext(None) if dry_run else writing(project) as stage:
        built = ProjectBuild(project, cards, "dry-run" if dry_run else "build", jobs, progress)
        report = built.report
        reread = [finding for post in built.posts for finding in post.filled.reread]
        report.add(as_notes(replace(finding, fix=None) for finding in reread) if accept else reread)
        if report.findings:
            return report
        changed_posts = [post for post in built.posts if post.filled.content != post.stored]
        copied = built.copies.changed if built.copies else []
        report.written = built.result.changed + copied + [post.path for post in changed_posts]
        report.add(without_repeats(built.result.replaced.notes(), changed_posts))
        report.add(note for post in changed_posts for note in post.filled.replaced)
        report.removed = built.orphans + (built.copies.removed if built.copies else [])
        if stage:
            if built.copies:
                built.copies.write(stage, copied)
            _commit(stage, project, changed_posts, report.removed)
            built.remember()
    return report


def _commit(stage: Stage, root: Root, posts: list[FilledPost], removed: list[str]) -> None:
    """The cards are in the stage already. A post that is a link is written where the link leads."""
    targets = {root.target(post.path): post for post in posts}
    for target, post in targets.items():
        stage.put(target, post.filled.content, durable=True)
    # A phrase's old figure is known only while the old evidence is stored, so a build that is killed leaves that.
    stage.commit(removed, first=list(targets), expecting={target: post.stored for target, post in targets.items()})
