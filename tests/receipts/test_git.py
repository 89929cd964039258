"""A project through git as Windows sets it up."""

import subprocess

import pytest
from support import Project
from tools import require_tool


@pytest.mark.parametrize("protected", [True, False])
def test_a_clone_made_with_autocrlf_holds_once_init_has_run(case_study, tmp_path, protected):
    for path in case_study.path.glob("*/.gitattributes"):
        path.unlink()
    if protected:
        case_study.ok("init")
    git = [require_tool("git"), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    clone = ["clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone"]
    for args in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"], clone):
        subprocess.run([*git, *args], cwd=case_study.path, check=True, capture_output=True)
    cloned = Project(tmp_path / "clone")
    assert "\r\n" in cloned.read("post.md")
    result = cloned.run("check")
    assert (result.code, "line endings" in result.output) == ((0, False) if protected else (3, True))
