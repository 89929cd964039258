"""A file needs no other file."""

from evicard.base.findings import excerpt
from evicard.linter.scene.model import Fault, Scene


def check(scene: Scene) -> list[Fault]:
    return [Fault(element, f"the file loads {excerpt(address, 80)}") for element, address in scene.external]
