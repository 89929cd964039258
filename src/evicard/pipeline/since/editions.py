"""Whether each edition of a commit is still there. That one which is there is whole, plain `check` sees."""

from evicard.base.outputs import EDITIONS
from evicard.base.report import PublishedChange, Report
from evicard.editions.manifest import Edition, editions_in, is_manifest
from evicard.pipeline.outputs import stored
from evicard.pipeline.since.revision import Revision


def compare_editions(revision: Revision, report: Report) -> None:
    root = revision.root
    old, _ = editions_in({path: content or b"" for path, content in revision.read(filter(is_manifest, revision.files))})
    new, _ = editions_in({path: stored(root, path) or b"" for path in filter(is_manifest, root.walk(EDITIONS))})
    added = [edition for digest, edition in new.items() if digest not in old]
    for digest, edition in old.items():
        if digest not in new:
            # An edition's folder is named by its content, so one that was made again has another name.
            what = "rewritten" if any(_place(other) == _place(edition) for other in added) else "dropped"
            instead = "to change a frozen post's figures, run `evicard freeze POST --correct REASON`"
            report.add([revision.loss(f"{edition} was {what} since {revision.ref}", edition.folder, instead)])
    for edition in sorted(added, key=_place):
        text = f"corrected: {edition.manifest.reason}" if edition.manifest.reason else "frozen"
        report.changes.append(PublishedChange("edition", str(edition), None, text, edition.manifest.post))


def _place(edition: Edition) -> tuple[str, int]:
    return edition.manifest.post, edition.manifest.number
