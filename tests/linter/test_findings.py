"""What each finding says, and that text which is not judged gets none."""

import pytest
from linter.figures import figure, findings, rules, token

from evicard.typeset.shaping import bundled_fonts

CLIP = '<clipPath id="c"><rect width="120" height="200"/></clipPath>'
SAID = [
    (token('font-size="0.0000001"'), "is 0 px when shown", "give it a size"),
    (token('textLength="20" lengthAdjust="spacingAndGlyphs"'), "under the 12 px", "remove the textLength"),
    (token('visibility="hidden"'), "paints nothing: visibility is hidden", "remove the display"),
    (token('fill="none"'), "paints nothing: it has no fill", "remove the display"),
    (token('fill-opacity="0"'), "paints nothing: its opacity is 0", "remove the display"),
    (token('display="none" style="mix-blend-mode:screen"'), "paints nothing: display is none", "remove the display"),
    (token('fill="#777"'), "of 4.47 (#777777 on #ffffff, the <rect> on line 2), under the 4.5", "change the colour"),
    (token('x="-20"'), "runs up to 19.4 px past the left edge of the canvas, depending on the font", "move or wrap"),
    (token('y="4"'), "px past the top edge", "move or wrap"),
    (token('x="560"'), "px past the right edge", "move or wrap"),
    (token('y="210"'), "px past the bottom edge", "move or wrap"),
    (token('style="zoom:2"'), "because of zoom: 2", "remove the feature"),
    ('<image width="600" height="200" href="data:,"/>' + token(), "the <image> on line 3 may be", "embed it"),
]


@pytest.mark.parametrize(("body", "message", "fix"), SAID)
def test_a_finding_gives_its_cause_and_a_fitting_fix(body, message, fix):
    [finding] = findings(body)
    assert message in finding.message
    assert finding.fix.startswith(fix)


@pytest.mark.parametrize(("x", "y", "side"), [(-9, 100, "left"), (9, 9, "top"), (590, 99, "right"), (9, 209, "bottom")])
def test_in_known_fonts_an_overflow_is_exact(x, y, side):
    left, top, right, bottom = (edge / 50 for edge in bundled_fonts().face().lines["43/43"].ink)
    past = {"left": -x - left, "top": -y - top, "right": x + right - 600, "bottom": y + bottom - 200}[side]
    [finding] = findings(token(f'x="{x}" y="{y}"'), fonts=bundled_fonts())
    assert finding.message == f"'43/43' runs {past:.1f} px past the {side} edge of the canvas"


def test_text_may_fill_the_canvas_to_every_edge():
    left, top, right, bottom = (edge / 50 for edge in bundled_fonts().face().lines["43/43"].ink)
    root = f'viewBox="{100 + left} {100 + top} {right - left} {bottom - top}"'
    source = figure(token(), root, '<rect width="999" height="999" fill="#fff"/>')
    assert findings(source, fonts=bundled_fonts()) == []


@pytest.mark.parametrize(
    "fault",
    [
        *('font-size="4"', 'display="none"', 'fill="#fff"', 'x="590"', 'clip-path="url(#c)"', 'letter-spacing="-9"'),
        *('stroke="#000" stroke-width="9"', 'font-variant="all-small-caps"'),
    ],
)
def test_a_fault_of_text_that_is_not_judged_is_no_finding(fault):
    body = CLIP + token('x="300" y="190"') + token(fault)
    assert rules(body) != set()
    assert rules(body.replace('data-material="true"', "").replace('y="190"', 'y="190" data-material="true"')) == set()


def test_a_collision_is_reported_once_for_its_two_texts():
    [finding] = findings(token() + "\n" + token('x="110"', "99"))
    assert finding.message == "'43/43' collides with '99' on line 4"


def test_a_copy_that_is_not_judged_does_not_stand_for_a_hidden_one():
    body = (
        '<defs><text id="t" y="50">43</text></defs><use href="#t" data-material="true" opacity="0"/><use href="#t" %s/>'
    )
    assert rules(body % 'data-material="true"') == set()
    assert rules(body % "") == {"hidden"}
