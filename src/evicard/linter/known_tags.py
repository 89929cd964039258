"""The scene of a typeset card, put together from tags that earlier cards had too, without parsing the whole file.

The cards of a batch differ in their words far more than in their tags. A new tag is parsed by itself and read by the
`Walker`, so nothing is interpreted here. Only plain groups, shapes and texts are followed. The scene has no line
numbers for findings, so it can only show that a card passes. A card that does not is linted again in full.
"""

import re
from contextlib import suppress
from typing import TypeAlias

from evicard.base import limits
from evicard.base.findings import CheckFailed
from evicard.base.text import unescape
from evicard.linter.build import ROOT_CACHE, enter_root, finish
from evicard.linter.document import SHAPES, SVG, Element, parse
from evicard.linter.errors import UnsupportedError
from evicard.linter.scene.document_index import MAX_DEPTH, DocumentIndex
from evicard.linter.scene.model import Scene, Shape
from evicard.linter.scene.state import GraphicsState, Requirements
from evicard.linter.text.appearance import LineCache
from evicard.linter.walker import Walker, is_worth_caching

_START, _END = f'<svg xmlns="{SVG[1:-1]}"', "</svg>\n"
_HEAD = re.compile(
    rf'{re.escape(_START)} data-evicard="([^"<]*)"([^>]*)>\n<title>([^<]*)</title>\n<desc>([^<]*)</desc>\n'
)
_TAG = re.compile(r"<([^>]*)>(?:([^<]*)</text>)?\n?")
_PLACE = re.compile("rect" + "".join(f' {key}="(?P<{key}>[0-9.]+)"' for key in ("x", "y", "width", "height")))
_OTHER_ENTITY = re.compile("&(?!amp;|lt;|gt;|quot;)")
_EMPTY_ROOT = parse(f"{_START}/>".encode())
_DOCUMENT = DocumentIndex(_EMPTY_ROOT, dark=False)
"""Without style sheets, animations and links, a tag depends on nothing else in its file."""
_MOST_MISSES = 2000
_MOST_IN_A_GROUP = 300
"""Past this many tags, a group's new shapes are bars or points, which seldom come again and only cost memory."""

_Parsed: TypeAlias = tuple[str, dict[str, str], GraphicsState]
"""An element's name, attributes and state."""


class _Misses:
    """Turns the shortcut off for a batch in which it does not pay.

    A miss is a new tag, or any tag of a card that could not be followed, and costs more here than in a full walk.
    `count` is the misses less the known tags. Past `_MOST_MISSES`, a card is tried only now and then.
    """

    count = 0


def fill_from_known_tags(scene: Scene, source: bytes, requirements: Requirements) -> bool:
    """Fills in an empty scene. Returns False if the file is not of the plain form, and the scene is then of no use."""
    if _Misses.count > _MOST_MISSES:
        _Misses.count -= 1
        return False
    reader = _TagReader(scene, _DOCUMENT)
    is_filled = False
    with suppress(UnsupportedError, CheckFailed, UnicodeDecodeError):
        if len(source) <= limits.SOURCE_BYTES:
            reader.read(source.decode(), requirements)
            is_filled = True
    ROOT_CACHE.count(reader.cache_entries)
    known = reader.tags - reader.new_tags if is_filled else 0
    missed = reader.tags - known
    _Misses.count = max(0, _Misses.count + missed - known)
    return is_filled


class _TagReader(Walker):
    """Raises `UnsupportedError` at anything but the plain form."""

    tags = new_tags = 0

    def read(self, source: str, requirements: Requirements) -> None:
        head, has_entities = _HEAD.match(source), "&" in source
        if not head or not source.endswith(_END) or "]]>" in source or (has_entities and _OTHER_ENTITY.search(source)):
            raise UnsupportedError
        name, attributes, title, description = head.groups()
        # The split gives three parts for each tag (what precedes it, the tag, the content of a text), then the rest.
        parts = _TAG.split(source[head.end() : -len(_END)])
        if any(parts[::3]) or not (name + title + description).isprintable():
            raise UnsupportedError
        self.tags = len(parts) // 3
        scene, state = self.scene, self._root_state(attributes, requirements)
        texts, shapes, shapes_below = scene.texts, scene.shapes, scene.shapes_below
        parents: list[GraphicsState] = []
        for tag, content in zip(parts[1::3], parts[2::3], strict=True):
            if tag == "/g" and parents and content is None:
                state = parents.pop()
                continue
            if (drawn := state.cache.get(tag)) is None:  # type: ignore[union-attr]
                drawn = self._read_tag(tag, state)
            if type(drawn) is LineCache and content and (text := drawn[unescape(content) if has_entities else content]):
                texts.append(text)
                shapes_below.append(len(shapes))
            elif type(drawn) is list and content is None:
                shapes += drawn
            elif type(drawn) is GraphicsState and content is None and len(parents) + 1 < MAX_DEPTH:
                parents.append(state)
                state = drawn
            else:
                raise UnsupportedError
        if parents:
            raise UnsupportedError
        scene.text_elements, scene.shape_elements = [_EMPTY_ROOT] * len(texts), [_EMPTY_ROOT] * len(shapes)
        finish(scene)

    def _root_state(self, attributes: str, requirements: Requirements) -> GraphicsState:
        key = (requirements, attributes)
        if (known := ROOT_CACHE.roots.get(key)) is None:
            root = _plain(parse(f'{_START} data-evicard=""{attributes}>{_END}'.encode()))
            known = enter_root(root, requirements, Walker(self.scene, DocumentIndex(root, dark=False)), key)
        self.scene.canvas, state = known
        if state.cache is None:
            raise UnsupportedError
        return state

    def _read_tag(self, tag: str, parent: GraphicsState) -> GraphicsState | LineCache | list[Shape]:
        """The state inside a group, or what a text or a shape draws."""
        self.new_tags += 1
        name, attributes, state = self._parse_reusing_style(tag, parent)
        drawn = state if name == "g" else self.read_leaf(name, attributes, state)
        if drawn is None or state.cache is None:
            raise UnsupportedError
        is_full = type(drawn) is list and len(parent.cache or ()) > _MOST_IN_A_GROUP
        if is_worth_caching(attributes) and not is_full:
            parent.cache[tag] = drawn  # type: ignore[index]
            self.cache_entries += 1
        return drawn

    def _parse_reusing_style(self, tag: str, parent: GraphicsState) -> _Parsed:
        """A bar differs from earlier ones only in its place and size, and no style depends on those."""
        if not (place := _PLACE.match(tag)):
            return self._parse(tag, parent)
        assert parent.cache is not None
        key = ("placed", tag[place.end() :])
        if (known := parent.cache.get(key)) is None:
            known = parent.cache[key] = self._parse(tag, parent)
            self.cache_entries += 1
        name, attributes, state = known
        return name, attributes | place.groupdict(), state

    def _parse(self, tag: str, parent: GraphicsState) -> _Parsed:
        root = parse(f"{_START}><{tag.removesuffix('/')}/>{_END}".encode())
        name = str(root[0].tag) if len(root) == 1 else ""
        if not name.startswith(SVG) or (name := name[len(SVG) :]) not in (SHAPES if tag[-1] == "/" else ("g", "text")):
            raise UnsupportedError
        element = _plain(root[0])
        attributes = dict(element.items())
        return name, attributes, self.state_for(element, name, attributes, parent)


def _plain(element: Element) -> Element:
    """Returns the element. Raises if it has an event handler, or an attribute of another namespace."""
    if any(str(name).startswith(("on", "{")) for name in element.attrib):
        raise UnsupportedError
    return element
