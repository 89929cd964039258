"""The page's templates, style and scripts. Whatever a template prints is escaped."""

import re
from base64 import b64encode
from functools import cache, lru_cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup, escape

from evicard.base.language import Language, filled
from evicard.base.outputs import Variant
from evicard.base.text import printable

_WRITING_SYSTEMS = {"ko": re.compile("[가-힣]"), "ja": re.compile("[ぁ-ヿ]"), "zh": re.compile("[一-鿿]")}


@cache
def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def language(text: str) -> str:
    """Guesses a language code from the letters used. It sets a screen reader's voice, and where lines may break."""
    return next((code for code, letters in _WRITING_SYSTEMS.items() if letters.search(text)), "en")


def _say(words: Language, key: str, **fields: object) -> Markup:
    """A label as HTML. A field may be markup; the label's own words never are."""
    escaped = {name: escape(printable(field) if type(field) is str else field) for name, field in fields.items()}
    return Markup(filled(str(escape(words.template(key, fields.get("count")))), escaped))


@lru_cache(maxsize=16)
def macros(words: Language) -> Any:
    """Returns the macros of `parts.html.jinja` and `page.html.jinja`, as functions that return markup."""
    return _template().make_module({"say": partial(_say, words), "lang": words.code})


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(Variant=Variant, language=language)
    # The templates are indented for their readers, and the page need not carry that.
    source = re.sub(r"(?m)^ +", "", _read("parts.html.jinja") + _read("page.html.jinja"))
    return environment.from_string(source)


class Assets:
    """The page's style and script, and a Content-Security-Policy that lets nothing else load or run."""

    def __init__(self, live: bool) -> None:
        """`live` is for the preview, which asks its server for changes."""
        scripts = ["address.js", "values.js", "paging.js"]
        if live:
            scripts.append("live.js")
        self.style = Markup(_read("page.css"))
        self.script = Markup("".join(map(_read, scripts)))
        # Not every browser counts a page's neighbours on disk as 'self'.
        own_files = "'self'" if live else "'self' file:"
        directives = [
            "default-src 'none'",
            f"img-src {own_files} data:",
            f"style-src {_hash_source(self.style)}",
            f"script-src {_hash_source(self.script)} {own_files}",
            "base-uri 'none'",
            "form-action 'none'",
        ]
        if live:
            directives.append("connect-src 'self'")
        self.policy = "; ".join(directives)


def _hash_source(source: str) -> str:
    """Returns the term by which a policy allows exactly this inline style or script."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
