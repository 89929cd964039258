"""`verify` draws a card again from its evidence file, and `check` accepts only what a fresh build makes."""

import json
import re
import shutil

import pytest
from drawing import VARIANTS, draw
from forgery import CARD, EDITS, EVIDENCE, forge_evidence, redrawn, with_tree
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree
from resvg_py import svg_to_bytes
from support import REPOSITORY, Project

import evicard
from evicard.render import revision


def download(project, folder, card="pilot"):
    """What a reader has: a card and its evidence file."""
    reader = Project(folder / "download")
    for name in (f"cards/{card}.svg", f"cards/{card}.evidence.json"):
        reader.write(name, project.read(name))
    return reader


@pytest.fixture
def reader(case_study, tmp_path):
    return download(case_study, tmp_path)


def notes(result):
    return " ".join(f"{note['rule']}: {note['message']} {note['fix']}" for note in json.loads(result.stdout)["notes"])


def test_a_card_is_verified_whole_with_no_project(reader):
    report = evicard.verify(CARD, reader.path)
    assert (report.ok, report.partial) == (True, False)
    assert "matches its evidence file, drawn again; its receipts were not checked" in reader.ok("verify", CARD).stdout


def test_a_card_that_was_only_saved_again_still_passes(case_study):
    with_tree(lambda root, text: None)(case_study)
    case_study.write(CARD, "\ufeff" + case_study.read(CARD).replace("\n", "\r\n"))
    case_study.ok("lint", CARD)
    assert "partial" not in case_study.ok("verify", CARD).stdout


@pytest.mark.parametrize("edit", EDITS)
def test_verify_and_check_refuse_an_edited_card(case_study, edit):
    edit(case_study)
    assert case_study.run("verify", CARD).code == 1
    assert case_study.run("check").code == 1


def test_the_finding_names_the_value_that_was_changed(case_study):
    redrawn(">43/43<", ">48/48<")(case_study)
    assert "is '48/48' on the card, but its evidence file says '43/43'" in case_study.run("verify", CARD).stdout
    assert "is '48/48' on the card, but its receipts give '43/43'" in case_study.run("check").stdout


COMPARISON = """title = "Compare"
verdict = "{{ r.ok }}"
[[block]]
type = "bars"
items = [{ label = "Ours", value = "{{ round(r.ours, 1) }}" }, { label = "Theirs", value = "{{ r.theirs }}" }]
[[block]]
type = "tiles"
items = [{ label = "Latency", value = "{{ r.ms }}", unit = "ms", note = "cold cache only" }]
[[block]]
type = "line"
items = [{ label = "Loss", x = "{{ r.steps }}", y = "{{ map(r.loss, round(it, 1)) }}" }]
"""
RESULTS = {
    "ok": False,
    "ours": 40.0123456789,
    "theirs": 80,
    "ms": 12,
    "steps": [1, 2, 3],
    "loss": [0.9123456789, 0.5987654321, 0.1555666777],
}


@pytest.fixture(scope="module")
def built_comparison(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("comparison")).card(COMPARISON, RESULTS)
    project.ok("build")
    return project.path


@pytest.fixture
def comparison(built_comparison, tmp_path):
    return Project.copy_of(built_comparison, tmp_path / "comparison")


@pytest.mark.parametrize(
    ("pattern", "new", "said"),
    [
        (r'width="328\.\d"', 'width="100"', "a <rect> has width='100' where it should have width='328."),
        (r'stroke="#b91c24"', 'stroke="#0a7340"', "has stroke='#0a7340' where it should have stroke='#b91c24'"),
        (r".*\n.*>ms</text>\n", "", "where it should say 'ms'"),
        (r".*\n.*>cold cache only</text>\n", "", "the text 'cold cache only'"),
        (r"Ours: 40.0\. Theirs: 80", "Ours: 80. Theirs: 40.0", "<desc> says"),
        (r'points="[\d.]+,', 'points="1,', "a <polyline> has points="),
        (r"translate\(32 \d+\)", "translate(32 400)", "transform='translate(32 400)'"),
        (r'data-revision="\d+"', 'data-revision="0"', "data-revision='0'"),
        (r'data-revision="\d+"', 'data-revision="1"', "data-revision='1'"),
    ],
)
def test_a_change_that_no_value_shows_is_refused_and_named(comparison, pattern, new, said):
    edited, count = re.subn(pattern, new, comparison.read("cards/c.svg"), count=1)
    assert count == 1
    comparison.write("cards/c.svg", edited)
    for command in (["verify", "cards/c.svg"], ["check"]):
        result = comparison.run(*command)
        assert (result.code, said in result.stdout) == (1, True), result.output


def seen(card):
    """What a reader gets of a card: its pixels, and its text. None if it is no picture at all."""
    try:
        return svg_to_bytes(svg_string=card.decode(), skip_system_fonts=True), "".join(
            etree.fromstring(card).itertext()
        ).split()
    except (ValueError, etree.XMLSyntaxError):
        return None


@st.composite
def edited(draw, card):
    """`card` after a few changes of bytes, of numbers, or of whole lines."""
    for _ in range(draw(st.integers(1, 3))):
        lines = card.split(b"\n")
        # Most of a card's bytes are glyphs, so the place is chosen by line and then by token.
        at = draw(st.integers(0, lines.index(b"<defs>") + 3 if b"<defs>" in lines else len(lines) - 1))
        other = draw(st.integers(0, len(lines) - 1))
        match draw(st.sampled_from(["byte", "number", "number", "delete", "copy", "swap", "attribute", "element"])):
            case "byte":
                place = draw(st.integers(0, len(lines[at])))
                lines[at] = lines[at][:place] + draw(st.binary(max_size=1)) + lines[at][place + 1 :]
            case "number" if numbers := list(re.finditer(rb"\d+", lines[at])):
                found = draw(st.sampled_from(numbers))
                lines[at] = b"%b%d%b" % (
                    lines[at][: found.start()],
                    draw(st.integers(0, 700)),
                    lines[at][found.end() :],
                )
            case "delete":
                del lines[at]
            case "copy":
                lines.insert(at, lines[other])
            case "swap":
                lines[at], lines[other] = lines[other], lines[at]
            case "attribute":
                added = draw(st.sampled_from([b' opacity="0.2"', b' display="none"', b' style="fill:red"']))
                lines[at] = re.sub(rb"^<\w+", rb"\g<0>" + added, lines[at])
            case "element":
                lines.insert(at, draw(st.sampled_from([b'<circle r="40"/>', b"<style>*{fill:red}</style>", b"PASS"])))
        card = b"\n".join(lines)
    return card


@settings(max_examples=150)
@given(data=st.data())
def test_no_change_to_the_picture_or_the_text_passes(built_comparison, tmp_path_factory, data):
    project = Project.copy_of(built_comparison, tmp_path_factory.getbasetemp() / "edited")
    original = (built_comparison / "cards/c.svg").read_bytes()
    card = data.draw(edited(original))
    assume(card != original)
    project.write("cards/c.svg", card)
    assert not evicard.check(project.path).ok
    try:
        report = evicard.verify("cards/c.svg", project.path)
    except evicard.UsageError:
        return
    if report.ok:
        assert not report.partial
        assert seen(card) == seen(original)


def test_the_evidence_file_holds_no_digits_that_the_card_hides(comparison):
    evidence = comparison.read("cards/c.evidence.json")
    assert re.findall(r"\d\.\d{5,}", evidence) == []
    bars, _, line = json.loads(evidence)["predicate"]["drawing"]["content"]["blocks"]
    assert [item["bar"]["end"] for item in bars["items"]] == [0.5002, 1]
    assert line["items"][0]["series"]["y"] == "0.9 0.6 0.2"


def test_a_reader_draws_with_the_authors_theme_and_contract(project, tmp_path):
    settings = '[contract]\nwidth = 600\nmaterial = 20\n[theme]\naccent = "#aa00aa"\n[theme.dark]\naccent = "#ffaaff"\n'
    draw(project, {"type": "bars", "items": [{"value": 1}]}, settings='variants = ["dark", "narrow"]\n' + settings)
    reader = Project.copy_of(project.path / "cards", tmp_path / "download")
    for variant in VARIANTS:
        assert "drawn again" in reader.ok("verify", f"c{variant}.svg").stdout
    reader.write("c.svg", reader.read("c.dark.svg"))
    assert reader.run("verify", "c.svg").code == 1


def test_verify_refuses_an_expression_that_is_not_the_definitions(reader, case_study):
    forge_evidence(reader, '"expression": "{{ qa.score }}"', '"expression": "{{ qa.other }}"')
    reader.ok("verify", CARD)
    assert "qa.other" in reader.run("verify", CARD, "--receipts", case_study.path).stdout


def test_verify_names_line_endings_as_the_cause_of_another_digest(reader):
    reader.write(EVIDENCE, reader.read(EVIDENCE).replace("\n", "\r\n"))
    result = reader.run("verify", CARD)
    assert (result.code, "line endings" in result.stdout) == (1, True)


def test_verify_refuses_an_edited_or_missing_evidence_file(reader):
    reader.edit(EVIDENCE, "{{ qa.score }}", "{{ qa.other }}")
    assert reader.run("verify", CARD, "--format", "json").rules == {"digest"}
    (reader.path / EVIDENCE).unlink()
    assert reader.run("verify", CARD).code == 3


@pytest.mark.parametrize("card", ["pilot", "lineage", "scope"])
@pytest.mark.parametrize("folder", [".", "receipts"])
def test_verify_recomputes_every_value_from_the_receipts(case_study, card, folder):
    assert "yield its values" in case_study.ok("verify", f"cards/{card}.svg", "--receipts", folder).stdout


def test_verify_refuses_other_receipts(reader, case_study):
    case_study.edit("receipts/qa.json", "0.98", "0.18")
    assert reader.run("verify", CARD, "--receipts", case_study.path).code == 3


def test_a_card_forged_together_with_its_evidence_falls_to_the_receipts(reader, case_study):
    redrawn("0.98", "0.99")(reader)
    forge_evidence(reader, "0.98", "0.99")
    result = reader.run("verify", CARD, "--receipts", case_study.path)
    assert result.code == 1
    assert "'0.99' -> '0.98'" in result.stdout


@pytest.mark.parametrize(
    ("old", "new"), [('"end": 0.5002', '"end": 0.9'), ('"label": "Latency",\n   ', '"label": "Speed",\n   ')]
)
def test_an_evidence_file_with_another_drawing_falls_to_the_receipts(comparison, old, new):
    comparison.ok("verify", "cards/c.evidence.json", "--receipts", ".")
    head, _, drawing = comparison.read("cards/c.evidence.json").partition('"drawing"')
    assert old in drawing
    comparison.write("cards/c.evidence.json", f'{head}"drawing"{drawing.replace(old, new)}')
    result = comparison.run("verify", "cards/c.evidence.json", "--receipts", ".")
    assert (result.code, "draws proportions" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"type": "tiles",\n      "items"', '"type": "../x",\n      "items"'),
        ('"value": ', '"value": 9999'),
        ('"width": 720.0', '"width": 1e9'),
        ('"theme": {}', '"theme": {"text": "\\"/><script/>"}'),
        ('"header": {', '"header": [], "other": {'),
    ],
)
def test_an_evidence_file_that_describes_no_card_is_a_finding(reader, old, new):
    forge_evidence(reader, old, new)
    assert reader.run("verify", CARD, "--format", "json").rules == {"evidence"}


def test_an_evidence_file_alone_is_verified_by_its_receipts(project):
    project.card('[values]\nscore = "{{ r.score }}"', {"score": 0.98}).ok("build")
    evidence = "cards/c.evidence.json"
    assert "yield its values" in project.ok("verify", evidence, "--receipts", ".").stdout
    assert "partial: the values were not checked" in notes(project.ok("verify", evidence, "--format", "json"))
    project.edit(evidence, '"0.98"', '"0.99"')
    assert project.run("verify", evidence, "--receipts", ".").code == 1


@pytest.mark.parametrize("number", [0, 1, -1, revision.REVISION + 1, 999])
def test_a_revision_that_was_never_released_is_refused(reader, number):
    forge_evidence(reader, f'"revision": {revision.REVISION}', f'"revision": {number}')
    for file in (CARD, EVIDENCE):
        result = reader.run("verify", file, "--format", "json")
        assert (result.code, result.rules) == (1, {"revision"})


def test_a_card_cannot_escape_the_redrawing_by_calling_its_evidence_old(reader):
    forge_evidence(reader, "urn:evicard:evidence:v2", "urn:evicard:evidence:v1")
    assert reader.run("verify", CARD, "--format", "json").rules == {"revision"}


def test_check_asks_for_an_upgrade_where_a_later_release_built_the_project(case_study):
    forge_evidence(case_study, f'"revision": {revision.REVISION}', '"revision": 999')
    assert "upgrade evicard" in case_study.run("check").stdout


SHARES = (
    '[[block]]\ntype = "shares"\nitems = [{ label = "A", value = "{{ %s }}" }, { label = "B", value = "{{ r.b }}" }]'
)


def with_template(project, first):
    project.write("templates/shares.svg.jinja", '{% include "parts/shares.jinja" %}')
    project.write("templates/parts/shares.jinja", (REPOSITORY / "templates/shares.svg.jinja").read_bytes())
    project.write("templates/unused.svg.jinja", "")
    project.card(SHARES % first, {"a": 1.26, "b": 3}).ok("build")
    return project


def stretch_first_share(project):
    edited, count = re.subn(r'width="19\d(\.\d)?"', 'width="400"', project.read("cards/c.svg"), count=1)
    assert count == 1
    project.write("cards/c.svg", edited)


def test_a_card_from_a_template_is_partial_without_it_and_whole_with_it(project, tmp_path):
    reader = download(with_template(project, "r.a"), tmp_path, "c")
    said = notes(reader.ok("verify", "cards/c.svg", "--format", "json"))
    assert all(words in said for words in ("templates/parts/shares.jinja", "Not checked: its bars", "--templates DIR"))
    assert "unused" not in said
    shutil.copytree(project.path / "templates", reader.path / "theirs")
    reader.write("theirs/parts/shares.jinja", reader.read("theirs/parts/shares.jinja").replace("\n", "\r\n"))
    assert "drawn again" in reader.ok("verify", "cards/c.svg", "--templates", "theirs").stdout
    stretch_first_share(reader)
    assert reader.run("verify", "cards/c.svg", "--templates", "theirs").code == 1


def test_the_last_line_of_a_partial_result_says_that_the_values_were_computed_again(project, tmp_path):
    reader = download(with_template(project, "r.a"), tmp_path, "c")
    last = reader.ok("verify", "cards/c.svg", "--receipts", project.path / "receipts").stdout.splitlines()[-1]
    assert last.startswith("partial")
    assert last.endswith("its receipts yield its values")
    assert reader.ok("verify", "cards/c.svg").stdout.endswith("its receipts were not checked\n")


def test_another_template_of_the_same_name_is_not_drawn_with(project):
    with_template(project, "r.a")
    assert "drawn again" in project.ok("verify", "cards/c.svg").stdout
    project.edit("templates/shares.svg.jinja", "{% include", '<circle r="1"/>{% include')
    assert project.ok("verify", "cards/c.svg").stdout.splitlines()[-1].startswith("partial")


def test_a_template_that_gets_rounded_numbers_needs_the_receipts(project):
    with_template(project, "round(r.a)")
    assert "1.26" not in project.read("cards/c.evidence.json")
    assert "pass --receipts DIR" in notes(project.ok("verify", "cards/c.svg", "--format", "json"))
    assert "drawn again" in project.ok("verify", "cards/c.svg", "--receipts", ".").stdout
    stretch_first_share(project)
    assert project.run("verify", "cards/c.svg", "--receipts", ".").code == 1


def test_a_variant_finds_its_evidence_file_and_its_own_width(case_study):
    case_study.edit("evicard.toml", "\n", '\nvariants = ["dark", "narrow"]\n').ok("build")
    shutil.rmtree(case_study.path / "receipts")
    case_study.ok("verify", "cards/pilot.narrow.dark.svg")
    case_study.ok("lint", *case_study.path.glob("cards/*.svg"))


@pytest.mark.parametrize("pointer", ["/theirs", "/m", "/ms/deeper"])
def test_a_source_that_a_value_was_not_read_from_is_not_confirmed(comparison, pointer):
    command = ("verify", "cards/c.evidence.json", "--receipts", ".", "--format", "json")
    assert notes(comparison.ok(*command)) == ""
    comparison.edit("cards/c.evidence.json", '"pointer": "/ms"', f'"pointer": "{pointer}"')
    assert f"{pointer}', but is read from 'receipts/r.json /ms'" in notes(comparison.ok(*command))


def test_a_pointer_that_the_authors_privacy_settings_cut_is_confirmed(project):
    project.card('[[block]]\ntype = "note"\ntext = "{{ r.hosts[r.name] }}"', {"hosts": {"zeus": 1}, "name": "zeus"})
    project.write("evicard.toml", '[privacy]\ndeny = ["zeus"]\n').ok("build")
    assert "zeus" not in project.read("cards/c.evidence.json")
    assert "yield its values" in project.ok("verify", "cards/c.svg", "--receipts", ".").stdout


def test_a_reader_is_not_told_to_pin_a_receipt_that_differs(reader, case_study):
    case_study.edit("receipts/qa.json", "0.98", "0.18")
    said = reader.run("verify", CARD, "--receipts", case_study.path).output
    assert "ask the author for the receipt" in said
    assert "evicard pin" not in said


def test_a_reader_is_told_what_to_download(reader):
    (reader.path / EVIDENCE).unlink()
    assert "download it into the card's folder" in reader.run("verify", CARD).output
    reader.write(CARD, reader.read(CARD)[:3000])
    assert "download the file again" in reader.run("verify", CARD).output


def test_a_variant_under_another_variants_name_is_named_as_such(case_study):
    case_study.edit("evicard.toml", "\n", '\nvariants = ["dark"]\n').ok("build")
    result = case_study.write(CARD, case_study.read("cards/pilot.dark.svg")).run("verify", CARD)
    assert (result.code, "says it is pilot.dark.svg" in result.stdout) == (1, True)


def test_a_reader_who_has_the_png_is_told_to_verify_the_svg(project):
    (project.path / "c.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    result = project.run("verify", "c.png")
    assert result.code == 2
    assert "get c.svg and its evidence file" in result.output
