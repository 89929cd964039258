"""`bind`: drafts the phrases of a post. It looks for each figure in the receipts, and the author says which is meant.

`collector.py` lists what the receipts hold. For each figure, `search.py` finds the possible sources, `ranking.py`
orders them, and `confirm.py` evaluates them. `interview.py` puts the questions, `phrasing.py` finds the words for the
answers, and `files.py` saves them.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import nullcontext

from evicard.base.files import Root
from evicard.base.findings import EvicardError, Finding, UsageError
from evicard.base.language import Language
from evicard.base.outputs import definition_path
from evicard.base.report import as_notes
from evicard.base.writing import writing
from evicard.commands.bind import files
from evicard.commands.bind.benchmarks import Benchmarks
from evicard.commands.bind.collector import Collector
from evicard.commands.bind.confirm import Confirmer
from evicard.commands.bind.figures import Figure, FigureReader, is_distinctive
from evicard.commands.bind.interview import Interview, Settled
from evicard.commands.bind.model import Answer, Ask, BindReport, Candidate, Prompt, Question
from evicard.commands.bind.phrasing import Choice, NewPhrase, Phraser, literal_patterns
from evicard.commands.bind.public import Public
from evicard.commands.bind.receipts import Receipts
from evicard.commands.bind.search import Search
from evicard.commands.bind.windows import Span, overlap
from evicard.definitions.card import Definition
from evicard.definitions.loading import SETTINGS_FILE, parse_definition
from evicard.evidence.blocks import block_specs
from evicard.evidence.languages import language_of_card, language_of_post
from evicard.evidence.phrases import Phrase
from evicard.evidence.privacy import ClaimScanner
from evicard.pipeline.evaluate import Evaluator
from evicard.pipeline.frozen import find_frozen
from evicard.pipeline.inputs import Inputs, load_inputs, load_words
from evicard.pipeline.jobs import Job
from evicard.pipeline.locate import Where, find_root, name_in
from evicard.pipeline.posts import post_entries
from evicard.posts.bound import Binding, Bindings
from evicard.posts.document import Ranges
from evicard.posts.filler import written_outside_markers
from evicard.posts.markers import find_markers
from evicard.posts.scanner import scan
from evicard.posts.stored_files import StoredFiles
from evicard.posts.unbound import find_unbound
from evicard.receipts.store import Store

__all__ = ["Answer", "BindReport", "Candidate", "Prompt", "Question", "bind"]

_SPELLS_NUMBERS = re.compile(r"\b(?:words|compact)\(")


def bind(
    post: Where, root: Where = ".", *, yes: bool = False, ask: Ask | None = None, dry_run: bool = False
) -> BindReport:
    """Adds a phrase for each figure that is answered. `yes` answers the unambiguous ones, and `ask` the others."""
    project = find_root(root)
    binder = _Binder(load_inputs(project), name_in(project, root, post))
    if yes:
        binder.interview.take_unambiguous()
    if ask:
        binder.interview.run(ask)
    return binder.save(dry_run)


class _Binder:
    def __init__(self, inputs: Inputs, post: str) -> None:
        self._inputs, self._post, self._report = inputs, post, BindReport()
        root, settings = inputs.root, inputs.settings
        self._document = scan(_read_post(root, post), post)
        if not inputs.pins:
            fix = "put the results in receipts/ and run `evicard pin`, or record a run with `evicard capture`"
            raise UsageError("nothing", "no receipt is pinned, so there is nothing to bind the post to", fix=fix)
        self._store, scanner = Store(root, inputs.pins), ClaimScanner(settings.privacy)
        self._name = _definition_name(inputs, post)
        self._language = self._language_of(inputs.definitions.get(self._name))
        self._receipts = Receipts(
            self._store, inputs.words, self._language, inputs.definitions.get(self._name), self._report.notes
        )
        self._receipts.open(inputs.definitions.values())

        entry = post_entries(root, settings, []).get(post)
        self._markers, _ = find_markers(self._document, post)
        self._literals = entry.literals if entry else ()
        self._written = written_outside_markers(post, self._document, settings, StoredFiles(root))
        bindings = Bindings(self._document, self._markers, self._phrases(), self._literals, inputs.words, self._written)
        covered = [(stretch.start, stretch.end) for stretch in bindings.stretches()]
        self._own = [binding for binding in bindings.phrases if binding.phrase.card == self._name]
        """The phrases of the definition that is being added to."""
        self._earlier = self._holes(self._own)
        own = {choice.span for choice in self._earlier}
        changing = (
            self._document.positions(*one[:2]) for one in bindings.stretches() if one.kind in ("hole", "marker")
        )
        self._foreign = [span for span in changing if span not in own]
        """What markers and other definitions fill."""
        unbound = find_unbound(post, self._document.content, settings, covered)
        reader = FigureReader(self._document, scanner)
        figures = list(map(reader.of_unbound, unbound))

        public = Public(scanner)
        quoted = {number for figure in figures for number in figure.numbers if is_distinctive(number)}
        collector = Collector(public, inputs.words, self._document.source, quoted)
        benchmarks = Benchmarks(collector, public)
        self._receipts.collect(collector, benchmarks, public)
        taken = Ranges([*covered, *((one.start, one.end) for one in unbound if one.kind != "claim")])
        figures += reader.quoted_texts(collector.sources, taken)
        figures.sort(key=lambda figure: figure.start)
        confirmer = Confirmer(self._receipts, scanner)
        search = Search(collector.sources, confirmer, inputs.words, benchmarks.comparisons())
        self.interview = Interview(post, figures, search, confirmer, list(self._settled(search)) if figures else [])

    def _settled(self, search: Search) -> Iterator[Settled]:
        for start, end, candidate, *_ in self._earlier:
            if source := search.source_of(self._receipts.expanded(candidate.text)):
                line = self._document.line(self._document.offsets(start, end)[0])
                yield Settled(candidate.gives, line, end, source)

    def _language_of(self, own: Definition | None) -> Language:
        """The language of numbers in words. A new definition for a post in Korean is Korean, whatever the settings."""
        if own and (own.card.lang or any(_SPELLS_NUMBERS.search(phrase.text) for phrase in own.card.phrase)):
            return language_of_card(self._inputs.settings, own)
        if len(re.findall("[가-힣]+", self._document.source)) * 4 > len(self._document.source.split()):
            return self._inputs.settings.language("ko")
        return language_of_post(self._inputs.settings, self._post)

    def _phrases(self) -> list[Phrase]:
        """Those that bind the post already, in any definition."""
        found = []
        for definition in self._inputs.definitions.values():
            if _has_phrase_for(definition, self._post):
                found += [phrase for phrase in self._evaluated(definition) if phrase.post == self._post]
        return found

    def _holes(self, bindings: list[Binding]) -> list[Choice]:
        """Each place of a hole, once."""
        found = {}
        for phrase, places in bindings:
            for place in places:
                for figure, claim in zip(place.figures, phrase.values, strict=True):
                    text = figure.known or figure.written
                    span = self._document.positions(figure.start, figure.end)
                    found[span] = Choice(*span, Candidate(claim.expression, text, (claim.text,), ()))
        return list(found.values())

    def _outdated(self, choices: list[Choice]) -> list[Binding]:
        """The earlier phrases whose words have a figure that is now bound. They would break when it is replaced.

        One with a `require` stays, because other words might not be those that the condition was to guard.
        """
        figures = [choice.span for choice in choices if choice.candidate.text]
        return [
            Binding(phrase, places)
            for phrase, places in self._own
            if phrase.values and not phrase.require and len(places) == phrase.count
            if any(overlap(self._document.positions(*place[:2]), span) for place in places for span in figures)
        ]

    def _phraser(self, choices: list[Choice], outdated: list[Binding], others: list[Span], closed: Ranges) -> Phraser:
        kept = {hole.span for hole in self._holes([one for one in self._own if one not in outdated])}
        earlier = [hole._replace(is_redrafted=hole.span not in kept) for hole in self._earlier]
        return Phraser(self._document, choices + earlier, others, closed, self._inputs.words)

    def _evaluated(self, definition: Definition) -> list[Phrase]:
        language = language_of_card(self._inputs.settings, definition)
        evaluator = Evaluator(definition, self._store, self._inputs.words, language)
        return evaluator.read(Job(definition.name, definition.name))[0].phrases

    def _compare(self, content: bytes, drafted: list[NewPhrase]) -> None:
        """Evaluates the whole definition, where one phrase's limit may add digits to another's rounded number."""
        path, source = definition_path(self._name), content.decode("utf-8-sig")
        try:
            phrases = self._evaluated(parse_definition(path, source, block_specs(())))
        except EvicardError as error:
            self._report.notes += as_notes(error.findings)  # The answers are worth saving all the same.
            return
        for phrase, draft in zip(phrases[-len(drafted) :], drafted, strict=True):
            for claim, expected in zip(phrase.values, draft.values, strict=True):
                if claim.text != expected:
                    message = f"{claim.expression} gives {claim.text} beside the other phrases, and not {expected}"
                    fix = "correct the post, since the shorter figure would be on the wrong side of a limit"
                    self._report.notes.append(Finding("phrase", message, path, phrase.line, fix, level="note"))

    def save(self, dry_run: bool) -> BindReport:
        report, root = self._report, self._inputs.root
        report.questions = self.interview.questions()
        phrases, literals, outdated = self._drafted()
        report.phrases = len(phrases)
        if not phrases and not literals:
            return report
        with nullcontext(None) if dry_run else writing(root) as stage:
            # The files are read only now, since the author may have edited them between two questions.
            load_inputs(root)
            path = definition_path(self._name)
            stored = {name: root.read(name) for name in (path, SETTINGS_FILE) if root.exists(name)}
            contents = {}
            if phrases:
                spells = any(_SPELLS_NUMBERS.search(phrase.text) for phrase in phrases)
                is_set = self._language.code == language_of_post(self._inputs.settings, self._post).code
                lang = self._language.code if spells and not is_set else None
                kept = files.without_phrases(stored.get(path, b""), outdated)
                contents[path] = files.with_phrases(kept, self._post, phrases, self._receipts, lang)
                self._compare(contents[path], phrases)
            if literals or self._post not in post_entries(root, load_words(root)[0], []):
                contents[SETTINGS_FILE] = files.with_post(stored.get(SETTINGS_FILE, b""), self._post, literals)
            report.written = list(contents)
            if stage:
                for name, content in contents.items():
                    stage.put(root.target(name), content, durable=True)
                stage.commit(expecting=stored)
        return report

    def _drafted(self) -> tuple[list[NewPhrase], list[str], list[Phrase]]:
        """The new phrases, the new literals, and the earlier phrases that the new ones replace."""
        choices, literal, skipped = [], list[Figure](), list[Figure]()
        for topic in self.interview.topics:
            if topic.answer and topic.answer.candidate:
                choices += [Choice.of(figure, topic.answer.candidate) for figure in topic.figures]
            else:
                (literal if topic.answer and topic.answer.action == "literal" else skipped).extend(topic.figures)
        others = [*self._foreign, *((figure.start, figure.end) for figure in skipped)]
        literal.sort(key=lambda figure: figure.start)
        source = self._document.source
        patterns = literal_patterns(source, literal, others + [one.span for one in (*choices, *self._earlier)])
        literals = [*self._literals, *patterns]
        closed = Bindings(self._document, self._markers, (), literals, self._inputs.words, self._written).closed
        for outdated in (self._outdated(choices), []):
            phraser = self._phraser(choices, outdated, others, closed)
            phrases = phraser.phrases()
            if not any(choice.is_redrafted for choice in phraser.failed):
                break
        missed = [one for one in literal if not closed.hold(*self._document.offsets(one.start, one.end))]
        for figure in (*(choice.figure for choice in phraser.failed if choice.figure), *missed):
            message = f"the answer for '{figure.text}' is not saved: another figure has the same words around it"
            self._tell("phrase", message, figure, "reword one of the places, and run `evicard bind` again")
        for choice in choices:
            if choice.figure and not choice.candidate.matches:
                message = f"the post says '{choice.figure.text}', and its source gives '{choice.candidate.gives}'"
                self._tell("phrase", message, choice.figure, "correct the post; `evicard build` stops until then")
        return phrases, patterns, [binding.phrase for binding in outdated]

    def _tell(self, rule: str, message: str, figure: Figure, fix: str) -> None:
        place = figure.place
        self._report.notes.append(Finding(rule, message, self._post, place.line, fix, (), "note", place.column))


def _read_post(root: Root, post: str) -> bytes:
    root.read_text(post)  # It reports a file that is missing or not UTF-8.
    content = root.read(post)
    if post in find_frozen(root, {post: content}):
        fix = "bind a post before it is frozen; a frozen one changes only through `evicard freeze --correct`"
        raise UsageError("usage", "the post is frozen", post, fix=fix)
    return content


def _has_phrase_for(definition: Definition, post: str) -> bool:
    return any(posixpath.normpath(phrase.post) == post for phrase in definition.card.phrase)


def _definition_name(inputs: Inputs, post: str) -> str:
    """`posts/pilot` for `posts/pilot.md`. Where that is another's name, the suffix stays."""
    taken = {name.casefold(): definition for name, definition in inputs.definitions.items()}
    batches = tuple(f"{name}/" for name, definition in taken.items() if definition.card.each is not None)
    path = "/".join(part.lstrip(".") or "post" for part in post.split("/"))
    if path.casefold().startswith(batches):
        path = path.replace("/", "-")
    names = (posixpath.splitext(path)[0], path, f"{path}-phrases")
    for name in names:
        if (other := taken.get(name.casefold())) and _has_phrase_for(other, post) and not other.blocks:
            return other.name
    if free := next((name for name in names if name.casefold() not in taken), None):
        return free
    raise UsageError(
        "exists", "a definition has the name that the phrases need", definition_path(names[-1]), fix="rename it"
    )
