"""`docs/rules.md` names the rules and the limits that the linter has."""

from pathlib import Path

from evicard.base import limits
from evicard.base.rules import rules_in
from evicard.linter import build
from evicard.linter.scene import document_index, images

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


def test_the_page_links_to_every_rule_of_the_contract():
    page = PAGE.read_text(encoding="utf-8")
    assert [id for id in rules_in("contract") if f"(findings.md#{id})" not in page] == []


def test_the_page_states_the_limits_as_they_are():
    stated = PAGE.read_text(encoding="utf-8").partition("## Limits")[2]
    for limit in (
        limits.SOURCE_BYTES // 2**20,
        document_index.MAX_DEPTH,
        document_index.MAX_COPIES,
        build.MAX_STEPS,
        images.MAX_PIXELS,
    ):
        assert f"| {limit:,}" in stated
