"""What each finding means: the one source of `evicard rule` and of `docs/findings.md`.

Each TOML file beside this one holds a group of rules, by id. None is read until a rule is asked for.
"""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

GROUPS = {
    "pins": "Pins and captures",
    "receipts": "Reading receipts",
    "definitions": "Definitions and verdicts",
    "outputs": "Built files",
    "posts": "Posts and sites",
    "history": "Runs, editions and readers",
    "contract": "The font contract",
    "commands": "Commands and the system",
}
"""The title of each group, by the name of its file."""


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of finding. `summary`, `why` and `fix` are Markdown."""

    id: str
    group: str
    summary: str
    why: str
    fix: str
    example: str
    """A shell session that ends in such a finding. `$ cat FILE` shows a file that the example needs."""
    manual: str
    """The page of the manual that says more, from the `docs` folder."""
    setup: str = ""
    """The session that makes the project in which the example starts. Empty for an empty folder."""


def _read(name: str) -> dict[str, dict[str, str]]:
    content = Path(__file__).with_name(f"{name}.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, dict[str, str]])


@cache
def sample_projects() -> dict[str, str]:
    """The session that makes each of the projects that examples share, by the name that their `setup` gives."""
    return {name: entry["session"] for name, entry in _read("samples").items()}


@cache
def rules_in(group: str) -> dict[str, Rule]:
    rules = {}
    for id, entry in _read(group).items():
        # Prose is wrapped in the file only to keep its lines short.
        prose = {key: " ".join(entry[key].split()) for key in ("summary", "why", "fix")}
        setup = sample_projects()[entry["setup"]] if "setup" in entry else ""
        rules[id] = msgspec.convert({**entry, **prose, "id": id, "group": GROUPS[group], "setup": setup}, Rule)
    return rules


def all_rules() -> list[Rule]:
    return [rule for group in GROUPS for rule in rules_in(group).values()]
