"""The rules in `docs/rules.md` are those of the rule data. Running this file writes them there."""

from pathlib import Path
from textwrap import fill

from evicard.base import limits
from evicard.linter import build
from evicard.linter.rules import RULES
from evicard.linter.scene import document_index, images

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"
START, END = "<!-- Written by `python tests/linter/test_docs.py`. -->\n", "<!-- End of the written part. -->\n"


def rule_sections() -> str:
    sections = []
    for rule in RULES.values():
        summary = rule.summary
        if rule.cards_only:
            summary += " This rule is for evicard's own cards."
        paragraphs = (f"### {rule.id}", f"{summary} {rule.reason}", f"**Remedy.** {rule.remedy}")
        sections += [fill(paragraph, 120, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n" + "\n\n".join(sections) + "\n\n"


def current_page() -> str:
    page = PAGE.read_text(encoding="utf-8")
    return page[: page.index(START)] + START + rule_sections() + page[page.index(END) :]


def test_the_page_lists_the_rules_as_they_are():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "run `python tests/linter/test_docs.py`"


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


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
