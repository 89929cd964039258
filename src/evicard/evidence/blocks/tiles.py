"""`tiles`: a grid of figures. It concludes nothing."""

from evicard.definitions.card import BlockSpec, ItemSpec
from evicard.evidence.blocks.base import BlockType


class TilesSpec(BlockSpec, frozen=True):
    """A grid of figures."""

    items: list[ItemSpec]


class Tiles(BlockType):
    spec = TilesSpec
