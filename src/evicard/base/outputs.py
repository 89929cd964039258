"""The variants in which a card is drawn, and the names of the files that a build writes for it."""

from collections.abc import Container
from enum import StrEnum
from typing import Final

from evicard.base.files import project_name
from evicard.base.patterns import lazy_pattern

CARDS: Final = "cards"
"""The folder that holds definitions and everything built from them."""
EDITIONS: Final = "editions"
"""The folder that holds the editions of frozen posts, each in a folder that is named by its digest."""
SOURCE_FOLDERS: Final = (CARDS, EDITIONS, "receipts", "templates", ".git")
"""The folders that no copy of a card and no export may be written into."""
EXPORT_MANIFEST: Final = ".evicard-export.json"
"""The file by which an export's folder is known."""
COPIES: Final = f"{CARDS}/.evicard-copies"
"""Lists each copy that the last build made for `assets`, with its original. No other copy is ever removed."""
DEFINITION_SUFFIX: Final = ".toml"
EVIDENCE_SUFFIX: Final = ".evidence.json"
SVG_SUFFIX: Final = ".svg"
NARROW_WIDTH: Final = 324
"""The width in px of a README's column on a phone, at which the narrow variants are drawn and judged."""
_IN_EDITION = lazy_pattern(rf"{EDITIONS}/([0-9a-f]{{12}})(?:/|\Z)")


class Variant(StrEnum):
    """One drawing of a card. Its value is what stands between the card's name and `.svg`."""

    LIGHT = ""
    DARK = ".dark"
    NARROW = ".narrow"
    NARROW_DARK = ".narrow.dark"

    @property
    def is_dark(self) -> bool:
        return self in (Variant.DARK, Variant.NARROW_DARK)

    @property
    def is_narrow(self) -> bool:
        return self in (Variant.NARROW, Variant.NARROW_DARK)


def variants_for(setting: Container[str]) -> tuple[Variant, ...]:
    """The variants that the `variants` setting asks for. The light, wide one is always the first."""
    return tuple(
        variant
        for variant in Variant
        if ("dark" in setting or not variant.is_dark) and ("narrow" in setting or not variant.is_narrow)
    )


def possible_variants(stem: str) -> list[tuple[str, Variant]]:
    """Each card and variant whose file could be `<stem>.svg`, the longest card name first.

    There can be several, because a card may itself be named `theme.dark`.
    """
    return [(stem.removesuffix(variant), variant) for variant in Variant if stem.endswith(variant)]


def definition_path(card: str) -> str:
    return f"{CARDS}/{card}{DEFINITION_SUFFIX}"


def evidence_path(card: str) -> str:
    return f"{CARDS}/{card}{EVIDENCE_SUFFIX}"


def svg_path(card: str, variant: Variant = Variant.LIGHT) -> str:
    return f"{CARDS}/{card}{variant}{SVG_SUFFIX}"


def png_path(svg: str) -> str:
    """The PNG that `export` writes beside the drawing at `svg`."""
    return svg.removesuffix(SVG_SUFFIX) + ".png"


def edition_folder(digest: str) -> str:
    return f"{EDITIONS}/{digest}"


def edition_of(path: str) -> str | None:
    """The digest of the edition whose folder is or holds `path`. Anything else in `editions/` is the author's."""
    found = _IN_EDITION.match(path)
    return found[1] if found else None


def card_of_definition(path: str) -> str:
    """The card's name for `cards/<name>.toml`, whose suffix may be in any letter case."""
    return path.removeprefix(f"{CARDS}/")[: -len(DEFINITION_SUFFIX)]


def card_name(given: str) -> str:
    """`pilot` for any of `pilot`, `cards/pilot.toml` and `../project/cards/pilot.svg`, as a user may type it."""
    name, folder = project_name(given), f"{CARDS}/"
    for suffix in (DEFINITION_SUFFIX, EVIDENCE_SUFFIX, SVG_SUFFIX):
        if name.endswith(suffix):
            name = name.removesuffix(suffix)
            return name.removeprefix(folder) if name.startswith(folder) else name.rpartition(f"/{folder}")[2]
    return name.removeprefix(folder)


def cards_with_file(path: str) -> list[str]:
    """The names of the cards that could have this file. `a.dark.svg` may be of the card `a` or of `a.dark`."""
    if not path.startswith(f"{CARDS}/"):
        return []
    name = path.removeprefix(f"{CARDS}/")
    endings = [EVIDENCE_SUFFIX, *(variant + SVG_SUFFIX for variant in Variant)]
    return [name.removesuffix(ending) for ending in endings if name.endswith(ending)]
