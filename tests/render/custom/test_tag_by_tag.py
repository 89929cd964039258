"""Reading a template's output tag by tag gives what parsing it whole gives."""

from random import Random

from evicard.base.findings import EvicardError
from evicard.definitions.settings import Contract
from evicard.evidence.card import Block, CardText, Item
from evicard.render.canvas import Canvas
from evicard.render.custom import block
from evicard.render.custom.sandbox import SandboxedEnvironment
from evicard.render.helpers import bind_helpers
from evicard.render.theme import LIGHT
from evicard.typeset.shaping import bundled_fonts
from evicard.values.verdicts import BUILT_IN

PATH = "templates/own.svg.jinja"
BLOCK = Block("own", items=[Item(label=CardText("R&D <a>", 0), value=CardText("4 300 ms", 1))])
WORDS = [
    *("word", "two words", "정확도", "{{ items[0].label }}", "{{ items[0].value }}", "", " a", "a ", "a  b", "a\n\tb"),
    *(
        "a&#160;b",
        "a > b",
        "]]>",
        "e\u0301",
        "{{ 'e' }}\u0301",
        "a <tspan>b</tspan>",
        "a\xa0",
    ),
]
BAD_WORDS = ["{{ 7 * 11 }}", "a & b", "\x01", "\U0010fffd", "a" * 4001]
TEXT_ATTRIBUTES = ['x="9" dx="2.5"', 'y="20"', 'y="9" dy="3"', 'text-anchor="end"', 'dominant-baseline="middle"']
GROUPS = ["", ' transform="translate(0 40)"', ' font-size="20" fill="#123"', ' text-anchor="middle"', ' xmlns="b"']
SHAPES = [
    *(
        '<rect y="5" height="{{ 10 / 3 }}"/>',
        '<circle cy="70" r="4" />',
        "<g/>",
        '<g xmlns="b"/>',
        "<text/>",
        '<text y="90"/>',
    ),
    *("<rect></rect>", "<!-- a -->", "{{ text(items[0].value, 0, 9, 50) }}", '{{ rect(0, 0, 9, 99, "#000") }}'),
]
FAULTS = [
    *(
        "<",
        ">",
        "a",
        "&",
        '"',
        "\f",
        "<g>",
        "</g>",
        "</text>",
        "</g><g>",
        "<image/>",
        "<a:rect/>",
        "<text ",
        "<g>a</g>",
    ),
    *('<rect y="1em"/>', "<rect/>/>", '<a:g xmlns:a="b"></g>', '<text y="9"</text>', "<g>" * 300 + "</g>" * 300),
]


def template(rng, depth=0):
    parts = []
    for _ in range(rng.randrange(4)):
        kind = rng.random()
        if kind < 0.5:
            words = rng.choice(BAD_WORDS if rng.random() < 0.1 else WORDS)
            parts.append(f"<text {' '.join(rng.sample(TEXT_ATTRIBUTES[2 * rng.randrange(2) :], 2))}>{words}</text>")
        elif kind < 0.65 and depth < 3:
            parts.append(f"<g{rng.choice(GROUPS)}>{template(rng, depth + 1)}</g>")
        else:
            parts.append(rng.choice(SHAPES if kind < 0.9 else FAULTS))
        parts.append(rng.choice(["", "\n", "\n  "]))
    return "".join(parts)


def outcome(sandbox):
    canvas = Canvas(bundled_fonts(), LIGHT, Contract())
    context = {**bind_helpers(canvas), "items": BLOCK.items}
    try:
        svg = block.CustomTemplate(canvas, bundled_fonts(), sandbox, PATH).draw(BLOCK, context, (), BUILT_IN)
    except EvicardError as error:
        return error.findings
    return svg, canvas.y, canvas.bottom


def test_the_drawing_and_the_findings_are_those_of_a_whole_parse(monkeypatch):
    rng = Random(19)
    sandboxes = [SandboxedEnvironment({PATH: template(rng)}) for _ in range(1200)]
    read, answers = block.read_tag_by_tag, []
    monkeypatch.setattr(block, "read_tag_by_tag", lambda *given: answers.append(read(*given)) or answers[-1])
    by_tags = list(map(outcome, sandboxes))
    monkeypatch.setattr(block, "read_tag_by_tag", lambda *_: None)
    assert by_tags == list(map(outcome, sandboxes))
    assert sum(parts is not None and len(parts) > 2 for parts in answers) > 100
