"""The exception with which any part of the linter says that it does not understand something."""


class UnknownError(Exception):
    """Something outside the understood subset. Its text, if any, names it."""
