"""Most patterns for posts are compiled on first use, so a broken one might wait for a rare sentence."""

import importlib
import pkgutil

import pytest

from evicard import posts
from evicard.base.patterns import lazy_pattern
from evicard.evidence import wording


@pytest.mark.parametrize("package", [posts, wording])
def test_every_lazy_pattern_compiles(package):
    names = [module.name for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    values = [value for name in (package.__name__, *names) for value in vars(importlib.import_module(name)).values()]
    values += [member for value in values if isinstance(value, dict) for member in value.values()]
    values += [member for value in values if isinstance(value, list) for member in value]
    lazy = [value for value in values if type(value) is type(lazy_pattern(""))]
    assert lazy
    assert all(pattern.groups >= 0 for pattern in lazy)
