"""JSON, read exactly."""

import json
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.base.numbers import integer, written

_DECODER = json.JSONDecoder(parse_float=written, parse_int=integer, parse_constant=lambda _: None)


def parse(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise EvidenceError("unreadable", f"not valid JSON: {error.msg}", line=error.lineno) from None
