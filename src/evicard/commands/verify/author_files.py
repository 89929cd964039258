"""The author's own fonts and templates, as far as the reader has them. A file counts only if its SHA-256 is right."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from evicard.base import limits
from evicard.base.files import Root
from evicard.base.findings import EvicardError, UsageError
from evicard.evidence.statement import ProjectFile
from evicard.pipeline.appearance import template_digest
from evicard.pipeline.inputs import TEMPLATES, project_fonts
from evicard.pipeline.locate import Where, read_given
from evicard.typeset.shaping import Fonts, UserFont, bundled_fonts


class AuthorFiles:
    """Looks among the files that the reader named, in the project that they are in, and in the other `folders`."""

    def __init__(
        self,
        start: Where,
        project: Root,
        fonts: Sequence[Where],
        templates: Where | None,
        folders: Sequence[Where | None],
    ) -> None:
        self._project = project
        self._given_fonts = [_given_font(start, os.fspath(font)) for font in fonts]
        self._projects = [project, *(Root(Path(start, folder)) for folder in folders if folder is not None)]
        self._template_folder = None if templates is None else Root(Path(start, templates))
        if self._template_folder and not self._template_folder.path.is_dir():
            raise UsageError("usage", "there is no such folder", str(templates))

    def font(self, wanted: ProjectFile) -> UserFont | None:
        for content in self._font_candidates(wanted.name):
            if sha256(content).hexdigest() == wanted.sha256:
                return UserFont(wanted.name, content, wanted.index)
        return None

    def template(self, wanted: ProjectFile) -> str | None:
        places = [(project, wanted.name) for project in self._projects]
        if self._template_folder:
            places.append((self._template_folder, wanted.name.removeprefix(f"{TEMPLATES}/")))
        for folder, name in places:
            with suppress(UsageError):
                if template_digest(text := folder.read_text(name)) == wanted.sha256:
                    return text
        return None

    def unlisted_fonts(self) -> Fonts:
        """For an evidence file of version 1, which names no fonts: those given, in order, or else the project's."""
        if self._given_fonts:
            return Fonts(self._given_fonts)
        try:
            return project_fonts(self._project)
        except EvicardError:  # A mistake in a project that the reader happens to be in says nothing about the card.
            return bundled_fonts()

    def _font_candidates(self, name: str) -> Iterator[bytes]:
        for font in self._given_fonts:
            yield font.content
        for project in self._projects:
            with suppress(OSError):
                yield project.read(name, limits.RECEIPT_BYTES)


def _given_font(start: Where, given: str) -> UserFont:
    """`FILE#2` is a font of a collection."""
    found = re.fullmatch("(.+)#([0-9]{1,4})", given)
    path, index = (found[1], int(found[2])) if found else (given, 0)
    return UserFont(path, read_given(start, path, limits.RECEIPT_BYTES), index)
