"""Reads a template's output tag by tag, so that only the tags that no earlier card had are parsed.

It follows groups, shapes and texts that are well-formed by themselves. It gives no findings: at any fault, and at
anything else, such as a span or a comment, it leaves the output to be parsed as a whole. What a tag means is left to
`tags.py` and `lines.py`. It saves a tenth of such a card, and a test compares it with the parse of the whole.
"""

from functools import lru_cache

from lxml import etree

from evicard.base.findings import CheckFailed
from evicard.render.canvas import Canvas
from evicard.render.custom.lines import Line, is_as_drawn, lay_out, one_line
from evicard.render.custom.tags import END_OF_GROUP, Tag, parse, read_tag
from evicard.typeset.shaping import Fonts

_SPACE = " \t\n"
_DEEPEST = 50
"""Far less than the parser allows."""


class _NotFollowed(Exception):
    pass


def read_tag_by_tag(svg: str, root: Tag, fonts: Fonts, canvas: Canvas) -> list[str | Line] | None:
    """Finished markup for shapes, and lines still to be checked for text. None if `svg` cannot be read this way."""
    try:
        return _parts(svg, root, fonts, canvas)
    except (_NotFollowed, CheckFailed, etree.XMLSyntaxError):
        return None


def _parts(svg: str, root: Tag, fonts: Fonts, canvas: Canvas) -> list[str | Line]:
    parent = _tag(root, "g>", "</g>")
    parts: list[str | Line] = [parent.markup]
    canvas.reach(0)
    parents: list[Tag] = []
    pieces = iter(svg.split("<"))
    if next(pieces).strip(_SPACE):
        raise _NotFollowed
    for piece in pieces:
        if piece.startswith("text "):
            source, end, content = piece.partition(">")
            if not end or next(pieces, "").rstrip(_SPACE) != "/text>":
                raise _NotFollowed
            tag = _tag(parent, source, "></text>")
            if "&" in content or ">" in content or not is_as_drawn(content):
                lines = lay_out(parse(f"<text>{content}</text>"), tag, fonts)
            else:
                lines = [one_line(content, tag, fonts)]
            for line in lines:
                canvas.reach(tag.offset_y + line.bottom)
            parts += (tag.markup, *lines, END_OF_GROUP)
        elif (source := piece.rstrip(_SPACE)) == "/g>" and parents:
            parent = parents.pop()
            parts.append(END_OF_GROUP)
        else:
            is_group = not source.endswith("/>")
            tag = _tag(parent, source, "</g>" if is_group else "")
            parts.append(tag.markup)
            canvas.reach(tag.bottom)
            if is_group:
                parents.append(parent)
                parent = tag
                if len(parents) > _DEEPEST:
                    raise _NotFollowed
    if parents:
        raise _NotFollowed
    parts.append(END_OF_GROUP)
    return parts


@lru_cache(maxsize=2048)
def _tag(parent: Tag, source: str, ending: str) -> Tag:
    """`source` follows the `<`, and `ending` makes a whole element of it."""
    element = parse(f"<{source}{ending}")
    tag = read_tag(parent, str(element.tag), *element.items())
    is_empty_container = not ending and tag.name in ("g", "text")
    if is_empty_container or element.text is not None:
        raise _NotFollowed
    return tag
