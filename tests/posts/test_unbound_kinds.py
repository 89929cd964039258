"""Each post has «marks» around exactly what must be reported, so every case also checks the offsets."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evicard.definitions.settings import Settings
from evicard.posts.unbound import find_unbound


def unbound(post, path="post.md", covered=()):
    return find_unbound(path, post.encode(), Settings(), covered)


def marked_again(post, path="post.md"):
    plain = re.sub("[«»]", "", post)
    content = plain.encode()
    for figure in reversed(unbound(plain, path)):
        before, inside, after = content[: figure.start], content[figure.start : figure.end], content[figure.end :]
        content = before + "«".encode() + inside + "»".encode() + after
    return content.decode()


PLACES = [
    "Read [why «71»% of runs hit the cache](https://example.org/71).",
    '![Median of «14» ms](plot-14.png "«200» samples") <img alt="«9» &amp; «8» wins" width="400">',
    "![](https://img.shields.io/badge/specs-«512»%20green-2ea44f)",
    "![](https://img.shields.io/badge/«build-passing»-green)",
    "![a][b]\n\n[b]: https://img.shields.io/static/v1?label=lines&message=«88»%25&color=333",
    '<img src="https://badgen.net/badge/size/«4.1»kB/333">',
    "![](https://img.shields.io/badge/python-3.10%20%7C%203.13-blue) ![](https://img.shields.io/badge/shop-1.4-red)",
    "`https://img.shields.io/badge/specs-512-green`",
    '---\ntitle: "«6»x less memory"\nweight: 6\nsummary: >\n  Down by\n  «40»%.\ndate: 2027-01-02\n---\n',
    '+++\ndescription = """\n«31» fixes"""\norder = 31\n+++\n',
    "Recall was `«0.64»`, from `top(5)`. `0` disables it.",
    "!!! note\n\n    It scored «7.5».",
    "최종 판정: «통과»",
    "판정은 «합격이다».",
    "지연이 «삼분의 일로» 줄었다.",
    "각 행에는 수백 개의 셀을 만드는 루프가 있습니다. 결함 «수백 개를» 찾았다.",
    "<table><tr><th>Year</th><th>Wins</th></tr><tr><td>2021</td><td>«9»</td></tr></table>",
    "| Runtime | ms | Result |\n|-|-|-|\n| Python | «3.2» | «passed» |\n| Go | «1.1» | «❌» |",
    "| Item | Value |\n|-|-|\n| Python | 3.12 |\n\n| Python | Unicode | Default |\n|-|-|-|\n| 3.13 | ✅ | 30 |",
]
CODE = [
    "```sh\nmake -j 4 test  # «512» tests\nsleep 9  # wait 9 seconds\n```",
    "```console\n$ head -n 3 a.txt\nrow 1\n$ pytest\n«17» passed in «0.31»s\n```",
    "```\nrows: «900»\nf1: «0.77»\n```",
    "```\nport: 9000\ntimeout: 20s\n```",
    "```\nfmt   «PASS»\n```",
    '```json\n{"recall": «0.5», "seed": 7}\n```',
    "```python\n>>> split('a b')\n[Word(start=0, end=1)]\n>>> evaluate(m)\n«0.81»\n```",
    "```js\nconst score = 0.5;\n```",
]
NAMES = [
    "Trial 6 reuses the cache of Experiment 2, as Table 3.1 and steps 4 and 5 show.",
    "In Round 2, «31» passed. We run «12» tests.",
    "## Wave 1\n\n## Wave 2\n\nWave 2 adds retries.",
    "원칙 5를 지켰고, 실험 3에서는 정확도 «88»을 얻었다. 40~52행과 7번 항목을 보라.",
    "See lines 30-44. Coverage: line «91», branch «66».",
    "It reads line «72.5».",
    "Requirements: Node 20, Ruby 3.3, zstd 1.5. Cold start: Node «19», Java «21».",
    "Ruby «64», PHP «7».",
    "It needs httpx 0.27. Kestrel 4.1 adds pools. New in 4.2: streams. ROUGE «14.2» is low.",
    "Gemma 2 9B and Claude 3.5 Haiku were run 3-shot, with a 99% CI. Gemma 2 got «61.5».",
    "The ticket number is 4471902, and the trace is 3f2a91bc-1d2e-4f00-8a11-0123456789ab.",
    "We met at 16:20. The import took «16:20».",
    "A 503 error is retried. We logged «503» error pages. It returns 404 otherwise.",
    "It exits with code 3 on a clash. Last night it exited with code «3».",
    "The 2022 report lists «2022» cases.",
    "The default is 15. Set it to 60. By default it takes «15» seconds.",
    "If you have 2 disks, it writes «900» MB/s. Use it for a «2»x gain.",
    "기본값은 -2이다. 값이 0이면 끈다. 남은 파일은 «0»이었다.",
]
WORDS = [
    "It reads «fourteen» formats, in two ways, and is «twice» as small.",
    "It is a zero-copy reader. Think twice, then double-click one of these three files.",
    "경고 «스물다섯» 건을 고쳤고 «두» 배 빨라졌다. 두 번째 방법은 한 줄이다.",
    "It passed on the «4»th try. The 4th chapter explains why.",
    "«Every check passes». Make sure every check passes.",
    "«None of the requests dropped». There are «no known bugs».",
    "검사를 «전부 통과했다». 검사를 전부 통과하면 배포한다.",
    "“All tests pass” is a phrase.",
]
VERDICTS = [
    "The audit was «FAIL». A FAIL stops the release, and FAIL means a missed limit.",
    "We got a «PASS». It prints PASS if the hash fits, and a blank stays GAP.",
    "판정은 «FAIL»이었고, 다음 날 «PASS»를 받았다.",
    "FAIL이면 멈춘다. 자동 PASS는 사람의 PASS를 대신하지 않는다. PASS 여부를 적는다.",
    "It went from «FAIL» to «PASS». The choices are PASS, FAIL and GAP.",
]

GRAMMAR = [
    "It ranked «2»nd, and then took «first» place. The 2nd column is in the first place we looked.",
    "Rule 3 forbids network access. Run «3» tests in parallel.",
    "«Seven» of them were duplicates. Two of them are for Windows.",
    "«Neither model solved» it. Neither flag is needed.",
    "The verifier «rejected every proof». The cache is cleared every night.",
    "It takes one of three values. Each check is marked as a pass or a fail.",
    "A score of 0 means no match. Let's say you have 10 apples.",
    "«세» 모델이 기준을 넘었다. 세 가지 주제를 다룬다. 열 이름이 바뀌었다.",
    "그중 «일곱»은 중복이었다. 둘 중 하나는 고쳐야 했다.",
    "«장애는 단 한 번도 발생하지 않았다». 두 모델 «모두 문제를 풀지 못했다».",
    "«No test was skipped». «The soak test ran clean». No test is skipped.",
    "It returns -1 for a 5xx. It must be at least 8 long, in rgb(9, 9, 9). It returned «1».",
    "«건너뛴 테스트는 없었다». 배포도 «문제없이 끝났다». 문제없이 끝나면 -1을 반환한다.",
    "기본 타임아웃은 30초입니다. 기본 모델은 «72»점이다.",
    "3년 차 개발자가 쓴 시리즈의 2편입니다. 문의: 02-1234-5678. 둘은 «3»년 차이가 났다.",
]


@pytest.mark.parametrize("post", [*PLACES, *CODE, *NAMES, *WORDS, *VERDICTS, *GRAMMAR])
def test_just_the_results_are_reported(post):
    assert marked_again(post) == post


@pytest.mark.parametrize(
    ("path", "post"),
    [
        ("a.tex", "\\documentclass[12pt]{book}\nFigure~2 shows «81.5»\\% % was 80\nof «1{,}024» runs \\cite{kim21}."),
        ("a.tex", r"It takes $«6.1» \pm «0.2»$\,s, where $x_1 = 2^n$. \vspace{3mm} \parbox{0.4\textwidth}{a}"),
        ("a.tex", "\\begin{tabular}{lp{2cm}}\nVersion & F1 \\\\\n1.2 & \\textbf{«0.7»} \\\\[2pt]\n\\end{tabular}"),
        ("a.tex", "\\begin{align}\ny = 4x\n\\end{align}\n\\begin{verbatim}\n«8» passed\n\\end{verbatim}"),
        ("a.rst", "It has «40» rules; call ``f(2)``::\n\n    x = 3\n\n.. image:: a.png\n   :width: 300\n\nIn «5» ms."),
        ("a.adoc", "Saves «30»%.\n\n[source,python]\n----\nx = 3\n----\n\nimage::a.png[width=200]"),
        ("a.txt", "Python 3.12 ran «64» jobs."),
        ("a.html", '<title>«5»x faster</title><meta name="description" content="«9» fixes"><pre>x = 3</pre>'),
        ("pyproject.toml", 'description = "Passes «700» tests"\nline-length = 100\n'),
    ],
)
def test_other_formats(path, post):
    assert marked_again(post, path) == post


@pytest.mark.parametrize(
    ("post", "numbers", "unit"),
    [
        ("It moved by -1,200.5 ms.", ["-1200.5"], "ms"),
        ("결과는 41/43이다.", ["41", "43"], ""),
        ("The error is 2e-4.", ["0.0002"], ""),
        ("We ran three hundred twenty-one tests.", ["321"], "tests"),
        ("도구 마흔세 개를 찾았다.", ["43"], "개"),
        ("요청 삼천이백 건을 받았다.", ["3200"], "건"),
        ("The job took 3:05.", [], ""),
    ],
)
def test_a_figure_says_what_it_reads_as(post, numbers, unit):
    [figure] = unbound(post)
    assert (figure.numbers, figure.unit) == (tuple(map(Decimal, numbers)), unit)
    assert figure.sentence[figure.position :].startswith(figure.text)


def test_a_bound_figure_does_not_cover_its_claim_or_its_other_half():
    assert [one.text for one in unbound("All 40 tests pass", covered=[(4, 6)])] == ["All 40 tests pass"]
    assert unbound("All 40 tests pass", covered=[(0, 17)]) == []
    assert [one.text for one in unbound("Score 40/41", covered=[(6, 8)])] == ["41"]


PARTS = (
    "3|0.5|٣|²|1e999999999999999999999|/|:| |\n|\r\n|\n\n|`|```\n|-|Python|PASS|세 번|twelve runs|개"
    "|&amp;|<b>|[|](a)|\\|&"
    '|$|{|}|---\n|title: |!!! a\n|    |![](https://img.shields.io/badge/|%20|%ED|é|)|"|\\\\|::|<tr><td>|</td>'
)


@given(
    st.lists(st.sampled_from([*PARTS.split("|"), "|", "|a|\n|-|\n"]), max_size=25).map("".join),
    st.sampled_from(["a.md", "a.tex", "a.rst", "a.html", "a.py"]),
)
def test_any_text_gives_figures_in_order_and_inside_the_file(post, path):
    figures = unbound(post, path)
    assert [figure.start for figure in figures] == sorted({figure.start for figure in figures})
    assert all(0 <= figure.start <= figure.end <= len(post.encode()) for figure in figures)
