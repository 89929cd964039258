"""The linter's modules import one another in one direction. An import inside a function counts like any other."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest
from support import REPOSITORY

PACKAGE = "evicard.linter"
SOURCE = REPOSITORY / "src/evicard/linter"
LAYERS = ["errors", "document", "geometry", "css", "scene", "text", "rules"]
"""Lowest first. Any other module at the top of the package may import all of these."""


def import_graph(folder):
    """Maps each module to those of the package that it imports. Names are relative to the package."""
    paths = {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
        for path in folder.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        names = {name.removeprefix(f"{PACKAGE}.") for name in imported(path) if name.startswith(f"{PACKAGE}.")}
        # `from a import b` names either the module `a.b` or something inside the module `a`.
        graph[module] = {name if name in paths else name.rpartition(".")[0] for name in names}
    return graph


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def cycle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def layer_of(module):
    top = module.partition(".")[0]
    return LAYERS.index(top) if top in LAYERS else len(LAYERS)


def test_no_modules_import_one_another_in_a_cycle():
    graph = import_graph(SOURCE)
    assert "css.calc" in graph["css.units"]
    assert cycle_in(graph) == set()


def test_a_layer_imports_only_from_itself_and_those_below():
    assert {path.parent.name for path in SOURCE.glob("*/__init__.py")} <= set(LAYERS)
    upwards = [
        f"{module} imports {other}"
        for module, others in import_graph(SOURCE).items()
        for other in others
        if layer_of(other) > layer_of(module)
    ]
    assert upwards == []


@pytest.mark.parametrize(
    "statement", [f"from {PACKAGE}.first import name", f"from {PACKAGE} import first", f"import {PACKAGE}.first"]
)
def test_a_cycle_through_an_import_inside_a_function_is_found(tmp_path, statement):
    (tmp_path / "first.py").write_text(f"from {PACKAGE}.second import later")
    (tmp_path / "second.py").write_text(f"def later():\n    {statement}")
    assert cycle_in(import_graph(tmp_path)) == {"first", "second"}
