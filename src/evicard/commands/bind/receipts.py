"""The pinned receipts under the names that the definition gives them, and expressions evaluated over them."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from evicard.base.files import natural_sort_key, project_name
from evicard.base.findings import EvicardError, Finding
from evicard.base.language import Language
from evicard.commands.bind import lists
from evicard.commands.bind.benchmarks import Benchmarks
from evicard.commands.bind.collector import FEW, Collector
from evicard.commands.bind.public import Public
from evicard.commands.bind.source import NO_WORDS, Source
from evicard.commands.bind.words import Words, words_of
from evicard.commands.new.draft import hole, is_free_name
from evicard.commands.new.reports import reports_in
from evicard.definitions.card import Definition, ReceiptSpec
from evicard.evidence.hard_coded import hard_coded_in
from evicard.receipts.capture.record import is_capture
from evicard.receipts.formats import format_of
from evicard.receipts.formats.options import table_options
from evicard.receipts.globs import is_glob, literal
from evicard.receipts.store import Store
from evicard.reports.functions import FUNCTIONS
from evicard.reports.gathering import parse_undeclared
from evicard.reports.json_data import read_json
from evicard.values.guards import Guards
from evicard.values.model import Kind, Value, receipt_value, sources_of
from evicard.values.scope import Scope
from evicard.values.text import Text

_STEPS = 20_000_000
_NOT_DATA = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|svg|pdf|zip|gz|[ot]t[fc]|woff2?)$")


class Receipts:
    def __init__(
        self, store: Store, verdicts: dict[str, Kind], language: Language, own: Definition | None, notes: list[Finding]
    ) -> None:
        """`own` is the definition that is being added to."""
        self._store, self._verdicts, self._notes = store, verdicts, notes
        self.scope = Scope(verdicts, self._attached, language)
        self.specs: dict[str, ReceiptSpec] = dict(specs_of(own)) if own else {}
        """By name: those of the definition, and one for each other receipt."""
        self._values = {name: text for name, text in (own.card.values if own else {}).items() if isinstance(text, str)}
        self._names = {project_name(spec.path): name for name, spec in self.specs.items()}
        self._slow: list[str] = []
        self._opened: dict[str, Value] = {}

    def open(self, others: Iterable[Definition]) -> None:
        """Reads every pinned receipt, with the options that any definition gives it."""
        known = {project_name(spec.path): spec for definition in others for _, spec in specs_of(definition)}
        known |= {project_name(spec.path): spec for spec in self.specs.values()}
        folders = defaultdict[str, list[str]](list)
        for path in sorted(self._store.pins, key=natural_sort_key):
            if not _NOT_DATA.search(path) and (spec := self._open(path, known.get(path))):
                self.scope[self._name(path, spec)] = self._opened[path]
                file = PurePosixPath(path)
                if len(file.parts) > 2 and spec == ReceiptSpec(path):
                    folders[f"{literal(str(file.parent))}/*{literal(file.suffix)}"].append(path)
        for glob, paths in folders.items():
            if len(paths) > 1 and list(self._store.tree.match(glob)) == paths:
                self._name(glob, ReceiptSpec(glob))
        for name, spec in self.specs.items():
            path = project_name(spec.path)
            if path in self._opened:
                self.scope[name] = self._opened[path]
            elif is_glob(path):
                files = [self._opened[one] for one in self._store.tree.match(path) if one in self._opened]
                self.scope[name] = Value(files, sources_of(files))
        for name, text in self._values.items():
            self.scope.pending[name] = self.compile(text)

    def _open(self, path: str, spec: ReceiptSpec | None) -> ReceiptSpec | None:
        given = spec or ReceiptSpec(path)
        table = table_options(given.header, given.total, given.empty_rows)
        receipt = self._store.receipt(path, given.format, given.encoding, table=table)  # A broken pin stops the run.
        try:
            value = self._opened[path] = receipt_value(receipt) if spec else parse_undeclared(receipt)
        except EvicardError as error:
            cause = error.findings[0]
            self._notes.append(replace(cause, message=f"not searched: {cause.message}", level="note"))
            return None
        if not spec and value.receipt and value.receipt.format != format_of(path):
            return ReceiptSpec(path, format="jsonl")
        return given

    def _name(self, path: str, spec: ReceiptSpec) -> str:
        if path not in self._names:
            name = self._names[path] = next(name for name in _names_for(path) if self.is_free(name))
            self.specs[name] = spec
        return self._names[path]

    def is_free(self, name: str) -> bool:
        return is_free_name(name) and name not in FUNCTIONS and name not in self.specs and name not in self._values

    def _attached(self, path: str) -> Value:
        return Value(None, receipt=self._store.receipt(project_name(path)))

    def compile(self, text: str) -> Text:
        return Text(text, ChainMap[str, Any](self.specs, self._values), FUNCTIONS)

    def expanded(self, text: str) -> str:
        """What a hole stands for, if it is just a name from `[values]`."""
        return self._values.get(text.strip("{} "), text)

    def types_a_figure(self, text: Text) -> bool:
        return any(hard_coded_in(text, True, (), self._verdicts))

    def evaluate(self, holes: list[str]) -> list[Value]:
        """As on one card, where a number is rounded so that it stays on its side of a limit."""
        texts = [self.compile(self._with_helpers(text)) for text in holes]
        self.scope.guards, self.scope.steps = Guards(), _STEPS
        values = [text(self.scope) for text in texts]
        return [text(self.scope) for text in texts] if self.scope.learn_limits() else values

    def _with_helpers(self, text: str) -> str:
        """Names each pass over a long list as `[values]` would, so that the scope keeps its result."""
        for number, expression in enumerate(self._slow):
            if expression in text:
                name = f"_long_list_{number}"
                if name not in self._values:
                    self._values[name] = hole(expression)
                    self.scope.pending[name] = self.compile(hole(expression))
                text = re.sub(rf"(?<![\w.]){re.escape(expression)}", name, text)
        return text

    def collect(self, collector: Collector, benchmarks: Benchmarks, public: Public) -> None:
        siblings = defaultdict[str, list[str]](list)
        for path in self._opened:
            siblings[path.rpartition("/")[0]].append(path)
        # A post that names no run is about the last one.
        runs = {path: _run_label(path) for paths in siblings.values() for path in paths[:-1]}
        searched: list[str] = []
        for paths in siblings.values():
            named = [path for path in paths if collector.is_mentioned(words_of(PurePosixPath(path).stem))]
            searched += paths if len(paths) <= 10 * FEW else dict.fromkeys([*named[:FEW], *paths[-FEW:]])
        if len(searched) < len(self._opened):
            message = f"of a folder with over {10 * FEW} receipts, only the last and those that the post names are read"
            self._notes.append(Finding("limit", message, level="note"))
        self._slow = collector.slow
        attachments = set()
        for path in searched:
            public.note_hosts(data := self._opened[path].data)
            if is_capture(data):
                public.note_hosts(_printed_json(self._opened[path]))
            if is_capture(data) and isinstance(data["attachments"], list):
                attachments |= {entry.get("path") for entry in data["attachments"] if isinstance(entry, dict)}
        # Of sources that rank alike the first is preferred, and a post is more likely about the latest run.
        for path in reversed(searched):
            if public.text(path):
                self._collect_file(
                    path, collector, benchmarks, is_attached=path in attachments, run=runs.get(path, NO_WORDS)
                )
        for name, spec in self.specs.items():
            if is_glob(spec.path) and spec.path not in self._opened and (files := self.scope[name].data):
                of = Source(name, None, words_of(name), parent=name, cost=0.3)
                collector.add_summaries(of, len(files), lists.columns_of([file.data for file in files], public))

    def _collect_file(
        self, path: str, collector: Collector, benchmarks: Benchmarks, *, is_attached: bool, run: Words
    ) -> None:
        name, value = self._names[path], self._opened[path]
        file = Source(name, value.data, _words_of_path(path), row=run, parent=name)
        try:
            reports = reports_in(value, self._attached)
        except EvicardError as error:
            cause = error.findings[0]
            self._notes.append(replace(cause, message=f"not read as a report: {cause.message}", level="note"))
            reports = {}
        if reports and is_attached:
            return  # Its capture gives the same figures, and knows how the command ended.
        for kind, report in reports.items():
            data = report.data
            if isinstance(data, dict):
                data = {key: member for key, member in data.items() if key not in ("cases", "failing", "results")}
            add = benchmarks.add if kind == "benchmarks" and data else collector.add
            add(Source(f"{kind}({name})", data, words_of(kind), file.own, run, cost=-0.2))
        if is_capture(value.data):
            kept = ("exit", "seconds") if reports else ("exit", "seconds", "stdout", "stderr")
            file.data = {key: value.data.get(key) for key in kept}
            if "stdout" in kept and (printed := _printed_json(value)):
                del file.data["stdout"]
                collector.add(replace(file, expression=f"json({name}.stdout)", data=printed))
        elif reports:
            return
        collector.add(file, value.receipt.totals if value.receipt else ())


def _printed_json(capture: Value) -> Any:
    with suppress(EvicardError):
        if isinstance(data := read_json(capture.part("stdout")).data, dict | list):
            return data
    return None


def specs_of(definition: Definition) -> Iterator[tuple[str, ReceiptSpec]]:
    entries: Mapping[str, str | ReceiptSpec] = definition.card.receipts
    return ((name, ReceiptSpec(spec) if isinstance(spec, str) else spec) for name, spec in entries.items())


def _names_for(path: str) -> Iterator[str]:
    """`pilot`, then `runs_pilot` and `pilot_json`, then numbered ones."""
    file = PurePosixPath(path)
    stem = file.parent.name if file.stem == "*" else file.stem
    stem, folder = (re.sub(r"\W+", "_", part, flags=re.ASCII).strip("_") for part in (stem, file.parent.name))
    yield stem
    if stem and len(file.parts) > 2 and folder != stem:
        yield f"{folder}_{stem}"
    yield "r"
    yield f"{stem}_{file.suffix[1:]}"
    number = 2
    while True:
        yield f"r{number}"
        number += 1


def _words_of_path(path: str) -> Words:
    file = PurePosixPath(path)
    return words_of(" | ".join([*file.parts[1:-1], file.stem])) | _run_label(path)


def _run_label(path: str) -> Words:
    """`attempts/a4.json` is "Attempt 4", and `old/run-4.json` "run 4"."""
    file = PurePosixPath(path)
    if len(file.parts) < 3 or not (found := re.fullmatch(r"(\D*?)[-_ ]?(\d{1,9})", file.stem)):
        return NO_WORDS
    name = found[1] if len(found[1]) > 2 else file.parent.name
    return frozenset(word for word in words_of(f"{name} {int(found[2])}") if " " in word)
