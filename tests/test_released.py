"""What each release stored still opens, whole."""

import pytest
from support import REPOSITORY, Project

RELEASES = sorted(path.name for path in (REPOSITORY / "tests/fixtures/released").iterdir())


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_project_checks_verifies_and_rebuilds_the_same_evidence(release, tmp_path):
    project = Project.copy_of(f"tests/fixtures/released/{release}", tmp_path)
    project.ok("check")
    for card in project.path.glob("cards/**/*.svg"):
        project.ok("verify", card, "--receipts", ".")
    stored = project.snapshot()
    project.ok("build")
    assert [
        name for name, content in project.snapshot().items() if content != stored[name] and not name.endswith(".svg")
    ] == []
