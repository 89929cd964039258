"""The words around a figure, and the classes of words by which a result is told from a name."""

from evicard.base.patterns import lazy_pattern
from evicard.base.text import is_syllable
from evicard.evidence.wording import word_class
from evicard.posts.full_stops import SENTENCE_END

HIDDEN = "\ufffd"
"""Replaces each character that is not to be searched, such as code, so that positions in the text stay the same."""

_REACH = 160
"""How many characters on either side of a figure are read."""
_LINE_END = lazy_pattern(r"\n")
_CLAUSE_END = lazy_pattern(r"[,;:()|]\s|[()—]| but | then ")
_WORD = lazy_pattern(r"[A-Za-z][A-Za-z0-9]*")

_MEASURES = lazy_pattern(
    r"(?i)(?<![a-z])(?:score|accuracy|acc|precision|recall|f1|auc|bleu|rouge|[wc]er|ppl|perplexity|loss|rmse|m[as]e"
    r"|coverage|latency|throughput|speed(?:up)?|start-?up|time|duration|elapsed|runtime(?=:)|memory|rss|size|cost"
    r"|rate|ratio|mean|median|average|avg|std|stddev|min|max|p\d\d|total|count|sum|result|rating|uptime|overhead"
    r"|qa|[rqt]ps|bench(?:mark)?|performance|rank|star|download)s?(?![a-z])"
    r"|점수|정확도|정밀도|속도|성능|지연|시간|메모리|커버리지|평균|중앙값|합계|총계|결과|비용|크기|개수|횟수|건수|[가-힣][율률량]"
)
_TRIALS_IN_KOREAN = lazy_pattern("테스트|검사|검증|빌드|배포|게이트|심사|시험|점검|벤치마크|파일럿|리뷰|린트")
_CONDITION = lazy_pattern(r"(?i)\b(?:if|unless|whether|suppose|imagine|let.s say|assuming|whenever)\b|만약|만일|가령")
_PAST = lazy_pattern(r"\b(?:was|were|had|got|took|ran|saw|went|gave|came|fell|rose|found|[a-z]{2,}[a-df-z]ed)\b")


class Context:
    """A stretch of a passage, with the rest of its sentence."""

    def __init__(self, text: str, start: int, end: int, *, by_line: bool = False) -> None:
        """`by_line` is for text whose lines are not wrapped sentences."""
        boundary = _LINE_END if by_line else SENTENCE_END
        self.start, self.end, self.text = start, end, text[start:end]
        self.before = boundary.split(text[max(start - _REACH, 0) : start])[-1]
        after = text[end : end + _REACH]
        stop = boundary.search(after)
        self.after = after[: stop.start() + 1] if stop else after

    @property
    def sentence(self) -> str:
        return self.before + self.text + self.after

    @property
    def clause_before(self) -> str:
        return _CLAUSE_END.split(self.before)[-1]

    @property
    def is_supposed(self) -> bool:
        """Whether it stands in a condition, which states nothing."""
        return bool(_CONDITION.search(self.clause_before))

    @property
    def is_quoted(self) -> bool:
        """Whether it stands between quotation marks, where words are mentioned and not asserted."""
        return self.before.count("“") > self.before.count("”") or (
            self.before.count('"') % 2 == 1 and '"' in self.after
        )


def names_a_measure(text: str) -> bool:
    """Whether the text has a word for something that is measured, such as `latency` or `정확도`."""
    return bool(_MEASURES.search(text))


def names_a_trial(text: str) -> bool:
    """Whether the text has a word for something that passes or fails, such as `build` or `검사`."""
    return bool(_TRIALS_IN_KOREAN.search(text)) or any(word_class(word) == "trial" for word in _WORD.findall(text))


def is_past(text: str) -> bool:
    """Whether the text has a verb in the past tense. Results are told in it, and rules in the present."""
    return bool(_PAST.search(text)) or (not text.isascii() and any(map(_is_past_syllable, text)))


def _is_past_syllable(character: str) -> bool:
    """The Korean past tense ends a syllable in ㅆ, as in 했, 였 and 났. So do 있 and 겠, which are not past."""
    finals, double_s = 28, 20
    return is_syllable(character) and (ord(character) - ord("가")) % finals == double_s and character not in "있겠"


def hide(text: str, spans: list[tuple[int, int]]) -> str:
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = HIDDEN * (end - start)
    return "".join(characters)
