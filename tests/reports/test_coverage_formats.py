"""JaCoCo, Clover, Istanbul and Go profiles, from the tools' own output."""

import json
import textwrap

import pytest
from reports.reading import REPOSITORY, captured, read, receipt

from evicard.base.findings import EvidenceError
from evicard.reports.coverage import read_coverage

FIXTURES = REPOSITORY / "tests/fixtures/scans-and-coverage"


def text(name):
    return (FIXTURES / name).read_text("utf-8")


def figures(name, content=None):
    result = read(read_coverage, receipt(name, text(name) if content is None else content))
    branches = result["branches"]
    return f"{result['covered']}/{result['total']} {result['unit']}, {branches['covered']}/{branches['total']}"


def edited(name, old, new):
    """With the last `old` replaced."""
    before, found, after = text(name).rpartition(old)
    assert found
    return before + new + after


COUNTS = {
    **{f"nyc/{name}": "11/13 lines, 3/6" for name in ("clover.xml", "coverage-final.json", "coverage-summary.json")},
    **{f"c8/{name}": "16/21 lines, 4/7" for name in ("clover.xml", "coverage-final.json", "coverage-summary.json")},
    "nyc/console.txt": "11/13 lines, 3/6",
    "go.out": "6/8 statements, None/None",
    "jacoco.xml": "4/7 lines, 1/2",
    "jacoco-groups.xml": "8/14 lines, 2/4",
    "jacoco-no-source.xml": "5/8 lines, 1/2",
}


@pytest.mark.parametrize("name", COUNTS)
def test_the_counts_are_the_tools_own(name):
    assert figures(name) == COUNTS[name]
    assert figures(name, "\ufeff" + text(name).replace("\n", "\r\n")) == COUNTS[name]
    assert figures("log", text(name)) == COUNTS[name]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("jacoco-groups.xml", {"web/shop/Cart.java": 3, "app/shop/Cart.java": 3}),
        ("go.out", {"example.com/shop/tax/tax.go": 0, "example.com/shop/cart/cart.go": 2}),
        ("nyc/clover.xml", {"/project/src/cart.js": 2, "/project/src/util/money.js": 0}),
        ("nyc/coverage-final.json", {"/project/src/cart.js": 2, "/project/src/util/money.js": 0}),
    ],
)
def test_each_file_has_what_it_missed(name, files):
    assert {file["name"]: file["missed"] for file in read(read_coverage, receipt(name, text(name)))["files"]} == files


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("jacoco.xml", 'LINE" missed="3" covered="4"', 'LINE" missed="0" covered="7"', "7 of 7 lines .* 4 of 7"),
        ("jacoco.xml", 'mi="4" ci="0"', 'mi="0" ci="4"', "4 of 7 lines .* 5 of 7"),
        ("nyc/clover.xml", 'statements="13" coveredstatements="11"', 'statements="13" coveredstatements="13"', "13 of"),
        ("nyc/clover.xml", 'count="0"', 'count="1"', "cart.js' is 9 of 11 lines .* 10 of 11"),
        ("nyc/clover.xml", '<line num="15" count="0" type="stmt"/>', "", "9 of 11 lines .* 9 of 10"),
        ("nyc/coverage-summary.json", '"total":13,"covered":11', '"total":13,"covered":13', "13 of 13 .* 11 of 13"),
        ("nyc/coverage-final.json", '"s":{"0":1,', '"s":{', "without saying whether it ran"),
        ("go.out", ",9.3 2 0\n", ",9", "cut short"),
        ("go.out", ",9.3 2 0\n", ",9.3 3 0\n", "another number of statements"),
    ],
)
def test_a_report_that_contradicts_itself_is_refused(name, old, new, message):
    with pytest.raises(EvidenceError, match=message):
        figures(name, edited(name, old, new))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("jacoco.xml", 'BRANCH" missed="1" covered="1"', 'BRANCH" missed="0" covered="2"'),
        ("nyc/clover.xml", 'conditionals="6" coveredconditionals="3"', 'conditionals="6" coveredconditionals="6"'),
        ("nyc/coverage-summary.json", '"total":6,"covered":3', '"total":6,"covered":6'),
        ("nyc/coverage-summary.json", '"total":6,"covered":3', '"total":6,"covered":3.5'),
    ],
)
def test_branches_that_do_not_add_up_are_gap(name, old, new):
    assert figures(name, edited(name, old, new)) == COUNTS[name].partition(",")[0] + ", None/None"


def test_a_jacoco_total_that_counts_a_shared_line_twice_gives_way_to_the_lines():
    by_class = edited("jacoco.xml", 'LINE" missed="3" covered="4"', 'LINE" missed="3" covered="5"')
    assert figures("jacoco.xml", by_class) == COUNTS["jacoco.xml"]


def test_classes_without_line_numbers_are_not_0_of_0():
    with pytest.raises(EvidenceError, match="counts no lines"):
        figures("jacoco-no-debug.xml")


def clover(version, metrics):
    metrics = '<metrics statements="{1}" coveredstatements="{0}"/>'.format(*metrics)
    lines = '<line num="1" type="method" count="1"/><line num="2" type="stmt" count="1"/>'
    lines += '<line num="3" type="stmt" count="0"/>'
    project = f'{metrics}<file name="A"><class name="A"/>{lines}{metrics}</file>'
    return f"<coverage {version}><project>{project}</project><testproject>{project}</testproject></coverage>"


def test_clover_itself_counts_statements_and_phpunit_lines():
    assert figures("c.xml", clover('clover="4.3.1"', (3, 5))).startswith("3/5 statements")
    assert figures("c.xml", clover("", (2, 3))).startswith("2/3 lines")  # A method on one line.
    for version, metrics in (('clover="4.3.1"', (5, 5)), ("", (3, 5))):
        with pytest.raises(EvidenceError, match="but it lists 1 of 2"):
            figures("c.xml", clover(version, metrics))


def test_joined_go_profiles_count_each_block_once():
    assert figures("go.out", text("go.out") * 2) == COUNTS["go.out"]
    assert figures("go.out", "mode: set\n").startswith("0/0 statements")


def test_two_istanbul_summaries_must_agree():
    log = text("nyc/console.txt")
    assert figures("log", log * 2) == COUNTS["nyc/console.txt"]
    with pytest.raises(EvidenceError, match="disagree"):
        figures("log", log + log.replace("11/13", "12/13"))


def test_a_count_may_be_written_with_a_decimal_point():
    name = "nyc/coverage-summary.json"
    assert figures(name, edited(name, '"covered":11', '"covered":11.0')) == COUNTS[name]
    with pytest.raises(EvidenceError, match="not a whole number"):
        figures(name, edited(name, '"covered":11', '"covered":10.5'))


def test_istanbuls_records_may_be_wrapped():
    wrapped = {name: {"data": record} for name, record in json.loads(text("nyc/coverage-final.json")).items()}
    assert figures("final.json", wrapped) == COUNTS["nyc/coverage-final.json"]


def test_a_folder_of_several_formats_counts_once():
    names = [name for name in COUNTS if name.startswith("nyc/")]
    assert read(read_coverage, *captured(*(receipt(name, text(name)) for name in names)))["total"] == 13


@pytest.mark.parametrize("indent", ["  ", "\t"])
@pytest.mark.parametrize(
    "table",
    [
        "Name Stmts Miss Cover\n-----\na.py 4 1 75%\n-----\nTOTAL 4 1 75%\n",
        "| Name | Stmts | Miss | Cover |\n|---|--:|\n| a.py | 4 | 1 | 75% |\n| **TOTAL** | **4** | **1** | **75%** |\n",
    ],
)
def test_a_coveragepy_table_may_be_indented(table, indent):
    result = read(read_coverage, receipt("log", textwrap.indent(table, indent)))
    assert (result["covered"], [file["name"] for file in result["files"]]) == (3, ["a.py"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("table.txt", text("nyc/table.txt")),
        ("a.xml", "<report><group><package/></group></report>"),
        ("a.txt", "mode: set\nlevel: 3\n"),
        ("a.json", {"total": {"lines": 3, "statements": 4}}),
        ("a.json", {"run": {"data": [1]}}),
    ],
)
def test_what_only_resembles_a_report_is_unrecognised(name, content):
    with pytest.raises(EvidenceError, match="not a coverage report"):
        figures(name, content)


@pytest.mark.parametrize("name", COUNTS)
def test_a_draft_says_what_is_counted(project, name):
    stem = name.rpartition("/")[2].partition(".")[0]
    project.write(f"receipts/{name}", text(name)).ok("new", f"receipts/{name}", "--build")
    counts, unit = COUNTS[name].partition(",")[0].split()
    (card,) = (path.stem for path in project.path.glob("cards/*.toml") if stem in path.stem)
    shown = " ".join(project.texts(card))
    assert f"{unit.capitalize()} covered" in shown
    assert f"{counts.replace('/', ' of ')} {unit}" in shown
    assert unit == "lines" or "lines" not in shown.lower()


@pytest.mark.parametrize(
    ("folder", "label"),
    [
        ("shop/cart", "shop/cart/cart.go"),
        ("github.com/acme/shop/cart", "cart/cart.go"),
        ("/home/jiwoo/shop/cart", "cart/cart.go"),
        ("/home/jiwoo", "cart.go"),
        ("C:\\Users\\jiwoo", "cart.go"),
    ],
)
def test_a_draft_names_files_without_a_host_or_a_user(project, folder, label):
    project.write("receipts/go.out", text("go.out").replace("example.com/shop/cart", folder))
    project.ok("new", "receipts/go.out", "--build")
    assert label in project.texts("go")
