"""Results that other projects published, each drawn from a short definition and compared with its owner's figures.

The files are not part of this repository. They are read from `../shared/results`, and these tests skip without it.
"""

import json
import re
import shutil
from decimal import Decimal

import pytest
import yaml
from drawing import VARIANTS
from scipy import stats
from support import REPOSITORY, SVG

RESULTS = REPOSITORY.parent / "shared/results"
DEFINITIONS = REPOSITORY / "tests/fixtures/published-results"

pytestmark = pytest.mark.skipif(not RESULTS.is_dir(), reason="needs ../shared/results")


def build(project, name, folder):
    """The card's description, once all four variants passed the lint and were drawn again from their evidence."""
    shutil.copytree(RESULTS / folder, project.path / "receipts" / folder)
    project.write("evicard.toml", 'variants = ["dark", "narrow"]')
    project.write("cards/c.toml", (DEFINITIONS / f"{name}.toml").read_bytes()).ok("pin")
    project.ok("build")
    for variant in VARIANTS:
        assert "drawn again" in project.ok("verify", f"cards/c{variant}.svg").stdout
    return project.svg().findtext(SVG + "desc")


def ripgrep_summary():
    """The mean, the deviation and whether it is starred as the fastest, by benchmark and tool."""
    summary = {}
    for section in (RESULTS / "ripgrep/summary.txt").read_text("utf-8").strip().split("\n\n"):
        for tool, star, mean, deviation in re.findall(r"^(.+?)(\*?) +(\S+) \+/- (\S+)", section, re.MULTILINE):
            summary[section.split()[0], tool] = (mean, deviation, bool(star))
    return summary


def test_ripgreps_table_agrees_with_its_summary(project):
    drawn = {}
    for name, row in re.findall(r"Benchmark: (\w+), (.+?)\. ", build(project, "ripgrep", "ripgrep")):
        for tool, mean, deviation, best in re.findall(r"(\w[\w ]*): (\S+) ± ([\d.]+)(, best)?", row):
            # Where the summary has 0.000, the card has a digit more.
            drawn[f"linux_{name}", tool] = (mean, f"{Decimal(deviation):.3f}", bool(best))
    assert len(drawn) == 20
    assert drawn.items() <= ripgrep_summary().items()


def test_the_pythia_table_has_each_accuracy_with_its_standard_error(project):
    described = build(project, "pythia", "pythia")
    rows = re.findall(r"Task: (\w+), (.+?)\. ", described)
    cells = [(task, *cell) for task, row in rows for cell in re.findall(r"(\S+): (\S+ ± [\d.]+)", row)]
    assert len(cells) == 32
    for task, size, shown in cells:
        result = json.loads((RESULTS / f"pythia/{size}_step143000.json").read_bytes())["results"][task]
        assert shown == f"{result['acc']:.3f} ± {result['acc_stderr']:.3f}"
    assert "SE (standard error)" in described


def test_aiders_runs_stand_at_their_cost_with_wilsons_interval(project):
    described = build(project, "aider", "aider")
    runs = yaml.safe_load((RESULTS / "aider/polyglot_leaderboard.yml").read_bytes())
    for run in sorted((run for run in runs if run.get("total_cost")), key=lambda run: -run["pass_rate_2"])[:15]:
        point = re.search(rf"\. {re.escape(run['model'])}: (\S+)% \[(\S+), (\S+)\] at (\S+)\. ", described)
        rate, low, high, cost = map(float, point.groups())
        exact = stats.binomtest(run["pass_num_2"], run["test_cases"]).proportion_ci(method="wilson")
        assert rate == pytest.approx(100 * run["pass_num_2"] / run["test_cases"], abs=0.05)
        assert cost == pytest.approx(run["total_cost"], abs=0.005)
        assert 0 <= 100 * exact.low - low < 0.1
        assert 0 <= high - 100 * exact.high < 0.1


def test_uv_is_faster_than_pip_by_hyperfines_ratio_with_an_interval(project):
    described = build(project, "uv", "own")
    assert described.startswith("uv is 34.4× [25.3, 46.8] as fast as pip. Mean time, less is better. PASS.")
    assert "uv: 142 ± 29 ms, best. pip: 4.87 ± 1.32 s." in described
