"""An unbound figure as data: where it stands, and what it reads as."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from evicard.posts.document import Passage
from evicard.values.model import Kind


class UnboundFigure(Struct):
    kind: Literal["number", "verdict", "claim"]
    """A claim is a result in words or signs that no single value spells, such as "all tests pass"."""
    text: str
    """As a reader sees it, without its unit: `43/43`, `-1,200.5`, `twelve`, `PASS`, `모두 통과했다`."""
    start: int
    """The offset in the file's bytes. Up to `end` the source is `text`, unless markup or an escape is inside it."""
    end: int
    line: int
    column: int
    numbers: tuple[Decimal, ...]
    """What a number reads as, whatever its unit: 98 for `98%`, both halves of `43/43`. Empty if it has no reading."""
    verdict: Kind | None
    """What a verdict means."""
    unit: str
    """The unit, counter or counted word that follows, if any: `%`, `ms`, `개`, `tools`."""
    sentence: str
    """The sentence or table row around it. Private characters are blanked."""
    position: int
    """Where `text` starts in `sentence`."""
    passage: Passage
    passage_position: int
    """Where `text` starts in the passage's text."""

    @property
    def in_words(self) -> bool:
        return self.kind == "number" and not any(map(str.isdigit, self.text))
