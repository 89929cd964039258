"""Pins, verified reading, capture, and one parser a format."""
