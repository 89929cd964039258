"""The report functions: what a tool's report says, in one shape whatever the tool.

Each takes a receipt, a part of one, or a capture. `attached` gives the verified receipt at a project path. A file that
no reader recognises is an error, and what a file does not say is GAP.
"""

from evicard.reports.benchmarks import benchmarks
from evicard.reports.coverage import coverage
from evicard.reports.findings import findings
from evicard.reports.tests import tests

__all__ = ["benchmarks", "coverage", "findings", "tests"]
