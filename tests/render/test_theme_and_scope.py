import pytest
from drawing import body, draw, refusal, texts
from support import SVG

TILES = {"type": "tiles", "items": [{"label": "a", "value": 1, "verdict": True}]}


def test_each_scheme_takes_its_own_colours(project):
    settings = 'variants = ["dark"]\n[theme]\nbackground = "#fffbf0"\n[theme.dark]\npass = "#0f8"\n'
    draw(project, TILES, settings=settings)
    assert [project.svg(card).find(SVG + "rect").get("fill") for card in ("c", "c.dark")] == ["#fffbf0", "#12161f"]
    assert ["#0f8" in project.read(f"cards/{card}.svg") for card in ("c", "c.dark")] == [False, True]


@pytest.mark.parametrize(
    "theme",
    [
        '[theme]\nmuted = "#bbb"',
        '[theme]\nbackground = "#222"',
        '[theme]\naccent = "#fafafa"',
        '[theme]\nseries = ["#2558d4", "#fff"]',
        '[theme.dark]\npass = "#0a7340"',
        '[contract]\ncontrast = 7\n[theme]\nmuted = "#666"',
    ],
)
def test_a_colour_that_cannot_be_seen_is_refused(project, theme):
    code, finding = refusal(project, TILES, settings=f'variants = ["dark"]\n{theme}\n')
    assert (code, finding["rule"]) == (1, "contrast")


def test_scope_groups_by_value_or_beside_a_figure_by_verdict(project):
    items = [
        {"label": "a", "value": False},
        {"label": "b", "value": 12, "verdict": True},
        {"label": "c", "value": None},
    ]
    draw(project, {"type": "scope", "items": items})
    drawn = [one.text for one in texts(body(project))]
    assert drawn == ["Holds", "b", "12", "PASS", "Does not hold", "a", "GAP", "c"]
    assert len({one.y for one in texts(body(project)) if one.text in "abc"}) == 1
    assert len({one.y for one in texts(body(project, ".narrow")) if one.text in "abc"}) == 3
