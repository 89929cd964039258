"""The colours of the light and the dark card."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from evicard.base.colour import contrast as contrast_of
from evicard.base.findings import CheckFailed, excerpt
from evicard.definitions import settings

TINT = 0.11
"""The share of a colour in its pale form, such as the panel behind a verdict."""

_TEXT_COLOURS = ("text", "muted", "passing", "failing", "gap")
_LEAST_SHAPE_CONTRAST = 1.5
_DEEPENING_STEPS = 20
_CONTRAST_MARGIN = 0.01
"""Keeps a deepened colour clear of the limit, however the linter's arithmetic rounds."""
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
        """The colour of a verdict's kind, or the text colour for None."""
        if kind is None:
            return self.text
        if kind == "pass":
            return self.passing
        if kind == "fail":
            return self.failing
        if kind != "gap":
            raise ValueError('a verdict\'s kind is "pass", "fail" or "gap", as item.verdict.kind gives it')
        return self.gap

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
    """The project's colours, and the built-in ones for the rest. Only the built-in are deepened to meet `contrast`."""
    configured = asdict(chosen.dark if dark else chosen)
    overrides = {key: value for key, value in configured.items() if value and key != "dark"}
    base = DARK if dark else LIGHT
    deepened: dict[str, Any] = {key: _deepened(getattr(base, key), base, dark, contrast) for key in _TEXT_COLOURS}
    theme = replace(base, **(deepened | overrides))
    if overrides:
        _require_visible_shapes(theme, "[theme.dark]" if dark else "[theme]")
    return theme


def _require_visible_shapes(theme: Theme, section: str) -> None:
    """The linter guards the colours of text. These draw bars and lines, which could vanish unnoticed."""
    for key, colour in (("accent", theme.accent), *(("series", colour) for colour in theme.series)):
        ratio = _contrast_ratio(colour, theme.background)
        if ratio < _LEAST_SHAPE_CONTRAST:
            message = (
                f"the {key} colour {colour} has a contrast of {ratio:.2f} on {theme.background}, "
                f"under {_LEAST_SHAPE_CONTRAST}"
            )
            raise CheckFailed("contrast", message, "evicard.toml", fix=f"set a {key} that can be seen, in {section}")


def _deepened(colour: str, theme: Theme, dark: bool, contrast: float) -> str:
    """`colour`, moved towards black (white on a dark card) until it meets `contrast` on a panel and on its own tint."""
    extreme = "#fff" if dark else "#000"
    for step in range(_DEEPENING_STEPS + 1):
        candidate = blend(extreme, colour, step / _DEEPENING_STEPS)
        backgrounds = (theme.panel, blend(candidate, theme.background, TINT))
        if all(_contrast_ratio(candidate, behind) >= contrast + _CONTRAST_MARGIN for behind in backgrounds):
            break
    return candidate


def _contrast_ratio(first: str, second: str) -> float:
    return contrast_of(_unit_channels(first), _unit_channels(second))


def _unit_channels(code: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in _channels(code))


def _channels(code: str) -> bytes:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", code):
        raise ValueError(f"{excerpt(code)} is not a colour of the form #rrggbb")
    digits = code.removeprefix("#")
    if len(digits) == len("rgb"):
        digits = "".join(digit + digit for digit in digits)
    return bytes.fromhex(digits)


def blend(colour: str, background: str, share: float) -> str:
    """`share` of `colour` over `background`, as an opaque colour."""
    pairs = zip(_channels(colour), _channels(background), strict=True)
    return "#" + bytes(round(over * share + under * (1 - share)) for over, under in pairs).hex()
