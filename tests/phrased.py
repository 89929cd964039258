"""A project whose one definition has phrases for one post."""

import json


def phrase(text, **keys):
    return {"text": text, **keys}


def define(project, phrases, path="p.md", top=""):
    tables = [{"post": path} | (phrase(one) if isinstance(one, str) else one) for one in phrases]
    lines = [
        "[[phrase]]\n" + "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())
        for table in tables
    ]
    return project.write("cards/c.toml", f'receipts.r = "receipts/r.json"\n{top}\n' + "\n".join(lines))


def repin(project, receipt):
    """Returns what `pin --update` printed."""
    return project.write("receipts/r.json", receipt).ok("pin", "--update", "receipts").output


def prepare(project, post, phrases, receipt, path="p.md", entry='unbound = "allow"', top=""):
    project.write("evicard.toml", f'posts = [{{ path = "{path}", {entry} }}]\n').write(path, post)
    repin(define(project, phrases, path, top), receipt)
    return project


def published(project, post, phrases, receipt, path="p.md", **options):
    """A post that holds, and that its first build leaves as it is."""
    prepare(project, post, phrases, receipt, path, **options).ok("build")
    assert project.read(path) == post
    return project


def refused(project, *command):
    """The findings of a command that fails and changes nothing."""
    before = project.snapshot()
    result = project.run(*(command or ["build"]), "--format", "json")
    assert result.code != 0, result.output
    assert project.snapshot() == before
    return result.findings


def places(findings):
    return [(finding["rule"], finding["line"]) for finding in findings]
