"""`xml(r)`: any XML as data."""

import json

import pytest
from manual import fences, page

import evicard
from evicard.base.findings import EvicardError

SAMPLE = fences(page("receipts.md"), "xml")[0][2]


@pytest.fixture
def show(project):
    def run(content, expression, name="r.xml"):
        (project.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return json.loads(evicard.show(name, expression, project.path), parse_float=str)

    return run


@pytest.mark.parametrize("count", [1, 2, 3])
def test_an_expression_means_the_same_for_one_child_and_for_many(show, count):
    content = "<a>" + '<run ms="2" x="0" y="0" z="0"><n>5</n></run>' * count + "</a>"
    figures = "[count(xml(r).run), sum(xml(r).run, it.ms), sum(xml(r).run, it.n.text), xml(r).run[-1].ms]"
    assert show(content, figures) == [count, 2 * count, 5 * count, 2]
    for expression in ("xml(r).run.ms", "maybe(xml(r).run.ms)"):
        if count == 1:
            assert show(content, expression) == 2
            continue
        with pytest.raises(EvicardError, match=f"/a/run appears {count} times"):
            show(content, expression)


@pytest.mark.parametrize(
    ("content", "data"),
    [
        (
            '<a n=" 1.50 " b="false" e="" z="007" x="NaN"/>',
            {"n": "1.50", "b": False, "e": None, "z": "007", "x": None, "text": None},
        ),
        ("<a>x<!-- no --><?pi no?>y<![CDATA[<&]]>&amp;</a>", {"text": "xy<&&"}),
        ("<a>one <b>two</b> three</a>", {"text": "one two three", "b": [{"text": "two"}]}),
        ('<a b="1" text="2">3<b/></a>', {"@b": 1, "@text": 2, "text": 3, "b": [{"text": None}]}),
        ("<a>x<text/></a>", {"#text": "x", "text": [{"text": None}]}),
        ('<a xmlns="u" xmlns:p="v"><b>1</b><p:b>2</p:b></a>', {"b": [{"text": 1}], "p:b": [{"text": 2}]}),
        ('<p:a xmlns:p="v" p:n="1" xml:lang="ko"><p:b>2</p:b></p:a>', {"p:n": 1, "xml:lang": "ko", "b": [{"text": 2}]}),
        ('<?xml version="1.0" encoding="euc-kr"?><결과>통과</결과>'.encode("euc-kr"), {"text": "통과"}),
        ("<a>통과</a>".encode("utf-16"), {"text": "통과"}),
    ],
)
def test_the_shape_of_an_element(show, content, data):
    assert show(content, "xml(r)") == data


@pytest.mark.parametrize(
    ("content", "expression", "message"),
    [
        ("<a><b></a>", "xml(r)", "not valid XML"),
        ('<!DOCTYPE a [<!ENTITY e "1">]><a>&e;</a>', "xml(r)", "declares entities"),
        ("<a>" * 300 + "</a>" * 300, "xml(r)", "nested past the limit"),
        ("<a><b/></a>", "count(xml(r).c)", "/a/c is missing"),
        ("<a/>", "xml(xml(r))", "not XML"),
    ],
)
def test_refusals(show, content, expression, message):
    with pytest.raises(EvicardError, match=message):
        show(content, expression)


def test_in_asks_an_only_child_for_its_key(show):
    assert show(SAMPLE, "['score' in xml(r).summary, 'crash' in xml(r).summary]") == [True, False]
    with pytest.raises(EvicardError, match="appears 2 times"):
        show(SAMPLE, "'ms' in xml(r).run")


def test_a_unit_in_an_elements_name_is_heeded(show):
    with pytest.raises(EvicardError, match=r"its key says '[uµ]s'"):
        show("<a><time_us>1</time_us><time_us>2</time_us></a>", "duration(xml(r).time_us[0].text)")


def test_a_receipt_may_be_named_xml(project):
    definition = card("match(xml, '<score>(.*?)<')", "xml(xml).model").replace("\nr = ", "\nxml = ")
    project.write("receipts/r.xml", SAMPLE).write("cards/c.toml", definition).ok("pin")
    project.ok("build")
    assert {"0.80", "small"} <= set(project.texts("c"))


def test_the_receipt_is_still_text_to_match(show):
    assert show(SAMPLE, "match(r, '<score>(.*?)<')") == "0.80"


def test_xml_in_a_text_is_read(show):
    assert show(json.dumps({"out": SAMPLE}), "xml(r.out).run[1].ms", "r.json") == "7.5"


def test_verdicts_are_found_in_text_and_attributes(show):
    content = '<a><ok>false</ok><lint status="PASS"/></a>'
    assert show(content, "map(verdicts(xml(r)), it.value == 'PASS')") == [False, True]


def card(*values):
    items = ", ".join(f'{{ label = "Figure", value = "{{{{ {value} }}}}" }}' for value in values)
    return f'title = "T"\n[receipts]\nr = "receipts/r.xml"\n[[block]]\ntype = "table"\nitems = [{items}]\n'


def test_a_card_cites_xpaths_and_is_verified(project):
    project.write("receipts/r.xml", SAMPLE).write("cards/c.toml", card("xml(r).summary.score.text", "xml(r).run[1].ms"))
    project.ok("pin")
    project.ok("build")
    (evidence,) = project.path.rglob("c.evidence.json")
    for xpath in ("/results/summary/score", "/results/run[2]/@ms"):
        assert f'"{xpath}"' in evidence.read_text("utf-8")
    assert "0.80" in project.texts("c")
    project.ok("verify", str(evidence.with_name("c.svg")), "--receipts", ".")


@pytest.mark.parametrize("inside", ["<password>hunter2-x9</password>" * 2, '<password text="x">hunter2-x9</password>'])
def test_a_private_element_is_not_published(project, inside):
    project.write("receipts/r.xml", f"<a>{inside}</a>").write("cards/c.toml", card("xml(r).password[0].text")).ok("pin")
    assert "private" in {finding.rule for finding in evicard.build(root=project.path).findings}
