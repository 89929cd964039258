"""A command ends in an honest, pinned receipt, or in a clear error and no change."""

import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from tools import require_tool

import evicard
from evicard.receipts.capture import process

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")
WRITE = "import sys; [open(name, 'w').write(name) for name in sys.argv[1:]]"
# A child that ignores SIGTERM holds a lock for as long as it lives.
STUBBORN = """
import fcntl, os, signal, time
if os.fork() == 0:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    held = open("held", "w")
    fcntl.flock(held, fcntl.LOCK_EX)
    print("ready", flush=True)
time.sleep(60)
"""


def python(script, *args):
    return [sys.executable, "-c", script, *args]


def capture(project, script, *args, options=()):
    project.ok("capture", "run", *options, "--", *python(script, *args))
    project.ok("pin")
    return json.loads(project.read("receipts/run.json"))


def child_is_gone(project):
    import fcntl

    with (project.path / "held").open() as held:
        for _ in range(200):
            try:
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.05)
            else:
                return True
    return False


def test_a_failure_is_recorded_with_its_arguments_untouched_by_any_shell(project):
    script = "import os, sys; os.write(1, sys.argv[1].encode()); os.write(2, b'bad \\xff'); sys.exit(7)"
    record = capture(project, script, "$HOME; * 한글")
    assert (record["exit"], record["stdout"], record["stderr"]) == (7, "$HOME; * 한글", "bad \\xff")


def test_output_is_shown_before_the_command_ends(project):
    class Viewer(io.BytesIO):
        def flush(self):
            project.write("seen", "")

    script = "import os, time\nprint('first', flush=True)\nwhile not os.path.exists('seen'): time.sleep(0.01)"
    evicard.capture(project.path, "run", python(script), timeout=30, echo=(Viewer(), None))
    assert json.loads(project.read("receipts/run.json"))["exit"] == 0


def test_long_output_keeps_its_ends_and_says_how_much_is_gone(project, monkeypatch):
    monkeypatch.setattr(process, "OUTPUT_BYTES", 40_000)
    record = capture(project, "import os; [os.write(1, b'%07d\\n' % n) for n in range(20_000)]")
    head, tail = record["stdout"].split("\n[omitted]\n")
    assert (head[:8], tail[-8:], len(head + tail) + record["omitted"]) == ("0000000\n", "0019999\n", 160_000)


@posix
def test_a_signal_is_not_an_exit_code(project):
    record = capture(project, "import os; os.kill(os.getpid(), 9)")
    assert (record["exit"], record["signal"], record["timed_out"]) == (None, "SIGKILL", False)


@posix
def test_the_timeout_ends_every_child(project):
    record = capture(project, STUBBORN, options=["--timeout", "1"])
    assert (record["exit"], record["timed_out"], record["stdout"]) == (None, True, "ready\n")
    assert child_is_gone(project)


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_stop_ends_every_child_and_records_nothing(project, stop):
    command = [sys.executable, "-m", "evicard", "capture", "run", "--", *python(STUBBORN)]
    with subprocess.Popen(command, cwd=project.path, stdout=-1, stderr=-1) as running:
        assert running.stdout.readline() == b"ready\n"
        running.send_signal(getattr(signal, stop))
        assert b"nothing was recorded" in running.communicate(timeout=30)[1]
    assert (running.returncode, [*project.snapshot()], child_is_gone(project)) == (130, ["held"], True)


def test_a_daemon_left_behind_does_not_hold_the_capture_up(project, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)
    daemon = python(
        "import os, time\nfor _ in range(3000):\n time.sleep(0.02)\n if os.path.exists('done'): break\nprint('late')"
    )
    record = capture(project, f"import subprocess; subprocess.Popen({daemon!r}); print('early')")
    project.write("done", "")
    assert record["stdout"].split() == ["early"]


def test_only_what_the_run_wrote_is_attached(project):
    project.write("stale.xml", "old").write("out/b/same.xml", "out/b/same.xml").write("out/a/.keep", "")
    options = [word for name in ("stale.xml", "out", ".report.txt", "*.absent") for word in ("--attach", name)]
    record = capture(project, WRITE, "out/a/same.xml", "out/b/same.xml", ".report.txt", options=options)
    paths = [entry["path"] and entry["path"].removeprefix("receipts/run/") for entry in record["attachments"]]
    assert paths == [None, "same.xml", "same-2.xml", "report.txt", None]
    assert project.read("receipts/run/same-2.xml") == "out/b/same.xml"


def test_an_update_replaces_the_captures_own_files_and_no_others(project):
    capture(project, WRITE, "a.txt", options=["--attach", "a.txt"])
    project.write("receipts/run/mine.txt", "mine")
    capture(project, WRITE, "b.txt", options=["--attach", "b.txt", "--update"])
    assert sorted(project.snapshot("receipts/run")) == ["receipts/run/b.txt", "receipts/run/mine.txt"]
    before = project.snapshot("receipts")
    result = project.run("capture", "run", "--update", "--attach", "mine.txt", "--", *python(WRITE, "mine.txt"))
    assert (result.code, project.snapshot("receipts")) == (2, before)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["run"], 2),
        (["RUN"], 2),
        (["mine", "--update"], 2),
        (["../out"], 2),
        (["other", "--timeout", "0"], 2),
        (["other", "--attach", "receipts/other/a.xml"], 2),
        (["other", "--dry-run"], 0),
    ],
)
def test_a_refusal_or_a_dry_run_runs_nothing(project, arguments, code):
    capture(project, "")
    before = project.write("receipts/mine.json", {}).snapshot()
    assert (project.run("capture", *arguments, "--", *python(WRITE, "ran")).code, project.snapshot()) == (code, before)


def test_a_command_that_cannot_start_is_an_error(project):
    result = project.run("capture", "run", "--", "no-such-program")
    assert (result.code, project.snapshot()) == (2, {})
    assert "cannot start 'no-such-program'" in result.stderr


def test_captures_side_by_side_lose_no_pin_and_share_no_name(project):
    def one(name):
        return project.spawn("capture", name, "--", *python("")).code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(one, ["a", "b", "c", "c"])) == [0, 0, 0, 2]
    assert "nothing new" in project.ok("pin").stdout


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_capture_killed_while_writing_can_be_taken_again(project, moves):
    capture(project, WRITE, "a.txt", options=["--attach", "a.txt"])
    script = f"""
import os, evicard
replace, left = os.replace, [*range({moves})]
os.replace = lambda *paths: (left.pop(), replace(*paths)) if left else os._exit(9)
evicard.capture(".", "run", {python(WRITE, "b.txt")!r}, attach=["b.txt"], update=True)
"""
    assert subprocess.run(python(script), cwd=project.path).returncode == 9
    capture(project, WRITE, "b.txt", options=["--attach", "b.txt", "--update"])
    assert project.read("receipts/run/b.txt") == "b.txt"


def test_secrets_and_the_home_path_are_removed(project, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "/home/mina")
    monkeypatch.setenv("DEPLOY_TOKEN", "not-a-real-token")
    script = "import sys; print(sys.argv[1]); open('log.txt', 'w').write(sys.argv[1])"
    result = project.ok("capture", "run", "--attach", "log.txt", "--", *python(script, "/home/mina/x not-a-real-token"))
    record = json.loads(project.read("receipts/run.json"))
    assert record["stdout"].strip() == record["argv"][-1] == "[removed]/x [removed]"
    assert record["removals"] == 6
    assert project.read("receipts/run/log.txt") == "[removed]/x [removed]"
    assert "receipts/run/log.txt" in result.stdout


def test_a_secret_argument_the_host_and_the_user_are_removed(project, monkeypatch):
    monkeypatch.setattr("platform.node", lambda: "minas-laptop.local")
    monkeypatch.setattr("getpass.getuser", lambda: "mina")
    words = ["--token", "not-a-real-token", "--password=hunter22", "--sort-key", "duration", "--max-token", "128000"]
    project.ok("capture", "run", "--", *python("print('on minas-laptop in /tmp/pytest-of-mina/a')", *words))
    record = json.loads(project.read("receipts/run.json"))
    assert record["stdout"].strip() == "on [removed] in /tmp/[removed]/a"
    assert record["argv"][-7:] == ["--token", "[removed]", "--password=[removed]", *words[3:]]


@pytest.mark.parametrize(
    ("host", "text", "copy", "notes"),
    [
        ("minas-laptop", "on MINAS-LAPTOP", "on [removed]", ["host name was removed"]),
        ("ubuntu", 'ubuntu hostname="ubuntu"', 'ubuntu hostname="[removed]"', ["host name was removed"]),
        ("ubuntu", "not-a-real-token", "[removed]", ["secret was removed"]),
        ("ubuntu", "plain", "plain", []),
    ],
)
def test_what_is_removed_from_an_attachment_is_said(project, monkeypatch, host, text, copy, notes):
    monkeypatch.setattr("platform.node", lambda: host)
    monkeypatch.setenv("DEPLOY_TOKEN", "not-a-real-token")
    project.write("source.txt", text)
    script = "import shutil; shutil.copy('source.txt', 'log.txt')"
    output = project.ok("capture", "run", "--attach", "log.txt", "--", *python(script)).output
    assert [note for note in ("host name was removed", "secret was removed") if note in output] == notes
    assert (project.read("receipts/run/log.txt"), project.read("log.txt")) == (copy, text)


LEAKY_TESTS = """
import os, unittest, pytest
T = os.environ["API_TOKEN"]
def test_passes(): pass
def test_equal(): assert T == "x"
def test_nearly(): assert T == T[:20] + "Z" + T[21:]
def test_header(): assert {"Authorization": "Bearer " + T} == {"a": 1}
def test_long_start(): assert "b" * 60 + T + "c" == "b" * 60 + T + "d"
def test_long_end(): assert "c" + T + "b" * 60 == "d" + T + "b" * 60
def test_bytes(): assert T.encode() == b"x"
def test_unittest(): unittest.TestCase().assertEqual(T * 3 + "a", T * 3 + "b")
@pytest.mark.parametrize("value", [T, os.environ["OTHER_TOKEN"]])
def test_each(value): raise ValueError(value)
"""


@pytest.mark.parametrize("token", ["madeup-q7Lm2Xc9Vb4Nz8Ks1Dw6Ht3JrP5yU0aE", "wombat&quokka<numbat>dunnart'bilby"])
@pytest.mark.parametrize("colour", ["yes", "no"])
def test_no_piece_of_a_secret_that_pytest_prints_is_recorded(project, monkeypatch, token, colour):
    monkeypatch.setenv("API_TOKEN", token)
    monkeypatch.setenv("OTHER_TOKEN", "Z9y8X7w6V5u4T3s2")
    project.write("test_leaky.py", LEAKY_TESTS).write("pytest.ini", "")
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", f"--color={colour}", "--disable-plugin-autoload"]
    project.ok("capture", "run", "--attach", "junit.xml", "--", *command)
    pieces = {token[at : at + 6] for at in range(len(token) - 5)}
    assert any(piece in project.read("junit.xml") for piece in pieces)
    recorded = b"".join(project.snapshot("receipts").values()).decode()
    assert [line for line in re.split(r"\n|\\n", recorded) if any(piece in line for piece in pieces)] == []
    for report in ("r", "r.stdout"):
        counts = project.ok("show", "receipts/run.json", f"[tests({report}).passed, tests({report}).failed]")
        assert json.loads(counts.stdout) == [1, 9]


def test_a_secret_in_the_name_of_an_attachment_is_removed(project, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "q7Lm2Xc9Vb4N")
    capture(project, WRITE, "q7Lm2Xc9Vb4N.txt", options=["--attach", "*.txt"])
    assert "q7Lm2" not in str(project.snapshot("receipts")) + project.read("evicard.lock")


def test_a_report_that_cannot_be_read_without_its_secret_is_missing_and_not_wrong(project):
    project.write("evicard.toml", "[privacy]\ndeny = ['<failure/>']")
    project.write("source", '<testsuite><testcase name="a"><failure/></testcase></testsuite>')
    record = capture(project, "import shutil; shutil.copy('source', 'a.xml')", options=["--attach", "a.xml"])
    assert record["attachments"][0]["missing"]
    assert "GAP" in project.ok("show", "receipts/run.json", "tests(r).verdict").stdout


def git(project, *arguments):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "core.autocrlf=false"]
    command = [require_tool("git"), *settings, *arguments]
    return subprocess.run(command, cwd=project.path, check=True, capture_output=True, text=True).stdout


def replace_run(project):
    """Replaces the capture with a failure, and gives the note on the earlier run."""
    script = WRITE + "; sys.exit(127)"
    options = ["--update", "--attach", "new.txt", "--format", "json"]
    notes = json.loads(project.ok("capture", "run", *options, "--", *python(script, "new.txt")).stdout)["notes"]
    return next(note for note in notes if "replaced run" in note["message"])


@pytest.mark.parametrize("state", ["no git", "untracked", "staged", "partly committed", "committed"])
def test_a_replaced_run_comes_back_as_the_output_says(project, state):
    capture(project, WRITE, "old one.txt", options=["--attach", "old one.txt"])
    before = project.snapshot("receipts")
    if state != "no git":
        git(project, "init")
    if state not in ("no git", "untracked"):
        git(project, "add", "receipts/run.json" if state == "partly committed" else ".")
    if "committed" in state:
        git(project, "commit", "-m", "first")
    note = replace_run(project)

    assert (project.path / ".evicard-replaced").exists() is (state != "committed")
    if kept := re.search(r"copy the files in (\S+) into receipts/", note["fix"]):
        shutil.copytree(project.path / kept[1], project.path / "receipts", dirs_exist_ok=True)
    for program, *arguments in map(shlex.split, re.findall("`(.*?)`", note["fix"])):
        git(project, *arguments) if program == "git" else project.ok(*arguments)
    (project.path / "receipts/run/new.txt").unlink()
    assert project.snapshot("receipts") == before
    assert "nothing new" in project.ok("pin").stdout


def test_every_replaced_run_is_kept_out_of_pins_globs_and_git(project):
    git(project, "init")
    capture(project, WRITE, "old.txt", options=["--attach", "old.txt"])
    replace_run(project)
    replace_run(project)
    assert project.read(".evicard-replaced/1/receipts/run/old.txt") == "old.txt"
    assert project.read(".evicard-replaced/2/receipts/run/new.txt") == "new.txt"
    assert "nothing new" in project.ok("pin").stdout
    project.write("cards/c.toml", '[receipts]\nruns = "**/run.json"\n[values]\nn = "{{ count(runs) }}"').ok("build")
    assert project.values()["values.n"] == "1"
    git(project, "add", "--all")
    assert "replaced" not in git(project, "ls-files")


@pytest.mark.parametrize("name", [".env", ".env.local", "prod.env"])
def test_a_secret_that_the_command_loads_from_an_env_file_is_removed(project, name):
    project.write(name, "# Staging\r\nexport SERVICE_TOKEN='q7Lm2Xc9Vb4N'\r\nMIN_PASS=0.95\r\nnot a setting\r\n")
    project.write(".env.example", "SERVICE_TOKEN=refused\n")
    project.write("run.py", "print('refused q7Lm2' + 'Xc9Vb4N at 0.95', end='')")
    project.ok("capture", "run", "--", sys.executable, "run.py")
    assert json.loads(project.read("receipts/run.json"))["stdout"] == "refused [removed] at 0.95"
