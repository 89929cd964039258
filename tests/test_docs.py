"""The docs are run: their sessions, definitions, expressions, commands and links."""

import inspect
import os
import re
import shlex
import subprocess
import sysconfig
import tomllib

import pytest
import typer
from manual import GUIDES, REFERENCE_WITH_SESSIONS, fences, page
from support import APP, REPOSITORY
from tools import require_tool

import evicard
from evicard.base import limits
from evicard.cli import COMMANDS

DIGEST = r"\b[0-9a-f]{12}\b"
PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("examples/*/*.md")])
GIT_IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Sample"), ("EMAIL", "sample@example.org"))
}


def as_pattern(line):
    """A line of a session, in which a digest or a date stands for any."""
    return re.sub(r"\d{4}\\-\d\d\\-\d\d", r"[-0-9]{10}", re.sub(DIGEST, "([0-9a-f]{12})", re.escape(line)))


def follow(project, name):
    """Saves the page's files and runs its sessions, in order. Returns the number of commands."""
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "GITHUB_ACTIONS": "", "PYTHONDONTWRITEBYTECODE": "1", **GIT_IDENTITY}
    commands, digests = 0, {}
    for language, file, body in fences(page(name)):
        if file:
            project.write(file, body)
            continue
        if language == "html":
            assert re.search(as_pattern(body), "".join(post.read_text("utf-8") for post in project.path.rglob("*.md")))
        for session in body.split("$ ")[1:]:
            command, *expected = session.splitlines()
            program, *arguments = shlex.split(re.sub(DIGEST, lambda shown: digests[shown[0]], command))
            words = [require_tool(program, path=path), *arguments]
            done = subprocess.run(words, cwd=project.path, env=env, capture_output=True, encoding="utf-8")
            for line in expected:
                found = re.search(f"^{as_pattern(line)}$", done.stdout + done.stderr, re.MULTILINE)
                assert found, done.stdout + done.stderr
                for shown, real in zip(re.findall(DIGEST, line), found.groups(), strict=True):
                    assert digests.setdefault(shown, real) == real
            assert done.returncode == ("error:" in session)
            commands += 1
    return commands


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_runs_as_written(project, guide):
    assert follow(project, guide) > 4


@pytest.mark.parametrize("name", REFERENCE_WITH_SESSIONS)
def test_a_reference_page_runs_as_written(project, name):
    assert follow(project, name) > 1


def test_the_index_links_to_every_page():
    linked = set(re.findall(r"\]\(([\w-]+\.md)\)", page("README.md")))
    assert linked == {path.name for path in REPOSITORY.glob("docs/*.md")} - {"README.md"}


def test_the_comparison_card_builds(project):
    runs = {"new": [0.10, 0.11, 0.12], "old": [0.20, 0.22, 0.21]}
    results = [{"command": name, "mean": sum(times) / 3, "times": times} for name, times in runs.items()]
    project.write("cards/c.toml", fences(page("comparisons.md"), "toml")[0][2])
    project.write("receipts/hyperfine.json", {"results": results}).ok("pin")
    project.ok("build")
    assert project.values()["verdict"] == "PASS"


def test_the_api_example_runs_and_its_signatures_are_true(case_study, monkeypatch):
    text = page("api.md")
    monkeypatch.chdir(case_study.path)
    exec(fences(text, "python")[0][2], {})
    listed = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", text, re.MULTILINE))
    functions = {name: value for name in evicard.__all__ if inspect.isfunction(value := getattr(evicard, name))}
    assert {name: re.findall(r"\w+", given) for name, given in listed.items()} == {
        name: list(inspect.signature(function).parameters) for name, function in functions.items()
    }


def first_column(text, heading):
    """The first word of each code span in the first column of the table with that heading."""
    table = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (.*?) \| ", table, re.MULTILINE)
    return {span.split()[0] for cell in cells for span in re.findall(r"`(.+?)`", cell)}


def test_the_table_of_commands_is_complete():
    assert first_column(page("cli.md"), "Command") == set(COMMANDS)


def test_the_api_page_names_every_field_of_a_result():
    for result in (evicard.Report, evicard.Finding):
        listed = first_column(page("api.md"), f"Field of `{result.__name__}`")
        assert set(result.__struct_fields__) - listed == set()


def test_the_published_schema_is_current(project):
    assert project.ok("schema", "evidence").stdout == page("evidence.schema.json")


def test_the_stated_limits_are_the_programs():
    stated = {name: value for name, value in vars(limits).items() if name.isupper()}
    spelt = {name: f"{value // 2**20} MiB" if "BYTES" in name else f"{value:,}" for name, value in stated.items()}
    assert [name for name, figure in spelt.items() if f"| {figure}" not in page("limits.md")] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(REPOSITORY).as_posix())
def test_a_page_names_only_commands_options_and_files_that_exist(path):
    text, commands = path.read_text("utf-8"), typer.main.get_command(APP).commands
    for name, rest in re.findall(
        r"(?:^|`|\$ )evicard (?:-C \S+ )?([a-z]+)([^`\n#]*)",
        "\n".join(re.findall(r"(?s)```.*?```|`.*?`", text)),
        re.MULTILINE,
    ):
        known = {"--help", *(option for one in commands[name].params for option in one.opts + one.secondary_opts)}
        assert {*re.findall(r" (--[a-z0-9-]+)", rest.partition(" -- ")[0])} <= known, name + rest
    for _, _, body in fences(text, "toml"):
        assert tomllib.loads(body)
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", re.sub(r"(?s)```.*?```|`.*?`", "", text))
    ):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
