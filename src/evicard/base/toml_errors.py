"""The place of a TOML syntax error. Before Python 3.14, tomllib gives it only inside its message."""

from tomllib import TOMLDecodeError

from evicard.base.patterns import lazy_pattern

_POSITION = lazy_pattern(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def reason_and_line(error: TOMLDecodeError, source: str) -> tuple[str, int]:
    """The message without its position, and the line. An error at the end is on the last line that is not blank."""
    message = str(error)
    position = _POSITION.search(message)
    last_line = source.rstrip().count("\n") + 1
    if position is None:
        return message, last_line
    return message[: position.start()], int(position[1] or last_line)
