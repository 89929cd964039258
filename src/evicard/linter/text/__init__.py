"""Text: how it is measured, laid out and added to the scene."""
