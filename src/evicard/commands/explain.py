"""`explain`: where each value of a card comes from."""

from evicard.base.findings import CheckFailed
from evicard.base.outputs import card_name
from evicard.evidence.statement import Statement
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.inputs import load_inputs
from evicard.pipeline.jobs import list_jobs
from evicard.pipeline.locate import Where, find_root


def explain(card: str, root: Where = ".") -> list[Statement]:
    """The statement that a build would now write for a card, or for each card of a batch.

    A private value stops it as it stops a build, because its output ends up in logs and bug reports.
    """
    names = [card_name(card)]
    builder = CardBuilder(load_inputs(find_root(root), names))
    jobs = list_jobs(builder.inputs, builder.store.tree, names)
    # A statement also holds the definition's own text, which is scanned apart from the values.
    if private := [finding for finding in builder.definition_findings() if finding.rule == "private"]:
        raise CheckFailed.of(private)
    return [builder.evaluate(job).statement for job in jobs]
