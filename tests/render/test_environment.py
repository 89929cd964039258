import sys
from importlib import import_module
from types import SimpleNamespace

from evicard.definitions.settings import Contract
from evicard.evidence.card import Block, CardText
from evicard.render import helpers
from evicard.render.canvas import Canvas
from evicard.render.renderer import Templates
from evicard.render.theme import LIGHT
from evicard.typeset.shaping import bundled_fonts


def test_a_built_in_template_escapes_what_is_not_markup():
    block = Block("note", text=CardText("<b> & c"))
    context = {"text": lambda words, *_: words.text, "block": block, "width": 100, "theme": LIGHT}
    assert Templates({}, {}, None).render_built_in("note", context) == "&lt;b&gt; &amp; c"


def test_every_listed_layout_helper_exists():
    for module, names in helpers.LAYOUT_HELPERS.items():
        assert all(callable(getattr(import_module(f"evicard.render.layout.{module}"), name)) for name in names)


def test_one_entry_offers_a_helper_with_or_without_the_canvas(monkeypatch):
    def lowest(canvas, margin):
        return canvas.bottom + margin

    def half(width):
        return width / 2

    monkeypatch.setitem(sys.modules, "evicard.render.layout.extra", SimpleNamespace(lowest=lowest, half=half))
    monkeypatch.setitem(helpers.LAYOUT_HELPERS, "extra", ["lowest", "half"])
    bound = helpers.bind_helpers(Canvas(bundled_fonts(), LIGHT, Contract()))
    bound["reach"](30)
    assert (bound["lowest"](5), bound["half"](10)) == (35, 5)
