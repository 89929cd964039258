"""Maps and polygons, on figures that have no symmetry to hide a wrong sign."""

import pytest

from evicard.linter.geometry import primitives
from evicard.linter.geometry.primitives import EMPTY_BOX, IDENTITY, corners

SHEAR = 2, 3, -5, 7, 11, 13
OTHER = -1, 4, 6, 9, -8, 10
BOX = 1, 2, 5, 9
TRIANGLE = (1, 2), (11, 5), (4, 12)
# For each side of BOX, a box that lies against it from outside, and the way in.
NEIGHBOURS = [((0, 3, 1, 4), 0.1, 0), ((5, 3, 6, 4), -0.1, 0), ((2, 1, 3, 2), 0, 0.1), ((2, 9, 3, 10), 0, -0.1)]


def moved(box, x, y):
    return box[0] + x, box[1] + y, box[2] + x, box[3] + y


def test_a_product_applies_the_inner_map_first():
    assert primitives.mapped(SHEAR, [(2, 3)]) == [(0, 40)]
    in_turn = primitives.mapped(SHEAR, primitives.mapped(OTHER, TRIANGLE))
    assert primitives.mapped(primitives.multiply(SHEAR, OTHER), TRIANGLE) == in_turn


def test_only_a_map_that_flattens_has_no_inverse():
    assert primitives.multiply(SHEAR, primitives.inverse(SHEAR)) == pytest.approx(IDENTITY)
    assert primitives.inverse((2, 4, 3, 6, 0, 0)) is None


def test_the_scales_are_those_of_the_stretch_between_two_turns():
    matrix = primitives.multiply(
        primitives.multiply((0.6, 0.8, -0.8, 0.6, 0, 0), (2, 0, 0, 5, 0, 0)), (0, 1, -1, 0, 0, 0)
    )
    assert primitives.scales(matrix) == pytest.approx((2, 5))


@pytest.mark.parametrize(
    ("linear", "kept"),
    [
        *(((2, 0, 0, 3), True), ((-2, 0, 0, 3), True), ((2, 0, 0, -3), True), ((0, 2, -3, 0), True)),
        *(((1, -1, 0, 1), False), ((1, 0, -1, 1), False), ((1, 1, -1, 1), False), ((0, 1, 1, 1), False)),
    ],
)
def test_a_mapped_box_holds_its_corners_whether_or_not_it_stays_a_box(linear, kept):
    matrix = *linear, 11, 13
    assert primitives.keeps_axes(matrix) == kept
    assert primitives.mapped_box(matrix, BOX) == primitives.bounds(primitives.mapped(matrix, corners(BOX)))


def test_boxes_are_found_joined_and_grown():
    assert (primitives.bounds(TRIANGLE), primitives.bounds([])) == ((1, 2, 11, 12), EMPTY_BOX)
    assert primitives.union([BOX, (0, 3, 4, 10)]) == (0, 2, 5, 10)
    assert primitives.grown(BOX, 3) == (-2, -1, 8, 12)


@pytest.mark.parametrize(("box", "x", "y"), NEIGHBOURS)
def test_things_that_only_touch_do_not_meet(box, x, y):
    for other, meets in (box, False), (moved(box, x, y), True):
        assert primitives.boxes_intersect(BOX, other) == meets
        assert primitives.polygons_intersect(corners(BOX), corners(other)) == meets


@pytest.mark.parametrize(("box", "x", "y"), NEIGHBOURS)
def test_a_box_holds_what_reaches_its_side_and_no_further(box, x, y):
    for other, holds in (moved(box, 10 * x, 10 * y), True), (moved(box, 9 * x, 9 * y), False):
        assert primitives.box_contains(BOX, other) == holds
        assert primitives.polygon_contains(corners(BOX), corners(other)) == holds
        assert primitives.polygon_contains(corners(BOX)[::-1], corners(other)) == holds


@pytest.mark.parametrize("triangle", [TRIANGLE, TRIANGLE[::-1]])
def test_a_slanted_edge_separates_polygons_whose_boxes_meet(triangle):
    assert not primitives.polygons_intersect(triangle, corners((8, 9, 10, 11)))
    assert primitives.polygons_intersect(triangle, corners((7, 8, 10, 11)))
    assert primitives.polygon_contains(triangle, corners((4, 5, 6, 7)))
    assert not primitives.polygon_contains(triangle, corners((4, 5, 9, 8)))


def test_a_parallelogram_is_halved_across_its_longer_side():
    wide = (1, 2), (9, 4), (10, 7), (2, 5)
    assert primitives.halves(wide) == ([(1, 2), (5, 3), (6, 6), (2, 5)], [(5, 3), (9, 4), (10, 7), (6, 6)])
    assert [*map(primitives.bounds, primitives.halves(corners(BOX)))] == [(1, 2, 5, 5.5), (1, 5.5, 5, 9)]
