"""Style sheets, through tinycss2 and cssselect2. A rule that may or may not apply puts what it selects in doubt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tinycss2

from evicard.linter.css.calc import split
from evicard.linter.css.properties import COLOURING, HARMLESS, TEXT, URL, is_neutral
from evicard.linter.css.style import DOUBT, Declaration
from evicard.linter.document import Element
from evicard.linter.geometry.numbers import NUMBER

_SCHEME = re.compile(r"(?:(?:only )?(?:screen|all) and )?\( ?prefers-color-scheme ?: ?(light|dark|no-preference) ?\)")
_LIGHT_DARK = re.compile(r"\( ?color ?: ?light-dark\(#\w{3,6}, ?#\w{3,6}\) ?\)")  # draw.io asks; browsers have it.
_UNMATCHED = re.compile(":(any-link|link|lang|dir)", re.IGNORECASE)  # cssselect2 reads these as HTML does.
_INERT_RULES = ("charset", "page")
_INERT_PARTS = re.compile(r"::(selection|before|after|marker|placeholder|-webkit-scrollbar[\w-]*)$", re.IGNORECASE)
"""Pseudo-elements that SVG text does not have, or has only once the reader acts."""
_CONDITIONAL_RULES = ("layer", "supports", "container")
_NEEDS_UNIT = ("font-size", "letter-spacing", "word-spacing")


@lru_cache(maxsize=4096)
def inline_declarations(text: str) -> tuple[Declaration, ...]:
    return tuple(_declarations(text))


def _declarations(content: Any) -> Iterator[Declaration]:
    for part in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if part.type == "declaration":
            yield part.name if part.name.startswith("--") else part.lower_name, _written(part.value), part.important
        elif part.type != "error":
            yield DOUBT, "a nested CSS rule", True


def _written(tokens: list[Any]) -> str:
    return " ".join(tinycss2.serialize(token for token in tokens if token.type != "comment").split())


def _applies(queries: str, dark: bool) -> bool | None:
    """Whether a media query list holds on a screen, or None if that depends on more than the colour scheme."""
    answers = {_holds(query.strip(), dark) for query in queries.lower().split(",")}
    return True if True in answers else None if None in answers else False


def _holds(query: str, dark: bool) -> bool | None:
    plain = query.removeprefix("not ")
    if scheme := _SCHEME.fullmatch(plain):
        answer: bool | None = scheme[1] == ("dark" if dark else "light")
    else:
        answer = {"all": True, "screen": True, "only screen": True, "print": False}.get(plain)
    return answer if answer is None or plain == query else not answer


class Sheets:
    """The `<style>` elements of a file, in one colour scheme."""

    def __init__(self, styles: list[Element], dark: bool) -> None:
        from cssselect2 import Matcher

        self.external: list[tuple[Element, str]] = []
        self.doubts: list[tuple[Element, str]] = []
        self.keyframes_move = False
        self._dark = dark
        self._document, self._copies = Matcher(), Matcher()
        self._matched: dict[Element, dict[Element, tuple[Declaration, ...]]] = {}
        for element in styles:
            if (element.get("type") or "text/css").lower() == "text/css":
                if element.get("title"):
                    self.doubts.append((element, "an alternative style sheet"))
                text = "".join([element.text or "", *(child.tail or "" for child in element)])
                rules = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
                self._media(element, element.get("media") or "all", rules, None)

    def matched(self, top: Element, *, copied: bool) -> dict[Element, tuple[Declaration, ...]]:
        """The declarations for `top` and all below it. In a `<use>` copy, selectors see nothing above `top`."""
        from cssselect2 import ElementWrapper

        if top not in self._matched:
            matcher = self._copies if copied else self._document
            self._matched[top] = {
                wrapper.etree_element: tuple(one for *_, payload in matcher.match(wrapper) for one in payload)
                for wrapper in ElementWrapper.from_xml_root(top).iter_subtree()
            }
        return self._matched[top]

    def _media(self, element: Element, queries: str, rules: list[Any], doubt: str | None) -> None:
        applies = _applies(queries, self._dark)
        if applies is not False:
            self._rules(element, rules, doubt if applies else f"@media {queries}")

    def _rules(self, element: Element, rules: list[Any], doubt: str | None) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                self._rule(element, rule, doubt)
            elif rule.type == "at-rule":
                self._at_rule(element, rule, doubt)

    def _at_rule(self, element: Element, rule: Any, doubt: str | None) -> None:
        name, prelude = rule.lower_at_keyword, _written(rule.prelude)
        inner = tinycss2.parse_rule_list(rule.content or [], skip_comments=True, skip_whitespace=True)
        if name == "media":
            self._media(element, prelude or "all", inner, doubt)
        elif name == "supports" and _LIGHT_DARK.fullmatch(prelude):
            self._rules(element, inner, doubt)
        elif name in _CONDITIONAL_RULES:
            self._rules(element, inner, f"@{name} {prelude}".strip())
        elif name in ("keyframes", "-webkit-keyframes"):
            changed = {each[0] for step in inner if step.type == "qualified-rule" for each in _effective(step.content)}
            self.keyframes_move |= not changed <= {*COLOURING}
        elif name == "import" and "data:" not in prelude[:12]:
            self.external.append((element, next(iter(URL.findall(prelude)), prelude.strip("\"'"))))
        elif name == "font-face":
            for descriptor, value, _ in _declarations(rule.content or []):
                self.external += [(element, url) for url in URL.findall(value) if not url.startswith(("data:", "#"))]
                if descriptor == "size-adjust" or descriptor.endswith("-override"):
                    self.doubts.append((element, f"{descriptor} in @font-face"))
        elif name not in _INERT_RULES:
            self.doubts.append((element, f"@{name}"))

    def _rule(self, element: Element, rule: Any, doubt: str | None) -> None:
        from cssselect2 import SelectorError, compile_selector_list

        declarations = _effective(rule.content)
        parts = [part for part in split(rule.prelude, ",") if not _INERT_PARTS.search(_written(part))]
        if not (declarations and parts):
            return
        if (DOUBT, "a nested CSS rule", True) in declarations:
            self.doubts.append((element, "a nested CSS rule"))
        try:
            if _UNMATCHED.search(_written(rule.prelude)):
                raise SelectorError
            selectors = [(_written(part), compile_selector_list(part)[0]) for part in parts]
        except (SelectorError, NotImplementedError, SyntaxError):
            self.doubts.append((element, f"the selector '{_written(rule.prelude)[:60]}'"))
            return
        doubt = doubt or next((f"the selector '{text}'" for text, one in selectors if one.pseudo_element), None)
        if len(parts) < len(split(rule.prelude, ",")):  # A browser that lacks one part drops the whole rule.
            doubt = doubt or f"the selector '{_written(rule.prelude)[:60]}'"
        payload = _in_doubt(declarations, doubt) if doubt else declarations
        for text, selector in selectors:
            self._document.add_selector(selector, payload)
            if ":root" not in text:
                self._copies.add_selector(selector, payload)


def _effective(content: Any) -> list[Declaration]:
    return [_checked(one) for one in _declarations(content) if not HARMLESS.fullmatch(one[0])]


def _in_doubt(declarations: list[Declaration], doubt: str) -> list[Declaration]:
    """Declarations that may or may not apply. Stopping an animation only leaves what is judged anyway."""
    return [
        (DOUBT + name * (name in COLOURING or name in TEXT or name == "font"), doubt, True)
        for name, value, _ in declarations
        if not (name.startswith("animation") and is_neutral(name, value))
    ]


def _checked(declaration: Declaration) -> Declaration:
    """In a sheet Chromium drops a size that has no unit, while other renderers apply it."""
    name, value, important = declaration
    if name in _NEEDS_UNIT and re.fullmatch(NUMBER, value) and float(value):
        return name, f"{value} (without a unit)", important
    return declaration
