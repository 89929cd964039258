"""evicard as users get it: installed outside the checkout, on other Pythons and with other HarfBuzz versions."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from support import REPOSITORY, Project
from tools import installs_packages

pytestmark = installs_packages

DEPENDENCIES = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
OLDEST_HARFBUZZ = next(re.sub(">=([0-9.]+).*", r"==\1", one) for one in DEPENDENCIES if one.startswith("uharfbuzz"))


def run(*command, cwd=REPOSITORY):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, env={**os.environ, "GITHUB_ACTIONS": ""})
    assert done.returncode == 0, done.stdout + done.stderr


def uv(*args):
    run(sys.executable, "-m", "uv", "-q", *args)


def newer_python():
    """3.13 if this machine has it, on PATH or from pyenv."""
    for name in ("python3.13", "python3.14"):
        found = shutil.which(name)
        asked = found and subprocess.run(
            [found, "-c", "import sys; print(sys.executable)"],
            capture_output=True,
            text=True,
            env={**os.environ, "PYENV_VERSION": name[6:]},
        )
        if asked and not asked.returncode:
            return asked.stdout.strip()
    return sys.executable


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_outside_the_checkout_and_builds_the_same_bytes(tmp_path, source):
    if source == "wheel":
        uv("build", "--wheel", "-o", tmp_path)
        python, wanted = sys.executable, [*tmp_path.glob("*.whl"), OLDEST_HARFBUZZ]
    else:
        python, wanted = newer_python(), [f"evicard @ git+{REPOSITORY.as_uri()}"]
    uv("venv", "--python", python, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", *wanted)
    evicard = next((tmp_path / "venv").glob("*/evicard*"))
    fresh = Project(tmp_path / "fresh").write("receipts/r.json", {"n": "∧ 😀 43"})
    fresh.write(
        "cards/c.toml", 'title = "T"\nreceipts.r = "receipts/r.json"\nblock = [{type = "note", text = "{{ r.n }}"}]'
    )
    for command in ("init", "pin", "build", "check"):
        run(evicard, command, cwd=fresh.path)
    fresh.ok("check")
    for project in [*(REPOSITORY / "examples").iterdir(), REPOSITORY / "docs/gallery"]:
        run(evicard, "check", cwd=project)
    for project in REPOSITORY.glob("tests/fixtures/released/*/"):
        run(evicard, "verify", min(project.glob("cards/*.svg")), "--receipts", ".", cwd=project)
