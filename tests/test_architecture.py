"""Imports follow the pipeline, and a small build loads no library that it does not need."""

import ast
import re
import subprocess
import sys

from support import REPOSITORY

ORDER = re.findall(r"^\| `(\w+)` \|", (REPOSITORY / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
SOURCE = REPOSITORY / "src/evicard"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_package_imports_only_those_before_it():
    assert sorted(ORDER) == sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))
    backwards = [
        f"{path.relative_to(SOURCE)} imports {name}"
        for at, package in enumerate(ORDER[:-1])
        for path in (SOURCE / package).rglob("*.py")
        for name in imports(path)
        if name.partition(".")[0] == "evicard" and name.partition(".")[2].partition(".")[0] not in ORDER[: at + 1]
    ]
    assert backwards == []


def test_svgwrite_stays_behind_one_module():
    users = [path.name for path in SOURCE.rglob("*.py") if any(name.startswith("svgwrite") for name in imports(path))]
    assert users == ["chart.py"]


def test_a_plain_build_loads_no_heavy_library(case_study):
    script = "import sys, evicard; assert evicard.build().ok; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=case_study.path, text=True).split()
    assert "uharfbuzz" in loaded
    assert not {"jsonschema", "fontTools", "svgwrite", "cssselect2", "tomlkit", "yaml", "typer", "resvg_py"} & {*loaded}


def test_a_build_loads_only_the_blocks_and_layouts_that_it_draws(project):
    project.card('[[block]]\ntype = "tiles"\nitems = [{ value = "{{ r.x }}" }]', {"x": 1})
    script = "import sys, evicard; assert evicard.build().ok; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=project.path, text=True).split()
    parts = {name.rpartition(".")[2] for name in loaded if re.match(r"evicard\.\w+\.(blocks|layout)\.", name)}
    assert parts == {"base", "tiles", "grid"}


def test_the_architecture_page_names_files_that_exist():
    named = re.findall(r"`([a-z]+/[a-z_/]+(?:\.py|/))`", (REPOSITORY / "docs/architecture.md").read_text("utf-8"))
    assert len(named) > 20
    assert [path for path in named if not (SOURCE / path).exists() and not (REPOSITORY / path).exists()] == []


def is_chained_ternary(node):
    return isinstance(node, ast.IfExp) and any(isinstance(part, ast.IfExp) for part in (node.body, node.orelse))


def test_no_conditional_expression_is_chained():
    trees = {path.relative_to(SOURCE): ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py")}
    chained = [
        (path, node.lineno) for path, tree in trees.items() for node in ast.walk(tree) if is_chained_ternary(node)
    ]
    assert chained == []
