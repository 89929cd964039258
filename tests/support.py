"""A project in a temporary folder, driven through the command line as a user would."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from lxml import etree
from typer.testing import CliRunner

from evicard.cli import application

REPOSITORY = Path(__file__).parent.parent
SVG = "{http://www.w3.org/2000/svg}"
APP = application()


@dataclass
class Result:
    code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def findings(self):
        return json.loads(self.stdout)["findings"]

    @property
    def rules(self):
        return {finding["rule"] for finding in self.findings}


class Project:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    @classmethod
    def copy_of(cls, source, path):
        shutil.copytree(REPOSITORY / source, path, dirs_exist_ok=True)
        return cls(path)

    def write(self, name, content):
        """Text and bytes as they are, anything else as JSON."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write(name, self.read(name).replace(old, new, 1))

    def run(self, *args):
        """In this process, where a traceback fails the test."""
        with chdir(self.path), mock.patch.dict(os.environ, GITHUB_ACTIONS=""):
            result = CliRunner().invoke(APP, [str(arg) for arg in args], catch_exceptions=False)
        return Result(result.exit_code, result.stdout, result.stderr)

    def spawn(self, *args, env=None, **options):
        """As a process of its own."""
        environment = {**os.environ, "GITHUB_ACTIONS": "", **(env or {})}
        command = [sys.executable, "-m", "evicard", *map(str, args)]
        done = subprocess.run(command, cwd=self.path, env=environment, capture_output=True, timeout=120, **options)
        return Result(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def ok(self, *args):
        result = self.run(*args)
        assert result.code == 0, result.output
        return result

    def card(self, definition, receipt, name="c"):
        """One pinned receipt, bound to `r`, under a definition that has a title and `definition` as its rest."""
        self.write("receipts/r.json", receipt)
        top = "" if definition.lstrip().startswith("title") else 'title = "Title"\n'
        self.write(f"cards/{name}.toml", f'{top}{definition}\n[receipts]\nr = "receipts/r.json"\n')
        self.ok("pin", "--update", "receipts")
        return self

    def lock(self):
        """The version line of the lock, and its pins."""
        return [json.loads(line) for line in self.read("evicard.lock").splitlines()]

    def snapshot(self, folder=""):
        files = (path for path in (self.path / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}

    def svg(self, card="c"):
        return etree.parse(self.path / f"cards/{card}.svg").getroot()

    def texts(self, card="c"):
        return [text.text for text in self.svg(card).iter(SVG + "text")]

    def values(self, card="c"):
        predicate = json.loads(self.read(f"cards/{card}.evidence.json"))["predicate"]
        return {value["id"]: value["text"] for value in predicate["values"]}
