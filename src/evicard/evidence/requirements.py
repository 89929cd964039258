"""`require`: what the author's wording relies on. A card whose requirement is false or GAP is not published."""

from jinja2 import nodes

from evicard.base.findings import CheckFailed, Finding, Related
from evicard.evidence.plan import Plan
from evicard.reports.functions import FUNCTIONS
from evicard.values.compiling import Context, compile_node
from evicard.values.operands import describe
from evicard.values.parsing import parse_text
from evicard.values.scope import Scope


def unmet(plan: Plan, scope: Scope) -> None:
    findings = []
    for field in plan.require:
        with plan.at(field.keys):
            value = field.text(scope)
            if scope.holds(value):
                continue
        message = f"{field.text.source} is required, but it is {describe(value.data)}{_sides(field.text.source, scope)}"
        fix = "the results no longer support the wording: fix them, or reword the card and its requirement"
        related = tuple(Related(source.receipt, source.pointer) for source in value.sources[:8])
        findings.append(Finding("require", message, plan.definition.path, plan.line(field.keys), fix, related))
    if findings:
        raise CheckFailed.of(findings)


def _sides(source: str, scope: Scope) -> str:
    """The two figures, where the requirement is one comparison."""
    hole = parse_text(source)[0]
    if not isinstance(hole, nodes.Compare) or len(hole.ops) != 1:
        return ""
    left, right = (
        describe(compile_node(side, Context(scope, FUNCTIONS))(scope).data) for side in (hole.expr, hole.ops[0].expr)
    )
    return f": it compares {left} with {right}"
