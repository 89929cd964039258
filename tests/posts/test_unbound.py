import pytest

from evicard.definitions.settings import Settings, VerdictWords
from evicard.evidence.hard_coded import find_hard_coded
from evicard.posts import fill
from evicard.values.verdicts import BUILT_IN, vocabulary


def stated(post):
    settings = Settings(verdicts=VerdictWords(failing=("reject_now", "blocked")))
    findings = fill("post.md", post.encode(), {}, settings, unbound=True).unbound
    return [finding.message.split("'")[1] for finding in findings]


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("도구는99개", ["99"]),
        ("43/99 통과, 3배 빠르고 200ms 걸렸다", ["43/99", "3", "200"]),
        ("## 43 tests passed", ["43"]),
        ("Accuracy 97.5 in 2000 runs", ["97.5", "2000"]),
        ("Python 43개, 예제 6개", ["43", "6"]),
        ("결과는 **FAIL**이다", ["FAIL"]),
        ("It was reject_now, and blocked us", ["reject_now"]),
        ("| # | QA | |\n|---|---|---|\n| 1 | 0.98 | blocked |", ["0.98", "blocked"]),
        ("Claude 92.1, GPT 88.4", ["92.1", "88.4"]),
        ("Python 120 req/s, Chrome 60 fps, Rust 12만 건, 파이썬 250 밀리초", ["120", "60", "12", "250"]),
        ("It fell from 2000 to 1900 (2048) after step 5000", ["2000", "1900", "2048", "5000"]),
        ("pytest 43, notes 3, failed (3) and more, 메모리 4G", ["43", "3", "3", "4"]),
        ("## 12.5 ms로 줄였다\n## 99.5 uptime", ["12.5", "99.5"]),
        ("지난 12일 동안", ["12"]),
        ("<p>we ran <b>7</b></p>", ["7"]),
        ("<span data-ev-literal>3</span> and 4", ["4"]),
    ],
)
def test_a_typed_result_is_reported(post, expected):
    assert stated(post) == expected


@pytest.mark.parametrize(
    "post",
    [
        "1. 그림 1과 표 2, Figure 3, section 4.2, 3단계, 2번째",
        "## 2.1 설치",
        "2026-08-12T09:41:00+09:00, 2026년 8월 12일 오후 3시, August 12, 2026, since 2019, 20260812",
        "December 31, 2020: done",
        "v2, 0.51.1, Python 3.11 and 3.12, 버전 2.0, SHA-256, p95, RFC 3339, 64-bit",
        "`range(43)` [tests](43.md) https://example.org/43 #12 [1] docs/2.md 71ad596",
        "```\n43\n```\n\n<!-- 43 -->",
        "---\nweight: 43\n---\ntext",
        "파이썬 3.11에서, 자바 17, 스프링 부트 3.2, pytest>=8.0, JUnit 5, RTX 4090, HTTP/1.1",
        "지난 12일, '26년 8월, 2026.08, 2026 Q3, PyCon Korea 2026에서 (김철수, 2020)",
        "404 오류, 상태 코드 500, 8080 포트, N+1 문제, 1:N 관계, 0-based, 3.2 절, 2편에서, steps 2 and 3",
        "먼저 (1) 설치하고 (2) 실행한다",
        "Each gate is PASS or FAIL.",
        "<div data-ev-literal>\n\nup to 43\n\n</div>",
        "pid 17410",
    ],
)
def test_a_number_that_reports_nothing_is_not(post):
    assert stated(post) == []


@pytest.mark.parametrize("word", [*map(str.upper, BUILT_IN), "BLOCKED", "reject_now", "PASS_PENDING"])
def test_a_card_and_a_post_know_the_same_verdict_words(word):
    words = vocabulary(VerdictWords(failing=("reject_now", "blocked")))
    assert [found.text for found in find_hard_coded(f"Result: {word}", words)] == [word]
    assert stated(f"Result: {word}") == [word]
    assert stated(f"| Gate | Result |\n|---|---|\n| lint | {word} |") == [word]


def test_an_error_in_a_sentence_is_a_verdict():
    assert stated("The run ended in ERROR, 재시도는 TIMEOUT이었다") == ["ERROR", "TIMEOUT"]


@pytest.mark.parametrize(
    "post",
    [
        "An error or a timeout is no success, and we pass it on.",
        "It is OK to retry. OK, click OK.",
        "The column is NOT NULL, and the flag defaults to TRUE.",
        "Set TIMEOUT_MS and read ERROR_CODE.",
        "It logs at ERROR level. The levels are INFO, WARN and ERROR. ERROR 로그를 본다.",
        "A job ends in SUCCESS, ERROR or BLOCKED.",
        "| Option | Default |\n|---|---|\n| timeout | true |",
    ],
)
def test_a_verdict_word_in_ordinary_prose_passes(post):
    assert stated(post) == []
