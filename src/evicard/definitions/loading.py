"""TOML files to settings and definitions. A mistake names the file, the line and the likely fix."""

import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from evicard.base.files import Root
from evicard.base.findings import UsageError, did_you_mean
from evicard.base.outputs import card_of_definition
from evicard.base.toml_errors import reason_and_line
from evicard.definitions.card import BlockSpec, CardSpec, Definition
from evicard.definitions.lines import KeyPath, line_of
from evicard.definitions.mistakes import describe_mistake
from evicard.definitions.settings import Settings

SETTINGS_FILE = "evicard.toml"
_T = TypeVar("_T")


def _parse(source: str, path: str, rule: str, parse_float: Callable[[str], Any]) -> dict[str, Any]:
    try:
        return tomllib.loads(source, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        message, line = reason_and_line(error, source)
        raise UsageError(rule, f"not valid TOML: {message}", path, line, _toml_advice(message)) from None
    except (RecursionError, ValueError):
        raise UsageError("limit", "the file is nested too deeply, or a number in it is too long", path) from None


def _toml_advice(message: str) -> str:
    if "\\" in message or "hex value" in message:
        return "put text that holds a backslash in 'single quotes'"
    if "overwrite" in message or "twice" in message:
        return "set each key once; repeat a block with [[block]]"
    return 'put text in quotes, as in value = "{{ r.score }}", and keep each { ... } on one line'


def _convert(data: Any, schema: type[_T], rule: str, path: str, source: str, parent_keys: KeyPath = ()) -> _T:
    """`data` as the type `schema`. `parent_keys` lead to `data` in the file, for the line of a mistake."""
    try:
        return msgspec.convert(data, schema)
    except msgspec.ValidationError as error:
        keys, message, fix = describe_mistake(str(error), data, schema)
        raise UsageError(rule, message, path, line_of(source, parent_keys + keys) or 1, fix) from None


def load_settings(root: Root) -> tuple[Settings, str]:
    """The settings, and their file's text."""
    source = root.read_text(SETTINGS_FILE) if root.exists(SETTINGS_FILE) else ""
    data = _parse(source, SETTINGS_FILE, "settings", float)
    return _convert(data, Settings, "settings", SETTINGS_FILE, source), source


def load_definition(root: Root, path: str, specs: Mapping[str, type[BlockSpec]]) -> Definition:
    return parse_definition(path, root.read_text(path), specs)


def parse_definition(path: str, source: str, specs: Mapping[str, type[BlockSpec]]) -> Definition:
    # As a hole, a typed 0.80 keeps its digits and never passes through a float.
    document = _parse(source, path, "definition", lambda token: "{{ " + token + " }}")
    return definition_of(card_of_definition(path), path, source, document, specs)


def definition_of(
    name: str, path: str, source: str, document: dict[str, Any], specs: Mapping[str, type[BlockSpec]]
) -> Definition:
    """`specs` has the keys of every block type that the definition may use."""
    card = _convert(document, CardSpec, "definition", path, source)
    blocks: list[BlockSpec] = []
    for index, block in enumerate(card.block):
        kind = block.get("type")
        if not isinstance(kind, str) or kind not in specs:
            message = f"there is no block type '{kind}'" if kind else "a block has no type"
            fix = did_you_mean(str(kind), specs, "the types")
            raise UsageError("definition", message, path, line_of(source, ("block", index, "type")), fix)
        numbers = {key: _as_numbers(block[key]) for key in specs[kind].PLAIN_NUMBERS if key in block}
        blocks.append(_convert(block | numbers, specs[kind], "definition", path, source, ("block", index)))
    return Definition(name, path, source, document, card, blocks)


def _as_numbers(given: Any) -> Any:
    """`given`, with a float again for each one that `parse_definition` made a hole of."""
    if isinstance(given, list):
        return list(map(_as_numbers, given))
    if isinstance(given, str) and given.startswith("{{ "):
        with suppress(ValueError):
            return float(given.strip("{}"))
    return given
