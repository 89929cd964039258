"""The report functions: what a tool's report says, in one shape whatever the tool.

Each takes a receipt, a part of one, or a capture. `attached` gives the verified receipt at a project path. A file that
no reader recognises is an error, and what a file does not say is GAP.
"""

from evicard.values.reports.covering import coverage
from evicard.values.reports.scans import findings
from evicard.values.reports.testruns import tests
from evicard.values.reports.timings import benchmarks

__all__ = ["benchmarks", "coverage", "findings", "tests"]
