"""Text has the contract's contrast against every colour behind it."""

from math import floor

from evicard.linter.css.colours import WHITE, hexadecimal
from evicard.linter.scene.model import Fault, Scene, Trouble


def check(scene: Scene) -> list[Fault]:
    return [_fault(scene, trouble) for trouble in scene.troubles if trouble.rule == "contrast"]


def _fault(scene: Scene, trouble: Trouble) -> Fault:
    colours = f"{hexadecimal(trouble.ink)} on {hexadecimal(trouble.paper)}"
    if trouble.shape is not None:
        colours += f", {scene.shape_name(trouble.shape)}"
    message = (
        f"has a contrast of {floor(trouble.ratio * 100) / 100:g} ({colours}), under the {scene.contrast:g} required"
    )
    if trouble.page is None:
        return scene.fault(trouble.text, message, "change the colour of the text or of what is behind it, or move it")
    page = "light" if trouble.page == WHITE else "dark"
    return scene.fault(
        trouble.text, f"{message}, where a {page} page shows through", "give the figure an opaque background"
    )
