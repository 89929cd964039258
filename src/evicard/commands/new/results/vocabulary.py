"""What the name of a field says: whether it was measured or set, which way is better, and whose error it is.

Words are matched whole, so `pass_rate` is a score and `bypass` is not. A name that says nothing gets no direction.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from evicard.commands.new.fields import Keys
from evicard.privacy.names import snake_case

Best = Literal["max", "min"]


class Rank(IntEnum):
    """How likely a field is to be the result, likeliest first."""

    SCORE = 0
    LOSS = 1
    SPEED = 2
    COST = 3
    VALUE = 4
    """A bare `value` or `mean`: measured, but of what the name does not say."""
    UNKNOWN = 5
    SETTING = 6


class Meaning(NamedTuple):
    rank: Rank
    best: Best | None = None
    word: str = ""
    """The word that decided it. Curves that share it share a chart."""


def _any_of(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^_])({alternatives})\d*(?![^_])")


_MEASURES: list[tuple[Rank, Best | None, re.Pattern[str]]] = [
    (Rank.LOSS, "min", _any_of("loss|losses|nll|ppl|perplexity|bpb|bits_per_byte|손실")),
    (
        Rank.LOSS,
        "min",
        _any_of("(?:err|error|failure|fail)_(?:rate|pct|percent)|(?:absolute|squared|top_?[15])_err(?:or)?|오류율"),
    ),
    (Rank.LOSS, "min", _any_of("wer|cer|mae|r?mse|mape|fid")),
    (Rank.SPEED, "max", _any_of("throughput|rps|qps|tps|fps|iops|[mg]bps|[gt]flops|speedup|speed|bandwidth|처리량")),
    (Rank.SPEED, "max", _any_of("per_(?:s|sec|second)|(?:ops|req|requests|tok|tokens|samples|[kmg]i?b)_(?:s|sec)")),
    (Rank.SPEED, "min", _any_of("latency|duration|elapsed|runtime|time|wall|ttft|tpot|지연|지연시간|응답시간|시간")),
    (Rank.SPEED, "min", _any_of("seconds|secs?|[mnµ]s|(?<=_)us$|millis|(?:milli|micro|nano)seconds")),
    (Rank.SCORE, "max", _any_of("acc|accuracy|f1|precision|recall|auc|auroc|mcc|top_?[15]|정확도|정밀도|재현율")),
    (Rank.SCORE, "max", _any_of(r"ndcg|mrr|m_ap|map(?=_at|_?\d|$)|m?_?io_?u|dice|psnr|ssim|spearman|pearson|r2")),
    (Rank.SCORE, "max", _any_of("bleu|chrf|rouge|meteor|em|exact_match|elo|rewards?|rew|return")),
    (Rank.SCORE, "max", _any_of("(?:pass|win|success|solve|resolve)d?_?rate|pass_at|통과율")),
    (Rank.SCORE, None, _any_of("scores?|점수")),
    (Rank.COST, "min", _any_of("cost|price|memory|mem|rss|v?ram|compressed_size|비용|메모리")),
    (
        Rank.VALUE,
        None,
        _any_of(r"value|result|mean|avg|average|median|med|overall|p_?\d\d|\d\d_(?:percent|pct)|ratio|값|평균"),
    ),
]
_NOT_A_MEASURE = _any_of(
    "timestamp|time_stamp|date|(?:start|end|unix|epoch)_time|started|created"
    "|timeout|limit|threshold|budget|seed|id|index|versions?|weight|decay|coef|scale"
)
_COUNT = _any_of("n|num|count|total|correct|size|rate")
_SETTING = _any_of(
    "steps?|epochs?|iters?|iterations?|rounds?|runs?|trials?|reps?|repeats?|repetition|fold|attempt|warmup|batch|lr"
    "|learning_rate|rank|year|shots?|fewshot|len|params?|parameters|samples|support|pid|unnamed|no|번호|회차"
)
_PARAMETER = _any_of(
    "size|n|k|threads?|workers?|cores?|cpus|gpus|procs|nodes|clients|connections|concurrency|users|vus|batch|depth|dim"
    "|length|level|shots?|fewshot|lr|learning_rate|temperature|rows|크기|스레드"
)
_REPEAT = _any_of(
    "runs?|trial|rep|repeat|repetition|replicate|seed|fold|iter|iteration|round|sample|thread_name|id|index|회차|번호"
)
_RELATIVE = _any_of("delta|diff|difference|change|drop|gain|saved|savings?|reduction|improvement|gap|ratio|free")
_MISHAP = _any_of("fail|fails|failed|failures?|errors?|miss|misses|retries|timeouts|attack|jailbreak|up|idle|battery")
_MAIN = _any_of("main|primary")
_SUMMARY = _any_of("at_10$|overall|average|avg|mean|평균")
_SIDE_FIGURE = _any_of("min|max|minimum|maximum|lower|upper|low|high|total|sum|var|variance|baseline|best|per_class")
_COMPETITOR = _any_of(
    "model|tool|method|system|algorithm|algo|library|lib|variant|engine|framework|implementation|impl|backend|solver"
    "|approach|solution|arch|architecture|optimizer|codec|compressor|database|compiler|classifier|experiment|leaderboard|모델|도구|방법"
)
_ERRORS = {
    "se": _any_of("stderr|std_err(?:or)?|standard_error|sem|se|표준오차"),
    "sd": _any_of("std_?dev|stdev|std|standard_deviation|sd|표준편차"),
}
_CENTRE = _any_of("mean|avg|average|평균")
_AXES: tuple[str, ...] = (
    "step",
    "global_step",
    "steps",
    "iteration",
    "iter",
    "epoch",
    "epochs",
    "round",
    "episode",
    "스텝",
    "에폭",
)
_AXES += ("timesteps", "timestep", "iterations", "episodes", "generation")


@lru_cache(maxsize=4096)
def words(key: str) -> str:
    """The key in snake case, whatever signs it has: `Requests/s` is `requests_per_s`."""
    spelt = re.sub(r"/(?=s(?:ec)?\b)", "_per_", key).replace("@", "_at_").replace("%", "_percent_")
    return "_".join(re.findall(r"[^\W_]+", snake_case(spelt)))


def meaning(keys: Keys) -> Meaning:
    """What the field is by its own key, or else by that of the object around it, as in `latency.p95`."""
    own = _meaning(words(keys[-1])) if keys else Meaning(Rank.UNKNOWN)
    if any(words(key) in ("version", "versions") for key in keys[:-1]):
        return Meaning(Rank.SETTING)
    if own.rank in (Rank.VALUE, Rank.UNKNOWN) and len(keys) > 1:
        outer = meaning(keys[:-1])
        is_case = outer.rank <= Rank.LOSS and not _COUNT.search(words(keys[-1]))  # As in `accuracy.mmlu`.
        if outer.rank < Rank.VALUE and (own.rank == Rank.VALUE or is_case):
            return outer
    return own


def _meaning(name: str) -> Meaning:
    if _NOT_A_MEASURE.search(name):
        return Meaning(Rank.SETTING)
    for rank, best, pattern in _MEASURES:
        if found := pattern.search(name):
            # A drop in accuracy is not better for being large, and nor are failures per second.
            is_unsure = _RELATIVE.search(name) or (rank != Rank.LOSS and _MISHAP.search(name))
            return Meaning(rank, None if is_unsure else best, found[1])
    return Meaning(Rank.SETTING if not name or _SETTING.search(name) else Rank.UNKNOWN)


def prominence(keys: Keys) -> int:
    """Orders measures of one rank: `main_score`, a summary such as `mean_score`, any other, and last `min_time`."""
    name = words(keys[-1])
    if _SIDE_FIGURE.search(name):
        return 2
    if _MAIN.search(name):
        return -1
    return 0 if _SUMMARY.search(name) else 1


def error_of(key: str) -> tuple[str, str] | None:
    """For the key of an error, its kind and the `subject` of the value that it belongs to."""
    name = words(key)
    for kind, pattern in _ERRORS.items():
        if pattern.search(name):
            return kind, subject(pattern.sub("", name))
    return None


def subject(key: str) -> str:
    """What a key measures, less a word such as `mean`: `time_mean` and `time_std` have one subject."""
    return words(_CENTRE.sub("", words(key)))


def is_parameter(key: str) -> bool:
    """Whether a number under this key is something that an experiment varies, such as a size."""
    return bool(_PARAMETER.search(words(key))) and _meaning(words(key)).rank >= Rank.UNKNOWN


def counts_repeats(key: str) -> bool:
    return bool(_REPEAT.search(words(key)))


def names_competitors(key: str) -> bool:
    """Whether the names under this key are rivals, of which one can be the best. Tasks are not."""
    return bool(_COMPETITOR.search(re.sub(r"s(?![^_])", "", words(key))))


def is_outcome(key: str) -> bool:
    """Whether a boolean under this key says that a question was answered well. That is no verdict on the run."""
    return words(key).removeprefix("is_") in ("correct", "resolved", "solved", "exact_match", "정답")


def is_clock(key: str) -> bool:
    """Whether a number under this key says when a record was written."""
    return words(key) in ("timestamp", "time_stamp", "ts", "unix_time")


def axis_order(key: str) -> int | None:
    """For the key of a log's step, how good an axis it makes: the finer, the lower."""
    # A logger puts a section before the name, as in `time/total_timesteps`.
    name = re.sub("^(?:train|trainer|total(?=_timesteps))_", "", words(key.rpartition("/")[2]))
    return _AXES.index(name) if name in _AXES else None
