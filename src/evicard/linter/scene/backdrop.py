"""Finds text that does not stand out, by compositing it with the shapes that are behind and over it."""

from collections.abc import Iterable, Iterator
from math import dist
from typing import TypeAlias

from evicard.base.colour import contrast, luminance
from evicard.linter.css.colours import CLEAR, Colour, faded, over
from evicard.linter.geometry.index import BoxIndex
from evicard.linter.geometry.primitives import Polygon, box_contains, grown, halves, part_of
from evicard.linter.geometry.regions import INSIDE, PARTIAL
from evicard.linter.scene.model import Layer, Scene, VisibilityProblem

_MAX_WITHOUT_INDEX = 64
"""Up to this many shapes, looking at each is quicker than an index."""
_SMALLEST_AREA = 0.7
"""An area whose sides are at most this many shown pixels is not divided further, but judged at one point."""
_SAMPLE_POINT = (0.4701, 0.4603, 0.4702, 0.4604)
"""That point, as fractions of the area. It is off centre, since edges of symmetrical drawings fall there."""
_MAX_MIXTURES = 400
"""Past this many possible colours, similar ones are merged. Each translucent shape can double their number."""
_MIN_VISIBLE_CONTRAST = 1.5
"""Under this contrast a covered text cannot be seen at all, however little the contract asks."""

_Stack: TypeAlias = tuple[Colour, ...]
"""The colour at one point of the page, followed by that of each layer that is still open."""
_Overlaps: TypeAlias = list[tuple[int, int]]
"""The indices of shapes in paint order, each with its coverage of an area."""


def visibility_problems(scene: Scene) -> list[VisibilityProblem]:
    """Finds the judged texts that have too little contrast, are covered, or are near an unsupported shape."""
    shapes, min_contrast, shapes_below = scene.shapes, scene.contrast, scene.shapes_below
    problems: list[VisibilityProblem] = []
    index = BoxIndex([shape.box for shape in shapes]) if len(shapes) > _MAX_WITHOUT_INDEX else None
    # The inner loop runs for every text of every card, so the boxes are unpacked here and compared without calls.
    top_down = [(*shape.box, order, shape) for order, shape in enumerate(shapes)][::-1]
    for number, text in enumerate(scene.texts):
        if text.min_size is None or not text.paints:
            continue
        left, top, right, bottom = text.box
        near = top_down if index is None else [top_down[-1 - order] for order in _shapes_near(scene, index, number)]
        # Nearly every text is one colour, well inside one opaque shape. Then two luminances settle the matter.
        passes = False
        for x0, y0, x1, y1, order, shape in near:
            if y0 < bottom and top < y1 and x0 < right and left < x1:
                x0, y0, x1, y1 = shape.inner
                if x0 <= left and y0 <= top and right <= x1 and bottom <= y1:
                    if shape.hollow:  # A border that goes around the text does not touch it.
                        continue
                    foreground, background = text.luminance, shape.luminance
                    if foreground and background and order < shapes_below[number]:
                        passes = background >= min_contrast * foreground or foreground >= min_contrast * background
                break
        # Text that leaves the canvas is already a finding of the rule `overflow`.
        if not passes and box_contains(grown(scene.canvas, 0.02), text.box):
            problems += _examine_text(scene, number, [order for *_, order, _ in near])
    return problems


def _shapes_near(scene: Scene, index: BoxIndex, number: int) -> list[int]:
    """The indices of the shapes whose boxes touch the text with this number, topmost first."""
    near = sorted(index.intersecting(scene.texts[number].box), reverse=True)
    scene.budget.spend(len(near) // 4)
    return near


def _examine_text(scene: Scene, number: int, near: list[int]) -> Iterator[VisibilityProblem]:
    """Checks a text against the shapes below it, and then with those above it too. `near` is topmost first."""
    quad, depth = scene.texts[number].quad, scene.shapes_below[number]
    below = [order for order in near if order < depth]
    if problem := _search(scene, number, quad, below, "contrast"):
        yield problem
    if len(below) < len(near) and (problem := _search(scene, number, quad, near, "covered")):
        yield problem


def _search(scene: Scene, number: int, quad: Polygon, near: list[int], rule: str) -> VisibilityProblem | None:
    """Looks for a place in `quad` where the text breaks `rule`.

    If the worst mixture of colours passes, the whole area does. If it fails, that mixture may not really occur where
    shapes cover only part of the area, so each half is searched in turn.
    """
    small = max(dist(quad[0], quad[1]), dist(quad[0], quad[3])) <= _SMALLEST_AREA
    overlaps = _overlaps(scene, number, part_of(quad, _SAMPLE_POINT) if small else quad, near)
    if rule == "covered" and not any(order >= scene.shapes_below[number] for order, _ in overlaps):
        return None
    problem = _worst_case(scene, number, quad, overlaps, rule)
    if not problem or small or all(coverage == INSIDE for _, coverage in overlaps):
        return problem
    near = [order for order, _ in reversed(overlaps)]
    for half in halves(quad):
        if problem := _search(scene, number, half, near, rule):
            return problem
    return None


def _overlaps(scene: Scene, number: int, quad: Polygon, near: list[int]) -> _Overlaps:
    """The shapes of `near` that paint in `quad`, down to the first one that is an opaque background to it."""
    overlaps = []
    for order in near:
        shape = scene.shapes[order]
        if coverage := shape.coverage(quad, scene.budget):
            overlaps.append((order, coverage))
            if coverage == INSIDE and order < scene.shapes_below[number] and _is_opaque(scene, order, quad):
                break
    return overlaps[::-1]


def _is_opaque(scene: Scene, order: int, quad: Polygon) -> bool:
    shape = scene.shapes[order]
    return not (shape.unsupported or shape.layers) and all(colour[3] == 1 for colour in shape.paint.colours(quad))


def _worst_case(scene: Scene, number: int, quad: Polygon, overlaps: _Overlaps, rule: str) -> VisibilityProblem | None:
    """Judges the text by the lowest contrast that the overlapping shapes could give it anywhere in `quad`."""
    scene.budget.spend(10)
    shapes_below = scene.shapes_below[number]
    for order, _ in reversed(overlaps):
        unsupported = scene.shapes[order].unsupported
        # The search for `contrast` has already reported an unsupported shape below the text.
        if unsupported and (rule == "contrast" or order >= shapes_below):
            return VisibilityProblem("unverifiable", number, order, unsupported=unsupported)

    page_is_hidden, top_shape = False, None
    if overlaps:
        lowest, coverage = overlaps[0]
        page_is_hidden = coverage == INSIDE and lowest < shapes_below and _is_opaque(scene, lowest, quad)
        top_shape = overlaps[-1][0]
    min_contrast = scene.contrast if rule == "contrast" else max(scene.contrast, _MIN_VISIBLE_CONTRAST)
    pages = scene.pages[:1] if page_is_hidden else scene.pages
    for page in pages:
        pairs = _colour_pairs(scene, number, quad, overlaps, page)
        # Ties are broken by the colours themselves, so that the message is the same on every run.
        foreground, background = min(pairs, key=lambda pair: (contrast(*pair), pair))
        if (ratio := contrast(foreground, background)) < min_contrast:
            visible_page = None if page_is_hidden else page
            return VisibilityProblem(rule, number, top_shape, ratio, foreground, background, visible_page)
    return None


def _colour_pairs(
    scene: Scene, number: int, quad: Polygon, overlaps: _Overlaps, page: Colour
) -> Iterator[tuple[Colour, Colour]]:
    """Yields each pair of colours that a pixel of `quad` may end up with: inside a glyph, and beside it."""
    # One step for each thing painted: the colours that it may have here, and the layers that it is in.
    steps = []
    text_step = 0
    for order, coverage in overlaps:
        shape = scene.shapes[order]
        if shape.unsupported:
            continue
        colours = shape.paint.colours(quad)
        if coverage == PARTIAL:
            colours += (CLEAR,)  # The shape may miss the pixel.
        steps.append((colours, shape.layers))
        if order < scene.shapes_below[number]:
            text_step += 1
    text = scene.texts[number]
    text_colours = tuple(colour for paint in text.paints for colour in paint.colours(quad))
    steps.insert(text_step, (text_colours, text.layers))

    layers: tuple[Layer, ...] = ()
    pairs: set[tuple[_Stack, _Stack]] = {((page,), (page,))}
    for step, (colours, wanted) in enumerate(steps):
        scene.budget.spend(len(pairs) * len(colours))
        pairs = {
            (_switch_layers(glyph, layers, wanted), _switch_layers(beside, layers, wanted)) for glyph, beside in pairs
        }
        layers = wanted
        if step == text_step:
            pairs = {(_paint_on(glyph, colour), beside) for glyph, beside in pairs for colour in colours}
        else:
            pairs = {
                (_paint_on(glyph, colour), _paint_on(beside, colour)) for glyph, beside in pairs for colour in colours
            }
        if len(pairs) > _MAX_MIXTURES:
            pairs = _merge_similar(pairs)
    for glyph, beside in pairs:
        yield _switch_layers(glyph, layers, ())[0], _switch_layers(beside, layers, ())[0]


def _merge_similar(pairs: Iterable[tuple[_Stack, _Stack]]) -> set[tuple[_Stack, _Stack]]:
    """Keeps one of each group of pairs that are nearly alike in lightness and opacity."""
    by_bucket = {}
    for pair in sorted(pairs):
        colours = pair[0] + pair[1]
        # The power 0.4 makes the buckets about even in perceived lightness.
        bucket = tuple((round(24 * luminance(colour) ** 0.4), round(24 * colour[3])) for colour in colours)
        by_bucket[bucket] = pair
    return set(by_bucket.values())


def _paint_on(stack: _Stack, colour: Colour) -> _Stack:
    """Paints a colour on the innermost open layer."""
    return (*stack[:-1], over(colour, stack[-1])) if colour[3] else stack


def _switch_layers(stack: _Stack, layers: tuple[Layer, ...], wanted: tuple[Layer, ...]) -> _Stack:
    """Closes and opens layers until the stack, which is in `layers`, is in `wanted`."""
    while layers != wanted[: len(layers)]:
        content = faded(stack[-1], layers[-1].opacity)
        stack = _paint_on(stack[:-1], content)
        layers = layers[:-1]
    return stack + (CLEAR,) * (len(wanted) - len(layers))
