"""Hidden text is not a finding if the reader is shown an alternate copy of it."""

from typing import TypeAlias

from evicard.linter.document import Element
from evicard.linter.scene.model import Scene, Text

_Runs: TypeAlias = set[tuple[Element, str]]


def ignore_hidden_originals(scene: Scene) -> None:
    """Stops judging a hidden text if a `<use>` shows the same element somewhere else."""
    _stop_judging(scene, _shown(scene))


def ignore_hidden_alternates(light: Scene, dark: Scene) -> None:
    """Stops judging a text that one colour scheme hides, if that scheme shows the same words in its place."""
    only_light, only_dark = _shown(light) - _shown(dark), _shown(dark) - _shown(light)
    for scene, own, other in (light, only_light, only_dark), (dark, only_dark, only_light):
        contents = {content for _, content in own}
        _stop_judging(scene, {(element, content) for element, content in other if content in contents})


def _shown(scene: Scene) -> _Runs:
    drawn = zip(scene.text_elements, scene.texts, strict=True)
    return {(element, text.content) for element, text in drawn if text.min_size is not None and not text.hidden}


def _stop_judging(scene: Scene, runs: _Runs) -> None:
    for number, (element, text) in enumerate(zip(scene.text_elements, scene.texts, strict=True)):
        if text.hidden and (element, text.content) in runs:
            scene.texts[number] = Text(text.content, None, hidden=text.hidden)
