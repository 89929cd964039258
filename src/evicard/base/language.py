"""The language of a card, a post or a page: the built-in words in it, and the project's own in their place."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from evicard.base.labels import LABELS
from evicard.base.patterns import lazy_pattern

Lang: TypeAlias = Literal["en", "ko"]
FIELD = lazy_pattern(r"\{(\w+)\}")


class Language(Struct, frozen=True, eq=False):
    code: Lang = "en"
    labels: dict[str, str] = {}
    """The project's own words, by the keys of `LABELS`."""

    def template(self, key: str, count: object = None) -> str:
        """The label with its fields unfilled. `count` chooses between singular and plural."""
        if key in self.labels:
            return self.labels[key]
        label = LABELS[key]
        if self.code == "ko":
            return label.ko
        return label.en_singular if count == 1 and label.en_singular else label.en

    def say(self, key: str, /, **fields: object) -> str:
        template = self.template(key, fields.get("count"))
        if not fields:
            return template
        said = {name: field.said_in(self) if type(field) is Sentence else field for name, field in fields.items()}
        return filled(template, said)


ENGLISH = Language()


def filled(template: str, fields: Mapping[str, object]) -> str:
    """Unlike `str.format`, this takes any other brace for text, and lets no template reach an attribute."""
    return FIELD.sub(lambda field: str(fields.get(field[1], field[0])), template)


class Sentence(Struct, frozen=True):
    """A label and its fields, from code that does not know the reader's language. As `str` it is English."""

    key: str
    fields: tuple[tuple[str, object], ...] = ()

    def said_in(self, language: Language) -> str:
        return language.say(self.key, **dict(self.fields))

    def __str__(self) -> str:
        return self.said_in(ENGLISH)


def sentence(key: str, /, **fields: object) -> Sentence:
    return Sentence(key, tuple(fields.items()))
