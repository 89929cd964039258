"""The colours of the light and the dark card."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from evicard.base.colour import contrast as contrast_of
from evicard.base.findings import CheckFailed, excerpt
from evicard.definitions import settings

_INKS = ("text", "muted", "passing", "failing", "gap")
_VISIBLE = 1.5
_DASHES = ("none", "7 4", "2 3", "11 3 2 3", "4 4", "14 5", "7 3 2 3 2 3")


class Theme(Struct, frozen=True):
    background: str
    panel: str
    border: str
    text: str
    muted: str
    accent: str
    passing: str
    failing: str
    gap: str
    series: tuple[str, ...]

    def of(self, kind: str | None) -> str:
        """The colour of a verdict's kind; of anything else, the text colour."""
        if kind is None:
            return self.text
        return self.passing if kind == "pass" else self.failing if kind == "fail" else self.gap

    def pen(self, number: int) -> tuple[str, str]:
        """The colour and dash pattern of a series, so that colour alone never tells two apart."""
        return self.series[number % len(self.series)], _DASHES[number % len(_DASHES)]


LIGHT = Theme(
    background="#ffffff",
    panel="#f4f6f9",
    border="#dfe4ea",
    text="#111827",
    muted="#535e70",
    accent="#2558d4",
    passing="#0a7340",
    failing="#b91c24",
    gap="#875700",
    series=("#2558d4", "#c2500f", "#0b7f86", "#8b3fc6", "#b82867", "#5c7014"),
)
DARK = Theme(
    background="#12161f",
    panel="#1c222e",
    border="#303949",
    text="#eef1f6",
    muted="#a3adbd",
    accent="#82aaff",
    passing="#56d68a",
    failing="#ff8a8f",
    gap="#f0c05a",
    series=("#82aaff", "#ffa163", "#4fd1d9", "#cb9dff", "#ff8dbd", "#b7cf5e"),
)


def theme_of(chosen: settings.Theme, dark: bool, contrast: float = 4.5) -> Theme:
    """The built-in colours, deepened to meet a raised `contrast`, under the project's own, which are never changed."""
    own = {key: value for key, value in asdict(chosen.dark if dark else chosen).items() if value and key != "dark"}
    base = DARK if dark else LIGHT
    deepened: dict[str, Any] = {key: _deepened(getattr(base, key), base, dark, contrast) for key in _INKS}
    theme = replace(base, **(deepened | own))
    for key, colour in (("accent", theme.accent), *(("series", colour) for colour in theme.series)):
        # The linter guards the colours of text. These draw bars and lines, which could vanish unnoticed.
        if own and (ratio := _ratio(colour, theme.background)) < _VISIBLE:
            message = f"the {key} colour {colour} has a contrast of {ratio:.2f} on {theme.background}, under {_VISIBLE}"
            fix = f"set a {key} that can be seen, in [theme{'.dark' * dark}]"
            raise CheckFailed("contrast", message, "evicard.toml", fix=fix)
    return theme


def _deepened(colour: str, theme: Theme, dark: bool, contrast: float) -> str:
    for step in range(21):
        ink = blend("#fff" if dark else "#000", colour, step / 20)
        grounds = (theme.panel, blend(ink, theme.background, 0.11))
        if all(_ratio(ink, ground) >= contrast + 0.01 for ground in grounds):
            break
    return ink


def _ratio(first: str, second: str) -> float:
    return contrast_of(*(tuple(channel / 255 for channel in _channels(code)) for code in (first, second)))


def _channels(code: str) -> bytes:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", code):
        raise ValueError(f"{excerpt(code)} is not a colour of the form #rrggbb")
    return bytes.fromhex(code[1:] if len(code) == 7 else "".join(digit * 2 for digit in code[1:]))


def blend(colour: str, ground: str, share: float) -> str:
    """`share` of `colour` over `ground`, as an opaque colour."""
    pairs = zip(_channels(colour), _channels(ground), strict=True)
    return "#" + bytes(round(over * share + under * (1 - share)) for over, under in pairs).hex()
