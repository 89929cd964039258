"""Labels for timed commands. A command's arguments may be private, so a label keeps only what is plainly harmless."""

import re
from collections import Counter
from collections.abc import Sequence

_PROGRAM = re.compile(
    r"(?:\w+=\S+ +)*(?:\S*/)?"  # Variables and the program's folder are left out.
    r"([\w.+-]+(?: [\w-]+\.(?:py|js|ts|rb|sh)| \d{1,5}(?:\.\d+)?| -\d{1,2})*)(?![^\s;])"
)
"""The program, and any script, figure or level such as `-9` that follows it directly."""


def command_labels(commands: Sequence[str]) -> list[str]:
    """The program of each command. Where that does not tell them apart, its place in the list is added."""
    programs = [found[1] if (found := _PROGRAM.match(command)) else "" for command in commands]
    counts = Counter(programs)
    return [
        program if program and counts[program] == 1 else f"{program} #{place}".lstrip()
        for place, program in enumerate(programs, 1)
    ]
