"""`lint`: any SVG against the font contract, and our own cards by their outlines."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from msgspec import ValidationError, convert
from msgspec.structs import asdict

from evicard.base.files import Root
from evicard.base.findings import CheckFailed, Finding, UsageError
from evicard.base.report import Report
from evicard.definitions.loading import load_settings
from evicard.definitions.settings import Contract
from evicard.linter.card import stored_card
from evicard.linter.svg import lint_svg
from evicard.pipeline.inputs import project_fonts
from evicard.pipeline.locate import Where, find_root, read_given
from evicard.site.png_files import write_picture
from evicard.typeset.shaping import Fonts

_MARK = b'data-evicard="'


def lint_file(
    content: bytes, path: str, contract: Contract, fonts: Callable[[], Fonts], *, exact_width: bool = False
) -> list[Finding]:
    """`exact_width` holds even a narrow variant to the contract's width, as when the user gave that width."""
    try:
        card = stored_card(content, path) if _MARK in content else None
    except CheckFailed as error:
        return error.findings
    if card is None:
        return lint_svg(content, contract, path)
    return card.lint(contract if exact_width else card.contract(contract), fonts())


def lint(
    paths: Sequence[Where] | Where,
    root: Where = ".",
    *,
    width: float | None = None,
    material: float | None = None,
    text: float | None = None,
    annotate: Where | None = None,
    dry_run: bool = False,
) -> Report:
    """Holds SVG files to the project's contract, or the default one, as changed by the sizes given.

    `annotate` is a PNG file to draw the one figure in, at its shown width, with each finding boxed.
    """
    project = find_root(root)
    contract = _contract(project, {"width": width, "material": material, "text": text})
    files = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not files:
        raise UsageError("usage", "there is nothing to lint", fix="name one SVG file")
    if annotate and len(files) > 1:
        raise UsageError("usage", "--annotate draws one figure", fix="name one SVG file")
    fonts, report = cache(lambda: project_fonts(project)), Report()
    for path in files:
        content = read_given(root, path)
        report.add(lint_file(content, os.fspath(path), contract, fonts, exact_width=width is not None))
    is_unreadable = any(finding.line is None and finding.rule == "unverifiable" for finding in report.findings)
    if annotate and not is_unreadable:
        if not dry_run:
            picture = _annotated(content, os.fspath(files[0]), contract, fonts, exact_width=width is not None)
            write_picture(Path(root) / annotate, picture)
        report.written.append(os.fspath(annotate))
    return report


def _contract(project: Root, options: dict[str, float | None]) -> Contract:
    """The project's contract, changed by the options that were given."""
    settings, _ = load_settings(project)
    given = {key: size for key, size in options.items() if size is not None}
    try:
        return convert(asdict(settings.contract) | given, Contract)
    except ValidationError as error:
        raise UsageError("usage", str(error).replace("`float`", "a number").replace("- at `$.", "for `--")) from None


def _annotated(
    content: bytes, path: str, contract: Contract, fonts: Callable[[], Fonts], *, exact_width: bool
) -> bytes:
    from evicard.linter.annotate import annotate

    if (card := stored_card(content, path)) is None:
        return annotate(content, contract, path)
    return annotate(
        card.typeset(), contract if exact_width else card.contract(contract), path, fonts=fonts(), drawing=content
    )
