"""Text with `{{ holes }}` to Jinja's syntax trees, with every literal as it was typed."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.lexer import Token, TokenStream
from jinja2.parser import Parser

from evicard.base import limits
from evicard.base.findings import EvidenceError, UsageError, excerpt
from evicard.base.numbers import parse_number
from evicard.base.patterns import lazy_pattern

_ESCAPE = lazy_pattern(r"""\\([\\'"ntr])""")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


@cache
def _environment() -> Environment:
    """Only `{{` means anything in a definition, so `{%` and `{#` are given delimiters that no one can type."""
    return Environment(block_start_string="\udc00", comment_start_string="\udc01", keep_trailing_newline=True)


def _tokens(text: str) -> Iterator[Token]:
    """Jinja's tokens, with literals kept as typed. It would make `0.80` a float, and a regex's `\\b` a backspace."""
    lexer = _environment().lexer
    length = 0
    # To Jinja, the minus of `{{-x}}` trims white space. Here it would silently lose a sign.
    for line, kind, raw in lexer.tokeniter(text.replace("{{-", "{{ -"), None):
        if kind in ("data", "variable_begin"):
            length = 0  # The limit is on each hole, not on the whole text.
        else:
            length += len(raw)
        if length > limits.EXPRESSION_LENGTH:
            raise UsageError("limit", f"an expression is past the limit of {limits.EXPRESSION_LENGTH} characters")
        if kind == "float":
            yield Token(line, kind, parse_number(raw.replace("_", "")))  # type: ignore[arg-type]
        elif kind == "string":
            yield Token(line, kind, _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), raw[1:-1]))
        else:
            yield from lexer.wrap([(line, kind, raw)])


@lru_cache(maxsize=1024)  # Each text is asked for several times, and a project's definitions are often alike.
def parse_text(text: str) -> Sequence[nodes.Expr]:
    """The parts of `text` in order: `TemplateData` for what was typed, and a tree for each hole. Never change them."""
    if "{{" not in text:
        return [nodes.TemplateData(text)]
    parser = Parser(_environment(), "")
    try:
        parser.stream = TokenStream(_tokens(text), None, None)
        return [part for output in parser.subparse() if isinstance(output, nodes.Output) for part in output.nodes]
    except TemplateSyntaxError as error:
        reason = (error.message or "").replace("end of print statement", "}}").replace("end of template", "end of text")
        fix = "write each expression between {{ and }}; a key with a hyphen or space is r['my-key']"
        raise UsageError("expression", f"cannot parse {excerpt(text)}: {reason}", fix=fix) from None
    except EvidenceError as error:
        raise UsageError.of(error.findings) from None
    except RecursionError:
        raise UsageError("limit", f"{excerpt(text)} is nested too deeply") from None


def split_holes(text: str) -> tuple[list[str], list[str]]:
    """The words before, between and after the holes of `text`, and each hole as it was typed, with its braces."""
    parse_text(text)  # It reports any mistake.
    words, holes = [""], []
    for _, kind, raw in _environment().lexer.tokeniter(text.replace("{{-", "{{ -"), None):
        if kind == "data":
            words[-1] += raw
        elif kind == "variable_begin":
            holes.append(raw)
            words.append("")
        else:
            holes[-1] += raw
    return words, holes
