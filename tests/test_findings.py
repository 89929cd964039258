"""Every finding has an entry, and each entry's example is true.

Running this file writes the real messages into the examples, and then `docs/findings.md`.
"""

import json
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from textwrap import fill

import pytest
from rule_examples import first_finding, run_session, steps, timeless
from rule_ids import Untraceable, rule_ids
from support import REPOSITORY, Project
from tools import needs_posix

import evicard
from evicard.base.rules import GROUPS, rules_in, sample_projects

SOURCE = REPOSITORY / "src"
PAGE = REPOSITORY / "docs/findings.md"
REWRITE = "run `python tests/test_findings.py`"
NOT_PROVOKED = {"system", "worker"}
"""No project brings these about. Their messages are compared with those of a simulated failure."""

INTRODUCTION = """\
# Findings

<!-- Written by `python tests/test_findings.py`, from src/evicard/base/rules/. -->

A finding says what does not hold, where, and how to fix it. It ends in the id of its rule, such as `[stale]`, and
`evicard rule stale` prints that rule's entry of this page. A finding that starts with `note:` fails nothing.

Each example shows only the finding that it is about. It starts in an empty folder, or in one of the
[sample projects](#sample-projects). `cat FILE` shows a file that the example needs.
"""


def page():
    parts = [INTRODUCTION.rstrip(), "| Group | Rules |\n|---|---|"]
    groups = {group: list(rules) for group, rules in groupby(evicard.rule(), lambda rule: rule.group)}
    samples = {session: name for name, session in sample_projects().items()}
    for group, rules in groups.items():
        parts[1] += f"\n| {group} | {', '.join(f'[{rule.id}](#{rule.id})' for rule in rules)} |"
        parts.append(f"## {group}")
        for rule in rules:
            parts += [f"### {rule.id}", wrapped(rule.summary), wrapped(rule.why)]
            if name := samples.get(rule.setup):
                parts.append(f"In the [sample {name} project](#the-sample-{name}-project):")
            parts.append(f"```console\n{rule.example}```")
            parts.append(wrapped(f"**Fix.** {rule.fix}") + f"\nSee [{rule.manual.partition('#')[0]}]({rule.manual}).")
    parts.append("## Sample projects")
    for session, name in samples.items():
        parts += [f"### The sample {name} project", f"```console\n{session}```"]
    return "\n\n".join(parts) + "\n"


def wrapped(text):
    return fill(text, 120, break_long_words=False, break_on_hyphens=False)


def shown(rule):
    return steps(rule.example)[-1][1]


def modules():
    paths = {path: path.relative_to(SOURCE).with_suffix("").parts for path in SOURCE.rglob("*.py")}
    return {".".join(parts).removesuffix(".__init__"): path.read_text("utf-8") for path, parts in paths.items()}


def test_every_id_in_the_source_has_an_entry_and_every_entry_is_raised():
    assert sorted(rule.id for rule in evicard.rule()) == sorted(rule_ids(modules()))


@pytest.mark.parametrize(
    "source",
    [
        "Finding('new', message)",
        "raise UsageError(message=message, rule='new')",
        "replace(finding, rule='new')",
        "from other import ID\nFinding(ID, message)",
        "from other import ID as RULE\nFinding(RULE, message)",
        "from other import report\nreport(path, 'new')",
        "def f(kind='new'):\n  Finding(kind, message)\nf()",
        "def f(old):\n  rule = old.rule if old else 'new'\n  Finding(rule, message)",
        "class A:\n  def __init__(self, kind):\n    Finding(kind, message)\nA('new')",
        "class E(UsageError):\n  def __init__(self):\n    super().__init__('new', '')",
        "T = {'new': g}\ndef f():\n  for rule, check in T.items():\n    Finding(rule, message)",
    ],
)
def test_an_id_is_found_however_it_reaches_a_finding(source):
    other = "ID = 'new'\n"
    if "report" in source:
        other += "def report(path, kind):\n  inner(kind)\ndef inner(name):\n  Finding(name, '')"
    assert rule_ids({"main": source, "other": other}) == {"new"}


@pytest.mark.parametrize(
    "source",
    [
        "Finding(f'{kind}-new', message)",
        "Finding(*parts)",
        "Finding(self.kind, message)",
        "make = partial(Finding, 'new')",
        "kind = UsageError if wrong else EvidenceError",
        "def f(kind):\n  Finding(kind, message)\nmap(f, kinds)",
        "def f():\n  for kind in kinds:\n    Finding(kind, message)",
    ],
)
def test_an_id_that_cannot_be_followed_fails_the_search(source):
    with pytest.raises(Untraceable):
        rule_ids({"main": source})


@needs_posix
@pytest.mark.parametrize("id", [rule.id for rule in evicard.rule() if rule.id not in NOT_PROVOKED])
def test_an_example_gives_the_message_that_it_shows(project, id):
    rule = evicard.rule(id)
    output = run_session(project, rule.setup + rule.example)
    assert (found := first_finding(output, id)), output
    assert timeless(found) == timeless(shown(rule)), REWRITE


def test_the_example_of_a_refusal_by_the_system_is_true(project, monkeypatch):
    def refuse(*_, **__):
        raise OSError(24, "Too many open files", "cards/qa.toml")

    monkeypatch.setattr(evicard, "check", refuse, raising=False)
    assert first_finding(project.run("check").output, "system") == shown(evicard.rule("system"))


@needs_posix
def test_the_example_of_a_dead_worker_is_true(project):
    script = "import os, sys, multiprocessing, evicard.cli, evicard.pipeline.batch as batch\n"
    script += "multiprocessing.set_start_method('fork')\n"
    script += "batch.BatchBuilder.build = lambda *_: os._exit(1)\n"
    script += "evicard.cli.application()(['build', '--jobs', '2', '--format', 'text'])"
    for name in "ab":
        project.card('[values]\nn = "{{ r.n }}"', {"n": 1}, name)
    done = subprocess.run([sys.executable, "-c", script], cwd=project.path, capture_output=True, text=True)
    assert first_finding(done.stderr, "worker") == shown(evicard.rule("worker"))


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == page(), REWRITE


def test_a_rule_is_printed_with_its_reason_example_and_fix(project):
    rule, printed = evicard.rule("stale"), " ".join(project.ok("rule", "stale").stdout.split())
    for part in (rule.summary, rule.why, rule.setup, rule.example, rule.fix):
        assert " ".join(part.split()) in printed


def test_with_no_id_all_are_listed(project):
    ids = [rule.id for rule in evicard.rule()]
    listing = project.ok("rule").stdout
    assert [id for id in ids if f"\n  {id} " not in listing] == []
    assert [rule["id"] for rule in json.loads(project.ok("rule", "--format", "json").stdout)["rules"]] == ids


@pytest.mark.parametrize("spelling", ["[pin-mismatch]", "PIN_MISMATCH"])
def test_an_id_is_taken_as_people_copy_it(spelling):
    assert evicard.rule(spelling).id == "pin-mismatch"


@pytest.mark.parametrize(("id", "fix"), [("stael", "did you mean 'stale'"), ("zzz", "lists them"), ("", "lists them")])
def test_an_unknown_id_gets_advice(project, id, fix):
    result = project.run("rule", id)
    assert result.code == 2
    assert fix in result.stderr


def test_a_run_with_findings_ends_by_pointing_to_their_rule(project):
    project.card('[values]\nn = "{{ r.n }}"', {"n": 1})
    assert project.run("check").stdout.endswith("1 finding\nFor an explanation, run `evicard rule stale`.\n")
    assert "evicard rule" not in project.run("check", "--format", "json").output
    assert "evicard rule" not in project.ok("build").output
    stopped = project.write("receipts/r.json", {"n": 2}).run("check")
    assert stopped.stderr.endswith("`evicard rule pin-mismatch`.\n")


def test_a_build_reads_no_rule(case_study):
    script = "import sys, evicard.cli; assert evicard.check().ok; print('evicard.base.rules' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=case_study.path, text=True).strip() == "False"


def rewrite_examples():
    for group in GROUPS:
        path = SOURCE / f"evicard/base/rules/{group}.toml"
        text = path.read_text("utf-8")
        for rule in (rule for rule in rules_in(group).values() if rule.id not in NOT_PROVOKED):
            with tempfile.TemporaryDirectory() as folder:
                output = run_session(Project(Path(folder, "project")), rule.setup + rule.example)
            if (found := first_finding(output, rule.id)) is None:
                print(f"The example of {rule.id} gives no such finding:\n{output}")
            elif timeless(found) != timeless(shown(rule)):
                before, heading, rest = text.partition(f"[{rule.id}]\nsummary")
                example = rule.example.removesuffix(shown(rule)) + found
                text = before + heading + rest.replace(rule.example, example, 1)
        path.write_text(text, "utf-8")
    rules_in.cache_clear()


if __name__ == "__main__":
    rewrite_examples()
    PAGE.write_text(page(), "utf-8")
