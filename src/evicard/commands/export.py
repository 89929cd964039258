"""`export`: what may be published, and nothing else, once `check` has passed.

No card is copied from disk, where it could change after the check: each is made again from the checked inputs.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from evicard.base.files import Root, project_name
from evicard.base.findings import EvidenceError, Finding, UsageError
from evicard.base.report import Report
from evicard.commands.check import checked
from evicard.definitions.loading import SETTINGS_FILE
from evicard.pipeline.batch import Progress
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.jobs import list_jobs
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.workers import worker_count, workers
from evicard.posts import strip
from evicard.receipts.globs import Tree
from evicard.receipts.pins import LOCK_FILE
from evicard.site.export import raster
from evicard.site.export.folder import Folder, opened
from evicard.site.export.post_links import relinked
from evicard.site.links import Links
from evicard.site.page import INDEX, Cards, PageCard, Site

_SOURCES = ("cards", "receipts", "templates", ".git")
_CARDS_A_PNG = 25
"""How many cards count as much work as one PNG, when workers are chosen."""
_AT_ONCE = 128
"""Files that wait in memory, so that the workers get enough PNGs at a time."""

Rasterise = Callable[[Sequence[bytes]], Iterable[bytes]]


def export(
    directory: Where,
    root: Where = ".",
    *,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    png: bool = True,
) -> Report:
    """Writes cards, PNGs, evidence files, posts and one HTML page to `directory`: all of them or none.

    A relative `directory` starts at `root`. Nothing is written if `check` has findings. `jobs` is as for `build`.
    """
    project, label = find_root(root), Path(directory).as_posix()
    path = Path(os.path.realpath(Path(root) / directory))
    _refuse_sources(project, path, label)
    run = ProjectBuild(project, (), "check", jobs, progress, summaries=True)
    if not (report := checked(run)).ok:
        return report
    work = _Export(run, png)
    if not report.ok:
        return report
    if path.is_relative_to(project.path):
        _refuse_inputs(run, project.name_of(path), [*work.published, *work.links.pictures], label)
    with opened(path, label, dry_run=dry_run) as folder:
        work.put_posts(folder)
        # Processes, because resvg holds the interpreter's lock while it draws.
        count = 1 if dry_run else worker_count(_CARDS_A_PNG * work.pngs, jobs)
        with workers(count) if count > 1 else nullcontext(map) as each:
            work.put_cards(folder, None if dry_run else partial(each, raster.png_of), progress)
        report.written, report.removed = folder.commit()
    return report


def _refused(label: str, why: str) -> UsageError:
    return UsageError("usage", f"cannot export here: {why}", label, fix="choose a folder of its own, such as dist")


def _refuse_sources(project: Root, path: Path, label: str) -> None:
    if os.path.lexists(path) and not path.is_dir():
        raise _refused(label, "it is not a folder")
    if project.path.is_relative_to(path) or any((path / name).exists() for name in (SETTINGS_FILE, LOCK_FILE)):
        raise _refused(label, "the folder holds a project, with its receipts")
    for name in _SOURCES:
        if Path(str(path).casefold()).is_relative_to(os.path.realpath(project.path / name).casefold()):
            raise _refused(label, f"it is part of the project's {name}/")


def _refuse_inputs(run: ProjectBuild, folder: str, names: Iterable[str], label: str) -> None:
    """For a folder in the project: it holds no receipt, and what goes into it is not read as a source next time."""
    if receipt := next((path for path in run.builder.store.pins if path.startswith(folder + "/")), None):
        raise _refused(label, f"the folder holds the receipt {receipt}")
    exported = Tree(None, [f"{folder}/{name}" for name in names])
    patterns = [post if isinstance(post, str) else post.path for post in run.settings.posts]
    for definition in run.builder.inputs.definitions.values():
        patterns += [spec if isinstance(spec, str) else spec.path for spec in definition.card.receipts.values()]
        patterns += filter(None, [definition.card.each])
    for pattern in dict.fromkeys(patterns):
        if found := exported.match(project_name(pattern)):
            raise _refused(label, f"the project would read {next(iter(found))} as a source, through '{pattern}'")


class _Export:
    def __init__(self, run: ProjectBuild, png: bool) -> None:
        """Adds to the run's report what it finds in the posts' links and pictures."""
        self._run, self._maker = run, run.builder
        self._jobs = {job.name: job for job in list_jobs(run.builder.inputs, run.builder.store.tree)}
        self._digests = {summary.name: summary.digest for summary in run.outcome.summaries}
        if self._jobs.keys() != self._digests.keys():
            raise _changed()
        pngs = {_png_of(name) for name in run.outcome.outputs if png and name.endswith(".svg")}
        self.pngs = len(pngs)
        self.published = {*run.outcome.outputs, *pngs, *(post.path for post in run.posts)}
        self.links = Links(run.root, self.published, run.builder.store.pins, run.builder.scanner, run.settings.base_url)
        self._done: set[str] = set()
        self._waiting: dict[str, bytes] = {}
        self._posts: dict[str, bytes] = {}
        for post in run.posts:
            self._posts[post.path], notes = relinked(post.path, strip(post.filled.content), self.links)
            run.report.add(notes)
        run.report.add(self.links.findings)

    def put_posts(self, folder: Folder) -> None:
        for name, content in (self._posts | self.links.pictures).items():
            folder.put(name, content, authored=True)

    def put_cards(self, folder: Folder, rasterise: Rasterise | None, progress: Progress | None) -> None:
        """The page shows every card, so a card's files are written from the drawing that the page asks for."""
        posts = {post.path: post.stored for post in self._run.posts}
        site = Site(Cards.of(self._jobs, self._stated, self._drawn), posts, self.links)
        for name, content in ({INDEX: site.index} | site.scripts).items():
            folder.put(name, content())
            if len(self._waiting) >= _AT_ONCE or len(self._done) == len(self._jobs):
                self._put_waiting(folder, rasterise)
                if progress:
                    progress(len(self._done), len(self._jobs))

    def _put_waiting(self, folder: Folder, rasterise: Rasterise | None) -> None:
        files, self._waiting = self._waiting, {}
        for name, content in files.items():
            folder.put(name, content)
        drawings = [name for name in files if _png_of(name) in self.published]
        if rasterise is None:
            for name in drawings:
                folder.foresee(_png_of(name), name)
            return
        for name, content in zip(drawings, rasterise([files[name] for name in drawings]), strict=True):
            folder.put(_png_of(name), content)

    def _stated(self, name: str) -> PageCard:
        return self._as_checked(self._maker.state(self._jobs[name]))

    def _drawn(self, name: str) -> PageCard:
        built = self._as_checked(self._maker.make(self._jobs[name]))
        if name not in self._done:
            self._done.add(name)
            self._waiting |= built.files
            for path, content in built.files.items():
                if _png_of(path) in self.published and not raster.fits(content):
                    self.published.remove(_png_of(path))
                    message = f"the card gets no PNG, which would have more than {raster.MOST_PIXELS:,} pixels"
                    self._run.report.add([Finding("limit", message, path, None, "split the card", level="note")])
        return built

    def _as_checked(self, made: BuiltCard) -> PageCard:
        if made.digest != self._digests[made.card.name]:
            raise _changed()
        return PageCard(made.summary(), made.statement, made.files)


def _changed() -> EvidenceError:
    return EvidenceError("pin-mismatch", "the receipts changed after they were checked", fix="run the export again")


def _png_of(drawing: str) -> str:
    return drawing.removesuffix(".svg") + ".png"
