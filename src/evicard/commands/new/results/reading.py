"""How a table reads as results: what was measured, what names each result, and which rows repeat a run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

from evicard.commands.new import harmless
from evicard.commands.new.draft import Draft, hole, quoted
from evicard.commands.new.fields import Keys, is_verdict
from evicard.commands.new.request import Choices
from evicard.commands.new.results import vocabulary
from evicard.commands.new.results.measures import Measure, find_measures
from evicard.commands.new.results.tables import NAME, Table
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules, is_number
from evicard.values.times import instant
from evicard.values.units import unit_named

MAX_MEASURES = 4
_MAX_COLUMNS = 6
_SHORT_TABLE = 24
_MAX_NAMES = 4
_NAMES_CHECKED = 3000
_MAX_LEVELS = 12
"""The most values that a factor of a planned comparison has."""
_METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}


@dataclass
class Reading:
    table: Table
    receipt: str
    """The name of its receipt in the draft."""
    candidates: list[Measure]
    """Every field that holds figures, likeliest result first."""
    choices: Choices
    rules: DraftRules
    _groups: dict[tuple[Keys, ...], Counter[tuple[Any, ...]]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, table: Table, receipt: str, data: Any, choices: Choices, rules: DraftRules) -> "Reading":
        return cls(table, receipt, find_measures(table, data, rules), choices, rules)

    @property
    def rows(self) -> str:
        return self.table.expression(self.receipt)

    @cached_property
    def measures(self) -> list[Measure]:
        """The candidates that may be results. With `--value`, those that it names, or none if one is missing."""
        if self.choices.value:
            named = {measure.name: measure for measure in self.candidates}
            return [named[name] for name in self.choices.value] if named.keys() >= {*self.choices.value} else []
        free = [each for each in self.candidates if each.rank != Rank.SETTING and each.name not in self.choices.by]
        return [each for each in free if not self._is_parameter(each)] or free[-1:]

    @cached_property
    def shown(self) -> list[Measure]:
        return self.peers if self.choices.value else self.peers[:MAX_MEASURES]

    @cached_property
    def _wanted(self) -> list[Measure]:
        """What the table puts side by side, such as a score and its latency. A long ranking shows its score alone."""
        is_ranking = len(self.table.rows) > _SHORT_TABLE and len(self.peers) == 1
        is_stacked = self.is_mixed and self.measures[0].rank >= Rank.VALUE
        if self.choices.value or self.unit or is_stacked or is_ranking:
            return self.peers
        others = [each for each in self.measures[1:] if each in self.peers or self._varies(each)]
        # First the same figure of other subjects, as in `a_median_ms` and `b_median_ms`, then one of each kind.
        seen = Counter([self.measures[0].word])
        ending = vocabulary.words(self.measures[0].name).partition("_")[2]
        order = {}
        for each in others:
            is_same_figure = ending and vocabulary.words(each.name).partition("_")[2] == ending
            is_minor = each.rank == Rank.UNKNOWN or vocabulary.prominence(each.keys) > 1
            order[each.keys] = (is_minor, not is_same_figure, seen[each.word])
            seen[each.word] += 1
        return [self.measures[0], *sorted(others, key=lambda each: order[each.keys])]

    @cached_property
    def columns(self) -> list[Measure]:
        """The measures for a table with a row for each name. The result leads, and the rest keep their order."""
        if self._wanted is self.peers:
            return self.shown
        order = list(self.table.columns)
        most = _MAX_COLUMNS if len(self.table.rows) <= _SHORT_TABLE // 2 else MAX_MEASURES
        return sorted(self._wanted[:most], key=lambda each: (each is not self.measures[0], order.index(each.keys)))

    def _varies(self, measure: Measure) -> bool:
        column = self.table.columns[measure.keys]
        is_known = measure.rank < Rank.UNKNOWN or not all(isinstance(number, int) for number in measure.numbers)
        if len(column) > _SHORT_TABLE:
            is_known = measure.rank < Rank.VALUE
        return is_known and column.count(None) * 4 <= len(column) and len({*map(str, column)}) > 1

    @cached_property
    def peers(self) -> list[Measure]:
        """The result, and the measures that belong beside it."""
        if self.choices.value:
            return self.measures
        first, *others = self.measures
        peers = [each for each in others if each.rank == first.rank or first.rank >= Rank.VALUE]
        if first.rank == Rank.VALUE:
            # A `value` that only other rows have is of another kind.
            has_first = [value is not None for value in self.table.columns[first.keys]]
            peers = [
                each
                for each in peers
                if any(value is not None for value in compress(self.table.columns[each.keys], has_first))
            ]
        elif first.name[-1].isdigit() and "rate" in first.word:
            peers = [each for each in peers if each.name[:-1] != first.name[:-1]]
        return [first, *peers]

    @property
    def is_certain(self) -> bool:
        main = self.measures[0]
        return bool(self.choices.value) or main.rank < Rank.UNKNOWN or main.is_sorted or len(self.measures) == 1

    def note_more(self, draft: Draft, drawn: list[Measure]) -> None:
        """Says on the card that measures like those drawn were left out, as the other tasks of a board may be."""
        if len(self._wanted) > len(drawn):
            draft.left_out.add("measures")

    @cached_property
    def labels(self) -> list[Keys]:
        """The fields that may name a result on the card: those of `--by`, then texts, then parameters."""
        columns = self.table.columns
        chosen = [keys for name in self.choices.by for keys in columns if self.table.spelt(keys) == name]
        chosen = [keys for keys in chosen if self._is_complete(keys) and self.rules.can_show(*self._distinct(keys))]
        texts = sorted(filter(self._can_name, columns), key=self._is_minor)
        parameters = [each.keys for each in self.candidates if self._is_parameter(each) and each not in self.measures]
        return list(dict.fromkeys([*chosen, *texts, *(keys for keys in columns if keys in parameters)]))

    @cached_property
    def names(self) -> list[Keys]:
        """The fewest labels that tell the results apart."""
        names = self.labels[: len(self.choices.by)]
        for keys in self.labels[len(names) :]:
            is_enough = names and len(self.groups(names)) >= 0.95 * len(self.table.rows)
            if not is_enough and len(names) < _MAX_NAMES and len(self.groups([*names, keys])) > len(self.groups(names)):
                names.append(keys)
        return names or [keys for keys in self.labels[:1] if isinstance(self.table.columns[keys][0], str)]

    @property
    def has_names(self) -> bool:
        """Whether the table has every field that `--by` asks for."""
        return tuple(map(self.table.spelt, self.labels[: len(self.choices.by)])) == self.choices.by

    @property
    def has_choices(self) -> bool:
        return bool(self.measures) and self.has_names

    def groups(self, names: Sequence[Keys]) -> Counter[tuple[Any, ...]]:
        """How many rows have each combination of these fields, in order of first appearance."""
        if not names:
            return Counter({(): len(self.table.rows)})
        if (key := tuple(names)) not in self._groups:
            self._groups[key] = Counter(zip(*(map(str, self.table.columns[keys]) for keys in names), strict=True))
        return self._groups[key]

    @cached_property
    def unlike(self) -> list[Keys]:
        """The fields that differ among rows of one name, and so show that those are no repeats of one run."""
        columns, measured = self.table.columns, {each.keys for each in self.candidates}
        texts = [keys for keys in columns if any(isinstance(value, str | bool) for value in columns[keys])]
        texts = [keys for keys in texts if keys not in measured and not vocabulary.error_of(keys[-1])]
        texts = [keys for keys in texts if not (self.choices.by or self._marks_a_run(keys))]
        steps = [keys for keys in columns if vocabulary.axis_order(keys[-1]) is not None]
        steps = [keys for keys in steps if not vocabulary.counts_repeats(keys[-1])]
        found: list[Keys] = []
        size = len(self.groups(self.names))
        for keys in (*texts, *self.labels, *steps):
            if size < len(self.table.rows) and (finer := len(self.groups([*self.names, *found, keys]))) > size:
                found, size = [*found, keys], finer
        return found

    @cached_property
    def is_repeated(self) -> bool:
        """Whether rows that agree in their `names`, and in what is `unlike`, are runs of which a mean may be taken."""
        sizes = self.groups([*self.names, *self.unlike]).values()
        # Where only a few names recur, something else was varied there, as in an ablation.
        has_repeats = sum(size > 1 for size in sizes) * 2 >= len(sizes)
        # A field that sets runs apart is typed into the definition, which is published.
        can_group = all(self._is_complete(keys) and self.rules.can_show(*keys) for keys in self.unlike)
        return has_repeats and can_group and self.is_fully_named and not any(each.is_samples for each in self.shown)

    @property
    def is_ambiguous(self) -> bool:
        """Whether many results share their name with another, so that a reader cannot tell which are comparable."""
        return len(self.groups([*self.names, *self.unlike])) >= 1.25 * len(self.groups(self.names))

    @property
    def is_fully_named(self) -> bool:
        """Whether every row has each of the `names`, as grouping needs. Only some tools may have a `level`."""
        return all(map(self._is_complete, self.names))

    @cached_property
    def unit(self) -> Keys | None:
        """The field in which each row gives its own unit."""
        found = [keys for keys in self.table.columns if vocabulary.words(keys[-1]) in ("unit", "units", "단위")]
        return next((keys for keys in found if keys in self.labels), None) if len(self.shown) == 1 else None

    @cached_property
    def has_two_units(self) -> bool:
        """Whether the result's key names one unit, and a row another of that kind, as `time_ms` beside `s` does."""
        if not (self.unit and self.shown[0].unit):
            return False
        in_key = unit_named(self.shown[0].unit)
        in_rows = (unit_named(name) for name in self.table.columns[self.unit] if isinstance(name, str) and name.strip())
        return any(unit.kind == in_key.kind and not unit.equals(in_key) for unit in in_rows)

    @property
    def is_mixed(self) -> bool:
        """Whether one column holds several measures, as it does beside a column `metric`."""
        kinds = [keys for keys in self.table.columns if harmless.names_a_measure(keys[-1])]
        return any(len(self.groups([keys])) > 1 for keys in kinds)

    def competes(self, keys: Keys) -> bool:
        """Whether the names in this field are rivals. An HTTP `method` is not."""
        is_rival = vocabulary.names_competitors(self.table.own(keys)[-1])
        return is_rival and not self.is_ambiguous and str(self.table.columns[keys][0]) not in _METHODS

    def label(self, keys: Keys) -> str:
        return self.table.label(self.receipt, keys, self.rules)

    def heading(self, names: Sequence[Keys]) -> str:
        """The heading of the column that holds these names."""
        own = [keys for keys in names if not (self.table.is_object and keys == NAME)]
        return " · ".join(filter(None, (self.rules.heading(keys[-1]) for keys in own))) or "Name"

    def name_of(self, row: str, names: Sequence[Keys], *, is_headed: bool = False) -> str:
        """The text that names a row. A number is led by its key, unless it stands alone under a heading."""
        if is_headed and len(names) == 1:
            return hole(self.table.cell(row, names[0]))
        text = ""
        for keys in names:
            cell, column = self.table.cell(row, keys), self.table.columns[keys]
            lead = " · " if text else ""
            if None in column and (label := self.rules.verbatim(self.table.spelt(keys))):
                text += hole(f"{quoted(f'{lead}{label} ')} ~ {cell} if known({cell}) else ''")
            else:
                text += lead + (f"{self.label(keys)} " if is_number(column[0]) else "") + hole(cell)
        return text

    def verdict_columns(self) -> list[Keys]:
        judged = [keys for keys, column in self.table.columns.items() if is_verdict(keys, column, self.rules)]
        return [keys for keys in judged if self.rules.can_show_field(keys, [])]

    @property
    def possible_names(self) -> list[Keys]:
        """The fields to offer for `--by`: the labels, and text that a draft does not show unasked."""
        measured = {each.keys for each in self.candidates}
        texts = [keys for keys, column in self.table.columns.items() if isinstance(column[0], str)]
        texts = [keys for keys in texts if self._is_complete(keys) and self.rules.can_show_field(keys, [])]
        return list(dict.fromkeys([*self.labels, *(keys for keys in texts if keys not in measured)]))

    def _distinct(self, keys: Keys) -> list[Any]:
        return list({str(value): value for value in self.table.columns[keys]}.values())[:_NAMES_CHECKED]

    def _is_complete(self, keys: Keys) -> bool:
        return all(isinstance(value, str | bool) or is_number(value) for value in self.table.columns[keys])

    def _can_name(self, keys: Keys) -> bool:
        """Whether the field holds names that are known to be harmless."""
        if self.table.is_object and keys == NAME:
            names = self._distinct(keys)
            return self.rules.can_show(*names) and not any(harmless.has_private_name((name,), []) for name in names)
        column, own = self.table.columns[keys], self.table.own(keys)
        if not self._is_complete(keys) or not any(isinstance(value, str) for value in column):
            return False
        if any(each.keys == keys for each in self.candidates) or is_verdict(own, column, self.rules):
            return False
        if self._is_a_factor(keys):
            return True
        if not harmless.names_the_subject(own[-1], of_a_row=True):
            # A table's first text names its rows. Beside a score, `gpt-4` is a model and no machine.
            first = next((each for each, texts in self.table.columns.items() if isinstance(texts[0], str)), None)
            is_scored = any(each.rank <= Rank.LOSS for each in self.candidates)
            if (
                keys != first
                or self._marks_a_run(keys)
                or (not is_scored and any(map(harmless.could_be_a_host, column)))
            ):
                return False
        names = self._distinct(keys)
        if self._holds_requests(keys) and self.rules.can_show(*names):
            names = [name for name in names if not harmless.is_route(str(name))]
        if vocabulary.words(own[-1]) == "query" and all(
            re.fullmatch(r"[a-z]+(?:_[a-z]+)+|[Qq]\d+", str(x)) for x in names
        ):
            own = ("name",)  # These are the names of queries, and not their text.
        return self.rules.can_show_field(own, names, labels_rows=True)

    def _is_a_factor(self, keys: Keys) -> bool:
        """Whether a few short names each meet every name of another field, as in a planned comparison and in no log."""
        names = self._distinct(keys)
        if not 1 < len(names) <= _MAX_LEVELS or self._marks_a_run(keys) or not self.rules.can_show_field(keys, []):
            return False
        if not (harmless.may_be_a_factor(keys[-1], names) and self.rules.can_show(*names)):
            return False
        others = [each for each, column in self.table.columns.items() if each != keys and isinstance(column[0], str)]
        sizes = {each: len(self.groups([each])) for each in others if not self._marks_a_run(each)}
        return any(size > 1 and len(self.groups([keys, each])) == size * len(names) for each, size in sizes.items())

    def _holds_requests(self, keys: Keys) -> bool:
        """Whether a name such as `/login` is a route and no file: by its key, or the rows' methods or measures."""
        firsts = (str(column[0]).partition(" ")[0] for column in self.table.columns.values())
        measured = " ".join(vocabulary.words(each.keys[-1]) for each in self.candidates)
        is_load_test = re.search("throughput|rps|requests", measured) and re.search("error|fail", measured)
        is_named = vocabulary.words(keys[-1]) in ("endpoint", "route")
        return is_named or bool(is_load_test) or not _METHODS.isdisjoint(firsts)

    def _is_minor(self, keys: Keys) -> bool:
        return not self.table.is_object and vocabulary.words(keys[-1]).endswith(("version", "versions", "unit", "mode"))

    def _marks_a_run(self, keys: Keys) -> bool:
        """Whether the field only tells one run from the next, as a time or a serial number does."""
        first = next((value for value in self.table.columns[keys] if value is not None), None)
        is_time = isinstance(first, str) and instant(first) is not None
        return is_time or (
            vocabulary.counts_repeats(keys[-1]) and not harmless.names_the_subject(keys[-1], of_a_row=True)
        )

    def _is_parameter(self, measure: Measure) -> bool:
        """Whether a number was set and not measured: by its name, or because each of its values recurs evenly."""
        if measure.rank < Rank.UNKNOWN or measure.is_samples or measure.is_text:
            return False
        if vocabulary.is_parameter(measure.keys[-1]):
            # Nobody sets a size to 4.3 MB.
            return not measure.unit or all(number == int(number) for number in measure.numbers)
        if len(measure.numbers) < len(self.table.rows):
            return False
        counts = Counter(measure.numbers)
        is_even = len(counts) > 1 and len(set(counts.values())) == 1 and len(counts) < len(measure.numbers)
        return is_even and not vocabulary.counts_repeats(measure.keys[-1])
