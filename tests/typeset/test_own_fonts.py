"""A project's own fonts, in every container. Each is built here, of boxes whose width tells the fonts apart."""

import re
from io import BytesIO

import pytest
from drawing import body, define, texts
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, newTable
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from support import SVG, Project

CHARACTERS = "漢字א"


def box(pen, width):
    pen.moveTo((0, 0))
    for point in ((0, 1400), (2 * width, 1400), (2 * width, 0)):
        pen.lineTo(point)
    pen.closePath()
    return pen


def font(width=800, *, cff=False, weight=400, variable=False):
    names = [".notdef", "box"]
    builder = FontBuilder(2000, isTTF=not cff)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(character): "box" for character in CHARACTERS})
    if cff:
        builder.setupCFF(
            "Boxes", {}, {name: box(T2CharStringPen(2000, None), width).getCharString() for name in names}, {}
        )
    else:
        builder.setupGlyf({name: box(TTGlyphPen(None), width).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (2000, 0)))
    builder.setupHorizontalHeader(ascent=1600, descent=-400)
    builder.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    if variable:
        builder.setupFvar([("wght", 100, 400, 700, "Weight")], [])
        deltas = [(0, 0), (0, 0), (200, 0), (200, 0), *[(0, 0)] * 4]
        builder.setupGvar({"box": [TupleVariation({"wght": (0, 1, 1)}, deltas)]})
    return builder.font


def saved(one, flavor=None):
    one.flavor = flavor
    one.save(file := BytesIO())
    return file.getvalue()


def collection():
    fonts = TTCollection()
    fonts.fonts = [font(500), font(800)]
    return saved(fonts)


def coloured():
    one = font()
    one["SVG "] = newTable("SVG ")
    one["SVG "].docList = []
    return saved(one)


def with_fonts(project, *files, setting=None, label="漢", value="字"):
    names = [f"fonts/{number}.font" for number in range(len(files))]
    for name, content in zip(names, files, strict=True):
        project.write(name, content).ok("pin", name)
    block = {"type": "tiles", "items": [{"label": label, "value": value}]}
    return define(project, block, settings=f"fonts = {setting or names}\n")


def widths(project):
    """Those of the boxes drawn for the label, which is regular, and for the value, which is bold."""
    paths = {"#" + path.get("id"): path.get("d") for path in project.svg().find(SVG + "defs")}
    return [int(re.search(r"h(\d+)", paths[use.get("href")])[1]) for use in body(project).iter(SVG + "use")]


@pytest.mark.parametrize(
    ("files", "setting", "wanted"),
    [
        pytest.param(lambda: [saved(font())], None, [800, 800], id="ttf"),
        pytest.param(lambda: [saved(font(cff=True))], None, [800, 800], id="otf"),
        pytest.param(lambda: [saved(font(), "woff2")], None, [800, 800], id="woff2"),
        pytest.param(lambda: [saved(font(cff=True), "woff")], None, [800, 800], id="woff"),
        pytest.param(lambda: [saved(font(variable=True))], None, [800, 900], id="variable"),
        pytest.param(lambda: [saved(font(900, weight=700)), saved(font())], None, [800, 900], id="bold and regular"),
        pytest.param(lambda: [collection()], None, [500, 500], id="collection"),
        pytest.param(lambda: [collection()], '[{ path = "fonts/0.font", index = 1 }]', [800, 800], id="index"),
    ],
)
def test_a_font_draws_what_the_bundled_ones_lack(project, files, setting, wanted):
    with_fonts(project, *files(), setting=setting).ok("build")
    assert widths(project) == wanted
    project.ok("verify", "cards/c.svg")


def test_a_reader_verifies_with_the_authors_font_and_no_other(project, tmp_path):
    with_fonts(project, saved(font())).ok("build")
    reader = Project(tmp_path / "reader").write("same.ttf", saved(font())).write("other.ttf", saved(font(500)))
    for name in ("c.svg", "c.evidence.json"):
        reader.write(name, project.read(f"cards/{name}"))
    assert "drawn again" in reader.ok("verify", "c.svg", "--font", "other.ttf", "--font", "same.ttf").stdout
    for options in ([], ["--font", "other.ttf"]):
        said = reader.ok("verify", "c.svg", *options).stdout
        assert all(
            words in said for words in ("the author's fonts/0.font", "--font FILE", "Not checked: the outlines of")
        )
        assert said.splitlines()[-1].startswith("partial")


def test_a_card_that_needs_none_of_the_projects_fonts_is_verified_without_them(project, tmp_path):
    with_fonts(project, saved(font())).card('[[block]]\ntype = "note"\ntext = "한글 {{ r.n }}"', {"n": 1}).ok("build")
    assert "drawn again" in Project.copy_of(project.path / "cards", tmp_path / "reader").ok("verify", "c.svg").stdout


@pytest.mark.parametrize("text", ["漢", "&#x6f22;", '{{ "\\u6f22" }}'])
def test_a_template_is_drawn_again_with_the_font_however_it_spells_a_character(project, text):
    with_fonts(project, saved(font())).write("templates/own.svg.jinja", f'<text x="0" y="20">{text}</text>')
    block = {"type": "own", "items": [{"label": "plain"}]}
    define(project, block, settings='fonts = ["fonts/0.font"]\n').ok("build")
    assert "drawn again" in project.ok("verify", "cards/c.svg").stdout


def test_lint_shapes_a_card_again_with_the_projects_font(project):
    with_fonts(project, saved(font())).ok("build")
    assert project.spawn("lint", "cards/c.svg").code == 0
    assert project.edit("cards/c.svg", "h800", "h700").spawn("lint", "cards/c.svg", "--format", "json").rules == {
        "forged"
    }


def test_a_font_is_pinned_like_a_receipt(project):
    with_fonts(project, saved(font())).ok("build")
    assert project.write("fonts/0.font", saved(font(500))).run("build").code == 3
    assert widths(project) == [800, 800]
    assert project.write("evicard.toml", 'fonts = ["new.ttf"]').write("new.ttf", saved(font())).run("build").code == 3


def test_a_missing_glyph_names_the_character_the_field_and_the_setting(project):
    result = with_fonts(project, saved(font()), value="漢語").run("build", "--format", "json")
    (finding,) = result.findings
    assert (result.code, finding["rule"], finding["path"]) == (1, "glyph", "cards/c.toml")
    assert re.search(r"block1\.item1\.value: .*'語' \(U\+8A9E", finding["message"])
    assert "fonts = " in finding["fix"]


def test_right_to_left_text_is_refused_even_with_a_font_for_it(project):
    result = with_fonts(project, saved(font()), value="aא").run("build")
    assert result.code == 1
    assert "right-to-left" in result.output


@pytest.mark.parametrize(
    ("content", "index"),
    [
        (lambda: b"no font", 0),
        (lambda: saved(font())[:200], 0),
        (coloured, 0),
        (collection, 2),
        (lambda: saved(font()), 1),
    ],
)
def test_a_font_that_cannot_be_used_is_named(project, content, index):
    setting = f'[{{ path = "fonts/0.font", index = {index} }}]'
    result = with_fonts(project, content(), setting=setting).run("build", "--format", "json")
    assert (result.code, result.rules, result.findings[0]["path"]) == (2, {"font"}, "fonts/0.font")


def test_text_without_spaces_wraps_and_no_line_starts_with_closing_punctuation(project):
    text = "漢字の「漢字」、漢字漢。" * 30
    with_fonts(project, saved(font()), label=text).ok("build")
    lines = [one.text for one in texts(body(project))][:-1]
    assert "".join(lines) == text
    assert len(lines) > 5
    assert not [line for line in lines if line[0] in "、。」" or line[-1] == "「"]


def test_an_id_names_one_outline_across_projects_with_different_fonts(tmp_path):
    outlines = []
    for width in (500, 800):
        project = with_fonts(Project(tmp_path / str(width)), saved(font(width)))
        project.ok("build")
        outlines.append({path.get("id"): path.get("d") for path in project.svg().find(SVG + "defs")})
        assert widths(project) == [width, width]
    first, second = outlines
    shared = first.keys() & second.keys()
    assert shared, "both cards have one name, and so one prefix"
    assert all(first[id] == second[id] for id in shared)
