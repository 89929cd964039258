"""A post with its receipts, and an author who answers `bind` from a list."""

import evicard
from evicard.commands.bind import Answer


def post_with(project, text, name="post.md", **receipts):
    """A keyword such as `models_csv` is the file `receipts/models.csv`. Any other is JSON."""
    for key, content in receipts.items():
        stem, _, suffix = key.rpartition("_")
        project.write(f"receipts/{stem}.{suffix}" if stem else f"receipts/{key}.json", content)
    project.write(name, text).ok("pin")
    return project


def questions(project, post="post.md"):
    return evicard.bind(post, project.path, dry_run=True).questions


def answer(project, *answers, post="post.md"):
    """`y` takes the first candidate, and a text with a dot is an expression. It quits after the last answer."""
    left = list(answers)

    def ask(prompt):
        given = left.pop(0) if left else "quit"
        if given in ("y", "a"):
            return Answer("bind", prompt.question.candidates[0], everywhere=given == "a")
        return Answer("bind", prompt.candidate_for(given)) if "." in given else Answer(given)

    report = evicard.bind(post, project.path, ask=ask)
    assert left == []
    return report


def assert_holds(project, post="post.md"):
    """The post is wholly bound, and a build leaves it as it is."""
    before = project.read(post)
    project.ok("build")
    project.ok("check")
    assert project.read(post) == before


def change(project, **receipts):
    for key, content in receipts.items():
        project.write(f"receipts/{key}.json", content)
    project.ok("pin", "--update", "receipts")
    return project
