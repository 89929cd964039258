"""Output that cannot be written gives a message and an exit code, never a traceback."""

import os
import subprocess
import sys

import pytest
from tools import needs_posix

full_disk = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@pytest.fixture
def built(project):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 3}).ok("build")
    return project


def run(project, arguments, unbuffered="", **streams):
    environment = {**os.environ, "GITHUB_ACTIONS": "", "PYTHONUNBUFFERED": unbuffered}
    command = [sys.executable, "-m", "evicard", *arguments.split()]
    streams = {"stderr": subprocess.PIPE, **streams}
    return subprocess.run(command, cwd=project.path, env=environment, encoding="utf-8", **streams)


@full_disk
@pytest.mark.parametrize("unbuffered", ["", "1"], ids=["buffered", "unbuffered"])
@pytest.mark.parametrize("arguments", ["check", "check --format json", "schema", "--help", "--version"])
def test_a_full_disk_is_named(built, arguments, unbuffered):
    with open("/dev/full", "w") as full:
        done = run(built, arguments, unbuffered, stdout=full)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device [system]\n")


@full_disk
def test_a_full_disk_under_both_streams_still_gives_the_exit_code(built):
    with open("/dev/full", "w") as full:
        assert run(built, "check", stdout=full, stderr=full).returncode == 2


@pytest.mark.parametrize("arguments", ["check", "schema"])
def test_a_reader_that_has_left_ends_the_command_quietly(built, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        done = run(built, arguments, stdout=pipe)
    assert (done.returncode, done.stderr) == (1, "")


@needs_posix
def test_a_closed_stream_leaves_the_result_to_the_exit_code(built):
    for code in (0, 1):
        done = run(built, "check --format json", preexec_fn=lambda: os.close(1))
        assert (done.returncode, done.stderr) == (code, "")
        built.write("cards/c.evidence.json", built.read("cards/c.evidence.json") + " ")
