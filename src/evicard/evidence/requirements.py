"""`require`: what the author's wording relies on. A card whose requirement is false or GAP is not published."""

from jinja2 import nodes

from evicard.base.findings import CheckFailed, Finding, Related
from evicard.evidence.card import CardText, Item, value_of
from evicard.evidence.plan import Field, Plan
from evicard.evidence.wording import SIGNS, is_answer, outcome_of
from evicard.reports.functions import FUNCTIONS
from evicard.values.compiling import Context, compile_node
from evicard.values.operands import describe, error_citing
from evicard.values.parsing import parse_text
from evicard.values.scope import Scope

_CITED_SOURCES = 8


def enforce_requirements(plan: Plan, scope: Scope) -> None:
    """Raises `CheckFailed` with a finding for each requirement that does not hold."""
    if findings := unmet_requirements(plan, plan.require, scope):
        raise CheckFailed.of(findings)


def unmet_requirements(plan: Plan, conditions: list[Field], scope: Scope) -> list[Finding]:
    findings = []
    for field in conditions:
        with plan.errors_at(field.keys):
            value = field.text(scope)
            if scope.holds(value):
                continue
        message = f"{field.text.source} is required, but it is {describe(value.data)}"
        if sides := _compared_figures(field.text.source, scope):
            message += f": it compares {sides[0]} with {sides[1]}"
        fix = "the results no longer support the wording: fix them, or reword the card and its requirement"
        related = tuple(Related(source.receipt, source.pointer) for source in value.sources[:_CITED_SOURCES])
        findings.append(Finding("require", message, plan.definition.path, plan.line(field.keys), fix, related))
    return findings


def refuse_contrary_signs(plan: Plan, verdict: CardText) -> None:
    """A tick or a cross in the header relies on the card's verdict, as if the card required that."""
    for field, sign in plan.header_signs:
        if SIGNS[sign] != verdict.kind:
            message = f"the {field.key} shows {sign}, but the card's verdict is {verdict.text}"
            fix = "remove the sign, since the verdict is drawn with its own mark"
            raise plan.located(error_citing("contradiction", message, value_of(verdict).sources, fix), field.keys)


def refuse_unanswered(item: Item, finding: Finding, scope: Scope) -> None:
    """The label "All tests pass" asks a question beside a verdict, a yes or a no. Beside a figure it is a claim."""
    if item.verdict:
        return
    if value := item.value:
        if value.kind or value.gap or scope.verdicts.kind_of(value.text):
            return
        if is_answer(value.text) or outcome_of(value.text):
            return
    raise CheckFailed.of([finding])


def _compared_figures(source: str, scope: Scope) -> list[str]:
    """The two sides of a requirement that is one comparison. Empty for any other."""
    hole = parse_text(source)[0]
    if not isinstance(hole, nodes.Compare) or len(hole.ops) != 1:
        return []
    context = Context(scope, FUNCTIONS)
    return [describe(compile_node(side, context)(scope).data) for side in (hole.expr, hole.ops[0].expr)]
