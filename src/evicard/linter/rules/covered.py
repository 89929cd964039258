"""Nothing painted later hides text."""

from evicard.linter.scene.model import Fault, Scene


def check(scene: Scene) -> list[Fault]:
    return [
        scene.fault(trouble.text, f"is painted over by {scene.shape_name(trouble.shape)}")
        for trouble in scene.troubles
        if trouble.rule == "covered" and trouble.shape is not None
    ] + [
        scene.fault(number, "is flooded by its own stroke", 'use a thinner stroke, or paint-order="stroke"')
        for number, text in enumerate(scene.texts)
        if text.drowned and text.least is not None
    ]
