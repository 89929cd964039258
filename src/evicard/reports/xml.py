"""XML, parsed with no entities, DTD or network."""

import codecs
import re

from lxml import etree

from evicard.base.findings import EvidenceError
from evicard.values.model import Value

# XML forbids control characters, but test runners copy colour codes into their messages all the same.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));", re.IGNORECASE)
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def root(value: Value) -> etree._Element:
    """The root element, with its namespace taken off every tag."""
    element = parse(value)
    if element.nsmap.get(element.prefix):
        for each in element.iter(etree.Element):
            each.tag = str(each.tag).rpartition("}")[2]
    return element


def parse(value: Value) -> etree._Element:
    receipt = value.receipt
    path = value.sources[0].receipt if value.sources else None
    # The XML declaration names the encoding, unless the card or a BOM does: PowerShell re-encodes a file and leaves
    # its first line as it was.
    if receipt and not receipt.encoding and receipt.content.startswith(b"<\0"):
        content, encoding = receipt.content.decode("utf-16-le", errors="replace").encode(), "utf-8"
    elif receipt and not receipt.encoding and not receipt.content.startswith(_BOMS):
        content, encoding = receipt.content, None
    else:
        content, encoding = value.data.encode(errors="replace"), "utf-8"
    content = _CONTROL_REFERENCE.sub(b"", content.translate(None, _CONTROLS).lstrip())
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True)
    try:
        element = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        fix = "if it is cut short, the tool was stopped while writing it: run it again"
        raise EvidenceError("unreadable", f"not valid XML: {error.msg}", path, error.lineno or None, fix) from None
    dtd = element.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise EvidenceError("unreadable", "the XML declares entities, which are never expanded", path)
    return element
