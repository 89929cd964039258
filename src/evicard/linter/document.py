"""Parses an SVG safely: nothing is fetched, no entity is expanded, and what a browser would not draw is refused."""

from typing import TypeAlias

from lxml import etree

from evicard.base import limits
from evicard.base.findings import CheckFailed

Element: TypeAlias = etree._Element
SVG = "{http://www.w3.org/2000/svg}"
SHAPES = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path")
XLINK_HREF = "{http://www.w3.org/1999/xlink}href"

# `huge_tree` lets an embedded picture exceed 10 MB. The size of the file and the depth of the walk are limited here.
# `collect_ids=False` must stay out: with it, libxml2 loads the DTD that a DOCTYPE names.
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, huge_tree=True)
_NO_ENTITIES = "write the text and values in place, and remove the DOCTYPE"


def refusal(message: str, element: Element | None = None, fix: str | None = None) -> CheckFailed:
    """Returns the error to raise for a file that cannot be judged at all."""
    return CheckFailed("unverifiable", message, None, None if element is None else element.sourceline, fix)


def parse(source: bytes) -> Element:
    """Returns the root `<svg>` element, without comments. Raises `CheckFailed` if the file is not a plain SVG."""
    if len(source) > limits.SOURCE_BYTES:
        raise refusal(f"the file is past the limit of {limits.SOURCE_BYTES // 2**20} MiB", fix="simplify the figure")
    # A file that starts with its root element, as every card does, has no DOCTYPE and skips those checks.
    has_prolog = not source.startswith(b"<svg")
    if has_prolog and source.startswith(b"\x1f\x8b"):
        raise refusal("the file is compressed with gzip", fix="unpack it, or export it again as .svg, not .svgz")
    # Dropping the zero bytes finds the declaration in UTF-16 too.
    if has_prolog and b"<!ENTITY" in source.replace(b"\0", b""):
        raise refusal("the file declares XML entities", fix=_NO_ENTITIES)
    try:
        root = etree.fromstring(source, _PARSER)
    except etree.XMLSyntaxError as error:
        message = f"the file is not well-formed XML: {error.msg}"
        raise CheckFailed("unverifiable", message, None, error.lineno or None, "export it again as plain SVG") from None
    if root.tag != SVG + "svg":
        raise refusal(
            "the root element is not SVG, or lacks its xmlns", root, f'start the file with <svg xmlns="{SVG[1:-1]}">'
        )
    if has_prolog and root.getroottree().docinfo.doctype:
        _refuse_declarations(root)
    return root


def _refuse_declarations(root: Element) -> None:
    """Refuses entities and default attributes: a browser applies them, so it would draw another tree than ours."""
    written = etree.tostring(root.getroottree())
    if b"<!ENTITY" in written or b"<!ATTLIST" in written:
        raise refusal("the DOCTYPE declares entities or default attributes", fix=_NO_ENTITIES)
    for entity in root.iter(etree.Entity):
        raise refusal(f"the entity {entity.text} is not defined", entity.getparent(), _NO_ENTITIES)


def tag_name(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def href_of(element: Element) -> str:
    """The element's link, or an empty string. As in a browser, `href` wins over `xlink:href`."""
    reference = element.get("href")
    return (element.get(XLINK_HREF, "") if reference is None else reference).strip()
