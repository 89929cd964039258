"""The colours of the light and the dark card."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from evicard.definitions import settings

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
        return (
            self.passing
            if kind == "pass"
            else self.failing
            if kind == "fail"
            else self.gap
            if kind == "gap"
            else self.text
        )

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


def theme_of(colours: settings.Theme, dark: bool) -> Theme:
    chosen = {
        key: colour for key, colour in asdict(colours.dark if dark else colours).items() if colour and key != "dark"
    }
    return replace(DARK if dark else LIGHT, **chosen)


def blend(colour: str, ground: str, share: float) -> str:
    """`share` of `colour` over `ground`, as an opaque colour."""
    channels = [
        bytes.fromhex(code[1:] if len(code) == 7 else "".join(digit * 2 for digit in code[1:]))
        for code in (colour, ground)
    ]
    return "#" + bytes(round(a * share + b * (1 - share)) for a, b in zip(*channels, strict=True)).hex()
