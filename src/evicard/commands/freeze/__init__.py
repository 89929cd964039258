"""`freeze`: makes an edition of a post, or the next one with a notice of correction. All is written, or nothing."""

from collections.abc import Iterator
from contextlib import nullcontext
from datetime import UTC, datetime

from msgspec.structs import replace

from evicard.base.findings import CheckFailed, Finding, UsageError
from evicard.base.outputs import COPIES, edition_of
from evicard.base.report import Report
from evicard.base.writing import writing
from evicard.commands.check import check_built
from evicard.commands.freeze.draft import Draft, NewEdition
from evicard.editions.archive import Archive
from evicard.editions.frozen import FROZEN
from evicard.editions.git_files import ignored_folder
from evicard.pipeline.batch import Progress
from evicard.pipeline.copies import Copies
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.receipts.store import shell_word


def freeze(
    post: Where,
    root: Where = ".",
    *,
    correct: str | None = None,
    accept: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Keeps the cards and receipts that `post` cites as an edition, and points the post there.

    `correct` is the reason for a correction: the next edition is made from today's receipts, and the post gets a dated
    notice. Nothing is written if `check` has findings about the post or its cards. `accept` and `jobs` are as for
    `build`.
    """
    if correct is not None and not correct.strip():
        raise UsageError("usage", "a correction needs a reason", fix="tell the post's readers what was wrong")
    project = find_root(root)
    with nullcontext(None) if dry_run else writing(project) as stage:
        built = ProjectBuild(project, (), "check", jobs, progress, summaries=True)
        if built.result.errors:
            return built.report
        chosen = built.post_named(root, post)
        _refuse_wrong_step(chosen, correct)
        draft = Draft(built, chosen, datetime.now(UTC).date().isoformat(), correct, accept=accept)
        report = Report(cards=len(draft.cards)).add(_relevant(check_built(built, figures=False), built, chosen, draft))
        report.undrawn = sum(not card.variants for card in built.result.summaries if card.name in draft.cards)
        if not report.ok:
            return report
        try:
            made = draft.finish()
        except CheckFailed as error:
            return report.add(error.findings)
        if not report.add([*made.notes, *ignored_folder(project, made.edition)]).ok:
            return report
        copies = _copies_after(built, chosen, made)
        copied = [path for path in copies.changed if path == COPIES or edition_of(copies.wanted[path])]
        report.written, report.removed = [*made.edition.files(), *copied, chosen.path], copies.removed
        if stage:
            for name, content in made.files.items():
                stage.put(name, content, durable=True)
            copies.write(stage, copied)
            # The post goes last, so that it never names an edition that is not there.
            target = project.target(chosen.path)
            stage.put(target, made.post, durable=True)
            stage.commit(copies.removed, last=[target], expecting={target: chosen.stored})
    return report


def _copies_after(built: ProjectBuild, chosen: FilledPost, made: NewEdition) -> Copies:
    frozen = replace(chosen, filled=replace(chosen.filled, content=made.post))
    public = {path: made.files[path] for path in made.edition.public_files()}
    return built.copies_for([frozen if post is chosen else post for post in built.posts], public)


def _refuse_wrong_step(post: FilledPost, reason: str | None) -> None:
    command = f"evicard freeze {shell_word(post.path)}"
    if post.frozen is None and reason is not None:
        fix = f"`evicard build` updates it, and `{command}` freezes it"
        raise UsageError("usage", "the post is not frozen, so there is no edition to correct", post.path, fix=fix)
    if post.frozen and post.frozen.edition and reason is None:
        message = f"the post is frozen already, as {post.frozen.edition.folder}"
        raise UsageError("usage", message, post.path, fix=f"to change its figures, run `{command} --correct REASON`")


def _relevant(checked: Report, built: ProjectBuild, post: FilledPost, draft: Draft) -> Iterator[Finding]:
    """The findings of `check`, less those about other posts, cards and editions, and those that correcting settles."""
    other_posts = [other for other in built.posts if other is not post]
    others = {other.path for other in other_posts}
    others |= {*built.orphans, *(path for path, card in draft.card_of_file.items() if card not in draft.cards)}
    if built.copies:
        own = {shown.path for shown in built.copies.shown[post.path]}
        others |= {COPIES, *built.copies.removed, *built.copies.wanted} - own
    archive = Archive(built.root)
    held = [other.frozen.edition for other in other_posts if other.frozen]
    # An edition that no post is held to may be this post's, under its earlier name, and so it is not among these.
    other_editions = {
        digest
        for digest, edition in archive.editions.items()
        if [edition, *archive.corrections_of(edition)][-1] in held
    }
    for finding in checked.findings:
        path = finding.path or ""
        if finding.rule != FROZEN and path not in others and edition_of(path) not in other_editions:
            yield finding
