"""Markdown posts: markers are filled from the cards, no other byte changes, and unbound numbers are reported."""

from evicard.posts.filler import Filled, fill
from evicard.posts.marker_removal import strip

__all__ = ["Filled", "fill", "strip"]
