"""Commands to capture that can be run again. They need the fixture `python_on_path`."""

import os
import sys


def python(code="pass"):
    """By its bare name, since a path through the home folder would be removed from the record."""
    return "--", os.path.basename(sys.executable), "-c", code
