"""Adds phrases to a definition, and a post with its literals to the settings. All that the author wrote stays."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Array, String

from evicard.base.files import project_name
from evicard.commands.bind.phrasing import NewPhrase
from evicard.commands.bind.receipts import Receipts
from evicard.commands.new.draft import hole
from evicard.definitions.card import ReceiptSpec
from evicard.evidence.phrases import Phrase
from evicard.values.parsing import split_holes

_LONG_HOLE = 44
"""A longer expression gets a name under `[values]`, so that the phrase still reads as a sentence."""
_NOISE = {"it", "value", "and", "not", "capital", "true", "stdout", "stderr"}
_TELLING = {"count", "sum", "mean", "median", "min", "max", "verdict"}
_BOM = "\ufeff"


def _edited(content: bytes, edit: Callable[[tomlkit.TOMLDocument], None]) -> bytes:
    text = content.decode()
    document = tomlkit.parse(text.removeprefix(_BOM).replace("\r\n", "\n"))
    edit(document)
    new = document.as_string().rstrip("\n") + "\n"
    if "\r\n" in text:
        new = new.replace("\n", "\r\n")
    return (_BOM + new if text.startswith(_BOM) else new).encode()


def _string(text: str) -> String:
    """In single quotes if that spares its backslashes."""
    return tomlkit.string(text, literal=("\\" in text or '"' in text) and "'" not in text and text.isprintable())


def with_phrases(
    content: bytes, post: str, phrases: Sequence[NewPhrase], receipts: Receipts, lang: str | None
) -> bytes:
    """`content` is empty for a new definition. `lang` is written if it is given."""

    def edit(document: tomlkit.TOMLDocument) -> None:
        if not content:
            document.add(tomlkit.comment("Drafted by `evicard bind`, and yours to edit. Another run keeps your edits."))
        if lang:
            document["lang"] = lang
        texts = [text for phrase in phrases for text in (phrase.text, *phrase.require)]
        used = {name for text in texts for name in receipts.compile(text).names}
        _add(document, "receipts", {name: _entry(spec) for name, spec in receipts.specs.items() if name in used})
        names = _names(phrases, document.unwrap().get("values", {}), receipts)
        _add(document, "values", {name: _string(text) for text, name in names.items()})
        tables = document.setdefault("phrase", tomlkit.aot())
        for phrase in phrases:
            table = tomlkit.inline_table() if isinstance(tables, Array) else tomlkit.table()
            table.update(_keys(post, phrase, names))
            if not isinstance(tables, Array) and not document.as_string().endswith("\n\n"):
                table.trivia.indent = "\n"
            tables.append(table)

    return _edited(content, edit)


def without_phrases(content: bytes, phrases: Sequence[Phrase]) -> bytes:
    """One that the author has moved or edited since it was read stays."""

    def edit(document: tomlkit.TOMLDocument) -> None:
        tables = document.get("phrase", [])
        for phrase in sorted(phrases, key=lambda phrase: -phrase.index):
            read = tomlkit.parse(phrase.definition.removeprefix(_BOM)).unwrap()["phrase"][phrase.index]
            if phrase.index < len(tables) and tables[phrase.index].unwrap() == read:
                del tables[phrase.index]

    return _edited(content, edit) if phrases and content else content


def _add(document: tomlkit.TOMLDocument, table: str, entries: Mapping[str, Any]) -> None:
    for name, value in entries.items():
        document.setdefault(table, tomlkit.table()).setdefault(name, value)


def _entry(spec: ReceiptSpec) -> Any:
    given = {key: value for key, value in msgspec.structs.asdict(spec).items() if value is not None}
    if len(given) == 1:
        return spec.path
    table = tomlkit.inline_table()
    table.update(given)
    return table


def _names(phrases: Sequence[NewPhrase], values: Mapping[str, Any], receipts: Receipts) -> dict[str, str]:
    """A name for each long hole. One that the definition has for it already is used again."""
    known = {text: name for name, text in values.items() if isinstance(text, str)}
    names: dict[str, str] = {}
    for text in dict.fromkeys(text for phrase in phrases for text in split_holes(phrase.text)[1]):
        if text in known:
            names[text] = known[text]
        elif len(text) > _LONG_HOLE:
            stem = _name_for(text)
            choices = (f"{stem}_{number}" if number > 1 else stem for number in range(1, len(names) + len(values) + 9))
            taken = {*values, *names.values()}
            names[text] = next(name for name in choices if receipts.is_free(name) and name not in taken)
    return names


def _name_for(text: str) -> str:
    """The last few words of an expression, which say most: `fast_p95` for `one(r.runs, it.name == 'fast').p95`."""
    plain = re.sub(r"it\.\w+ == (?=')|\(-\?\[0-9\.\]\+\)|\\s|, -?\d+\b|[*/] \d+", " ", text)
    plain = re.split(r" [=!<>]= ", plain)[0]  # What is compared says more than what it is compared with.
    parts = [re.sub(r"\W+", "_", part, flags=re.ASCII).strip("_") for part in re.findall(r"'[^']*'|\w+", plain.lower())]
    words = [word for word in dict.fromkeys(parts) if word and word not in _NOISE]
    functions = [word for word in words if f"{word}(" in text and word in _TELLING]
    nouns = [word for word in words if f"{word}(" not in text]
    name = "_".join([*nouns[-2:], *functions[:1], *(["ratio"] if re.search(r" / \D", text) else [])])
    return name if name[:1].isalpha() else f"value_{name}".rstrip("_")


def _keys(post: str, phrase: NewPhrase, names: Mapping[str, str]) -> dict[str, Any]:
    words, holes = split_holes(phrase.text)
    holes = [hole(names[text]) if text in names else text for text in holes]
    keys: dict[str, Any] = {"post": post, "text": _string("".join(map(str.__add__, words, [*holes, ""])))}
    if phrase.places > 1:
        keys["count"] = phrase.places
    if phrase.require:
        keys["require"] = phrase.require[0] if len(phrase.require) == 1 else list(phrase.require)
    return keys


def with_post(content: bytes, post: str, literals: Sequence[str]) -> bytes:
    """The settings, with an entry in `posts` for this file alone that has these literals too."""

    def edit(document: tomlkit.TOMLDocument) -> None:
        posts = document.setdefault("posts", tomlkit.array())
        paths = [entry if isinstance(entry, str) else entry["path"] for entry in posts]
        index = next((at for at, path in enumerate(paths) if project_name(path) == post), len(paths))
        if index == len(paths):
            posts.append(post if isinstance(posts, Array) else {"path": post})
        if not literals:
            return
        if isinstance(posts[index], str):
            entry = tomlkit.inline_table()
            entry["path"] = str(posts[index])
            posts[index] = entry
        patterns = posts[index].setdefault("literals", tomlkit.array())
        patterns.extend(_string(pattern) for pattern in literals if pattern not in patterns)
        if len(patterns) > 3:
            patterns.multiline(True)

    return _edited(content, edit)
