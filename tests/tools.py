"""Programs and packages that some tests need. Without one a test skips, or fails where EVICARD_REQUIRE_TOOLS is set."""

import os
import shutil

import pytest

_REQUIRED = bool(os.environ.get("EVICARD_REQUIRE_TOOLS"))

installs_packages = pytest.mark.skipif(not _REQUIRED, reason="installs packages; set EVICARD_REQUIRE_TOOLS")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals, a shell or the like of POSIX")
needs_windows = pytest.mark.skipif(os.name != "nt", reason="needs Windows; `make windows` runs it under Wine")


def missing_tool(reason):
    """Ends the test. CI sets the variable, so that a tool that it lacks cannot pass for a green run."""
    if _REQUIRED:
        pytest.fail(f"{reason} (EVICARD_REQUIRE_TOOLS is set)")
    pytest.skip(reason)


def require_tool(*names, path=None):
    """The path of the first of these programs that is on `path`, by default PATH."""
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return missing_tool(f"{names[0]} is not on PATH; install it to run this test")
