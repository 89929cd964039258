"""Runs the example of a rule. An example is a shell session, and evicard's commands in it run in this process."""

import os
import re
import shlex
import subprocess
import sys
from unittest import mock

from tools import require_tool

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Author",
    "GIT_AUTHOR_EMAIL": "author@example.org",
    "GIT_COMMITTER_NAME": "Author",
    "GIT_COMMITTER_EMAIL": "author@example.org",
}
_DIGEST = r"\b[0-9a-f]{12}\b"
_DATE = r"\b\d{4}-\d\d-\d\d\b"


def steps(session):
    """Each command, with the lines below it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)


def run_session(project, session):
    """The output of the last command. Every one before it must succeed."""
    *earlier, (last, _) = steps(session)
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    with mock.patch.dict(os.environ, _ENVIRONMENT, PATH=path):
        for command, below in earlier:
            _run(project, command, below)
        return project.run(*_words(project, last)[1:]).output


def _run(project, command, below):
    program, *arguments = _words(project, command)
    if program == "cat":
        project.write(arguments[0], below)
        return
    assert not below, "only the last command shows its output"
    if program == "evicard":
        project.ok(*arguments)
    elif program == "sed":  # The sed of macOS spells -i in another way.
        _, script, file = arguments
        _, old, new, _ = script.split(script[1])
        edited = re.sub(rf"(?m)^(.*?){old}", lambda found: found[1] + new, project.read(file))
        assert edited != project.read(file), command
        project.write(file, edited)
    else:
        require_tool(program)
        _shell(project, command)


def _shell(project, command):
    return subprocess.run(command, shell=True, cwd=project.path, check=True, capture_output=True, text=True).stdout


def _words(project, command):
    return shlex.split(re.sub(r"\$\((.*?)\)", lambda found: _shell(project, found[1]).strip(), command))


def first_finding(output, id):
    """The lines of the first finding of that rule, as the text reporter prints them."""
    found = re.search(rf"^(?:error|note): .* \[{id}\]\n(?:  (?:see|fix): .*\n)*", output, re.MULTILINE)
    return found[0] if found else None


def timeless(text):
    """Digests and dates depend on when an example is run."""
    return re.sub(_DATE, "DATE", re.sub(_DIGEST, "DIGEST", text))
