"""Judged text keeps clear of all other visible text, and its glyphs of one another."""

from collections.abc import Iterator

from evicard.base.findings import excerpt
from evicard.linter.geometry.index import Index
from evicard.linter.geometry.primitives import polygons_meet
from evicard.linter.geometry.regions import FULL, OUT
from evicard.linter.scene.model import Fault, Scene

_FEW = 96
"""Up to this many texts, a sweep is quicker than an index."""


def check(scene: Scene) -> list[Fault]:
    texts, faults = scene.texts, []
    for number, other in _swept(scene) if len(texts) <= _FEW else _indexed(scene):
        place = f"{excerpt(texts[other].content)} on line {scene.text_elements[other].sourceline}"
        faults.append(scene.fault(number, f"collides with {place}", "move them apart, or show fewer labels"))
    return faults + [
        scene.fault(
            number, "is spaced so tightly that its glyphs collide", "remove the negative spacing or the textLength"
        )
        for number, text in enumerate(texts)
        if text.crowded and text.least is not None
    ]


def _swept(scene: Scene) -> Iterator[tuple[int, int]]:
    """Most files have no two boxes that meet, which one pass from the top down shows."""
    boxes = sorted([text.box for text in scene.texts], key=lambda box: box[1])
    for start, (left, _, right, bottom) in enumerate(boxes, 1):
        for other in boxes[start:]:
            if other[1] >= bottom:
                break
            if other[0] < right and left < other[2]:
                return _indexed(scene)
    return iter(())


def _indexed(scene: Scene) -> Iterator[tuple[int, int]]:
    """One collision for each judged text that is not already named in one."""
    index, named = Index([text.box for text in scene.texts]), set()
    for number, text in enumerate(scene.texts):
        if text.least is not None and text.inks and number not in named:
            near = (other for other in index.meeting(text.box) if other != number)
            if (other := next((other for other in near if _collide(scene, number, other)), None)) is not None:
                named.add(other)
                yield number, other


def _collide(scene: Scene, number: int, other: int) -> bool:
    text, second, budget = scene.texts[number], scene.texts[other], scene.budget
    budget.spend(4)
    if text.block and text.block is second.block:
        return any(map(polygons_meet, text.cores, second.cores))
    if not polygons_meet(text.quad, second.quad) or any(clip.share(text.quad, budget) == OUT for clip in second.clips):
        return False
    between = scene.shapes[scene.depths[other] : scene.depths[number]]
    budget.spend(len(between) // 16)
    return not any(shape.luminance and shape.share(text.quad, budget) == FULL for shape in reversed(between))
