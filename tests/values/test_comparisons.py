"""Equality, order and membership, which give the same answer or the same refusal from either side."""

import json
import unicodedata

import pytest

import evicard

RECEIPT = {
    **{"n": 1, "yes": True, "gap": None, "word": "many", "xs": [1, 2], "ys": [1.0, 2], "flags": [True, 2]},
    **{"o": {"a": 1}, "digits": "1", "truth": "true", "day": "2026-01-01", "hour": "2026-01-01T09:00+09:00"},
    **{"hangul": unicodedata.normalize("NFD", "한글"), "keyed": {unicodedata.normalize("NFD", "키"): 1}},
    **{"error": "error", "skip": "skipped", "plain": "PASS", "narrow": "PASS_A", "other": "PASS_B", "padded": " ok\n"},
}


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparisons")
    (folder / "r.json").write_text(json.dumps(RECEIPT))
    (folder / "evicard.toml").write_text('[verdicts]\npass = ["PASS_A", "PASS_B"]')

    def answer(expression):
        try:
            return json.loads(evicard.show("r.json", expression, folder))
        except evicard.EvidenceError as error:
            return error.findings[0].rule

    return answer


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        *(("r.n", "r.gap", None), ("r.n", "r.word", False), ("r.yes", "r.word", False), ("r.n", "r.yes", "type")),
        *(("r.n", "r.digits", "type"), ("r.yes", "r.truth", "type"), ("r.xs", "r.word", "type")),
        *(("r.xs", "r.ys", True), ("r.xs", "r.flags", False), ("r.o", "r.o", True), ("r.yes", "true", True)),
        *(("r.hangul", "'한글'", True), ("r.hangul", "'한국'", False), ("r.word", "'few'", False)),
        *(("r.word", "'MANY'", False), ("r.hour", "'2026-01-01T00:00Z'", True), ("r.day", "'2026-01-02'", False)),
        *(("r.error", "'failed'", False), ("r.error", "'FAIL'", "verdict-spelling"), ("r.error", "'pass'", False)),
        *(("r.narrow", "'pass_a'", "verdict-spelling"), ("r.narrow", "r.plain", "verdict-spelling")),
        *(("r.narrow", "r.other", False), ("verdict(r.plain)", "r.skip", None), ("verdict(r.padded)", "true", True)),
    ],
)
def test_equality(answer, left, right, expected):
    assert answer(f"{left} == {right}") == answer(f"{right} == {left}") == expected


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [("r.n", "r.gap", None), ("r.n", "r.day", "type"), ("r.day", "r.word", "type"), ("r.day", "'2026-01-02'", True)],
)
def test_order(answer, left, right, expected):
    assert answer(f"{left} < {right}") == answer(f"{right} > {left}") == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        *(("r.gap in r.word", None), ("r.n in r.gap", None), ("r.n in r.word", "type"), ("'x' in r.word", False)),
        *(("'글' in r.hangul", True), ("'키' in r.keyed", True), ("r.keyed.키", 1), ("'b' in r.o", False)),
        *(("r.n in [2, r.gap]", None), ("r.n in [1, r.gap]", True), ("r.n not in [2, r.gap]", None)),
        *(("r.plain in ['ok', 'PASS']", True), ("r.word in ['a', 'b']", False)),
        ("map([r.hangul, r.word], it in ['한글'])", [True, False]),
        ("map(['한글'], it in [r.hangul])", [True]),
        ("map([r.plain], it in ['ok'])", "verdict-spelling"),
        ("map([r.digits], it in r.xs)", "type"),
        ("map([r.yes], it in r.xs)", "type"),
        ("map([r.n], it in [true])", "type"),
        ("map([r.n], it in r.gap)", [None]),
        ("map([r.n], it in [])", [False]),
        ("map([r.n], it in r.n)", "type"),
    ],
)
def test_membership(answer, expression, expected):
    assert answer(expression) == expected


def test_custom_words_are_kept_apart_and_never_widened(answer):
    assert answer("unique([r.narrow, r.other, r.narrow], verdict(it))") == ["PASS_A", "PASS_B"]
    assert answer("all([r.narrow, r.plain, r.other])") == "PASS_A + PASS_B"
