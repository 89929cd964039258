"""Each writing command is killed, or denied, at every step at which it touches the disk."""

import errno
import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from support import Project

import evicard
from evicard.base import writing
from evicard.base.files import Root

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

CARD = """each = "receipts/runs/*"
title = "Run"
at = "{{ r.at }}"
[receipts]
r = "{each}"
[values]
n = "{{ r.n }}"
[[block]]
type = "note"
text = "{{ n }}"
"""
STEPS = {"os.rename", "os.link", "os.mkdir", "os.remove", "os.rmdir", "os.chmod"}
TIMES = re.compile(rb'_at": ?"[^"]*"|"seconds": [0-9.]+|(?<=job.json","sha256":")[^}]+')
REPLACED = ".evicard-replaced"
SURVIVED, REFUSED, KILLED, UNTOUCHED = range(10, 14)
COMMAND = [sys.executable, "-S", "-c", "open('../out.txt', 'w').write('new')"]


def rebuild(project):
    for name, n in (("a", 2), ("b", 2), ("d", 2)):
        project.write(f"receipts/runs/{name}.json", {"n": n, "at": "2026-01-01"})
    (project.path / "receipts/runs/c.json").unlink()
    project.ok("pin", "--remove", "receipts/runs/c.json")
    project.ok("pin", "--update", "receipts")
    return lambda path: evicard.build(path, jobs=1)


def rebuild_by_exchange(project):
    build = rebuild(project)

    def work(path):
        with mock.patch.object(writing, "_MANY_FILES", 0):
            build(path)

    return work


def repin(project):
    project.write("receipts/runs/a.json", {"n": 2, "at": "2026-01-01"}).write("receipts/new.json", "1")
    return lambda path: evicard.pin(path, ["receipts"], update=True)


def recapture(project):
    evicard.capture(project.path, "job", [*COMMAND[:-1], COMMAND[-1].replace("new", "old")], attach=["../out.txt"])
    return lambda path: evicard.capture(path, "job", COMMAND, attach=["../out.txt"], update=True)


def timeless(project, litter=False):
    """The files, without the times of pins and captures and the hash that follows from those."""
    left_out = REPLACED if litter else ".evicard"
    files = {name: content for name, content in project.snapshot().items() if not name.startswith(left_out)}
    return {name: TIMES.sub(b"", content) for name, content in files.items()}


def interrupted(work, path, step, fault):
    """Runs `work` in a child, in which the `step`th change to the disk dies or fails. Says how the child ended."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    count, write = itertools.count(), os.write
    met = []

    def strike():
        if next(count) == step:
            met.append(step)
            if fault is None:
                os._exit(KILLED)
            raise OSError(fault, os.strerror(fault))

    def audit(event, args):
        if event in STEPS or (event == "open" and args[2] & os.O_CREAT and str(args[0]).startswith(str(path))):
            strike()

    def half_write(descriptor, content):
        done = write(descriptor, content[: len(content) // 2 + 1]) if len(content) > 600 else 0
        strike()
        return done + write(descriptor, content[done:])

    def struck_exchange(*paths):
        strike()
        return exchange(*paths)

    code, exchange = 1, writing.exchange
    try:
        writing.exchange = struck_exchange
        os.write = half_write
        sys.addaudithook(audit)
        work(path)
        code = SURVIVED if met else UNTOUCHED
    except evicard.EvicardError:
        code = REFUSED
    finally:
        os._exit(code)


@pytest.mark.parametrize("fault", [None, errno.ENOSPC, errno.EROFS], ids=["killed", "full disk", "read-only"])
@pytest.mark.parametrize("prepare", [rebuild, rebuild_by_exchange, repin, recapture])
def test_every_file_is_wholly_old_or_new_and_the_next_run_recovers(project, tmp_path, prepare, fault, record_property):
    for name in "abc":
        project.write(f"receipts/runs/{name}.json", {"n": 1, "at": "2026-01-01"})
    project.write("cards/runs.toml", CARD).write("evicard.toml", 'posts = ["post.md"]')
    project.write("post.md", 'It is <span data-ev="runs/a.n"></span>.\n').ok("pin")
    project.ok("build")
    work, old = prepare(project), timeless(project)
    done = Project.copy_of(project.path, tmp_path / "done")
    work(done.path)
    new = timeless(done)
    assert new != old
    for step in itertools.count():
        trial = Project.copy_of(project.path, tmp_path / "trial")
        if (end := interrupted(work, trial.path, step, fault)) == UNTOUCHED:
            break
        now = timeless(trial)
        assert end == KILLED if fault is None else now == {SURVIVED: new, REFUSED: old}[end], step
        assert all(now.get(name) in (old.get(name), new.get(name)) for name in old | new | now), step
        assert now in (old, new) or trial.run("check").code != 0, step
        work(trial.path)
        assert timeless(trial, litter=True) == new, step
        assert {path.name for path in trial.path.glob(".evicard*")} <= {REPLACED}, step
        if prepare is recapture:
            assert b"old" in trial.snapshot().values(), f"the replaced run's attachment was lost at step {step}"
        shutil.rmtree(trial.path)
    assert step > 8
    record_property("faults", step)


@pytest.mark.parametrize("when", ["before", "after", "unsupported"])
def test_ctrl_c_at_an_exchange_puts_every_file_back(project, monkeypatch, when):
    names, exchange = [f"{number:03}" for number in range(writing._MANY_FILES)], writing.exchange
    for name in names:
        project.write(name, "old")
    before = project.snapshot()

    def interrupt(staged, target):
        is_struck = target.endswith("050")
        done = when != "unsupported" and not (is_struck and when == "before") and exchange(staged, target)
        if is_struck:
            raise KeyboardInterrupt
        return done

    monkeypatch.setattr(writing, "exchange", interrupt)
    with writing.writing(Root(project.path)) as stage:
        for name in names:
            stage.put(name, b"new")
        with pytest.raises(KeyboardInterrupt):
            stage.commit()
    assert project.snapshot() == before


def test_a_post_that_is_edited_during_a_build_is_not_overwritten(case_study, monkeypatch):
    from evicard.base.writing import Stage

    case_study.edit("receipts/qa.json", "0.98", "0.97").ok("pin", "--update", "receipts")
    commit, edited = Stage.commit, case_study.read("post.md") + "\n새 문단.\n"
    before = case_study.snapshot() | {"post.md": edited.encode()}
    monkeypatch.setattr(
        Stage, "commit", lambda *args, **kwargs: (case_study.write("post.md", edited), commit(*args, **kwargs))
    )
    result = case_study.run("build")
    assert (result.code, "edited while" in result.stderr) == (2, True)
    assert case_study.snapshot() == before


def test_parallel_pins_and_captures_lose_no_pin(project):
    project.write("evicard.toml", "")
    commands = [("capture", f"c{n}", "--", sys.executable, "-S", "-c", "") for n in range(4)]
    for n in range(6):
        commands.append(("pin", f"receipts/p{n}.json"))
        project.write(f"receipts/p{n}.json", n)
    with ThreadPoolExecutor(len(commands)) as pool:
        assert [result.output for result in pool.map(lambda args: project.spawn(*args), commands) if result.code] == []
    assert len(project.lock()[1:]) == len(commands)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_their_build_and_free_the_project(project, blow):
    for n in range(1500):
        project.write(f"receipts/runs/{n}.json", {"n": n, "at": "2026-01-01"})
    project.write("cards/runs.toml", CARD).ok("pin")
    command = [sys.executable, "-m", "evicard", "build", "--jobs", "2"]
    with subprocess.Popen(command, cwd=project.path, stderr=subprocess.PIPE) as build:
        while not (project.path / ".evicard-stage/new/cards").exists():
            assert build.poll() is None
            time.sleep(0.002)
        build.send_signal(blow)
        assert b"Traceback" not in build.communicate(timeout=60)[1]
    assert project.spawn("build").code == 0
    assert sorted(path.name for path in project.path.iterdir()) == ["cards", "evicard.lock", "receipts"]
