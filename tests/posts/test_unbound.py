import pytest

from evicard.definitions.settings import Settings, VerdictWords
from evicard.publish.posts import fill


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
        "`43` [43 tests](a.md) https://example.org/43 #12 [1] docs/2.md 71ad596",
        "```\n43\n```\n\n<!-- 43 -->",
        "---\nweight: 43\n---\ntext",
        "Each gate is PASS or FAIL.",
        "<div data-ev-literal>\n\nup to 43\n\n</div>",
        "pid 17410",
    ],
)
def test_a_number_that_reports_nothing_is_not(post):
    assert stated(post) == []
