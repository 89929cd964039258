"""A project in a real git repository."""

import os
import subprocess

from support import Project
from tools import require_tool

_SETTINGS = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "core.editor=true"]


class Repository(Project):
    def __init__(self, path, *options):
        super().__init__(path)
        self.git("init", "--initial-branch=main", *options)

    def try_git(self, *args):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = [require_tool("git"), *_SETTINGS, *map(str, args)]
        return subprocess.run(command, cwd=self.path, env=environment, capture_output=True, encoding="utf-8")

    def git(self, *args):
        done = self.try_git(*args)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self

    def diverge(self, ours, theirs):
        """Commits what `theirs` does on the branch `other`, and what `ours` does on `main`."""
        self.commit().git("checkout", "-b", "other")
        theirs(self)
        self.commit().git("checkout", "main")
        ours(self)
        return self.commit()

    def clone(self):
        target = self.path.with_name("clone")
        self.git("clone", ".", target)
        return Project(target)
