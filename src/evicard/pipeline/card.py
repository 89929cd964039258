"""One card from its job to its files. The same path serves one card and a hundred thousand."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import CheckFailed, EvicardError, Finding
from evicard.base.outputs import Variant, evidence_path, svg_path, variants_for
from evicard.base.text import printable
from evicard.definitions.lines import KeyPath
from evicard.definitions.loading import SETTINGS_FILE
from evicard.evidence import statement
from evicard.evidence.card import Card
from evicard.evidence.description import describe
from evicard.evidence.languages import language_of_card
from evicard.evidence.plan import Plan
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Claim, Statement
from evicard.evidence.summary import Summary
from evicard.linter.svg import lint_svg
from evicard.pipeline.appearance import Appearance
from evicard.pipeline.drawing import CardDrawer
from evicard.pipeline.evaluate import Evaluator, most_severe
from evicard.pipeline.inputs import Inputs, labels_of
from evicard.pipeline.jobs import Job
from evicard.receipts.store import Store
from evicard.render.canvas import UndrawableText
from evicard.render.renderer import FrameText


class BuiltCard(Struct):
    card: Card
    statement: Statement
    digest: str
    description: str
    variants: tuple[Variant, ...]
    files: dict[str, bytes]
    """The evidence file, then each variant once it is drawn, by project name."""

    def summary(self) -> Summary:
        header = {key: text.text for key, text in self.card.header.items()}
        # A post may cite a title that the author typed, for which the evidence file lists no claim.
        citable = {key: Claim(key, text, text, ()) for key, text in header.items()} | self.card.named
        claims = self.card.claims
        if self.statement.predicate.each is not None:
            claims = [claim for claim in claims if claim.id == "verdict"]
        return Summary(
            name=self.card.name,
            digest=self.digest,
            title=header.get("title", self.card.name),
            verdict=header.get("verdict"),
            caption=header.get("caption"),
            description=self.description,
            named=citable,
            variants=self.variants,
            phrases=tuple(self.card.phrases),
            claims=tuple(claims),
        )


class CardBuilder:
    def __init__(self, inputs: Inputs, *, cached: bool = False, store: Store | None = None) -> None:
        """`cached` lets the built-in templates be loaded from their bytecode, as Python modules are."""
        self.inputs, self._cached = inputs, cached
        self.store = store or Store(inputs.root, inputs.pins)
        self.scanner = ClaimScanner(inputs.settings.privacy)
        self.appearance = Appearance(inputs, self.store)
        self.variants = variants_for(inputs.settings.variants)
        self._contracts = {variant: inputs.settings.contract.of_variant(variant) for variant in Variant}
        self.evaluators: dict[str, Evaluator] = {}
        mistakes = []
        for name, definition in inputs.definitions.items():
            try:
                language = language_of_card(inputs.settings, definition)
                self.evaluators[name] = Evaluator(definition, self.store, inputs.words, language)
            except EvicardError as error:
                mistakes.append(error)
        if mistakes:
            raise most_severe(mistakes)

    @cached_property
    def _drawer(self) -> CardDrawer:
        settings, fonts = self.inputs.settings, self.appearance.fonts
        return CardDrawer(settings.theme, settings.contract, fonts, self.inputs.templates, cached=self._cached)

    def definition_findings(self) -> Iterator[Finding]:
        """What is wrong with the definitions' own text, which is published with every card."""
        for _, label in labels_of(self.inputs.settings):
            yield from (replace(finding, path=SETTINGS_FILE) for _, finding in self.scanner.claims((), label))
        for evaluator in self.evaluators.values():
            plan = evaluator.plan
            yield from plan.findings
            for keys, text in _strings_in(evaluator.published, ()):
                for _, finding in self.scanner.claims((), text):
                    yield replace(finding, path=plan.definition.path, line=plan.line(keys))

    def evaluate(self, job: Job) -> BuiltCard:
        """A card and its evidence file, scanned for private values, with nothing drawn yet."""
        return self._with_evidence_file(job, *self.evaluators[job.definition].read(job))

    def _with_evidence_file(self, job: Job, card: Card, evidence: Statement) -> BuiltCard:
        evaluator = self.evaluators[job.definition]
        description = describe(card)
        paths = [subject.name for subject in evidence.subject]
        variants = self.variants if evaluator.plan.blocks else ()
        if variants:
            drawn_text = " ".join([description, card.point_in_time.time, *paths, *card.language.labels.values()])
            drawing = evidence.predicate.drawing = self.appearance.record(card, drawn_text)
            paths += [file.name for file in drawing.fonts + drawing.templates]
        if private := self.scanner.claims(card.claims, "\n".join(paths)):
            raise CheckFailed.of(_at_claim(finding, evaluator.plan, claim) for claim, finding in private)
        self.scanner.conceal_keys(card.claims)
        content = statement.encode(evidence)
        files = {evidence_path(job.name): content}
        return BuiltCard(card, evidence, statement.digest_of(content), description, variants, files)

    def stages(self, job: Job) -> Iterator[BuiltCard | None]:
        """Makes a card, pausing after each stage so that a batch can interleave cards. The last gives the card."""
        evaluator = self.evaluators[job.definition]
        card, evidence = evaluator.read(job)
        yield None
        built = self._with_evidence_file(job, card, evidence)
        yield None
        typeset = self._typeset(built, evaluator.plan)
        yield None
        self._lint(job.name, typeset)
        yield None
        for variant, source in typeset.items():
            built.files[svg_path(job.name, variant)] = self._drawer.outline(source, card, variant)
        yield built

    def build(self, job: Job) -> BuiltCard:
        """One card, with all its files."""
        return next(filter(None, self.stages(job)))

    def draw_variant(self, built: BuiltCard, definition: str, variant: Variant) -> bytes:
        """One more drawing of an evaluated card, in a variant that the settings need not ask for."""
        typeset = self._typeset(replace(built, variants=(variant,)), self.evaluators[definition].plan)
        self._lint(built.card.name, typeset)
        return self._drawer.outline(typeset[variant], built.card, variant)

    def _typeset(self, built: BuiltCard, plan: Plan) -> dict[Variant, bytes]:
        frame = FrameText(built.description, built.statement.subject, built.digest)
        try:
            return {
                variant: self._drawer.typeset(built.card, variant, frame, plan.literals, plan.words)
                for variant in built.variants
            }
        except UndrawableText as error:
            raise _at_field(error, built.card, plan) from None
        except CheckFailed as error:
            raise error.at(plan.definition.path) from None

    def _lint(self, name: str, typeset: dict[Variant, bytes]) -> None:
        findings: list[Finding] = []
        for variant, source in typeset.items():
            path = svg_path(name, variant)
            findings += lint_svg(source, self._contracts[variant], path, fonts=self.appearance.fonts)
        if findings:
            # The lines are those of a source that is never written.
            raise CheckFailed.of(replace(finding, line=None) for finding in findings)


def _strings_in(data: Any, keys: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Every string in a TOML document, with the keys that lead to it."""
    if isinstance(data, str):
        yield keys, printable(data)
    elif isinstance(data, dict):
        for key, member in data.items():
            yield from _strings_in(member, (*keys, key))
    elif isinstance(data, list):
        for index, element in enumerate(data):
            yield from _strings_in(element, (*keys, index))


def _at_claim(finding: Finding, plan: Plan, claim: Claim | None) -> Finding:
    """Points a finding to the definition, and to the line of the claim's expression."""
    field = plan.field_of(claim.expression) if claim else None
    line = plan.line(field.keys) if field else finding.line
    return replace(finding, path=finding.path or plan.definition.path, line=line)


def _at_field(error: UndrawableText, card: Card, plan: Plan) -> CheckFailed:
    """Names the field whose text could not be drawn."""
    if error.text.claim is None:
        field = plan.field_of(error.text.text)
        name = field.key if field else "the text"
    else:
        claim = card.claims[error.text.claim]
        field, name = plan.field_of(claim.expression), claim.id
    line = plan.line(field.keys) if field else None
    return CheckFailed.of(
        replace(finding, message=f"{name}: {finding.message}", path=plan.definition.path, line=line)
        for finding in error.findings
    )
