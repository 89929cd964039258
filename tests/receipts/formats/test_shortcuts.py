"""Reading a table leaves out work that cannot change the result. Each shortcut is compared with the whole work."""

import random
from decimal import Decimal

from evicard.base.findings import EvidenceError
from evicard.receipts.formats import cells, parse_table
from evicard.receipts.formats.totals import judging, labels

LABELS = (
    *("Total", "Grand total", "Sub-total", "TOTAL:", "All suites", "all-MiniLM", "sum", "macro avg", "total_ms"),
    *("Gesamtsumme", "합계", "전체 평균", "Итого", "Σ", "", "", "rest", "run9"),
)
SPELLINGS = (
    *["{:.0f}"] * 3,
    *("{:.2f}", "{:.3f}", "{:,.1f}", "{:.1f}%", "${:.2f}", "{:.0f} ms", "{:.2e}", "{:+.1f}", "{:.0f}건"),
)
ODD_CELLS = ("", "NA", "-", "nan", "n/a", "slow", "007", "1,234", "1.234", "1 200", "−3", "1.2.3", ".5", "5.", "٣")


def table(rng):
    """A table of a few columns, each spelt in its own way, in which some rows may sum up or average others."""
    width, swap_marks = rng.randint(1, 3), rng.random() < 0.25
    spellings = rng.choices(SPELLINGS, k=width)
    low = rng.choice((0, 0, -50))
    rows = [
        (f"run{number}", [Decimal(rng.randint(low, rng.choice((9, 90, 9000)))) / 4 for _ in range(width)])
        for number in range(rng.choice((2, 3, 5, 9, 30)))
    ]
    for _ in range(rng.randrange(3)):
        end = rng.choice((len(rows), rng.randint(1, len(rows))))
        divisor = rng.choice((1, 1, 1, end))
        figures = [sum(parts[at] for _, parts in rows[:end]) / divisor for at in range(width)]
        rows.insert(rng.choice((end, end, 0)), (rng.choice(LABELS), figures))

    def spelt(spelling, figure):
        if rng.random() < 0.02:
            return rng.choice(ODD_CELLS)
        return spelling.format(figure).translate(str.maketrans(".,", ",.") if swap_marks else {})

    lines = [";".join([label, *map(spelt, spellings, figures)]) for label, figures in rows]
    return "\n".join([";".join(["name", *"xyz"[:width]]), *lines])


def outcome(text):
    try:
        rows, totals = parse_table(text.encode(), "csv")
        return [[(type(cell), getattr(cell, "text", cell), cell) for cell in row.values()] for row in rows], totals
    except EvidenceError as error:
        return error.findings, []


def tables_and_outcomes(seed):
    rng = random.Random(seed)
    return {text: outcome(text) for text in (table(rng) for _ in range(600))}


def test_a_column_of_plain_numbers_is_read_as_any_other(monkeypatch):
    found = tables_and_outcomes(1)
    monkeypatch.setattr(cells._Reading, "reader", lambda self, shapes: self.value)
    assert [text for text in found if outcome(text) != found[text]] == []


def test_no_quick_look_rules_out_a_total(monkeypatch):
    monkeypatch.setattr(judging, "_FIRST_ROWS", 3)
    found = tables_and_outcomes(2)
    assert sum(bool(totals) for _, totals in found.values()) > 150
    monkeypatch.setattr(labels, "_may_hold_label", lambda column: True)
    monkeypatch.setattr(judging, "_may_be_sum", lambda column, index, rows: True)
    monkeypatch.setattr(judging, "is_far_from", lambda figure, total: False)
    monkeypatch.setattr(cells, "may_hold_figures", lambda column: True)
    assert [text for text in found if outcome(text) != found[text]] == []


def test_a_total_is_found_though_late_rows_take_away_from_it():
    lines = [f"run{number},{figure}" for number, figure in enumerate([1000] * 300 + [-290_000] + [7] * 30)]
    _, (total,) = outcome("\n".join(["name,gain", *lines, "net,10210"]))
    assert total.index == 331
