"""`capture --next` makes one chain, and the draft of its folder follows it."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
from reports.reading import CORPUS
from repository import Repository

import evicard
from evicard.receipts.capture.turns import may_overlap

EXIT = "import sys; sys.exit(int(sys.argv[1]))"
WRITE = "import sys; open('out.json', 'w').write(sys.argv[1])"
COPY = "import shutil, sys; shutil.copy(sys.argv[1], 'junit.xml'); sys.exit(int(sys.argv[2]))"
LEAVE_A_TRACE = ["--", sys.executable, "-c", "open('ran', 'w')"]


def attempt(project, script=EXIT, *arguments, name="fix", options=()):
    return project.ok("capture", name, "--next", *options, "--", sys.executable, "-c", script, *(arguments or [0]))


def with_report(project, sample, exit, name="fix"):
    attempt(project, COPY, CORPUS / f"junit/{sample}.xml", exit, name=name, options=["--attach", "junit.xml"])


def drafted(project, name="fix"):
    project.ok("new", f"receipts/{name}", "--build")


def rows(project, card="fix"):
    """What the card says of each attempt."""
    return [
        " ".join(row.split()) for row in " ".join(project.texts(card)).split("DATA-DERIVED")[0].split("Attempt ")[1:]
    ]


def assert_chain(project, count, name="fix"):
    previous = None
    for number in range(1, count + 1):
        text = project.read(f"receipts/{name}/{number}.json")
        assert json.loads(text)["previous"] == previous
        previous = sha256(text.encode()).hexdigest()
    assert not (project.path / f"receipts/{name}/{count + 1}.json").exists()


def test_eleven_attempts_keep_their_order_and_need_no_new_draft(project):
    attempt(project, EXIT, 1)
    drafted(project)
    for exit in (*range(2, 11), 0):
        evicard.capture(project.path, "fix", [sys.executable, "-c", EXIT, str(exit)], next=True)
    assert_chain(project, 11)
    assert project.run("check").code == 1
    project.ok("build")
    assert [row.split()[0] for row in rows(project)] == [str(number) for number in range(1, 12)]
    assert {"FAIL", "10"} <= {*rows(project)[9].split()[1:]}
    assert project.values("fix")["verdict"] == "PASS"


def test_show_finds_the_attachments_of_an_attempt(project):
    with_report(project, "pytest-mixed", 1)
    assert project.ok("show", "receipts/fix/1.json", "tests(r).failed > 0").stdout == "true\n"


def test_each_attempt_shows_its_own_tests(project):
    attempt(project, "import time; time.sleep(60)", options=["--timeout", "0.1"])
    drafted(project)
    with_report(project, "pytest-mixed", 1)
    with_report(project, "pytest-green", 1)
    with_report(project, "absent", 0)
    with_report(project, "pytest-green", 0)
    project.ok("build")
    timed_out, mixed, exit_1, crashed, green = rows(project)
    assert "the command timed out" in timed_out
    assert "tests failed" in mixed
    assert "exit 1 although no test failed" in exit_1
    assert "tests" not in crashed
    assert "12/12 tests" in green
    assert ["FAIL" in row for row in rows(project)] == [True, True, True, True, False]
    assert json.loads(project.read("receipts/fix/5.json"))["attachments"][0]["path"] == "receipts/fix/5/junit.xml"
    project.ok("verify", "cards/fix.svg")

    project.write("receipts/fix/2/junit.xml", project.read("receipts/fix/5/junit.xml"))
    project.ok("pin", "--update", "receipts")
    assert project.run("build", "--format", "json").rules == {"attachment"}


def test_an_attempt_that_runs_no_tests_does_not_pass_after_one_that_did(project):
    with_report(project, "pytest-mixed", 1)
    drafted(project)
    attempt(project)
    project.ok("build")
    assert project.values("fix")["verdict"] == "GAP"
    assert "no test report" in rows(project)[1]


@pytest.mark.parametrize(
    ("written", "verdict", "shown"),
    [
        ('{"score": 0.95, "lint": "pass", "config": {"level": "error"}}', "PASS", "0.95"),
        ('{"score": 0.95, "security": "fail"}', "FAIL", "security"),
        ('{"score": 0.', "GAP", "cannot be read"),
    ],
)
def test_a_script_is_judged_by_the_results_that_it_wrote(project, written, verdict, shown):
    attempt(project, WRITE, '{"score": 0.5, "config": {"level": "error"}}', options=["--attach", "out.json"])
    drafted(project)
    attempt(project, WRITE, written, options=["--attach", "out.json"])
    project.ok("build")
    assert project.values("fix")["verdict"] == verdict
    assert shown in rows(project)[1]


RESULTS = [
    ('{"score": 0.9, "verdict": "PASS", "status": "completed"}', "PASS"),
    ('{"score": 0.5, "verdict": "FAIL"}', "FAIL"),
    ('{"score": 0.5, "checks": {"lint": "pass", "gpu": "skipped"}}', "GAP"),
    ('{"score": 0.5, "checks": {"lint": "fail", "gpu": "timeout"}}', "FAIL"),
    ('{"score": 0.5, "verdict": "REJECTED"}', "GAP"),
    ('{"score": 0.5, "status": "FAIL_ACCURACY"}', "GAP"),
    ('{"score": 0.5, "판정": "불합격"}', "GAP"),
    ('{"score": 0.5, "passed": 0}', "GAP"),
    ('{"score": 0.5, "passed": null}', "GAP"),
]
LEAVE = "import os, sys; os.write(os.open(sys.argv[2], os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.argv[1].encode())"
PRINT = "import os, sys; os.write(1, b'starting' + bytes([10]) + sys.argv[1].encode())"


def leave(project, results, file):
    if file:
        attempt(project, LEAVE, results, file, options=["--attach", file])
    else:
        attempt(project, PRINT, results)


@pytest.mark.parametrize("file", [None, "out.json"])
@pytest.mark.parametrize(("results", "verdict"), RESULTS)
def test_a_run_that_exits_with_zero_passes_only_if_its_results_do(project, results, verdict, file):
    leave(project, results, file)
    drafted(project)
    project.ok("new", "receipts/fix/1.json", "--build")
    assert project.values("fix")["verdict"] == project.values("1")["verdict"] == verdict


@pytest.mark.parametrize("file", [None, "renamed.json"])
def test_a_later_attempt_may_leave_its_results_elsewhere(project, file):
    leave(project, '{"score": 0.9}', "out.json")
    drafted(project)
    leave(project, '{"score": 0.5, "verdict": "FAIL"}', file)
    project.ok("build")
    assert project.values("fix")["verdict"] == "FAIL"


@pytest.mark.parametrize("file", [None, "out.json"])
def test_a_later_attempt_may_be_the_first_to_leave_results(project, file):
    attempt(project)
    drafted(project)
    leave(project, '{"score": 0.5, "verdict": "FAIL"}', file)
    project.ok("build")
    assert project.values("fix")["verdict"] == "FAIL"


REPORTS = {
    "lcov.info": "SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n",
    "junit.xml": '<testsuite tests="1"><testcase name="a"/></testsuite>',
    "ruff.json": "[]",
    "ctrf.json": json.dumps(
        {
            "results": {
                "tool": {"name": "jest"},
                "summary": {"tests": 2, "passed": 1, "failed": 0, "pending": 0, "skipped": 1, "other": 0},
                "tests": [{"name": "a", "status": "passed"}, {"name": "b", "status": "skipped"}],
            }
        }
    ),
}


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize("verdict", ["PASS", "FAIL"])
def test_results_count_beside_a_report(project, report, verdict):
    script = "import sys; open(sys.argv[1], 'w').write(sys.argv[2]); print(sys.argv[3])"
    results = json.dumps({"accuracy": {"verdict": verdict}})
    attempt(project, script, report, REPORTS[report], results, options=["--attach", report])
    drafted(project)
    project.ok("new", "receipts/fix/1.json", "--build")
    assert project.values("fix")["verdict"] == project.values("1")["verdict"] == verdict
    assert "accuracy" in project.texts("1")


def test_an_attempt_may_lack_the_coverage_that_the_others_have(project):
    attempt(project, "print('SF:a.c', 'DA:1,1', 'DA:2,0', 'end_of_record', sep=chr(10))")
    drafted(project)
    attempt(project)
    project.ok("build")
    assert ["% of lines" in row for row in rows(project)] == [True, False]
    assert "Attempt 2: PASS" in project.read("cards/fix.svg")


def test_parallel_runs_make_one_chain(project):
    # Each waits until all have started, so that all expect to be the first.
    script = (
        "import glob, sys, time; open(sys.argv[1], 'w').write(sys.argv[1])\n"
        "while len(glob.glob('*.txt')) < 4: time.sleep(0.01)"
    )
    project.write("evicard.toml", "")

    def run(name):
        options = ["--next", "--timeout", "60", "--attach", name]
        return project.spawn("capture", "fix", *options, "--", sys.executable, "-c", script, name)

    with ThreadPoolExecutor(4) as pool:
        assert [result.code for result in pool.map(run, ["a.txt", "b.txt", "c.txt", "d.txt"])] == [0] * 4
    assert_chain(project, 4)
    for number in range(1, 5):
        capture = json.loads(project.read(f"receipts/fix/{number}.json"))
        assert project.read(f"receipts/fix/{number}/{capture['argv'][-1]}") == capture["argv"][-1]
    drafted(project)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("/p/out", "/p/out/a.xml", True),
        ("/p/out/*.xml", "/p/out/a.xml", True),
        ("/p/**/a.xml", "/p/x/y/a.xml", True),
        ("/p/a*", "/p/*.xml", True),
        ("/p/out/a.xml", "/p/out/b.xml", False),
        ("/p/out/a-*.xml", "/p/out/b-*.xml", False),
        ("/p/*.xml", "/p/*.json", False),
        ("/p/out", "/p/output", False),
    ],
)
def test_runs_take_turns_only_if_they_could_attach_one_file(one, other, expected):
    assert may_overlap(one, other) is may_overlap(other, one) is expected


def test_parallel_runs_that_attach_one_file_each_record_their_own(project):
    script = "import sys, time; open('out.txt', 'w').write(sys.argv[1]); time.sleep(0.5)"
    project.write("evicard.toml", "")

    def run(word):
        pattern = {"a": "out.txt", "b": "*.txt", "c": "out.*"}[word]
        return project.spawn("capture", "fix", "--next", "--attach", pattern, "--", sys.executable, "-c", script, word)

    with ThreadPoolExecutor(3) as pool:
        assert [result.code for result in pool.map(run, "abc")] == [0] * 3
    assert_chain(project, 3)
    for number in range(1, 4):
        capture = json.loads(project.read(f"receipts/fix/{number}.json"))
        assert project.read(f"receipts/fix/{number}/out.txt") == capture["argv"][-1]


def test_a_capture_inside_another_does_not_wait_for_it(project):
    project.write("evicard.toml", "")
    inner = [sys.executable, "-m", "evicard", "capture", "fix", "--next", "--attach", "out.json"]
    words = [*inner, "--", sys.executable, "-c", WRITE, "{}"]
    project.ok("capture", "fix", "--next", "--timeout", "60", "--attach", "out.json", "--", *words)
    assert_chain(project, 2)


def test_a_batch_has_a_lineage_for_each_candidate(project):
    with_report(project, "pytest-mixed", 1, name="후보/캐시")
    with_report(project, "pytest-green", 0, name="후보/캐시")
    with_report(project, "pytest-mixed", 1, name="후보/fix-12")
    project.write("receipts/후보/README.md", "Notes.\n")
    drafted(project, "후보")
    with_report(project, "pytest-green", 0, name="후보/나중")
    project.ok("build")
    for name, verdict, tried in [("캐시", "PASS", 2), ("fix-12", "FAIL", 1), ("나중", "PASS", 1)]:
        assert name in project.texts(f"후보/{name}")
        assert (project.values(f"후보/{name}")["verdict"], len(rows(project, f"후보/{name}"))) == (verdict, tried)
    assert "후보/fix-12 --next" in project.run("capture", "후보", "--next", *LEAVE_A_TRACE).output.replace("'", "")


def test_a_batch_of_records_that_hold_only_a_verdict(project):
    for name, verdict in [("a/try1", "fail"), ("a/try2", "pass"), ("b/try1", "pass")]:
        project.write(f"receipts/all/{name}.json", {"verdict": verdict})
    drafted(project, "all")
    assert project.values("all/a")["verdict"] == "pass"
    project.write("receipts/all/b/try2.json", {"verdict": "pass", "security": "fail"}).ok("pin")
    project.ok("build")
    assert project.values("all/b")["verdict"] == "FAIL"
    assert "security" in project.texts("all/b")


def dropped(number):
    def change(project):
        project.ok("pin", "--remove", f"receipts/fix/{number}.json")
        (project.path / f"receipts/fix/{number}.json").unlink()

    return change


def edited(project):
    project.edit("receipts/fix/1.json", '"exit": 1', '"exit": 0')


def repinned(project):
    edited(project)
    project.ok("pin", "--update", "receipts")


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (dropped(1), "broken-chain"),
        (dropped(2), "broken-chain"),
        (lambda project: (project.path / "receipts/fix/2.json").unlink(), "missing"),
        (edited, "pin-mismatch"),
        (repinned, "broken-chain"),
        (lambda project: project.write("receipts/fix/notes.json", {}), "exists"),
    ],
)
def test_no_attempt_is_added_to_a_damaged_chain(project, change, rule):
    with_report(project, "pytest-mixed", 1)
    with_report(project, "pytest-mixed", 1)
    change(project)
    before = project.snapshot()
    assert project.run("capture", "fix", "--next", "--format", "json", *LEAVE_A_TRACE).rules == {rule}
    assert project.snapshot() == before


@pytest.mark.parametrize(
    "words",
    [
        "fix --next --update",
        "fix",
        "fix --update",
        "fix/1 --update",
        "fix/2",
        "fix/1 --next",
        "fix/2 --next",
        "fix/more --next",
        "fix --next --input receipts",
        "plain --next",
        "numbered --next",
    ],
)
def test_attempts_and_plain_captures_do_not_mix(project, words):
    attempt(project)
    for name in ("plain", "numbered/1"):
        project.ok("capture", name, "--", sys.executable, "-c", "")
    before = project.snapshot()
    assert project.run("capture", *words.split(), *LEAVE_A_TRACE).code == 2
    assert (
        "would write receipts/fix/2.json" in project.ok("capture", "fix", "--next", "--dry-run", *LEAVE_A_TRACE).stdout
    )
    assert project.snapshot() == before


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.ok("init")
    repository.write(".gitignore", "junit.xml\n")
    with_report(repository, "pytest-green", 0)
    with_report(repository, "pytest-mixed", 1)
    drafted(repository)
    commit(repository)
    return repository


def commit(repository):
    repository.ok("build")
    repository.commit()


@pytest.mark.parametrize("is_made_again", [False, True])
def test_the_last_attempt_cannot_be_dropped_unnoticed(repository, is_made_again):
    repository.ok("pin", "--remove", "receipts/fix/2.json", "receipts/fix/2")
    (repository.path / "receipts/fix/2.json").unlink()
    shutil.rmtree(repository.path / "receipts/fix/2")
    if is_made_again:
        with_report(repository, "pytest-green", 0)
    repository.ok("build")
    result = repository.run("check", "--since", "HEAD")
    assert result.code == 1
    assert f"the attempt was {'rewritten' if is_made_again else 'dropped'}" in result.output


def test_an_attempt_is_history_and_is_not_run_again(repository):
    repository.write("code.py", "").commit()
    assert "older" not in repository.ok("check").output
    assert "--next" in repository.run("rerun", "fix/2").output
    assert not repository.git("status", "--porcelain")
    assert repository.run("capture", "fix", "--next", "--exit-code", "--", sys.executable, "-c", EXIT, 7).code == 7


@pytest.mark.parametrize("is_ahead", [False, True])
def test_two_branches_that_each_added_attempt_3(repository, is_ahead):
    repository.git("branch", "topic")
    with_report(repository, "pytest-mixed", 1)
    commit(repository)
    repository.git("switch", "topic")
    if is_ahead:
        with_report(repository, "pytest-green", 1)
    with_report(repository, "pytest-green", 0)
    commit(repository)
    assert "add/add" in repository.try_git("merge", "main").stdout

    assert repository.run("build").code == 3
    refusal = repository.run("capture", "fix", "--next", *LEAVE_A_TRACE).output
    assert "git restore --source BRANCH --staged --worktree receipts/fix" in refusal
    repository.git("restore", "--source", "main", "--staged", "--worktree", "receipts/fix")
    if is_ahead:
        assert "evicard pin --remove receipts/fix/4.json" in repository.run("pin").output
        repository.ok("pin", "--remove", "receipts/fix/4.json", "receipts/fix/4")
    repository.ok("pin")
    with_report(repository, "pytest-green", 0)
    commit(repository)
    assert_chain(repository, 4)
    repository.ok("check", "--since", "main")


def test_renaming_the_other_branchs_attempt_makes_no_chain(repository):
    with_report(repository, "pytest-green", 0)
    repository.write("receipts/fix/4.json", repository.read("receipts/fix/3.json") + "\n").ok("pin")
    assert "two branches each added an attempt" in repository.run("build").output
