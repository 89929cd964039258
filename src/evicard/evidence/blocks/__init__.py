"""What each block means: the keys it takes, what it concludes from its items, and how it reads in words.

A block's meaning is chosen by its `type` alone, and is settled before drawing, so that no template can change it.
To add a block, write its module here and its template in `render/templates/`, and list it below.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module

from evicard.definitions.card import BlockSpec
from evicard.evidence.blocks.base import BlockType

BLOCK_TYPES = ["tiles", "gate", "bars", "lineage", "scope", "table", "line", "scatter", "histogram", "note"]
"""The type `tiles` is the class `Tiles` of `tiles.py`, which is imported only once a card has such a block."""


def block_type(name: str) -> BlockType:
    """Any name that is not built in belongs to a template of the project."""
    return _load(name if name in BLOCK_TYPES else "custom")


@cache
def _load(name: str) -> BlockType:
    loaded: BlockType = getattr(import_module(f"{__name__}.{name}"), name.title())()
    return loaded


class _Specs(Mapping[str, type[BlockSpec]]):
    """Loads a block's type only when its keys are asked for."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)

    def __getitem__(self, name: str) -> type[BlockSpec]:
        if name not in self._names:
            raise KeyError(name)
        return block_type(name).spec

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def block_specs(templates: Iterable[str] = ()) -> Mapping[str, type[BlockSpec]]:
    """The keys of each built-in block, and of each block for which the project has one of `templates`."""
    return _Specs((*BLOCK_TYPES, *templates))
