"""Evidence cards from pinned receipts. These names are the API; each is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

from evicard.base import VERSION
from evicard.base.findings import EvicardError, EvidenceError, Finding, Related, UsageError

if TYPE_CHECKING:
    from evicard.project.building import build, check
    from evicard.project.capturing import capture
    from evicard.project.drafting import new
    from evicard.project.exporting import export
    from evicard.project.linting import lint
    from evicard.project.pinning import pin
    from evicard.project.report import Report
    from evicard.project.scaffold import init
    from evicard.project.showing import explain, show
    from evicard.project.verifying import verify

__version__ = VERSION
__all__ = ["EvicardError", "EvidenceError", "Finding", "Related", "Report", "UsageError"]
__all__ += ["build", "capture", "check", "explain", "export", "init", "lint", "new", "pin", "show", "verify"]

_MODULES = {"build": "building", "check": "building", "capture": "capturing", "new": "drafting", "export": "exporting"}
_MODULES |= {"lint": "linting", "pin": "pinning", "init": "scaffold", "explain": "showing", "show": "showing"}
_MODULES |= {"verify": "verifying", "Report": "report"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'evicard' has no attribute '{name}'")
        return getattr(import_module(f"evicard.project.{_MODULES[name]}"), name)
