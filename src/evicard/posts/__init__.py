"""Markdown posts: markers are filled from the cards, the author's words stay, and unbound numbers are reported."""

from evicard.posts.filler import Filled, fill
from evicard.posts.marker_removal import strip

__all__ = ["Filled", "fill", "strip"]
