"""A script that starts workers which import it again."""

import multiprocessing
import subprocess
import sys

import pytest

START_METHODS = [method for method in multiprocessing.get_all_start_methods() if method != "fork"]
SCRIPT = """import multiprocessing, evicard
multiprocessing.set_start_method({method!r}, force=True)
if {condition}:
    print(evicard.{call}.cards, "cards")
"""


def run_script(project, method, call, condition):
    for name in "ab":
        project.write(f"receipts/runs/{name}.json", {"n": 1})
    # The long literal makes what a worker is sent larger than a pipe holds, as the pins of a large batch do.
    definition = 'each = "receipts/runs/*"\ntitle = "Run"\nreceipts.r = "{each}"\nvalues.n = "{{ r.n }}"\n'
    line = '[[block]]\ntype = "line"\nscale = "linear"\nitems = [{ x = "{{ [r.n] }}", y = "{{ [r.n] }}" }]'
    project.write("cards/runs.toml", f'{definition}literals = ["{"x" * 200_000}"]\n{line}').ok("pin")
    project.write("script.py", SCRIPT.format(method=method, call=call, condition=condition))
    command = [sys.executable, "script.py"]
    return subprocess.run(command, cwd=project.path, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize("method", START_METHODS)
@pytest.mark.parametrize("call", ["build(jobs=2)", "check(jobs=2)"])
def test_without_a_main_guard_the_error_names_the_guard(project, method, call):
    done = run_script(project, method, call, "True")
    assert done.returncode == 1
    assert 'under `if __name__ == "__main__":`' in done.stderr.rpartition("UsageError: ")[2]
    assert sorted(project.snapshot("cards")) == ["cards/runs.toml"]
    assert not list(project.path.glob(".evicard-*"))


@pytest.mark.parametrize("method", START_METHODS)
def test_with_a_main_guard_the_workers_build(project, method):
    done = run_script(project, method, "build(jobs=2)", '__name__ == "__main__"')
    assert done.stdout.strip() == "2 cards", done.stderr
    project.ok("check")
