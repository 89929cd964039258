"""A schema error in the user's terms: which key, what is wrong with it, and what was probably meant."""

import re
from typing import Any

from evicard.base.findings import did_you_mean
from evicard.definitions.lines import KeyPath

_TERMS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "datetime": "a time",
    "date": "a date",
}


def describe_mistake(error: str, data: Any, schema: type) -> tuple[KeyPath, str, str]:
    """The keys that lead to the mistake, a message and a fix, from what msgspec says of it."""
    import msgspec.inspect

    # msgspec has no structured errors. Its messages read: Expected `str`, got `int` - at `$.block[0].title`
    problem, _, place = error.partition(" - at `$")
    keys, types = _follow(place.rstrip("`"), data, _plain_types(msgspec.inspect.type_info(schema)))
    key = next((key for key in reversed(keys) if isinstance(key, str)), "the file")
    if found := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = [field.encode_name for kind in types for field in getattr(kind, "fields", ())]
        return (*keys, found[1]), f"unknown key '{found[1]}'", did_you_mean(found[1], known, "the keys here")
    if found := re.fullmatch("Object missing required field `(.*)`", problem):
        return keys, f"the key '{found[1]}' is missing", f"add {found[1]} = ..."
    if found := re.fullmatch("Invalid enum value '(.*)'", problem, re.DOTALL):
        known = [str(value) for kind in types for value in getattr(kind, "values", ())]
        return keys, f"'{found[1]}' is not a choice for '{key}'", did_you_mean(found[1], known, "the choices")
    wording = re.sub("`(.*?)`", lambda found: _in_words(found[1]), problem).replace("Expected", "expected")
    if "^#" in problem:  # The pattern of a colour.
        fix = "write a colour as #rrggbb"
    elif keys == ("block",):
        fix = "write [[block]], with double brackets"
    else:
        fix = "`evicard schema` lists every key's type"
    return keys, f"'{key}': {wording}", fix


def _in_words(types: str) -> str:
    """A union as msgspec writes it, such as `str | null`, in the words of the manual."""
    names = [name for name in types.split(" | ") if name != "null"]
    # The schema lets a bare number through only so that the typed-number rule can explain it. Do not recommend one.
    if {"str", "int", "bool"} <= {*names}:
        names = ["str", *(name for name in names if name == "object")]
    return " or ".join(_TERMS.get(name, name) for name in names)


def _plain_types(kind: Any) -> list[Any]:
    """The plain types behind a union or an annotation."""
    if hasattr(kind, "types"):
        return [option for member in kind.types for option in _plain_types(member)]
    return _plain_types(kind.type) if hasattr(kind, "extra_json_schema") else [kind]


def _follow(place: str, data: Any, types: list[Any]) -> tuple[KeyPath, list[Any]]:
    """Walks msgspec's path through `data` and its `types` together. Returns the keys, and the types expected there."""
    keys: KeyPath = ()
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", place):
        if name:
            key: str | int = name
            inner = [field.type for kind in types for field in getattr(kind, "fields", ()) if field.encode_name == name]
        elif index == "...":
            # msgspec does not say which key of a free table it means.
            inner = [kind.value_type for kind in types if hasattr(kind, "value_type")]
            key = next((key for key, value in data.items() if not _is_valid(value, inner[0])), next(iter(data)))
        else:
            key, inner = int(index), [kind.item_type for kind in types if hasattr(kind, "item_type")]
        keys = (*keys, key)
        data = data[key]
        types = [plain for kind in inner for plain in _plain_types(kind)]
    return keys, types


def _is_valid(value: Any, kind: Any) -> bool:
    """Whether `value` is right for an entry of a free table, such as `[receipts]` or `[values]`."""
    import msgspec

    table = next((option.cls for option in _plain_types(kind) if hasattr(option, "cls")), None)
    try:
        msgspec.convert(value, str | table if table else str | int | bool)
    except msgspec.ValidationError:
        return False
    return True
