"""The drawing revision, which tells whether this release would draw a stored card exactly as it was drawn."""

from typing import Final

RELEASES: Final = {1: "0.1.0", 2: "0.2.0"}
"""The first release that drew each revision.

Add an entry in the first change after a release that alters a card's bytes or the `drawing` of its evidence file.
`verify` then stops redrawing the earlier cards, and checks them as far as it can without.
"""
REVISION: Final = max(RELEASES)
