"""`verdicts(x)`: every verdict that stands anywhere in some data, so that a card shows one that is added later."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

from evicard.base.patterns import lazy_pattern
from evicard.values.model import GAP, Value
from evicard.values.operands import list_of, text_of
from evicard.values.scope import Scope
from evicard.values.verdicts import WORST_FIRST, folded

Path: TypeAlias = tuple[str | int, ...]

VERDICT_KEYS = (
    *("verdict", "disposition", "conclusion", "outcome", "result", "status"),
    *("ok", "passed", "pass", "success"),
)
"""The keys that give a verdict on the object that holds them, likeliest first."""


_ONLY_FOR_VERDICTS = ("verdict", "disposition", "판정")
_FLAG_KEYS = ("ok", "passed", "pass", "success")
_WORD = lazy_pattern(r"[^\W\d][\w-]{0,39}(?: [\w-]{1,20})?")
_SOUNDS_LIKE_FAILURE = lazy_pattern(
    r"(?i)(?:not[ _-]|unsuccess|fail|error|reject|abort|crash|den[yi]|실패|불합격|탈락|부적합)"
)


def list_verdicts(scope: Scope, holders: Sequence[Value], skip: Value | None) -> list[Value]:
    """The `key` and `value` of each verdict. Failures come first, so that showing only the start never hides one."""
    skipped = {text_of(each) for each in list_of(skip) or ()} if skip else set()
    found = []
    for holder in holders:
        for path in verdict_paths(holder.data, skipped, scope.verdicts.kind_of):
            value = reduce(Value.part, path, holder)
            is_read = type(value.data) is bool or (type(value.data) is str and scope.verdicts.kind_of(value.data))
            verdict = Value(scope.verdicts.read(value) if is_read else GAP, value.sources)
            found.append(Value({"key": Value(_label(path), holder.sources), "value": verdict}, value.sources))
    scope.spend(len(found))
    return sorted(found, key=lambda each: WORST_FIRST.index(each.data["value"].data.kind))


def verdict_paths(data: Any, skip: Collection[str], kind_of: Callable[[str], object]) -> Iterator[Path]:
    """The way to each verdict word, and to each boolean under a key such as `ok`.

    It also gives the way to what stands in a verdict's place and cannot be read as one, so that none passes unseen.
    `skip` holds the keys of what is passed over, joined by dots and without the indexes of lists.
    """

    def walk(inner: Any, path: Path, dotted: str) -> Iterator[Path]:
        if isinstance(inner, Value):
            inner = inner.data
        if isinstance(inner, dict):
            for key, member in inner.items():
                name = f"{dotted}.{key}" if dotted else key
                if name in skip:
                    continue
                if isinstance(member, str | bool | dict | list | Value):
                    yield from walk(member, (*path, key), name)
                elif not path and not member and key.lower() in (*_FLAG_KEYS, *_ONLY_FOR_VERDICTS):
                    yield (key,)  # Zero or null.
        elif isinstance(inner, list):
            for index, element in enumerate(inner):
                yield from walk(element, (*path, index), dotted)
        elif path and isinstance(path[-1], str):
            if _is_flag(inner):
                if str(_without_text(path)[-1]).lower() in VERDICT_KEYS:
                    yield path
            elif isinstance(inner, str) and (kind_of(inner) or _is_unlisted_word(path[-1].lower(), inner)):
                yield path

    return walk(data, (), "")


def _is_unlisted_word(key: str, text: str) -> bool:
    """Under `status` or `result`, most words are no verdict: `completed`, or the name of a file."""
    if key in _ONLY_FOR_VERDICTS:
        return bool(_WORD.fullmatch(text))
    return key in (*VERDICT_KEYS, "결과", "상태") and bool(_WORD.fullmatch(text) and _SOUNDS_LIKE_FAILURE.match(text))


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
