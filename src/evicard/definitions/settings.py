"""`evicard.toml`. These types are its schema: loading holds the file to them, and `evicard schema` publishes them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from evicard.base.language import Lang, Language
from evicard.base.outputs import NARROW_WIDTH, Variant

Colour = Annotated[str, Meta(pattern="^#([0-9a-fA-F]{3}){1,2}$")]


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Contract(Table, frozen=True):
    """The font contract: what a reader must be able to read."""

    width: Annotated[float, Meta(ge=1, le=10_000, description="The width at which a figure is shown, in CSS px.")] = 720
    material: Annotated[float, Meta(ge=0, le=1000, description="The least size of text that holds a value.")] = 16
    text: Annotated[float, Meta(ge=0, le=1000, description="The least size of all text; 0 judges values only.")] = 12
    contrast: Annotated[float, Meta(ge=1, le=21, description="The least WCAG contrast ratio.")] = 4.5
    figures: Annotated[tuple[str, ...], Meta(description="Globs of other SVGs that `check` lints.")] = ()

    def of_variant(self, variant: Variant) -> "Contract":
        """A narrow variant is shown, and so judged, at a phone's width."""
        return replace(self, width=NARROW_WIDTH) if variant.is_narrow else self


class VerdictWords(Table, frozen=True, rename={"passing": "pass", "failing": "fail"}):
    """Whole words that count as a verdict, in any letter case."""

    passing: tuple[str, ...] = ()
    failing: tuple[str, ...] = ()
    gap: tuple[str, ...] = ()


class Privacy(Table, frozen=True):
    """`deny` and `allow` are regular expressions, searched in everything that is to be published."""

    deny: Annotated[tuple[str, ...], Meta(description="Text that is private, beside the built-in shapes.")] = ()
    allow: Annotated[tuple[str, ...], Meta(description="Text that looks private and is not.")] = ()
    public: Annotated[tuple[str, ...], Meta(description="Globs of the receipts that your site may publish.")] = ()


class Post(Table, frozen=True):
    """Text files whose phrases and markers are filled and checked."""

    path: str
    unbound: Annotated[Literal["report", "allow"], Meta(description="Whether a typed number is a finding.")] = "report"
    lang: Annotated[Lang | None, Meta(description="The language of what evicard writes into these posts.")] = None
    literals: Annotated[tuple[str, ...], Meta(description="Regular expressions for text that claims nothing.")] = ()
    assets: Annotated[
        Annotated[str, Meta(min_length=1)] | None,
        Meta(description="Where the files that a post shows are copied: `beside`, or a folder that the site serves."),
    ] = None
    base_url: Annotated[
        str | None, Meta(description="The URL of the `assets` folder, or without one, of the project's root.")
    ] = None
    current: Annotated[
        bool | None,
        Meta(description="Whether it speaks of the present, and so may cite no outdated run. A README does."),
    ] = None


class FontFile(Table, frozen=True):
    """A pinned fallback font."""

    path: str
    index: Annotated[int, Meta(ge=0, description="Which font of a collection.")] = 0


class Colours(Table, frozen=True, rename={"passing": "pass", "failing": "fail"}):
    """Colours as `#rrggbb`. The contrast rule guards them."""

    background: Colour | None = None
    panel: Colour | None = None
    border: Colour | None = None
    text: Colour | None = None
    muted: Colour | None = None
    accent: Colour | None = None
    passing: Colour | None = None
    failing: Colour | None = None
    gap: Colour | None = None
    series: Annotated[tuple[Colour, ...], Meta(min_length=1)] | None = None


class Theme(Colours, frozen=True):
    """The light card's colours, and under `dark` the dark variant's."""

    dark: Colours = Colours()


class Settings(Table, frozen=True):
    """The settings of an evicard project."""

    posts: Annotated[tuple[str | Post, ...], Meta(description="Text files, or globs of them.")] = ()
    not_posts: Annotated[tuple[str, ...], Meta(description="Files whose markers and cards are only examples.")] = ()
    variants: Annotated[tuple[Literal["dark", "narrow"], ...], Meta(description="More drawings of each card.")] = ()
    fonts: Annotated[tuple[str | FontFile, ...], Meta(description="Pinned fonts for what the bundled ones lack.")] = ()
    base_url: Annotated[str | None, Meta(description="The project root's URL, for absolute links in posts.")] = None
    contract: Contract = Contract()
    verdicts: VerdictWords = VerdictWords()
    privacy: Privacy = Privacy()
    theme: Theme = Theme()
    lang: Annotated[Lang, Meta(description="The language of the built-in words.")] = "en"
    labels: Annotated[
        dict[str, str | dict[str, str]],
        Meta(description="Your words in place of built-in ones. Those under `ko` or `en` are for that language only."),
    ] = {}

    def listed_posts(self) -> list[Post]:
        """The entries of `posts`, with a bare path as an entry that has every default. A path may be a glob."""
        return [Post(entry) if isinstance(entry, str) else entry for entry in self.posts]

    def language(self, code: Lang | None = None) -> Language:
        """The project's language, or the language `code` with the project's labels."""
        code = code or self.lang
        shared = {key: text for key, text in self.labels.items() if isinstance(text, str)}
        own = self.labels.get(code)
        return Language(code, shared | own if isinstance(own, dict) else shared)
