"""A whole project through the pipeline, up to but not including any change on disk. `build` and `check` start here."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from evicard.base.files import Root
from evicard.base.findings import CheckFailed, EvidenceError, Finding, UsageError, did_you_mean
from evicard.base.outputs import CARDS, COPIES, DEFINITION_SUFFIX, card_name, definition_path
from evicard.base.patterns import lazy_pattern
from evicard.base.report import Report
from evicard.definitions.loading import SETTINGS_FILE
from evicard.pipeline.batch import BatchBuilder, Mode, Progress, build_all
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.evaluate import most_severe
from evicard.pipeline.inputs import load_inputs
from evicard.pipeline.jobs import Job, list_jobs
from evicard.pipeline.locate import Where, name_in
from evicard.pipeline.memo import load_memo, save_memo
from evicard.pipeline.outputs import orphans
from evicard.pipeline.posts import FilledPost, filled_posts

if TYPE_CHECKING:
    from evicard.pipeline.copies import Copies

_MAY_SHOW_A_CARD = lazy_pattern(rb"(?i)[.<]svg|\.png|\.json")


class ProjectBuild:
    """Builds the `cards`, or all of them, and fills the posts. `report.findings` is what would stop a build."""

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
        """`summaries` keeps a summary of each card even where no post needs one."""
        self.root = root
        self.names = names = [card_name(card) for card in ([cards] if isinstance(cards, str) else cards)]
        self.builder = CardBuilder(load_inputs(root, names), cached=mode != "check")
        self.settings = self.builder.inputs.settings
        self._jobs = wanted = list_jobs(self.builder.inputs, self.builder.store.tree, names)
        has_phrases = any(definition.card.phrase for definition in self.builder.inputs.definitions.values())
        summaries = summaries or has_phrases or bool(self.settings.posts)
        self._memo = None if mode == "check" else load_memo(self.builder, wanted, summaries=summaries)
        batch = BatchBuilder(self.builder, mode, summaries, self._memo)
        self.result = build_all(batch, wanted, jobs, progress)
        self.report = Report(list(self.builder.definition_findings()), cards=len(wanted))
        self.report.undrawn = self.count_undrawn(wanted)
        self._raise_errors(whole_project=not names)
        self.orphans: list[str] = []
        """The generated files that no definition makes any more."""
        self.posts: list[FilledPost] = []
        self.copies: Copies | None = None
        """None if no post names a picture or an evidence file, and none did."""
        if self.result.errors:
            self._note_claims_in_doubt()
            return
        self.orphans = self._find_orphans(names)
        self._fill_posts(mode, {*names, *(job.name for job in wanted)} if names else None)
        if any(_MAY_SHOW_A_CARD.search(post.filled.content) for post in self.posts) or root.exists(COPIES):
            self.copies = self.copies_for(self.posts)
        if not (wanted or self.orphans or self.posts or self.settings.contract.figures):
            verb = "check" if mode == "check" else "build"
            message = f"there is nothing to {verb}: {CARDS}/ holds no definition"
            raise UsageError("nothing", message, fix="draft one with `evicard new receipts/NAME.json`")

    def remember(self) -> None:
        """Leaves a memo for the next build. Call it once the cards are in place."""
        if self._memo:
            cards = None if self.names else (job.name for job in self._jobs)
            save_memo(self.builder.inputs, self._memo, dict(self.result.made), cards)

    def count_undrawn(self, jobs: Iterable[Job]) -> int:
        definitions = self.builder.inputs.definitions
        return sum(not definitions[job.definition].blocks for job in jobs)

    def post_named(self, start: Where, given: Where) -> FilledPost:
        """The post that a user names by a path from `start`."""
        posts = {post.path: post for post in self.posts}
        path = name_in(self.root, start, given, posts)
        if path in posts:
            return posts[path]
        if self.root.exists(path):
            raise UsageError("usage", "this file is not a post", path, fix=f"add it to `posts` in {SETTINGS_FILE}")
        raise UsageError("usage", "there is no such post", path, fix=did_you_mean(path, posts, "the posts"))

    def copies_for(self, posts: Sequence[FilledPost], new_edition: Mapping[str, bytes] | None = None) -> "Copies":
        from evicard.pipeline.copies import Copies
        from evicard.pipeline.copies.originals import Originals

        outputs, is_whole = self.result.outputs, not self.names
        up_to_date = set(outputs).difference(self.result.changed) if self._memo else ()
        originals = Originals(
            self.builder, self._jobs, outputs, is_whole=is_whole, new_edition=new_edition, up_to_date=up_to_date
        )
        return Copies(self.builder, originals, posts)

    def _find_orphans(self, names: Sequence[str]) -> list[str]:
        expected, definitions = set(self.result.outputs), self.builder.inputs.definitions
        if not names:
            return list(orphans(self.root, self.builder.inputs.in_cards, expected))
        found: list[str] = []
        for name in names:
            if name not in definitions or not definitions[name].card.each:
                continue
            in_folder = list(self.root.walk(f"{CARDS}/{name}"))
            # Another definition may lie in a batch's folder, and only a whole run knows what that one makes.
            if not any(path.endswith(DEFINITION_SUFFIX) for path in in_folder):
                found += orphans(self.root, in_folder, expected)
        return found

    def _raise_errors(self, whole_project: bool) -> None:
        """Raises what stopped any card, unless all of it is findings, which go into the report."""
        errors = [kind.of(findings) for kind, findings in self.result.errors]
        if whole_project:
            # A pin that no card uses yet is still a promise about that file.
            store = self.builder.store
            reported = {finding.path for error in errors for finding in error.findings}
            for path in sorted(store.pins.keys() - set(self.result.receipts) - reported):
                try:
                    store.verified(path)
                except EvidenceError as error:
                    errors.append(error)
        if not errors:
            return
        worst = most_severe(errors)
        if not isinstance(worst, CheckFailed):
            raise worst
        self.report.add(worst.findings)

    def _note_claims_in_doubt(self) -> None:
        paths = {finding.path for finding in self.report.findings if finding.rule == "require"}
        if paths and self.settings.posts:
            from evicard.pipeline.unsupported import claims_in_doubt

            failed = [job.name for job in self._jobs if definition_path(job.definition) in paths]
            with suppress(UsageError):  # A post that cannot be read is reported once the cards build.
                self.report.add(claims_in_doubt(self.builder, failed, self.result.summaries))

    def _fill_posts(self, mode: Mode, only: set[str] | None) -> None:
        cards = {summary.name: summary for summary in self.result.summaries}
        notes: list[Finding] = []
        self.posts = list(filled_posts(self.root, self.settings, cards, notes, unbound=mode == "check", only=only))
        self.report.add(notes)
        for post in self.posts:
            self.report.add(post.filled.errors)
            self.report.add(self.builder.scanner.text(post.filled.content.decode(errors="replace"), post.path))
