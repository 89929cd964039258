"""A report loads the reader of its own format, and no other."""

import subprocess
import sys

import pytest
from reports.reading import CORPUS, ENTRIES

SCRIPT = """
import sys, importlib, pathlib
from evicard.receipts.receipt import Receipt
from evicard.values.model import receipt_value
kind, path = sys.argv[1:]
package = importlib.import_module(f"evicard.reports.{kind}")
getattr(package, f"read_{kind}")(receipt_value(Receipt(path, pathlib.Path(path).read_bytes(), "")), None)
for name, module in list(sys.modules.items()):
    if name.startswith(f"evicard.reports.{kind}.") and {"read", "read_json"} & vars(module).keys():
        print(name.rpartition(".")[2])
"""


@pytest.mark.parametrize(
    ("kind", "module"), [("tests", "ctrf"), ("coverage", "cobertura"), ("findings", "sarif"), ("coverage", "lcov")]
)
def test_a_report_loads_only_its_own_reader(kind, module):
    file = next(entry["file"] for entry in ENTRIES if entry["file"].startswith(module))
    assert subprocess.check_output([sys.executable, "-c", SCRIPT, kind, CORPUS / file], text=True).split() == [module]
