"""Everything that a run reads before any receipt. It is read once, and worker processes get a copy."""

from collections.abc import Sequence

from msgspec import Struct

from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.findings import EvicardError, EvidenceError, Finding, UsageError, did_you_mean
from evicard.definitions.card import Definition
from evicard.definitions.lines import line_of
from evicard.definitions.loading import SETTINGS_FILE, load_definition, load_settings
from evicard.definitions.settings import FontFile, Settings
from evicard.evidence.blocks import block_specs
from evicard.receipts.globs import Tree
from evicard.receipts.pins import Pins, read_pins
from evicard.receipts.store import Store
from evicard.typeset.shaping import Fonts, UserFont, bundled_fonts
from evicard.values.model import Kind
from evicard.values.verdicts import vocabulary

TEMPLATES = "templates"
"""The folder of a project's own templates."""
_TEMPLATE_ENDINGS = (".jinja", ".jinja2", ".j2", ".svg")


class Job(Struct, gc=False):
    """One card to make."""

    name: str
    definition: str
    each: str | None = None


class Inputs(Struct):
    root: Root
    settings: Settings
    words: dict[str, Kind]
    pins: Pins
    templates: dict[str, str]
    """The text of each file in `templates/`, by project name."""
    definitions: dict[str, Definition]


def block_of(template: str) -> str:
    """The block type that a file in `templates/` draws."""
    return template.removeprefix(f"{TEMPLATES}/").partition(".")[0]


def load_words(root: Root) -> tuple[Settings, dict[str, Kind]]:
    settings, source = load_settings(root)
    try:
        return settings, vocabulary(settings.verdicts)
    except UsageError as error:
        raise error.at(SETTINGS_FILE, line_of(source, ("verdicts",))) from None


def load_fonts(settings: Settings, store: Store) -> list[UserFont]:
    files = [FontFile(font) if isinstance(font, str) else font for font in settings.fonts]
    return [UserFont(project_name(file.path), store.verified(project_name(file.path)), file.index) for file in files]


def project_fonts(root: Root) -> Fonts:
    """The bundled fonts and the project's own, for a command that builds nothing."""
    settings, _ = load_settings(root)
    return Fonts(load_fonts(settings, Store(root, read_pins(root)))) if settings.fonts else bundled_fonts()


def load_inputs(root: Root, cards: Sequence[str] = ()) -> Inputs:
    """With `cards`, only the definitions behind those names."""
    settings, words = load_words(root)
    paths = sorted(path for path in root.walk(TEMPLATES) if path.endswith(_TEMPLATE_ENDINGS))
    templates = {path: root.read_text(path) for path in paths}
    blocks = [block_of(path) for path in paths]
    if twice := next((path for path in paths if blocks.count(block_of(path)) > 1), None):
        raise UsageError("template", f"two templates draw the block '{block_of(twice)}'", twice, fix="keep one")
    definitions: dict[str, Definition] = {}
    mistakes: list[Finding] = []
    for path in dict.fromkeys(_definition_of(root, name) for name in cards) if cards else _definitions(root):
        try:
            definition = load_definition(root, path, block_specs(blocks))
            definitions[definition.name] = definition
        except UsageError as error:
            mistakes += error.findings
    if mistakes:
        raise UsageError.of(mistakes)
    return Inputs(root, settings, words, read_pins(root), templates, definitions)


def _definitions(root: Root) -> list[str]:
    return sorted((path for path in root.walk("cards") if path[-5:].lower() == ".toml"), key=natural_sort_key)


def card_name(given: str) -> str:
    """`pilot` for any of `pilot`, `cards/pilot.toml` and `cards/pilot.svg`."""
    name = project_name(given)
    for ending in (".toml", ".evidence.json", ".svg"):
        if name.endswith(ending):
            name = name.removesuffix(ending)
            return name.removeprefix("cards/") if name.startswith("cards/") else name.rpartition("/cards/")[2]
    return name.removeprefix("cards/")


def _definition_of(root: Root, name: str) -> str:
    for candidate in (name, name.rpartition("/")[0]):
        if candidate and root.exists(path := f"cards/{candidate}.toml"):
            return path
    known = [path[len("cards/") : -len(".toml")] for path in _definitions(root)]
    raise UsageError("usage", f"there is no card '{name}'", fix=did_you_mean(name, known, "the cards"))


def list_jobs(inputs: Inputs, tree: Tree, cards: Sequence[str] = ()) -> list[Job]:
    jobs: dict[str, Job] = {}
    for definition in inputs.definitions.values():
        try:
            for job in _jobs_of(definition, tree):
                # Two names that differ only in case are one file on Windows and macOS.
                if (other := jobs.setdefault(job.name.casefold(), job)) is not job:
                    raise _clash(job, other, inputs)
        except EvicardError as error:
            raise error.at(definition.path, line_of(definition.source, ("each",))) from None
    for job in jobs.values() if inputs.settings.variants else ():
        base, _, ending = job.name.casefold().rpartition(".")
        if ending in inputs.settings.variants and base in jobs:
            raise _clash(job, jobs[base], inputs)
    if not cards:
        return list(jobs.values())
    wanted = set(cards)
    chosen = [job for job in jobs.values() if job.name in wanted or job.definition in wanted]
    if unknown := sorted(wanted - {job.name for job in chosen} - inputs.definitions.keys()):
        names = [job.name for job in jobs.values()]
        raise UsageError("usage", f"there is no card '{unknown[0]}'", fix=did_you_mean(unknown[0], names, "the cards"))
    return chosen


def _jobs_of(definition: Definition, tree: Tree) -> list[Job]:
    name, pattern = definition.name, definition.card.each
    if pattern is None:
        return [Job(name, name)]
    if not (matches := tree.match(project_name(pattern), folders=True)):
        raise EvidenceError(
            "empty-glob", f"nothing matches each = '{pattern}'", fix="add the receipts, or fix the glob"
        )
    return [Job(f"{name}/{_stem(path, is_folder)}", name, path) for path, is_folder in matches.items()]


def _stem(path: str, is_folder: bool) -> str:
    leaf = path.rpartition("/")[2]
    return leaf if is_folder else leaf.rpartition(".")[0] or leaf


def _clash(job: Job, other: Job, inputs: Inputs) -> UsageError:
    first, second = (one.each or inputs.definitions[one.definition].path for one in (other, job))
    return UsageError(
        "name-clash", f"{first} and {second} would both be written as cards/{job.name}.svg", fix="rename one"
    )
