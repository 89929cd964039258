"""The exception with which any part of the linter says that it does not understand something."""


class UnsupportedError(Exception):
    """Raised for a feature outside the supported subset.

    The message is a noun phrase that names the feature, and becomes part of a finding. It is empty where the caller can
    name the feature better.
    """
