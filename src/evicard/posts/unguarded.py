"""Once a result has turned, lists the other sentences that tell of the old outcome and that no `require` guards.

"The pilot succeeded" has no figure to bind, and nothing says which result it relies on. So these are notes, and they
appear only beside a finding that has stopped the build already.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from evicard.base.findings import Finding
from evicard.base.patterns import lazy_pattern
from evicard.evidence.wording import outcome_of
from evicard.posts.bound import Stretch
from evicard.posts.document import Document, Passage, Ranges
from evicard.posts.quoter import Quoter
from evicard.posts.rereading import RULE
from evicard.posts.unbound.context import Context, is_past
from evicard.posts.unbound.metadata import metadata
from evicard.posts.unbound.reader import ResultReader
from evicard.values.model import Kind
from evicard.values.verdicts import Vocabulary, folded

_WORD = lazy_pattern(r"[^\W\d_]+")
_CONNECTIVE = lazy_pattern(r"(?:시[켜켰]\w*|해서?|하여|하고)\Z")
"""With one of these endings a Korean verb takes its tense from the end of the sentence, as `통과시켜` does."""
_FIX = "if it is no longer true, reword it; if it relies on a result, give its words a [[phrase]] with a `require`"


def unguarded_claims(
    path: str,
    document: Document,
    bound: Sequence[Stretch],
    quoter: Quoter,
    words: Vocabulary,
    unmet: Sequence[int] = (),
    turned: Sequence[tuple[int, Kind]] = (),
    lost: Iterable[Kind] = (),
) -> list[Finding]:
    """`unmet` has the offset of each phrase whose `require` fails, and `turned` of each verdict with its old kind.

    `lost` has the old outcomes of the cards whose own `require` fails.
    """
    filled = Ranges(one[:2] for one in bound if one.kind in ("hole", "marker"))
    guarded = Ranges(one[:2] for one in bound if one.kind == "guarded")
    claims = sorted(_claims(document, words))
    outcomes = {*lost, *(kind for _, kind in turned)}
    for offset in unmet:
        # A condition does not say which outcome it stands for. Its sentence may, and most stand for a success.
        start, end = document.sentence(offset)
        outcomes |= {kind for at, _, kind in claims if start <= at < end} or {"pass"}
    named = {document.sentence(offset) for offset in (*unmet, *(offset for offset, _ in turned))}
    notes = []
    for start, end, kind in claims:
        sentence = document.sentence(start)
        if kind in outcomes and sentence not in named and not (filled.hold(start, end) or guarded.touch(*sentence)):
            named.add(sentence)
            what = "a success" if kind == "pass" else "a failure"
            quoted = quoter.source_sentence(document, start, end)
            message = f"a result has turned, and no `require` guards this claim of {what}: {quoted}"
            line, column = document.line(start), document.column(start)
            notes.append(Finding(RULE, message, path, line, _FIX, level="note", column=column))
    return notes


def _claims(document: Document, words: Vocabulary) -> Iterator[tuple[int, int, Kind]]:
    """The offsets of the words that assert an outcome, with its kind."""
    passages = [*document.passages, *metadata(document)]
    reader = ResultReader(passages, words)
    for passage in passages:
        for start, end, kind in (*_results(passage, reader, words), *_told(passage)):
            if kind in ("pass", "fail"):
                yield *passage.offsets(start, end), kind


def _results(passage: Passage, reader: ResultReader, words: Vocabulary) -> Iterator[tuple[int, int, Kind | None]]:
    """What would be unbound but for the post's `literals`, or its `unbound = "allow"`."""
    for result in reader.read(passage):
        text = passage.text()[result.start : result.end]
        if result.kind != "number":
            yield result.start, result.end, words.get(folded(text)) or outcome_of(text) or _kind_of_claim(text)


def _kind_of_claim(text: str) -> Kind | None:
    """That of its last word, as in "all tests pass". "No test failed" and "no regressions" tell of a success."""
    return "pass" if re.search(r"(?i)\b(?:no|none|never|without)\b|없", text) else outcome_of(text.split()[-1])


def _told(passage: Passage) -> Iterator[tuple[int, int, Kind | None]]:
    """Each verb of passing or failing in the past tense, whatever its subject."""
    text = passage.text()
    for word in _WORD.finditer(text) if passage.role not in ("code", "header") else ():
        stem = _CONNECTIVE.sub("", word[0])
        if kind := outcome_of(stem):
            context = Context(text, *word.span())
            is_told = is_past(word[0] if stem == word[0] else word[0] + context.after)
            if is_told and not (context.is_quoted or context.is_supposed):
                yield *word.span(), kind
