"""The searches of a post leave out work that cannot change what they find. Each is compared with the whole work."""

import random
import re
import unicodedata
from urllib.parse import quote

import pytest

from evicard.definitions.settings import Settings
from evicard.evidence.wording import HOLE, english
from evicard.evidence.wording.english import claims, numbers, vocabulary
from evicard.posts import patterns, unbound
from evicard.posts.addresses import addresses
from evicard.posts.document import Ranges
from evicard.posts.places import find_near_places, find_places
from evicard.posts.scanner import scan
from evicard.posts.unbound.reader import ResultReader
from evicard.values.verdicts import BUILT_IN

PATHS = ("p.md", "p.md", "p.html", "p.tex", "p.txt")
CLAUSES = (
    "@|@ tests|the tests @|the build is @|@ model solved it|@ a failure|always @|it @ every test|@ as fast|@ of users"
    "|@ of magnitude faster|the cache @ latency|a @ of the runs|under a @|it crashed @|cut in @|a @ speedup|it is @"
)
OTHER_WORDS = f"not neither order orders all-green bug-free tenfold ten-fold twenty-one hundreds {HOLE}/two"
PROSE = (
    "We solved 43 tasks|. It took 12:30| at 1e-5| or 3.5e+2 s|, and all tests pass|. The gate was PASS| in 1,200 ms"
    "| on Python 3.11| for `0.98`| of twelve tools|. 검사 43개가 모두 통과했다| 7/7| &#52;3| v2| 1**2**|\n\n|\n\n# "
    '|\n\n```\nlog\n\n43 passed\n```\n\n| <img alt="PASS. 12 failed">| on the 3rd attempt| ✅'
)
TABLE = "\n\n| Version | Result |\n|---|---|\n| 2.1 | passed |\n| 3 | 41 |\n\n"
VALUES = ("43", "0.5", "1,200", "98%", "3개", "12 ms", "7/7", "-3", "PASS", "twelve", "세", "1a2b3c4d", "$5", "2nd_ok")
WORDS = ("ran", "R&D", "a-b", "50%", "x_y", "통과", "검사는", "(a)", "±", "é", "µs", "3", "ends.")
SPACES = ("\n", "\r\n", "\r", "\n> ", "\n\n", "&nbsp;", "&#32;", "%20", "~", "\\,", "\xa0", "** ", " _", "` ", "")
MARKS = ("<b> ", " </span>", ' <span class="a">', " \\textbf{", "} ", "$ ", " \\(")


def clauses():
    sets = (one for module in (vocabulary, claims, numbers) for one in vars(module).values() if type(one) is frozenset)
    words = sorted({word for one in sets for word in one}) + OTHER_WORDS.split()
    return [clause.replace("@", word) for clause in CLAUSES.split("|") for word in words]


def covered_post(rng):
    """A post, and ranges that cover some of its numbers or lines, or all but an end of them."""
    post = "".join(rng.choices([*PROSE.split("|"), TABLE], k=rng.randint(1, 6))).encode()
    spans = [found.span() for found in re.finditer(rng.choice((rb"\d+", rb"\d[\d.,:e+-]*", rb".+", rb"\S+")), post)]
    covered = [(start + (rng.random() < 0.1), end - (rng.random() < 0.1)) for start, end in spans if rng.random() < 0.8]
    return rng.choice(PATHS), post, Settings(), covered


def phrased_post(rng):
    """A post that spells a phrase in a few ways, the phrase's words, and the texts of its holes."""

    def spelt(token):
        if rng.random() < 0.85:
            return token
        if token == " ":
            return rng.choice(SPACES + MARKS)
        escapes = (f"\\{token}", f"&#{ord(token[0])};", token * 2, "".join(f"%{byte:02X}" for byte in token.encode()))
        return rng.choice((quote(token), unicodedata.normalize("NFD", token), *escapes))

    values = rng.choices(VALUES, k=rng.randint(0, 2))
    words = [rng.choice(("", "", *(f"{word} " for word in WORDS[:7])))]
    words += [rng.choice(("", " ", " ", "로 ", "_")) + rng.choice(("", *WORDS)) for _ in values]
    post = ""
    for _ in range(3):
        figures = [rng.choice((value, value, "+7", ".5", "−1", "44.5", "FAIL", "abcdef12")) for value in values]
        text = "".join(part + figure for part, figure in zip(words, [*figures, ""], strict=True))
        post += rng.choice(" \n(v.") + "".join(map(spelt, re.findall(r"[^\W_]+|.", text)))
    return scan(post.encode(), rng.choice(PATHS)), words, [{value} for value in values]


def test_every_result_in_english_words_has_a_cue(monkeypatch):
    texts = clauses()
    found = [list(english.find(text)) for text in texts]
    monkeypatch.setattr(english, "_is_cue", lambda word: True)
    monkeypatch.setattr(english, "is_cue_of_number", lambda word: True)
    assert [text for text, its in zip(texts, found, strict=True) if list(english.find(text)) != its] == []


def test_a_reader_that_knows_what_is_bound_misses_nothing_else(monkeypatch):
    def search(post):
        return [(one.kind, one.start, one.end) for one in unbound.find_unbound(*post)]

    rng = random.Random(1)
    posts = [covered_post(rng) for _ in range(800)]
    found = list(map(search, posts))
    monkeypatch.setattr(unbound, "ResultReader", lambda passages, words, bound: ResultReader(passages, words))
    assert [post for post, its in zip(posts, found, strict=True) if search(post) != its] == []


class EverySpelling(str):
    def __contains__(self, part):
        return True


def test_a_phrase_finds_the_same_places_with_every_spelling_and_from_every_character(monkeypatch):
    def search(document, words, known):
        places = find_places(document, words, known, verdict_words={**BUILT_IN, "2nd_ok": "pass"})
        return places, find_near_places(document, words, Ranges())

    rng = random.Random(2)
    posts = [phrased_post(rng) for _ in range(400)]
    openings = scan("−1 ran, +7 ran, .5 ran, %33%EA%B0%9C ran, abcdef12 ran, FAIL ran".encode())
    posts += [(openings, ["", " ran"], [{value}]) for value in VALUES]
    found = [search(*post) for post in posts]
    assert sum(bool(places) for places, _ in found) > 200
    monkeypatch.setattr(patterns.Speller, "_used", lambda self, spellings: list(spellings))
    monkeypatch.setattr(patterns, "_speller", lambda format, source: patterns.Speller(format, EverySpelling()))
    monkeypatch.setattr(patterns, "start_with_digits", lambda known, words: False)
    assert [post for post, its in zip(posts, found, strict=True) if search(*post) != its] == []


@pytest.mark.parametrize("name", ["href", "SRC", "srcset", "poster", "data"])
def test_an_address_is_found_beside_a_marker_attribute(name):
    document = scan(f'<span data-ev="a.b" {name}="a.svg">1</span>'.encode())
    assert [address for address, _ in addresses(document)] == ["a.svg"]
