"""The questions of `bind` on a terminal. Each takes one key."""

import sys
import unicodedata
from collections.abc import Iterator

import typer

from evicard.base.findings import EvicardError
from evicard.base.text import plural, printable
from evicard.cli.reporting import allows_colour, say
from evicard.commands.bind.model import Answer, Candidate, Place, Prompt, Question

_HELP = {
    "y": "bind it to the first source",
    "1-9": "bind it to that source",
    "a": "bind it, and this figure in every later wording, to the first source",
    "e": "enter an expression",
    "l": "it is not a result: add it to `literals`",
    "c": "nothing in this column of the table is a result: add it all to `literals`",
    "n": "skip it for now",
    "d": "skip it, and this figure in every later wording",
    "s": "split: ask for each place by itself",
    "k": "go back to the previous question",
    "q": "quit, and save the answers so far",
    "?": "print this help",
}
_KOREAN_KEYBOARD = str.maketrans("ㅛㅁㄷㅣㅜㅇㄴㅏㅂㅊ", "yaelndskqc")
"""What the keys give while the input method is set to Hangul."""
_PLAIN_ANSWERS = {
    "l": Answer("literal"),
    "c": Answer("literal", whole_column=True),
    "n": Answer("skip"),
    "d": Answer("skip", everywhere=True),
    "s": Answer("split"),
    "k": Answer("back"),
    "q": Answer("quit"),
}
_SHOWN_PLACES = 4
_CONTEXT = 60


def ask(prompt: Prompt) -> Answer:
    _show(prompt)
    question, keys = prompt.question, _keys(prompt)
    while True:
        verb = "Guard" if question.kind == "claim" else "Bind"
        line = f"({prompt.number}/{prompt.total}) {verb} {_safe(question.figure)} [{','.join(keys.values())}]? "
        key = _read_key(_styled(line, "blue"))
        print(key if key.isprintable() else "")
        if key == "\n":
            continue
        if key == "?" or not any(key in group and len(key) == 1 for group in keys):
            for group, name in keys.items():
                print(_styled(f"{name:>3} - {_HELP['1-9' if group.isdigit() else name]}", "red"))
        elif key in _PLAIN_ANSWERS:
            return _PLAIN_ANSWERS[key]
        elif key != "e":
            return Answer("bind", question.candidates[int(key) - 1 if key.isdigit() else 0], everywhere=key == "a")
        elif candidate := _entered(prompt):
            return Answer("bind", candidate)


def _read_key(prompt: str) -> str:
    try:
        key = _next_key(prompt)
    except (KeyboardInterrupt, EOFError, UnicodeDecodeError):
        return "q"
    # Ctrl-D, or a terminal that has closed.
    return "q" if key in ("", "\x04") else key.translate(_KOREAN_KEYBOARD)


if sys.platform == "win32":

    def _next_key(prompt: str) -> str:
        print(prompt, end="", flush=True)
        return typer.getchar()

else:

    def _next_key(prompt: str) -> str:
        """`typer.getchar` would drop a key that is pressed just as the prompt appears."""
        import termios
        import tty

        settings = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            print(prompt, end="", flush=True)
            key = sys.stdin.read(1)
            # An arrow key sends a sequence that ends in a letter, which is no answer.
            if key == "\x1b" and sys.stdin.read(1) in ("[", "O"):
                while "0" <= sys.stdin.read(1) <= "?":
                    pass
            return key
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, settings)


def _keys(prompt: Prompt) -> dict[str, str]:
    """The keys that answer this question, each with its name in the prompt. The digits are one entry."""
    candidates = prompt.question.candidates
    can_agree = bool(candidates) and candidates[0].matches
    offered = {
        "y": can_agree,
        "a": can_agree and prompt.later > 0,
        "c": prompt.in_column > 0,
        "d": prompt.later > 0,
        "s": len(prompt.question.places) > 1,
        "k": prompt.number > 1,
    }
    keys = {}
    for name in _HELP:
        if name != "1-9" and offered.get(name, True):
            keys[name] = name
        elif name == "1-9" and candidates:
            keys["123456789"[: len(candidates)]] = f"1-{len(candidates)}" if len(candidates) > 1 else "1"
    return keys


def _entered(prompt: Prompt) -> Candidate | None:
    wanted = "the condition that the words rely on" if prompt.question.kind == "claim" else "an expression"
    print(f"Enter {wanted}, or nothing to go back. Receipts: {_safe(prompt.receipts)}")
    while True:
        try:
            print("> ", end="", flush=True)
            if not (text := sys.stdin.readline().strip()):
                return None
            return prompt.candidate_for(text)
        except KeyboardInterrupt:
            print()
            return None
        except EvicardError as error:
            for finding in error.findings:
                say(finding.message + (f"; {finding.fix}" if finding.fix else ""))


def _show(prompt: Prompt) -> None:
    question = prompt.question
    print()
    for place in question.places[:_SHOWN_PLACES]:
        before, after = _around(place)
        where = _styled(f"{_safe(prompt.post)}:{place.line}:", "cyan")
        print(f"{where} {before}{_marked(question.figure)}{after}")
    if (more := len(question.places) - _SHOWN_PLACES) > 0:
        lines = ", ".join(str(place.line) for place in question.places[_SHOWN_PLACES:])
        print(f"and {plural(more, 'more place')}, at {lines}")
    for line, candidate in _rows(question):
        print(_styled(line, None if candidate and candidate.matches else "yellow"))


def listed(post: str, question: Question) -> Iterator[str]:
    """A question and its candidates, where nothing is asked."""
    place = question.places[0]
    before, after = _around(place)
    more = f" (and {plural(len(question.places) - 1, 'more place')})" if len(question.places) > 1 else ""
    yield f"{post}:{place.line}: {before}[{question.figure}]{after}{more}"
    if question.answer:
        yield f"  = {_expression(question.candidates[0])}"
    else:
        yield from (line for line, _ in _rows(question))


def _rows(question: Question) -> Iterator[tuple[str, Candidate | None]]:
    if not question.candidates:
        yield "  no receipt gives this" if question.kind != "claim" else "  no condition suggests itself", None
    width = max((_width(_expression(one)) for one in question.candidates), default=0)
    for number, candidate in enumerate(question.candidates, 1):
        expression = _expression(candidate)
        padding = " " * (min(width, 44) - _width(expression))
        value = f"= {candidate.gives}" if candidate.text else "holds"
        if not candidate.matches:
            value += ", which is not what the post says"
        source = candidate.sources[0].partition(" ")[0] if candidate.sources else ""
        yield _safe(f"  {number}  {expression}{padding}  {value}  {source}"), candidate
        if candidate.text and candidate.require:
            yield _safe(f"     and requires {candidate.require.strip('{} ')}"), candidate


def _expression(candidate: Candidate) -> str:
    return (candidate.text or candidate.require or "").replace("{{ ", "").replace(" }}", "")


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _around(place: Place) -> tuple[str, str]:
    before, after = _safe(place.before).lstrip(), _safe(place.after).rstrip()
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    return before, after if len(after) <= _CONTEXT else after[:_CONTEXT] + "..."


def _safe(text: str) -> str:
    return printable(text).replace("\n", " ")


def _styled(text: str, colour: str | None) -> str:
    return typer.style(text, fg=colour, bold=colour in ("blue", "red")) if colour and allows_colour() else text


def _marked(figure: str) -> str:
    return typer.style(_safe(figure), reverse=True, bold=True) if allows_colour() else f"[{_safe(figure)}]"
