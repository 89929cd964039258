"""Numbers as their file wrote them: `0.80` stays `0.80`, and is exactly eight tenths."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, InvalidOperation

from evicard.base import limits
from evicard.base.findings import EvidenceError, excerpt

EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
"""The context in which sums and products lose no digit."""


class WrittenNumber(Decimal):
    """An exact number that remembers its token. Arithmetic on it gives a plain Decimal."""

    __slots__ = ("text",)
    text: str

    def __reduce__(self) -> tuple[object, tuple[str, str]]:  # type: ignore[override]
        # Decimal's own pickling would lose the token on the way to a worker process.
        return parse_number, (self.text, Decimal.__str__(self))


def parse_number(token: str, plain: str | None = None) -> WrittenNumber:
    """The number that `token` spells. Give `plain` where Decimal would not read the token, as for `0,5`."""
    try:
        number = WrittenNumber(plain or token)
    except InvalidOperation:
        raise _too_long(token) from None
    if len(token) > limits.DIGITS or abs(number.adjusted()) > limits.DIGITS:
        raise _too_long(token)
    number.text = token
    return number


def parse_integer(token: str) -> int | WrittenNumber:
    """The integer that a JSON token spells. A plain int prints as its token, except for `-0`, which keeps its own."""
    if len(token) > limits.DIGITS:
        raise _too_long(token)
    return parse_number(token) if token == "-0" else int(token)


def _too_long(token: str) -> EvidenceError:
    message = f"the number {excerpt(token, 24)} is past the limit of {limits.DIGITS} digits"
    return EvidenceError("limit", message, fix="write it as a string if it is not a quantity")
