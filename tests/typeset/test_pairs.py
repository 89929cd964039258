"""A figure that is put together from kerned pairs is the figure that HarfBuzz shapes whole."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evicard.typeset.font import _FIGURE
from evicard.typeset.shaping import TextCache, bundled_fonts

CHARACTERS = [one for one in string.printable if _FIGURE.fullmatch("0" + one)]
FACES = [{}, {"bold": True}, {"tabular": True}, {"bold": True, "tabular": True}, {"mono": True}]


def assert_shaped_alike(face, figure):
    font = bundled_fonts().face(**face)._fonts[0]
    assert font.shape(figure) == font._joined(font._place(figure))


@pytest.mark.parametrize("face", FACES)
def test_every_pair_is_kerned_as_it_is_in_a_longer_word(face):
    for first in CHARACTERS:
        assert_shaped_alike(face, "".join(first + second for second in CHARACTERS))


@given(st.sampled_from(FACES), st.text(CHARACTERS, max_size=6), st.text("0123456789.,:/%-", max_size=6))
def test_any_figure_is_shaped_alike(face, start, end):
    assert_shaped_alike(face, f"{start}7{end}")


def test_a_cache_keeps_what_recurs_and_forgets_the_rest():
    computed = []
    cache = TextCache(lambda text: computed.append(text) or text.upper(), 10)
    for text in [word for number in range(100) for word in ("often", f"once{number}")] + ["once0"]:
        assert cache[text] == text.upper()
    assert (computed.count("often"), computed.count("once0")) == (1, 2)
