"""From a card's job to its evidence: receipts verified, expressions evaluated, claims stated."""

import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct

from evicard.base.files import project_name
from evicard.base.findings import EvicardError, EvidenceError, Finding
from evicard.base.language import Language
from evicard.definitions.card import Definition, ReceiptSpec
from evicard.evidence.card import Card
from evicard.evidence.code import code_of
from evicard.evidence.evaluation import evaluate
from evicard.evidence.plan import Plan
from evicard.evidence.statement import PREDICATE_TYPE, STATEMENT_TYPE, Digest, Predicate, Statement, Subject
from evicard.pipeline.jobs import Job
from evicard.receipts.formats.options import TableOptions, table_options
from evicard.receipts.globs import is_glob, literal
from evicard.receipts.receipt import Receipt
from evicard.receipts.store import Store
from evicard.values.model import Kind, Source, Value, receipt_value, rows_value, sources_of
from evicard.values.scope import Scope

if TYPE_CHECKING:
    from evicard.receipts.schema import Schema

EACH = "{each}"
_CITED_ONE_BY_ONE = 16
"""A list of more receipts than this is cited by its glob. The evidence file's subjects say what that matched."""
_STEPS_A_BYTE = 4


class ReceiptEntry(Struct):
    """An entry of `[receipts]`."""

    name: str
    pattern: str
    """Its path or glob, which may hold `{each}`."""
    spec: ReceiptSpec
    table: TableOptions


class Evaluator:
    """Evaluates the cards of one definition."""

    def __init__(
        self, definition: Definition, store: Store, words: dict[str, Kind], language: Language, *, schemas: bool = True
    ) -> None:
        """`schemas` is off for a reader, who has the receipts but not the project's JSON Schemas."""
        self.plan = Plan(definition, words)
        self.language = language
        self._store, self._checks_schemas = store, schemas
        self._schemas: dict[str, Schema] = {}
        self._conforming: set[tuple[str, str]] = set()
        """The shared receipts that met a schema already, with its path."""
        specs = {
            name: ReceiptSpec(spec) if isinstance(spec, str) else spec
            for name, spec in definition.card.receipts.items()
        }
        self._entries = [
            ReceiptEntry(name, project_name(spec.path), spec, table_options(spec.header, spec.total, spec.empty_rows))
            for name, spec in specs.items()
        ]
        uses_each = [entry.name for entry in self._entries if EACH in entry.pattern]
        if uses_each and definition.card.each is None:
            raise self.plan.mistake(
                ("receipts", uses_each[0]), "{each} is used outside a batch", 'add each = "receipts/runs/*"'
            )
        if definition.card.each is not None and not uses_each:
            raise self.plan.mistake(("each",), "no receipt of this batch uses {each}", 'add r = "{each}" to [receipts]')
        self.published = _published(self.plan)

    def paths(self, job: Job) -> list[str]:
        """The receipts that the definition names for a card, without reading any."""
        return [path for entry in self._entries for path in self._resolve(entry, job)[0]]

    def schema_texts(self) -> dict[str, str]:
        """The schema files that the cards so far were checked against, by path."""
        return {path: text for schema in self._schemas.values() for path, text in schema.texts.items()}

    def read(self, job: Job) -> tuple[Card, Statement]:
        """The evaluated card and its statement. The statement has no `drawing` yet, and is not scanned for privacy."""
        receipts: list[Receipt] = []
        self._store.next_card()

        def attached(path: str) -> Value:
            receipts.append(self._store.receipt(project_name(path), keep=job.each is None))
            return Value(None, receipt=receipts[-1])  # Unparsed: a capture may attach a picture too.

        scope = Scope(self.plan.words, attached, self.language)
        for name, (found, pattern) in self._verified(job).items():
            receipts += found
            scope[name] = rows_value(found[0]) if pattern is None else _list_of(found, pattern)
        for receipt in receipts:
            scope.receipts[receipt.path] = receipt
            scope.steps += _STEPS_A_BYTE * len(receipt.content)
        card = evaluate(self.plan, job.name, scope, receipts)
        subjects = {one.path: Subject(one.path, Digest(one.sha256), code_of(one)) for one in receipts}
        card.correction, card.language = job.correction, self.language
        predicate = Predicate(
            card=job.name,
            point_in_time=card.point_in_time,
            values=card.claims,
            literals=self.plan.literals,
            verdict_words=card.verdict_words,
            definition=self.published,
            each=job.each,
            lang=None if self.language.code == "en" else self.language.code,
            labels=self.language.labels,
            correction=job.correction,
            totals=_sure_totals(receipts),
        )
        return card, Statement(
            STATEMENT_TYPE,
            list(subjects.values()),
            PREDICATE_TYPE,
            predicate,
        )

    def _resolve(self, entry: ReceiptEntry, job: Job) -> tuple[list[str], str | None]:
        """The paths of an entry, and its glob if it is one."""
        path = _with_each(entry.pattern, job.each or "")
        if not is_glob(entry.pattern) or path in self._store.pins:
            return [path], None
        return list(self._store.tree.match(_with_each(entry.pattern, literal(job.each or "")))), path

    def _verified(self, job: Job) -> dict[str, tuple[list[Receipt], str | None]]:
        """The receipts of each entry, with its glob if it is one. An error names every receipt that fails."""
        found: dict[str, tuple[list[Receipt], str | None]] = {}
        errors: list[EvicardError] = []
        for entry in self._entries:
            paths, pattern = self._resolve(entry, job)
            receipts = []
            for path in paths:
                try:
                    receipts.append(self._receipt(path, entry))
                except EvicardError as error:
                    errors.append(self.plan.located(error, ("receipts", entry.name)))
            if not paths:
                fix = "add the receipts, or fix the glob"
                empty = EvidenceError("empty-glob", f"no receipt matches '{pattern}'", fix=fix)
                errors.append(self.plan.located(empty, ("receipts", entry.name)))
            found[entry.name] = receipts, pattern
        if errors:
            raise most_severe(errors)
        return found

    def _receipt(self, path: str, entry: ReceiptEntry) -> Receipt:
        spec, shared = entry.spec, EACH not in entry.pattern
        receipt = self._store.receipt(path, spec.format, spec.encoding, shared, entry.table)
        receipt.parsed  # noqa: B018 - parsed here, so that a syntax error is reported beside the other receipts'.
        if spec.schema and self._checks_schemas and (path, spec.schema) not in self._conforming:
            if spec.schema not in self._schemas:
                from evicard.receipts.schema import Schema

                self._schemas[spec.schema] = Schema(self._store.root, spec.schema)
            self._schemas[spec.schema].enforce(receipt)
            if shared:
                self._conforming.add((path, spec.schema))
        return receipt


def _sure_totals(receipts: list[Receipt]) -> tuple[Source, ...]:
    totals = (total for receipt in receipts for total in receipt.totals.values() if total.is_sure)
    return tuple({Source(total.receipt, f"/{total.index}"): None for total in totals})


def _with_each(pattern: str, each: str) -> str:
    path = pattern.replace(EACH, each)
    return posixpath.normpath(path) if "/../" in path else path


def most_severe(errors: list[EvicardError]) -> EvicardError:
    """One error with the findings of all, each once, and the highest exit code among them."""
    errors = sorted(errors, key=lambda error: -error.exit_code)
    findings: dict[object, Finding] = {}
    for finding in (finding for error in errors for finding in error.findings):
        findings.setdefault((finding.rule, finding.path, finding.line, finding.message), finding)
    return type(errors[0]).of(findings.values())


def _list_of(receipts: list[Receipt], pattern: str) -> Value:
    elements = [receipt_value(receipt) for receipt in receipts]
    return Value(elements, sources_of(elements) if len(elements) <= _CITED_ONE_BY_ONE else (Source(pattern, ""),))


def _published(plan: Plan) -> dict[str, object]:
    """The definition as the evidence file holds it: without the helpers that nothing published depends on."""
    document, unused = dict(plan.definition.document), plan.unused_helpers()
    if unused:
        document["values"] = {name: text for name, text in plan.definition.card.values.items() if name not in unused}
    return document
