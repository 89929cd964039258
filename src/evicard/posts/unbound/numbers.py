"""Tells the numbers that state a result from those that name something.

A number is a result unless its sentence shows otherwise. One with a unit or a counter is never a name. A name is a
word and a number that fits the word: `Python 3.11` and `line 87`, but not `Python 80` or `line 87.5`. Even those are
results in a tally, as in "Latency: Node 12, Java 21". Where a form could be either, it is reported: a false alarm
costs one literal, and a miss can cost a wrong figure.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from http import HTTPStatus
from itertools import pairwise

from evicard.base.patterns import lazy_pattern
from evicard.evidence.wording import outcome_of, word_class
from evicard.posts.unbound import names
from evicard.posts.unbound.context import HIDDEN, Context, is_past, names_a_measure
from evicard.posts.unbound.notation import JOINER, UNIT
from evicard.posts.unbound.settings import is_setting

_MEASURED = lazy_pattern(rf"\+?(?:\s?[-–~]\s?[\d.,]+)?(?:{UNIT})")
_WORD_BEFORE = lazy_pattern(
    rf"(?:(?<![A-Za-z0-9])(?P<latin>\.?[A-Za-z][A-Za-z0-9+#.-]{{0,30}}|{HIDDEN}{{1,40}})|(?P<hangul>[가-힣]{{1,12}}))"
    r"(?P<gap>(?::| \||,)?\s?(?:[<>=~^≥]=?\s?)?)\Z"
)
_WORDS_AFTER = lazy_pattern(r"\+?\s([a-z-]+)(?:\s([a-z]+))?")
_JOINED = lazy_pattern(rf"(?:[a-z]|\+)?{JOINER}|\sof\s")
_NEXT_PAIR = lazy_pattern(rf"(?:{UNIT})?(?:{JOINER}|;\s|,?\s(?:vs\.?|versus|against|대)\s)")
_OPENS_TALLY = lazy_pattern(r"(?:[:(—]|\b(?:was|were|are|is)|[은는])\s?\Z")
_ENDS_PHRASE = lazy_pattern(r"\s?(?:[.,;)|]|\Z)")
_AFTER_A_LABEL = lazy_pattern(r"\s?[:—–]|\s-\s|\.\s|\s?\Z")
_CASE_PARTICLE = lazy_pattern(r"(?:[은는이가의을를와과도]|에서?[는도의]?|부터|까지)(?![가-힣])|\s?[:—–]")
_INFLECTED = lazy_pattern(
    r"[은는이가을를의에로와과도만서고며면해다균총약당중후전]\Z|최[대소고저]|무려|겨우|대략|모두|각각|최종|현재|기존"
)

_CLOCK = lazy_pattern(r"\d\d?(?::[0-5]\d){1,2}(?:[.,]\d+)?")
_TIME_OF_DAY = lazy_pattern(rf"(?:\b(?:at|until|since|before|by|around)|오[전후]|새벽|매일|{HIDDEN}),?\s\Z")
_DURATION = lazy_pattern(
    r"(?i)\b(?:took|takes?|lasted|lasts|(?:run ?)?time|duration|elapsed|ran for|(?:finish|complet|ran|run|done)\w* in"
    r"|total|down to|dropped|fell|cut)\b|걸[렸린립려]|소요|만에|[행요드] ?시간|기록|단축|줄었"
)
_STATUS_PHRASES = {status.value: status.phrase for status in HTTPStatus}
_STATUS_BEFORE = lazy_pattern(
    r"(?i)(?:\b(?:HTTP|status(?: code)?|returns?|responds? with|answers?(?: with)?)"
    r"|(?:상태|응답) ?코드[은는이가]?):?\s(?:an? )?\Z"
)
_STATUS_AFTER = lazy_pattern(
    r"\s?(?:오류|에러|응답|상태|페이지|[을를] (?:반환|응답|돌려|리턴))|\s(?:error|response|status|page)\b"
)
_EXIT_CODE = lazy_pattern(
    r"(?i)(?:\bexit(?:s|ing)?(?: with)?(?: an?)?(?: exit)?(?: code| status)?(?: is| of)?|종료 ?코드[은는]?)\s\Z"
)
_DESCRIBES_BEHAVIOUR = lazy_pattern(r"\b(?:exits|exiting|will|means|if|when|returns|indicates)\b|[한된니]다|뜻|의미")
_PROGRAM_WITH_VERSION = lazy_pattern(r"\b([A-Za-z][\w.+-]{2,30}) v?\d+\.\d+\.\d", re.ASCII)
_NUMBERED_HEADING = lazy_pattern(r"\W*([^\W\d]+) (\d\d?)\b")


class _Role(Enum):
    RESULT = auto()
    NUMBERING = auto()
    """`Figure 2`, which is a name wherever it stands."""
    NAME = auto()
    """`Node 18` and `line 87`, which are results in a tally."""


class _Number(Context):
    """A number, with the word before it."""

    def __init__(self, text: str, start: int, end: int) -> None:
        super().__init__(text, start, end)
        found = _WORD_BEFORE.search(self.before[-50:])
        self.word = (found["latin"] or found["hangul"]) if found else ""
        self.gap = found["gap"] if found else ""
        self.lead = self.before[: len(self.before) - len(self.word + self.gap)]
        """The sentence up to that word."""
        self.is_measured = bool(_MEASURED.match(self.after)) or self.before.endswith(tuple("$€£₩¥±"))
        self.is_whole = self.text.isdecimal() and len(self.text) < names.LONGEST_ID
        self.role = _Role.RESULT

    @property
    def counts(self) -> bool:
        """Whether the words after it say what it counts, as in `12 new tools` and `43 passed`."""
        following = _WORDS_AFTER.match(self.after)
        if not following:
            return bool(re.match(r"/\d|\s(?:통과|성공|실패|PASS|FAIL)", self.after))
        first, second = word_class(following[1]), word_class(following[2] or "")
        return first != "function" and (first == "outcome" or "plural" in (first, second) or self.counts_trials)

    @property
    def counts_trials(self) -> bool:
        following = _WORDS_AFTER.match(self.after)
        return bool(following and following[1].endswith("s") and word_class(following[1]) in ("trial", "fault"))


class NumberReader:
    """Reads the numbers of one post, which teaches it the post's own names."""

    def __init__(self, texts: Iterable[str], headings: Iterable[str]) -> None:
        # A word that stands before `1.2.3` anywhere in the post names a program, so `1.2` after it is a version too.
        programs = {name.lower() for text in texts for name in _PROGRAM_WITH_VERSION.findall(text)}
        self._programs = set(filter(_may_be_name, programs))
        # A word that numbers two headings in a row, as `Batch 1` and `Batch 2` do, is a label.
        numbered = {(found[1].lower(), int(found[2])) for found in map(_NUMBERED_HEADING.match, headings) if found}
        self._series = {word for word, number in numbered if (word, number + 1) in numbered and _may_be_name(word)}

    def results(self, text: str, spans: Iterable[tuple[int, int]], *, is_title: bool) -> Iterator[tuple[int, int]]:
        """Yields those of the numbers at `spans` that state a result."""
        numbers = [_Number(text, *span) for span in spans]
        previous = None
        for number in numbers:
            if previous and previous.role != _Role.RESULT and _continues(previous, number, text):
                number.role = previous.role
            elif not number.is_measured:
                number.role = self._role(number, is_title)
            previous = number
        for pairs in _lists_of_pairs(numbers, text):
            _settle_list(pairs)
        for number in numbers:
            if number.role == _Role.RESULT and not _is_known_form(number) and not is_setting(number):
                yield number.start, number.end

    def _role(self, number: _Number, is_title: bool) -> _Role:
        word = number.word.lower()
        if names.is_introduced(number.before) and not _is_introduced_count(number):
            return _Role.NUMBERING
        if re.fullmatch(r"[12]?\d\.\d\d?", number.text) and names.is_release(number.before) and not number.counts:
            return _Role.NUMBERING
        if number.before.endswith(" (") and re.match(r"[MB]\)", number.after):
            return _Role.NAME if names.ends_with_a_model(number.before[:-2]) else _Role.RESULT
        if not word or number.gap.startswith(",") or re.match(r"/\d+(?![\d.])", number.after):
            return _Role.RESULT
        is_adjacent = not number.gap.strip()
        if is_adjacent and (word in self._series or names.is_part_of_a_text(word)) and _fits_label(number, dotted=True):
            return _Role.NUMBERING
        if is_adjacent and names.is_label(word) and _fits_label(number, dotted=False):
            return _Role.NAME
        if is_adjacent and names.is_address(word) and number.is_whole and not number.counts_trials:
            return _Role.NAME
        if names.is_software(number.word, number.text) or (word in self._programs and "." in number.text):
            is_version = names.fits_version(number.word, number.text) and not (number.is_whole and number.counts_trials)
            is_field = number.gap.startswith((":", " |"))
            is_version = is_version and not (is_field and number.is_whole and names_a_measure(number.lead))
            return _Role.NAME if is_version or _is_model_size(number) else _Role.RESULT
        if number.gap.startswith((":", " |")) or not _may_be_name(number.word):
            return _Role.RESULT
        return (
            _Role.NAME if _is_unknown_version(number, is_title) or _is_unknown_label(number, is_title) else _Role.RESULT
        )


def _is_introduced_count(number: _Number) -> bool:
    """After a word such as `release`, a number may still count: "this release: 14 fixes"."""
    return "," in number.text or number.counts_trials or (number.is_whole and ":" in number.gap and number.counts)


def _may_be_name(word: str) -> bool:
    """Whether a word can be a name at all. Verbs, plurals, measures and the small words of grammar cannot."""
    if names_a_measure(word) or outcome_of(word) or is_past(word.lower()) or names.is_quantifier(word):
        return False
    if not word.isascii():
        return not _INFLECTED.search(word) and word not in ("오류", "에러", "경고", "버그", "테스트", "검사")
    return word_class(word) is None or (word_class(word) == "plural" and not word.islower())


def _fits_label(number: _Number, dotted: bool) -> bool:
    if not re.fullmatch(r"\d\d?(?:\.\d\d?)?" if dotted else r"\d\d?", number.text):
        return False
    if not dotted and is_past(number.lead[-20:].lower()) and re.search(r"\b(?:at|after|by) \Z", number.lead):
        return not number.word.islower()  # "It converged at epoch 45" says when.
    # `run`, `list` and `test` are verbs too, and then the number counts their object.
    is_verb = names.is_also_a_verb(number.word) and (number.word.islower() or not number.lead.strip())
    following = _WORDS_AFTER.match(number.after)
    if is_verb and following and word_class(following[1]) != "outcome" and number.counts:
        return not number.word.islower() and _is_verb_with_object(following[1], following[2])
    return not (number.word.endswith("s") and not re.match(rf"{JOINER}\d", number.after))


def _is_verb_with_object(word: str, following: str | None) -> bool:
    """Tells "Rule 3 forbids access" from "Run 3 tests in parallel"."""
    if not following or not word.endswith("s") or following.endswith(("ly", "ed")):
        return False
    return following in ("the", "a", "an", "that") or word_class(following) not in ("function", "outcome")


def _is_model_size(number: _Number) -> bool:
    return bool(re.match(r"(?:x\d+)?[Bb](?![A-Za-z])", number.after))


def _is_unknown_version(number: _Number, is_title: bool) -> bool:
    """Whether a word that is not known as a program is used as one: "needs lxml 6.0", "Hermes 2.1 adds"."""
    if not number.word.isascii() and HIDDEN not in number.word:
        return False
    if _is_model_size(number):
        return not number.word.islower()
    if not re.fullmatch(r"[12]?\d\.\d\d?", number.text):
        return False
    if names.introduces_software(number.lead) or names.follows_version(number.after):
        return True
    if is_title and not number.lead.strip() and not number.word.isupper() and _AFTER_A_LABEL.match(number.after):
        return True
    is_proper = number.word[0].isupper() and not number.word.isupper()
    is_subject = bool(re.match(r"\s[a-z]+s\b|\s(?:is|was|has|will)\b|[은는의]\s|에서", number.after))
    return is_proper and not number.text.startswith("0") and (is_subject or _is_mid_sentence(number))


def _is_unknown_label(number: _Number, is_title: bool) -> bool:
    """A proper noun takes a number as part of its name. So does a Korean noun, since a count would have a counter."""
    if not number.is_whole or not 0 < int(number.text) < names.HIGHEST_LABEL or HIDDEN in number.word:
        return False
    # A count takes no verb in the singular, and heads no paragraph.
    if not number.lead.strip() and re.match(r"\s?[:—–]\s|\s(?:is|was|has|shows|says)\s", number.after):
        return True
    if not number.word.isascii():
        return bool(_CASE_PARTICLE.match(number.after)) or (is_title and not number.after.strip())
    if not number.word[0].isupper() or number.word.isupper() or word_class(number.word) or number.counts:
        return False
    if is_title:  # Its capitals say nothing.
        return not number.lead.strip() and bool(_AFTER_A_LABEL.match(number.after))
    return _is_mid_sentence(number) or bool(_CASE_PARTICLE.match(number.after))


def _is_mid_sentence(number: _Number) -> bool:
    return bool(re.search(r"[a-z가-힣] (?:[A-Z]\w* )?\Z", number.lead)) and not names_a_measure(number.lead[-20:])


def _continues(previous: _Number, number: _Number, text: str) -> bool:
    """Whether a number goes on with the name before it: `3.11 and 3.12`, `lines 10-20`, `Llama 3 70B`."""
    between = text[previous.end : number.start]
    if _is_model_size(number) and re.fullmatch(r"[ -](?:[A-Z]\w+ )?", between):
        return True
    is_move = between == "에서 " and names.is_software(previous.word, previous.text)
    if not (is_move or _JOINED.fullmatch(between)) or number.is_measured or number.counts_trials:
        return False
    if is_move:
        return names.fits_version(previous.word, number.text) and not names_a_measure(number.sentence)
    if "." in number.text:
        return "." in previous.text and names.fits_version("", number.text)
    if between.strip() == "," and re.match(r"\s(?!and|or)\w", number.after):
        return False  # A new clause starts: "In step 2, 40 were left".
    return number.is_whole and previous.is_whole and len(number.text) <= len(previous.text) + 1


def _lists_of_pairs(numbers: list[_Number], text: str) -> Iterator[list[_Number]]:
    """Groups the numbers that each follow a word in one list, as in `Node 45, Python 80 and Go 3`."""
    pairs = numbers[:1]
    for previous, number in pairwise(numbers):
        word_start = number.start - len(number.word + number.gap)
        if not (previous.word and number.word and _NEXT_PAIR.fullmatch(text, previous.end, word_start)):
            yield pairs
            pairs = []
        pairs.append(number)
    if pairs:
        yield pairs


def _settle_list(pairs: list[_Number]) -> None:
    """The members of a list are of one kind: all results, or all versions."""
    named = [number for number in pairs if number.role == _Role.NAME]
    if not named:
        return
    if _is_tally(pairs):
        for number in named:
            number.role = _Role.RESULT
    elif any("." in number.text or names.is_software(number.word, number.text) for number in named):
        for number in pairs:
            is_versionlike = "." in number.text and names.fits_version("", number.text) and not number.is_measured
            if is_versionlike and _may_be_name(number.word):
                number.role = _Role.NAME


def _is_tally(pairs: list[_Number]) -> bool:
    first = pairs[0]
    if names.introduces_software(first.lead) or names.is_environment(first.lead):
        return False
    if any(one.role == _Role.RESULT and names.is_software(one.word, one.text) for one in pairs):
        return True
    if not _OPENS_TALLY.search(first.lead):
        return False
    is_list = len({number.word for number in pairs}) > 1
    if names_a_measure(first.lead):
        is_field = first.lead.rstrip().endswith(":") and first.is_whole and bool(_ENDS_PHRASE.match(first.after))
        return is_list or (is_field and not names.is_label(first.word.lower()))
    # A plural says what the members are ("Runtimes: Node 20, Java 21"), and a singular what was measured of them.
    heading = re.search(r"([A-Za-z]+): ?\Z", first.lead)
    if is_list and heading and not heading[1].endswith("s") and all(number.is_whole for number in pairs):
        return any(names.is_software(number.word, number.text) for number in pairs)
    return is_list and any(one.role == _Role.RESULT and one.is_whole and _may_be_name(one.word) for one in pairs)


def _is_known_form(number: _Number) -> bool:
    """Whether it is a time of day, a year, a status or an exit code. Each looks like some result."""
    if _CLOCK.fullmatch(number.text):
        return bool(_TIME_OF_DAY.search(number.before)) or not (_DURATION.search(number.sentence) or number.is_measured)
    if not number.is_whole or number.is_measured:
        return False
    value = int(number.text)
    if value in names.YEARS:
        is_stated = names_a_measure(number.clause_before) or is_past(number.word) or number.gap.startswith((":", " |"))
        is_modifier = number.word.lower() in ("the", "a", "our", "its") and not re.match(r"\s\w+s\b", number.after)
        return is_modifier or not (number.counts or is_stated)
    if _EXIT_CODE.search(number.before):
        return not is_past(number.sentence) and bool(_DESCRIBES_BEHAVIOUR.search(number.sentence))
    return _is_status(number, value)


def _is_status(number: _Number, value: int) -> bool:
    if value not in _STATUS_PHRASES:
        return False
    if number.after.lstrip(" (").startswith(_STATUS_PHRASES[value]):
        return True
    if _STATUS_BEFORE.search(number.before):
        return not number.counts or number.word == "HTTP"
    # "A 500 error" is one error, and "500 error responses" may be five hundred.
    return bool(_STATUS_AFTER.match(number.after)) and (not number.counts or number.word.lower() in ("a", "the"))
