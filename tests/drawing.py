"""Cards made from plain Python data, and the geometry of what they draw."""

import re
from dataclasses import dataclass

import tomlkit
from support import SVG

VARIANTS = ("", ".dark", ".narrow", ".narrow.dark")
LONG_PASS = "PASS_EXPERIMENTAL_INTEGRATION_WITHIN_A_NARROW_SCOPE"
LONG_FAIL = "후속_후보가_필요하여_이번_후보는_기각함"
SETTINGS = f'variants = ["dark", "narrow"]\n[verdicts]\npass = ["{LONG_PASS}"]\nfail = ["{LONG_FAIL}"]\n'
_TYPED = ("type", "best", "scale", "x_scale", "bins", "percentiles")


def define(project, *blocks, settings=SETTINGS):
    """Every value of `blocks` goes to a receipt, and the definition reads it from there."""
    receipt = []

    def read(data, key=None):
        if isinstance(data, dict):
            return {key: read(value, key) for key, value in data.items()}
        if key in ("items", "cells", "gates", "columns"):
            return [read(value) for value in data]
        if key in _TYPED or (isinstance(data, str) and data.startswith("{{ ")):
            return data
        receipt.append(data)
        return f"{{{{ r[{len(receipt) - 1}] }}}}"

    definition = tomlkit.dumps({"block": [read(block) for block in blocks]})
    return project.write("evicard.toml", settings).card(definition, receipt)


def draw(project, *blocks, settings=SETTINGS):
    define(project, *blocks, settings=settings).ok("build")
    return project


def refusal(project, *blocks, settings=SETTINGS):
    """The exit code and the first finding."""
    result = define(project, *blocks, settings=settings).run("build", "--format", "json")
    return result.code, result.findings[0]


@dataclass
class Text:
    text: str
    x: float
    y: float
    right: float
    bold: bool


def body(project, variant=""):
    """The group of the card's first block."""
    groups = project.svg("c" + variant).iterfind(SVG + "g")
    return next(group for group in groups if group.get("transform", "").startswith("translate"))


def texts(group):
    return [
        Text(
            one.text,
            x := float(one.get("x")),
            float(one.get("y")),
            x + float(one.get("textLength")) - 1,
            "font-weight" in one.attrib,
        )
        for one in group.iter(SVG + "text")
    ]


def rects(group, **wanted):
    """The x, y, width and height of each rectangle that has the attributes `wanted`."""
    chosen = (one for one in group.iter(SVG + "rect") if wanted.items() <= dict(one.attrib).items())
    return [tuple(float(one.get(key, 0)) for key in ("x", "y", "width", "height")) for one in chosen]


def polylines(group):
    return [
        [(float(x), float(y)) for x, y in re.findall(r"([^ ,]+),([^ ,]+)", line.get("points"))]
        for line in group.iter(SVG + "polyline")
    ]
