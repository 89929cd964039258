"""Real exports. Those in `exports/` are from matplotlib and Mermaid, with a white background set on Mermaid's."""

import subprocess
from pathlib import Path

import pytest
from linter.figures import figure, findings, rules
from tools import require_tool

from evicard.definitions.settings import Contract

EXPORTS = Path(__file__).with_name("exports")
LENIENT = Contract(material=9, text=9)
EXPECTED = {
    "matplotlib-bars": set(),
    "matplotlib-mathtext": set(),
    "matplotlib-pie": set(),
    "matplotlib-heat-map": {"contrast"},
    "matplotlib-crowded": {"overlap"},
    "matplotlib-cut": {"overflow"},
    "matplotlib-transparent": {"contrast"},
    "matplotlib-outlines": {"unverifiable"},
    "mermaid13-flowchart": set(),
    "mermaid13-pie": set(),
    "mermaid11-class": set(),
    "mermaid11-gantt": {"contrast", "size"},
    "mermaid11-html-labels": {"unverifiable"},
}
GRAPH = """digraph { label="Pipeline v2"; node [shape=box, style="rounded,filled", fillcolor=%s];
subgraph cluster_a { label="stage 1"; a [label="build 43/43\\nline (two)"]; b [shape=ellipse, label="test 12"] }
c [shape=record, style="", label="{x 1|y 2}"]; d [shape=circle, fillcolor="white:lightblue", URL="page.html"]
a -> b [label="12 ms"]; a -> c [label="fail 3"]; b -> d [label=" 0.98"]; c -> c [label="retry 2"] }"""

# Written in the manner of each editor.
FIGMA = """<g clip-path="url(#clip0)" fill="none"><g filter="url(#filter0_d)"><rect x="24" y="20" width="200"
height="90" rx="12" fill="%s"/></g><text fill="#111827" xml:space="preserve" style="white-space: pre"
font-family="Inter" font-size="24" font-weight="600" letter-spacing="0em"><tspan x="40" y="60">43/43&#10;</tspan><tspan
x="40" y="89">passed</tspan></text></g><defs><filter id="filter0_d" x="0" y="0" width="248" height="138"
filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB"><feFlood flood-opacity="0"
result="BackgroundImageFix"/><feColorMatrix in="SourceAlpha" type="matrix"
values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0" result="hardAlpha"/><feOffset dy="4"/>
<feGaussianBlur stdDeviation="12"/><feColorMatrix type="matrix" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0.25 0"/>
<feBlend mode="normal" in2="BackgroundImageFix" result="effect1_dropShadow"/><feBlend mode="normal" in="SourceGraphic"
in2="effect1_dropShadow" result="shape"/></filter><clipPath id="clip0"><rect width="600" height="200" fill="white"/>
</clipPath></defs><text x="226" y="60">99</text>"""
DRAWIO = """<style>@supports (color: light-dark(#000, #fff)) { svg { --bg: light-dark(#fff, var(--d, #121212)); } }
</style><g data-cell-id="2" transform="translate(0.5,0.5)"><rect x="9" y="9" width="120" height="60" fill="#ffffff"
stroke="#000000" pointer-events="all" style="fill: var(--bg, #ffffff); stroke: light-dark(rgb(0, 0, 0), #fff);"/><g
font-family="&quot;Helvetica&quot;" text-anchor="middle" font-size="12px" style="fill: light-dark(#000, %s);"><text
x="69" y="44">43/43</text></g></g><switch><g requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"/><a
href="help.html"><text font-size="3">Viewer does not support full SVG 1.1</text></a></switch>"""


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_gets_the_findings_that_are_true_of_it(name):
    assert rules((EXPORTS / f"{name}.svg").read_bytes(), LENIENT) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "advice"), [("matplotlib-outlines", "svg.fonttype"), ("mermaid11-html-labels", "htmlLabels")]
)
def test_text_that_cannot_be_read_comes_with_the_exporters_setting(name, advice):
    assert advice in findings((EXPORTS / f"{name}.svg").read_bytes(), LENIENT)[0].fix


def test_one_label_drawn_as_shapes_is_found_beside_real_text():
    """matplotlib writes a label that has a path effect as paths, whatever `svg.fonttype` is."""
    labels = '<g id="text_1"><text y="50">43</text></g><g id="%s"><path d="M99 99h9v9z"/></g>'
    assert rules(labels % "patch_2") == set()
    assert rules(labels % "text_2") == {"unverifiable"}


def test_on_a_heat_map_only_the_label_of_the_dark_cell_fails():
    [finding] = findings((EXPORTS / "matplotlib-heat-map.svg").read_bytes(), LENIENT)
    assert finding.message.startswith("'99'")


def test_a_fresh_graphviz_export_passes_until_it_is_shrunk_or_darkened():
    def drawn(colour: str) -> bytes:
        return subprocess.check_output([require_tool("dot"), "-Tsvg"], input=(GRAPH % colour).encode())

    assert findings(drawn("lightblue"), Contract()) == []
    assert rules(drawn("lightblue"), Contract(width=120)) == {"size"}
    assert rules(drawn("navy"), Contract()) == {"contrast"}


def test_a_shadowed_panel_is_seen_through_its_filter():
    assert findings(FIGMA % "#F3F4F6", LENIENT) == []
    assert rules(FIGMA % "#374151", LENIENT) == {"contrast"}


def test_adaptive_colours_are_judged_in_both_schemes():
    root = 'width="600px" height="200px" style="background: transparent; color-scheme: light dark;"'
    assert findings(figure(DRAWIO % "#fff", root, ""), LENIENT) == []
    [finding] = findings(figure(DRAWIO % "#000", root, ""), LENIENT)
    assert finding.message.endswith("in the dark scheme")
