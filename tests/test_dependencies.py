"""A library that evicard imports is declared, even where another dependency happens to bring it along."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from support import REPOSITORY

DEPENDENCIES = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]


def project_name(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_modules(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def undeclared(sources):
    declared = set(map(project_name, DEPENDENCIES))
    providers = packages_distributions()
    modules = {module for source in sources for module in imported_modules(source)}
    third_party = modules - sys.stdlib_module_names - {"evicard"}
    return {module for module in third_party if declared.isdisjoint(map(project_name, providers.get(module, ())))}


def test_every_imported_library_is_declared():
    assert undeclared(path.read_text("utf-8") for path in (REPOSITORY / "src").rglob("*.py")) == set()


def test_an_undeclared_import_is_found():
    source = "import os, yaml, not_installed\ndef later():\n    from attrs.validators import gt"
    assert undeclared([source]) == {"attrs", "not_installed"}
