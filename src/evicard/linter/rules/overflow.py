"""Text lies inside the canvas."""

from evicard.linter.scene.model import Fault, Scene

_SLACK = 0.01


def check(scene: Scene) -> list[Fault]:
    width, height, faults = scene.canvas[2] + _SLACK, scene.canvas[3] + _SLACK, []
    for number, text in enumerate(scene.texts):
        left, top, right, bottom = text.box
        if (left < -_SLACK or top < -_SLACK or right > width or bottom > height) and text.least is not None:
            past, side = max((-left, "left"), (-top, "top"), (right - width, "right"), (bottom - height, "bottom"))
            reach = f"{max(past, 0.1):.1f} px past the {side} edge of the canvas"
            faults.append(
                scene.fault(number, f"runs {reach}" if scene.exact else f"runs up to {reach}, depending on the font")
            )
    return faults
