"""The comments of a draft that tell its author which fields were chosen, and how to choose others."""

from collections.abc import Sequence

from evicard.commands.new.fields import Keys
from evicard.commands.new.results.measures import Measure
from evicard.commands.new.results.reading import Reading
from evicard.commands.new.results.tables import NAME
from evicard.commands.new.results.vocabulary import Rank

_MAX_LISTED = 12


def choice_hints(reading: Reading, shown: Sequence[Measure], names: Sequence[Keys]) -> list[str]:
    """The comments that say what was chosen, why, and what else could be."""
    if reading.choices.value:
        hints = [f"--value chose {listed([each.name for each in shown])}."]
    elif reading.is_certain:
        hints = [shown[0].why()]
    else:
        hints = [f"No name says which is the result: {listed([each.name for each in shown])}. Choose with --value."]
    hints += [f"`{reading.table.spelt(each.error)}` is the error of `{each.name}`." for each in shown[:1] if each.error]
    if reading.has_two_units:
        hints.append(
            f"`{reading.shown[0].name}` names one unit, and the rows name another, so none is drawn. "
            "Give the true one with quantity(x, 'UNIT')."
        )
    if reading.unlike and reading.rules.can_show(*map(reading.table.spelt, reading.unlike)):
        apart = listed([*map(reading.table.spelt, reading.unlike)])
        hints.append(f"Some rows of one name differ in {apart}. They are kept apart; --by would show that field.")
    if names and NAME not in names:
        hints.append(f"The results are told apart by {listed([*map(reading.table.spelt, names)])}.")
    values = [each.name for each in reading.candidates if each not in shown and each.rank != Rank.SETTING]
    hints += other_fields("--value", values)
    hints += other_fields("--by", [reading.table.spelt(keys) for keys in reading.possible_names if keys not in names])
    return hints


def other_fields(option: str, names: Sequence[str]) -> list[str]:
    """The comment that offers these names for an option, if there are any."""
    return [f"Other fields for {option}: {listed(names)}."] if names else []


def listed(names: Sequence[str]) -> str:
    """Names for a comment or a message."""
    text = ", ".join(f"`{name}`" for name in names[:_MAX_LISTED])
    return text + (f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else "")
