"""The sample project: what stops it, and that nothing changes when it stops."""

import json
import os

import pytest
from support import SVG

ATTEMPTS = "receipts/attempts"


def one_byte(project):
    project.edit("receipts/qa.json", "0.98", "0.99")


def attempt_deleted(project):
    (project.path / f"{ATTEMPTS}/attempt-5.json").unlink()


def attempt_added(project):
    project.write(f"{ATTEMPTS}/attempt-8.json", project.read(f"{ATTEMPTS}/attempt-7.json"))


def line_endings(project):
    project.write("receipts/qa.json", project.read("receipts/qa.json").replace("\n", "\r\n"))


def first_attempt_dropped(project):
    (project.path / f"{ATTEMPTS}/attempt-4.json").unlink()
    project.ok("pin", "--remove", f"{ATTEMPTS}/attempt-4.json")


def repinned(path, old, new):
    return lambda project: project.edit(path, old, new).ok("pin", "--update", path)


LAST = f"{ATTEMPTS}/attempt-7.json"
FAULTS = [
    (one_byte, "pin-mismatch", "receipts/qa.json"),
    (line_endings, "pin-mismatch", "line endings"),
    (attempt_deleted, "missing", "attempt-5.json"),
    (attempt_added, "unpinned", "attempt-8.json"),
    (first_attempt_dropped, "broken-chain", "attempt-5.json"),
    (repinned(f"{ATTEMPTS}/attempt-4.json", "2\n", "0\n"), "broken-chain", "attempt-4.json"),
    (repinned("receipts/qa.json", "0.98", "0.18"), "contradiction", "receipts/qa.json"),
    (repinned("receipts/mcp.json", "tools_selected", "selected"), "missing-field", "receipts/mcp.json"),
    (repinned("receipts/qa.json", "PASS", "PASS_PENDING"), "unknown-verdict", "receipts/qa.json"),
    (repinned(LAST, '"verdict": "PASS_EXPERIMENTAL_INTEGRATION"', '"verdict": null'), "contradiction", "코드 심사"),
    (repinned(LAST, '"verdict": "PASS_EXPERIMENTAL_INTEGRATION"', '"verdict": "FAIL"'), "contradiction", "코드 심사"),
    (repinned("receipts/qa.json", '"score"', '"verdict": "FAIL", "score"'), "unreadable", "verdict"),
]


def test_a_second_build_rewrites_nothing(case_study):
    before = case_study.snapshot()
    times = [path.stat().st_mtime_ns for path in sorted(case_study.path.glob("cards/*"))]
    case_study.ok("check")
    assert "up to date" in case_study.ok("build").stdout
    assert case_study.snapshot() == before
    assert [path.stat().st_mtime_ns for path in sorted(case_study.path.glob("cards/*"))] == times


@pytest.mark.parametrize("command", ["build", "check"])
@pytest.mark.parametrize(("fault", "rule", "named"), FAULTS)
def test_failing_evidence_exits_3_and_changes_nothing(case_study, command, fault, rule, named):
    case_study.edit("cards/scope.toml", "예시 기록", "예시")
    fault(case_study)
    before = case_study.snapshot()
    result = case_study.run(command, "--format", "json")
    assert (result.code, result.rules) == (3, {rule})
    assert named in result.stdout
    assert case_study.snapshot() == before


def test_the_cards_say_what_the_receipts_do(case_study):
    assert {"43/43", "27/27", "17 + 6 + 4", "4/4", "0.98", "0.80", "DATA-DERIVED"} <= {*case_study.texts("pilot")}
    assert case_study.values("pilot")["block3.result"] == "PASS_EXPERIMENTAL_INTEGRATION"
    assert "point-in-time 2026-08-12 09:41 +09:00" in case_study.texts("lineage")
    assert case_study.texts("lineage").count("GAP") == 4
    assert "--query=<prompt> 인자 하나로 묶어 전달" in case_study.texts("lineage")


@pytest.mark.parametrize("card", ["pilot", "lineage", "scope"])
def test_the_description_and_the_marks_cover_every_value(case_study, card):
    root = case_study.svg(card)
    values = json.loads(case_study.read(f"cards/{card}.evidence.json"))["predicate"]["values"]
    shown = [value["text"] for value in values if value["id"].startswith("block") and not value["id"].endswith("max")]
    assert all(text in root.findtext(SVG + "desc") for text in shown)
    marked = " ".join(text.text for text in root.iter(SVG + "text") if text.get("data-material") == "true")
    assert all(text in marked for text in shown if text not in ("true", "false"))


def test_cards_inlined_in_one_page_share_no_id(case_study):
    ids = [id for card in ("pilot", "lineage", "scope") for id in case_study.svg(card).xpath("//@id")]
    assert len(ids) == len(set(ids)) > 300


def test_a_card_edited_by_hand_fails_the_check_by_value(case_study):
    case_study.edit("cards/pilot.svg", ">43/43<", ">48/43<")
    result = case_study.run("check", "--format", "json")
    assert (result.code, result.rules) == (1, {"value", "forged"})
    assert "(기술 검사) is '48/43' on the card, but its receipts give '43/43'" in result.findings[0]["message"]
    assert result.findings[0]["related"][0] == {"path": LAST, "pointer": "/technical/passed"}
    case_study.ok("build")
    case_study.ok("check")


def test_a_new_pin_shows_old_beside_new_and_the_check_says_the_same(case_study):
    case_study.edit("receipts/qa.json", "0.98", "0.91")
    before = case_study.snapshot()
    dry = case_study.ok("pin", "--update", "--dry-run", "receipts/qa.json").stdout
    assert case_study.snapshot() == before
    assert "cards/pilot.svg: values.score: '0.98' -> '0.91'" in dry
    assert "post.md:" in dry
    case_study.ok("pin", "--update", "receipts")
    result = case_study.run("check")
    assert result.code == 1
    assert "values.score: '0.98' -> '0.91'" in result.stdout


@pytest.mark.parametrize(("how", "new"), [("--update", "'0.18'"), ("--remove", "(nothing)")])
def test_a_pin_that_stops_a_card_still_shows_its_values_and_sentences(case_study, how, new):
    said = case_study.edit("receipts/qa.json", "0.98", "0.18").ok("pin", how, "receipts/qa.json").stdout
    assert "the card pilot will not build" in said
    assert f"values.score: '0.98' -> {new}" in said
    assert "score reads '0.98'" in said
    assert "technical" not in said


@pytest.mark.parametrize(
    "env",
    [
        {"TZ": "Asia/Seoul", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"},
        {"TZ": "America/Lima", "LC_ALL": "tr_TR.UTF-8", "PYTHONHASHSEED": "4242"},
    ],
)
def test_the_bytes_are_the_same_anywhere(case_study, env):
    before = case_study.snapshot()
    for path in [*case_study.path.glob("cards/*.svg"), *case_study.path.glob("cards/*.json")]:
        path.unlink()
    moved = case_study.path.with_name("다른 폴더 [1]")
    os.rename(case_study.path, moved)
    case_study.path = moved
    assert case_study.spawn("-C", "receipts/attempts", "build", env=env).code == 0
    assert case_study.snapshot() == before
