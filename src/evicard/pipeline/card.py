"""One card from its job to its files. The same path serves one card and a hundred thousand."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evicard.base.findings import CheckFailed, EvicardError, Finding
from evicard.base.outputs import Variant, evidence_path, svg_path, variants_for
from evicard.base.text import printable
from evicard.evidence import statement
from evicard.evidence.card import Card
from evicard.evidence.description import describe
from evicard.evidence.plan import Plan
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Statement
from evicard.evidence.summary import Summary
from evicard.linter.svg import lint_svg
from evicard.pipeline.evaluate import Evaluator, most_severe
from evicard.pipeline.inputs import Inputs, Job, block_of, load_fonts
from evicard.receipts.store import Store
from evicard.render.canvas import UndrawableText
from evicard.render.environment import bytecode_cache
from evicard.render.renderer import FrameText, Renderer, Templates
from evicard.typeset.outlines import Outliner, id_prefix
from evicard.typeset.shaping import Fonts, bundled_fonts


class BuiltCard(Struct):
    card: Card
    statement: Statement
    digest: str
    description: str
    variants: tuple[Variant, ...]
    files: dict[str, bytes]
    """The evidence file, then each drawing, by project name."""

    def summary(self) -> Summary:
        header = {key: piece.text for key, piece in self.card.header.items()}
        typed = {key: statement.Claim(key, text, text, ()) for key, text in header.items()}
        title, named = header.get("title", self.card.name), typed | self.card.named
        return Summary(
            self.card.name,
            self.digest,
            title,
            header.get("verdict"),
            header.get("caption"),
            self.description,
            named,
            self.variants,
        )


class CardBuilder:
    def __init__(self, inputs: Inputs, *, cached: bool = False) -> None:
        """`cached` lets the built-in templates be loaded from their bytecode, as Python modules are."""
        self.inputs, self._cached = inputs, cached
        self.store = Store(inputs.root, inputs.pins)
        self.scanner = ClaimScanner(inputs.settings.privacy)
        self.variants = variants_for(inputs.settings.variants)
        self.readers: dict[str, Evaluator] = {}
        mistakes = []
        for name, definition in inputs.definitions.items():
            try:
                self.readers[name] = Evaluator(definition, self.store, inputs.words)
            except EvicardError as error:
                mistakes.append(error)
        if mistakes:
            raise most_severe(mistakes)

    def typed_findings(self) -> Iterator[Finding]:
        """What is wrong with the definitions' own text, which is published with every card."""
        for reader in self.readers.values():
            plan = reader.plan
            yield from plan.findings
            for keys, text in _strings(reader.published, ()):
                for _, finding in self.scanner.claims((), text):
                    yield replace(finding, path=plan.definition.path, line=plan.line(keys))

    @cached_property
    def fonts(self) -> Fonts:
        extra = load_fonts(self.inputs.settings, self.store)
        return Fonts(extra) if extra else bundled_fonts()

    @cached_property
    def painters(self) -> list[Renderer]:
        sources = self.inputs.templates
        templates = Templates(
            sources, {block_of(path): path for path in sources}, bytecode_cache() if self._cached else None
        )
        return [
            Renderer(variant, self.inputs.settings.theme, self.inputs.settings.contract, self.fonts, templates)
            for variant in self.variants
        ]

    @cached_property
    def _outliner(self) -> Outliner:
        return Outliner(self.fonts)

    def state(self, job: Job) -> BuiltCard:
        """A card's evidence, with nothing drawn yet."""
        reader = self.readers[job.definition]
        card, stated = reader.read(job)
        if private := self.scanner.claims(card.claims, "\n".join([subject.name for subject in stated.subject])):
            raise CheckFailed.of(
                _placed(finding, reader.plan, claim.expression if claim else "") for claim, finding in private
            )
        self.scanner.conceal_keys(card.claims)
        evidence = statement.encode(stated)
        variants = self.variants if reader.plan.blocks else ()
        return BuiltCard(
            card, stated, statement.digest_of(evidence), describe(card), variants, {evidence_path(job.name): evidence}
        )

    def stages(self, job: Job, deliver: Callable[[BuiltCard], object]) -> Iterator[None]:
        """Makes a card and hands it to `deliver`, pausing between the stages of the pipeline."""
        made = self.state(job)
        yield
        plan = self.readers[job.definition].plan
        words = FrameText(made.description, made.statement.subject, made.digest)
        painters = {svg_path(job.name, one.variant): one for one in (self.painters if made.variants else ())}
        try:
            typeset = {
                path: painter.typeset(made.card, words, plan.literals, plan.words) for path, painter in painters.items()
            }
        except CheckFailed as error:
            raise _in_field(error, made.card, plan) from None
        yield
        findings: list[Finding] = []
        for path, painter in painters.items():
            findings += lint_svg(typeset[path], painter.contract, path, fonts=self.fonts)
        if findings:
            raise CheckFailed.of(replace(finding, line=None) for finding in findings)
        yield
        for path, painter in painters.items():
            prefix = id_prefix(job.name, painter.variant)
            made.files[path] = self._outliner.outline(typeset[path], prefix)
        deliver(made)

    def make(self, job: Job) -> BuiltCard:
        done: list[BuiltCard] = []
        for _ in self.stages(job, done.append):
            pass
        return done[0]


def _strings(data: Any, keys: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    if isinstance(data, str):
        yield keys, printable(data)
    elif isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _strings(value, (*keys, key))


def _placed(finding: Finding, plan: Plan, source: str) -> Finding:
    field = plan.field_of(source)
    return replace(
        finding, path=finding.path or plan.definition.path, line=plan.line(field.keys) if field else finding.line
    )


def _in_field(error: CheckFailed, card: Card, plan: Plan) -> CheckFailed:
    """Names the field whose text could not be drawn."""
    if not isinstance(error, UndrawableText):
        return error.at(plan.definition.path)
    piece = error.text
    claim = None if piece.claim is None else card.claims[piece.claim]
    field = plan.field_of(claim.expression if claim else piece.text)
    name = claim.id if claim else field.key if field else "the text"
    line = plan.line(field.keys) if field else None
    return CheckFailed.of(
        replace(one, message=f"{name}: {one.message}", path=plan.definition.path, line=line) for one in error.findings
    )
