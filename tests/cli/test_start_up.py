import subprocess
import sys

from evicard.cli import COMMANDS

SCRIPT = """
import atexit, sys
from evicard.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""


def loaded_commands(*arguments):
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, *arguments], text=True).split()
    return [name for name in COMMANDS if f"evicard.cli.{name}" in printed]


def test_a_command_loads_no_other():
    assert loaded_commands("build", "--help") == ["build"]
    assert loaded_commands("-C", ".", "build", "--help") == ["build"]


def test_the_general_help_loads_them_all():
    assert loaded_commands("--help") == list(COMMANDS)
