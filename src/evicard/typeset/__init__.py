"""Fonts, shaping, wrapping and outlines. System fonts are never consulted."""
