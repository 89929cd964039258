"""A schema error in the user's terms: which key, what is wrong with it, and what was probably meant."""

import re
from typing import Any

from evicard.base.findings import did_you_mean
from evicard.definitions.lines import KeyPath

_TERMS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false", "array": "a list"}
_TERMS |= {"object": "a table", "datetime": "a time", "date": "a date"}


def explain(error: str, data: Any, schema: type) -> tuple[KeyPath, str, str]:
    """The keys that lead to the mistake, a message and a fix, from what msgspec says of it."""
    import msgspec.inspect

    problem, _, place = error.partition(" - at `$")
    keys, kinds = _follow(place.rstrip("`"), data, _options(msgspec.inspect.type_info(schema)))
    key = next((key for key in reversed(keys) if isinstance(key, str)), "the file")
    if found := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = [field.encode_name for kind in kinds for field in getattr(kind, "fields", ())]
        return (*keys, found[1]), f"unknown key '{found[1]}'", did_you_mean(found[1], known, "the keys here")
    if found := re.fullmatch("Object missing required field `(.*)`", problem):
        return keys, f"the key '{found[1]}' is missing", f"add {found[1]} = ..."
    if found := re.fullmatch("Invalid enum value '(.*)'", problem, re.DOTALL):
        known = [str(value) for kind in kinds for value in getattr(kind, "values", ())]
        return keys, f"'{found[1]}' is not a choice for '{key}'", did_you_mean(found[1], known, "the choices")
    wording = re.sub("`(.*?)`", lambda found: _in_words(found[1]), problem).replace("Expected", "expected")
    fix = "write [[block]], with double brackets" if keys == ("block",) else "`evicard schema` lists every key's type"
    return keys, f"'{key}': {wording}", "write a colour as #rrggbb" if "^#" in problem else fix


def _in_words(types: str) -> str:
    names = [name for name in types.split(" | ") if name != "null"]
    if {"str", "int", "bool"} <= {*names}:  # A bare number passes the schema only to meet the typed-number rule.
        names = ["str", *(name for name in names if name == "object")]
    return " or ".join(_TERMS.get(name, name) for name in names)


def _options(kind: Any) -> list[Any]:
    """The plain types behind a union or an annotation."""
    if hasattr(kind, "types"):
        return [option for member in kind.types for option in _options(member)]
    return _options(kind.type) if hasattr(kind, "extra_json_schema") else [kind]


def _follow(place: str, data: Any, kinds: list[Any]) -> tuple[KeyPath, list[Any]]:
    keys: KeyPath = ()
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", place):
        if name:
            key: str | int = name
            inner = [field.type for kind in kinds for field in getattr(kind, "fields", ()) if field.encode_name == name]
        elif index == "...":
            # msgspec does not say which key of a free table it means.
            inner = [kind.value_type for kind in kinds if hasattr(kind, "value_type")]
            key = next((key for key, value in data.items() if not _fits(value, inner[0])), next(iter(data)))
        else:
            key, inner = int(index), [kind.item_type for kind in kinds if hasattr(kind, "item_type")]
        keys, data, kinds = (*keys, key), data[key], [option for kind in inner for option in _options(kind)]
    return keys, kinds


def _fits(value: Any, kind: Any) -> bool:
    import msgspec

    table = next((option.cls for option in _options(kind) if hasattr(option, "cls")), None)
    try:
        msgspec.convert(value, str | table if table else str | int | bool)
    except msgspec.ValidationError:
        return False
    return True
