"""The pages of the manual, and the examples on them."""

import re

from support import REPOSITORY

# tests/site/test_generators.py runs the guide to sites.
GUIDES = ["tutorial.md", "adopting.md", "readme-in-ci.md", "benchmarks.md", "attempts.md", "editions.md"]
REFERENCE_WITH_SESSIONS = ["definitions.md", "receipts.md", "chains.md", "templates.md"]


def page(name):
    return (REPOSITORY / "docs" / name).read_text("utf-8")


def fences(text, language=r"\w+"):
    """Each code block, as its language, the file that it is saved as, and its text."""
    return re.findall(rf"^```({language})(?: file=(\S+))?\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
