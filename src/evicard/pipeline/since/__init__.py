"""`check --since`: what a reader would see changed since a git ref, and what was lost that had to stay."""

from collections.abc import Iterator

from evicard.base.outputs import CARDS, EVIDENCE_SUFFIX
from evicard.base.report import PublishedChange
from evicard.pipeline.changes import decoded_or_none, without_private
from evicard.pipeline.outputs import stored
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.repeats import without_changes_in_sentences
from evicard.pipeline.since.attempts import attempts_behind, compare_attempts
from evicard.pipeline.since.differences import card_changes, post_changes
from evicard.pipeline.since.editions import compare_editions
from evicard.pipeline.since.revision import Revision


def compare_with(ref: str, built: ProjectBuild) -> None:
    """Adds to the build's report. A build of some cards lists only those, but guards every attempt and edition.

    It is the stored files that are compared. `check` itself holds those to the receipts.
    """
    revision, report, attempts = Revision(built.root, ref), built.report, set[str]()
    # The cards of a batch share one definition, whose changes are listed once.
    of_cards = dict.fromkeys(_changed_cards(revision, built, attempts))
    sentences = list(post_changes(revision, built))
    report.changes += [*without_changes_in_sentences(of_cards, sentences, built.posts), *sentences]
    compare_attempts(revision, built.builder.store.pins, attempts, report)
    compare_editions(revision, report)


def _changed_cards(revision: Revision, built: ProjectBuild, attempts: set[str]) -> Iterator[PublishedChange]:
    """Adds to `attempts` the receipts that the earlier versions of those cards showed as attempts."""
    root, cards = built.root, built.names
    paths = {path for path in (*revision.files, *root.walk(CARDS)) if _is_evidence(path)}
    changed = [path for path in paths if not revision.holds(path, stored(root, path))]
    for path, content in revision.read(changed):
        old, new = decoded_or_none(content), decoded_or_none(stored(root, path))
        if old:
            attempts.update(attempts_behind(old))
            old = without_private(old, built.builder.scanner)
        name = path.removeprefix(f"{CARDS}/").removesuffix(EVIDENCE_SUFFIX)
        if not cards or name in cards or name.rpartition("/")[0] in cards:
            new = new and without_private(new, built.builder.scanner)
            yield from card_changes(name, old, new, built.builder.scanner)


def _is_evidence(path: str) -> bool:
    return path.startswith(f"{CARDS}/") and path.endswith(EVIDENCE_SUFFIX)
