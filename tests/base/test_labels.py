import ast
import re

import pytest
from support import REPOSITORY

from evicard.base.labels import LABELS
from evicard.base.language import FIELD, Language, sentence

SOURCE = REPOSITORY / "src/evicard"
NAMES = {"GAP", "v", "cargo", "prove", "pytest", "unittest", "bandit", "mypy", "ruff", "CI", "SE", "SD"}
JOINERS = {"both_reasons", "failed_and_lacking"}
ABBREVIATIONS = {"ci", "se", "sd"}
"""Korean papers write these too. The line above a card's footer spells each out."""


@pytest.mark.parametrize("key", LABELS)
def test_every_label_has_korean_with_the_same_fields(key):
    label = LABELS[key]
    words = FIELD.sub("", label.ko)
    assert re.search("[가-힣]", words) or key in JOINERS | ABBREVIATIONS
    assert set(re.findall("[A-Za-z]+", words)) <= NAMES
    assert len({tuple(sorted(FIELD.findall(text))) for text in label if text}) == 1
    # These particles change with the sound before them, which a field does not fix.
    assert not re.search(r"\}(?:은|는|이|가|을|를|와|과|로|으로)(?!\w)", label.ko)


def test_the_manual_lists_every_label():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (.+) \| (.+) \|$", (REPOSITORY / "docs/language.md").read_text("utf-8"))
    assert rows == [(key, label.en, label.ko) for key, label in LABELS.items()]


def test_the_source_asks_only_for_labels_that_exist_and_fills_their_fields():
    calls = [
        node
        for path in SOURCE.rglob("*.py")
        if "cli" not in path.relative_to(SOURCE).parts  # Its `say` prints a line.
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in ("say", "sentence")
    ]
    asked = [(call.args[0].value, call.keywords) for call in calls if call.args and type(call.args[0]) is ast.Constant]
    assert len(asked) > 50
    for key, keywords in asked:
        assert {keyword.arg for keyword in keywords} == set(FIELD.findall(LABELS[key].en)), key


def test_a_sentence_is_said_in_any_language_with_the_sentences_in_it():
    reason = sentence("failed_without_test", failure=sentence("exit", code=2))
    assert str(reason) == "exit 2 although no test failed"
    assert reason.said_in(Language("ko")) == "실패한 테스트는 없지만 종료 코드 2"


def test_a_field_is_filled_once_and_other_braces_are_text():
    language = Language("en", {"not_written": "{files} {files.__class__} {"})
    assert language.say("not_written", files="{files}") == "{files} {files.__class__} {"
