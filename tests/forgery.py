"""Ways to edit the sample's `pilot` card, from a careless change of its text to a forger's with the program at hand."""

from lxml import etree
from support import SVG

from evicard.evidence.statement import digest_of
from evicard.linter.card import stored_card
from evicard.typeset.outlines import Outliner
from evicard.typeset.shaping import bundled_fonts

CARD = "cards/pilot.svg"
EVIDENCE = "cards/pilot.evidence.json"


def with_tree(change):
    def edit(project):
        root = project.svg("pilot")
        change(root, next(text for text in root.iter(SVG + "text") if text.text == "43/43"))
        project.write(CARD, etree.tostring(root))

    return edit


def redrawn(old, new):
    """A forger who has the program draws the outlines to match."""

    def edit(project):
        stored = stored_card(project.read(CARD).encode(), CARD)
        prefix = stored.root.find(f"{SVG}defs")[0].get("id")[:3].encode()
        typeset = stored.typeset() + b"\n"
        assert old.encode() in typeset
        project.write(CARD, Outliner(bundled_fonts()).outline(typeset.replace(old.encode(), new.encode()), prefix))

    return edit


def reworded(korean, english, old, new):
    """Redraws a word that is Korean on today's card, and English on that of 0.1.0. `{}` stands for it."""

    def edit(project):
        word = korean if korean in project.read(CARD) else english
        redrawn(old.format(word), new.format(word))(project)

    return edit


def forge_evidence(project, old, new):
    """Edits the evidence file, and has the card cite the result."""
    digest = digest_of(project.read(EVIDENCE).encode())
    assert old in project.read(EVIDENCE)
    project.write(EVIDENCE, project.read(EVIDENCE).replace(old, new))
    redrawn(digest, digest_of(project.read(EVIDENCE).encode()))(project)


def other_glyph(root, text):
    uses = list(text.getprevious().iter(SVG + "use"))
    uses[1].set("href", uses[0].get("href"))


def other_path(root, text):
    reference = next(text.getprevious().iter(SVG + "use")).get("href")
    root.find(f".//{SVG}path[@id='{reference[1:]}']").set("d", "M0 0h500v-700z")


def moved_glyph(root, text):
    list(text.getprevious().iter(SVG + "use"))[1].set("x", "4000")


def stray_glyph(root, text):
    reference = next(text.getprevious().iter(SVG + "use")).get("href")
    etree.SubElement(root, SVG + "use", href=reference, transform="matrix(.02 0 0 .02 600 60)")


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


OUTLINE_EDITS = [
    (lambda project: project.edit(CARD, ">43/43<", ">48/43<"), "forged"),
    (with_tree(other_glyph), "forged"),
    (with_tree(other_path), "forged"),
    (with_tree(moved_glyph), "forged"),
    (with_tree(stray_glyph), "forged"),
    (with_tree(lambda root, text: text.getprevious().set("opacity", "0")), "forged"),
    (with_tree(lambda root, text: text.getprevious().set("fill", "#fff")), "forged"),
    (with_tree(lambda root, text: text.set("font-size", "8")), "forged"),
    (lambda project: project.edit(CARD, "<defs>", "<defs><style>use + use { display: none }</style>"), "forged"),
    (lambda project: project.edit(CARD, "<svg", '<?xml-stylesheet href="hide.css"?><svg'), "forged"),
    (with_tree(only_the_text_is_shown), "forged"),
    (with_tree(covered), "covered"),
    (with_tree(no_footer), "footer"),
]
"""Each with the rule by which `lint` refuses it."""

TEXT_EDITS = [
    redrawn(">43/43<", ">48/48<"),
    redrawn(">43/43<", ">4 3/43<"),
    reworded("회귀 테스트", "Regression", ">{}<", ">{} 99<"),
    reworded("회귀 테스트", "Regression", ">{}<", ">Other<"),
    reworded("제한된 시범 운영", "Bounded pilot", ">{}</text>", ">Other</text>"),
    redrawn("2026-08-12", "2027-08-12"),
    reworded("기술 검사", "Technical gate", "{}: 43/43", "{}: 99/99"),
    with_tree(value_removed),
    redrawn(">43/43<", "> <"),
]
"""These leave a card that lints, and says something that its evidence file does not."""

EDITS = [edit for edit, _ in OUTLINE_EDITS] + TEXT_EDITS
