"""What a change of pins does to the values, cards and sentences that are published now: old beside new."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from evicard.base.files import Root
from evicard.base.findings import EvicardError, Finding
from evicard.base.outputs import evidence_path, svg_path
from evicard.base.report import NOTHING, as_notes
from evicard.definitions.card import CardSpec
from evicard.evidence.phrases import published_phrases
from evicard.evidence.statement import Claim, Statement
from evicard.evidence.summary import Summary
from evicard.pipeline.card import CardBuilder
from evicard.pipeline.changes import RULE, changes, decoded_or_none
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.inputs import load_inputs
from evicard.pipeline.jobs import Job, list_jobs
from evicard.pipeline.outputs import stored
from evicard.pipeline.posts import filled_posts
from evicard.pipeline.repeats import without_repeats
from evicard.receipts.pins import Pins


def effects(root: Root, old: Pins, new: Pins) -> list[Finding]:
    """What changes when the pins go from `old` to `new`.

    All are notes, and none is an error: a pin records what the bytes are, even when no card can be built from them.
    """
    touched = {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}
    if not touched:
        return []
    try:
        # The receipts behind a change are those being pinned. Citing them at each value would bury the values.
        found = _effects(root, old, new, touched)
        return as_notes(replace(one, related=()) if one.rule == RULE else one for one in found)
    except EvicardError as error:
        return as_notes(_prefixed(error, "the effect cannot be shown"))


def _prefixed(error: EvicardError, what: str) -> Iterator[Finding]:
    return (replace(finding, message=f"{what}: {finding.message}") for finding in error.findings)


def _effects(root: Root, old: Pins, new: Pins, touched: set[str]) -> Iterator[Finding]:
    inputs = load_inputs(root, pins=new)
    # `before` still knows the removed pins, so that it lists the cards that go with them.
    before, after = (CardBuilder(replace(inputs, pins=pins)) for pins in (old | new, new))
    summaries: dict[str, Summary] = {}
    # A capture's attachments lie in the folder of its name, and a card names only the capture.
    touched |= {f"{folder}.json" for path in touched for folder in PurePosixPath(path).parents}
    of_cards: list[Finding] = []
    for job in list_jobs(inputs, before.store.tree):
        if not touched.isdisjoint(before.evaluators[job.definition].paths(job)):
            of_cards += _card_changes(after, job, touched, summaries)
    posts = list(filled_posts(root, inputs.settings, summaries, [], only=summaries))
    yield from without_repeats(of_cards, posts)
    for post in posts:
        yield from (replace(finding, rule=RULE, fix=None) for finding in post.filled.stale if not post.frozen)
        yield from (error for error in post.filled.errors if error.rule in ("require", "contradiction"))
        yield from post.filled.reread


def _card_changes(
    builder: CardBuilder, job: Job, touched: set[str], summaries: dict[str, Summary]
) -> Iterator[Finding]:
    """How one card changes. Its summary is added to `summaries`, by which the posts are compared afterwards."""
    path = evidence_path(job.name)
    old = decoded_or_none(stored(builder.inputs.root, path))
    card = svg_path(job.name) if builder.inputs.definitions[job.definition].blocks else path
    try:
        built = builder.evaluate(job)
    except EvicardError as error:
        if job.each and job.each not in builder.store.pins and not builder.inputs.root.exists(job.each):
            yield Finding(RULE, f"the card {job.name} is removed, since its receipt is", path)
        else:
            yield from _prefixed(error, f"the card {job.name} will not build")
        if old:
            surviving = _surviving_statement(old, _named_values(builder, job), touched)
            summaries[job.name] = _summary_for_posts(old, surviving)
            yield from changes(old, surviving, card, RULE, None)
        return
    summaries[job.name] = built.summary()
    if old:
        found = list(changes(old, built.statement, card, RULE, None))
        yield from found or [Finding(RULE, "no value changes, only the hashes that are cited", card)]
    else:
        yield Finding(RULE, f"the card {job.name} is new, or its evidence file cannot be read", path)


def _named_values(builder: CardBuilder, job: Job) -> list[Claim]:
    """The `[values]` and the phrases' holes of a card that no longer builds. They can often still show why."""
    definition = builder.inputs.definitions[job.definition]
    spec = CardSpec(
        each=definition.card.each,
        receipts=definition.card.receipts,
        values=definition.card.values,
        phrase=definition.card.phrase,
    )
    values_only = replace(definition, card=spec, blocks=[])
    try:
        language = builder.evaluators[job.definition].language
        card, _ = Evaluator(values_only, builder.store, builder.inputs.words, language).read(job)
    except EvicardError:
        return []
    if builder.scanner.claims(card.claims):
        return []
    builder.scanner.conceal_keys(card.claims)
    return card.claims


def _surviving_statement(old: Statement, named: list[Claim], touched: set[str]) -> Statement:
    """`old` with the `named` values as they are now, and without the others that rest on a touched receipt."""
    kept = {one.id: one for one in old.predicate.values if touched.isdisjoint(at.receipt for at in one.sources)}
    values = kept | {claim.id: claim for claim in named}
    return replace(old, predicate=replace(old.predicate, values=list(values.values())))


def _summary_for_posts(old: Statement, surviving: Statement) -> Summary:
    """Enough of the card to find the sentences that cite it."""
    claims = [*(replace(claim, text=NOTHING) for claim in old.predicate.values), *surviving.predicate.values]
    named = {claim.id.removeprefix("values."): claim for claim in claims}
    phrases = published_phrases(replace(old, predicate=replace(old.predicate, values=claims)))
    return Summary(old.predicate.card, "", "", None, None, "", named, (), phrases=tuple(phrases))
