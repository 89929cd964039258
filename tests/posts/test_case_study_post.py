import re

import pytest
from support import Project

ROW = "| 0.98 | 0.80 |"


@pytest.fixture
def study(tmp_path):
    project = Project.copy_of("examples/case-study", tmp_path / "study")
    project.ok("build")
    return project


def line_of(project, text):
    return project.read("post.md").partition(text)[0].count("\n") + 1


def faults(project):
    result = project.run("check", "--format", "json")
    in_post = [one for one in result.findings if one["path"] == "post.md"]
    return result.code, [(one["rule"], one["line"]) for one in in_post]


def test_the_post_holds_and_a_second_build_changes_nothing(study):
    before = study.snapshot()
    study.ok("build")
    assert study.snapshot() == before
    assert faults(study) == (0, [])


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("검사는 43/43", "검사는 43/99", "phrase"),
        ("판정은 PASS_EXPERIMENTAL_INTEGRATION", "판정은 FAIL", "phrase"),
        ("철회 절차는", "도구는99개", "unbound"),
        ('card="pilot"', 'card="pliot"', "marker"),
    ],
)
def test_a_wrong_sentence_fails_at_its_line(study, old, new, rule):
    code, found = faults(study.edit("post.md", old, new))
    assert code != 0
    assert found == [(rule, line_of(study, new))]


def test_two_swapped_values_both_fail(study):
    line = line_of(study, ROW)
    assert faults(study.edit("post.md", ROW, "| 0.80 | 0.98 |")) == (1, [("phrase", line)] * 2)


def test_a_stale_digest_fails_at_its_figure(study):
    study.edit("post.md", re.search("<code>[0-9a-f]{12}", study.read("post.md"))[0], "<code>" + "0" * 12)
    assert faults(study) == (1, [("stale", line_of(study, 'data-ev-card="lineage"'))])
    assert "stale evidence digest" in study.run("check").output


def test_a_figure_whose_file_is_gone_fails_at_its_line(study):
    (study.path / "cards/pilot.svg").unlink()
    code, found = faults(study)
    assert (code, [line for _, line in found]) == (1, [line_of(study, 'data-ev-card="pilot"')])


def test_an_unbound_number_is_offered_its_marker_and_does_not_stop_a_build(study):
    study.edit("post.md", "철회 절차는", "점수 0.98,").ok("build")
    assert '<span data-ev="pilot.score">0.98</span>' in study.run("check").output


def test_no_output_holds_the_workdir_or_the_pid(study):
    texts = [study.read("post.md"), *(study.read(name) for name in study.snapshot("cards") if name.endswith("json"))]
    texts += [text for card in ("pilot", "scope", "lineage") for text in study.texts(card)]
    assert not [text for text in texts if "/home/example" in text or "17410" in text]


@pytest.mark.parametrize(("key", "secret"), [("workdir", "/home/example"), ("pid", "17410")])
def test_a_card_that_shows_either_is_refused_until_it_is_redacted_or_allowed(study, key, secret):
    study.edit("cards/pilot.toml", "{{ pilot.backend }}", f"{{{{ pilot.{key} }}}}")
    before, refused = study.snapshot(), study.run("build", "--format", "json")
    assert (refused.code, refused.rules, study.snapshot()) == (1, {"private"}, before)
    assert secret not in refused.output
    study.edit("cards/pilot.toml", f"pilot.{key}", f"redact(pilot.{key})").ok("build")
    study.edit("cards/pilot.toml", f"redact(pilot.{key})", f"pilot.{key}")
    study.write("evicard.toml", f'{study.read("evicard.toml")}\n[privacy]\nallow = ["{secret}"]\n').ok("build")
    assert secret in study.read("post.md")
