"""Capturing a command, and running it again. The command only copies files, so the time is evicard's."""

from functools import partial
from pathlib import Path

import evicard
from work import Work, commit, snapshot, write

COMMAND = ["sh", "-c", "cat run.log; cp run.xml junit.xml"]
CARD = """title = "Tests"
receipts.run = "receipts/tests.json"
[[block]]
type = "tiles"
items = [{ label = "Passed", value = "{{ tests(run).passed }}" }]
"""


def _suite(folder: Path, lines: int, tests: int) -> None:
    """A log with colours, escapes, the home folder and a secret, and a JUnit report."""
    kinds = [
        "\x1b[32mINFO\x1b[0m worker {n} took {n}.25 ms to load the fixtures of this module\n",
        'DEBUG response {n}: {{"body": "first line\\nsecond \\"line\\"", "status": 200}}\n',
        "DEBUG GET /search?q=case%20{n}&amp;page=2 was answered from the cache\n",
        "tests/test_parser.py::test_case[{n}] \x1b[32mPASSED\x1b[0m\n",
    ]
    log = f"rootdir: {Path.home()}/project\nDB_PASSWORD=sample-Zq81xT4w\n"
    log += "".join(kinds[n % len(kinds)].format(n=n) for n in range(lines))
    cases = "".join(f'<testcase classname="parser" name="case[&lt;{n}&gt;]" time="0.01"/>\n' for n in range(tests))
    report = f'<testsuite name="sample" tests="{tests}">\n{cases}</testsuite>\n'
    write(folder, {"run.log": log, "run.xml": report, "evicard.toml": "", ".gitignore": "/junit.xml\n"})


def _capture(folder: Path, *, next: bool = False) -> Work:
    args = ["capture", "tests", *["--next"] * next, "--attach", "junit.xml", "--", *COMMAND]
    return args, partial(evicard.capture, folder, "tests", COMMAND, attach=["junit.xml"], next=next), snapshot(folder)


def scrub(folder: Path, size: int) -> Work:
    _suite(folder, lines=size, tests=size // 4)
    commit(folder)
    return _capture(folder)


def next_attempt(folder: Path, size: int) -> Work:
    _suite(folder, lines=50, tests=50)
    for _ in range(size):
        evicard.capture(folder, "tests", COMMAND, attach=["junit.xml"], next=True)
    commit(folder)
    return _capture(folder, next=True)


def rerun(folder: Path, size: int) -> Work:
    _suite(folder, lines=size, tests=size)
    write(folder, {"cards/tests.toml": CARD} | {f"src/module{n}.py": f"N = {n}\n" for n in range(1 + size // 10)})
    commit(folder)
    evicard.capture(folder, "tests", COMMAND, attach=["junit.xml"], inputs=["src"])
    evicard.build(folder)
    write(folder, {"src/module0.py": "N = 'edited'\n"})
    return ["check", "--rerun"], partial(evicard.check, folder, rerun=True), None
