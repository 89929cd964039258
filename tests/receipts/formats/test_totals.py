"""No row of a table vanishes, and no total is counted beside its parts."""

import json

import pytest

import evicard
from evicard.base.findings import EvicardError, EvidenceError
from evicard.receipts.formats import parse_table

SUITES = "suite,failed,passed,status\napi,3,40,FAIL\nui,0,12,PASS\ndb,2,7,FAIL\nTotal,5,59,\n"
IN_DOUBT = "split,acc\nen,0.9\nko,0.6\nja,0.7\noverall,0.76\n"


def marks(text):
    rows, totals = parse_table(text.replace(" / ", "\n").encode(), "csv")
    assert len(rows) == text.count(" / ")
    return {total.index: total.is_sure for total in totals}


@pytest.fixture
def show(tmp_path):
    def run(text, expression, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return json.loads(evicard.show("t.csv", expression, tmp_path, **options))

    return run


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("k,n / a,40 / b,12 / TOTAL:,52", [2]),
        ("k,n / Total,52 / a,40 / b,12", [0]),
        ("k,n / a,40 / Total,40", [1]),
        ("k,n / a,0 / b,0 / 전체합계,0", [2]),
        ("k,n / a,0.33 / b,0.33 / c,0.33 / 합 계,1.00", [3]),
        ("k,n / a,0.1 / b,0.7 / Total,0.7999999999999999", [2]),
        ("k,n / a,25% / b,75% / Total,100%", [2]),
        ("k,n / a,40 / b,12 / All suites,52", [2]),
        ("k,n,acc / a,30,0.9 / b,10,0.5 / all,40,0.8", [2]),
        ("Type,Name,n,p95 / GET,/a,100,7 / GET,/b,50,9 / ,Aggregated,150,8", [2]),
        ("k,n / a,1 / b,4 / Subtotal,5 / c,2 / d,7 / Subtotal,9 / Total,14", [2, 5, 6]),
        ("run,k,n / x,a,1 / y,a,2 / x,b,4 / y,b,7 / x,total,5 / y,total,9", [4, 5]),
        ("k,n,m / a,1,10 / b,2,50 / c,9,30 / Total,12,90 / Average,4,30", [3, 4]),
    ],
)
def test_a_label_and_the_arithmetic_make_a_total_sure(text, rows):
    assert marks(text) == dict.fromkeys(rows, True)


@pytest.mark.parametrize("name", ["src/summary.py", "test_sum", "all-MiniLM", "Executive summary", "mean_ms"])
@pytest.mark.parametrize(
    "text",
    [
        "k,n / All files,245 / a,120 / NAME,80 / b,45",
        "k,n / NAME,80 / a,120 / b,45 / All files,245",
        "k,n / a,120 / b,45 / NAME,80 / TOTAL,245",
        "k,n / a,120 / NAME,80 / b,45 / ,245",
        "k,n / a,120 / NAME,80 / b,45 / Everything,245",
        "k,n / a,11 / NAME,40 / Subtotal,51 / c,23 / d,70 / Subtotal,93 / Total,144",
    ],
)
def test_a_record_whose_name_holds_a_word_for_total_is_part_of_the_total(text, name):
    assert marks(text.replace("NAME", name)) == marks(text.replace("NAME", "plain")) != {}


@pytest.mark.parametrize(
    "text",
    [
        "k,n / a,4 / b,1 / total,9",
        "k,n / a,0.33 / b,0.33 / Total,0.70",
        "k,acc / a,0.9 / b,0.6 / all,0.8",
        "k,acc / a,0.9 / b,0.6 / 평균,0.75",
        "k,n,acc / a,4,0.71 / b,6,0.74 / all,10,0.93",
        "k,n / a,40 / b,12 / ,52",
        "n / 40 / 12 / 52",
        "k,n / a,4 / b,7 / Sum,12",
        "k,n / a,4 / b,7 / all-MiniLM,11",
        "k,n / a,4 / b,7 / Source: us,",
        "k,f1,n / a,0.5,1 / b,0.9,4 / weighted avg,0.8,5",
        "step,n / 5,40 / 7,12 / ,52",
        "k,n / a,140 / b,12 / Toplam,152",
        "k,t / a,900 ms / b,1.2 s / Total,2.1 s",
    ],
)
def test_either_alone_leaves_it_in_doubt(text):
    assert marks(text) == {2: False}


@pytest.mark.parametrize(
    "text",
    [
        "id,features,acc / 1,text,0.71 / 2,image,0.74 / 3,all,0.93",
        "pooling,seed,errors / mean,42,0 / sum,42,17",
        "op,ms,n / mean,2.9,1000 / sum,1.1,1000",
        "pooling,acc / cls,0.7 / mean,0.75 / max,0.9",
        "model,acc / bert,0.7 / e5,0.9 / all-MiniLM,0.8",
        "threads,ops / 1,100 / 2,200 / 3,300",
        "ms / 10 / 20 / 30",
        "k,n / a,4 / b,1 / c,5",
        "mode,n / all,4 / all,1 / all,5",
    ],
)
def test_a_record_is_not_marked_for_its_name_or_by_chance(text):
    assert marks(text) == {}


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("r[-1].passed", 59),
        ("one(r, it.suite == 'Total').passed", 59),
        ("map(r, it.passed)", [40, 12, 7, 59]),
        ("map(where(r, it.passed > 20), it.suite)", ["api", "Total"]),
        ("[count(r), count(r, it.failed > 0), count(where(r, it.failed > 0)), count(r[1:])]", [3, 2, 2, 2]),
        ("[sum(r, it.passed), max(r, it.passed), median(r, it.passed)]", [59, 40, 12]),
        ("sum(map(where(r, it.failed > 0), it.passed * 2))", 94),
        ("sum(where(r, it.passed > 50), it.passed)", 0),
        ("sum(where(r, it.suite == 'Total'), it.passed)", 59),
        ("count(r, 'Tot' in it.suite)", 1),
        ("count(r, it.suite not in ['api', 'ui', 'db'])", 0),
        ("sum([r[-1].failed, r[-1].passed])", 64),
        ("sum(map([r, r], it[-1].passed))", 118),
        ("sum([map(r, it.passed)[-1], 1])", 60),
        ("sort(r, it.passed)[-1].suite", "api"),
        ("[all(r, it.passed < 50), count(r, it.status), count(unique(r, it.suite))]", ["PASS", 1, 3]),
    ],
)
def test_a_total_can_be_read_but_is_not_aggregated(show, expression, result):
    assert show(SUITES, expression) == result


def test_the_fix_names_every_statistic_below_the_records(show):
    with pytest.raises(EvidenceError) as refusal:
        show("k,n\na,4\nb,7\nc,9\nMean,6.67\nStd,2.5", "min(r, it.n)")
    assert 'total = ["Mean", "Std"]' in refusal.value.findings[0].fix


def test_subtotals_without_a_label_are_named_by_their_lines(show):
    table = "k,n\na,4\nb,7\n,11\nc,1\nd,5\n,6"
    with pytest.raises(EvidenceError) as refusal:
        show(table, "sum(r, it.n)")
    assert 'total = ["line 4", "line 7"]' in refusal.value.findings[0].fix
    assert show(table, "sum(r, it.n)", total=["line 4", "line 7"]) == 17
    assert show("k,n\na,4\nb,7\n,2\nc,1", "sum(r, it.n)") == 14


def test_the_subtotal_of_a_single_row_is_one_too(show):
    assert show("k,n\na,4\nb,7\nSubtotal,11\nc,3\nSubtotal,3", "sum(r, it.n)") == 14


def test_the_label_may_stand_in_a_column_of_numbers(show):
    assert show("year,n\n2023,4\n2024,7\nTotal,11", "sum(where(r, it.year > 2023), it.n)") == 7


@pytest.mark.parametrize("expression", ["count(r)", "mean(r, it.acc)", "max(map(r, it.acc))", "sort(r, it.acc)"])
def test_doubt_stops_what_depends_on_it_and_names_the_option(show, expression):
    with pytest.raises(EvidenceError, match="may be a record") as refusal:
        show(IN_DOUBT, expression)
    assert refusal.value.findings[0].line == 5
    assert 'total = "overall"' in refusal.value.findings[0].fix


def test_doubt_stops_nothing_else(show):
    assert show(IN_DOUBT, "[r[-1].acc, count(r, it.acc > 0.8), count(where(r, it.split != 'overall'))]") == [0.76, 1, 3]


@pytest.mark.parametrize(("total", "count"), [("Overall", 3), ("last", 3), (["first", "last"], 2), ("none", 4)])
def test_the_option_settles_it(show, total, count):
    assert show(IN_DOUBT, "count(r)", total=total) == count


@pytest.mark.parametrize("options", [{"total": "Sum"}, {"total": "last", "format": "text"}, {"empty_rows": "drop"}])
def test_an_option_that_cannot_apply_is_refused(show, options):
    with pytest.raises(EvicardError):
        show(IN_DOUBT, "r", **options)


def build(project, table, items, option=""):
    project.write("receipts/t.csv", table)
    definition = f'title = "Suites"\n[receipts]\nr = {{ path = "receipts/t.csv"{option} }}\n'
    project.write("cards/c.toml", definition + f'[[block]]\ntype = "bars"\nbest = "max"\nitems = [{items}]\n')
    project.run("pin")
    return project.run("build", "--format", "json")


def predicate(project):
    return json.loads(project.read("cards/c.evidence.json"))["predicate"]


def stars(project):
    return [item.get("is_best", False) for item in predicate(project)["drawing"]["content"]["blocks"][0]["items"]]


@pytest.mark.parametrize(
    "items",
    [
        '{ each = "s in r", label = "{{ s.suite }}", value = "{{ s.passed }}", unit = "ms" }',
        '{ each = "s in r", label = "{{ s.suite }}", value = "{{ round(s.passed / r[0].passed, 2) }}" }',
        ", ".join(
            f'{{ label = "{{{{ r[{at}].suite }}}}", value = "{{{{ r[{at}].passed * 1 }}}}" }}' for at in range(4)
        ),
    ],
)
def test_a_total_is_drawn_but_never_the_best_and_the_evidence_says_so(project, items):
    assert build(project, SUITES, items).code == 0
    assert stars(project) == [True, False, False, False]
    assert predicate(project)["totals"] == [{"receipt": "receipts/t.csv", "pointer": "/3"}]


def test_best_asks_for_the_option_and_a_reader_gets_it_too(project):
    items = '{ each = "s in r", label = "{{ s.split }}", value = "{{ s.acc }}" }'
    assert build(project, IN_DOUBT, items).rules == {"ambiguous-total"}
    assert build(project, IN_DOUBT, items, ', total = ["en", "overall"]').code == 0
    assert stars(project) == [False, False, True, False]
    assert project.run("verify", "cards/c.svg", "--receipts", "receipts").code == 0


def test_a_sum_of_two_rows_under_an_unknown_label_is_in_doubt():
    assert marks("k,n / api,40 / ui,12 / Tutto,52") == {2: False}
    assert marks("k,n / api,40 / ui,12 / db,53") == {}
    assert marks("k,n / api,2 / ui,3 / db,5") == {}
