"""`verdicts(x)`: every verdict that stands anywhere in some data, so that a card shows one that is added later."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeAlias

from evicard.values.functions.registry import function
from evicard.values.model import Value
from evicard.values.operands import list_of, text_of
from evicard.values.scope import Scope
from evicard.values.verdicts import WORST_FIRST, folded

Path: TypeAlias = tuple[str | int, ...]

VERDICT_KEYS = (
    *("verdict", "disposition", "conclusion", "outcome", "result", "status"),
    *("ok", "passed", "pass", "success"),
)
"""The keys that give a verdict on the object that holds them, likeliest first."""


@function(not_drawn=["x", "skip"])
def verdicts(scope: Scope, x: Value, skip: Value | None = None) -> Value:
    """A list of `key` and `value`. Failures come first, so that showing only its start never hides one."""
    skipped = {text_of(each) for each in list_of(skip) or ()} if skip else set()
    found = []
    for path in verdict_paths(x.data, skipped, scope.verdicts.kind_of):
        value = x
        for key in path:
            value = value.part(key)
        verdict = Value(scope.verdicts.read(value), value.sources)
        found.append(Value({"key": Value(_label(path), x.sources), "value": verdict}, value.sources))
    scope.spend(len(found))
    found.sort(key=lambda each: WORST_FIRST.index(each.data["value"].data.kind))
    return Value(found, x.sources)


def verdict_paths(data: Any, skip: Collection[str], kind_of: Callable[[str], object]) -> Iterator[Path]:
    """The way to each verdict word, and to each boolean under a key such as `ok`.

    `skip` holds the keys of what is passed over, joined by dots and without the indexes of lists.
    """

    def walk(inner: Any, path: Path, dotted: str) -> Iterator[Path]:
        if isinstance(inner, Value):
            inner = inner.data
        if isinstance(inner, dict):
            for key, member in inner.items():
                name = f"{dotted}.{key}" if dotted else key
                if isinstance(member, str | bool | dict | list | Value) and name not in skip:
                    yield from walk(member, (*path, key), name)
        elif isinstance(inner, list):
            for index, element in enumerate(inner):
                yield from walk(element, (*path, index), dotted)
        elif path and isinstance(path[-1], str):
            if _is_flag(inner):
                if str(_without_text(path)[-1]).lower() in VERDICT_KEYS:
                    yield path
            elif isinstance(inner, str) and kind_of(inner):
                yield path

    return walk(data, (), "")


def _is_flag(data: Any) -> bool:
    """Whether it is a boolean, or how a table writes one or null. Under most keys that is a setting."""
    return isinstance(data, bool) or (isinstance(data, str) and folded(data) in ("true", "false", "null"))


def _without_text(path: Path) -> Path:
    """The text of an XML element goes by the element's name: `ok[0].text` is `ok`."""
    return path[:-2] if len(path) > 2 and path[-2:] == (0, "text") else path


def _label(path: Path) -> str:
    """The verdict at `lint.status` is called `lint`. Rows are counted from one."""
    path = _without_text(path)
    if len(path) > 1 and isinstance(path[-2], str) and str(path[-1]).lower() in VERDICT_KEYS:
        path = path[:-1]
    return " · ".join(key if isinstance(key, str) else f"#{key + 1}" for key in path)
