"""A card is kept in git and inlined in pages, so its lines must be stable and its ids safe to share."""

import re
import sys
from difflib import unified_diff

import pytest
from drawing import SETTINGS, VARIANTS, define, draw
from support import Project

TEMPLATE = """{% for item in items %}<text y="{{ 20 + loop.index0 * 30 }}">{{ item.label }} \
<tspan font-weight="bold">{{ item.value }}</tspan></text>{% endfor %}"""


def block(kind, first_value):
    values = {"통과한 테스트": first_value, "Coverage": 91.5, "Quick brown fox": 7, "Lazy dog": 1280}
    return {"type": kind, "items": [{"label": label, "value": value} for label, value in values.items()]}


def ids(svg):
    return re.findall(r'<path id="([^"]+)"', svg)


@pytest.mark.parametrize("kind", ["tiles", "own"])
def test_a_changed_value_is_a_diff_of_a_few_lines(project, kind):
    project.write("templates/own.svg.jinja", TEMPLATE)
    before = draw(project, block(kind, 412), settings="").read("cards/c.svg").splitlines()
    after = draw(project, block(kind, 863), settings="").read("cards/c.svg").splitlines()
    added = [line[1:] for line in unified_diff(before, after) if line.startswith("+<")]
    new_glyphs = set(ids("\n".join(after))) - set(ids("\n".join(before)))
    texts = [text for line in added for text in re.findall(r">([^<]+)</text>", line)]

    assert len(after) > 60
    assert ids("\n".join(added)) == sorted(new_glyphs)
    # Besides the new glyphs: the description, and the outlines and text of the value, the digest and perhaps the time.
    assert len(added) - len(new_glyphs) <= 7
    assert [text for text in texts if not text.startswith(("r.json", "point-in-time"))] == ["863"]


def test_each_text_of_a_projects_template_is_on_a_line_of_its_own(project):
    draw(project.write("templates/own.svg.jinja", TEMPLATE), block("own", 412), settings="")
    assert max(line.count("<text ") for line in project.read("cards/c.svg").splitlines()) == 1


def test_the_variants_of_two_cards_share_no_id(project):
    define(project, block("tiles", 412), settings=SETTINGS)
    project.write("cards/d.toml", project.read("cards/c.toml")).ok("build")
    found = [one for name in "cd" for variant in VARIANTS for one in ids(project.read(f"cards/{name}{variant}.svg"))]
    assert len(found) == len(set(found)) > 300


def test_glyphs_are_defined_in_one_order_whatever_the_text(tmp_path):
    orders = []
    for text in ("abc xyz", "zyx cba"):
        project = draw(Project(tmp_path / text), {"type": "note", "text": text}, settings="")
        orders.append(ids(project.read("cards/c.svg")))
    shared = set(orders[0]) & set(orders[1])
    assert len(shared) > 20
    assert [one for one in orders[0] if one in shared] == [one for one in orders[1] if one in shared]


def test_recording_the_same_results_again_is_a_small_diff(project):
    project.write("cards/c.toml", 'title = "Run"\n[receipts]\nr = "receipts/run.json"\n[[block]]\ntype = "note"\n')
    project.write("cards/c.toml", project.read("cards/c.toml") + 'text = "exit {{ r.exit }}"\n')
    cards = []
    for number, again in enumerate(([], ["--update"], ["--update"])):
        # Two quick runs of one command can give the very same capture, down to the millisecond.
        project.ok("capture", "run", *again, "--", sys.executable, "-c", f"pass  # {number}")
        project.ok("build")
        cards.append(project.read("cards/c.svg"))
    assert cards[0] != cards[1]
    assert ids(cards[0]) == ids(cards[1]) == ids(cards[2])
    assert len("".join(unified_diff(cards[0].splitlines(True), cards[1].splitlines(True)))) < 12_000
