"""Findings as the preview shows them."""

from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup
from msgspec.structs import replace

from evicard.base.findings import Finding, Related
from evicard.base.language import ENGLISH, Language
from evicard.site.page.templates import macros

Mask = Callable[[str], str]
"""Returns a text with its private values removed."""

_MOST_SHOWN = 30
_MENDED_BY_BUILD = {"stale", "orphan", "value", "forged"}
"""The rules that say only that a file on disk differs from what a build would write."""


def findings_html(findings: Iterable[Finding], mask: Mask, language: Language = ENGLISH, *, checking: bool) -> Markup:
    """Returns the list at the top of the preview. `checking` says that more findings may follow.

    What the next build would mend is listed apart, because every edit causes some of that.
    """
    errors: list[Finding] = []
    notes: list[Finding] = []
    unbuilt: list[Finding] = []
    for finding in dict.fromkeys(findings):
        if finding.level == "note":
            notes.append(finding)
        elif finding.rule in _MENDED_BY_BUILD:
            unbuilt.append(finding)
        else:
            errors.append(finding)
    shown = _first_masked(errors + notes, mask)
    shown_unbuilt = _first_masked(unbuilt, mask)
    return Markup(macros(language).findings(shown, shown_unbuilt, len(errors), len(notes), len(unbuilt), checking))


def failed_card_html(name: str, findings: Sequence[Finding], mask: Mask, language: Language) -> Markup:
    """Returns what stands in the place of a card that cannot be built."""
    return Markup(macros(language).failed_card(mask(name), _first_masked(findings, mask), len(findings)))


def _first_masked(findings: Sequence[Finding], mask: Mask) -> list[Finding]:
    """Returns the first few findings, without any private value that they quote from a receipt."""
    return [
        replace(
            one,
            message=mask(one.message),
            path=mask(one.path or ""),
            fix=mask(one.fix or ""),
            related=tuple(Related(mask(place.path), mask(place.pointer or ""), place.line) for place in one.related),
        )
        for one in findings[:_MOST_SHOWN]
    ]
