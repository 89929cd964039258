"""A card as a file: `lint`, `verify`, and `check` after an upgrade."""

import re
import shutil

import pytest
from lxml import etree
from support import SVG, Project

from evicard.linter.card import stored_card
from evicard.typeset.outlines import Outliner
from evicard.typeset.shaping import bundled_fonts

CARD = "cards/pilot.svg"


def with_tree(change):
    def edit(project):
        root = project.svg("pilot")
        change(root, next(text for text in root.iter(SVG + "text") if text.text == "43/43"))
        project.write(CARD, etree.tostring(root))

    return edit


def redrawn(old, new):
    """A forger who has the program draws the outlines to match."""

    def edit(project):
        typeset = stored_card(project.read(CARD).encode(), CARD).typeset() + b"\n"
        assert old.encode() in typeset
        project.write(CARD, Outliner(bundled_fonts()).outline(typeset.replace(old.encode(), new.encode()), b"f"))

    return edit


def other_glyph(root, text):
    uses = text.getprevious()
    uses[1].set("href", uses[0].get("href"))


def other_path(root, text):
    root.find(f".//{SVG}path[@id='{text.getprevious()[1].get('href')[1:]}']").set("d", "M0 0h500v-700z")


def stray_glyph(root, text):
    etree.SubElement(root, SVG + "use", href=text.getprevious()[0].get("href"), transform="matrix(.02 0 0 .02 600 60)")


def covered(root, text):
    etree.SubElement(text.getparent(), SVG + "rect", width="300", height="200", fill="#fff")


def only_the_text_is_shown(root, text):
    group = etree.SubElement(text.getparent(), SVG + "g", visibility="hidden")
    group.extend([text.getprevious(), text])
    text.set("visibility", "visible")


def no_footer(root, text):
    root.remove(root.find(SVG + "g[@data-footer]"))


def value_removed(root, text):
    text.getparent().remove(text.getprevious())
    text.getparent().remove(text)


VISIBLE_EDITS = [
    (lambda project: project.edit(CARD, ">43/43<", ">48/43<"), "forged"),
    (with_tree(other_glyph), "forged"),
    (with_tree(other_path), "forged"),
    (with_tree(stray_glyph), "forged"),
    (with_tree(lambda root, text: text.getprevious().set("opacity", "0")), "forged"),
    (with_tree(lambda root, text: text.set("font-size", "8")), "forged"),
    (lambda project: project.edit(CARD, "<defs>", "<defs><style>use + use { display: none }</style>"), "forged"),
    (lambda project: project.edit(CARD, "<svg", '<?xml-stylesheet href="hide.css"?><svg'), "forged"),
    (with_tree(only_the_text_is_shown), "forged"),
    (with_tree(covered), "covered"),
    (with_tree(no_footer), "footer"),
]
CLAIM_EDITS = [
    (redrawn(">43/43<", ">48/48<"), "value"),
    (redrawn(">43/43<", ">4 3/43<"), "value"),
    (redrawn(">Regression<", ">Regression 99<"), "value"),
    (redrawn("2026-08-12", "2027-08-12"), "value"),
    (redrawn("Technical gate: 43/43", "Technical gate: 99/99"), "value"),
    (with_tree(value_removed), "value"),
    (redrawn(">43/43<", "> <"), "value"),
]


@pytest.mark.parametrize(("edit", "rule"), VISIBLE_EDITS)
def test_lint_judges_our_cards_by_their_outlines(case_study, edit, rule):
    case_study.ok("lint", CARD)
    edit(case_study)
    result = case_study.run("lint", CARD, "--format", "json")
    assert result.code == 1
    assert rule in result.rules


def test_a_card_that_was_only_saved_again_still_passes(case_study):
    with_tree(lambda root, text: None)(case_study)
    case_study.write(CARD, "\ufeff" + case_study.read(CARD).replace("\n", "\r\n"))
    case_study.ok("lint", CARD)
    case_study.ok("verify", CARD)


def test_lint_holds_a_card_to_the_width_given(case_study):
    result = case_study.run("lint", CARD, "--width", "400", "--format", "json")
    assert (result.code, result.rules) == (1, {"size"})
    line = case_study.read(CARD).splitlines()[result.findings[-1]["line"] - 1]
    assert "evidence" in line


@pytest.fixture
def reader(case_study, tmp_path):
    """What a reader downloads: a card and its evidence file."""
    download = Project(tmp_path / "download")
    for name in (CARD, "cards/pilot.evidence.json"):
        download.write(name, case_study.read(name))
    return download


@pytest.mark.parametrize(("edit", "rule"), VISIBLE_EDITS + CLAIM_EDITS)
def test_verify_refuses_an_edited_card(reader, edit, rule):
    reader.ok("verify", CARD)
    edit(reader)
    result = reader.run("verify", CARD, "--format", "json")
    assert result.code == 1
    assert rule in result.rules


@pytest.mark.parametrize("words", ["Regression", "Bounded pilot"])
def test_verify_refuses_a_card_that_calls_its_values_something_else(reader, words):
    redrawn(f'">{words}</text>', '">Other</text>')(reader)
    result = reader.run("verify", CARD)
    assert (result.code, f"does not say '{words}'" in result.stdout) == (1, True)


def test_verify_refuses_an_expression_that_is_not_the_definitions(reader, case_study):
    from evicard.evidence.statement import digest_of

    evidence = "cards/pilot.evidence.json"
    old = digest_of(reader.read(evidence).encode())
    reader.edit(evidence, "{{ qa.score }}", "{{ qa.other }}")
    redrawn(old, digest_of(reader.read(evidence).encode()))(reader)
    reader.ok("verify", CARD)
    assert "qa.other" in reader.run("verify", CARD, "--receipts", case_study.path).stdout


def test_verify_names_line_endings_as_the_cause_of_another_digest(reader):
    reader.write("cards/pilot.evidence.json", reader.read("cards/pilot.evidence.json").replace("\n", "\r\n"))
    result = reader.run("verify", CARD)
    assert (result.code, "line endings" in result.stdout) == (1, True)


def test_verify_refuses_an_edited_or_missing_evidence_file(reader):
    reader.edit("cards/pilot.evidence.json", "{{ qa.score }}", "{{ qa.other }}")
    assert reader.run("verify", CARD, "--format", "json").rules == {"digest"}
    (reader.path / "cards/pilot.evidence.json").unlink()
    assert reader.run("verify", CARD).code == 3


@pytest.mark.parametrize("card", ["pilot", "lineage", "scope"])
@pytest.mark.parametrize("folder", [".", "receipts"])
def test_verify_recomputes_every_value_from_the_receipts(case_study, card, folder):
    assert "yield its values" in case_study.ok("verify", f"cards/{card}.svg", "--receipts", folder).stdout


def test_verify_refuses_other_receipts(reader, case_study):
    case_study.edit("receipts/qa.json", "0.98", "0.18")
    assert reader.run("verify", CARD, "--receipts", case_study.path).code == 3


def test_a_card_forged_together_with_its_evidence_falls_to_the_receipts(reader, case_study):
    from evicard.evidence.statement import digest_of

    evidence = "cards/pilot.evidence.json"
    old = digest_of(reader.read(evidence).encode())
    reader.write(evidence, reader.read(evidence).replace('"43/43"', '"48/48"'))
    redrawn("43/43", "48/48")(reader)
    redrawn(old, digest_of(reader.read(evidence).encode()))(reader)
    reader.ok("verify", CARD)
    result = reader.run("verify", CARD, "--receipts", case_study.path)
    assert result.code == 1
    assert "'48/48' -> '43/43'" in result.stdout


@pytest.fixture
def upgraded(case_study, monkeypatch):
    """The stored cards, under a program that draws them otherwise."""
    from evicard.render import frame, renderer

    monkeypatch.setattr(renderer, "REVISION", renderer.REVISION + 1)
    monkeypatch.setattr(frame, "_SMALL", 14)
    return case_study


def test_cards_of_an_earlier_revision_pass_while_their_claims_hold(upgraded):
    assert upgraded.ok("check").stdout.count("would now be drawn differently") == 3
    assert "wrote cards/pilot.svg" in upgraded.ok("build").stdout
    assert "differently" not in upgraded.ok("check").stdout


@pytest.mark.parametrize(
    ("edit", "rule"), [*VISIBLE_EDITS, *CLAIM_EDITS, (redrawn(">Regression<", ">Other<"), "stale")]
)
def test_an_edited_card_of_an_earlier_revision_fails(upgraded, edit, rule):
    edit(upgraded)
    result = upgraded.run("check", "--format", "json")
    assert result.code == 1
    assert rule in result.rules


def test_a_card_of_a_later_revision_asks_for_an_upgrade(case_study):
    case_study.write(CARD, re.sub('data-revision="[0-9]+"', 'data-revision="999"', case_study.read(CARD)))
    assert "upgrade evicard" in case_study.run("check").stdout


def test_a_variant_finds_its_evidence_file_and_its_own_width(case_study):
    case_study.edit("evicard.toml", "\n", '\nvariants = ["dark", "narrow"]\n').ok("build")
    shutil.rmtree(case_study.path / "receipts")
    case_study.ok("verify", "cards/pilot.narrow.dark.svg")
    case_study.ok("lint", *case_study.path.glob("cards/*.svg"))
