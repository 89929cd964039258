"""The linter's entry point: checks an SVG against every rule, in each colour scheme that the file styles."""

import re
from typing import TYPE_CHECKING

from evicard.base.findings import CheckFailed, Finding
from evicard.base.patterns import lazy_pattern
from evicard.definitions.settings import Contract
from evicard.linter.build import empty_scene, scene_of
from evicard.linter.css.colours import DARK_PAGE, WHITE
from evicard.linter.document import Element, parse, refusal
from evicard.linter.geometry.primitives import EMPTY_BOX, Box, union
from evicard.linter.known_tags import fill_from_known_tags
from evicard.linter.rules import (
    clipped,
    contrast,
    covered,
    external,
    hidden,
    overflow,
    overlap,
    size,
    unverifiable,
)
from evicard.linter.scene.model import Scene
from evicard.linter.scene.state import Requirements
from evicard.linter.text import unrendered

if TYPE_CHECKING:
    from evicard.typeset.shaping import Fonts

_CHECKS = {
    "size": size.check,
    "hidden": hidden.check,
    "contrast": contrast.check,
    "overflow": overflow.check,
    "clipped": clipped.check,
    "covered": covered.check,
    "overlap": overlap.check,
    "external": external.check,
    "unverifiable": unverifiable.check,
}
_BOTH_PAGES = (WHITE, DARK_PAGE)
_CSS_XPATHS = ("//@style", "//*[local-name()='style']/text()", "//*[local-name()='style']/@media")
_EVENT_HANDLER = lazy_pattern(rb"on(?:load|error|begin|resize)")
_COLOUR_SCHEME = lazy_pattern(r"color-scheme|\\", re.IGNORECASE)  # A CSS escape can spell anything.


def lint_svg(source: bytes, contract: Contract, path: str, *, fonts: "Fonts | None" = None) -> list[Finding]:
    """The findings of one file, in the order of its lines.

    With `fonts`, the file is a typeset card whose text will be drawn in exactly those, and a glyph that they lack
    raises `CheckFailed`.
    """
    located = located_findings(source, contract, path, fonts)
    return [finding for finding, _ in located]


def located_findings(source: bytes, contract: Contract, path: str, fonts: "Fonts | None") -> list[tuple[Finding, Box]]:
    """Like `lint_svg`, but returns each finding with its box in shown pixels."""
    try:
        try:
            if fonts and _passes_by_known_tags(source, contract, fonts):
                return []
            # A card is UTF-8, so a quick search of its bytes can rule out handlers. Other files may be UTF-16.
            may_have_handlers = fonts is None or bool(_EVENT_HANDLER.search(source))
            found = _judge(parse(source), contract, path, fonts, may_have_handlers)
        except RecursionError:
            raise refusal("the file nests too deeply to be judged", fix="flatten the groups and the CSS") from None
    except CheckFailed as error:
        # A refused file is a finding. Any other failure, such as a missing glyph, is the caller's to handle.
        if error.findings[0].rule != "unverifiable":
            raise
        return [(finding, EMPTY_BOX) for finding in error.at(path).findings]
    return sorted(found.items(), key=lambda pair: pair[0].line or 0) if found else []


def _requirements(contract: Contract, fonts: "Fonts | None", *, marked_only: bool) -> Requirements:
    return Requirements(
        width=contract.width,
        material=max(contract.material, contract.text),
        text=contract.text or None,
        marked_only=marked_only,
        fonts=fonts,
    )


def _passes_by_known_tags(source: bytes, contract: Contract, fonts: "Fonts") -> bool:
    """Runs every rule on a scene that is quicker to make. False means only that the card needs the full walk."""
    requirements = _requirements(contract, fonts, marked_only=True)
    scene = empty_scene(contract, requirements, _BOTH_PAGES)
    return fill_from_known_tags(scene, source, requirements) and not _findings(scene, "")


def _judge(
    root: Element, contract: Contract, path: str, fonts: "Fonts | None", may_have_handlers: bool
) -> dict[Finding, Box]:
    is_card = fonts is not None
    requirements = _requirements(contract, fonts, marked_only=is_card or bool(root.xpath(unrendered.MARKED_XPATH)))
    has_schemes = not is_card and _mentions_colour_scheme(root)
    # A file that ignores the reader's colour scheme looks the same on both pages, so one scene is judged on both.
    pages = (WHITE,) if has_schemes else _BOTH_PAGES
    scene = scene_of(root, contract, requirements, pages, dark=False)
    if may_have_handlers:
        unrendered.report_event_handlers(root, scene)
    if has_schemes:
        dark_scene = scene_of(root, contract, requirements, (DARK_PAGE,), dark=True)
        return _findings_in_both_schemes(scene, dark_scene, path)
    return _findings(scene, path)


def _mentions_colour_scheme(root: Element) -> bool:
    return any(_COLOUR_SCHEME.search(css) for xpath in _CSS_XPATHS for css in root.xpath(xpath))


def _findings_in_both_schemes(light: Scene, dark: Scene, path: str) -> dict[Finding, Box]:
    """Returns the findings of the light scheme, and those that only the dark scheme has, labelled so."""
    from evicard.linter.text.alternates import ignore_hidden_alternates

    ignore_hidden_alternates(light, dark)
    found = _findings(light, path)
    return found | {
        Finding(finding.rule, f"{finding.message}, in the dark scheme", path, finding.line, finding.fix): box
        for finding, box in _findings(dark, path).items()
        if finding not in found
    }


def _findings(scene: Scene, path: str) -> dict[Finding, Box]:
    """Runs every rule. Equal findings, as from the copies of one `<use>`, become one with a box around them all."""
    found: dict[Finding, Box] = {}
    for rule, check in _CHECKS.items():
        for element, message, fix, box in check(scene):
            finding = Finding(rule, message, path, element.sourceline, fix or _remedy(rule))
            found[finding] = union((found[finding], box)) if finding in found else box
    return found


def _remedy(rule: str) -> str:
    """The rule's general fix in the form of a finding's: no Markdown, no capital letter and no full stop."""
    from evicard.base.rules import rules_in

    remedy = rules_in("contract")[rule].fix.replace("`", "")
    return remedy[0].lower() + remedy[1:-1]
