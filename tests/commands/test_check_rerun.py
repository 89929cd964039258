"""`check --rerun`: red where a published result would differ, green where only the code or the noise does."""

import json
import os
import shutil
import sys

import pytest
from repository import Repository
from tools import needs_posix

COPY = "import shutil; shutil.copy('result.json', 'out.json')"
TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "Result", %s }]\n'
RECEIPTS = '[receipts]\nrun = "receipts/run.json"\nr = "receipts/run/out.json"\n'


def measured(project, definition, result, post=None, script=COPY):
    """A card of a command that copies its one input to its attachment."""
    project.write("result.json", result)
    project.ok("capture", "run", "--input", "result.json", "--attach", "out.json", "--", *python(script))
    project.write("cards/c.toml", f'title = "Title"\n{definition}\n{RECEIPTS}')
    if post:
        project.write("evicard.toml", 'posts = ["README.md"]').write("README.md", post)
    project.ok("build")
    return project


def python(script):
    return ["python", "-c", script]


@pytest.fixture(autouse=True)
def python_on_the_path(monkeypatch):
    """By its bare name, since a path under the home folder is scrubbed from a capture."""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def failures(project, result=None):
    if result is not None:
        project.write("result.json", result)
    before = project.snapshot()
    done = project.run("check", "--rerun", "--format", "json")
    assert project.snapshot() == before
    assert done.code == (1 if done.findings else 0), done.output
    return [finding["message"].removeprefix("after a new run, ") for finding in done.findings]


def test_only_a_published_value_fails_it_and_the_sentence_is_named(project):
    post = 'Hi. Now <span data-ev="c.n"></span> pass, in <span data-ev="c.s"></span>.\n\n<div data-ev-card="c"></div>\n'
    definition = (
        '[values]\nn = "{{ r.n }}"\ns = "{{ run.started_at }} {{ run.seconds }}"\n' + TILE % 'value = "{{ n }}"'
    )
    measured(project, definition, {"n": 434, "other": 1}, post)
    assert failures(project, {"n": 434, "other": 2}) == []
    value, tile, sentence = failures(project, {"n": 502})
    assert (value, tile) == ("values.n: '434' -> '502'", "block1.item1.value (Result): '434' -> '502'")
    assert sentence.startswith("c.n reads '434' but is '502', in 'Now 434 pass, in ")


def test_a_command_is_printed_before_it_runs_and_only_runs_if_asked_and_outdated(project):
    script = f"{COPY}; import sys; print('hel' + 'lo', file=sys.stderr)"
    measured(project, '[values]\nn = "{{ r.n }}"', {"n": 1}, script=script)
    assert "hello" not in project.ok("check", "--rerun").output
    assert "hello" not in project.write("result.json", {"n": 1, "m": 2}).run("check").output
    announced, printed = project.spawn("check", "--rerun").stderr.splitlines()
    assert (announced.startswith("running run: python -c "), printed) == (True, "hello")


def test_a_command_with_a_secret_removed_says_that_it_cannot_run(project):
    project.write("result.json", {})
    project.ok("capture", "run", "--input", "result.json", "--", *python("pass"), "--password=hunter2hunter2")
    project.write("cards/c.toml", '[receipts]\nr = "receipts/run.json"\n[values]\nexit = "{{ r.exit }}"').ok("build")
    (message,) = failures(project, {"n": 1})
    assert "cannot be run again: its command holds [removed]" in message


def test_a_text_that_mixes_the_clock_with_a_count_fails_for_the_count_alone(project):
    definition = '[values]\nboth = "{{ r.n }} in {{ run.seconds }} s"\nhash = "{{ sha256(run) }}"\n'
    definition += 'rate = "{{ round(r.n / run.seconds, 3) }}"'
    measured(project, definition, {"n": 3})
    assert failures(project, {"n": 3, "m": 1}) == []
    assert failures(project, {"n": 4})[0].startswith("values.both: '3 in ")


def test_the_durations_of_a_real_test_run_never_fail_it(tmp_path):
    repo = Repository(tmp_path / "repo")
    test = "import time\ndef test_a():\n    time.sleep(%s)\n"
    repo.write("test_a.py", test % 0).commit()
    command = ["python", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--junitxml=junit.xml"]
    repo.ok("capture", "t", "--attach", "junit.xml", "--", *command)
    (repo.path / "junit.xml").unlink()
    definition = """[receipts]
r = "receipts/t.json"
xml = { path = "receipts/t/junit.xml", format = "text" }
[values]
passed = "{{ tests(r).passed }} at {{ r.commit }}"
printed = "{{ match(r.stdout, 'passed in (.*)') }}"
reported = "{{ match(xml, '<testsuite [^>]* time=.([0-9.]+)') }}"
"""
    repo.write("cards/c.toml", definition).ok("build")
    assert failures(repo.write("test_a.py", test % 0.3).commit()) == []
    (message,) = failures(repo.write("test_a.py", test % 0 + "def test_b(): pass\n"))
    assert message.startswith("values.passed: '1 at ")


@pytest.mark.parametrize(
    ("expression", "tolerance", "old", "near", "far"),
    [
        ("r.x", '"10%"', 2.0, 2.2, 2.21),
        ("r.x", '"10%"', -50, -45, 50),
        ("r.x", "0.1", 0.2, 0.3, 0.31),
        ("duration(r.x)", '"50 ms"', 0.98, 1.02, 1.2),
        ("percent(r.x, 1)", '"2 pp"', 0.5, 0.52, 0.53),
        ("r.x", '"10%"', "990 ms", "1.05 s", "990 MB"),
        ("r.x", '"10%"', 5, 5.1, None),
        ("round(mean_ci(r.x), 1)", '"10%"', [10, 10.2], [9, 12], [12, 12.2]),
        ("'in ' ~ duration(mean_ci(r.x))", '"10%"', [10, 10.2], [9, 12], [12, 12.2]),
    ],
)
def test_a_tolerance_covers_its_value_wherever_that_is_shown(project, expression, tolerance, old, near, far):
    definition = f'subtitle = "About {{{{ x }}}} for {{{{ r.n }}}}"\n[values]\nx = "{{{{ {expression} }}}}"\n'
    measured(project, f"{definition}[tolerance]\nx = {tolerance}", {"x": old, "n": 100})
    assert failures(project, {"x": near, "n": 100}) == []
    assert [message.partition(":")[0] for message in failures(project, {"x": near, "n": 101})] == ["subtitle"]
    assert failures(project, {"x": far, "n": 100})[0].startswith("values.x: ")


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        ('verdict = "{{ x >= 1 }}"', "verdict: 'PASS' -> 'FAIL'"),
        ('require = ["{{ x >= 1 }}"]', "is required"),
        ('subtitle = "{{ r.up if x >= 1 else r.down }}"', "subtitle: 'rose' -> 'fell'"),
        ('[[block]]\ntype = "bars"\nitems = [{ label = "X", value = "{{ x }}", at_least = 1 }]', "'PASS' -> 'FAIL'"),
        ('[[phrase]]\npost = "README.md"\ntext = "It rose"\nrequire = "{{ x >= 1 }}"', "relies on it in 'It rose'"),
    ],
)
def test_no_tolerance_covers_a_verdict_a_requirement_or_a_word(project, definition, said):
    words = {"up": "rose", "down": "fell"}
    definition += '\n[values]\nx = "{{ r.x }}"\n[tolerance]\nx = "10%"'
    measured(project, definition, {"x": 1.02, **words}, "It rose.\n")
    assert failures(project, {"x": 1.05, **words}) == []
    assert said in "\n".join(failures(project, {"x": 0.98, **words}))


def test_a_ratio_is_judged_by_itself_and_a_list_by_its_elements(project):
    definition = '[values]\n_xs = "{{ r.xs }}"\nfirst = "{{ _xs[0] }}"\nratio = "{{ round(_xs[0] / _xs[1], 2) }}"\n'
    measured(project, definition + '[tolerance]\n_xs = "10%"\nratio = "10%"', {"xs": [100, 100]})
    assert failures(project, {"xs": [109, 108]}) == []
    assert failures(project, {"xs": [109, 91]}) == ["values.ratio: '1.00' -> '1.20'"]


def test_a_block_has_a_tolerance_for_each_of_its_figures(project):
    item = 'each = "b in r.rows", label = "{{ b.name }}", value = "{{ b.ms }}", unit = "ms"'
    definition = f'[[block]]\ntype = "tiles"\nitems = [{{ {item} }}]\n[tolerance]\nblock1 = "0.005 s"'
    measured(project, definition, {"rows": [{"name": "n100", "ms": 20}]})
    assert failures(project, {"rows": [{"name": "n100", "ms": 25}]}) == []
    assert failures(project, {"rows": [{"name": "n100", "ms": 26}]}) != []
    assert failures(project, {"rows": [{"name": "n101", "ms": 20}]}) != []


@pytest.mark.parametrize(
    ("entry", "said"), [('m = "1%"', "names neither"), ('n = "-1%"', "not a"), ('n = "few"', "not a")]
)
def test_a_mistaken_tolerance_stops_a_build(project, entry, said):
    result = project.card(f'[values]\nn = "{{{{ r.n }}}}"\n[tolerance]\n{entry}', {"n": 1}).run("build")
    assert (result.code, "cards/c.toml:5" in result.stderr, said in result.stderr) == (2, True, True)


def test_a_bare_tolerance_of_a_duration_is_refused(project):
    measured(project, '[values]\nx = "{{ duration(r.x) }}"\n[tolerance]\nx = 5', {"x": 0.35})
    result = project.write("result.json", {"x": 3}).run("check", "--rerun")
    assert (result.code, "not in a unit of the value" in result.stderr) == (2, True)


def test_a_run_that_no_longer_writes_its_attachment_fails(project):
    measured(
        project, '[values]\nn = "{{ r.n }}"', {"n": 1}, script=f"import json; json.load(open('result.json')); {COPY}"
    )
    assert failures(project, "broken") == ["the command no longer writes this file"]


def test_a_receipt_that_the_command_writes_in_place_is_compared_and_put_back(project):
    script = "import shutil; shutil.copy('result.json', 'receipts/r.json')"
    project.write("result.json", {"n": 1}).card('[values]\nn = "{{ r.n }}"', {"n": 1})
    project.ok("capture", "run", "--input", "result.json", "--", *python(script))
    project.ok("build")
    assert failures(project, {"n": 2}) == ["values.n: '1' -> '2'"]


@pytest.mark.parametrize(
    ("source", "said"), [("out.json", "values.n: '1' -> '2'"), ("receipts/first/out.json", "cannot be checked")]
)
def test_a_capture_that_reads_what_another_writes_runs_after_it(project, source, said):
    project.write("result.json", {"n": 1})
    project.ok("capture", "first", "--input", "result.json", "--attach", "out.json", "--", *python(COPY))
    project.ok("capture", "a", "--input", source, "--", *python(f"print(open('{source}').read())"))
    value = "match(r.stdout, '[0-9]+')"
    project.write("cards/c.toml", f'[receipts]\nr = "receipts/a.json"\n[values]\nn = "{{{{ {value} }}}}"').ok("build")
    (message,) = failures(project, {"n": 2})
    assert said in message


def test_a_batch_over_attachments_may_not_gain_or_lose_a_card(project):
    script = "import json; [open(f'{name}.out', 'w').write('1') for name in json.load(open('result.json'))]"
    project.write("result.json", ["a", "b"])
    project.ok("capture", "run", "--input", "result.json", "--attach", "*.out", "--", *python(script))
    definition = 'each = "receipts/run/*.out"\n[receipts]\nr = "{each}"\n[values]\nsize = "{{ size(r) }}"'
    project.write("cards/c.toml", definition).ok("build")
    assert failures(project, json.dumps(["a", "c"])) == ["the card c/b would be removed", "the card c/c would be added"]


def test_a_phrase_is_named_unless_its_value_is_within_tolerance(project):
    definition = '[values]\nx = "{{ r.x }}"\n[tolerance]\nx = "10%"\n'
    for text in ("{{ r.n }} tests ran", "scored {{ x }}"):
        definition += f'[[phrase]]\npost = "README.md"\ntext = "{text}"\n'
    measured(project, definition, {"n": 434, "x": 0.92}, "Today 434 tests ran.\n\nIt scored 0.92.\n")
    assert failures(project, {"n": 434, "x": 0.95}) == []
    [sentence] = failures(project, {"n": 502, "x": 0.95})
    assert "reads '434' but is '502'" in sentence
    assert "Today 434 tests ran." in sentence


def test_the_phrase_of_a_frozen_post_does_not_follow_a_new_run(project):
    measured(
        project, '[[phrase]]\npost = "README.md"\ntext = "{{ r.n }} tests ran"', {"n": 434}, "Then 434 tests ran.\n"
    )
    assert failures(project, {"n": 502})
    project.write("result.json", {"n": 434}).ok("freeze", "README.md")
    assert failures(project, {"n": 502}) == []


@pytest.mark.skipif(os.name == "nt", reason="The command sends SIGINT to its parent.")
def test_an_interrupted_run_puts_the_attachment_back(project):
    script = (
        f"{COPY}; import os, time; 'stop' in open('out.json').read() and (os.kill(os.getppid(), 2), time.sleep(60))"
    )
    measured(project, '[values]\nn = "{{ r.n }}"', {"n": 1}, script=script)
    before = project.write("result.json", {"stop": 1}).snapshot()
    assert project.spawn("check", "--rerun").code == 130
    assert project.snapshot() == before


@needs_posix
@pytest.mark.parametrize("link", ["ln -sf ../data/rows.csv out/rows.csv", "ln -sfn ../data out/data"])
def test_a_file_that_the_run_only_links_to_is_not_deleted(project, link):
    project.write("result.json", {}).write("data/rows.csv", "n\n1\n")
    project.ok("capture", "run", "--input", "result.json", "--attach", "out", "--", "sh", "-c", f"mkdir out; {link}")
    shutil.rmtree(project.path / "out")
    project.write("cards/c.toml", '[receipts]\nr = "receipts/run.json"\n[values]\nexit = "{{ r.exit }}"').ok("build")
    assert "ran again" in project.write("result.json", {"n": 1}).ok("check", "--rerun").output
    assert project.read("data/rows.csv") == "n\n1\n"


@needs_posix
def test_an_attached_link_that_the_run_points_elsewhere_is_put_back(project):
    script = (
        "import json, os; n = json.load(open('result.json'))['n']; "
        "os.path.lexists('out.json') and os.unlink('out.json'); os.symlink(f'{n}.json', 'out.json')"
    )
    project.write("1.json", {"n": 1}).write("2.json", {"n": 2})
    measured(project, '[values]\nn = "{{ r.n }}"', {"n": 1}, script=script)
    assert failures(project, {"n": 2}) == ["values.n: '1' -> '2'"]
    assert os.readlink(project.path / "out.json") == "1.json"


def counting_files(tmp_path, first=""):
    """A repository whose card gives the number of lines in `cases/`, where `b.txt` is not tracked."""
    repo = Repository(tmp_path / "repo").write("cases/a.txt", "1\n").commit().write("cases/b.txt", "2\n")
    script = f"import glob, os\n{first}\nprint(sum(len(list(open(name))) for name in glob.glob('cases/*')))"
    repo.ok("capture", "run", "--", *python(script))
    repo.write("cards/c.toml", '[receipts]\nr = "receipts/run.json"\n[values]\nn = "{{ match(r.stdout, \'.+\') }}"')
    repo.ok("build")
    return repo


def test_a_run_that_saw_a_file_which_was_never_committed_runs_again(tmp_path):
    repo = counting_files(tmp_path)
    assert "ran again" not in repo.ok("check", "--rerun").output
    (repo.path / "cases/b.txt").unlink()
    assert failures(repo.commit()) == ["values.n: '2' -> '1'"]
    assert "a file that git did not track" in repo.run("check", "--rerun").output
    assert "ran again" not in repo.write("cases/b.txt", "2\n").commit().ok("check", "--rerun").output


def test_an_edit_to_a_file_that_the_first_run_made_is_tried(tmp_path):
    repo = counting_files(tmp_path, "os.path.exists('cases/lock') or open('cases/lock', 'w').write('1')").commit()
    assert "ran again" not in repo.ok("check", "--rerun").output
    assert failures(repo.write("cases/lock", "1\n2\n").commit()) == ["values.n: '3' -> '4'"]


@pytest.mark.parametrize("path", ["result.json", "receipts/result.json"])
def test_a_result_that_a_failed_run_left_from_an_earlier_one_is_not_current(tmp_path, path):
    repo = (
        Repository(tmp_path / "repo").write("run.py", f"open('{path}', 'w').write('[1]')").write("receipts/.keep", "")
    )
    repo.commit().ok("capture", "run", "--", "python", "run.py")
    repo.ok("pin", path)
    repo.write("evicard.toml", 'posts = ["README.md"]').write("README.md", 'It is <span data-ev="c.n"></span>.\n')
    repo.write("cards/c.toml", f'[receipts]\nr = "{path}"\n[values]\nn = "{{{{ r[0] }}}}"').ok("build")
    said = [f"the command failed without writing {path}, which an earlier run left"]

    assert failures(repo.commit().write("run.py", "print('up to date')")) == []
    assert failures(repo.write("run.py", "raise SystemExit(1)")) == said
    for _ in range(2):
        repo.ok("rerun")
        assert [finding["message"] for finding in repo.run("check", "--format", "json").findings] == said
        assert failures(repo) == said
    repo.write("run.py", f"open('{path}', 'w').write('[1]'); raise SystemExit(1)").ok("rerun")
    repo.ok("check")


def test_a_command_that_goes_by_the_age_of_its_result_makes_it_again(tmp_path):
    make = (
        "import os, shutil\n"
        "if not os.path.exists('out.json') or os.path.getmtime('out.json') < os.path.getmtime('in.json'):\n"
        "    shutil.copy('in.json', 'out.json')"
    )
    repo = Repository(tmp_path / "repo").write("make.py", make).write("in.json", [1]).commit()
    repo.ok("capture", "run", "--", "python", "make.py")
    repo.ok("pin", "out.json")
    repo.write("cards/c.toml", '[receipts]\nr = "out.json"\n[values]\nn = "{{ r[0] }}"').ok("build")
    repo.write("in.json", [2]).commit()
    (repo.path / "out.json").touch()  # As in a new clone.
    age = (repo.path / "out.json").stat().st_mtime_ns
    assert failures(repo) == ["values.n: '1' -> '2'"]
    assert (repo.path / "out.json").stat().st_mtime_ns == age


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_result_that_was_rewritten_as_it_was_and_pinned_afterwards_grows_old_with_its_run(tmp_path, is_committed):
    repo = Repository(tmp_path / "repo").write("run.py", "open('out.json', 'w').write('[1]')").commit()
    (repo.path / "out.json").write_text("[1]")
    os.utime(repo.path / "out.json", (0, 0))
    if is_committed:
        repo.commit()
    repo.ok("capture", "run", "--", "python", "run.py")
    repo.ok("pin", "out.json")
    repo.write("evicard.toml", 'posts = ["README.md"]').write("README.md", 'It is <span data-ev="c.n"></span>.\n')
    repo.write("cards/c.toml", '[receipts]\nr = "out.json"\n[values]\nn = "{{ r[0] }}"').ok("build")
    repo.commit().ok("check")
    repo.write("run.py", "open('out.json', 'w').write('[2]')")
    assert [finding["rule"] for finding in repo.run("check", "--format", "json").findings] == ["outdated"]


def test_a_source_that_the_run_rewrote_as_it_was_stays_an_input(tmp_path):
    repo = Repository(tmp_path / "repo").write("code.py", "x = 1").commit()
    repo.ok("capture", "run", "--input", "code.py", "--", *python("import os; os.utime('code.py', (0, 0))"))
    repo.write("cards/c.toml", '[receipts]\nr = "receipts/run.json"\n[values]\nn = "{{ r.exit }}"').ok("build")
    repo.write("code.py", "x = 2")
    assert [finding["rule"] for finding in repo.run("check", "--format", "json").findings] == ["outdated"]


def test_an_outdated_run_is_cited_at_the_phrase_that_reads_it(tmp_path):
    repo = Repository(tmp_path / "repo").write("run.py", "pass").commit()
    repo.ok("capture", "run", "--", "python", "run.py")
    repo.write("receipts/size.json", [108]).ok("pin", "receipts/size.json")
    repo.write("evicard.toml", 'posts = ["README.md"]').write("README.md", "Only 108 bytes.\n\nIt exits with 0.\n")
    phrase = '[[phrase]]\npost = "README.md"\ntext = "%s"\n'
    phrases = phrase % "Only {{ size[0] }} bytes" + phrase % "exits with {{ run.exit }}"
    repo.write("cards/c.toml", f'[receipts]\nrun = "receipts/run.json"\nsize = "receipts/size.json"\n{phrases}')
    repo.ok("build")
    (finding,) = repo.write("run.py", "print()").run("check", "--format", "json").findings
    assert finding["related"] == [{"path": "README.md", "line": 3}]
