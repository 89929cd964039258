"""From a run of .NET's, Java's, JavaScript's or Ruby's test tools to a checked card."""

import os
import re
import sys

import pytest
from support import REPOSITORY

FOLDER = REPOSITORY / "tests/fixtures/test-reports"
COPY = [sys.executable, "-c", "import shutil, sys; shutil.copy('source', sys.argv[1])"]


@pytest.mark.parametrize(
    ("name", "encoding", "passed"),
    [
        ("trx/passing.trx", "utf-8-sig", "3/4"),
        ("trx/passing.trx", "utf-16", "3/4"),
        ("nunit/v2-failing.xml", "utf-8", "1/4"),
        ("xunit/v1.xml", "utf-8", "1/3"),
        ("testng/setup.xml", "utf-8", "0/2"),
        ("mocha/hooks.json", "utf-16", "1/3"),
        ("mochawesome/passing.json", "utf-8", "3/5"),
        ("playwright/projects.json", "utf-8", "3/4"),
        ("rspec/suite-hook.json", "utf-8", "1/2"),
    ],
)
def test_an_attached_report_becomes_a_card(project, name, encoding, passed):
    file = name.partition("/")[2]
    project.write("source", (FOLDER / name).read_text("utf-8-sig").encode(encoding))
    project.ok("capture", "run", "--attach", file, "--", *COPY, file)
    project.ok("new", "receipts/run.json")
    project.ok("build")
    assert passed in project.values("run").values()
    project.ok("check")


@pytest.mark.parametrize("host", ["laptop", "MINA-PC"])
@pytest.mark.parametrize("name", ["trx/passing.trx", "nunit/v2-passing.xml", "nunit/v3.xml", "xunit/v3.xml"])
def test_the_user_and_the_host_go_from_a_report_and_from_its_name(project, monkeypatch, name, host):
    monkeypatch.setattr("platform.node", lambda: host)
    monkeypatch.setattr("getpass.getuser", lambda: "jiho")
    text = (FOLDER / name).read_text("utf-8-sig").replace("host", host)
    for after in '"@_':
        text = text.replace(f"user{after}", f"jiho{after}")
    project.write("source", text.encode("utf-16"))
    project.ok("capture", "run", "--attach", "*.trx", "--", *COPY, f"jiho_{host}_2027-01-04_16_00_00.trx")
    kept = project.snapshot("receipts")
    everything = " ".join([*kept, *(content.replace(b"\0", b"").decode(errors="replace") for content in kept.values())])
    assert "jiho" not in everything
    assert host not in everything
    project.ok("new", "receipts/run.json")
    assert "PASS" in project.ok("show", "receipts/run.json", "tests(r).verdict").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rerun_passes_over_the_clock_and_the_dated_name_of_a_trx_file(project, monkeypatch, encoding):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    text = (FOLDER / "trx/passing.trx").read_text("utf-8-sig")
    script = "import shutil, time; shutil.copy('source', f'run_{time.time_ns()}.trx')"
    project.write("source", text.encode(encoding))
    project.ok("capture", "run", "--input", "source", "--attach", "*.trx", "--", "python", "-c", script)
    project.ok("new", "receipts/run.json")
    project.ok("build")
    project.write("source", text.replace("16:00:0", "17:30:0").replace(".012", ".345").encode(encoding))
    project.ok("check", "--rerun")
    project.write("source", text.replace("NotExecuted", "Failed").encode(encoding))
    assert "'PASS' -> 'FAIL'" in project.run("check", "--rerun").output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rerun_stops_the_clock_of_a_report_with_a_bom(project, monkeypatch, encoding):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    text = (FOLDER / "rspec/passing.json").read_text("utf-8")
    project.write("source", text.encode(encoding))
    project.ok("capture", "run", "--input", "source", "--attach", "r.json", "--", "python", *COPY[1:], "r.json")
    values = '[values]\nn = "{{ tests(r).passed }} in {{ r.summary.duration }} and {{ r.examples[0].run_time }}"'
    project.write("cards/c.toml", f'title = "Title"\n{values}\n[receipts]\nr = "receipts/run/r.json"\n')
    project.ok("build")
    project.write("source", re.sub(r'(duration|run_time)":[^,]+', r'\1":7.5', text).encode(encoding))
    project.ok("check", "--rerun")
