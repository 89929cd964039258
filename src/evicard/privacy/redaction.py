"""Takes the private parts out of a run's output and files, and checks that what is left gives the same results."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from evicard.base import limits
from evicard.base.text import REMOVED
from evicard.privacy.pieces import Span
from evicard.privacy.results import Results, results_of
from evicard.privacy.scrubbing import Scrubber

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Outcome(Enum):
    INTACT = auto()
    """It gives the results that it gave before."""
    DAMAGED = auto()
    """A secret stood where a reader needs something else."""
    EMPTIED = auto()
    """It is a binary file that held a secret. No part of one can be replaced, so all of it was."""


class Redacted(NamedTuple):
    content: bytes
    secrets: int = 0
    """How many secrets were removed."""
    names: int = 0
    """How many home paths, and names of the user or the host, were removed."""
    outcome: Outcome = Outcome.INTACT


def texts_in(content: bytes) -> Iterator[str]:
    """A file as text and, if it is a gzip or zip archive, what it holds, up to the size of the largest receipt."""
    yield content.decode(*_codec(content))
    room = limits.RECEIPT_BYTES
    # An archive that is cut short or encrypted cannot be looked into any further.
    with suppress(OSError, EOFError, RuntimeError, ValueError, zlib.error, zipfile.BadZipFile):
        if content.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(content)) as packed:
                yield packed.read(room).decode(errors="replace")
        elif content.startswith(b"PK\3\4"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            for member in archive.infolist():
                data = archive.open(member).read(room)
                yield data.decode(errors="replace")
                room -= len(data)


def redact_words(scrubber: Scrubber, words: Sequence[str]) -> list[Redacted]:
    """The arguments of a command. Each is read after the one before it, which may be the flag that it belongs to."""
    redacted = []
    for previous, word in pairwise(["", *words]):
        text, start = f"{previous} {word}", len(previous) + 1
        secrets, names = (
            [(max(begin, start) - start, end - start) for begin, end in spans if end > start]
            for spans in (scrubber.secret_spans(text), scrubber.personal_spans(text))
        )
        # An argument or a file name may hold bytes that are not UTF-8.
        content = _replaced(word, _merged(secrets + names), _plain).encode(errors="backslashreplace")
        redacted.append(_counted(content, secrets, names))
    return redacted


def redact_file(scrubber: Scrubber, path: str, content: bytes) -> Redacted:
    """`path` gives the format. No byte changes but those of the private parts."""
    codec = _codec(content)
    text = content.decode(*codec)
    if "\0" in text and not _is_utf8(content):
        if any(map(scrubber.secret_spans, texts_in(content))):
            return Redacted(f"{REMOVED}\n".encode(), secrets=1, outcome=Outcome.EMPTIED)
        return Redacted(content)

    secrets, names = scrubber.secret_spans(text), scrubber.personal_spans(text)
    if not secrets and not names:
        return Redacted(content)

    def attempt(spans: list[Span], placeholder: _Placeholder) -> tuple[bytes, Results]:
        changed = _replaced(text, _merged(spans), placeholder).encode(*codec)
        return changed, results_of(path, changed)

    before = results_of(path, content)
    # A password that is also a word of the results, such as a column's name, tells nothing where it stands for that.
    needed = [word for word, spans in scrubber.words_in(text).items() if attempt(spans, _bare)[1] != before]
    if needed:
        secrets = scrubber.secret_spans(text, needed)

    attempts = []
    for placeholder in (_plain, _numbered, _bare):
        changed, after = attempt(secrets + names, placeholder)
        if (after.reports, after.data) == (before.reports, before.data):
            return _counted(changed, secrets, names)
        attempts.append((changed, after))
    # A secret that was itself a number of the data is gone from it, as it should be.
    for changed, after in attempts:
        if after.reports == before.reports and after.data is not None:
            return _counted(changed, secrets, names)
    return _counted(attempts[0][0], secrets, names)._replace(outcome=Outcome.DAMAGED)


_Placeholder = Callable[[str, int], str]
"""What stands for a private text, given that text and its number among the different ones."""


def _plain(private: str, number: int) -> str:
    return REMOVED


def _numbered(private: str, number: int) -> str:
    """Keeps two keys, or two tests' names, apart."""
    return REMOVED if number == 1 else f"{REMOVED}-{number}"


def _bare(private: str, number: int) -> str:
    """For where brackets mean something: in unquoted YAML, in the name of a tag, and in place of a JSON number."""
    if private.isdigit():
        return "null"
    return "REMOVED" if number == 1 else f"REMOVED-{number}"


def _replaced(text: str, spans: list[Span], placeholder: _Placeholder) -> str:
    numbers: dict[str, int] = {}
    parts, done = [], 0
    for start, end in spans:
        private = text[start:end]
        parts += [text[done:start], placeholder(private, numbers.setdefault(private, len(numbers) + 1))]
        done = end
    return "".join(parts) + text[done:]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _counted(content: bytes, secrets: list[Span], names: list[Span]) -> Redacted:
    total = len(_merged(secrets + names))
    secret_count = min(total, len(_merged(secrets)))
    return Redacted(content, secret_count, total - secret_count)


def _codec(content: bytes) -> tuple[str, str]:
    """An encoding and an error handler under which any file comes back byte for byte."""
    if content[:2] in _UTF_16 and len(content) % 2 == 0:
        return _UTF_16[content[:2]], "surrogatepass"
    return "utf-8", "surrogateescape"


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content
