"""`new`: drafts a card definition to suit what a receipt holds. A draft types no number, and builds as it is."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import PurePosixPath

from evicard.base.files import Root, project_name
from evicard.base.findings import EvidenceError, Finding, UsageError
from evicard.base.outputs import CARDS, definition_path
from evicard.base.report import Report
from evicard.base.writing import writing
from evicard.commands.build import build as build_cards
from evicard.commands.new import lineage, plain, reports
from evicard.commands.new.benchmarks import runs as benchmark_runs
from evicard.commands.new.draft import Draft, Entry, hole
from evicard.commands.new.folders import find_attempts, likeliest_attempts, result_files
from evicard.commands.new.request import Choices, Given, shared_stem
from evicard.commands.new.results import files
from evicard.commands.new.rules import DraftRules
from evicard.commands.pin import case_clashes, pin_of, private_notes, stage_pins
from evicard.evidence.wording import find_wording
from evicard.pipeline.inputs import load_fonts, load_words
from evicard.pipeline.locate import Where, find_root, name_in
from evicard.privacy import Scanner
from evicard.receipts.formats import format_of
from evicard.receipts.formats.options import NO_OPTIONS, TableOptions, table_options
from evicard.receipts.ignored import ignored_receipts
from evicard.receipts.pins import LOCK_FILE, read_pins
from evicard.receipts.receipt import Receipt
from evicard.receipts.store import Store, lfs_pointer
from evicard.reports.gathering import parse_undeclared
from evicard.typeset.shaping import Fonts
from evicard.values.model import Value

_COMPARISONS = (
    (benchmark_runs.groups, benchmark_runs.fill_draft),
    (files.groups, files.fill_draft),
)
"""What may make one card of several files: a function that proposes groups, and one that drafts or declines each."""
_VAGUE_NAMES = ("raw", "data", "out", "output", "result", "results", "metrics", "log")
"""File names that say less of a result than their folder's name does."""


def new(
    root: Where,
    receipts: Sequence[Where],
    *,
    value: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    separate: bool = False,
    header: bool | None = None,
    total: str | Sequence[str] | None = None,
    build: bool = False,
    dry_run: bool = False,
) -> Report:
    """Writes `cards/<stem>.toml` for each file or folder, and pins what is new. Nothing is replaced.

    Files that hold results of one kind share a card that compares them, unless they are to be `separate`.
    A folder of attempts gives a lineage, and any other folder stands for its files.
    `value` names the fields that were measured, and `by` those that name the results. `header` and `total`
    settle how a table is read, as they do in `[receipts]`.
    With `build`, the new cards are then built. A dry run builds nothing.
    """
    receipts = [receipts] if isinstance(receipts, str | os.PathLike) else receipts
    if not receipts:
        raise UsageError("usage", "name a receipt or a folder of them", fix="as in `evicard new receipts/tests.json`")
    project = find_root(root)
    with nullcontext(None) if dry_run else writing(project) as stage:
        drafter = _Drafter(project, Choices.of(value, by), table_options(header, total, None))
        names = list(dict.fromkeys(name_in(project, root, path, drafter.store.pins) for path in receipts))
        drafts = _drafts(drafter, names, separate)
        if clashes := list(case_clashes(drafter.report.pinned, drafter.store.pins)):
            raise EvidenceError.of(clashes)
        drafter.report.written = list(drafts)
        if stage:
            for path, text in drafts.items():
                stage.put(path, text.encode(), durable=True)
            if drafter.report.pinned:
                stage_pins(stage, drafter.store.pins)
            stage.commit()
    report = drafter.report.add(ignored_receipts(project, drafter.report.pinned))
    if build and not dry_run:
        built = build_cards(project.path, [PurePosixPath(path).stem for path in drafts])
        report.add([*built.findings, *built.notes])
        report.cards, report.removed = built.cards, built.removed
        report.written += built.written
    return report


def _drafts(drafter: "_Drafter", names: list[str], separate: bool) -> dict[str, str]:
    """The text of each definition, under its path."""
    project = drafter.store.root
    for name in names:
        if not name or name == LOCK_FILE or not name.isprintable():
            raise UsageError("usage", "this is not a receipt or a folder of them", ascii(name or "."))
    names = list(dict.fromkeys(each for name in names for each in drafter.expand(name)))
    compared = [] if separate else list(drafter.compare(names))
    alone = [name for name in names if not any(name in group for group, _ in compared)]
    stems = [(group, shared_stem(group)) for group, _ in compared] + [([name], _stem(project, name)) for name in alone]
    paths = _destinations(project, stems)
    drafts = [draft for _, draft in compared] + [drafter.draft(name) for name in alone]
    return {path: draft.toml() for path, draft in zip(paths, drafts, strict=True)}


def _destinations(project: Root, stems: list[tuple[list[str], str]]) -> list[str]:
    """The path of the draft for each group of receipts. Raises if a path is taken, in any letter case."""
    taken = {f"{CARDS}/{leaf}".casefold() for leaf in project.entries(CARDS)}
    uses = Counter(stem.casefold() for _, stem in stems)
    paths = []
    for names, stem in stems:
        if uses[stem.casefold()] > 1:  # As for `results.csv` beside `results.json`.
            stem = re.sub(r"[/.]+", "-", names[0].removeprefix("receipts/")).strip("-")
        path = definition_path(stem)
        if path.casefold() in taken:
            message = f"the draft for {', '.join(names)} has no free name"
            raise UsageError("exists", message, path, fix="rename or delete that definition")
        taken.add(path.casefold())
        paths.append(path)
    return paths


def _stem(project: Root, name: str) -> str:
    path = PurePosixPath(name)
    return (path.name if (project.path / name).is_dir() else path.stem).lstrip(".") or "card"


class _Drafter:
    """Makes the drafts of one run, and collects in `store` and `report` the pins that they need."""

    def __init__(self, project: Root, choices: Choices, table: TableOptions) -> None:
        settings, words = load_words(project)
        self._choices, self._table = choices, table
        self.report = Report()
        self.store = Store(project, read_pins(project))
        self._scanner = Scanner(settings.privacy)
        self._rules = DraftRules(self._scanner, Fonts(load_fonts(settings, self.store)), words)

    def draft(self, name: str) -> Draft:
        draft, rules = Draft(), self._rules
        stem = _stem(self.store.root, name)
        title = self._title(stem)
        if (self.store.root.path / name).is_dir():
            return self._draft_folder(name, title)
        r = self._opened(name)
        folder = PurePosixPath(name).parent.name
        if stem.lower() in _VAGUE_NAMES and folder not in ("receipts", "", *_VAGUE_NAMES):
            title = self._title(folder) or title
        if not title:
            # A name such as `run-17` holds a number, so it is read and not typed.
            title = hole("stem(r)") if rules.can_show(stem) else "Receipt"
        draft.header["title"] = title
        draft.receipts["r"] = _receipts_entry(name, [r])
        # Fields that the author names are read as plain data, even in a report.
        if any(self._choices) or not reports.fill_draft(draft, r, self._attached, rules):
            plain.fill_draft(draft, "r", r, rules, self._choices)
            if draft.choices:
                fix = f"if the card is not the one you want, delete the draft and choose: {draft.choices}"
                self.report.add([Finding("draft", draft.doubt, name, fix=fix, level="note")])
            if r.receipt and r.receipt.format == "xml":
                draft.hints.insert(0, "xml(r) is this file as data. To see its keys, run: evicard show FILE 'xml(r)'")
        return draft

    def expand(self, name: str) -> list[str]:
        """The files of a folder of results. A file, or a folder of attempts, stands for itself."""
        if not (self.store.root.path / name).is_dir():
            return [name]
        paths = result_files(self.store, name)
        attempts = [self._opened(path) for path in likeliest_attempts(paths)]
        if not paths or (not any(self._choices) and lineage.are_attempts(attempts, self._attached, self._rules)):
            return [name]
        return paths

    def compare(self, names: list[str]) -> Iterator[tuple[list[str], Draft]]:
        """Each group of files that hold results of one kind, with its draft."""
        values = {name: self._opened(name) for name in names if not (self.store.root.path / name).is_dir()}
        free = {name: Given(name, value, _receipts_entry(name, [value])) for name, value in values.items()}
        for groups, fill_draft in _COMPARISONS:
            if len(free) < 2:
                return
            for group in groups(list(free.values()), self._attached, self._rules, self._choices):
                paths = [file.path for file in group]
                if len(paths) < 2 or any(path not in free for path in paths):
                    continue
                draft = Draft(header={"title": self._title(shared_stem(paths)) or "Comparison"})
                if fill_draft(draft, group, self._attached, self._rules, self._choices):
                    free = {path: file for path, file in free.items() if path not in paths}
                    yield paths, draft

    def _title(self, stem: str) -> str | None:
        title = self._rules.heading(stem.replace("-", " "))
        # `Passed` can be a label, but as a card's title it states a result.
        return None if not title or find_wording(title) else title

    def _draft_folder(self, name: str, title: str | None) -> Draft:
        """A lineage of the attempts in a folder, or a batch with a lineage for each candidate in it."""
        draft, found = Draft(), find_attempts(self.store.tree, name)
        candidates = [[self._opened(path) for path in paths] for paths in found.paths.values()]
        if found.each:
            draft.header["each"] = found.each
        if found.each or not title:
            can_be_named = self._rules.can_show(*(PurePosixPath(folder).name for folder in found.paths))
            title = hole(f"folder({lineage.LAST})") if can_be_named else "Attempts"
        draft.header["title"] = title
        draft.receipts["attempts"] = _receipts_entry(found.glob, [each for attempts in candidates for each in attempts])
        lineage.fill_draft(draft, candidates, self._attached, self._rules)
        return draft

    def _opened(self, path: str) -> Value:
        value = parse_undeclared(self._receipt(path))
        self._rules.note_hosts(value.data)
        return value

    def _attached(self, path: str) -> Value:
        return Value(None, receipt=self._receipt(path))

    def _receipt(self, path: str) -> Receipt:
        """Pins the file if it is new, and reads it as a build would."""
        path = project_name(path)
        if path not in self.store.pins:
            content = self.store.unverified(path)
            if error := lfs_pointer(path, content):
                raise error
            self.store.pins[path] = pin_of(path, content)
            self.report.pinned.append(path)
            self.report.add(private_notes(self._scanner, path, content))
        return self.store.receipt(path, table=self._table if format_of(path) in ("csv", "tsv") else NO_OPTIONS)


def _receipts_entry(path: str, values: list[Value]) -> Entry:
    """The entry of `[receipts]` for a path. It says how the file was read, where the path does not imply that."""
    receipts = [value.receipt for value in values if value.receipt]
    if other := next((each.format for each in receipts if each.format != format_of(each.path)), None):
        return {"path": path, "format": other}
    table = receipts[0].table if receipts else NO_OPTIONS
    if table == NO_OPTIONS:
        return path
    options = {"header": table.header, "total": table.total and list(table.total)}
    return {"path": path} | {key: option for key, option in options.items() if option is not None}
