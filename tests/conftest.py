import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings
from support import Project

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=20_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# A shell's background job ignores Ctrl-C, and so would every process that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """No test reads or fills the cache of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVICARD_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="module")
def chromium():
    from browser import chromium_page  # Most runs, and those on Windows, have no use for a browser.

    with chromium_page() as page:
        yield page


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def python_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(scope="session")
def built_case_study(tmp_path_factory):
    project = Project.copy_of("examples/case-study", tmp_path_factory.mktemp("case-study"))
    project.ok("build")
    return project.path


@pytest.fixture
def case_study(built_case_study, tmp_path):
    return Project.copy_of(built_case_study, tmp_path / "case-study")
