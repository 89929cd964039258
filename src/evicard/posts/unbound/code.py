"""Which parts of code can hold a result: pasted output, a tally in a comment, and a span that is only a figure."""

import re
from collections.abc import Iterator

from evicard.base.patterns import lazy_pattern
from evicard.posts.unbound.context import hide, names_a_measure
from evicard.posts.unbound.notation import UNIT

_OUTPUT = frozenset({"", "text", "txt", "plain", "plaintext", "none", "output", "out", "log", "console", "terminal"})
_SHELLS = frozenset({"sh", "bash", "zsh", "shell", "shell-session", "shellsession", "powershell", "ps1", "cmd", "bat"})
_DATA = frozenset({"json", "jsonc", "jsonl", "yaml", "yml"})
_DRAWINGS = frozenset({"mermaid", "math", "latex", "tex", "dot", "plantuml", "diff", "markdown", "md", "html", "xml"})

_LONGEST_LINE = 400
"""A longer line is read in parts, which keeps the search linear."""
_NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?"
_COUNTED = (
    r"(?:tests?|specs?|checks?|cases?|examples?|assertions?|suites?|passed|passing|failed|failing|skipped|failures?"
    r"|errors?|warnings?|vulnerabilit(?:y|ies)|problems?|issues)\b"
)
_TALLY = lazy_pattern(
    rf"{_NUMBER}\+? (?:[a-z]+ )?{_COUNTED}|{_NUMBER}[개건]? ?(?:테스트|검사|통과|실패|성공)"
    rf"|(?:테스트|검사|통과|실패) ?{_NUMBER}[개건]"
    rf"|{_NUMBER} ?(?:[x×]|times) (?:faster|slower)|{_NUMBER}배|(?i:\b(?:took|takes|ran in)) (?:about |~)?{_NUMBER}"
)
_SCORE = lazy_pattern(
    r"(?i)(?<![a-z])(?:accuracy|acc|precision|recall|f1|auc|bleu|score|loss|coverage|latency|throughput|passed|failed"
    rf"|failures|errors|elapsed|speedup|p\d\d|정확도|점수|커버리지)(?:_\w+)?[\"']?(?: ?[:=] ?| +){_NUMBER}"
)
_OUTPUT_RESULT = lazy_pattern(
    rf"{_NUMBER}(?:{UNIT})|{_NUMBER}/\d+(?![\w/])|\b(?:PASS(?:ED)?|FAIL(?:ED)?)[ \t]*$|^\W*(?:PASS|FAIL)(?:ED)?\b(?! =)"
    r"|\w/s(?:ec)?\W+\d|\bexit(?: code)?:? \d|\b(?:real|user)\s+\dm|(?i:\ball \w+ passed)|^\s*(?:ok|OK)\b"
)
_PROMPT = lazy_pattern(r"\s*(?:[$%❯>]|>>>|PS\b[^>]*>|In \[\d+\]:|[\w.-]+@[\w.-]+\S*[$#])\s")
_MEASURING = lazy_pattern(r"(?i)eval|score|accura|bench|measur|coverage|timeit|\bwc\b|\bdu\b")
_DESCRIPTION = lazy_pattern(r'\s*"?description"? ?[:=]')
_ROW_OF_NUMBERS = lazy_pattern(r"\s\d+\.\d+[\s|]+\d+(?:\.\d+)?[\s|]*$")
_COMMENT = lazy_pattern(r"(?:^|\s)(?:#|//|--|/\*)\s")
_SOURCE = lazy_pattern(
    r"[;{\\]\s*$|\w\([^()]*[\w\"']\)\s*:?$|^\s*(?:[\w.\[\]]+ [-+:]?= |[A-Z_]+=|[<}]|\./)|\s--?[a-z][\w-]*(?:[ =]|$)"
    r"|^\s*(?:import|from|def|class|return|let|const|var|export|sudo|cd|pip3?|npm|npx|git|docker|curl|make|python3?)\s"
)
_ONLY_A_FIGURE = lazy_pattern(
    rf"[-+−~≈<>≤≥$]? ?\d[\d,.]*(?:(?:{UNIT})?(?: ?(?:[/±–~]|->|→) ?\d[\d,.]*)?(?:{UNIT})?)\+?(?: [A-Z]{{2,}})?"
    r"|(?:PASS|FAIL|GAP)[A-Z_]*"
)


def is_figure(span: str) -> bool:
    """Whether a code span is only a figure or a tally, such as `0.98`, `12 ms` or `43 passed`."""
    return bool(_ONLY_A_FIGURE.fullmatch(span) or _TALLY.match(span))


def only_results(block: str, language: str) -> str:
    """Returns a code block with all hidden but what may report a result."""
    lines = list(re.finditer(rf"[^\r\n]{{1,{_LONGEST_LINE}}}", block))
    shown = list(hide(block, [line.span() for line in lines]))
    if language not in _DRAWINGS:
        in_source = [(line.start() + a, line.start() + b) for line in lines for a, b in _in_source(line[0], language)]
        for start, end in (*_in_output(lines, language), *in_source):
            shown[start:end] = block[start:end]
    return "".join(shown)


def _in_output(lines: list[re.Match[str]], language: str) -> Iterator[tuple[int, int]]:
    """The lines of each command's output that has a clear result. Without one, it may be settings or a diagram."""
    runs: list[tuple[str, list[re.Match[str]]]] = [("", [])]
    for line in lines:
        if _PROMPT.match(line[0]):
            runs.append((line[0], []))
        elif _is_output(line[0]):
            runs[-1][1].append(line)
    for command, output in runs:
        may_be_output = language in _OUTPUT or (command and (language in _SHELLS or language.startswith("py")))
        is_table = len(output) > 1 and names_a_measure(output[0][0]) and _ROW_OF_NUMBERS.search(output[1][0])
        is_answer = len(output) == 1 and _MEASURING.search(command) and is_figure(output[0][0].strip())
        if may_be_output and (is_answer or is_table or any(_reports(line[0]) for line in output)):
            yield from (line.span() for line in output)


def _is_output(line: str) -> bool:
    is_source = _SOURCE.search(line) and not (_TALLY.search(line) and " -" not in line)
    return not (_PROMPT.match(line) or _COMMENT.search(line) or is_source)


def _reports(line: str) -> bool:
    if _TALLY.search(line) or _SCORE.search(line):
        return True
    # `timeout: 30s` and `memory: 512Mi` are settings as often as results.
    is_setting = re.fullmatch(r"\s*[a-z_.-]+ ?[:=] ?\w+\s*", line) and not re.search("time(?!out)|PASS|FAIL|exit", line)
    is_measure = names_a_measure(line) and re.search(r"\d\.\d+(?![\w.])", line)
    return not is_setting and bool(_OUTPUT_RESULT.search(line) or is_measure)


def _in_source(line: str, language: str) -> Iterator[tuple[int, int]]:
    """The parts of a line of source, data or commands that report a result."""
    if comment := _COMMENT.search(line):
        # A comment may show what its line prints, as in `print(accuracy)  # 0.93`.
        shown, source = line[comment.end() :].strip("=> "), line[: comment.start()]
        is_printed = is_figure(shown) and "." in shown and names_a_measure(source) and "=" not in source
        if is_printed or _TALLY.search(shown) or _SCORE.search(shown):
            yield comment.end(), len(line)
    elif _DESCRIPTION.match(line):
        yield from (found.span() for found in _TALLY.finditer(line))
    elif language in _DATA:
        yield from (found.span() for found in _SCORE.finditer(line))
    elif language in _SHELLS and _TALLY.search(line) and _is_output(line) and not re.search("[\"']", line):
        yield 0, len(line)
