"""Which language a card or a post is in, and what a project's `[labels]` may say."""

from collections.abc import Iterator

from evicard.base import limits
from evicard.base.files import project_name
from evicard.base.findings import CheckFailed, UsageError, did_you_mean, excerpt
from evicard.base.labels import CARD, DESCRIPTION, IN_EVIDENCE, LABELS
from evicard.base.language import FIELD, Language
from evicard.base.text import printable
from evicard.definitions.card import Definition
from evicard.definitions.settings import Post, Settings
from evicard.evidence.hard_coded import free_claims
from evicard.evidence.statement import Predicate
from evicard.evidence.typed_words import Place, typed_in
from evicard.evidence.wording import HOLE
from evicard.receipts.globs import Tree, is_glob
from evicard.values.verdicts import Vocabulary

_GROUP_HEADINGS = ("holds", "does_not_hold")


def entries_of_post(settings: Settings, path: str) -> Iterator[Post]:
    """The entries of `posts` that name the file and have keys of their own, the last first."""
    for entry in reversed(settings.posts):
        if isinstance(entry, Post):
            name = project_name(entry.path)
            if name == path or (is_glob(name) and any(Tree(None, [path]).match(name))):
                yield entry


def language_of_post(settings: Settings, path: str) -> Language:
    """Where several entries of `posts` name the file, the last that has a `lang` decides."""
    return settings.language(next((entry.lang for entry in entries_of_post(settings, path) if entry.lang), None))


def language_of_card(settings: Settings, definition: Definition) -> Language:
    """A definition that draws nothing and only fills the phrases of posts in one language is in that language."""
    card, code = definition.card, definition.card.lang
    if code is None and not definition.blocks:
        codes = {language_of_post(settings, project_name(phrase.post)).code for phrase in card.phrase}
        code = codes.pop() if len(codes) == 1 else None
    language = settings.language(code)
    labels = language.labels | card.labels
    return Language(language.code, {key: labels[key] for key in IN_EVIDENCE if key in labels})


def recorded_language(predicate: Predicate) -> Language:
    return Language(predicate.lang or "en", predicate.labels)


def check_label(key: str, text: str, words: Vocabulary, *, of_card: bool = False) -> None:
    """Raises unless `text` may stand for the built-in label `key`. A card's own labels are only those that it uses."""
    known, rule = (IN_EVIDENCE, "definition") if of_card else (LABELS, "settings")
    if key not in known:
        fix = "set it in evicard.toml" if key in LABELS else did_you_mean(key, known, "the labels")
        raise UsageError(rule, f"there is no label {excerpt(key)} here", fix=fix)
    built_in = LABELS[key]
    if not text.strip() or "\n" in text or printable(text) != text or len(text) > limits.LABEL_TEXT:
        message = f"the label '{key}' must be one line of 1 to {limits.LABEL_TEXT} printable characters"
        raise UsageError(rule, message, fix=f'write it as in {key} = "{built_in.en}"')
    fields = sorted(FIELD.findall(built_in.en))
    if sorted(FIELD.findall(text)) != fields:
        wanted = " and ".join(f"{{{name}}}" for name in fields)
        message = f"the label '{key}' must hold {wanted} once" if fields else f"the label '{key}' takes no {{field}}"
        raise UsageError(rule, message, fix=f'write it as in {key} = "{built_in.en}"')
    if text not in built_in and (typed := next(_typed_results(key, text, words), None)):
        message = f"{excerpt(typed.replace(HOLE, '{...}'))} is typed into the label '{key}', not read from a receipt"
        raise CheckFailed("typed-number", message, fix="leave it out: a label stands beside every result alike")


def _typed_results(key: str, text: str, words: Vocabulary) -> Iterator[str]:
    text = FIELD.sub(HOLE, text)
    # GAP says that nothing is known, which is always safe.
    yield from (found for found in free_claims(text, (), words) if found != "GAP")
    # A reason or a group's heading is shown only where it applies, so it may name an outcome. `result` may not.
    is_unconditional = (key in CARD or key in DESCRIPTION) and key not in _GROUP_HEADINGS
    yield from (found.text for found in typed_in(text, Place.CELL if is_unconditional else Place.COLUMN, (), words))
