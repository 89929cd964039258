import pytest
from lxml import html

JUNIT = '<testsuite tests="2"><testcase name="a"/><testcase name="b"><system-out>x</system-out></testcase></testsuite>'
WIDE = {"id": "first", **{f"k{number}": number for number in range(9)}}


def excerpt(project, entry, content, expression, *options):
    """The lines shown for the value, with `>` before those that it was read from."""
    path = entry.split('"')[1]
    project.write(path, content).write("cards/c.toml", f'receipts.r = {entry}\nvalues.v = "{{{{ {expression} }}}}"')
    for command in (["pin"], ["build"], ["export", "dist", *options]):
        project.ok(*command)
    lines = html.fromstring(project.read("dist/index.html")).xpath("(//pre[@class='excerpt'])[1]/*")
    return [(">" if line.tag == "mark" else "") + line.text_content() for line in lines]


@pytest.mark.parametrize(
    ("entry", "content", "expression", "lines"),
    [
        ('"receipts/r.json"', '{"a/b": [{"x": 0.80}]}', "r['a/b'][0].x", ["a/b:", "  [0]:", ">    x: 0.80"]),
        ('"receipts/r.json"', WIDE, "r.k8", ['id: "first"', "…", "k6: 6", "k7: 7", ">k8: 8"]),
        ('"receipts/r.json"', {"xs": [1, 2], "n": None}, "sum(r.xs)", [">xs:", ">  [0]: 1", ">  [1]: 2", "n: null"]),
        ('"receipts/r.json"', {"x": "<b>a</b>"}, "r.x", ['>x: "<b>a</b>"']),
        ('"receipts/r.yaml"', "a: 1\nb: 2\n", "r.b", ["a: 1", ">b: 2"]),
        (
            '{ path = "receipts/r.txt", format = "csv", encoding = "cp949" }',
            "이름,ms\n가,7\n".encode("cp949"),
            "r[0].ms",
            ["[0]:", '  이름: "가"', ">  ms: 7"],
        ),
        ('"receipts/r.log"', "start\r\ntook 7\r\n", "match(r, 'took (.+)')", ["1  start", ">2  took 7"]),
        ('"receipts/r.xml"', JUNIT, "tests(r).passed", ['><testcase name="a"/>', '><testcase name="b">']),
    ],
)
def test_a_value_is_marked_among_its_neighbours(project, entry, content, expression, lines):
    assert excerpt(project, entry, content, expression, "--receipts") == lines


def test_nothing_is_quoted_from_a_receipt_that_is_not_published(project):
    assert excerpt(project, '"receipts/r.json"', WIDE, "r.k8") == []
    assert "k7" not in project.read("dist/index.html")
