"""What the blocks that have axes share: one unit and one scale for each axis, and the axes in words."""

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.base.language import Language
from evicard.evidence.blocks.base import BlockContext, ItemContext
from evicard.evidence.card import Block, CardText, Item, value_of
from evicard.evidence.headings import refuse_untrue_axis
from evicard.evidence.proportions import round_hidden_points
from evicard.evidence.recorder import ClaimRecorder
from evicard.evidence.series import fit_time_units, share_axes
from evicard.evidence.uncertainty import interval_meanings
from evicard.values.key_units import refuse_other_unit, units_in_keys
from evicard.values.model import Source, Value
from evicard.values.operands import error_citing
from evicard.values.stated_units import unit_in_heading


def finish_chart(
    block: Block, context: BlockContext, *, has_legend: bool = True, fits_time_units: bool = False
) -> None:
    """Puts the block's series on shared axes. Raises for a point that has no place on them.

    With `fits_time_units`, tiny times are drawn in a smaller unit, unless the author named one.
    """
    drawn = [item.series for item in block.items if item.series and item.series.points]
    are_times = {series.offset is not None for series in drawn}
    if len(are_times) > 1:
        raise UsageError("definition", "one series runs over times and another over numbers", fix="use two blocks")
    if True in are_times and block.x_scale == "log":
        raise UsageError("definition", "times have no log scale", fix='use x_scale = "linear"')
    for axis, title in (("x", block.x_title), ("y", block.y_title)):
        _refuse_other_keys(block.items, axis, title)
    share_axes(block.items, has_legend=has_legend and not block.y_title)  # A title is followed by its unit.
    if drawn and fits_time_units:
        is_x_stated, is_y_stated = (title and unit_in_heading(title.text) for title in (block.x_title, block.y_title))
        fit_time_units(drawn, x=not is_x_stated, y=not (is_y_stated or any(item.unit for item in block.items)))
    for series in drawn:
        refuse_untrue_axis(block.x_title, series.x_unit)
        refuse_untrue_axis(block.y_title, series.y_unit)
    for item in block.items:
        points, name = item.series.points if item.series else [], str(item.label or context.id)
        if block.x_scale == "log" and item.x:
            _require_positive([x for point in points for x in point.xs], name, item.x, "x_scale")
        if block.scale == "log" and item.y:
            _require_positive([y for point in points for y in point.ys], name, item.y, "scale")
    round_hidden_points(drawn, log_x=block.x_scale == "log", log_y=block.scale == "log")
    block.x_interval = _interval_meaning([item.x for item in block.items], "x", context.recorder)
    block.y_interval = _interval_meaning([item.y for item in block.items], "y", context.recorder)


def _refuse_other_keys(items: list[Item], axis: str, title: CardText | None) -> None:
    """A series of bare numbers is drawn in the unit of the axis, so its key may not name another."""
    units = [unit_in_heading(title.text)] if title else []
    bare = []
    for item in items:
        if item.series and (text := getattr(item, axis)):
            units.append(getattr(item.series, f"{axis}_unit"))
            if units[-1] is None:
                bare.append(value_of(text))
    named = [unit for unit in units if unit] + [unit for value in bare for unit in units_in_keys(value)]
    for value in bare if named else ():
        refuse_other_unit(value, named[0], called=f"a series on the {axis} axis")


def _interval_meaning(texts: list[CardText | None], axis: str, recorder: ClaimRecorder) -> str:
    """Whiskers on one axis look alike, so they must mean the same."""
    claims = [recorder.claims[text.claim] for text in texts if text and text.claim is not None]
    meanings = list(interval_meanings([one for claim in claims for one in claim.intervals], recorder.scope.language))
    if len(meanings) > 1:
        message = f"the intervals in {axis} are of several kinds, which would look alike: {', '.join(meanings)}"
        raise UsageError("definition", message, fix="give all series intervals of one kind, or use two blocks")
    return "".join(meanings)


def _require_positive(numbers: list[float], name: str, text: CardText, key: str) -> None:
    if min(numbers, default=1) <= 0:
        message = f"'{name}' has a value that is not above zero, which a log scale cannot show"
        raise error_citing("type", message, value_of(text).sources, f'use {key} = "linear"')


def refuse_too_many_points(block: Block) -> None:
    if sum(len(item.series.points) for item in block.items if item.series) > limits.CHART_POINTS:
        message = f"the block is past the limit of {limits.CHART_POINTS:,} points"
        raise UsageError("limit", message, fix="show a slice, or use a histogram or a line, which take any number")


def record_count(word: str, count: int, key: str, sources: tuple[Source, ...], context: ItemContext) -> CardText:
    """Lists a count of an item's samples, in the built-in words `word`, as its claim `key`."""
    scope = context.recorder.scope
    said = scope.language.say(word, count=count)
    scope.wording.add(said)
    return context.recorder.record(Value(said, sources), f"{context.id}.{key}", context.expressions["x"], context.label)


def describe_axes(block: Block, language: Language) -> list[str]:
    """The title of each axis that has one, and whether it is logarithmic."""
    sentences = []
    for key, title, scale in (("x_axis", block.x_title, block.x_scale), ("y_axis", block.y_title, block.scale)):
        if title:
            said = language.say(key, title=title.text)
            sentences.append(f"{said}, {language.say('log_scale')}" if scale == "log" else said)
    return sentences
