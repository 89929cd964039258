import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from google.protobuf import json_format
from in_toto_attestation.v1 import statement_pb2
from in_toto_attestation.v1.statement import Statement
from support import REPOSITORY, Project
from tools import installs_packages, require_tool

from evicard.commands.init import WORKFLOW, shareable_source

COMMIT = "a" * 40
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def run(folder, program, *args, **env):
    found = require_tool(program, path=PATH)
    env = {**os.environ, "PATH": PATH, "GITHUB_ACTIONS": "", **env}
    return subprocess.run([found, *args], cwd=folder, env=env, capture_output=True, text=True, timeout=600)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project")
    project.ok("init")
    return project


def test_init_replaces_nothing_and_a_second_or_dry_run_writes_nothing(tmp_path):
    project = Project(tmp_path).write("Makefile", "all:\n")
    project.ok("init", "--dry-run")
    assert list(project.snapshot()) == ["Makefile"]
    assert "left as it is" in project.ok("init").output
    first = project.snapshot()
    project.ok("init")
    assert project.snapshot() == first
    assert first["Makefile"] == b"all:\n"
    assert b"* -text" in first["receipts/.gitattributes"]


def test_the_makefile_builds_and_checks(project):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 3})
    assert [run(project.path, "make", target).returncode for target in ("check", "cards", "check")] == [2, 0, 0]


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://example.org/a/evicard.git", f"git+https://example.org/a/evicard.git@{COMMIT}"),
        ("https://me:word@example.org/evicard", f"git+https://example.org/evicard@{COMMIT}"),
        ("ssh://git@example.org/evicard", f"git+ssh://git@example.org/evicard@{COMMIT}"),
        ("https://example.org/evicard?key=word", ""),
        ("https://localhost/evicard", ""),
        ("file:///srv/evicard", ""),
    ],
)
def test_only_a_shareable_origin_reaches_the_workflow(url, source):
    assert shareable_source(json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT}})) == source


@pytest.mark.parametrize("source", ["", "evicard"])
def test_the_workflow_never_installs_by_bare_name(project, source):
    script = yaml.safe_load(project.read(WORKFLOW))["jobs"]["check"]["steps"][2]["run"]
    done = run(project.path, "bash", "-ec", script, EVICARD_SOURCE=source, PIP_NO_INDEX="1")
    assert done.returncode == 1
    assert "Set EVICARD_SOURCE" in done.stdout


def test_the_workflow_reruns_after_a_place_for_the_set_up(project):
    assert "evicard check --rerun" in project.read(WORKFLOW).partition("SET-UP GOES HERE")[2]


@pytest.mark.parametrize(
    ("base", "ref", "before", "since"),
    [
        ("abc", "refs/pull/1/merge", "", "abc"),
        ("", "refs/heads/topic", "main", "origin/main..."),
        ("", "refs/heads/main", "main", "main"),
        ("", "refs/heads/main", "0" * 40, "HEAD"),
    ],
)
def test_the_workflow_compares_with_what_was_published(project, base, ref, before, since):
    script = yaml.safe_load(project.read(WORKFLOW))["jobs"]["check"]["steps"][-1]["run"]
    run(project.path, "git", "init", "-qb", "main")
    run(
        project.path, "git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "a"
    )
    event = {"BASE": base, "GITHUB_REF": ref, "BEFORE": before, "DEFAULT_BRANCH": "main"}
    done = run(project.path, "bash", "-ec", f'evicard() {{ echo "$@"; }}\n{script}', **event)
    assert done.stdout.splitlines()[-1] == f"check --rerun --since {since}"


@pytest.mark.parametrize(
    ("rerun", "since", "options"),
    [("false", "", []), ("true", "a b; c", ["--rerun", "--since=a b; c"]), ("yes", "", None)],
)
def test_the_action_hands_its_inputs_to_check(project, rerun, since, options):
    script = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())["runs"]["steps"][1]["run"]
    project.write("evicard/bin/python", "#!/bin/sh\n").write("evicard/bin/evicard", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
    for program in (project.path / "evicard/bin").iterdir():
        program.chmod(0o755)
    done = run(
        project.path, "bash", "-ec", script, PYTHON="true", RUNNER_TEMP=".", DIRECTORY="docs", RERUN=rerun, SINCE=since
    )
    if options is None:
        assert done.returncode == 2
    else:
        assert done.stdout.splitlines() == ["-C", "docs", "check", "--format", "github", *options]


def test_actionlint_accepts_the_workflows_and_the_action(project):
    run(project.path, "git", "init", "-q")
    project.write("action.yml", (REPOSITORY / "action.yml").read_bytes())
    project.write(".github/workflows/ci.yml", (REPOSITORY / ".github/workflows/ci.yml").read_bytes())
    use = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - {uses: ./, with: {directory: a}}\n"
    project.write(".github/workflows/use.yml", use)
    done = run(project.path, "actionlint")
    assert done.returncode == 0, done.stdout
    project.edit(".github/workflows/use.yml", "directory", "folder")
    assert run(project.path, "actionlint").returncode == 1


@installs_packages
def test_the_hook_fails_when_a_card_is_edited(project, tmp_path):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 3}).ok("build")
    run(project.path, "git", "init", "-q")
    hook = "pre-commit", "try-repo", str(REPOSITORY), "evicard-check", "--ref", "HEAD"
    passed = run(project.path, *hook, PRE_COMMIT_HOME=str(tmp_path / "cache"))
    assert passed.returncode == 0, passed.stdout
    project.edit("cards/c.evidence.json", '"3"', '"4"')
    failed = run(project.path, *hook, PRE_COMMIT_HOME=str(tmp_path / "cache"))
    assert failed.returncode == 1
    assert "c.evidence.json" in failed.stdout


def test_in_toto_accepts_an_evidence_file_as_a_statement(project):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 3}).ok("build")
    message = json_format.Parse(project.read("cards/c.evidence.json"), statement_pb2.Statement())
    Statement.copy_from_pb(message).validate()
    assert [subject.name for subject in message.subject] == ["receipts/r.json"]
