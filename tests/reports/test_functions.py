"""The report functions are part of the language from the start, and their readers are loaded only when called."""

import subprocess
import sys


def test_the_table_of_functions_loads_no_reader():
    script = "import sys; from evicard.reports.functions import FUNCTIONS; FUNCTIONS['tests']; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name for name in loaded if name.startswith("evicard.reports.")} == {"evicard.reports.functions"}
