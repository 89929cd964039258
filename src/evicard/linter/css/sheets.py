"""Reads style sheets with tinycss2 and cssselect2.

If it cannot be known whether a rule applies, as under a media query on the width, the elements that it selects are
marked unsupported.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

import tinycss2

from evicard.linter.css.calc import split
from evicard.linter.css.properties import COLOURING, HARMLESS, TEXT, URL, is_neutral
from evicard.linter.css.style import UNSUPPORTED, Declaration
from evicard.linter.document import Element
from evicard.linter.geometry.numbers import NUMBER

_SCHEME = re.compile(r"(?:(?:only )?(?:screen|all) and )?\( ?prefers-color-scheme ?: ?(light|dark|no-preference) ?\)")
# draw.io tests for `light-dark()` with this `@supports` condition, which holds in current browsers.
_LIGHT_DARK = re.compile(r"\( ?color ?: ?light-dark\(#\w{3,6}, ?#\w{3,6}\) ?\)")
_UNSUPPORTED_SELECTOR = re.compile(":(any-link|link|lang|dir)", re.IGNORECASE)  # cssselect2 reads these as HTML does.
_IGNORED_AT_RULES = ("charset", "page")
_IGNORED_PSEUDO_ELEMENTS = re.compile(
    r"::(selection|before|after|marker|placeholder|-webkit-scrollbar[\w-]*)$", re.IGNORECASE
)
"""Pseudo-elements that SVG text does not have, or has only after an action such as selecting it."""
_CONDITIONAL_RULES = ("layer", "supports", "container")
_NEEDS_UNIT = ("font-size", "letter-spacing", "word-spacing")


@lru_cache(maxsize=4096)
def inline_declarations(text: str) -> tuple[Declaration, ...]:
    return tuple(_declarations(text))


def _declarations(content: Any) -> Iterator[Declaration]:
    for part in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if part.type == "declaration":
            name = part.name if part.name.startswith("--") else part.lower_name  # Variables are case-sensitive.
            yield name, _serialized(part.value), part.important
        elif part.type != "error":
            yield UNSUPPORTED, "a nested CSS rule", True


def _serialized(tokens: list[Any]) -> str:
    return " ".join(tinycss2.serialize(token for token in tokens if token.type != "comment").split())


def _media_matches(queries: str, dark: bool) -> bool | None:
    """Whether a media query list holds on a screen, or None if that depends on more than the colour scheme."""
    answers = {_query_matches(query.strip(), dark) for query in queries.lower().split(",")}
    if True in answers:
        return True
    if None in answers:
        return None
    return False


def _query_matches(query: str, dark: bool) -> bool | None:
    plain = query.removeprefix("not ")
    if scheme := _SCHEME.fullmatch(plain):
        answer: bool | None = scheme[1] == ("dark" if dark else "light")
    else:
        answer = {"all": True, "screen": True, "only screen": True, "print": False}.get(plain)
    if answer is not None and query.startswith("not "):
        return not answer
    return answer


class StyleSheets:
    """The `<style>` elements of a file, in one colour scheme."""

    def __init__(self, styles: list[Element], dark: bool) -> None:
        from cssselect2 import Matcher

        self.external: list[tuple[Element, str]] = []
        self.unverifiable: list[tuple[Element, str]] = []
        self.keyframes_move = False
        self._dark = dark
        # A `<use>` copy is matched as a tree of its own. Its top is not `:root`, so it needs a matcher without those
        # rules.
        self._document_matcher, self._copy_matcher = Matcher(), Matcher()
        self._matched: dict[Element, dict[Element, tuple[Declaration, ...]]] = {}
        for element in styles:
            if (element.get("type") or "text/css").lower() == "text/css":
                if element.get("title"):
                    self.unverifiable.append((element, "an alternative style sheet"))
                text = "".join([element.text or "", *(child.tail or "" for child in element)])
                rules = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
                self._add_media(element, element.get("media") or "all", rules, None)

    def matched(self, top: Element, *, copied: bool) -> dict[Element, tuple[Declaration, ...]]:
        """The declarations for `top` and all below it. In a `<use>` copy, selectors see nothing above `top`."""
        from cssselect2 import ElementWrapper

        if top not in self._matched:
            matcher = self._copy_matcher if copied else self._document_matcher
            by_element = {}
            for wrapper in ElementWrapper.from_xml_root(top).iter_subtree():
                rules = [declarations for *_, declarations in matcher.match(wrapper)]
                by_element[wrapper.etree_element] = tuple(chain.from_iterable(rules))
            self._matched[top] = by_element
        return self._matched[top]

    def _add_media(self, element: Element, queries: str, rules: list[Any], unsupported: str | None) -> None:
        applies = _media_matches(queries, self._dark)
        if applies is not False:
            self._add_rules(element, rules, unsupported if applies else f"@media {queries}")

    def _add_rules(self, element: Element, rules: list[Any], unsupported: str | None) -> None:
        """Adds the rules of the `<style>` `element`. `unsupported` names an unknown condition around them, if any."""
        for rule in rules:
            if rule.type == "qualified-rule":
                self._add_rule(element, rule, unsupported)
            elif rule.type == "at-rule":
                self._add_at_rule(element, rule, unsupported)

    def _add_at_rule(self, element: Element, rule: Any, unsupported: str | None) -> None:
        name, prelude = rule.lower_at_keyword, _serialized(rule.prelude)
        inner = tinycss2.parse_rule_list(rule.content or [], skip_comments=True, skip_whitespace=True)
        if name == "media":
            self._add_media(element, prelude or "all", inner, unsupported)
        elif name == "supports" and _LIGHT_DARK.fullmatch(prelude):
            self._add_rules(element, inner, unsupported)
        elif name in _CONDITIONAL_RULES:
            self._add_rules(element, inner, f"@{name} {prelude}".strip())
        elif name in ("keyframes", "-webkit-keyframes"):
            keyframes = [step.content for step in inner if step.type == "qualified-rule"]
            changed = {animated for content in keyframes for animated, _, _ in _effective_declarations(content)}
            if not changed.issubset(COLOURING):
                self.keyframes_move = True
        elif name == "import" and "data:" not in prelude[:12]:
            url = URL.search(prelude)
            self.external.append((element, url[1] if url else prelude.strip("\"'")))
        elif name == "font-face":
            for descriptor, value, _ in _declarations(rule.content or []):
                self.external += [(element, url) for url in URL.findall(value) if not url.startswith(("data:", "#"))]
                if descriptor == "size-adjust" or descriptor.endswith("-override"):
                    self.unverifiable.append((element, f"{descriptor} in @font-face"))
        elif name not in _IGNORED_AT_RULES:
            self.unverifiable.append((element, f"@{name}"))

    def _add_rule(self, element: Element, rule: Any, unsupported: str | None) -> None:
        from cssselect2 import SelectorError, compile_selector_list

        declarations = _effective_declarations(rule.content)
        parts = [part for part in split(rule.prelude, ",") if not _IGNORED_PSEUDO_ELEMENTS.search(_serialized(part))]
        if not (declarations and parts):
            return
        if (UNSUPPORTED, "a nested CSS rule", True) in declarations:
            self.unverifiable.append((element, "a nested CSS rule"))
        try:
            if _UNSUPPORTED_SELECTOR.search(_serialized(rule.prelude)):
                raise SelectorError
            selectors = [(_serialized(part), compile_selector_list(part)[0]) for part in parts]
        except (SelectorError, NotImplementedError, SyntaxError):
            self.unverifiable.append((element, f"the selector '{_serialized(rule.prelude)[:60]}'"))
            return
        for text, selector in selectors:
            if selector.pseudo_element and not unsupported:
                unsupported = f"the selector '{text}'"
        if len(parts) < len(split(rule.prelude, ",")):  # A browser that lacks one selector drops the whole rule.
            unsupported = unsupported or f"the selector '{_serialized(rule.prelude)[:60]}'"
        payload = _as_unsupported(declarations, unsupported) if unsupported else declarations
        for text, selector in selectors:
            self._document_matcher.add_selector(selector, payload)
            if ":root" not in text:
                self._copy_matcher.add_selector(selector, payload)


def _effective_declarations(content: Any) -> list[Declaration]:
    return [_reject_unitless_size(one) for one in _declarations(content) if not HARMLESS.fullmatch(one[0])]


def _as_unsupported(declarations: list[Declaration], feature: str) -> list[Declaration]:
    """Replaces declarations that may or may not apply with pseudo-declarations that name the reason."""
    replaced = []
    for name, value, _ in declarations:
        if name.startswith("animation") and is_neutral(name, value):
            continue  # Stopping an animation leaves the still picture, which is judged anyway.
        has_limited_effect = name in COLOURING or name in TEXT or name == "font"
        replaced.append((UNSUPPORTED + name if has_limited_effect else UNSUPPORTED, feature, True))
    return replaced


def _reject_unitless_size(declaration: Declaration) -> Declaration:
    """Makes a size without a unit unreadable. In a style sheet Chromium ignores it, but other renderers apply it."""
    name, value, important = declaration
    if name in _NEEDS_UNIT and re.fullmatch(NUMBER, value) and float(value):
        return name, f"{value} (without a unit)", important
    return declaration
