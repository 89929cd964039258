"""Whole numbers in English and Korean words. A Korean numeral depends on the word after it: 셋, 세 번, 삼 분."""

import re

from msgspec.structs import replace

from evicard.values.model import Formatted, Value
from evicard.values.units import unit_named

LARGEST = 10**15 - 1
"""A number beyond this is easier to read in digits."""

_BELOW_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))

_NATIVE_TENS = ("", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
_NATIVE_ONES = ("", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉")
_ONES_BEFORE_NOUN = ("", "한", "두", "세", "네", *_NATIVE_ONES[5:])
_SINO_DIGITS = "영일이삼사오육칠팔구"
_SINO_GROUPS = ((10**12, "조"), (10**8, "억"), (10**4, "만"), (1, ""))

_ENDING = (
    r"(?:간|째|짜리|씩|당|쯤|가량|동안|마다|치)?"
    r"(?:[이가은는을를의도만와과로에나뿐다인]|(?:으로|로[는도서써]|에[서는도]|까지|부터|보다|밖에|만[에큼이]|[이였입])\w*)?(?!\w)"
)
"""What may be joined to a counter. It tells the counter in `분이` from the first syllable of `분야`."""
_SINO_COUNTER = (
    "(?:초|분|일|주일?|개월|개년|개국|월|년|분기|세기|세|회차?|차원?|층|호|위|등|점|도|인분|원|달러|유로|엔|페이지|쪽"
    "|퍼센트(?:포인트)?|프로|포인트|픽셀|프레임|토큰|코어|(?:나노|마이크로|밀리|센티|킬로|메가|기가|테라)?"
    "(?:초|미터|그램|리터|바이트|비트|헤르츠|와트))"
)
_NATIVE_COUNTER = (
    "(?:개|건|번|명|가지|배|곳|군데|대|줄|장|권|편|종류?|차례|시간?|달|해|살|마리|사람|쌍|칸|자리|글자|단계|문제)"
)
_NO_NOUN = (
    r"(?:(?:중|가운데|다|모두|전부|다음|이상|이하|이내|미만|초과|정도|남짓|뿐|밖에|및|또는|혹은|더)" + _ENDING + r"|"
    r"있|없|남[았는은아]|늘[었어]|줄[었어]|넘[었는게]|\w*(?:했|됐|하였|되었))"
)
"""Words before which a numeral stands alone, as in `셋 중 둘` and `셋 남았다`."""


def in_english(number: int) -> str:
    if number < 0:
        return f"minus {in_english(-number)}"
    if number < 20:
        return _BELOW_TWENTY[number]
    if number < 100:
        tens, ones = divmod(number, 10)
        return f"{_TENS[tens]}-{_BELOW_TWENTY[ones]}" if ones else _TENS[tens]
    size, name = next(scale for scale in _SCALES if number >= scale[0])
    count, rest = divmod(number, size)
    head = f"{in_english(count)} {name}"
    return f"{head} {in_english(rest)}" if rest else head


def in_korean(number: int, following: str = "") -> str:
    """`following` is the text after the numeral. Native numerals run from 1 to 99; all others are Sino-Korean."""
    if not 0 < number < 100:
        return _sino_korean(number)
    word = following.lstrip(" \t\n*_`")
    is_joined = not any(map(str.isspace, following.removesuffix(word)))
    if number == 1 and word.startswith(("번째", "째")):
        return "첫"
    tens, ones = divmod(number, 10)
    alone = _NATIVE_TENS[tens] + _NATIVE_ONES[ones]
    if re.match(_NO_NOUN, word):
        return alone
    is_particle = is_joined and re.match("도(?!\\w)", word)
    if not is_particle and (re.match(_SINO_COUNTER + _ENDING, word) or _starts_with_unit(word)):
        return _sino_korean(number)
    is_noun = re.match(_NATIVE_COUNTER, word) if is_joined else word[:1].isalpha()
    if not is_noun:
        return alone
    return "스무" if number == 20 else _NATIVE_TENS[tens] + _ONES_BEFORE_NOUN[ones]


def _starts_with_unit(text: str) -> bool:
    symbol = re.match("[A-Za-zµμ]+|%", text)
    return bool(symbol and unit_named(symbol[0]).is_known)


def _sino_korean(number: int) -> str:
    if number < 0:
        return f"마이너스 {_sino_korean(-number)}"
    groups: list[str] = []
    for size, name in _SINO_GROUPS:
        count, number = divmod(number, size)
        if count == 1 and name == "만" and not groups:
            groups.append(name)  # 10,000 is 만, but 100,000,000 is 일억.
        elif count:
            groups.append(_below_ten_thousand(count) + name)
    return " ".join(groups) or _SINO_DIGITS[0]


def _below_ten_thousand(number: int) -> str:
    text = ""
    for digit, place in zip(map(int, f"{number:04}"), ("천", "백", "십", ""), strict=True):
        if digit:
            text += place if digit == 1 and place else _SINO_DIGITS[digit] + place
    return text


_STANDING_ALONE = {_NATIVE_TENS[number // 10] + _NATIVE_ONES[number % 10]: number for number in range(1, 100)}


def followed_by(value: Value, following: str) -> Value:
    """`value` as it is written before the text `following`. That changes only a Korean result of `words`."""
    data = value.data
    if type(data) is not Formatted or data.text not in _STANDING_ALONE:
        return value
    return Value(replace(data, text=in_korean(_STANDING_ALONE[data.text], following)), value.sources)
