"""A block is its meaning, its template and one entry in a list, and inherits nothing from the other blocks."""

import json
import sys

import pytest
from jinja2 import DictLoader
from support import SVG

from evicard.definitions.card import BlockSpec, SeriesSpec
from evicard.evidence import blocks
from evicard.evidence.blocks.base import BlockType
from evicard.evidence.series import publish_series, read_samples
from evicard.render import renderer

TEMPLATE = """{% for point in items[0].series.points %}
<circle cx="{{ point.x / 2 }}" cy="{{ 10 + point.y }}" r="1" fill="{{ theme.accent }}"/>
{% endfor %}{{ reach(30) }}"""


class DotsSpec(BlockSpec, frozen=True):
    items: list[SeriesSpec]


class Dots(BlockType):
    spec = DotsSpec

    def finish_item(self, item, context):
        samples = read_samples(item)
        every = range(len(samples.points))
        publish_series(item, samples, every, context.id, context.label, context.expressions, context.recorder)


@pytest.fixture
def dots(monkeypatch):
    monkeypatch.setitem(sys.modules, "evicard.evidence.blocks.dots", sys.modules[__name__])
    monkeypatch.setattr(blocks, "BLOCK_TYPES", [*blocks.BLOCK_TYPES, "dots"])
    monkeypatch.setattr(renderer, "BuiltInLoader", lambda: DictLoader({"dots.svg.jinja": TEMPLATE}))


def test_a_new_block_with_x_and_y_keeps_every_point_and_verifies(project, dots):
    definition = '[[block]]\ntype = "dots"\nitems = [{ x = "{{ r.x }}", y = "{{ r.y }}" }]'
    project.card(definition, {"x": list(range(1200)), "y": [at % 7 for at in range(1200)]}).ok("build")
    assert len(project.svg().findall(f".//{SVG}circle")) == 1200
    assert "highest 6 at 6" in project.svg().findtext(SVG + "desc")
    assert "drawn again" in project.ok("verify", "cards/c.svg", "--receipts", ".").stdout
    assert "DotsSpec" in json.loads(project.ok("schema").stdout)["$defs"]
