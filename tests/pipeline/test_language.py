"""`lang` and `[labels]`, from the settings to cards, posts, the page and a reader's `verify`."""

import json
import re
import shutil
import sys

import pytest
from lxml import html
from support import Project

EVERY_BLOCK = """title = "제목"
[[block]]
type = "gate"
items = [
  { label = "점수", verdict = "{{ r.ok }}" },
  { label = "속도", verdict = "{{ r.ok }}" },
  { label = "문서", verdict = "{{ r.no }}", advisory = true },
]
[[block]]
type = "scope"
items = [{ label = "가", value = "{{ r.ok }}" }, { label = "나", value = "{{ r.no }}" }]
[[block]]
type = "bars"
best = "max"
items = [
  { label = "가", value = "{{ r.n }}", max = 9, at_least = 1, at_most = 8 },
  { label = "나", value = "{{ r.n - 1 }}", max = 9 },
]
[[block]]
type = "line"
scale = "log"
items = [{ label = "손실", x = "{{ r.days }}", y = "{{ r.loss }}" }]
[[block]]
type = "tiles"
items = [
  { label = "시간", value = "{{ duration(r.seconds) }}", note = "{{ duration(r.n) }}" },
  { label = "반복", value = "{{ words(r.n) }}", unit = "번", note = "{{ join(r.names, limit=1) }}" },
  { label = "사용자", value = "{{ compact(r.users) }}" },
]
"""
RECEIPT = {"ok": True, "no": False, "n": 3, "seconds": 3725, "users": 120000000, "names": ["가", "나", "다"]}
RECEIPT |= {"days": ["2026-08-01", "2026-08-05", "2026-08-09", "2026-08-12"], "loss": [90, 12, None, 2]}
GATE = '[[block]]\ntype = "gate"\nitems = [{ label = "Score", verdict = "{{ r.ok }}" }]\n'
FIGURE = '<div data-ev-card="c"></div>\n'
SAME_IN_KOREAN = r"DATA-DERIVED|point-in-time|PASS\w*|FAIL|GAP|UTC|true|false|[\w-]+\.json|\b[0-9a-f]{8,}\b"


def english_in(text):
    return set(re.findall("[A-Za-z]{2,}", re.sub(SAME_IN_KOREAN, "", text)))


def said_by(project, card="c"):
    return " ".join(project.svg(card).itertext())


def built(project, settings, definition=GATE, post=FIGURE):
    project.write("evicard.toml", settings).write("post.md", post).card(definition, RECEIPT).ok("build")
    return project


def test_a_korean_card_holds_no_english_and_can_be_verified(project, tmp_path):
    built(project, 'lang = "ko"\nposts = ["post.md"]\nvariants = ["narrow"]', EVERY_BLOCK)
    assert not english_in(said_by(project)) | english_in(said_by(project, "c.narrow"))
    assert {"결과", "참고용", "로그 눈금", "2026년", "1시간 2분 5초", "세", "가 외 2개", "1.2억"} <= {*project.texts()}
    assert ">근거 <code>" in project.read("post.md")
    project.ok("check")
    project.ok("lint", "cards/c.svg")
    reader = Project(tmp_path / "reader")
    for name in ("cards/c.svg", "cards/c.evidence.json", "receipts/r.json"):
        shutil.copy(project.path / name, reader.path)
    assert not reader.ok("verify", "c.svg", "--receipts", ".", "--format", "json").findings


def test_the_same_card_in_english_is_told_apart(project):
    built(project, "", EVERY_BLOCK)
    assert {"Result", "advisory", "Holds", "scale", "min", "three", "more", "lowest"} <= english_in(said_by(project))
    assert not {"lang", "labels"} & json.loads(project.read("cards/c.evidence.json"))["predicate"].keys()


@pytest.mark.parametrize(
    ("settings", "card", "result", "link"),
    [
        ('posts = ["post.md"]', 'lang = "ko"', "결과", "evidence"),
        ('lang = "ko"\nposts = ["post.md"]', 'lang = "en"', "Result", "근거"),
        ('posts = ["post.md", { path = "p*.md", lang = "ko" }]', "", "Result", "근거"),
        ('posts = ["post.md"]\n[labels]\nresult = "Overall"\nevidence = "proof"', "", "Overall", "proof"),
        ('posts = ["post.md"]\n[labels.ko]\nresult = "종합"\nevidence = "증빙"', 'lang = "ko"', "종합", "evidence"),
        ('posts = ["post.md"]\n[labels]\nresult = "Overall"', 'labels = { result = "Sum" }', "Sum", "evidence"),
    ],
)
def test_a_card_or_a_post_has_its_own_language_and_labels(project, settings, card, result, link):
    built(project, settings, f"{card}\n{GATE}")
    assert result in project.texts()
    assert f">{link} <code>" in project.read("post.md")
    assert not project.ok("verify", "cards/c.svg", "--receipts", ".", "--format", "json").findings


def test_a_post_follows_a_change_of_language_or_label(project):
    project.write("cards/runs.toml", f'title = "Run"\neach = "receipts/*.json"\n{GATE}[receipts]\nr = "{{each}}"')
    built(project, 'posts = ["post.md"]', post=FIGURE + '\n<div data-ev-index="runs"></div>\n')
    first = project.read("post.md")
    for more, expected in (
        ('lang = "ko"', "<th>판정</th>"),
        ('labels = { evidence = "proof", index_card = "Name" }', "proof"),
    ):
        project.write("evicard.toml", f'posts = ["post.md"]\n{more}').ok("build")
        assert expected in project.read("post.md")
    project.write("evicard.toml", 'posts = ["post.md"]').ok("build")
    assert project.read("post.md") == first


@pytest.mark.parametrize(
    ("label", "rule"),
    [
        ('result = "Result 100%"', "typed-number"),
        ('result = "PASS"', "typed-number"),
        ('result = "통과"', "typed-number"),
        ('result = "All tests passed"', "typed-number"),
        ('advisory = "✅"', "typed-number"),
        ('tests_passed = "43 tests"', "typed-number"),
        ('page_lead = "twice as fast"', "typed-number"),
        ('reslut = "Sum"', "settings"),
        ('receipts = "some receipts"', "settings"),
        ('result = "{count}"', "settings"),
        ('result = " "', "settings"),
        ('kr = { result = "종합" }', "settings"),
    ],
)
def test_a_label_that_claims_something_or_is_malformed_is_refused(project, label, rule):
    built(project, "").write("evicard.toml", f"[labels]\n{label}")
    (finding,) = project.run("build", "--format", "json").findings
    assert (finding["rule"], finding["path"], finding["line"]) == (rule, "evicard.toml", 2)


def test_a_private_label_is_not_published(project):
    built(project, "").write("evicard.toml", '[privacy]\ndeny = ["Acme"]\n[labels]\npage_title = "Acme"')
    result = project.run("export", "out", "--format", "json")
    assert result.code
    assert not (project.path / "out/index.html").exists()
    assert result.findings[0]["path"] == "evicard.toml"


def test_a_label_stays_text_everywhere(project):
    word = "<b>*a*&|{{</b>"
    labels = "".join(f'{key} = "{word}"\n' for key in ("result", "evidence", "page_title", "page_close"))
    built(project, f'posts = ["post.md"]\n[labels]\n{labels}').ok("export", "out")
    assert word in project.texts()
    for name in ("post.md", "out/index.html"):
        page = html.fromstring(project.read(name))
        assert word in page.text_content()
        assert not page.xpath("//b")
    project.ok("check")
    project.ok("verify", "cards/c.svg")


@pytest.mark.parametrize(
    ("caption", "is_allowed"),
    [
        *[(text, True) for text in ("그림 1. 점수", "Figure 12. Scores", "[그림 2-1] 점수", "Figure 1: {{ r.n }}")],
        *[(text, False) for text in ("Figure 1. All 43 runs", "Figure 97.5 is the score", "Score 1. Good", "그림 3개")],
    ],
)
def test_a_caption_may_start_with_its_number(project, caption, is_allowed):
    project.write("evicard.toml", 'posts = ["post.md"]').write("post.md", FIGURE)
    project.card(f'caption = "{caption}"\n{GATE}', RECEIPT)
    assert ("typed-number" not in project.run("build", "--format", "json").rules) == is_allowed
    assert (project.run("check").code == 0) == is_allowed


def test_a_reason_is_korean(project):
    project.write("evicard.toml", 'lang = "ko"').write("run.py", "print('1..2\\nnot ok 1')\nraise SystemExit(1)")
    project.run("capture", "r", "--", sys.executable, "run.py")
    values = 'a = "{{ tests(r).reason }}"\nb = "{{ outcome(r).reason }}"'
    project.write("cards/c.toml", f'[receipts]\nr = "receipts/r.json"\n[values]\n{values}').ok("build")
    assert set(project.values().values()) == {"테스트 1개 실패, 계획은 2개인데 1개가 보고됨"}


def test_a_phrase_is_in_the_language_of_its_post(project):
    phrase = '[[phrase]]\npost = "post.md"\ntext = "모두 {{ words(r.n) }} 번 돌렸다"\n'
    built(project, 'posts = [{ path = "post.md", lang = "ko" }]', phrase, "모두 세 번 돌렸다.\n").ok("check")
    project.card(phrase, {"n": 20}).ok("build")
    assert project.read("post.md") == "모두 스무 번 돌렸다.\n"


def test_a_correction_is_korean(project):
    bars = 'title = "제목"\n[[block]]\ntype = "bars"\nitems = [{ label = "점수", value = "{{ r.n }}", at_least = 2 }]\n'
    built(project, 'lang = "ko"\nposts = ["post.md"]', bars).ok("freeze", "post.md")
    project.card(bars, {"n": 1}).ok("build", "--accept")
    project.ok("freeze", "post.md", "--correct", "다시 측정함")
    post = html.fromstring(project.read("post.md"))
    said = " ".join([*post.itertext(), *post.xpath("//@alt")])
    assert "정정 전 근거" in said
    assert "c: 점수, 판정" in said
    assert not english_in(said)
    project.ok("check")


def test_the_case_study_holds_no_stray_english(case_study):
    # What remains are names, and the words of its receipts.
    receipts = " ".join(content.decode() for content in case_study.snapshot("receipts").values())
    own_words = english_in(" ".join(re.findall(r': "(.*?)"', receipts))) | {"QA", "MCP", "Hermes", "SHA"}
    for card in ("lineage", "pilot", "scope"):
        assert english_in(said_by(case_study, card)) <= own_words
    case_study.ok("export", "out")
    page = html.fromstring(case_study.read("out/index.html"))
    assert set(page.xpath("//@lang")) == {"ko"}
    # Left out: code, the names of files and values, and the author's own prose.
    for part in page.xpath("//script | //style | //code | //h3 | //p[@class='about'] | //*[@class='prose']//p"):
        part.drop_tree()
    said = [*page.itertext(), *page.xpath("//@alt | //@title | //*[not(@data-value)]/@aria-label")]
    assert english_in(" ".join(said)) <= own_words | {"SVG", "PNG", "CLI", "evicard", "Python", "Enter", "Esc"}
