"""Private values in what is to be published. A finding says what kind and where, and never repeats the value."""

from evicard.privacy.scanner import Scanner

__all__ = ["Scanner"]
