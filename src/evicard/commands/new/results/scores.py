"""A result for each name: bars for one measure, a table for several, and a ranking where the names are rivals."""

from evicard.commands.new.draft import Draft, Item, hole, quoted
from evicard.commands.new.results.hints import choice_hints
from evicard.commands.new.results.measures import Measure
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.selection import MAX_ROWS, count_of_total, helper, outside, subtask_prefixes, without
from evicard.commands.new.results.vocabulary import Rank

_MAX_POINTS = 12


def add_scores(draft: Draft, reading: Reading) -> None:
    table, shown, names = reading.table, reading.columns, reading.names
    main = shown[0]
    is_comparable = reading.is_certain and not reading.is_mixed and len(table.rows) > 1
    are_rivals = is_comparable and _are_rivals(reading)
    rows, part = _selected(draft, reading, is_ranked=are_rivals and not main.is_samples)
    title = " · ".join(filter(None, [reading.label(main.keys) if len(shown) == 1 else "", part])) or None
    item: Item = {"each": f"row in {rows}", "label": reading.name_of("row", names)}
    if len(shown) == 1 and (reading.unit or is_comparable):
        item |= unit_of(reading, main, "row")
    if len(shown) == 1 and is_comparable:
        item |= {"value": hole(main.shown(table, "row"))}
        draft.block("bars", [item], title=title, best=main.best if are_rivals else None)
    else:
        item["cells"] = [hole(_cell(reading, each)) for each in shown]
        item["label"] = reading.name_of("row", names, is_headed=True)
        # The rows that are left out may hold the best of any column but the one that ranks them.
        marked = [column(reading, each, are_rivals and (each is main or not part)) for each in shown]
        columns = [reading.heading(names), *marked]
        if part and are_rivals:
            part += f", by {reading.label(main.keys)}"
        draft.block("table", [item], title=part[:1].upper() + part[1:] or None, columns=columns)
    if are_rivals and len(reading.shown) == 1 and main.rank == Rank.SCORE and not (main.is_samples or main.is_text):
        _add_cost(draft, reading, rows)
    reading.note_more(draft, shown)
    draft.hints += choice_hints(reading, shown, names)


def unit_of(reading: Reading, measure: Measure, row: str = "") -> Item:
    """An item's `unit`: the one that the measure's key names, or else that of `row`. Neither if the two disagree."""
    if reading.has_two_units:
        return {}
    if measure.unit:
        return {"unit": measure.unit}
    return {"unit": hole(reading.table.cell(row, reading.unit))} if row and reading.unit else {}


def column(reading: Reading, measure: Measure, are_rivals: bool) -> Item | str:
    label = reading.label(measure.keys)
    return {"label": label, "best": measure.best} if are_rivals and measure.best else label


def _are_rivals(reading: Reading) -> bool:
    """Whether the rows did the same job, so that they have an order. Tasks and test cases have none."""
    if reading.table.is_object and not reading.table.path:
        return reading.shown[0].rank == Rank.SCORE and len(reading.table.rows) > MAX_ROWS and _is_full(reading)
    first, *others = reading.names
    is_unnamed = not first[-1].strip() or first[-1].lower().startswith(("column", "unnamed"))
    is_rival = reading.competes(first) or (is_unnamed and reading.shown[0].rank == Rank.SCORE)
    # A model at another size is one more entry on the board, where few models have several.
    is_rare = len(reading.groups([first])) * 1.3 > len(reading.table.rows)
    return is_rival and (is_rare or all(map(reading.competes, others)))


def _is_full(reading: Reading) -> bool:
    """Whether most rows have several of the same scores, as models do, while tasks each have their own."""
    return sum(len(each.numbers) * 4 >= len(reading.table.rows) * 3 for each in reading.shown) > 1


def _cell(reading: Reading, measure: Measure) -> str:
    """A measure that does not apply to a row leaves its cell empty. One that is null is a GAP."""
    table = reading.table
    if len(measure.keys) > 1 + table.is_object or all(table.has(row, measure.keys) for row in table.rows):
        return measure.shown(table, "row")
    holder = "row.value" if table.is_object else "row"
    return f"'' if {quoted(measure.keys[-1])} not in {holder} else {measure.shown(table.holding(measure.keys), 'row')}"


def _selected(draft: Draft, reading: Reading, *, is_ranked: bool) -> tuple[str, str]:
    """The expression for the rows to show, and the words for which part of the table they are."""
    table, main, rows = reading.table, reading.shown[0], reading.rows
    needed = [main] if is_ranked else reading.shown
    kept = [at for at in range(len(table.rows)) if any(table.columns[each.keys][at] is not None for each in needed)]
    conditions = []
    if len(kept) < len(table.rows) and (is_ranked or table.is_object or len(table.rows) > MAX_ROWS):
        conditions.append(" or ".join(f"known({table.cell('it', each.keys)})" for each in needed))
    else:
        kept = list(range(len(table.rows)))
    names = [table.columns[reading.names[0]][at] for at in kept]
    prefixes = []
    if not is_ranked and all(isinstance(name, str) for name in names):
        prefixes = subtask_prefixes(names, reading.rules)
        conditions = [f"({each})" if prefixes and " or " in each else each for each in conditions]
        conditions += outside(table.cell("it", reading.names[0]), prefixes)
    is_cut = sum(not any(prefix in str(name) for prefix in prefixes) for name in names) > MAX_ROWS
    if conditions:
        rows = f"where({rows}, {' and '.join(conditions)})"
    if is_ranked:
        key = f"quantity({table.cell('it', main.keys)})" if main.is_text else table.cell("it", main.keys)
        rows = f"sort({rows}, {key}{'' if main.best == 'min' else ', reverse=true'})"
    if not is_cut and not conditions:
        return rows, ""
    rows = helper(draft, "shown", f"{rows}[:{MAX_ROWS}]" if is_cut else rows)
    lead = "the first " if is_cut else ""
    if is_cut and is_ranked:
        lead = "the lowest " if main.best == "min" else "the highest "
    return rows, f"{lead}{count_of_total(rows, reading.rows)} results{without(prefixes)}"


def _add_cost(draft: Draft, reading: Reading, rows: str) -> None:
    """Plots the score against what it cost. A cost of zero is taken as not recorded."""
    table, main = reading.table, reading.shown[0]
    cost = next((each for each in reading.measures if each.word in ("cost", "price", "비용")), None)
    if not cost or cost.is_text or cost.is_samples or len(set(cost.numbers)) < 3:
        return
    paid = table.cell("it", cost.keys)
    priced = helper(draft, "priced", f"where({rows}, known({paid}) and {paid} > 0)[:{_MAX_POINTS}]")
    point = {
        "each": f"row in {priced}",
        "label": reading.name_of("row", reading.names),
        "x": hole(cost.shown(table, "row")),
        "y": hole(main.shown(table, "row")),
    }
    title = f"The first {hole(f'count({priced})')} of these that state a cost"
    draft.block("scatter", [point], title=title, x_title=reading.label(cost.keys), y_title=reading.label(main.keys))
