"""Where SVG's text layout puts characters, and how far their paint reaches. Each case has a hole, `§`."""

import pytest
from linter.figures import figure, findings, rules, token

from evicard.definitions.settings import Contract
from evicard.linter.svg import located_findings
from evicard.typeset.shaping import bundled_fonts

FONTS = bundled_fonts()
T = token()
MARKED = '<tspan data-material="true">43</tspan>'
GLYPHS = 'lengthAdjust="spacingAndGlyphs"'
END = 'text-anchor="end"'
UNKNOWN = "unverifiable"


def advance(content: str) -> float:
    return FONTS.face(False, False, False).lines[content].advance * 20 / 1000


def line(content: str, attributes: str = 'x="100"') -> str:
    return f'<text y="100" font-size="20" {attributes}>{content}</text>'


def large(content: str, attributes: str = "") -> str:
    """One em is 100 units."""
    return token(f'font-size="100" {attributes}', content)


def ink(body: str, fonts=FONTS):
    """The box of the marked text, which no size can satisfy."""
    located = located_findings(figure(body), Contract(width=600, material=999, text=0), "", fonts)
    [box] = [box for finding, box in located if finding.rule == "size"]
    return box


def ink_at(x: float, content: str = "43"):
    return ink(token(f'x="{x}"', content))


STARTS = {
    "letter-spacing follows each letter": (line(f'<tspan letter-spacing="7">HH</tspan>{MARKED}'), 114 + advance("HH")),
    "spaces collapse across spans": (line(f"H <tspan> H</tspan>{MARKED}"), 100 + advance("H H")),
    "a card keeps no spaces": (line(f"   {MARKED}", 'x="100" xml:space="preserve"'), 100),
    "a fitted span has its length": (line(f'<tspan textLength="90">HHH</tspan>{MARKED}'), 190),
    "so has a later one": (line(f'H<tspan x="200" textLength="90">HHH</tspan>{MARKED}'), 290),
    "so has one with parts": (line(f'<tspan textLength="90">HH<tspan>HH</tspan></tspan>{MARKED}'), 190),
    "so has a spaced one": (line(f'<tspan textLength="90" letter-spacing="4">HHH</tspan>{MARKED}'), 190),
    "so has a stretched one": (line(f'<tspan textLength="90" {GLYPHS}>HHH</tspan>{MARKED}'), 190),
    "one letter has no gap to widen": (line(f'<tspan textLength="90">H</tspan><tspan x="200">{MARKED}</tspan>'), 200),
    "spans are anchored together": (line(f"HHHH{MARKED}", f'x="300" {END}'), 300 - advance("43")),
    "x starts a chunk": (line(f'HH<tspan x="500">{MARKED}</tspan>', f'x="300" {END}'), 500 - advance("43")),
    "y starts a chunk": (line(f'{MARKED}<tspan y="150">HH</tspan>', f'x="300" {END}'), 300 - advance("43")),
    "a last space is dropped": (token(f'x="300" {END}', "<tspan>43 </tspan>"), 300 - advance("43")),
    "the end of right-to-left text is its left": (token(f'x="300" direction="rtl" {END}', "43"), 300),
}


@pytest.mark.parametrize("name", STARTS)
def test_a_number_starts_where_the_layout_puts_it(name):
    body, x = STARTS[name]
    assert ink(body) == pytest.approx(ink_at(x))
    assert ink(body) != pytest.approx(ink_at(x + 0.1))


def test_text_without_a_position_starts_at_the_origin():
    placed = '<text font-size="20" transform="translate(50 50)" %s>43</text>'
    assert ink(placed % "", None) == ink(placed % 'x="0" y="0"', None) != ink(placed % 'x="1" y="0"', None)


@pytest.mark.parametrize(
    ("spacing", "gain"), [('letter-spacing="7"', 2 * 7), ('textLength="90"', 90 - advance("435"))], ids=str
)
def test_spacing_moves_the_last_glyph_and_not_the_first(spacing, gain):
    left, top, right, bottom = ink_at(100, "435")
    assert ink(token(spacing, "435")) == pytest.approx((left, top, right + gain, bottom))


def test_glyphs_stretch_with_their_text():
    left, top, right, bottom = ink_at(0)
    stretched = token(f'x="0" textLength="{3 * advance("43")}" {GLYPHS}', "43")
    assert ink(stretched) == pytest.approx((3 * left, top, 3 * right, bottom))


HALO = 'stroke="#fff" paint-order="stroke"'
FITTED = '<tspan textLength="90">HH</tspan>'
WIDE_H = f'textLength="144.4" {GLYPHS}'
NEAR = T + '<text x="§" %s>%s</text>'
CASES = {
    "overflow": {
        "Hebrew puts a later number first": (line(f"§ {MARKED}", 'x="-20"'), "café", "שלום"),
        "so does the direction": (line(f"### {MARKED}", 'x="-20" §'), "", f'direction="rtl" {END}'),
        "the after edge lifts text": (token('y="17" dominant-baseline="§"'), "auto", "text-after-edge"),
        "each listed digit": (line('ab<tspan x="200 220 §" data-material="true">435</tspan>'), "240", "595"),
        "a kept last space": (token(f'x="25" {END} xml:space="§"', "43 "), "default", "preserve"),
        "half of a stroke": (large("H", 'x="§" stroke="#000" stroke-width="18"'), "2", "0"),
        "a halo may be cut": (large("H", 'x="-3" stroke-width="18" §'), HALO, 'stroke="#000"'),
    },
    "overlap": {
        "one letter cannot be crowded": (token('letter-spacing="-6"', "§"), "4", "43"),
        "word-spacing needs a space": (token('word-spacing="-9"', "§"), "43", "4 3"),
        "in the widest font": (large('4343<tspan x="§">4</tspan>', 'font-family="sans-serif"'), "338", "320"),
        "italics lean together": (large('H<tspan x="§">H</tspan>', 'font-style="italic"'), "158", "150"),
        "stretched italics": (
            large(f'<tspan {WIDE_H}>H</tspan><tspan x="§" {WIDE_H}>H</tspan>', 'font-style="italic"'),
            "216",
            "200",
        ),
    },
    "hidden": {
        "nothing to stretch": (token(f'font-size="§" textLength="50" {GLYPHS}'), "20", "0"),
        "a verdict in parts": (line("PA<tspan>SS</tspan>", 'display="§"'), "inline", "none"),
        "a clear span": (line('a<tspan opacity="§">43</tspan>'), "1", "0"),
    },
    "contrast": {
        "a dashed halo has gaps": (
            '<rect width="200" height="200"/>'
            + token('stroke="#fff" stroke-width="6" paint-order="stroke" stroke-dasharray="§"'),
            "none",
            "2 9",
        ),
    },
    "covered": {
        "a neighbour's halo": (
            NEAR % ('y="100" font-size="20" stroke="#fff" stroke-width="20" paint-order="stroke"', "H"),
            "163",
            "152",
        ),
        "a clear stroke floods nothing": (token('stroke="#000" stroke-width="9" stroke-opacity="§"'), "0", "1"),
    },
    UNKNOWN: {
        "an empty span fits nothing": (token('textLength="36"', '4<tspan textLength="9">§</tspan>35'), "", "3"),
        "text after a fitted span": (line(FITTED + "<tspan §>43</tspan>"), 'x="300"', ""),
        "a line that starts where one ends": (line(FITTED + '<tspan y="150" §>43</tspan>'), 'x="100"', ""),
        "an anchored space after one": (line(FITTED + ' <tspan x="500">43</tspan>', 'x="300" §'), "", END),
        "a right-to-left space": (line(FITTED + ' <tspan x="500">43</tspan>', 'x="300" direction="§"'), "ltr", "rtl"),
        "nested lengths": (token('textLength="60"', "H<tspan §>43</tspan>"), "", 'textLength="30"'),
        "a blank neighbour": (T + line("§", 'x="120" rotate="30"'), " ", "note"),
        "an undisplayed neighbour": (T + line("note", 'x="120" rotate="30" display="§"'), "none", "inline"),
        "a neighbour of no size": (
            T + '<text x="120" y="100" font-size="§" stroke="#000" style="mix-blend-mode:screen">note</text>',
            "0",
            "20",
        ),
        "a neighbour that runs down": (
            NEAR % ('y="10" font-size="14" writing-mode="tb"', "a long note that runs down"),
            "420",
            "120",
        ),
        "a neighbour's largest part turned over": (
            NEAR % ('y="35" font-size="1" rotate="180"', """ <tspan font-size="100">'</tspan>&#8203;"""),
            "500",
            "130",
        ),
        "a turned neighbour's stroke": (
            NEAR % ('y="95" font-size="10" rotate="9" stroke="#000" stroke-width="80"', "H"),
            "400",
            "180",
        ),
    },
}


@pytest.mark.parametrize(("rule", "name"), [(rule, name) for rule, cases in CASES.items() for name in cases])
def test_one_change_breaks_one_rule(rule, name):
    template, good, bad = CASES[rule][name]
    assert findings(template.replace("§", good)) == []
    assert rules(template.replace("§", bad)) == {rule}


def test_a_clear_span_still_takes_its_room():
    spaced = line(f"<tspan %s>HHHHHH</tspan>{MARKED}", 'x="520"')
    assert rules(spaced % 'display="none"') == set()
    assert rules(spaced % 'opacity="0"') == {"overflow"}


def test_a_card_has_no_italics_to_lean_clear():
    left, _, right, _ = ink(large("H"))
    pair = large('H<tspan x="%s">H</tspan>', 'font-style="italic"')
    assert rules(pair % (100 + right - left + 1), fonts=FONTS) == set()
    assert rules(pair % (100 + right - left - 9), fonts=FONTS) == {"overlap"}


@pytest.mark.parametrize(("content", "named"), [(MARKED, "'43'"), (f"of {MARKED}", "'43'"), ("of", "'43/43'")])
def test_an_unsupported_text_is_blamed_on_its_neighbour_only_if_it_is_not_judged(content, named):
    [finding] = findings(T + line(content, 'x="160" rotate="30"'))
    assert (finding.rule, finding.message.split()[0]) == (UNKNOWN, named)


@pytest.mark.parametrize("fonts", [None, FONTS], ids=["figure", "card"])
def test_spans_nest_only_to_the_limit(fonts):
    assert findings(token("", "<tspan>" * 90 + "43" + "</tspan>" * 90), fonts=fonts) == []
    [finding] = findings(token("", "<tspan>" * 110 + "43" + "</tspan>" * 110), fonts=fonts)
    assert "100 levels" in finding.message
