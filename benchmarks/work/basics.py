"""Pinning, linting, reading and publishing cards."""

import json
import shutil
from functools import partial
from pathlib import Path

from harness import workload

import evicard
from work import Work

TABLE = """title = "Rows"
receipts.r = "receipts/r.json"
[[block]]
type = "table"
items = [{ each = "row in r", label = "{{ row.name }}", cells = ["{{ row.n }}", "{{ verdict(row.n > 3) }}"] }]
"""


def rows(folder: Path, count: int) -> None:
    (folder / "receipts").mkdir(parents=True)
    (folder / "receipts/r.json").write_text(json.dumps([{"name": f"row {n}", "n": n % 97} for n in range(count)]))


def table(folder: Path, count: int) -> None:
    rows(folder, count)
    (folder / "cards").mkdir()
    (folder / "cards/rows.toml").write_text(TABLE)
    evicard.pin(folder)
    evicard.build(folder)


def pin(folder: Path, size: int) -> Work:
    return ["pin"], partial(evicard.pin, workload(folder, size)), (folder / "evicard.lock").unlink


def lint(folder: Path, size: int) -> Work:
    texts = "".join(f'<text x="{n % 20 * 36}" y="{n // 20 * 24 + 20}">{n % 97}</text>' for n in range(size))
    folder.mkdir()
    (folder / "f.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {size * 2}"><style>text{{font:16px serif}}</style>'
        f'<rect width="100%" height="100%" fill="#fff"/>{texts}</svg>'
    )
    return ["lint", "f.svg"], partial(evicard.lint, "f.svg", folder), None


def show(folder: Path, size: int) -> Work:
    rows(folder, size)
    args = ["receipts/r.json", "count(r, it.n > 3)"]
    return ["show", *args], partial(evicard.show, *args, folder), None


def verify(folder: Path, size: int) -> Work:
    table(folder, size)
    call = partial(evicard.verify, "cards/rows.svg", folder, receipts=".")
    return ["verify", "cards/rows.svg", "--receipts", "."], call, None


def export(folder: Path, size: int) -> Work:
    evicard.build(workload(folder, size))
    call = partial(evicard.export, "out", folder)
    return ["export", "out"], call, partial(shutil.rmtree, folder / "out", ignore_errors=True)


def post(folder: Path, size: int) -> Work:
    table(folder, 3)
    (folder / "evicard.toml").write_text('posts = ["post.md"]')
    (folder / "post.md").write_text('The card is named <span data-ev="rows.title"></span>, as before.\n\n' * size)
    evicard.build(folder)
    return ["check"], partial(evicard.check, folder), None
