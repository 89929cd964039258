"""Which cards a project's definitions give: one for each definition, or one for each match of a batch's glob."""

from collections.abc import Sequence

from msgspec import Struct

from evicard.base.files import project_name
from evicard.base.findings import EvicardError, EvidenceError, UsageError, did_you_mean
from evicard.base.outputs import svg_path, variants_for
from evicard.definitions.card import Definition
from evicard.definitions.lines import line_of
from evicard.evidence.statement import Correction
from evicard.pipeline.inputs import Inputs
from evicard.receipts.globs import Tree


class Job(Struct, gc=False):
    """One card to build."""

    name: str
    definition: str
    each: str | None = None
    """In a batch, the path that `{each}` stands for."""
    correction: Correction | None = None
    """Set when the card is built for an edition that corrects it."""


def list_jobs(inputs: Inputs, tree: Tree, cards: Sequence[str] = ()) -> list[Job]:
    """Every card, or those that `cards` names by their own name or their batch's."""
    # Keyed in one letter case, because two names that differ only in case are one file on Windows and macOS.
    jobs: dict[str, Job] = {}
    for definition in inputs.definitions.values():
        try:
            for job in _jobs_of(definition, tree):
                if (other := jobs.setdefault(job.name.casefold(), job)) is not job:
                    raise _name_clash(job, other, inputs)
        except EvicardError as error:
            raise error.at(definition.path, line_of(definition.source, ("each",))) from None
    # The card `a.dark` would be written over the dark variant of the card `a`.
    for variant in variants_for(inputs.settings.variants)[1:]:
        for name, job in jobs.items():
            if name + variant in jobs:
                raise _name_clash(jobs[name + variant], job, inputs)
    if not cards:
        return list(jobs.values())
    wanted = set(cards)
    chosen = [job for job in jobs.values() if job.name in wanted or job.definition in wanted]
    if unknown := sorted(wanted - {job.name for job in chosen} - inputs.definitions.keys()):
        fix = did_you_mean(unknown[0], [job.name for job in jobs.values()], "the cards")
        raise UsageError("usage", f"there is no card '{unknown[0]}'", fix=fix)
    return chosen


def _jobs_of(definition: Definition, tree: Tree) -> list[Job]:
    name, pattern = definition.name, definition.card.each
    if pattern is None:
        return [Job(name, name)]
    matches = tree.match(project_name(pattern), folders=True)
    if pattern.endswith("/"):
        matches = {path: is_folder for path, is_folder in matches.items() if is_folder}
    if not matches:
        fix = "add the receipts, or fix the glob"
        raise EvidenceError("empty-glob", f"nothing matches each = '{pattern}'", fix=fix)
    return [Job(f"{name}/{_stem(path, is_folder)}", name, path) for path, is_folder in matches.items()]


def _stem(path: str, is_folder: bool) -> str:
    leaf = path.rpartition("/")[2]
    if is_folder:
        return leaf
    return leaf.rpartition(".")[0] or leaf


def _name_clash(job: Job, other: Job, inputs: Inputs) -> UsageError:
    first, second = (one.each or inputs.definitions[one.definition].path for one in (other, job))
    message = f"{first} and {second} would both be written as {svg_path(job.name)}"
    return UsageError("name-clash", message, fix="rename one")
