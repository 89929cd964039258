"""A Korean particle after a bound value follows the value's sound."""

import pytest
from phrased import prepare, published, repin

from evicard.posts.particles import leading, sound_of


@pytest.mark.parametrize(
    ("particle", "values"),
    [
        ("로", ["0.98", "7", "12", "98%", "43/41", "PASS", "FAIL", "OK", "350 ms", "1.2 s", "3 GiB", "3x", "2,600+"]),
        ("로", ["둘", "통과", "1000000000000", "hermes", "URL", "$5", "1,200 req/s", "9 d", "SKIPPED", "e3b0c44f"]),
        ("으로", ["0.73", "0.80", "10", "1,200", "0", "GAP", "TIMEOUT", "5 min", "2 h", "120M", "1.2억", "셋", "3 kg"]),
        ("으로", ["PASS_EXPERIMENTAL_INTEGRATION", "65.0 [60.7, 69.3]", "1h 5m", "₩500", "SKIP", "not_run"]),
        ("은", ["0.98", "FAIL", "1", "일곱"]),
        ("는", ["PASS", "5", "ERROR", "하나"]),
    ],
)
def test_the_form_follows_the_sound(particle, values):
    assert {value: leading(particle).after(sound_of(value)) for value in values} == dict.fromkeys(values, particle)


@pytest.mark.parametrize("word", ["이상", "가지", "이하다", "로그", "과목", "은행", "개를", "이내로", "다섯", "여 개"])
def test_a_word_that_only_starts_like_a_particle_is_none(word):
    assert leading(word) is None


def test_a_sound_that_cannot_be_told_is_not_guessed():
    assert sound_of("✅") is None


OLD = "QA는 **0.98**로, 기준은 {}였다. 곧 0.98이상이다."
NEW = "QA는 **0.73**으로, 기준은 {}이었다. 곧 0.73이상이다."


def test_phrases_and_markers_alike(project):
    marker = '<span data-ev="c.limit">{}</span>'
    phrases, top = ["QA는 {{ r.s }}로,", "곧 {{ r.s }}"], 'values.limit = "{{ r.limit }}"'
    published(project, OLD.format(marker.format(0.5)), phrases, {"s": 0.98, "limit": 0.5}, top=top)
    repin(project, {"s": 0.73, "limit": 0.6})
    project.ok("build")
    assert project.read("p.md") == NEW.format(marker.format(0.6))
    project.ok("check")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("p.md", '"{}"'),
        ("p.md", "“**{}**”"),
        ("p.md", "**{}**"),
        ("p.md", '[{}](log.txt "The log")'),
        ("p.md", "{}[^run]"),
        ("p.md", "{}(중앙값)"),
        ("p.tex", "${}$"),
        ("p.tex", r"\({}\)"),
        ("p.tex", r"{}\cite{{kim}}"),
    ],
)
def test_what_is_not_spoken_may_stand_before_the_particle(project, path, value):
    phrase = f"점수는 {value.format('{{ r.s }}')}로 끝났다"
    repin(published(project, f"점수는 {value.format(0.98)}로 끝났다.", [phrase], {"s": 0.98}, path), {"s": 0.73})
    project.ok("build")
    assert project.read(path) == f"점수는 {value.format(0.73)}으로 끝났다."
    project.ok("check")


def test_the_particle_after_an_aside_belongs_to_the_word_before_it(project):
    phrases = ["점수({{ r.s }})는 {{ r.s }}(±{{ r.e }})로"]
    repin(published(project, "점수(0.98)는 0.98(±0.03)로", phrases, {"s": 0.98, "e": 0.03}), {"s": 0.73, "e": 0.02})
    project.ok("build")
    assert project.read("p.md") == "점수(0.73)는 0.73(±0.02)으로"


def test_the_particle_of_a_value_that_stays_is_the_authors(project):
    prepare(project, "후보 1는", ["후보 {{ r.n }}"], {"n": 1}).ok("build")
    assert project.read("p.md") == "후보 1는"
