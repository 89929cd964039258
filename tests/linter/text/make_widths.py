"""Writes the linter's table of glyph measures: `python tests/linter/text/make_widths.py FOLDER`.

FOLDER is searched for the DejaVu and Liberation fonts. Liberation has the widths of Arial, Times and Courier.
"""

import json
import sys
from pathlib import Path

from fontTools.ttLib import TTFont

FONTS = {
    "arial": ("LiberationSans-Regular", "LiberationSans-Bold"),
    "times": ("LiberationSerif-Regular", "LiberationSerif-Bold"),
    "wide-sans": ("DejaVuSans", "DejaVuSans-Bold"),
    "wide-serif": ("DejaVuSerif", "DejaVuSerif-Bold"),
    "mono": ("DejaVuSansMono", "DejaVuSansMono-Bold"),
}
RANGES = [(0x20, 0x7E), (0xA0, 0xAC), (0xAE, 0xFF), (0x391, 0x3A1), (0x3A3, 0x3C9), (0x410, 0x44F)]
CHARACTERS = "".join(chr(code) for first, last in RANGES for code in range(first, last + 1)) + "–—‘’“”•…€−≤≥≈≠→←↑↓∞√"


def measures(path: Path) -> list[list[int]]:
    """For each character: advance, left bearing, top, right bearing and bottom, in thousandths of an em."""
    font = TTFont(path)
    names, scale, rows = font.getBestCmap(), 1000 / font["head"].unitsPerEm, []
    for character in CHARACTERS:
        advance, glyph = font["hmtx"][names[ord(character)]][0], font["glyf"][names[ord(character)]]
        ink = (glyph.xMin, -glyph.yMax, advance - glyph.xMax, -glyph.yMin) if glyph.numberOfContours else (0, 0, 0, 0)
        rows.append([round(value * scale) for value in (advance, *ink)])
    return rows


if __name__ == "__main__":
    table = {"characters": CHARACTERS} | {
        name + weight: measures(next(Path(sys.argv[1]).rglob(stem + ".ttf")))
        for name, stems in FONTS.items()
        for weight, stem in zip(("", " bold"), stems, strict=True)
    }
    lines = (f'"{key}":' + json.dumps(value, separators=(",", ":")) for key, value in table.items())
    Path(__file__).parents[3].joinpath("src/evicard/linter/text/widths.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n"
    )
