"""Judged text paints something."""

from evicard.linter.scene.model import Fault, Scene


def check(scene: Scene) -> list[Fault]:
    return [
        scene.fault(number, f"paints nothing: {text.hidden}")
        for number, text in enumerate(scene.texts)
        if text.hidden and text.min_size is not None
    ]
