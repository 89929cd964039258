"""Reads a site generator's settings without running any of it. A file that cannot be read says nothing."""

import ast
import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from evicard.base.files import read_regular

Config: TypeAlias = dict[str, Any]


def first_file(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def read_text(path: Path) -> str:
    try:
        return read_regular(path).decode("utf-8-sig", errors="replace")
    except OSError:
        return ""


def read_config(path: Path) -> Config:
    text, config = read_text(path), None
    with suppress(ValueError, SyntaxError, RecursionError, yaml.YAMLError):
        if path.suffix == ".toml":
            config = tomllib.loads(text)
        elif path.suffix == ".json":
            config = json.loads(text)
        elif path.suffix == ".py":
            config = _literal_assignments(text)
        else:
            # This loader makes only text, and so takes the `!!python/name` and `!ENV` of MkDocs as they come.
            config = yaml.load(text, yaml.BaseLoader)
    return config if isinstance(config, dict) else {}


def setting(config: Any, *keys: str) -> Any:
    """A nested setting, or None. Hugo takes a key in any letter case."""
    for key in keys:
        if not isinstance(config, dict):
            return None
        config = next((value for name, value in config.items() if str(name).lower() == key.lower()), None)
    return config


def text_of(config: Config, key: str, default: str = "") -> str:
    value = setting(config, key)
    return value if isinstance(value, str) and value else default


def texts_of(config: Config, key: str) -> list[str]:
    value = setting(config, key)
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str) and one]


def is_on(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on")


def _literal_assignments(source: str) -> Config:
    config = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
            with suppress(ValueError, TypeError):
                config[name.id] = ast.literal_eval(node.value)
    return config
