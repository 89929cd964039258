"""Every format gives the same plain data, with numbers and dates as written."""

from decimal import Decimal

import pytest

from evicard.base.findings import EvidenceError, UsageError
from evicard.receipts.formats import format_of, parse

SPELLINGS = {"json": '{{"x": {}}}', "jsonl": '{{"x": {}}}\n', "toml": "x = {}", "yaml": "x: {}", "csv": "x,y\n{},a"}


def load(text, format):
    return parse(text.encode(), format)


def member(token, format):
    data = load(SPELLINGS[format].format(token), format)
    return (data[0] if isinstance(data, list) else data)["x"]


def test_the_extension_gives_the_format_in_any_letter_case():
    names = ["a.JSON", "a.sarif", "a.ndjson", "b.c.Yml", "a.TSV", "a.xml", "json", "a.json/log", "a.tap"]
    assert [format_of(name) for name in names] == ["json", "json", "jsonl", "yaml", "tsv", "xml"] + ["text"] * 3


@pytest.mark.parametrize("format", SPELLINGS)
@pytest.mark.parametrize("token", ["0.80", "1.10", "0.0000001", "5.017e-09", "-0", "3600", "9223372036854775809"])
def test_numbers_stay_as_written(format, token):
    number = member(token, format)
    assert (getattr(number, "text", str(number)), number) == (token, Decimal(token))


@pytest.mark.parametrize(
    ("format", "token", "number"),
    [("toml", "1_000", 1000), ("toml", "0xFF", 255), ("toml", "+5", 5), ("toml", "1_0.5", 10.5), ("yaml", "0o17", 15)],
)
def test_a_formats_own_spellings_keep_their_text(format, token, number):
    assert (member(token, format).text, member(token, format)) == (token, number)


@pytest.mark.parametrize(
    ("format", "token"),
    [("json", "NaN"), ("jsonl", "-Infinity"), ("toml", "-inf"), ("yaml", ".nan"), ("csv", "nan"), ("csv", "")],
)
def test_what_is_not_finite_is_none(format, token):
    assert member(token, format) is None


@pytest.mark.parametrize("format", ["toml", "yaml", "csv"])
@pytest.mark.parametrize("token", ["1979-05-27T07:32:00Z", "1979-05-27 07:32:00.50+09:00", "1979-05-27", "07:32:00"])
def test_dates_and_times_stay_text(format, token):
    assert member(token, format) == token


def test_toml_keeps_spellings_inside_tables_and_arrays():
    data = load("[a.b]\nx = [\n\t\t  0x10,\n]\n[c]\n[a.d]\ny = {z=1979-05-27}\n[[e]]\nf.g = 1_0\nf.h = 2", "toml")
    assert (data["a"]["b"]["x"][0].text, data["a"]["d"]["y"]["z"]) == ("0x10", "1979-05-27")
    assert data["e"] == [{"f": {"g": 10, "h": 2}}]


def test_valid_toml_whose_spellings_cannot_be_read_is_told_how_to_order_its_tables():
    array, other, part = "[[a.b]]\nx = 1979-05-27\n", "[c]\n", "[a.b.d]\nz = 1\n"
    with pytest.raises(EvidenceError, match="the TOML is valid") as raised:
        load(array + other + part, "toml")
    assert "directly after" in raised.value.findings[0].fix
    assert load(array + part + other, "toml") == {"a": {"b": [{"x": "1979-05-27", "d": {"z": 1}}]}, "c": {}}


@pytest.mark.parametrize("token", ["no", "on", "010", "12:30", "1_000", "1.2.3"])
def test_yaml_does_not_reinterpret(token):
    assert member(token, "yaml") == token


def test_yaml_keys_tags_merges_and_documents():
    assert load("1.10: '1'\ntrue: !!str 2\nt: !!python/tuple [true]", "yaml") == {"1.10": "1", "true": "2", "t": [True]}
    assert load("a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", "yaml")["b"] == {"x": 1, "y": 2}
    assert load("---\na: 1\n---\na: 2\n---\n", "yaml") == [{"a": 1}, {"a": 2}]
    assert load("--- 1\n--- .nan\n--- null\n--- 2\n", "yaml") == [1, None, None, 2]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("json", '{"a": {"KEY": 1, "other": 2}}'),
        ("jsonl", '{}\n{"KEY": 1, "other": 2}'),
        ("toml", "KEY = 1\nother = 2"),
        ("yaml", "KEY: 1\n'other': 2"),
        ("csv", "KEY,other\n1,2"),
    ],
)
def test_a_duplicate_key_is_refused_by_name(format, text):
    assert load(text, format)
    with pytest.raises(EvidenceError, match=r"duplicate key.*KEY"):
        load(text.replace("other", "KEY"), format)


@pytest.mark.parametrize("format", ["json", "jsonl", "toml", "yaml"])
@pytest.mark.parametrize("token", ["[" * 250 + "]" * 250, "[" * 9000 + "]" * 9000, "9" * 5000, "1e999999999"], ids=len)
def test_input_past_a_limit_is_refused(format, token):
    assert member("[" * 90 + "9" * 900 + "]" * 90, format)
    with pytest.raises(EvidenceError, match="limit"):
        member(token, format)


@pytest.mark.parametrize("format", ["json", "jsonl", "toml", "yaml"])
def test_a_lone_surrogate_is_refused(format):
    assert member(r'"\\ud800 \uac00"', format) == r"\ud800 가"
    with pytest.raises(EvidenceError):
        member(r'"\ud800"', format)


def test_yaml_aliases_may_not_multiply_or_loop():
    def doubling(levels):
        return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))

    assert len(load(doubling(8), "yaml")) == 9
    with pytest.raises(EvidenceError, match="aliases expand"):
        load(doubling(60), "yaml")
    with pytest.raises(EvidenceError, match="no anchor"):
        load("&a [*a]", "yaml")


def test_json_lines_end_only_at_newlines_and_a_bad_one_is_named():
    assert load('{"a": "x\u2028y"}\r\n\r\n\ufeff2\n', "jsonl") == [{"a": "x\u2028y"}, 2]
    with pytest.raises(EvidenceError, match="cut short") as refusal:
        load('1\n\n{"a":', "jsonl")
    assert refusal.value.findings[0].line == 3


@pytest.mark.parametrize(
    ("written", "named"),
    [("utf-8-sig", None), ("utf-16", None), ("utf-16", "cp949"), ("cp949", "cp949"), ("cp949", "EUC-KR")],
)
def test_a_bom_is_honoured_else_the_named_encoding(written, named):
    assert parse('"똠방각하"'.encode(written), "json", named) == "똠방각하"


def test_an_encoding_is_never_guessed():
    with pytest.raises(EvidenceError, match="utf-8"):
        parse("합격".encode("cp949"), "text")
    for name in ("klingon", "zlib"):
        with pytest.raises(UsageError, match=name):
            parse(b"x", "text", name)


def test_indented_json_under_the_name_of_json_lines_is_told_its_format():
    with pytest.raises(EvidenceError, match="spans several lines"):
        parse(b'[\n  {"a": 1}\n]', "jsonl")
    assert parse(b'[\n  {"a": 1}\n]', "json") == [{"a": 1}]


@pytest.mark.parametrize(("text", "line"), [("a = 1\nb = [1,\n\n", 2), ("a = ?\nb = 1\n", 1)])
def test_a_toml_error_names_a_line_that_holds_text(text, line):
    with pytest.raises(EvidenceError) as raised:
        load(text, "toml")
    assert raised.value.findings[0].line == line
