"""`lint` judges a card that evicard drew by its outlines, however their markup is written."""

import re

import pytest
from forgery import CARD, OUTLINE_EDITS, with_tree
from support import SVG


@pytest.mark.parametrize(("edit", "rule"), OUTLINE_EDITS)
def test_lint_judges_our_cards_by_their_outlines(case_study, edit, rule):
    case_study.ok("lint", CARD)
    edit(case_study)
    result = case_study.run("lint", CARD, "--format", "json")
    assert result.code == 1
    assert rule in result.rules


def test_the_same_outlines_in_other_markup_pass(case_study):
    card = case_study.read(CARD)
    respelt, count = re.subn(r"matrix\((\.\d+) 0 0 \1 (\S+) (\S+)\)", r"translate(\2, \3) scale(0\1)", card)
    assert count > 10
    case_study.write(CARD, re.sub(r'<path id="(\w+)" d="M', r'<path id="\1" d="M ', respelt)).ok("lint", CARD)


def test_a_card_of_this_revision_is_held_to_its_kerning(case_study):
    def nudged(root, text):
        use = list(text.getprevious().iter(SVG + "use"))[-1]
        use.set("x", str(int(use.get("x")) - 60))

    with_tree(nudged)(case_study)
    assert case_study.run("lint", CARD, "--format", "json").rules == {"forged"}


def test_lint_holds_a_card_to_the_width_given(case_study):
    result = case_study.run("lint", CARD, "--width", "400", "--format", "json")
    assert (result.code, result.rules) == (1, {"size"})
    line = case_study.read(CARD).splitlines()[result.findings[-1]["line"] - 1]
    assert "근거" in line
