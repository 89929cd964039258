"""What a definition may say, and what then stands on the card."""

import json
import unicodedata

import pytest
from support import SVG


def tiles(*items):
    return '[[block]]\ntype = "tiles"\nitems = [\n' + "".join(f"{{ {item} }},\n" for item in items) + "]"


def refused(project, code, rule):
    result = project.run("build", "--format", "json")
    assert (result.code, result.rules) == (code, {rule})
    assert not list(project.path.glob("cards/**/*.svg"))
    return result.findings[0]


R = {"n": 43, "ok": True, "name": "x", "xs": [1, 2]}


@pytest.mark.parametrize(
    "item",
    [
        *('value = "43"', "value = 43", "value = 0.98", 'value = "{{ r.n }}/43"', 'value = "p95"', 'value = "passed"'),
        *(
            'verdict = "PASS"',
            "verdict = true",
            'verdict = "{{ true }}"',
            'value = "{{ 40 + 3 }}"',
            "value = \"{{ 'x' }}\"",
        ),
        *(
            'label = "43 tests"',
            'label = "도구는99개"',
            'note = "all PASS"',
            'note = "PASS했다"',
            'note = "OK"',
            'unit = "/100"',
        ),
        *("value = \"{{ r.n ~ '/43' }}\"", 'value = "{{ 99 if r.ok else r.n }}"', 'value = "{{ [7, r.n][0] }}"'),
        *(
            "verdict = \"{{ 'PASS' if r.ok else 'ok' }}\"",
            'label = "{{ x }}", each = "x in [1, 2]"',
            'label = "４３개"',
        ),
        *("verdict = \"{{ r.ok or 'PASS' }}\"", 'verdict = "{{ r.ok or true }}"', 'value = "{{ r.name ~ (40 + 3) }}"'),
        *("value = \"{{ join(r.xs, sep=' 43 ') }}\"", 'value = "{{ percent(43, 44) if r.ok else r.n }}"'),
        *("value = \"{{ r.n ~ ' PASS' ~ ' FAIL' }}\"", 'value = "④③"', 'value = "{{ r.n }}½"'),
    ],
)
def test_a_typed_number_or_verdict_is_a_finding_at_its_line(project, item):
    finding = refused(project.card(tiles('label = "A"', item), R), 1, "typed-number")
    assert (finding["path"], finding["line"]) == ("cards/c.toml", 6)


@pytest.mark.parametrize(
    "item",
    [
        *('label = "SHA-256"', 'label = "p95 of v2.1 on x86_64"', 'label = "Top 10"', 'label = "tests that pass"'),
        *('value = "{{ r.xs[0] * 100 }}"', 'value = "{{ round(r.n / 7, 2) }}"', 'verdict = "{{ r.n >= 40 }}"'),
        *("value = \"{{ 'ok' if r.ok else 'down' }}\"", 'value = "{{ r.n }} m²"'),
        *("verdict = \"{{ ['FAIL', 'PASS'][r.xs[0]] }}\"", 'value = "{{ sum(r.xs, 1 if it > 1 else 0) }}"'),
        *("verdict = \"{{ 'PASS' if r.ok else 'FAIL' }}\"", 'label = "{% raw {# text"', 'label = "e2e 3D pass@1"'),
    ],
)
def test_names_operands_and_listed_literals_may_be_typed(project, item):
    project.card('literals = ["Top 10"]\n' + tiles(item), R).ok("build")
    assert json.loads(project.read("cards/c.evidence.json"))["predicate"]["literals"] == ["Top 10"]


def test_a_literal_allows_only_its_own_phrase(project):
    refused(project.card('literals = ["Top 10"]\n' + tiles('label = "Top 100"'), R), 1, "typed-number")


def test_only_a_verdict_gets_a_mark(project):
    def marks(item):
        project.card(tiles(item), R).ok("build")
        return len(project.svg().findall(f".//{SVG}path[@stroke]"))

    assert [
        marks(f'{key} = "{{{{ {value} }}}}"')
        for key, value in [("value", "r.ok"), ("value", "verdict(r.ok)"), ("verdict", "r.ok")]
    ] == [0, 1, 1]


NEAR = '{"score": 0.7996, "limit": 0.80, "passed": 7996, "total": 10000}'


@pytest.mark.parametrize(
    ("block", "shown"),
    [
        ('[[block]]\ntype = "bars"\nitems = [{ value = "{{ s }}", at_least = "{{ r.limit }}" }]', "0.7996"),
        ('[[block]]\ntype = "bars"\nitems = [{ value = "{{ s }}", at_least = 0.80, max = 1 }]', "0.7996"),
        (tiles('value = "{{ s }}", verdict = "{{ r.limit <= r.score }}"'), "0.7996"),
        (tiles('value = "{{ percent(r.passed, r.total, 0) }}", verdict = "{{ r.passed / r.total >= 0.8 }}"'), "79.96%"),
        (tiles('value = "{{ s }}", verdict = "{{ percent(r.score, 1) >= \'80%\' }}"'), "0.7996"),
    ],
)
def test_rounding_never_carries_a_value_across_its_limit(project, block, shown):
    project.card('[values]\ns = "{{ round(r.score, 2) }}"\n' + block, NEAR).ok("build")
    assert {shown, "FAIL"} <= {*project.texts()}
    assert project.values()["values.s"] == "0.7996"


@pytest.mark.parametrize(
    ("figure", "limit"), [("200.4 ms", "<= '200 ms'"), ("200.4 ms", "<= '0.2 s'"), ("79.96%", ">= '80%'")]
)
def test_rounding_never_carries_a_figure_in_text_across_a_limit_in_text(project, figure, limit):
    tile = f'value = "{{{{ round(quantity(r.x), 0) }}}}", verdict = "{{{{ r.x {limit} }}}}"'
    project.card(tiles(tile), {"x": figure}).ok("build")
    assert {figure, "FAIL"} <= {*project.texts()}


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [
        *(
            ("at_least = 0.8", "PASS"),
            ("at_most = 0.8", "PASS"),
            ("at_least = 0.81", "FAIL"),
            ("at_most = '0.79'", "FAIL"),
        ),
        *(("at_least = 0.1, at_most = 0.5", "FAIL"), ("at_least = '{{ maybe(r.none) }}'", "GAP")),
    ],
)
def test_a_bars_verdict_follows_from_its_limit(project, limits, verdict):
    project.card(f'[[block]]\ntype = "bars"\nitems = [{{ value = "{{{{ r.limit }}}}", {limits} }}]', NEAR).ok("build")
    assert project.values()["block1.item1.verdict"] == verdict


def test_a_verdict_that_contradicts_its_limit_stops_the_run(project):
    project.card('[[block]]\ntype = "bars"\nitems = [{ value = "{{ r.n }}", at_most = 1, verdict = "{{ r.ok }}" }]', R)
    refused(project, 3, "contradiction")


@pytest.mark.parametrize(
    ("gates", "result"), [([True, "ok"], "PASS"), ([True, None], "GAP"), ([None, "error"], "FAIL"), ([], "GAP")]
)
def test_a_gate_is_the_and_of_its_items_and_no_pass_stands_above_less(project, gates, result):
    gate = '[[block]]\ntype = "gate"\nitems = [{ each = "g in r.gates", label = "G", verdict = "{{ g }}" }]'
    project.card(gate, {"gates": gates, "claim": "PASS"}).ok("build")
    assert project.values()["block1.result"] == result
    project.card('verdict = "{{ r.claim }}"\n' + gate, {"gates": gates, "claim": "PASS"})
    assert project.run("build").code == (0 if result == "PASS" else 3)


@pytest.mark.parametrize(("exit", "said"), [(1, "it compares 1 with 0"), (None, "GAP")])
def test_an_unmet_requirement_is_a_finding(project, exit, said):
    definition = 'require = ["{{ r.exit == 0 }}"]\n' + tiles('label = "A"')
    assert said in refused(project.card(definition, {"exit": exit}), 1, "require")["message"]
    project.card(definition, {"exit": 0}).ok("build")


def test_values_come_in_any_order_and_helpers_are_not_published(project):
    values = '[values]\ntwice = "{{ _n * 2 }}"\n_n = "{{ r.n }}"\n_unused = "{{ r.secret }}"'
    project.card(values, {"n": 4321, "secret": "hush"}).ok("build")
    assert project.values() == {"values.twice": "8642"}
    assert not {"4321", "hush", "_unused"} & {*project.read("cards/c.evidence.json").replace('"', " ").split()}
    assert not (project.path / "cards/c.svg").exists()


def test_values_that_depend_on_each_other_are_refused(project):
    refused(project.card('[values]\na = "{{ b + r.n }}"\nb = "{{ a }}"', R), 2, "expression")


def test_an_aggregate_cites_its_list_and_what_it_is_compared_with(project):
    receipt = {"rows": [{"n": n} for n in range(500)], "limit": 9}
    project.card('[values]\nhigh = "{{ count(r.rows, it.n > r.limit) }}"', receipt).ok("build")
    (value,) = json.loads(project.read("cards/c.evidence.json"))["predicate"]["values"]
    assert (value["text"], [source["pointer"] for source in value["sources"]]) == ("490", ["/rows", "/limit"])


@pytest.mark.parametrize(
    ("at", "shown"),
    [
        ("2026-03-04T05:06:07-08:00", "2026-03-04 05:06:07 -08:00"),
        ("2026-03-04T05:06:00.123Z", "2026-03-04 05:06 UTC"),
        ("2026-03-04T05:06:07", "2026-03-04T05:06:07"),
        ("2026년 3월 4일", "2026년 3월 4일"),
        (1772600767, "2026-03-04 05:06:07 UTC"),
        (1772600767123, "2026-03-04 05:06:07 UTC"),
        (1772600767123456789, "2026-03-04 05:06:07 UTC"),
        (202603040506, "202603040506"),
    ],
)
def test_the_point_in_time_keeps_its_own_offset(project, at, shown):
    project.card('at = "{{ r.at }}"\n' + tiles('label = "A"'), {"at": at}).ok("build")
    assert f"point-in-time {shown}" in project.texts()


@pytest.mark.parametrize("at", [None, "PASS", 7])
def test_a_point_in_time_that_is_none_is_refused(project, at):
    refused(project.card('at = "{{ r.at }}"\n' + tiles('label = "A"'), {"at": at}), 3, "type")


def test_without_at_the_latest_capture_then_the_latest_pin_is_the_time(project):
    run = {
        "argv": ["x"],
        "exit": 0,
        "timed_out": False,
        "stdout": "",
        "stderr": "",
        "started_at": "",
        "attachments": [],
    }
    project.card(tiles('label = "A"'), R).ok("build")
    assert any(text.endswith("UTC (pinned)") for text in project.texts())
    project.write("receipts/runs/a.json", run | {"finished_at": "2026-01-01T09:00:00+09:00"})
    project.write("receipts/runs/b.json", run | {"finished_at": "2026-01-01T01:00:00Z"})
    project.edit("cards/c.toml", "[receipts]", '[receipts]\nruns = "receipts/runs/*"').ok("pin")
    project.ok("build")
    assert "point-in-time 2026-01-01 01:00 UTC (captured)" in project.texts()


def test_a_glob_is_a_list_in_natural_order_and_never_empty(project):
    project.card('[values]\nnames = "{{ join(map(runs, name(it))) }}"', R).edit(
        "cards/c.toml", "[receipts]", '[receipts]\nruns = "receipts/runs/*.json"'
    )
    refused(project, 3, "empty-glob")
    for name in ("a10.json", "a9.json", "a11.JSON", ".a1.json", "a2.txt"):
        project.write(f"receipts/runs/{name}", "{}")
    project.ok("pin")
    project.ok("build")
    assert project.values() == {"values.names": "a9.json, a10.json, a11.JSON"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('R&D <b>"x"</b> &amp; ]]>', None),
        ("{{ 7 * 7 }}", None),
        (unicodedata.normalize("NFD", "한글 이름"), "한글 이름"),
        ("\x1b[31mred\x1b[0m", "red"),
        ("a\x00b\u202ec", "a<U+0000>b<U+202E>c"),
        ("A ∧ B ∪ C 😀 ❤️", None),
    ],
)
def test_a_receipts_text_stays_text(project, text, shown):
    project.card('[[block]]\ntype = "note"\ntext = "{{ r.text }}"', {"text": text}).ok("build")
    assert (shown or text) in project.texts()
    project.ok("lint", "cards/c.svg")


@pytest.mark.parametrize(("text", "said"), [("漢", "U+6F22"), ("שלום", "right-to-left")])
def test_text_that_cannot_be_drawn_names_its_field(project, text, said):
    finding = refused(project.card(tiles('label = "{{ r.text }}"'), {"text": text}), 1, "glyph")
    assert said in finding["message"]
    assert (finding["message"].split(":")[0], finding["line"]) == ("block1.item1.label", 5)


@pytest.mark.parametrize(
    ("receipt", "item"), [({"x": "가 " * 60_000}, 'label = "{{ r.x }}"'), ({"x": [1] * 6000}, 'each = "n in r.x"')]
)
def test_a_card_past_a_limit_is_refused(project, receipt, item):
    refused(project.card(tiles(item), receipt), 2, "limit")


def test_a_block_with_no_items_leaves_no_heading_on_the_card_or_in_its_description(project):
    block = '[[block]]\ntype = "tiles"\ntitle = "Failures"\nitems = [{ each = "x in r.xs", label = "{{ x }}" }]'
    for xs in (["a"], []):
        project.card(block, {"xs": xs}).ok("build")
        assert ("Failures" in project.read("cards/c.svg")) == bool(xs)


def test_only_the_helpers_that_something_reads_are_published(project):
    helpers = '_a = "{{ r.unshown }}"\n_b = "{{ r.total_a }}"\n_c = "{{ _b }}"\n_d = "{{ _a }}"\n'
    project.card(f'[values]\n{helpers}total = "{{{{ _c }}}} of _d"', {"total_a": 1, "unshown": 2}).ok("build")
    definition = json.loads(project.read("cards/c.evidence.json"))["predicate"]["definition"]
    assert list(definition["values"]) == ["_b", "_c", "total"]
