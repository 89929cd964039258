"""A scene that is made from known tags is the scene of the full walk, so it passes no card that the walk refuses."""

import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import REPOSITORY

from evicard.base.findings import CheckFailed
from evicard.definitions.settings import Contract
from evicard.linter import known_tags, svg
from evicard.linter.build import ROOT_CACHE, empty_scene, scene_of
from evicard.linter.card import stored_card
from evicard.linter.document import parse
from evicard.typeset.shaping import bundled_fonts

GALLERY = ["note.svg", "tiles.svg", "bars.svg", "lineage.svg", "table.svg", "gate.svg", "line.svg"]
CONTRACT = Contract()
REQUIREMENTS = svg._requirements(CONTRACT, bundled_fonts(), marked_only=True)
ATTRIBUTES = [
    *('opacity="0"', 'opacity=".5"', 'fill-opacity=".2"', 'display="none"', 'visibility="hidden"', 'stroke="red"'),
    *('stroke-width="30"', 'transform="scale(.5)"', 'transform="rotate(9)"', 'transform="translate(0 30)"', 'dx="90"'),
    *('style="fill:#fff"', 'filter="blur(3px)"', 'clip-path="inset(9px)"', 'mask="url(#m)"', 'marker-end="url(a.svg)"'),
    *(
        'onload="f()"',
        'xmlns="urn:x"',
        'xmlns:a="urn:a"',
        'a:b="c"',
        'xml:id="i"',
        'xml:space="preserve"',
        'x="1" x="2"',
    ),
    *('text-anchor="end"', 'letter-spacing="-9"', 'textLength="5"', 'systemLanguage="ko"', 'data-a=">"', 'data-a="<"'),
    *('data-evicard="b"', 'data-material="true"', 'background="red"', 'data-a="&b;"', "/"),
]
MARKUP = [
    *(
        "<g>",
        "</g>",
        "<g/>",
        "</text>",
        "<text/>",
        "<text>1</text>",
        "<text></text>",
        "<text> </text>",
        "<text>",
        "</svg>",
    ),
    *('<rect width="720" height="90" fill="#222"/>', "<rect>", "<rect/>a</text>", "<g>a</text>", "</g>a</text>"),
    *("<style>text{fill:#fff}</style>", "<script/>", '<image href="a.png"/>', '<use href="a.svg#a"/>', "<set/>"),
    *(
        "<tspan>2</tspan>",
        "<!-- a -->",
        "<!--",
        "<?a b?>",
        "<![CDATA[a]]>",
        "]]>",
        "<>",
        "</>",
        "<",
        ">",
        '"',
        "&",
        "&#1;",
    ),
    *("&amp;", "&lt;", "&amp;lt;", "&#87;", "\x01", "\ufffe", "\r", "\n", " ", "\xa0", "\u0627", "W" * 60, "<g>" * 120),
]


@cache
def typeset(name):
    source = stored_card((REPOSITORY / "docs/gallery/cards" / name).read_bytes(), name).typeset().decode()
    return re.sub("\n+", "\n", source) + "\n"


def quick_scene(source):
    known_tags._Misses.count = 0
    scene = empty_scene(CONTRACT, REQUIREMENTS, svg._BOTH_PAGES)
    return scene if known_tags.fill_from_known_tags(scene, source.encode(), REQUIREMENTS) else None


def painted(scene):
    texts = [(text.content, text.min_size, text.size, text.box, text.paints) for text in scene.texts]
    shapes = [(shape.box, shape.inner, shape.paint, shape.unsupported) for shape in scene.shapes]
    return scene.canvas, texts, shapes, scene.shapes_below, scene.problems, scene.external, scene.unverifiable


def assert_agrees(source):
    # The second reading finds the tags that the first one stored.
    scenes = [scene for scene in (quick_scene(source), quick_scene(source)) if scene]
    if scenes:
        ROOT_CACHE.roots.clear()
        root = parse(source.encode())
        full = scene_of(root, CONTRACT, REQUIREMENTS, svg._BOTH_PAGES, dark=False)
        assert [painted(scene) for scene in scenes] == [painted(full)] * 2
        assert bool(svg._findings(scenes[0], "")) == bool(svg._judge(root, CONTRACT, "", bundled_fonts(), True))


@st.composite
def edited_cards(draw):
    source = typeset(draw(st.sampled_from(GALLERY)))
    quick_scene(source)  # Its tags are known before it is edited.
    for _ in range(draw(st.integers(1, 2))):
        where, replacements = draw(
            st.sampled_from(
                [
                    (r"(?=/>|(?<=\")>)", [f" {attribute}" for attribute in ATTRIBUTES]),
                    (r"(?<=>)|(?=</)|(?<=evicard=\")", MARKUP),
                    (r"(?<=\")[0-9.]+(?=\")", ["0", "-40", "7", "60", "700", "1e9", "50%", "2em", ""]),
                    (r"#[0-9a-f]{6}", ["#fff", "#111827", "none", "url(#a)", "url(a.svg)", "rgba(0,0,0,.1)"]),
                    (r"<[^>]*>|[<>\"]", [""]),
                ]
            )
        )
        start, end = draw(st.sampled_from([found.span() for found in re.finditer(where, source)]))
        source = source[:start] + draw(st.sampled_from(replacements)) + source[end:]
    return source


@given(edited_cards())
def test_an_edited_card_gives_the_scene_of_the_full_walk_or_none(source):
    assert_agrees(source)


@pytest.mark.parametrize("place", ['role="img"', "<g", "<text", "<rect"])
def test_every_attribute_on_every_kind_of_element_gives_that_scene_or_none(place):
    for attribute in ATTRIBUTES:
        assert_agrees(typeset("note.svg").replace(place, f"{place} {attribute}", 1))


@pytest.mark.parametrize("place", ['" data-revision', "</title>", "</desc>", "<g", "</text>", "</svg>"])
def test_any_markup_in_every_kind_of_place_gives_that_scene_or_none(place):
    for markup in MARKUP:
        assert_agrees(typeset("note.svg").replace(place, markup + place, 1))


@pytest.mark.parametrize("name", GALLERY)
def test_plain_cards_need_no_full_walk(name):
    assert quick_scene(typeset(name))
    assert_agrees(typeset(name))


def test_known_tags_with_new_words_are_judged_again():
    source = typeset("note.svg")
    assert svg.lint_svg(source.encode(), CONTRACT, "", fonts=bundled_fonts()) == []
    wide = source.replace("</text>", "W" * 60 + "</text>", 1).encode()
    assert ("overflow", 5) in {(one.rule, one.line) for one in svg.lint_svg(wide, CONTRACT, "", fonts=bundled_fonts())}
    with pytest.raises(CheckFailed, match="no font has"):
        svg.lint_svg(source.replace("</text>", "\u0e01\u0f40</text>", 1).encode(), CONTRACT, "", fonts=bundled_fonts())


def test_cards_whose_tags_never_recur_are_soon_left_to_the_full_walk():
    source, filled = typeset("note.svg"), []
    quick_scene(source)
    for card in range(40):
        dots = "".join(f'<circle cx="{card}.{dot}" r="1"/>' for dot in range(100))
        scene = empty_scene(CONTRACT, REQUIREMENTS, svg._BOTH_PAGES)
        dotted = source.replace("</svg>", f"{dots}</svg>").encode()
        filled.append(known_tags.fill_from_known_tags(scene, dotted, REQUIREMENTS))
    assert all(filled[:15])
    assert sum(filled[30:]) <= 1
