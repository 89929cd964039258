"""The functions that templates call by name. To offer another, add it to one of the two tables."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import signature
from types import MethodType
from typing import TypeAlias

from evicard.render.canvas import Canvas

Helper: TypeAlias = Callable[..., object]

CANVAS_HELPERS = [
    "text",
    "word",
    "measure",
    "figure",
    "figure_width",
    "verdict",
    "verdict_width",
    "advisory",
    "mark",
    "rect",
    "reach",
    "tint",
]
LAYOUT_HELPERS = {
    "axes": ["axes", "zero"],
    "cells": ["cell", "field", "heading", "row_name"],
    "chart": ["chart"],
    "columns": ["bands"],
    "entries": ["entry", "legend", "stack"],
    "grid": ["gate_columns", "grid"],
    "groups": ["groups"],
    "grouped": ["grouped_bars"],
    "histogram": ["histogram"],
    "markers": ["marker", "whiskers"],
    "scatter": ["scatter"],
    "scales": ["bars", "shares"],
}
"""By their module of `layout/`, which is imported when a template first calls one of them."""


def bind_helpers(canvas: Canvas) -> dict[str, Helper]:
    """Each helper by its name. One whose first parameter is `canvas` or `self` gets it, so templates leave it out."""
    bound: dict[str, Helper] = {name: getattr(canvas, name) for name in CANVAS_HELPERS}
    for module, names in LAYOUT_HELPERS.items():
        bound |= {name: _layout_helper(canvas, module, name) for name in names}
    return bound


def _layout_helper(canvas: Canvas, module: str, name: str) -> Helper:
    @cache
    def load() -> Helper:
        helper: Helper = getattr(import_module(f"evicard.render.layout.{module}"), name)
        return MethodType(helper, canvas) if "canvas" in signature(helper).parameters else helper

    return lambda *args, **kwargs: load()(*args, **kwargs)
