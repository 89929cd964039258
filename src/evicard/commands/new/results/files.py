"""One card for several files of one kind, as an evaluation writes one for each model."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import PurePosixPath

from evicard.commands.new import harmless, reports, verdicts
from evicard.commands.new.draft import Draft, Item, hole, member, quoted
from evicard.commands.new.fields import Keys, fields
from evicard.commands.new.request import Choices, Given
from evicard.commands.new.results import curves, main_readings
from evicard.commands.new.results.hints import choice_hints
from evicard.commands.new.results.measures import Measure
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.scores import column
from evicard.commands.new.results.selection import MAX_ROWS, count_of_total, helper, outside, subtask_prefixes, without
from evicard.commands.new.results.tables import Table
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules
from evicard.receipts.capture.record import is_capture
from evicard.values.scope import Attached

_FILES = "_files"
_MAX_ACROSS = 6
_MAX_TABLES = 3
_FILE_NAME = re.compile(r"(?<=\()file(?=\))|(?<=\{\{ )file\b")
"""`file` as an argument or at the start of an expression. Elsewhere it is a key, or a part of the files' names."""
_SIZE = re.compile(r"(?<![a-z0-9.])(\d+(?:\.\d+)?)([kmbt])(?![a-z0-9])", re.IGNORECASE)


def groups(files: list[Given], attached: Attached, rules: DraftRules, choices: Choices) -> Iterator[list[Given]]:
    """All files of plain data, and then those of each shape. One with a verdict needs a card of its own."""
    plain = []
    for file in files:
        data = file.value.data
        is_plain = isinstance(data, dict | list) and not (is_capture(data) or reports.reports_in(file.value, attached))
        if is_plain and (choices.value or not verdicts.listing("r", [data], [], rules).kinds[0]):
            plain.append(file)
    yield plain
    shapes: dict[object, list[Given]] = {}
    for file in plain if len(plain) > 2 else ():
        found = main_readings("r", file.value, rules, choices)
        own = frozenset(file.value.data) if isinstance(file.value.data, dict) else file.path
        shapes.setdefault((found[0].table.path, found[0].measures[0].keys) if found else own, []).append(file)
    yield from (group for group in shapes.values() if len(group) < len(plain))


def fill_draft(draft: Draft, files: list[Given], attached: Attached, rules: DraftRules, choices: Choices) -> bool:
    """False if the files do not measure the same thing."""
    files = _by_size(files)
    label = file_label(files, rules)
    if not label:
        return False
    if "match(" in label:
        draft.header["subtitle"] = _shared_ending([PurePosixPath(file.path).stem for file in files], rules)[1:]
    add_files(draft, files)
    found = [main_readings(name, file.value, rules, choices) for name, file in zip(draft.receipts, files, strict=True)]
    readings = [own[0] for own in found if len(own) == 1 and own[0].is_certain]
    if (
        len(readings) == len(files)
        and len({(each.table.path, each.table.is_object, each.table.lists) for each in readings}) == 1
    ):
        # All rows as one table, so that an expression suits each file.
        first = readings[0].table
        strays = list(dict.fromkeys(key for each in readings for key in each.table.strays))
        table = Table(
            first.path,
            [row for each in readings for row in each.table.rows],
            first.is_object,
            strays,
            lists=first.lists,
        )
        whole = Reading.of(table, "r1", files[0].value.data, choices, rules)
        if whole.measures and (_add_logs(draft, whole, readings, label) or _add_tasks(draft, whole, readings, label)):
            return True
    if all(found) and _add_stacked(draft, found, label):
        return True
    # Beside tables of scores, the time that each evaluation took is no result.
    least = min((own[0].measures[0].rank for own in found if own), default=Rank.VALUE)
    return _add_figures(draft, files, label, min(least, Rank.VALUE), rules, choices)


def add_files(draft: Draft, files: list[Given]) -> None:
    """Adds the files as the receipts `r1`, `r2` and so on, and as the list `_files`."""
    draft.receipts |= {f"r{at}": file.entry for at, file in enumerate(files, 1)}
    draft.values[_FILES] = hole(f"[{', '.join(draft.receipts)}]")


def _by_size(files: list[Given]) -> list[Given]:
    """In the order given, unless each is named for a size: a shell puts `12b` before `70m`."""
    sizes = [_SIZE.findall(file.path) for file in files]
    if not all(sizes):
        return files
    keys = [Decimal(found[-1][0]) * 1000 ** "kmbt".index(found[-1][1].lower()) for found in sizes]
    return [file for _, file in sorted(zip(keys, files, strict=True), key=lambda pair: pair[0])]


def file_label(files: list[Given], rules: DraftRules) -> str | None:
    """The text that tells each `file` from the others: a field such as `model`, its name, or its folder's."""
    records = [fields(file.value.data) if isinstance(file.value.data, dict) else {} for file in files]
    options: dict[str, list[str]] = {}
    for keys in records[0]:
        names = [record.get(keys) for record in records]
        is_name = harmless.names_the_subject(keys[-1], of_a_row=False) and "version" not in keys[-1].lower()
        if is_name and all(isinstance(name, str) for name in names) and rules.can_show_field(keys, names):
            options[hole(member("file", *keys))] = [*map(str, names)]
    paths = [PurePosixPath(file.path) for file in files]
    if ending := _shared_ending([path.stem for path in paths], rules):
        pattern = quoted(f"^(.+){re.escape(ending)}$")
        options[hole(f"match(stem(file), {pattern})")] = [path.stem.removesuffix(ending) for path in paths]
    options[hole("stem(file)")] = [path.stem for path in paths]
    options[hole("folder(file)")] = [path.parent.name for path in paths]
    options[hole("folder(file)") + "/" + hole("name(file)")] = [f"{path.parent.name}/{path.name}" for path in paths]
    return next(
        (text for text, names in options.items() if len({*names}) == len(files) and rules.can_show(*names)), None
    )


def label_of(label: str, receipt: str) -> str:
    """A `file_label` with the expression `receipt` in place of the name `file`."""
    return _FILE_NAME.sub(receipt, label)


def _shared_ending(stems: list[str], rules: DraftRules) -> str:
    """The words that end every name, as `_step1000` may. They tell no file from another."""
    endings = (stems[0][found.start() :] for found in re.finditer(r"(?<=\w)[-_](?=[A-Za-z])", stems[0]))
    shared = (end for end in endings if all(stem.endswith(end) and stem != end for stem in stems))
    return next((end for end in shared if rules.verbatim(end[1:])), "")


def _shared(whole: Reading, readings: list[Reading]) -> list[Measure]:
    return [each for each in whole.measures if all(any(own.keys == each.keys for own in r.measures) for r in readings)]


def _add_logs(draft: Draft, whole: Reading, readings: list[Reading], label: str) -> bool:
    """A chart for each measure, with a curve for each file."""
    axes = {curves.axis_of(each) for each in readings}
    axis = axes.pop() if len(axes) == 1 else None
    if not axis or len(readings) > curves.MAX_CURVES or any(curves.runs_of(each, axis) for each in readings):
        return False
    shared = [each for each in _shared(whole, readings) if all(curves.can_draw(r.table, axis, each) for r in readings)]
    for [measure] in curves.charts(shared, chosen=bool(whole.choices.value), alone=True):
        item = {"each": f"file in {_FILES}", "label": label}
        item |= curves.curve(whole.table, whole.table.expression("file"), axis, measure)
        draft.block("line", [item], title=readings[0].label(measure.keys), x_title=curves.axis_title(readings[0], axis))
    if not draft.blocks:
        return False
    draft.header["subtitle"] = curves.LEGEND_SUBTITLE
    draft.hints.append(f"Each file is a log along `{whole.table.spelt(axis)}`. Choose other curves with --value.")
    return True


def _add_tasks(draft: Draft, whole: Reading, readings: list[Reading], label: str) -> bool:
    """Files by the names of their rows: a table for each measure that brings rows which no earlier one has."""
    table = whole.table
    names = [keys for keys in whole.labels if all(keys in each.labels for each in readings)]
    name = next((keys for keys in names if all(_is_named_by(each, keys) for each in readings)), None)
    shared = _shared(whole, readings)
    if (
        not name
        or not shared
        or table.has_totals
        or all(len(each.table.rows) == 1 and not table.is_object for each in readings)
    ):
        return False
    if len(whole.groups([name])) == len(table.rows):
        return False  # No two files have a row in common.
    seen: set[str] = set()
    shown: list[Measure] = []
    for measure in shared:
        pairs = zip(table.columns[name], table.columns[measure.keys], strict=True)
        held = list(dict.fromkeys(str(task) for task, value in pairs if value is not None))
        is_peer = measure.rank <= max(shared[0].rank, Rank.LOSS) and not seen.issuperset(held)
        if whole.choices.value or (is_peer and len(shown) < _MAX_TABLES and (not shown or seen.isdisjoint(held))):
            _add_matrix(draft, whole, readings, name, measure, held, label)
            shown.append(measure)
            seen.update(held)
    draft.hints += choice_hints(whole, shown, [name])
    return True


def _is_named_by(reading: Reading, name: Keys) -> bool:
    """Whether each of these names stands for one result: a row, or the repeated runs of one thing."""
    is_unique = len(reading.groups([name])) == len(reading.table.rows)
    return is_unique or (reading.is_repeated and reading.names == [name] and not reading.unlike)


def _add_matrix(
    draft: Draft,
    whole: Reading,
    readings: list[Reading],
    name: Keys,
    measure: Measure,
    held: list[str],
    label: str,
) -> None:
    table = whole.table
    if "_rows" not in draft.values:
        helper(draft, "rows", f"flatten({_FILES}, {table.expression('it')})")
        helper(draft, "names", f"unique(_rows, {table.cell('it', name)})")
    prefixes = subtask_prefixes(held, whole.rules) if isinstance(table.columns[name][0], str) else []
    is_partial = len(held) < len(whole.groups([name]))
    conditions = [f"known({table.cell('it', measure.keys)})"] if is_partial else []
    conditions += outside(table.cell("it", name), prefixes)
    count = sum(not any(prefix in task for prefix in prefixes) for task in held)
    tasks, title = "_names", next(each for each in readings if measure.keys in each.table.columns).label(measure.keys)
    if conditions or count > MAX_ROWS:
        if conditions:
            tasks = f"unique(where(_rows, {' and '.join(conditions)}), {table.cell('it', name)})"
        lead = ""
        if count > MAX_ROWS:
            tasks, lead = f"{tasks}[:{MAX_ROWS}]", "the first "
        tasks = helper(draft, "_".join(re.findall("[a-z]+", measure.name.lower())) or "shown", tasks)
        title += f" · {lead}{count_of_total(tasks, '_names')} results{without(prefixes)}"

    sizes = {size for each in readings for size in each.groups([name]).values()}
    is_everywhere = all(len(each.groups([name])) == len(whole.groups([name])) for each in readings)
    if sizes == {1} and len(table.holding(measure.keys).rows) == len(readings) * len(held):
        table, is_everywhere = table.holding(measure.keys), True
    if table.is_object:
        holder = member("file", *table.path)
        # `shown` reads an entry as `ROW.value`, but here it is looked up by its key. No key holds a NUL.
        value = measure.shown(table, "\0").replace("\0.value", f"{holder}[task]")
        is_held = f"task in {holder}"
    else:
        rows = f"{table.expression('file')}, {table.cell('it', name)} == task"
        value, is_held = measure.shown(table, f"one({rows})"), f"count({rows}) > 0"
        if sizes != {1}:
            value, title = measure.mean(table, f"where({rows})", may_be_one=1 in sizes), f"Mean of runs: {title}"
    if not is_everywhere:
        value = f"none if not {is_held} else {value}"
    by_file = {"each": f"file in {_FILES}", "label": label}
    by_task = {"each": f"task in {tasks}", "label": hole("task")}
    if measure.best and not whole.is_mixed:
        by_task["best"] = measure.best
    down, across = (by_task, by_file) if len(readings) <= _MAX_ACROSS or count > len(readings) else (by_file, by_task)
    item: Item = down | {"cells": [{"each": across["each"], "value": hole(value)}]}
    draft.block("table", [item], title=title, columns=[whole.heading([name]), across])


def _add_stacked(draft: Draft, found: list[list[Reading]], label: str) -> bool:
    """The rows of each file under one another, where the files measure the same of different things."""
    readings = [reading for own in found for reading in own]
    main = readings[0].measures[0]
    is_alike = all(each.is_certain and each.measures[0].keys == main.keys for each in readings)
    if not is_alike or sum(len(each.table.rows) for each in readings) > 2 * MAX_ROWS:
        return False
    if any(len(each.groups(each.names)) < len(each.table.rows) or curves.axis_of(each) for each in readings):
        return False
    items = []
    for reading in readings:
        parts = [label_of(label, reading.receipt)]
        if len({each.table.path for each in readings}) > 1:
            parts.append(reading.rules.label(reading.receipt, reading.table.path))
        if len(reading.table.rows) > 1 or reading.table.is_object:
            parts.append(reading.name_of("row", reading.names))
        value = hole(reading.measures[0].shown(reading.table, "row"))
        items.append({"each": f"row in {reading.rows}", "label": " · ".join(filter(None, parts)), "value": value})
    del draft.values[_FILES]
    draft.block("table", items, title=readings[0].label(main.keys))
    draft.hints += choice_hints(readings[0], [main], readings[0].names)
    return True


def _add_figures(
    draft: Draft, files: list[Given], label: str, least: Rank, rules: DraftRules, choices: Choices
) -> bool:
    """A row for each file, with the figures that all of them hold, if one is at `least` as likely a result."""
    records = [file.value.data for file in files]
    if not all(isinstance(record, dict) for record in records):
        return False
    reading = Reading.of(Table((), records), _FILES, records[0], choices._replace(by=()), rules)
    reading.candidates = [each for each in reading.candidates if None not in reading.table.columns[each.keys]]
    if not reading.measures or not (choices.value or reading.measures[0].rank <= least):
        return False
    shown = reading.shown
    # Files that name different tasks hold no rivals.
    subjects = [keys for keys in reading.table.columns if re.search("task|dataset|benchmark", keys[-1].lower())]
    are_rivals = all(len(reading.groups([keys])) == 1 for keys in subjects)
    item: Item = {"each": f"file in {_FILES}", "label": label}
    values = [hole(each.shown(reading.table, "file")) for each in shown]
    if len(shown) == 1 and are_rivals:
        draft.block("bars", [item | {"value": values[0]}], title=reading.label(shown[0].keys), best=shown[0].best)
    else:
        draft.block(
            "table",
            [item | {"cells": values}],
            columns=["Name", *(column(reading, each, are_rivals) for each in shown)],
        )
    reading.note_more(draft, shown)
    draft.hints += [hint for hint in choice_hints(reading, shown, []) if "--by" not in hint]
    return True
