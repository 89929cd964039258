"""Text lies inside every clip around it."""

from math import dist

from evicard.linter.geometry.primitives import Polygon, halves
from evicard.linter.geometry.regions import FULL, OUT
from evicard.linter.scene.model import Clip, Fault, Scene

_CELL = 0.5


def check(scene: Scene) -> list[Fault]:
    return [
        scene.fault(number, f"is cut by {clip.name}")
        for number, text in enumerate(scene.texts)
        if text.clips and text.least is not None
        for clip in text.clips
        if _cuts(scene, clip, text.quad)
    ]


def _cuts(scene: Scene, clip: Clip, quad: Polygon) -> bool:
    """An edge inside the area proves nothing: another part of the clip may begin there."""
    if (share := clip.share(quad, scene.budget)) in (OUT, FULL):
        return share == OUT
    return dist(quad[0], quad[2]) > _CELL and any(_cuts(scene, clip, half) for half in halves(quad))
