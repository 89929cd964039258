"""Finds, in what a run wrote, the places that a capture leaves out: its secrets, and who and where it ran."""

import base64
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING

from evicard.privacy import pieces
from evicard.privacy.keys import private_key
from evicard.privacy.pieces import Span
from evicard.privacy.scanner import Scanner
from evicard.privacy.secrets import FIGURE, Reach, Secret, is_words, secret
from evicard.privacy.shapes import ASSIGNED, CREDENTIAL
from evicard.privacy.unescaping import View, views

if TYPE_CHECKING:
    import regex

_MAX_LEARNED = 200
"""Each one is a further search of every text. Any more are still removed where the scan finds them."""
_LONGEST_NAME = 60
# A value under a name that ends in one of these words: in quotes, after `=`, in an element or in a JUnit property.
# Each spelling starts with a plain letter and not with a class, which lets the search skip to the next such letter.
_LABELS = ("password", "passwd", "passphrase", "pwd", "secret", "key", "token", "_pass", "비밀번호")
_LABELLED = re.compile(
    f"(?:{'|'.join(spelling for word in _LABELS for spelling in sorted({word, word.capitalize(), word.upper()}))})"
    r"""(?P<name>)(?:(?:["']? ?[:=] ?|" value=)(?P<quote>["'])(?P<quoted>[^\n]{6,300}?)(?<!\\)(?P=quote)"""
    r"""|=(?P<bare>[^\s"'<>&;,()\[\]{}]{6,300})(?![^\s"'<&;,])|>(?P<element>[^\s<]{6,300})(?=</)"""
    r"""|: (?P<line>[^\s"'<>,()\[\]{}]{8,300})(?=\r?$))""",
    re.MULTILINE,
)
_PASSWORD_OF_AN_ACCOUNT = re.compile(r"(?:db|sql|redis|smtp|ftp|admin|root|user|login)_pass$|pwd$", re.IGNORECASE)
_NOT_A_VALUE = re.compile(r"[$<{*%/~]|[A-Za-z]:[/\\]|\[removed\]|REMOVED|\w+\.\w+$")
_LABELS_A_FIGURE = re.compile(r"""[\w ]{0,24}["']?[ \t]*[:=][ \t]*[-+]?\.?\d""")


class Scrubber:
    """Knows one run's secrets. `[privacy]` settings reach it through the `scanner`."""

    def __init__(self, scanner: Scanner, secrets: Iterable[Secret], personal: "Sequence[regex.Pattern[str]]") -> None:
        self._scanner, self._personal = scanner, personal
        self._secrets = {each: None for each in secrets if not scanner.allows(each.value)}
        self._room = _MAX_LEARNED
        self._detected_in: dict[bytes, list[Span]] = {}
        """By the hash of a text. A log is searched to learn its secrets, and then again to remove them."""

    def learn(self, text: str) -> None:
        """Notes the secrets that `text` gives away by their shape or name, so that they go from other places too."""
        for view in _first_and_last(views(text)):
            for start, end in self._detected(view.text):
                found = secret(view.text[start:end])
                if self._room and found not in self._secrets and found.reach is not Reach.ASSIGNED:
                    self._secrets[found] = None
                    self._room -= 1

    def words_in(self, text: str) -> dict[Secret, list[Span]]:
        """The places of each secret that is removed where it stands alone, and so could be mistaken for a result."""
        words = [each for each in self._secrets if each.reach is Reach.ALONE and each.value in text]
        return {each: list(_alone(each.value, text)) for each in words}

    def secret_spans(self, text: str, needed: Collection[Secret] = ()) -> list[Span]:
        """Where secrets stand. One that the results have `needed` counts only where it is assigned."""
        spans: list[Span] = []
        layers = views(text)
        for view in layers:
            marks = pieces.cuts(view.text)
            for each in self._secrets:
                reach = Reach.ASSIGNED if each in needed else each.reach
                spans += _in_original(view, _places(each, reach, view.text, marks))
        for view in _first_and_last(layers):
            spans += _in_original(view, [*self._detected(view.text), *self._scanner.denied_spans(view.text)])
        return spans

    def personal_spans(self, text: str) -> list[Span]:
        """Where the home path, the user and the host stand."""
        spans: list[Span] = []
        for view in views(text):
            for pattern in self._personal:
                found = (each for each in pattern.finditer(view.text) if not self._scanner.allows(each[0]))
                spans += _in_original(view, (each.span(pattern.groups) for each in found))
        return spans

    def _detected(self, text: str) -> list[Span]:
        """The secrets that show by themselves."""
        key = sha256(text.encode(errors="surrogatepass")).digest()
        if key not in self._detected_in:
            self._detected_in[key] = [*self._scanner.secret_spans(text), *self._labelled(text)]
        return self._detected_in[key]

    def _labelled(self, text: str) -> Iterator[Span]:
        for found in _LABELLED.finditer(text):
            before = text[max(0, found.start() - _LONGEST_NAME) : found.end("name")]
            name = re.split(r"[^\w-]", before)[-1]
            key, group = private_key(name), found.lastgroup or ""
            value = found[group]
            if not key or key.kind != CREDENTIAL or name.lower().startswith("test"):
                continue
            if not key.matches(value) and not _PASSWORD_OF_AN_ACCOUNT.search(name):
                continue
            if group == "line" and is_words(value) and "pass" not in name.lower():
                continue  # `secret: detected`
            is_result = secret(value).reach is Reach.ASSIGNED or _NOT_A_VALUE.match(value)
            if not is_result and not self._scanner.allows(value) and not self._scanner.allows_key(key, name):
                yield found.span(group)


def _first_and_last(layers: list[View]) -> list[View]:
    return layers if len(layers) == 1 else [layers[0], layers[-1]]


def _in_original(view: View, spans: Iterable[Span]) -> list[Span]:
    return [(view.original(start), view.original(end)) for start, end in spans]


def _places(secret: Secret, reach: Reach, text: str, marks: list[Span]) -> Iterator[Span]:
    value = secret.value
    if reach is Reach.EVERYWHERE:
        for spelling in _spellings(value):
            yield from (found.span() for found in re.finditer(re.escape(spelling), text))
        yield from pieces.pieces(value, text, marks)
    elif value in text:
        yield from _assigned(secret, text)
        if reach is Reach.ALONE:
            yield from _alone(value, text)


def _spellings(value: str) -> set[str]:
    """What undoing escapes does not reach: the doubled quotes of CSV and YAML, a form's `+`, and base64."""
    spellings = {value, value.replace('"', '""'), value.replace("'", "''"), value.replace(" ", "+")}
    if not is_words(value):
        spellings |= {value.lower(), value.upper()}
    data = value.encode(errors="replace")
    for skipped in range(3):  # Base64 takes three bytes at a time, and the value may start at any of them.
        whole_groups = data[skipped : len(data) - (len(data) - skipped) % 3]
        spellings.add(base64.b64encode(whole_groups).decode())
    return spellings


def _alone(value: str, text: str) -> Iterator[Span]:
    """Where `value` is neither part of a longer word or figure, nor the label of one, as in `accuracy: 0.95`."""
    literal = re.escape(value)
    # What precedes it is tested afterwards, since a pattern that starts with a literal is far faster.
    pattern = rf"{literal}(?![A-Za-z0-9_])(?<![A-Za-z0-9_]{literal})"
    if FIGURE.fullmatch(value):
        pattern += rf"(?![.,]\d)(?<!\d[.,]{literal})"
    for found in re.finditer(pattern, text):
        if not (is_words(value) and _LABELS_A_FIGURE.match(text, found.end())):
            yield found.span()


def _assigned(secret: Secret, text: str) -> Iterator[Span]:
    """Where the value is given to its own name or to a password, or is the password of a URL."""
    literal = re.escape(secret.value)
    lead = rf"(?i:passw(?:or)?d|pwd){ASSIGNED}|://[^/\s:@]*:(?={literal}@)"
    if secret.name:
        name = re.escape(secret.name)
        if secret.name.endswith(":"):  # `alice:` of `curl -u alice:test`
            lead += f"|{name}"
        elif secret.name.startswith("-"):
            lead += rf"""|(?<![\w-]){name}(?:[ =]["']?|["'], ?["'])?"""
        else:
            lead += rf"""|(?<!\w){name}(?:{ASSIGNED}|" value=")"""
    return (found.span(1) for found in re.finditer(rf"(?:{lead})({literal})(?![A-Za-z0-9_]|\.\d)", text))
