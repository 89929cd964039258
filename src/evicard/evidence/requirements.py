"""`require`: what the author's wording relies on. A card whose requirement is false or GAP is not published."""

from jinja2 import nodes

from evicard.base.findings import CheckFailed, Finding, Related
from evicard.evidence.plan import Plan
from evicard.reports.functions import FUNCTIONS
from evicard.values.compiling import Context, compile_node
from evicard.values.operands import describe
from evicard.values.parsing import parse_text
from evicard.values.scope import Scope

_CITED_SOURCES = 8


def enforce_requirements(plan: Plan, scope: Scope) -> None:
    """Raises `CheckFailed` with a finding for each requirement that does not hold."""
    findings = []
    for field in plan.require:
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
    if findings:
        raise CheckFailed.of(findings)


def _compared_figures(source: str, scope: Scope) -> list[str]:
    """The two sides of a requirement that is one comparison. Empty for any other."""
    hole = parse_text(source)[0]
    if not isinstance(hole, nodes.Compare) or len(hole.ops) != 1:
        return []
    context = Context(scope, FUNCTIONS)
    return [describe(compile_node(side, context)(scope).data) for side in (hole.expr, hole.ops[0].expr)]
