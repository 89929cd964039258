"""A project with one card, `c`, whose score can change, and a post that shows it."""

import re

DEFINITION = """
title = "Pilot"
[values]
score = "{{ r.score }}"
[[block]]
type = "tiles"
items = [{ label = "Score", value = "{{ score }}" }]
"""


def illustrated(project, text, keys="", post="posts/p.md", settings=""):
    """`keys` are more keys of the post's entry."""
    project.card(DEFINITION, '{"score": 0.61}').write(post, text)
    entry = ", ".join(filter(None, [f'path = "{post}"', keys]))
    return project.write("evicard.toml", f"posts = [{{ {entry} }}]\n{settings}\n")


def rescored(project, score="0.12"):
    project.write("receipts/r.json", f'{{"score": {score}}}').ok("pin", "--update", "receipts")
    return project


def without_digests(text):
    """Each figure is also put on one line with its evidence link."""
    return re.sub(r"\b[0-9a-f]{12}\b", "D", re.sub(r"  \r?\n(?=\[)", " ", text))


def findings(project, *command):
    """The rule and the path of each error."""
    found = project.run(*command or ["check"], "--format", "json").findings
    return [(finding["rule"], finding["path"]) for finding in found if finding["level"] == "error"]
