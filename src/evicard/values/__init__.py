"""Expressions over receipts. Every result knows where it was read."""
