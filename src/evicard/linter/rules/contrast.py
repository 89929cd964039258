"""Text has the contract's contrast against every colour behind it."""

from math import floor

from evicard.linter.css.colours import WHITE, hexadecimal
from evicard.linter.scene.model import Fault, Scene, VisibilityProblem


def check(scene: Scene) -> list[Fault]:
    return [_fault(scene, problem) for problem in scene.problems if problem.rule == "contrast"]


def _fault(scene: Scene, problem: VisibilityProblem) -> Fault:
    colours = f"{hexadecimal(problem.foreground)} on {hexadecimal(problem.background)}"
    if problem.shape is not None:
        colours += f", {scene.shape_name(problem.shape)}"
    ratio = floor(problem.ratio * 100) / 100  # Rounded down, so that a failing ratio never reads as the required one.
    message = f"has a contrast of {ratio:g} ({colours}), under the {scene.contrast:g} required"
    if problem.page is None:
        return scene.fault(problem.text, message, "change the colour of the text or of what is behind it, or move it")
    page = "light" if problem.page == WHITE else "dark"
    return scene.fault(
        problem.text, f"{message}, where a {page} page shows through", "give the figure an opaque background"
    )
