"""A hidden text is no finding where the reader is shown its twin instead."""

from typing import TypeAlias

from evicard.linter.document import Element
from evicard.linter.scene.model import Scene, Text

_Runs: TypeAlias = set[tuple[Element, str]]


def excuse_originals(scene: Scene) -> None:
    """One `<use>` shows the text, though its original or another copy is hidden."""
    _excuse(scene, _shown(scene))


def excuse_alternates(light: Scene, dark: Scene) -> None:
    """The file has the same words once for each colour scheme, and hides those of the other."""
    only_light, only_dark = _shown(light) - _shown(dark), _shown(dark) - _shown(light)
    for scene, own, other in (light, only_light, only_dark), (dark, only_dark, only_light):
        contents = {content for _, content in own}
        _excuse(scene, {run for run in other if run[1] in contents})


def _shown(scene: Scene) -> _Runs:
    drawn = zip(scene.text_elements, scene.texts, strict=True)
    return {(element, text.content) for element, text in drawn if text.least is not None and not text.hidden}


def _excuse(scene: Scene, runs: _Runs) -> None:
    for number, (element, text) in enumerate(zip(scene.text_elements, scene.texts, strict=True)):
        if text.hidden and (element, text.content) in runs:
            scene.texts[number] = Text(text.content, None, hidden=text.hidden)
