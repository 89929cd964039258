"""Evidence cards from pinned receipts. These names are the API; each is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

from evicard.base import VERSION
from evicard.base.findings import EvicardError, EvidenceError, Finding, Related, UsageError
from evicard.base.report import Report

if TYPE_CHECKING:
    from evicard.commands.bind import bind
    from evicard.commands.build import build
    from evicard.commands.capture import capture
    from evicard.commands.check import check
    from evicard.commands.explain import explain
    from evicard.commands.export import export
    from evicard.commands.freeze import freeze
    from evicard.commands.init import init
    from evicard.commands.lint import lint
    from evicard.commands.new import new
    from evicard.commands.pin import pin
    from evicard.commands.rerun import rerun
    from evicard.commands.rule import rule
    from evicard.commands.show import show
    from evicard.commands.verify import verify

__version__ = VERSION
__all__ = ["EvicardError", "EvidenceError", "Finding", "Related", "Report", "UsageError"]
__all__ += ["bind", "build", "capture", "check", "explain", "export", "freeze"]
__all__ += ["init", "lint", "new", "pin", "rerun", "rule", "show", "verify"]

_COMMANDS = frozenset(name for name in __all__ if name.islower())

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _COMMANDS:
            raise AttributeError(f"module 'evicard' has no attribute '{name}'")
        return getattr(import_module(f"evicard.commands.{name}"), name)
