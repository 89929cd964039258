"""The words of a receipt's keys and those around a figure, in one form so that they can be compared."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from evicard.base.text import is_syllable
from evicard.values.units import unit_named

Words = frozenset[str]

_TOKEN = re.compile(
    r"(?<![A-Za-z])[A-Za-z]{1,2}\d+|"
    r"[A-Z]{2,}(?![a-z]{2})s?|[A-Z]?[a-z]+|[A-Z]|[가-힣]+|[^\W\d_]+|\d+(?:[.,/]\d+)*|[,;:()|·—.!?]"
)
_LINKING = frozenset(
    "a an the of is are was were be been at to in on by for with from as it its we our this that has have had "  # noqa: SIM905
    "only just about around nearly now per and or but than reached reaches hit hits got "
    "은 는 이 가 을 를 의 에 로 으로 와 과 도 만 약 총 개 건 명 회 개의 개를 개가 개는 건은 건이 건을 건의 중".split()
)
_COUNTER = re.compile("[개건명회][의를을가이는은]?|[의을를]")
"""After these the figure's own phrase goes on, as in `5개의 도구` and `3개가 실패`."""
_PARTICLE = re.compile(r"(?:에서|으로|이었|였|했|됐|된|한|하|[은는이가을를의에로와과도만])[가-힣]{0,3}$")
# Receipts abbreviate, and most have English keys whatever the post's language. Each line is one meaning.
_SAME_MEANING = """
test 테스트 시험 검사
pass passing ok success succeeded successful 통과 성공 합격
fail failure 실패 불합격
skip skipped 건너뛴 생략
error err 오류 에러
warning warn 경고
total overall sum 합계 전체
mean avg average 평균
median p50 중앙값 중간값
max maximum highest peak 최대 최고 최댓값
min minimum lowest 최소 최저 최솟값
accuracy acc 정확도
precision 정밀도
recall 재현율
loss 손실
score 점수
threshold limit budget 기준 임계값 한도
coverage cov cover 커버리지
latency 지연 레이턴시
throughput 처리량
time duration elapsed took takes 시간 소요
memory mem rss 메모리
size 크기 용량
byte 바이트
rate ratio 비율
request req 요청
version 버전
tool 도구
file 파일
line 줄 라인
branch 분기 브랜치
seed 시드
worker 워커
thread 스레드
epoch 에폭 에포크
step 스텝
sample 샘플 표본
model 모델
parameter param 파라미터 매개변수
token 토큰
user 사용자
attempt 시도
candidate 후보
run 실행
regression 회귀
technical 기술
code 코드
evidence 증거
review 심사 리뷰
pilot 파일럿
build 빌드
benchmark bench 벤치마크
cost price 비용
exit returncode 종료
change 변경
select 선택
train training 학습 훈련
validation val valid 검증
evaluation eval 평가
language lang 언어
document doc 문서
row 행
query 쿼리 질의
index 색인 인덱스
dataset 데이터셋
task 과제 작업
problem 문제
commit 커밋
package 패키지
module 모듈
retry 재시도
speed 속도
response 응답
before 이전 기존
after 이후
"""
_FAR = 0.2
_HEADING = 0.35


def _stem(word: str) -> str:
    for ending, replacement in (("ies", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + replacement
            break
    return word.removesuffix("e") if len(word) > 3 else word


_MEANINGS = {_stem(word): _stem(line.split()[0]) for line in _SAME_MEANING.splitlines() for word in line.split()}


@lru_cache(maxsize=65536)
def meaning(word: str) -> str:
    """One form for `tests`, `Test` and `테스트는`."""
    if not is_syllable(word[0]):
        stem = _stem(word.lower())
        return _MEANINGS.get(stem, stem)
    for end in range(len(word), 0, -1):
        if word[:end] in _MEANINGS and (end > 1 or _PARTICLE.fullmatch(word, end) or end == len(word)):
            return _MEANINGS[word[:end]]
    particle = _PARTICLE.search(word, 2)
    return word[: particle.start()] if particle else word


def is_linking(word: str) -> bool:
    """Whether a word only joins others, as `of` and `는` do."""
    return word.lower() in _LINKING


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", text))


def _labels(tokens: list[str]) -> Iterator[str]:
    """A word with the number or letter beside it, as in `Attempt 4`, `model-b` and `8 threads`."""
    for first, second in pairwise(tokens):
        if first[0].isalpha() and (second.isdigit() or (len(second) == 1 and second.isascii() and second[0].isalpha())):
            yield f"{meaning(first)} {second.lower()}"
        elif first.isdigit() and second[0].isalpha():
            yield f"{meaning(second)} {first}"


@lru_cache(maxsize=65536)
def words_of(text: str) -> Words:
    """The meanings in a key, a name or a sentence."""
    tokens = _tokens(text)
    words = [token for token in tokens if token[0].isalpha() and (token.lower() not in _LINKING or len(tokens) == 1)]
    return frozenset((*map(meaning, words), *_labels(tokens)))


class Context(Struct):
    """What a post says around one figure."""

    weights: dict[str, float]
    """From 1 for a word beside the figure down to a little for one in its section's heading."""
    naming: Words
    """The words that say what the figure is: `seeds` in "we ran 12 seeds", or a table cell's row and column."""


def context_of(
    before: str, after: str, *, is_count: bool = False, titles: str = "", heading: str = "", paragraph: str = ""
) -> Context:
    """`before` and `after` are the rest of the sentence, and `titles` those of a table cell's row and column."""
    weights = dict.fromkeys(words_of(paragraph), _FAR) | dict.fromkeys(words_of(heading), _HEADING)
    left, right = _tokens(before), _tokens(after)
    # Any time may be in `ms`, so a unit does not say which is meant.
    if right and right[0][0].isalpha() and unit_named(right[0]).is_known:
        del right[0]
        is_count = False
    # A label says which run a whole section or sentence is about, however far away it stands.
    weights |= dict.fromkeys(_labels(_tokens(heading)), 0.6)
    # Of "Attempt 4" and "Attempt 6" in one sentence, the last before the figure is meant.
    labels = [*_labels(right), *_labels(left)]
    weights |= dict.fromkeys(labels, _HEADING)
    weights |= dict.fromkeys({label.split()[0]: label for label in labels}.values(), 0.9)
    for side in (left[::-1], right):
        distance = 0
        for token in side:
            if not token[0].isalpha():
                distance += 1 if token in ":|()" else 3
            elif token.lower() not in _LINKING:
                word = meaning(token)
                weights[word] = max(weights.get(word, 0), 1 / (1 + 0.4 * distance), _FAR)
                distance += 1
    named = {word for word in words_of(titles) if not unit_named(word).is_known}
    weights |= dict.fromkeys(words_of(titles), 1)
    return Context(weights, _naming(left, right, is_count) | named)


def _naming(left: list[str], right: list[str], is_count: bool) -> Words:
    following = _leading_words(right[1:] if right and _COUNTER.fullmatch(right[0]) else right)[:2]
    # In "the seeds need 12 workers", the plural after the figure is what it counts.
    if is_count and any(len(word) > 3 and word.endswith("s") for word in following):
        return frozenset(map(meaning, following))
    nearest_first = left[::-1]
    while nearest_first and (nearest_first[0].lower() in _LINKING or nearest_first[0] in ":("):
        del nearest_first[0]
    return frozenset(map(meaning, following + _leading_words(nearest_first)[:2]))


def _leading_words(tokens: list[str]) -> list[str]:
    end = next((at for at, token in enumerate(tokens) if not token[0].isalpha() or token.lower() in _LINKING), None)
    return tokens[:end]
