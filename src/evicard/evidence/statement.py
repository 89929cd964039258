"""The evidence file: an in-toto Statement v1 whose subjects are receipts and whose predicate is a card's claims.

It holds no more of a receipt than the card shows. Version 2 of the predicate adds `drawing` to version 1, so one set
of types reads both.
"""

from hashlib import sha256
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta, Struct, field

from evicard.base.findings import UsageError
from evicard.base.language import Lang
from evicard.values.model import Kind, Source, Uncertainty

STATEMENT_TYPE: Final = "https://in-toto.io/Statement/v1"
PREDICATE_PREFIX: Final = "urn:evicard:evidence:"
PREDICATE_V1: Final = "urn:evicard:evidence:v1"
PREDICATE_TYPE: Final = "urn:evicard:evidence:v2"

Sha256 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


class Digest(Struct, gc=False):
    sha256: Sha256


class Code(Struct, omit_defaults=True, frozen=True, gc=False):
    """The code that a captured command ran on."""

    commit: Annotated[str | None, Meta(description="The git commit that was checked out.")] = None
    dirty: Annotated[bool | None, Meta(description="Whether the files differed from that commit.")] = None
    inputs: Annotated[str | None, Meta(description="One SHA-256 over the inputs. A dated capture has none.")] = None


class Subject(Struct, omit_defaults=True, gc=False):
    """A receipt, by its path in the project."""

    name: str
    digest: Digest
    annotations: Annotated[Code | None, Meta(description="Only for a capture that records it.")] = None


class Claim(Struct, omit_defaults=True, gc=False):
    """One shown or named value."""

    id: Annotated[str, Meta(description="Its place in the definition: `title`, `values.score`, `block1.item2.value`.")]
    text: Annotated[str, Meta(description="The text as it is shown.")]
    expression: Annotated[str, Meta(description="The definition's string, holes and all.")]
    sources: tuple[Source, ...]
    label: Annotated[str | None, Meta(description="The label of the item that it belongs to.")] = None
    verdict: Annotated[Kind | None, Meta(description="What the text means, where it is a verdict.")] = None
    unit: Annotated[
        str | None, Meta(description="The unit of the number behind the text. A text such as `350 ms` may use another.")
    ] = None
    intervals: Annotated[
        tuple[Uncertainty, ...], Meta(description="What each `±` or `[low, high]` of the value means.")
    ] = ()


class PointInTime(Struct, gc=False):
    time: str
    basis: Literal["at", "captured", "pinned"]


class Correction(Struct, frozen=True, gc=False):
    date: Annotated[str, Meta(pattern="^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]
    supersedes: Annotated[Sha256, Meta(description="The SHA-256 of the evidence file that was published before.")]


class ProjectFile(Struct, omit_defaults=True, frozen=True, gc=False):
    """A font or a template of the project, without which the card cannot be drawn again."""

    name: str
    sha256: Annotated[Sha256, Meta(description="Of a template, that of its UTF-8 text with LF line endings.")]
    index: Annotated[int, Meta(ge=0, description="Which font of a collection.")] = 0


class Drawing(Struct, omit_defaults=True, kw_only=True, gc=False):
    """What a reader needs, beside the values, to draw the card again."""

    revision: Annotated[
        int, Meta(description="The drawing revision. The other keys are read only for the current one.")
    ]
    contract: Annotated[dict[str, Any], Meta(description="The sizes and the contrast of the project's `[contract]`.")]
    theme: Annotated[dict[str, Any], Meta(description="The colours that the project's `[theme]` sets.")]
    fonts: tuple[ProjectFile, ...] = ()
    templates: tuple[ProjectFile, ...] = ()
    content: Annotated[dict[str, Any], Meta(description="The header and the blocks, with their drawn proportions.")]


class Predicate(Struct, omit_defaults=True, kw_only=True, gc=False):
    """Everything that a card says, and where each part was read."""

    card: str
    point_in_time: PointInTime
    values: list[Claim]
    literals: Annotated[list[str], Meta(description="Typed phrases that the typed-number rule was told to allow.")]
    verdict_words: Annotated[dict[str, Kind], Meta(description="The custom verdict words that were used.")]
    definition: Annotated[dict[str, Any], Meta(description="The card's definition, to recompute the values by.")]
    each: Annotated[str | None, Meta(description="For a card of a batch, the path that `{each}` stands for.")] = None
    totals: Annotated[
        tuple[Source, ...], Meta(description="The total rows of tables. Aggregates, ordering and `best` left them out.")
    ] = ()
    # Not "en": msgspec omits a default by identity, which a string loses on its way to a spawned worker.
    lang: Annotated[Lang | None, Meta(description="The language of the built-in words, unless it is English.")] = None
    labels: Annotated[dict[str, str], Meta(description="The author's words in place of built-in ones.")] = {}
    correction: Annotated[Correction | None, Meta(description="Set in an edition that corrects this card.")] = None
    drawing: Annotated[Drawing | None, Meta(description="Absent in version 1, and where there are no blocks.")] = None


class Statement(Struct, gc=False):
    type: Literal["https://in-toto.io/Statement/v1"] = field(name="_type")
    subject: list[Subject]
    predicate_type: Literal["urn:evicard:evidence:v1", "urn:evicard:evidence:v2"] = field(name="predicateType")
    predicate: Predicate

    @property
    def revision(self) -> int | None:
        """The drawing revision. Version 1 was written only with revision 1. None if nothing is drawn."""
        if self.predicate_type == PREDICATE_V1:
            return 1
        return self.predicate.drawing.revision if self.predicate.drawing else None


_ENCODER = msgspec.json.Encoder()


def encode(statement: Statement) -> bytes:
    return msgspec.json.format(_ENCODER.encode(statement), indent=1) + b"\n"


def decode(content: bytes, path: str) -> Statement:
    try:
        return msgspec.json.decode(content, type=Statement)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        fix = "download the file again; if a newer evicard wrote it, upgrade"
        raise UsageError("evidence", f"not an evidence file that this version reads: {error}", path, fix=fix) from None


def digest_of(content: bytes) -> str:
    """What a card's footer and its post cite: the first 12 hex digits of the evidence file's SHA-256."""
    return sha256(content).hexdigest()[:12]
