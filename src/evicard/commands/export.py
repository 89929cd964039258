"""`export`: what may be published, and nothing else, once `check` has passed.

No card is copied from `cards/`, where it could change after the check: each is made again from the checked inputs,
unless the last export to the folder made it from the same inputs and its hash is unchanged.
The files of an edition cannot be made again, and are hashed as they are read.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from pathlib import Path

from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.findings import CheckFailed, EvidenceError, Finding, UsageError
from evicard.base.outputs import (
    SOURCE_FOLDERS,
    SVG_SUFFIX,
    cards_with_file,
    evidence_path,
    png_path,
    svg_path,
)
from evicard.base.report import Report
from evicard.base.user_cache import fingerprint
from evicard.commands.check import check_built, check_runs
from evicard.commands.export_selection import select
from evicard.commands.page_variants import PageVariants
from evicard.definitions.loading import SETTINGS_FILE
from evicard.editions.archive import Archive, read_frozen
from evicard.editions.manifest import MANIFEST
from evicard.pipeline.batch import Progress
from evicard.pipeline.card import BuiltCard
from evicard.pipeline.jobs import list_jobs
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.memo import FEWEST_CARDS
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.published_receipts import PublishedReceipts
from evicard.pipeline.workers import worker_count, workers
from evicard.posts import strip
from evicard.posts.formats import Format, format_of
from evicard.posts.scanner import scan
from evicard.receipts.globs import Tree
from evicard.receipts.pins import LOCK_FILE
from evicard.site.editions import publishable
from evicard.site.export import raster
from evicard.site.export.folder import Folder, open_folder
from evicard.site.export.post_links import rewrite_links, with_pngs
from evicard.site.links import Links
from evicard.site.page import Cards, PageCard, Site
from evicard.site.page.drawings import ExportedDrawings
from evicard.site.page.posts import Wording

_PNG_COST = 25
"""How many cards count as much work as one PNG, when workers are chosen."""
_FILES_PER_CHUNK = 48
"""How many files are gathered before they are written, so that the workers get enough PNGs at a time."""

Rasterise = Callable[[Sequence[bytes]], Iterable[bytes]]


def export(
    directory: Where,
    root: Where = ".",
    *,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    png: bool = True,
    plain: bool = False,
    posts: Where | Sequence[Where] = (),
    receipts: bool = False,
) -> Report:
    """Writes cards, PNGs, evidence files, posts and one HTML page to `directory`: all of them or none.

    A relative `directory` starts at `root`. Nothing is written if `check` has findings. `jobs` is as for `build`.

    `plain` writes posts with no HTML, which show the PNGs. `posts` limits the export to those posts and what they cite.
    `receipts` also publishes the receipts of the exported cards, unless one holds a private value.
    """
    if plain and not png:
        raise UsageError("usage", "a plain post shows the PNGs, so they cannot be left out", fix="choose one option")
    project, label = find_root(root), Path(directory).as_posix()
    path = Path(os.path.realpath(Path(root) / directory))
    _refuse_source_folder(project, path, label)
    run = ProjectBuild(project, (), "check", jobs, progress, summaries=True)
    report = check_built(run).add(check_runs(run))
    if run.result.errors:
        return report
    named = [posts] if isinstance(posts, str | os.PathLike) else posts
    chosen = list({post.path: post for post in (run.post_named(root, given) for given in named)}.values())
    if chosen:
        # A draft elsewhere in the project is no reason to hold a post back.
        others = {post.path for post in run.posts} - {post.path for post in chosen}
        report.findings = [finding for finding in report.findings if finding.path not in others]
    if not report.ok:
        return report
    exporter = _Exporter(run, chosen, png=png, plain=plain, receipts=receipts)
    report.cards, report.undrawn = len(exporter.jobs), run.count_undrawn(exporter.jobs.values())
    if not report.add(exporter.findings).ok:
        return report
    if path.is_relative_to(project.path):
        _refuse_feedback(run, project.name_of(path), [*exporter.published, *exporter.pictures], label)
    with open_folder(path, label, dry_run=dry_run) as folder:
        exporter.put_receipts(folder)
        # Processes, because resvg holds the interpreter's lock while it draws.
        count = 1 if dry_run else worker_count(_PNG_COST * exporter.png_count, jobs)
        with workers(count) if count > 1 else nullcontext(map) as map_each:
            rasterise = None if dry_run else partial(map_each, raster.png_of)
            report.add(exporter.put_editions(folder, rasterise))
            report.add(exporter.put_cards_and_page(folder, rasterise, progress))
        report.add(exporter.put_posts(folder))
        report.written, report.removed = folder.commit()
    return report


def _cannot_export(label: str, why: str) -> UsageError:
    return UsageError("usage", f"cannot export here: {why}", label, fix="choose a folder of its own, such as dist")


def _refuse_source_folder(project: Root, path: Path, label: str) -> None:
    if os.path.lexists(path) and not path.is_dir():
        raise _cannot_export(label, "it is not a folder")
    if project.path.is_relative_to(path) or any((path / name).exists() for name in (SETTINGS_FILE, LOCK_FILE)):
        raise _cannot_export(label, "the folder holds a project, with its receipts")
    # Letter case is ignored, as some file systems ignore it.
    for name in SOURCE_FOLDERS:
        if Path(str(path).casefold()).is_relative_to(os.path.realpath(project.path / name).casefold()):
            raise _cannot_export(label, f"it is part of the project's {name}/")


def _refuse_feedback(run: ProjectBuild, folder: str, names: Iterable[str], label: str) -> None:
    """Refuses a folder of the project that holds a receipt, or from which a later build would read exported files."""
    if receipt := next((path for path in run.builder.store.pins if path.startswith(folder + "/")), None):
        raise _cannot_export(label, f"the folder holds the receipt {receipt}")
    exported = Tree(None, [f"{folder}/{name}" for name in names])
    patterns = [post.path for post in run.settings.listed_posts()]
    for definition in run.builder.inputs.definitions.values():
        patterns += [spec if isinstance(spec, str) else spec.path for spec in definition.card.receipts.values()]
        patterns += filter(None, [definition.card.each])
    for pattern in dict.fromkeys(patterns):
        if found := exported.match(project_name(pattern)):
            raise _cannot_export(label, f"the project would read {next(iter(found))} as a source, through '{pattern}'")


class _Exporter:
    """Makes the files of an export from a run that has passed `check`."""

    def __init__(
        self, run: ProjectBuild, chosen: Sequence[FilledPost], *, png: bool, plain: bool, receipts: bool
    ) -> None:
        self._run, self._builder, self._plain = run, run.builder, plain
        jobs = {job.name: job for job in list_jobs(run.builder.inputs, run.builder.store.tree)}
        self._digests = {summary.name: summary.digest for summary in run.result.summaries}
        if jobs.keys() != self._digests.keys():
            raise _receipts_changed()
        archive = Archive(run.root)
        self._selection = selection = select(run, archive, chosen)
        self.jobs = {name: job for name, job in jobs.items() if name in selection.cards}
        self._frozen_files, of_editions = publishable(archive, self._builder.scanner, selection.editions)
        summaries = [summary for summary in run.result.summaries if summary.name in selection.cards]
        card_files = [evidence_path(summary.name) for summary in summaries] + list(self._frozen_files)
        card_files += [svg_path(summary.name, variant) for summary in summaries for variant in summary.variants]
        drawings = [name for name in card_files if name.endswith(SVG_SUFFIX)]
        pngs = set(map(png_path, drawings)) if png else set()
        self.png_count = len(pngs)
        self._receipts = PublishedReceipts(self._builder, selection.editions)
        self._receipt_paths = self._receipts_of_cards() if receipts else []
        self.published = {*card_files, *pngs, *self._receipt_paths, *(post.path for post in selection.posts)}
        """The names of the cards' files, of the posts, and of any receipts. The page learns them from `Links`."""
        self._links = Links(run.root, self.published, self._builder.store.pins, self._builder.scanner, run.settings)
        # A card is drawn for its own files, and is wanted again for its entry on the page just afterwards.
        self._draw = lru_cache(maxsize=256)(self._draw_anew)

        documents = {post.path: scan(strip(post.filled.content, post.path), post.path) for post in selection.posts}
        self.pictures, self.findings = self._links.pictures_of(documents)
        self.findings += of_editions
        self.findings += [one for path in self._receipt_paths for one in self._receipts.private_values(path)]
        self._posts: dict[str, bytes] = {}
        for path, document in documents.items():
            self._posts[path], notes = rewrite_links(path, document, self._links)
            self.findings += notes

    def _receipts_of_cards(self) -> list[str]:
        """A pinned file that no exported card reads stays out, and so do the receipts of an edition that does."""
        cards = map(self._builder.evaluate, self.jobs.values())
        paths = {subject.name for card in cards for subject in card.statement.subject}
        for edition in self._selection.editions:
            if edition.path(MANIFEST) in self._frozen_files:
                paths.update(self._receipts.of_edition(edition))
        return sorted(paths, key=natural_sort_key)

    def put_receipts(self, folder: Folder) -> None:
        for path in self._receipt_paths:
            folder.put(path, self._receipts.content(path))

    def put_posts(self, folder: Folder) -> list[Finding]:
        """Comes after the cards, when it is known which of them have a PNG."""
        notes: list[Finding] = []
        for name, content in (self._posts | self.pictures).items():
            if self._plain and name in self._posts:
                content = self._plain_post(name, content, notes)
            folder.put(name, content, authored=True)
        return notes

    def _plain_post(self, path: str, content: bytes, notes: list[Finding]) -> bytes:
        from evicard.site.export.plain import without_html

        if format_of(path) is not Format.MARKDOWN:
            notes.append(Finding("plain", "only Markdown is made plain, so this post is as it was", path, level="note"))
            return content
        content, lost = without_html(path, content)
        notes += lost
        by_hand = self._run.copies.by_hand[path] if self._run.copies else []
        return with_pngs(path, scan(content, path), self._links, {one.path: one.original for one in by_hand})

    def put_editions(self, folder: Folder, rasterise: Rasterise | None) -> list[Finding]:
        """Their cards, evidence files and manifests, and none of their receipts."""
        names, notes = list(self._frozen_files), []
        for start in range(0, len(names), _FILES_PER_CHUNK):
            chunk = names[start : start + _FILES_PER_CHUNK]
            try:
                files = {name: read_frozen(self._run.root, name, self._frozen_files[name]) for name in chunk}
            except CheckFailed as error:  # It changed after it was checked.
                raise EvidenceError.of(error.findings) from None
            notes += self._drop_oversized_pngs(files)
            self._put_card_files(folder, files, rasterise)
        return notes

    def put_cards_and_page(
        self, folder: Folder, rasterise: Rasterise | None, progress: Progress | None
    ) -> list[Finding]:
        """Returns a note for each PNG that is left out. A dry run has no `rasterise`.

        It goes through the cards in the page's order, so that each is drawn once and few are in memory at a time.
        """
        posts = {post.path: post.stored for post in self._selection.posts}
        frozen = {post.path: post.frozen for post in self._selection.posts if post.frozen}
        wording = {post.path: Wording(post.filled.phrases, post.literals) for post in self._run.posts}
        cards = Cards.of(self.jobs, self._evaluate, self._draw)
        drawings = ExportedDrawings(folder.put, PageVariants(self._builder, self.jobs).draw)
        site = Site(
            cards, posts, self._links, self._run.settings, None, frozen, wording.__getitem__, drawings, self._digest_of
        )
        notes: list[Finding] = []
        chunk: dict[str, bytes] = {}
        done = 0
        key = self._memo_key() if len(self.jobs) >= FEWEST_CARDS else None
        recalled = folder.recall(key) if key else {}
        for name, site_file in site.files.items():
            done += len(site_file.cards)
            if name in recalled and site.skip(name, recalled[name]):
                continue
            for card in site_file.cards:
                files = self._draw(card).files
                notes += self._drop_oversized_pngs(files)
                chunk.update(files)
            folder.put(name, site_file.render())
            if len(chunk) >= _FILES_PER_CHUNK or done == len(self.jobs):
                self._put_card_files(folder, chunk, rasterise)
                chunk = {}
                if progress:
                    progress(done, len(self.jobs))
        folder.put_when_made(())
        if key and not notes:  # A note would be lost with the card that is passed over.
            folder.remember(key)
        return notes

    def _memo_key(self) -> bytes:
        """Covers all that the cards' files and their entries on the page are made from."""
        inputs = self._builder.inputs
        project = [inputs.settings, inputs.templates, inputs.pins, [one.source for one in inputs.definitions.values()]]
        posts = [self._posts, [post.stored for post in self._selection.posts]]
        return fingerprint([project, posts, self._digests, self._frozen_files, sorted(self.published)])

    def _digest_of(self, name: str) -> str | None:
        """The digest that changes with a receipt, or with any file of a card."""
        if pin := self._builder.store.pins.get(name):
            return pin.sha256
        cards = cards_with_file(name.removesuffix(".png") + SVG_SUFFIX if name.endswith(".png") else name)
        return next((self._digests[card] for card in cards if card in self._digests), None)

    def _drawings_with_png(self, files: Iterable[str]) -> list[str]:
        return [name for name in files if name.endswith(SVG_SUFFIX) and png_path(name) in self.published]

    def _drop_oversized_pngs(self, files: Mapping[str, bytes]) -> list[Finding]:
        """Takes the PNGs that are too large to draw out of `published`, and returns a note for each."""
        oversized = [name for name in self._drawings_with_png(files) if not raster.fits(files[name])]
        self.published.difference_update(map(png_path, oversized))
        message = f"the card gets no PNG, which would have more than {raster.MOST_PIXELS:,} pixels"
        return [Finding("limit", message, name, None, "split the card", level="note") for name in oversized]

    def _put_card_files(self, folder: Folder, files: Mapping[str, bytes], rasterise: Rasterise | None) -> None:
        for name, content in files.items():
            folder.put(name, content)
        drawings = [name for name in self._drawings_with_png(files) if not folder.keep_derived(png_path(name), name)]
        if rasterise is None:
            for name in drawings:
                folder.plan(png_path(name))
            return
        pngs = rasterise([files[name] for name in drawings])
        folder.put_when_made(zip(map(png_path, drawings), pngs, strict=True))

    def _evaluate(self, name: str) -> PageCard:
        return self._as_checked(self._builder.evaluate(self.jobs[name]))

    def _draw_anew(self, name: str) -> PageCard:
        return self._as_checked(self._builder.build(self.jobs[name]))

    def _as_checked(self, made: BuiltCard) -> PageCard:
        """Returns the card for the page. Raises if its evidence is not what `check` saw."""
        if made.digest != self._digests[made.card.name]:
            raise _receipts_changed()
        return PageCard(made.summary(), made.statement, made.files)


def _receipts_changed() -> EvidenceError:
    return EvidenceError("pin-mismatch", "the receipts changed after they were checked", fix="run the export again")
