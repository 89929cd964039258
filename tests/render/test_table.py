import pytest
from drawing import body, draw, refusal, texts
from specimens import ENGLISH, matrix

from evicard.typeset.shaping import bundled_fonts


def table(project, rows, variant="", **keys):
    items = [row if isinstance(row, dict) else {"cells": row} for row in rows]
    return texts(body(draw(project, {"type": "table", "items": items, **keys}), variant))


def test_numbers_are_aligned_by_digit(project):
    rows = [["a", 1111.5], ["b", -7.125], ["c", 40], ["d", {"value": 0.1, "note": "x"}], ["e", None]]
    cells = table(project, rows, columns=["", {"label": "n", "best": "max"}])
    points = [
        one.x + bundled_fonts().face(one.bold, False, True).lines[one.text.partition(".")[0]].advance * 0.016
        for one in cells
        if one.text[-1].isdigit()
    ]
    assert points == pytest.approx([points[0]] * 4, abs=1)


def test_spare_room_is_spread_between_the_columns(project):
    name, number, verdict = table(project, [{"label": "Listener", "value": 0, "verdict": True}])
    assert number.x - name.right == pytest.approx(verdict.x - 20 - number.right, abs=3)
    assert verdict.right == pytest.approx(656, abs=2)


def test_best_marks_every_tie_of_a_column(project):
    columns = [{"label": "up", "best": "max"}, {"label": "down", "best": "min"}]
    cells = table(project, [[3, 5], [3.0, None], [1, 4]], columns=columns)
    assert [one.text for one in cells[2:] if one.bold] == ["3", "3.0", "4"]


def test_best_of_a_row_leaves_its_label_out(project):
    cells = table(project, [{"label": 2026, "best": "max", "cells": [7, 9]}])
    assert [one.text for one in cells if one.bold] == ["9"]


def test_a_unit_of_a_row_without_a_value_follows_its_label(project):
    cells = table(project, [{"label": "Latency", "unit": "ms", "cells": [7, 9]}])
    assert [one.text for one in cells] == ["Latency", "ms", "7", "9"]


@pytest.mark.parametrize("variant", ["", ".narrow"])
def test_twelve_columns_go_on_in_bands_with_each_figure_under_its_heading_and_beside_its_row(project, variant):
    block = matrix(3, 11)
    cells = texts(body(draw(project, block), variant))
    found = {}
    for cell in (one for one in cells if one.text[0].isdigit()):
        above = [one for one in cells if one.text.startswith("task") and one.y < cell.y]
        head = min(above, key=lambda one: (-one.y, abs(one.right - cell.right)))
        row = next(one for one in cells if one.y == cell.y and one.x == 0)
        found[row.text, head.text] = float(cell.text)
    pairs = [(row, *pair) for row in block["items"] for pair in zip(block["columns"][1:], row["cells"], strict=True)]
    assert found == {(row["label"], head["label"]): value for row, head, value in pairs}


def test_rows_of_prose_become_lists_on_a_phone(project):
    rows, columns = [["a", ENGLISH, ENGLISH, ENGLISH]] * 2, ["Name", "Why", "How", "When"]
    assert [one.text for one in table(project, rows, columns=columns)].count("Why") == 1
    assert [one.text for one in texts(body(project, ".narrow"))].count("Why") == 2


def test_a_short_row_is_refused(project):
    code, finding = refusal(project, {"type": "table", "items": [{"cells": [1, 2]}, {"cells": [1]}]})
    assert (code, finding["message"]) == (2, "row 2 has 1 cell, but the table has 2 columns")
