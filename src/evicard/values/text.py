"""A string of a definition, compiled once: typed text with `{{ holes }}`."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from jinja2 import nodes

from evicard.base.findings import CheckFailed, UsageError, excerpt
from evicard.values.compiling import Context, bounded, compile_node
from evicard.values.faster_claims import refuse_unsupported_faster
from evicard.values.functions.registry import Functions
from evicard.values.model import Formatted, Source, Value, interval_of
from evicard.values.numerals import followed_by
from evicard.values.operands import AbsentError, text_of
from evicard.values.parsing import parse_text
from evicard.values.quantities import joined
from evicard.values.queries import drawn_literals, drawn_names, free_names
from evicard.values.scope import Compiled, Scope
from evicard.values.stated_units import refuse_other_unit_after


class _Hole(NamedTuple):
    evaluate: Compiled
    following: str
    """The typed text up to the next hole."""
    has_word: bool
    """Whether that text could name a unit or make a claim. The `/` of `{{ a }}/{{ b }}` cannot."""


class Text:
    """Call it with a scope to evaluate it. A text that is exactly one hole gives that hole's value, of any type."""

    __slots__ = (
        "_holes",
        "_is_one_hole",
        "_lead",
        "_may_show_names",
        "_traced",
        "fixed_text",
        "holes",
        "literals_in_holes",
        "names",
        "source",
        "typed_names",
    )

    def __init__(
        self,
        source: str,
        names: Collection[str],
        functions: Functions,
        *,
        traced: bool = True,
        typed_lists: Mapping[str, Sequence[str]] | None = None,
        may_show_names: bool = False,
    ) -> None:
        """`names` are those that a hole may read. Each must read a receipt, unless `traced` is off (for limits).

        `typed_lists` has the texts behind each name that stands for a typed list, or for an element of one. Where a
        hole draws them they count as its literals, and with `may_show_names` it then needs no receipt.
        """
        parts = _parts_of(source)
        holes = [part for part in parts if not isinstance(part, nodes.TemplateData)]
        context = Context(names, functions)
        self.source = source
        self.holes = len(holes)
        self.fixed_text = [part.data for part in parts if isinstance(part, nodes.TemplateData)]
        """The text outside the holes."""
        try:
            self.literals_in_holes = [choices for hole in holes for choices in drawn_literals(hole, functions)]
            """The literals that the holes can put on a card. Those in one list are alternatives."""
            self.typed_names: list[str] = []
            """Those of them that come from `typed_lists`."""
            if typed_lists:
                drawn = (name for hole in holes for name in drawn_names(hole, functions))
                self.typed_names = [text for name in drawn for text in typed_lists.get(name, ())]
                self.literals_in_holes += [[text] for text in self.typed_names]
            self.names = frozenset(name for hole in holes for name in free_names(hole, functions))
            """The receipts and values that the holes read."""
            self._lead, *following = _words_around_holes(parts)
            self._holes = [
                _Hole(compile_node(hole, context), words, any(map(str.isalpha, words)))
                for hole, words in zip(holes, following, strict=True)
            ]
        except RecursionError:
            raise UsageError("limit", f"{excerpt(source)} is nested too deeply") from None
        self._is_one_hole = len(parts) == 1
        self._traced, self._may_show_names = traced, may_show_names

    def __call__(self, scope: Scope) -> Value:
        text = self._lead
        sources: tuple[Source, ...] = ()
        figure: tuple[int, Value] | None = None
        for evaluate, following, has_word in self._holes:
            try:
                value = evaluate(scope)
            except AbsentError as absent:
                raise absent.explained() from None
            if not value.sources and self._traced and not (self._may_show_names and value.data in self.typed_names):
                message = f"an expression in {excerpt(self.source)} reads no receipt"
                raise CheckFailed(
                    "typed-number", message, fix="read the value from a receipt, or write it as plain text"
                )
            if self._is_one_hole:
                return value
            if type(value.data) is Formatted:
                if scope.language.code == "ko":
                    value = followed_by(value, following)
                if len(text) <= 1:
                    figure = len(text), value
            if has_word:
                refuse_other_unit_after(value, following)
                refuse_unsupported_faster(value, following, scope)
            if interval_of(value.data):
                scope.note_quoted([value])
            text += text_of(value) + following
            sources += value.sources
        if self.holes > 1:
            sources = tuple(dict.fromkeys(sources))
        if figure:
            start, value = figure
            return Value(joined(text[:start], value, bounded(text)[start + len(value.data.text) :]), sources)
        return Value(bounded(text), sources)


def _words_around_holes(parts: Sequence[nodes.Expr]) -> list[str]:
    """The typed text before the first hole, and then that after each."""
    words = [""]
    for part in parts:
        if isinstance(part, nodes.TemplateData):
            words[-1] += part.data
        else:
            words.append("")
    return words


def typed_list(source: str) -> list[str] | None:
    """The texts, if `source` is just one hole with a list such as `['rg', 'grep']`."""
    if "[" not in source or len(parts := _parts_of(source)) != 1 or not isinstance(parts[0], nodes.List):
        return None
    texts = [item.value for item in parts[0].items if isinstance(item, nodes.Const) and isinstance(item.value, str)]
    return texts if len(texts) == len(parts[0].items) else None


def _parts_of(source: str) -> Sequence[nodes.Expr]:
    """A multi-line string that holds one hole and only white space around it counts as just that hole."""
    parts = parse_text(source)
    if "\n" in source and "{{" in source:
        stripped = parse_text(source.strip())
        if len(stripped) == 1:
            return stripped
    return parts
