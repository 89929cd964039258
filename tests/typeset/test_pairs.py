"""A word that is put together from kerned pairs, or from syllables, is the word that HarfBuzz shapes whole."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evicard.typeset.font import _FIGURE, Font
from evicard.typeset.runs import GlyphTable, joined
from evicard.typeset.shaping import TextCache, bundled_fonts

CHARACTERS = [one for one in string.printable if _FIGURE.fullmatch("0" + one)]
FACES = [{}, {"bold": True}, {"tabular": True}, {"bold": True, "tabular": True}, {"mono": True}]


def assert_shaped_alike(face, figure):
    font = bundled_fonts().face(**face)._fonts[0]
    assert font.shape(figure) == joined(font._place(figure), 0, font._units_per_em)


@pytest.mark.parametrize("face", FACES)
def test_every_pair_is_kerned_as_it_is_in_a_longer_word(face):
    for first in CHARACTERS:
        assert_shaped_alike(face, "".join(first + second for second in CHARACTERS))


@given(st.sampled_from(FACES), st.text(CHARACTERS, max_size=6), st.text("0123456789.,:/%-", max_size=6))
def test_any_figure_is_shaped_alike(face, start, end):
    assert_shaped_alike(face, f"{start}7{end}")


@pytest.mark.parametrize("face", FACES[:4])
def test_no_syllable_depends_on_its_neighbours(face):
    font = bundled_fonts().face(**face)._fonts[0]
    syllables = random.Random(1).sample([chr(code) for code in range(ord("가"), ord("힣") + 1)], k=11_172)
    # Outlining them all would take seconds, and their places are what is in question.
    font = Font("R", font._source, GlyphTable(), tabular="tabular" in face)
    font._draw_glyph = lambda number, pen: None
    assert font._place("".join(syllables)) == [font._first_glyph(syllable) for syllable in syllables]


@given(st.sampled_from(FACES[:4]), st.text(st.characters(min_codepoint=ord("가"), max_codepoint=ord("힣")), min_size=1))
def test_any_korean_word_is_shaped_alike(face, word):
    assert_shaped_alike(face, word)


def test_a_font_without_hangul_leaves_it_to_the_next():
    assert bundled_fonts().face(mono=True).words["검사"] == bundled_fonts().face().words["검사"]


def test_a_cache_keeps_what_recurs_and_forgets_the_rest():
    computed = []
    cache = TextCache(lambda text: computed.append(text) or text.upper(), 10)
    for text in [word for number in range(100) for word in ("often", f"once{number}")] + ["once0"]:
        assert cache[text] == text.upper()
    assert (computed.count("often"), computed.count("once0")) == (1, 2)
