"""Output that goes into a pipe is UTF-8, whatever the system's code page."""

import json
import sys


def test_an_annotation_names_a_korean_post(project):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 3}).write("evicard.toml", 'posts = ["글.md"]')
    project.write("글.md", "점수는 42점이다.\n").ok("build")
    done = project.spawn("check", "--format", "github", env={"GITHUB_WORKSPACE": "", "GITHUB_STEP_SUMMARY": ""})
    assert "::error file=글.md,line=1," in done.stdout


def test_an_error_names_a_korean_file(project):
    assert "없음.json" in project.spawn("show", "없음.json").stderr


def test_a_captured_python_prints_korean(project):
    project.write("run.py", "import sys; print('통과 ✓'); print('경고', file=sys.stderr)")
    done = project.spawn("capture", "run", "--", sys.executable, "run.py")
    run = json.loads(project.read("receipts/run.json"))
    assert (run["exit"], run["stdout"].strip(), run["stderr"].strip()) == (0, "통과 ✓", "경고")
    assert "통과 ✓" in done.stdout


def test_an_encoding_that_the_user_chose_is_kept(project):
    assert "\\uc5c6\\uc74c.json" in project.spawn("show", "없음.json", env={"PYTHONIOENCODING": "ascii"}).stderr
