"""The page's templates, style and scripts. Whatever a template prints is escaped."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from evicard.base.text import plural, printable

_SCRIPTS = {"ko": re.compile("[가-힣]"), "ja": re.compile("[ぁ-ヿ]"), "zh": re.compile("[一-鿿]")}


@cache
def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def language(text: str) -> str:
    """A guess from the script, for a screen reader's voice and for where lines may break."""
    return next((code for code, letters in _SCRIPTS.items() if letters.search(text)), "en")


@cache
def parts() -> Any:
    """The macros of `parts.html.jinja` and `page.html.jinja`, as functions that return markup."""
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {"language": language, "plural": plural}
    source = re.sub(r"(?m)^ +", "", asset("parts.html.jinja") + asset("page.html.jinja"))
    return environment.from_string(source).module


class Shell:
    """What stands around the content: one style, one script, and a policy that lets nothing else load or run."""

    def __init__(self, live: bool) -> None:
        self.style = Markup(asset("page.css"))
        self.script = Markup(asset("values.js") + asset("paging.js") + asset("live.js") * live)
        # Not every browser counts a page's neighbours on disk as 'self'.
        near = "'self'" if live else "'self' file:"
        self.policy = (
            f"default-src 'none'; img-src {near} data:; style-src {_hashed(self.style)}; "
            f"script-src {_hashed(self.script)} {near}; base-uri 'none'; form-action 'none'"
        ) + "; connect-src 'self'" * live


def _hashed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
