"""Nothing painted later hides text."""

from evicard.linter.scene.model import Fault, Scene


def check(scene: Scene) -> list[Fault]:
    covered = [
        scene.fault(problem.text, f"is painted over by {scene.shape_name(problem.shape)}")
        for problem in scene.problems
        if problem.rule == "covered" and problem.shape is not None
    ]
    flooded = [
        scene.fault(number, "is covered by its own stroke", 'use a thinner stroke, or paint-order="stroke"')
        for number, text in enumerate(scene.texts)
        if text.flooded and text.min_size is not None
    ]
    return covered + flooded
