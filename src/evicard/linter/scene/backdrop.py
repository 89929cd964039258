"""Whether each text can be told from what is behind and over it, by compositing the shapes that it meets."""

from collections.abc import Iterable, Iterator
from math import dist
from typing import TypeAlias

from evicard.base.colour import contrast, luminance
from evicard.linter.css.colours import CLEAR, Colour, faded, over
from evicard.linter.geometry.index import Index
from evicard.linter.geometry.primitives import Polygon, box_holds, grown, halves, part_of
from evicard.linter.geometry.regions import FULL, PART
from evicard.linter.scene.model import Layer, Scene, Trouble

_FEW = 64
"""Up to this many shapes, looking at each is quicker than an index."""
_CELL = 0.7
"""The side, in shown pixels, at which an area is judged by one point."""
_POINT = (0.4701, 0.4603, 0.4702, 0.4604)
"""That point. It is off centre, where the edges of a symmetrical drawing do not fall."""
_MIXTURES = 400
_SEEN = 1.5
"""Under this contrast a covered text is gone, whatever the contract asks."""

_Stack: TypeAlias = tuple[Colour, ...]
"""The page, and the content so far of each open layer."""
_Met: TypeAlias = list[tuple[int, int]]
"""Shapes in paint order, each with its share of the area."""


def troubles(scene: Scene) -> list[Trouble]:
    shapes, least, depths = scene.shapes, scene.contrast, scene.depths
    found: list[Trouble] = []
    index = Index([shape.box for shape in shapes]) if len(shapes) > _FEW else None
    everything = [(*shape.box, number, shape) for number, shape in enumerate(shapes)][::-1]
    for number, text in enumerate(scene.texts):
        if text.least is None or not text.inks:
            continue
        left, top, right, bottom = text.box
        near = everything if index is None else [everything[-1 - each] for each in _meeting(scene, index, number)]
        # Nearly every text is one colour, well inside one plain shape. That needs no geometry and no compositing.
        settled = False
        for x0, y0, x1, y1, order, shape in near:
            if y0 < bottom and top < y1 and x0 < right and left < x1:
                x0, y0, x1, y1 = shape.inner
                if x0 <= left and y0 <= top and right <= x1 and bottom <= y1:
                    if shape.hollow:
                        continue
                    ink, paper = text.luminance, shape.luminance
                    if ink and paper and order < depths[number]:
                        settled = paper >= least * ink or ink >= least * paper
                break
        if not settled and box_holds(grown(scene.canvas, 0.02), text.box):
            found += _examined(scene, number, [entry[4] for entry in near])
    return found


def _meeting(scene: Scene, index: Index, number: int) -> list[int]:
    near = sorted(index.meeting(scene.texts[number].box), reverse=True)
    scene.budget.spend(len(near) // 4)
    return near


def _examined(scene: Scene, number: int, near: list[int]) -> Iterator[Trouble]:
    """`near` lists shapes from the top down."""
    quad, depth = scene.texts[number].quad, scene.depths[number]
    below = [order for order in near if order < depth]
    if trouble := _search(scene, number, quad, below, "contrast"):
        yield trouble
    if len(below) < len(near) and (trouble := _search(scene, number, quad, near, "covered")):
        yield trouble


def _search(scene: Scene, number: int, quad: Polygon, near: list[int], rule: str) -> Trouble | None:
    """Judges an area by its worst case, and where that fails but may not occur, each half of it."""
    small = max(dist(quad[0], quad[1]), dist(quad[0], quad[3])) <= _CELL
    met = _met(scene, number, part_of(quad, _POINT) if small else quad, near)
    if rule == "covered" and not (met and met[-1][0] >= scene.depths[number]):
        return None
    trouble = _judged(scene, number, quad, met, rule)
    if not trouble or small or all(share == FULL for _, share in met):
        return trouble
    near = [order for order, _ in reversed(met)]
    return next(filter(None, (_search(scene, number, half, near, rule) for half in halves(quad))), None)


def _met(scene: Scene, number: int, quad: Polygon, near: list[int]) -> _Met:
    met = []
    for order in near:
        shape = scene.shapes[order]
        if share := shape.share(quad, scene.budget):
            met.append((order, share))
            if share == FULL and order < scene.depths[number] and _hides(scene, order, quad):
                break
    return met[::-1]


def _hides(scene: Scene, order: int, quad: Polygon) -> bool:
    shape = scene.shapes[order]
    return not (shape.doubt or shape.layers) and all(colour[3] == 1 for colour in shape.paint.colours(quad))


def _judged(scene: Scene, number: int, quad: Polygon, met: _Met, rule: str) -> Trouble | None:
    scene.budget.spend(10)
    for order, _ in reversed(met):
        if (doubt := scene.shapes[order].doubt) and (rule == "contrast" or order >= scene.depths[number]):
            return Trouble("unverifiable", number, order, doubt=doubt)
    opaque = bool(met) and met[0][1] == FULL and met[0][0] < scene.depths[number] and _hides(scene, met[0][0], quad)
    least = scene.contrast if rule == "contrast" else max(scene.contrast, _SEEN)
    for page in scene.pages[:1] if opaque else scene.pages:
        ink, paper = min(_outcomes(scene, number, quad, met, page), key=lambda pair: (contrast(*pair), pair))
        if (ratio := contrast(ink, paper)) < least:
            return Trouble(rule, number, met[-1][0] if met else None, ratio, ink, paper, None if opaque else page)
    return None


def _outcomes(scene: Scene, number: int, quad: Polygon, met: _Met, page: Colour) -> Iterator[tuple[Colour, Colour]]:
    """Each pair of colours that a pixel of the area may have, with the text and without it."""
    text = scene.texts[number]
    steps = [(order, share, scene.shapes[order]) for order, share in met if not scene.shapes[order].doubt]
    position = sum(order < scene.depths[number] for order, _, _ in steps)
    coats = [(shape.paint.colours(quad) + (CLEAR,) * (share == PART), shape.layers) for _, share, shape in steps]
    coats.insert(position, (tuple(colour for ink in text.inks for colour in ink.colours(quad)), text.layers))
    layers: tuple[Layer, ...] = ()
    pairs: set[tuple[_Stack, _Stack]] = {((page,), (page,))}
    for step, (colours, wanted) in enumerate(coats):
        scene.budget.spend(len(pairs) * len(colours))
        pairs = {(_moved(inked, layers, wanted), _moved(bare, layers, wanted)) for inked, bare in pairs}
        pairs = {
            (_coated(inked, colour), bare if step == position else _coated(bare, colour))
            for inked, bare in pairs
            for colour in colours
        }
        layers = wanted
        if len(pairs) > _MIXTURES:
            pairs = _thinned(pairs)
    return ((_moved(inked, layers, ())[0], _moved(bare, layers, ())[0]) for inked, bare in pairs)


def _thinned(pairs: Iterable[tuple[_Stack, _Stack]]) -> set[tuple[_Stack, _Stack]]:
    """One of each set of mixtures that are nearly alike in lightness and opacity."""

    def likeness(pair: tuple[_Stack, _Stack]) -> tuple[int, ...]:
        return tuple(
            round(24 * part) for stack in pair for colour in stack for part in (luminance(colour) ** 0.4, colour[3])
        )

    return {*{likeness(pair): pair for pair in sorted(pairs)}.values()}


def _coated(stack: _Stack, colour: Colour) -> _Stack:
    return (*stack[:-1], over(colour, stack[-1])) if colour[3] else stack


def _moved(stack: _Stack, layers: tuple[Layer, ...], wanted: tuple[Layer, ...]) -> _Stack:
    """Closes the layers that the next coat is not in, and opens those that it is."""
    while layers != wanted[: len(layers)]:
        stack, layers = _coated(stack[:-1], faded(stack[-1], layers[-1].opacity)), layers[:-1]
    return stack + (CLEAR,) * (len(wanted) - len(layers))
