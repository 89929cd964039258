"""Drafts for data of no known shape: figures as tiles, verdicts with their marks, and the rest as rows."""

from collections import Counter
from typing import Any

from evicard.commands.new import harmless, verdicts
from evicard.commands.new.draft import Draft, Item, hole, member
from evicard.commands.new.fields import Keys, fields, is_verdict, time_key
from evicard.commands.new.lists import MAX_ROWS, add_list
from evicard.commands.new.request import Choices
from evicard.commands.new.results import Drawn, add_results, offer_choices, unusable_choice, vocabulary
from evicard.commands.new.results.measures import find_measures
from evicard.commands.new.results.tables import Table
from evicard.commands.new.results.vocabulary import Rank
from evicard.commands.new.rules import DraftRules, is_number, rounded_if_noisy
from evicard.values.functions.verdict_fields import VERDICT_KEYS
from evicard.values.model import Value

_MAX_TILES = 12
_MAX_VERDICTS = 24
_MAX_LISTS = 3
_LONGEST_FIGURE = 23
_EXAMPLE = r"'score: (\S+)'"


def fill_draft(draft: Draft, name: str, receipt: Value, rules: DraftRules, choices: Choices) -> None:
    """Fills the draft in for the receipt that it calls `name`."""
    data, before = receipt.data, len(draft.blocks)
    drawn = add_results(draft, name, receipt, rules, choices)
    if any(choices) and not drawn:
        raise unusable_choice(receipt, rules, choices)
    shown = list(drawn.verdicts) if drawn else []
    if isinstance(data, dict):
        shown += _add_object(draft, name, data, drawn, rules)
    elif drawn:
        pass
    elif isinstance(data, list):
        shown = add_list(draft, name, (), data, rules)
    elif isinstance(data, str):
        draft.hints.append(f"Read a figure out of the text with a value such as {hole(f'match({name}, {_EXAMPLE})')}.")
    else:
        draft.block("tiles", [{"label": "Value", "value": hole(name)}])
    if not any(choices) and (draft.doubt or draft.left_out & {"measures", "columns"}):
        draft.doubt = draft.doubt or "the receipt has more measures than the card shows"
        draft.choices = offer_choices(receipt, rules)
    is_empty = len(draft.blocks) == before
    if isinstance(data, dict | list):
        draft.hints.append("Free text, commands, settings and hosts are left out; `evicard show` prints every field.")
        if not drawn or draft.verdict or verdicts.listing(name, [data], shown, rules).kinds[0]:
            is_empty &= not _add_verdicts(draft, name, data, shown, rules)
    if is_empty:  # Nothing in the receipt can be shown, but a card needs a block.
        size = {"label": "Size", "value": hole(f"bytes(size({name}))")}
        draft.block("table", [size, {"label": "SHA-256", "value": hole(f"sha256({name})")}])


def _add_verdicts(draft: Draft, name: str, data: Any, shown: list[str], rules: DraftRules) -> bool:
    """Adds a table of every verdict that is not `shown`. False if it is empty today, and so is not drawn."""
    found = verdicts.listing(name, [data], shown, rules)
    if found.can_be_named and len(found.kinds[0]) > _MAX_VERDICTS:
        draft.values["_verdicts"] = hole(found.expression)
        title = f"The worst first ({hole(f'count(_verdicts[:{_MAX_VERDICTS}])')} of {hole('count(_verdicts)')})"
        draft.block("table", [found._replace(expression="_verdicts").item(_MAX_VERDICTS)], title=title)
    else:
        draft.block("table", [found.item()], title="Verdicts")
    return bool(found.kinds[0])


def _add_object(draft: Draft, name: str, data: dict[str, Any], drawn: Drawn | None, rules: DraftRules) -> list[str]:
    """Adds the object's fields other than verdicts. Returns the dotted keys of the verdicts that it shows anyway."""
    found = fields(data, skip=drawn.covers if drawn else None)
    scalars = {keys: value for keys, value in found.items() if rules.can_show_field(keys, [value])}
    shown = _move_to_header(draft, name, data, scalars, rules)
    scalars = {keys: value for keys, value in scalars.items() if not is_verdict(keys, [value], rules)}
    if drawn:
        scalars = {keys: value for keys, value in scalars.items() if _belongs_beside(drawn, keys, value)}
        subjects = [keys for keys, value in scalars.items() if isinstance(value, str)]
        if subjects and "subtitle" not in draft.header:
            draft.header["subtitle"] = " · ".join(hole(member(name, *keys)) for keys in subjects)
            scalars = {keys: value for keys, value in scalars.items() if keys not in subjects}

    table = Table((), [data])
    measures = {each.keys: each for each in find_measures(table, data, rules) if each.keys in scalars}
    errors = [each.error for each in measures.values()]
    scalars = {keys: value for keys, value in scalars.items() if keys not in errors}
    figures = _likeliest([keys for keys, value in scalars.items() if _fits_a_tile(value)])
    flags = [keys for keys, value in scalars.items() if isinstance(value, bool)][:MAX_ROWS]
    if len(flags) <= 2:  # Too few for a block of their own.
        flags = []
    rest = [keys for keys in scalars if keys not in figures + flags]

    tiles = []
    for keys in figures:
        expression = rounded_if_noisy(member(name, *keys), [scalars[keys]])
        if keys in measures and measures[keys].error:
            expression = measures[keys].shown(table, name)
        tiles.append({"label": rules.label(name, keys), "value": draft.named_after(keys, expression)})
    draft.block("tiles", tiles)
    draft.block("table", [_row(name, keys, scalars[keys], rules) for keys in rest[:MAX_ROWS]])
    draft.block("scope", [_row(name, keys, scalars[keys], rules) for keys in flags], yes="Yes", no="No")

    lists = [keys for keys, value in found.items() if isinstance(value, list) and rules.can_show_field(keys, [])]
    lists = [keys for keys in lists if not harmless.is_private_section(keys[-1])]
    if drawn:
        lists = [keys for keys in lists if _has_a_measure(found[keys])]
    for keys in lists[:_MAX_LISTS]:
        shown += add_list(draft, name, keys, found[keys], rules)
    if len(rest) > MAX_ROWS or len(lists) > _MAX_LISTS:
        draft.left_out.add("figures")
    return shown


def _likeliest(figures: list[Keys]) -> list[Keys]:
    """The figures that get a tile. Of too many, results go before settings, and one of each kind before a second."""
    if len(figures) <= _MAX_TILES:
        return figures
    seen: Counter[str] = Counter()
    order = {}
    for keys in sorted(figures, key=vocabulary.prominence):
        rank, _, word = vocabulary.meaning(keys)
        order[keys] = (max(rank, Rank.VALUE), seen[word], rank)
        seen[word] += 1
    return sorted(figures, key=order.__getitem__)[:_MAX_TILES]


def _has_a_measure(rows: list[Any]) -> bool:
    first = fields(rows[0]) if rows and isinstance(rows[0], dict) else {}
    return any(is_number(value) and vocabulary.meaning(keys).rank < Rank.UNKNOWN for keys, value in first.items())


def _belongs_beside(drawn: Drawn, keys: Keys, value: Any) -> bool:
    """Whether a field adds to a table of results, and is not how the run was set up."""
    if value is None or isinstance(value, bool):
        return False
    rank = vocabulary.meaning(keys).rank
    if is_number(value):
        is_as_likely = rank <= max(drawn.rank, Rank.LOSS)
        return is_as_likely and (rank < Rank.VALUE or (len(keys) == 1 and not drawn.is_log))
    return len(keys) == 1 and rank != Rank.SETTING and harmless.names_the_subject(keys[0], of_a_row=False)


def _move_to_header(
    draft: Draft, name: str, data: dict[str, Any], scalars: dict[Keys, Any], rules: DraftRules
) -> list[str]:
    """Gives the card the receipt's own time and verdict. Returns that verdict's key, if there is one."""
    if time := time_key([data]):
        draft.header["at"] = hole(member(name, time))
        scalars.pop((time,), None)
    main = next((keys for keys in _verdict_candidates(scalars) if is_verdict(keys, [scalars[keys]], rules)), None)
    if main is None:
        return []
    if rules.verdict_kind(scalars[main]) == "pass" and verdicts.holds_a_failure(data, rules):
        draft.hints.append(f"`{main[0]}` is not the card's verdict, since a PASS may not stand above a FAIL.")
        return []
    draft.verdict = member(name, *main)
    return [main[0]]


def _fits_a_tile(value: Any) -> bool:
    return value is None or (is_number(value) and len(str(value)) <= _LONGEST_FIGURE)


def _verdict_candidates(scalars: dict[Keys, Any]) -> list[Keys]:
    """The top-level keys that may hold the receipt's own verdict, likeliest first."""
    return [keys for wanted in VERDICT_KEYS for keys in scalars if len(keys) == 1 and keys[0].lower() == wanted]


def _row(name: str, keys: Keys, value: Any, rules: DraftRules) -> Item:
    return {"label": rules.label(name, keys), "value": hole(rounded_if_noisy(member(name, *keys), [value]))}
