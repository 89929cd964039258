"""The language of a card, a post or a page."""

from typing import Literal, TypeAlias

from msgspec import Struct

Lang: TypeAlias = Literal["en", "ko"]


class Language(Struct, frozen=True):
    code: Lang = "en"


ENGLISH = Language()
