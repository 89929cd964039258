"""`bind` on a terminal, and without one."""

import os
import subprocess
import sys

import pytest
from binding import assert_holds, post_with

POST = "We ran 12 seeds.\n\nIt has 9 cats.\n\nIt found 7 faults.\n"
RECEIPT = {"seeds": 12, "a": 3, "b": 4}
on_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def converse(project, *exchanges):
    """Types each text once its prompt has appeared, and returns all that was shown."""
    import pty
    import select

    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "1", "GITHUB_ACTIONS": ""}
    command = [sys.executable, "-m", "evicard", "bind", "post.md"]
    shown = b""
    with subprocess.Popen(command, cwd=project.path, env=environment, stdin=theirs, stdout=theirs) as process:
        try:
            for prompt, typed in exchanges:
                start = len(shown)
                while prompt.encode() not in shown[start:]:
                    assert select.select([ours], [], [], 30)[0], shown.decode()
                    shown += os.read(ours, 4096)
                os.write(ours, typed.encode())
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    return shown.decode()


@on_a_terminal
def test_each_answer_is_one_key(project):
    post_with(project, POST, r=RECEIPT)
    keys = [("]? ", key) for key in ("?", "\x1b[A", "n", "k", "ㅛ", "y", "l", "e")]
    shown = converse(project, *keys, ("> ", "r.a\n"), ("> ", "r.a + r.b\n"), ("next: ", ""))
    assert (
        "post.md:1: We ran [12] seeds.\r\n  1  r.seeds  = 12  receipts/r.json\r\n(1/3) Bind 12 [y,1,e,l,n,q,?]?"
        in shown
    )
    assert "that gives 3, and the post has 7" in shown
    assert "2 figures bound by 2 phrases, 1 declared literal" in shown
    assert_holds(project)


@on_a_terminal
def test_control_d_saves_the_answers_so_far(project):
    post_with(project, POST, r=RECEIPT)
    assert "1 figure bound by 1 phrase, 2 left" in converse(project, ("]? ", "y"), ("]? ", "\x04"), ("next: ", ""))


def test_without_a_terminal_it_lists_the_candidates_and_reads_no_key(project):
    post_with(project, POST, r=RECEIPT)
    before = project.snapshot()
    result = project.spawn("bind", "post.md", input=b"yyy")
    assert result.code == 0
    assert "1  r.seeds  = 12" in result.stdout
    assert "run `evicard bind` in a terminal" in result.stdout
    assert project.snapshot() == before


@on_a_terminal
def test_a_column_is_declared_literal_with_one_key(project):
    post = "| Cells | Used |\n|---|---|\n| 80 (10 x 8) | 1.93 MB |\n| 8,000 (1,000 x 8) | 4.71 MB |\n"
    post_with(project, post, r={"small": 1.93, "large": 4.71})
    shown = converse(project, ("]? ", "c"), ("]? ", "y"), ("]? ", "y"), ("next: ", ""))
    assert "2 figures bound by 2 phrases, 6 declared literal" in shown
    assert_holds(project)
