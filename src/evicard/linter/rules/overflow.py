"""Text lies inside the canvas."""

from evicard.linter.scene.model import Fault, Scene

_TOLERANCE = 0.01


def check(scene: Scene) -> list[Fault]:
    width, height = scene.canvas[2] + _TOLERANCE, scene.canvas[3] + _TOLERANCE
    faults = []
    for number, text in enumerate(scene.texts):
        left, top, right, bottom = text.box
        if (left < -_TOLERANCE or top < -_TOLERANCE or right > width or bottom > height) and text.min_size is not None:
            past, side = max((-left, "left"), (-top, "top"), (right - width, "right"), (bottom - height, "bottom"))
            reach = f"{max(past, 0.1):.1f} px past the {side} edge of the canvas"
            message = f"runs {reach}" if scene.known_fonts else f"runs up to {reach}, depending on the font"
            faults.append(scene.fault(number, message))
    return faults
