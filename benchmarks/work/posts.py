"""Posts: their phrases, their unbound figures, and the cards that they show."""

import json
from functools import partial
from itertools import product
from pathlib import Path

import evicard
from work import Work, commit, snapshot, write

NAMES = ["".join(parts) for parts in product(("ka", "lo", "mi", "su", "ter", "van", "zo"), repeat=3)]
PROSE = (
    "We set out to learn how the parser copes with files as people save them. It runs on Python 3.11 with "
    "`--jobs 4`, and the [method](https://example.com/method/2) is described in section 2. The design has not "
    "changed since **version 1.4.2**, which came out on 2026-03-14.\n\n"
)
CARD = """title = "Evaluation"
receipts.r = "receipts/NAME.json"
values.solved = "{{ r.solved }}"
[[block]]
type = "tiles"
items = [{ label = "Solved", value = "{{ solved }}" }]
"""


def _solved(count: int, gain: int = 0) -> dict[str, dict[str, int]]:
    return {name: {"solved": 1000 + 7 * at + gain} for at, name in enumerate(NAMES[:count])}


def _report(folder: Path, count: int) -> None:
    """A post that states `count` figures of one receipt, each in a paragraph of its own."""
    post = "".join(f"The {name} model solved {row['solved']} tasks. {PROSE}" for name, row in _solved(count).items())
    write(folder, {"evicard.toml": 'posts = ["post.md"]', "post.md": post})
    write(folder, {"receipts/r.json": json.dumps(_solved(count))})
    evicard.pin(folder)


def _phrases(folder: Path, count: int) -> None:
    _report(folder, count)
    phrase = '[[phrase]]\npost = "post.md"\ntext = "The NAME model solved {{ r.NAME.solved }} tasks"\n'
    phrases = "".join(phrase.replace("NAME", name) for name in NAMES[:count])
    write(folder, {"cards/post.toml": 'receipts.r = "receipts/r.json"\n' + phrases})
    evicard.build(folder)


def build_phrases(folder: Path, size: int) -> Work:
    _phrases(folder, size)
    write(folder, {"receipts/r.json": json.dumps(_solved(size, gain=1))})
    evicard.pin(folder, ["receipts"], update=True)
    return ["build"], partial(evicard.build, folder), snapshot(folder)


def check_phrases(folder: Path, size: int) -> Work:
    _phrases(folder, size)
    return ["check"], partial(evicard.check, folder), None


def unbound(folder: Path, size: int) -> Work:
    _phrases(folder, 1)
    with (folder / "post.md").open("a") as post:
        post.write(PROSE * (size // len(PROSE.split())))
    return ["check"], partial(evicard.check, folder), None


def bind(folder: Path, size: int) -> Work:
    _report(folder, size)
    return ["bind", "post.md", "--yes"], partial(evicard.bind, "post.md", folder, yes=True), snapshot(folder)


def _receipts(folder: Path, count: int, gain: int = 0) -> None:
    write(folder, {f"receipts/{name}.json": json.dumps(row) for name, row in _solved(count, gain).items()})


def _cards(folder: Path, count: int, entry: str = '"posts/post.md"') -> None:
    """A post that shows `count` cards, and quotes a value of each. Nothing is built yet."""
    section = 'It solved <span data-ev="NAME.solved"></span> tasks.\n\n<div data-ev-card="NAME"></div>\n\n' + PROSE
    post = "".join(section.replace("NAME", name) for name in NAMES[:count])
    write(folder, {"evicard.toml": f"posts = [{entry}]", "posts/post.md": post})
    write(folder, {f"cards/{name}.toml": CARD.replace("NAME", name) for name in NAMES[:count]})
    _receipts(folder, count)
    evicard.pin(folder)


def _change_every_card(folder: Path, count: int) -> None:
    _receipts(folder, count, gain=1)
    evicard.pin(folder, ["receipts"], update=True)
    evicard.build(folder)


def since(folder: Path, size: int) -> Work:
    _cards(folder, size)
    evicard.build(folder)
    commit(folder)
    _change_every_card(folder, size)
    return ["check", "--since", "HEAD"], partial(evicard.check, folder, since="HEAD"), None


def freeze(folder: Path, size: int) -> Work:
    _cards(folder, size)
    evicard.build(folder)
    return ["freeze", "posts/post.md"], partial(evicard.freeze, "posts/post.md", folder), snapshot(folder)


def correct(folder: Path, size: int) -> Work:
    _cards(folder, size)
    evicard.build(folder)
    evicard.freeze("posts/post.md", folder)
    _change_every_card(folder, size)
    call = partial(evicard.freeze, "posts/post.md", folder, correct="Scored again.")
    return ["freeze", "posts/post.md", "--correct", "Scored again."], call, snapshot(folder)


def copies(folder: Path, size: int) -> Work:
    _cards(folder, size, '{ path = "posts/post.md", assets = "beside" }')
    return ["build"], partial(evicard.build, folder), snapshot(folder)


def export_plain(folder: Path, size: int) -> Work:
    _cards(folder, size)
    evicard.build(folder)
    return ["export", "out", "--plain"], partial(evicard.export, "out", folder, plain=True), snapshot(folder)
