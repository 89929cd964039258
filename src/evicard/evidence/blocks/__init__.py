"""What each block means: the keys it takes, what it concludes from its items, and how it reads in words.

A block's meaning is chosen by its `type` alone, and is settled before drawing, so that no template can change it.
To add a block, write its module here and its template in `render/templates/`, and list it below.
"""

from collections.abc import Iterable

from evicard.definitions.card import BlockSpec
from evicard.evidence.blocks.bars import Bars
from evicard.evidence.blocks.base import BlockType
from evicard.evidence.blocks.custom import Custom
from evicard.evidence.blocks.gate import Gate
from evicard.evidence.blocks.histogram import Histogram
from evicard.evidence.blocks.line import Line
from evicard.evidence.blocks.lineage import Lineage
from evicard.evidence.blocks.note import Note
from evicard.evidence.blocks.scatter import Scatter
from evicard.evidence.blocks.scope import Scope
from evicard.evidence.blocks.table import Table
from evicard.evidence.blocks.tiles import Tiles

BLOCK_TYPES: dict[str, BlockType] = {
    "tiles": Tiles(),
    "gate": Gate(),
    "bars": Bars(),
    "lineage": Lineage(),
    "scope": Scope(),
    "table": Table(),
    "line": Line(),
    "scatter": Scatter(),
    "histogram": Histogram(),
    "note": Note(),
}
_CUSTOM = Custom()


def block_type(name: str) -> BlockType:
    """Any name that is not built in belongs to a template of the project."""
    return BLOCK_TYPES.get(name, _CUSTOM)


def block_specs(templates: Iterable[str] = ()) -> dict[str, type[BlockSpec]]:
    """The keys of each built-in block, and of each block for which the project has one of `templates`."""
    return {name: block_type(name).spec for name in (*BLOCK_TYPES, *templates)}
