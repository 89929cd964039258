"""Text lies inside every clip around it."""

from math import dist

from evicard.linter.geometry.primitives import Polygon, halves
from evicard.linter.geometry.regions import INSIDE, OUTSIDE
from evicard.linter.scene.model import Clip, Fault, Scene

_SMALLEST_AREA = 0.5
"""An area with a diagonal of at most this many shown pixels is not divided further."""


def check(scene: Scene) -> list[Fault]:
    return [
        scene.fault(number, f"is cut by {clip.name}")
        for number, text in enumerate(scene.texts)
        if text.clips and text.min_size is not None
        for clip in text.clips
        if _cuts(scene, clip, text.quad)
    ]


def _cuts(scene: Scene, clip: Clip, quad: Polygon) -> bool:
    """Whether some of `quad` is outside the clip.

    An edge inside the area proves nothing, since another part of the clip may begin there. So such an area is halved
    until the answer is clear.
    """
    if (coverage := clip.coverage(quad, scene.budget)) in (OUTSIDE, INSIDE):
        return coverage == OUTSIDE
    return dist(quad[0], quad[2]) > _SMALLEST_AREA and any(_cuts(scene, clip, half) for half in halves(quad))
