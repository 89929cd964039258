"""Everything that a run reads before any receipt. It is read once, and worker processes get a copy."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import get_args

from msgspec import Struct

from evicard.base.files import Root, natural_sort_key, project_name
from evicard.base.findings import EvicardError, Finding, UsageError, did_you_mean
from evicard.base.language import Lang
from evicard.base.outputs import CARDS, DEFINITION_SUFFIX, card_of_definition, definition_path
from evicard.definitions.card import Definition
from evicard.definitions.lines import line_of
from evicard.definitions.loading import SETTINGS_FILE, load_definition, load_settings
from evicard.definitions.settings import FontFile, Settings
from evicard.evidence.blocks import block_specs
from evicard.evidence.languages import check_label
from evicard.receipts.pins import Pins, read_pins
from evicard.receipts.store import Store
from evicard.typeset.shaping import Fonts, UserFont, bundled_fonts
from evicard.values.model import Kind
from evicard.values.verdicts import vocabulary

TEMPLATES = "templates"
"""The folder of a project's own templates."""
_DRAWS_BLOCK = re.compile(rf"{TEMPLATES}/([^.]+)\.svg\.(?:jinja2?|j2)")
_TEMPLATE_ENDINGS = (".jinja", ".jinja2", ".j2", ".svg")


class Inputs(Struct):
    root: Root
    settings: Settings
    words: dict[str, Kind]
    """The verdict words, the built-in ones and the project's."""
    pins: Pins
    templates: dict[str, str]
    """By project name, the text of the templates that draw blocks, and of the files that they may include."""
    definitions: dict[str, Definition]
    in_cards: list[str]
    """Every file in `cards/`, if all definitions were asked for. A large batch is slow to list a second time."""


def block_of(template: str) -> str:
    """The block type that a file in `templates/` draws. It is empty for a file that can only be included."""
    found = _DRAWS_BLOCK.fullmatch(template)
    return found[1] if found else ""


def load_words(root: Root) -> tuple[Settings, dict[str, Kind]]:
    """The settings, and the verdict words that follow from them."""
    settings, source = load_settings(root)
    try:
        words = vocabulary(settings.verdicts)
    except UsageError as error:
        raise error.at(SETTINGS_FILE, line_of(source, ("verdicts",))) from None
    for keys, text in labels_of(settings):
        try:
            if len(keys) > 2 and keys[1] not in get_args(Lang):
                message = f"there is no language '{keys[1]}'"
                raise UsageError("settings", message, fix="write [labels], [labels.ko] or [labels.en]")
            check_label(keys[-1], text, words)
        except EvicardError as error:
            raise error.at(SETTINGS_FILE, line_of(source, keys)) from None
    return settings, words


def labels_of(settings: Settings) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each of the project's labels, with the keys that lead to it."""
    for name, given in settings.labels.items():
        if isinstance(given, str):
            yield ("labels", name), given
        else:
            yield from ((("labels", name, key), text) for key, text in given.items())


def load_fonts(settings: Settings, store: Store) -> list[UserFont]:
    files = [FontFile(font) if isinstance(font, str) else font for font in settings.fonts]
    return [UserFont(project_name(file.path), store.verified(project_name(file.path)), file.index) for file in files]


def project_fonts(root: Root) -> Fonts:
    """The bundled fonts and the project's own, for a command that builds nothing."""
    settings, _ = load_settings(root)
    return Fonts(load_fonts(settings, Store(root, read_pins(root)))) if settings.fonts else bundled_fonts()


def load_inputs(
    root: Root, cards: Sequence[str] = (), *, pins: Pins | None = None, without: Container[str | None] = ()
) -> Inputs:
    """With `cards`, only the definitions behind those names are read, and never those at the paths in `without`.

    `pins` take the place of the lock's.
    """
    settings, words = load_words(root)
    template_paths = sorted(_template_paths(root, TEMPLATES))
    specs = block_specs(filter(None, map(block_of, template_paths)))
    in_cards = [] if cards else list(root.walk(CARDS))
    paths = [_definition_behind(root, name) for name in cards] if cards else _definitions_among(in_cards)
    definitions: dict[str, Definition] = {}
    mistakes: list[Finding] = []
    for path in dict.fromkeys(path for path in paths if path not in without):
        try:
            definition = load_definition(root, path, specs)
            definitions[definition.name] = definition
        except UsageError as error:
            mistakes += error.findings
    if mistakes:
        raise UsageError.of(mistakes)
    used = {block["type"] for definition in definitions.values() for block in definition.card.block}
    templates = _load_templates(root, template_paths, used)
    return Inputs(root, settings, words, read_pins(root) if pins is None else pins, templates, definitions, in_cards)


def _template_paths(root: Root, folder: str) -> Iterator[str]:
    """Other tools keep their files in `templates/` too, so a folder that cannot be listed is passed over."""
    with suppress(UsageError):
        for leaf, is_folder in root.entries(folder).items():
            if is_folder:
                yield from _template_paths(root, f"{folder}/{leaf}")
            elif leaf.endswith(_TEMPLATE_ENDINGS):
                yield f"{folder}/{leaf}"


def _load_templates(root: Root, paths: list[str], used: set[str]) -> dict[str, str]:
    """Only the templates of the `used` block types must be readable. Any other file may be another tool's."""
    by_block: dict[str, str] = {}
    for path in paths:
        if (block := block_of(path)) in used and by_block.setdefault(block, path) != path:
            raise UsageError("template", f"two templates draw the block '{block}'", path, fix="keep one")
    if not any(map(block_of, paths)):
        return {}
    templates = {}
    for path in paths:
        try:
            templates[path] = root.read_text(path)
        except UsageError:
            if block_of(path) in used:
                raise
    return templates


def _definitions_among(paths: Iterable[str]) -> list[str]:
    return sorted((path for path in paths if path.lower().endswith(DEFINITION_SUFFIX)), key=natural_sort_key)


def _definition_behind(root: Root, card: str) -> str:
    """The path of the card's own definition, or of its batch's."""
    for name in (card, card.rpartition("/")[0]):
        path = definition_path(name)
        if name and root.exists(path) and card_of_definition(root.spelling(path)) == name:
            return path
    known = map(card_of_definition, _definitions_among(root.walk(CARDS)))
    raise UsageError("usage", f"there is no card '{card}'", fix=did_you_mean(card, known, "the cards"))
