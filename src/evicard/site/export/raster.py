"""Draws a card as a PNG at twice its size. Its text is outlines, so the result does not depend on installed fonts."""

import re

from evicard.site.png_files import add_signature

SCALE = 2
MOST_PIXELS = 100_000_000
"""Drawing takes four bytes a pixel, and a failed allocation ends the process."""

_SIZE = re.compile(rb' width="([\d.]+)" height="([\d.]+)"')


def fits(svg: bytes) -> bool:
    """Whether the PNG of this card would stay within `MOST_PIXELS`."""
    size = _SIZE.search(svg)
    return size is not None and float(size[1]) * float(size[2]) * SCALE**2 <= MOST_PIXELS


def png_of(svg: bytes) -> bytes:
    from resvg import render, usvg

    tree = usvg.Tree.from_str(svg.decode(), usvg.Options.default())
    width, height = tree.int_size()
    png = render(tree, (SCALE, 0, 0, 0, SCALE, 0), bg_size=(SCALE * width, SCALE * height))
    return add_signature(png, svg)
