"""Results that are stated without digits, beside the names and titles that use the same words."""

import pytest

from evicard.evidence.wording import HOLE, find_wording, is_number, outcome_of

CLAIMS = """
All unit, fuzz and load tests passed | All tests (unit and e2e) passed | All-green | Not a single failure | Never fails
Faster on every benchmark | Meets all requirements | Fully passing | Lint clean | All systems operational
전 테스트 통과 | 올패스 | 모두 OK | 모든 테스트가 성공적으로 완료되었습니다 | 이상무
All tests passed | ALL TESTS PASSED! | all 43 unit tests pass | All checks are green | All green | All good
Every test passes on Linux | Everything works | Both suites succeeded | All # tests passed | All gates have been met
All of the tests are passing | Passes all tests | It passed every check | All mutants killed | All passed
No test failed | None of the checks failed | Nothing broke | No regressions | No known vulnerabilities
Zero failures | zero downtime | No failing tests | Finished with no errors | Ran without a single failure | Bug-free
No data loss | No issues found | Build passed | The build succeeded | CI is green | The tests passed | Tests pass
Tests are passing | Status: passed | Release — failed | Passed | Passed in # | Not all tests pass
모두 통과 | 테스트는 모두 통과했다 | 전부 성공!
모든 테스트 통과 | 모든 검사를 통과했습니다 | 전체 테스트 통과 | 모두통과
#개 모두 통과 | 전 항목 합격 | 전원 합격 | 실패 없음 | 오류가 없습니다 | 회귀는 없었다 | 실패한 테스트 없음 | 이상 없음
취약점이 발견되지 않았다 | 오류 없이 통과 | 빌드 성공 | 심사를 통과했다 | 결과: 통과 | 무결점 | 모두 정상 | 다 통과함
"""
NUMBERS = """
Half of the tests | Hundreds of tests | an order of magnitude faster | # of twelve | #/twelve | 세 배 빨라짐
twelve tools | six new tests | Twenty-five requests | two hundred users | a dozen fixes | twice as fast | half the time
three times faster | ten times as fast | tenfold speedup | Throughput doubled | ninety percent | nine out of ten
One test failed | two failures | Three failed | two thirds of the runs
세 번 거절 | 일곱 개를 확인 | 마흔세 개 검사 | 두 배가 되었다
두배 빠름 | 열두 건 | 삼백 명 | 한 건 실패 | 절반으로 줄었다
"""
HARMLESS = """
Share of all tests passed | Tests that always pass | A check passes when it exits with zero | Both passes | Gate passes
Each attempt passes or fails | Double the batch size | First half of the run | A PASS never hides a FAIL
전체 실패 | 전체 테스트 중 통과 | 오류 없음 여부 | 기준을 넘으면 통과함 | 빌드 실패 | 백 점 만점 | 두 배열 비교
Zero-shot accuracy | Zero shot results | One-time setup | Two-factor login | Three-way merge | One core | Zero copy
Two ways to install | Three steps to reproduce | One of the readers | Phase three results | Last seven days
Median of five runs | Ten slowest tests | Top ten models | Five-fold cross-validation | Cost per million tokens
# million rows | Half precision | Double precision | Third-party code | All-in-one | All tests | All platforms
Pass rate | Tests passed | Tests passed per day | Checks failed | Failed tests | All failed tests | Success rate
Build success rate | All passed and failed tests | Passed, failed and skipped | Passed: # | # passed | # tests passed
# of # checks are green | Time for each pass | All compiler passes | Pass/fail by suite | Error handling
No error handling | No cache | Runs with no errors | Runs without failures | Runs where all tests passed
Did all tests pass? | Make sure that all tests pass | PASS if all checks pass | All tests must pass | Clean build
Green threads | Errors by type | Build time | Time to first success | Lock-free queue | ✓ = supported | # × # grid
All requests by status | Each run is timed | No warm-up | Always on | Both modes | Test passes by week | First pass
통과율 | 전체 통과율 | 전체 통과 수 | 통과 기준 | 통과 여부 | 모든 테스트 | 통과한 테스트 | 실패한 테스트 | 테스트 통과
#개 통과 | #개가 통과했다 | 전체 통과 #건 | 모두 통과하면 배포
모두 통과해야 한다 | 모두 통과했는가 | 성공률 | 오류 없는 실행
한 줄 요약 | 한 번에 처리 | 두 모델 비교 | 세 번째 시도 | 세 가지 방법
세대별 점수 | 이번 주 | 사건 목록 | 일회성 설정 | 제로샷 정확도
최근 세 번 | 세 번 실행한 평균 | #만 건 | 백분위 | 천장 효과
열 이름 | 네트워크 | 세부 항목 | 조건 | 다운로드 성공 | 만점 대비
"""


def phrases(listed):
    return [phrase.strip().replace("#", HOLE) for line in listed.strip().splitlines() for phrase in line.split("|")]


@pytest.mark.parametrize("text", phrases(CLAIMS))
def test_a_claim_is_found(text):
    assert {wording.is_claim for wording in find_wording(text)} == {True}


@pytest.mark.parametrize("text", phrases(NUMBERS))
def test_a_number_in_words_is_found(text):
    assert {wording.is_figure for wording in find_wording(text)} == {True}


@pytest.mark.parametrize("text", phrases(HARMLESS))
def test_a_name_a_condition_or_a_question_states_nothing(text):
    assert find_wording(text) == []


def test_each_finding_has_its_place():
    text = "Lint ✅, twelve tools. 테스트는 모두 통과했다."
    found = [(wording.kind, text[wording.start : wording.end]) for wording in find_wording(text)]
    assert found == [("sign", "✅"), ("count", "twelve tools"), ("universal", "모두 통과했다")]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("pass", "Passed | ✔️ | ✅ passed | Ｐａｓｓ | all green | 통과 | 합격함 | 모두 통과했다 | ○"),
        ("fail", "failing | not ok | did not pass | ❌ | × | 불합격 | 미통과 | 통과 못함 | 통과하지 못했다"),
        (None, "Linux | Pass rate | pass/fail | ✅ ❌ | ✅ Lint | 3× | 통과율 | not | N/A | —"),
    ],
)
def test_the_outcome_that_a_whole_text_amounts_to(kind, texts):
    assert {text: outcome_of(text) for text in phrases(texts)} == dict.fromkeys(phrases(texts), kind)


def test_a_whole_text_may_be_a_number():
    numbers = (
        "zero | Forty-two | about a dozen | one hundred percent | twice | zero ms | 영 | 셋 | 두 개 | 삼백 | Ⅻ | 零"
    )
    assert [text for text in phrases(numbers) if not is_number(text)] == []
    assert [
        text for text in phrases("zero-shot | One UI | half-open | second | x | 영어 | 세대 | 한국") if is_number(text)
    ] == []
