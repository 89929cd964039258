"""Text is at least as large as the contract asks, at the shown width."""

from math import ceil, floor

from evicard.linter.scene.model import Fault, Scene

_TOLERANCE = 1e-6


def check(scene: Scene) -> list[Fault]:
    return [
        _fault(scene, number, text.size, text.min_size)
        for number, text in enumerate(scene.texts)
        if text.min_size and text.size is not None and text.size + _TOLERANCE < text.min_size
    ]


def _fault(scene: Scene, number: int, size: float, min_size: float) -> Fault:
    # The measure is rounded down and the advice up, so that neither crosses the limit.
    shown = floor(size * 100 + _TOLERANCE) / 100
    message = f"is {shown:g} px when shown {scene.canvas[2]:g} px wide, under the {min_size:g} px required"
    if size < _TOLERANCE:
        return scene.fault(number, message, "give it a size, and do not scale it to nothing")
    written = scene.texts[number].font_size
    needed = ceil(written * min_size / size * 10 - _TOLERANCE) / 10
    if scene.texts[number].squeezed:
        return scene.fault(number, message, "remove the textLength that squeezes it, or lengthen it")
    return scene.fault(number, message, f"use a font size of at least {needed:g} in this viewBox, not {written:.4g}")
