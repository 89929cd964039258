"""`xml(r)`: any XML as data. Children are always a list, so no expression changes its meaning with their number.

Each part cites its XPath.
"""

from collections import defaultdict
from typing import Any

from lxml import etree

from evicard.base import limits
from evicard.receipts.formats.errors import too_deep
from evicard.reports import xml
from evicard.values.matching import number_or_text
from evicard.values.model import Source, Value
from evicard.values.operands import wrong_type
from evicard.values.scope import Attached

_WORDS = {"": None, "true": True, "false": False}
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"


def read_xml(r: Value, attached: Attached) -> Value:
    """The root element of a receipt, or of XML in a text such as a capture's output."""
    if r.data is None:
        return Value(None, r.sources)
    if not isinstance(r.data, str):
        raise wrong_type(r, "XML")
    root = xml.parse(r)
    return _Converter(r).element(root, "/" + _name(root, root), 1)


class _Converter:
    def __init__(self, r: Value) -> None:
        self._r = r

    def element(self, element: etree._Element, path: str, depth: int) -> Value:
        if depth > limits.NESTING:
            raise too_deep()
        children = defaultdict(list)
        for child in element.iterchildren(etree.Element):
            children[_name(child, element)].append(child)

        members: dict[str, Value] = {}
        for qualified, text in element.items():
            name = _attribute_name(str(qualified), element)
            key = f"@{name}" if name in children or name == "text" else name
            members[key] = self._value(_scalar(text), f"{path}/@{name}")
        has_own_text = (element.text or "").strip() or any((each.tail or "").strip() for each in element)
        if has_own_text or not children:
            text = "".join(map(str, element.itertext()))
            members["#text" if "text" in children else "text"] = self._value(_scalar(text), path)
        for name, siblings in children.items():
            elements = []
            for position, child in enumerate(siblings, 1):
                step = f"{name}[{position}]" if len(siblings) > 1 else name
                elements.append(self.element(child, f"{path}/{step}", depth + 1))
            members[name] = self._value(elements, f"{path}/{name}")
            members[name].is_siblings = True
        return self._value(members, path)

    def _value(self, data: Any, path: str) -> Value:
        """XML inside other text has no paths of its own, and cites that text."""
        if self._r.receipt is None:
            return Value(data, self._r.sources)
        return Value(data, (Source(self._r.receipt.path, path),), True)


def _name(element: etree._Element, parent: etree._Element) -> str:
    """Without its prefix, unless that sets it apart from the parent: `link` and `atom:link` are different things."""
    namespace, _, name = str(element.tag).rpartition("}")
    if element.prefix and namespace != str(parent.tag).rpartition("}")[0]:
        return f"{element.prefix}:{name}"
    return name


def _attribute_name(qualified: str, element: etree._Element) -> str:
    """As the file writes it."""
    if not qualified.startswith("{"):
        return qualified
    namespace, _, name = qualified[1:].rpartition("}")
    declared = {**element.nsmap, "xml": _XML_NAMESPACE}
    prefix = next(prefix for prefix, each in declared.items() if prefix and each == namespace)
    return f"{prefix}:{name}"


def _scalar(text: str) -> Any:
    bare = text.strip()
    return _WORDS[bare] if bare in _WORDS else number_or_text(bare)
