"""Judged text does not overlap other visible text, and its glyphs do not overlap one another."""

from collections.abc import Iterator

from evicard.base.findings import excerpt
from evicard.linter.geometry.index import BoxIndex
from evicard.linter.geometry.primitives import polygons_intersect
from evicard.linter.geometry.regions import INSIDE, OUTSIDE
from evicard.linter.scene.model import Fault, Scene

_MAX_WITHOUT_INDEX = 96
"""Up to this many texts, a sweep is quicker than an index."""


def check(scene: Scene) -> list[Fault]:
    texts = scene.texts
    faults = []
    if len(texts) > _MAX_WITHOUT_INDEX or _any_boxes_intersect(scene):
        for number, other in _collisions(scene):
            place = f"{excerpt(texts[other].content)} on line {scene.text_elements[other].sourceline}"
            faults.append(scene.fault(number, f"collides with {place}", "move them apart, or show fewer labels"))
    for number, text in enumerate(texts):
        if text.crowded and text.min_size is not None:
            fix = "remove the negative spacing or the textLength"
            faults.append(scene.fault(number, "is spaced so tightly that its glyphs collide", fix))
    return faults


def _any_boxes_intersect(scene: Scene) -> bool:
    """One sweep from the top down. In most files no two texts intersect, and this spares building an index."""
    boxes = sorted([text.box for text in scene.texts], key=lambda box: box[1])
    for start, (left, _, right, bottom) in enumerate(boxes, 1):
        for other in boxes[start:]:
            if other[1] >= bottom:
                break
            if other[0] < right and left < other[2]:
                return True
    return False


def _collisions(scene: Scene) -> Iterator[tuple[int, int]]:
    """Yields one collision for each judged text, unless an earlier collision already names that text."""
    index = BoxIndex([text.box for text in scene.texts])
    reported = set()
    for number, text in enumerate(scene.texts):
        if text.min_size is None or not text.paints or number in reported:
            continue
        for other in index.intersecting(text.box):
            if other != number and _collide(scene, number, other):
                reported.add(other)
                yield number, other
                break


def _collide(scene: Scene, number: int, other: int) -> bool:
    text, second, budget = scene.texts[number], scene.texts[other], scene.budget
    budget.spend(4)
    # Runs of one `<text>` share their font, so narrow is compared with narrow and wide with wide.
    if text.block and text.block is second.block:
        return any(map(polygons_intersect, text.glyph_quads, second.glyph_quads))
    if not polygons_intersect(text.quad, second.quad) or any(
        clip.coverage(text.quad, budget) == OUTSIDE for clip in second.clips
    ):
        return False
    # An opaque shape that is painted between the two texts hides the earlier one.
    between = scene.shapes[scene.shapes_below[other] : scene.shapes_below[number]]
    budget.spend(len(between) // 16)
    return not any(shape.luminance and shape.coverage(text.quad, budget) == INSIDE for shape in reversed(between))
