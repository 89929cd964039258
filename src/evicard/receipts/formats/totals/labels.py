"""The words by which a table calls a row a total or an average."""

import re
import string
from enum import Enum

from evicard.receipts.formats.column import Column


class Label(Enum):
    """What a cell's text says of its row.

    The last run of letters of an ASCII label must be a label by itself. `_may_hold_label` relies on that.
    """

    TOTAL = (
        r"(?:grand |sub-? ?)?total(?:s|e|es|t)?|totaal|aggregated?|overall|(?:gesamt|zwischen)?summe|(?:ins)?gesamt"
        r"|[합총소누] ?계|(?:전체|총) ?합계|총 ?합계?|[合総总小總][計计]|итого|всего"
    )
    """A word that hardly ever names a record."""
    ALL = r"all|sum|summary|combined|Σ|∑|전 ?체|종 ?합|요약|[계합計]|全体|全部"
    """A word that may name a record too, as `all` does in a column of feature sets."""
    AVERAGE = (
        r"(?:(?:macro|micro|weighted|geometric)[ _-])?(?:average|avg|(?:geo)?mean|median)"
        r"|mittelwert|durchschnitt|moyenne|(?:전체 ?)?평 ?균|平均"
    )


WORDS = {label: re.compile(label.value, re.IGNORECASE) for label in Label}
LABEL_WORD = re.compile(rf"(?<![^\W_])(?:{'|'.join(label.value for label in Label)})(?![^\W_])", re.IGNORECASE)
DECORATION = " *_=-:.()[]<>#"
_LONGEST_LABEL = 40
_TO_LETTERS = {code: " " for code in range(128) if chr(code) not in string.ascii_letters}


def kind_of(text: str) -> Label:
    """The kind of a text that holds one of the words. With more words, as in `Total time`, it may name a record."""
    bare = text.strip(DECORATION)
    return next((label for label, words in WORDS.items() if words.fullmatch(bare)), Label.ALL)


def has_word_by_itself(text: str) -> bool:
    """Whether spaces set one of the words apart, as in `All files` and not in `src/summary.py`."""
    return any(LABEL_WORD.fullmatch(word.strip(DECORATION)) for word in (text, *text.split()))


def labels_in(column: Column) -> set[str]:
    """The cells that hold one of the words, and are short enough to be a label."""
    if not _may_hold_label(column):
        return set()
    return {text for text in set(column.written()) if len(text) <= _LONGEST_LABEL and LABEL_WORD.search(text)}


def _may_hold_label(column: Column) -> bool:
    """Hashes and sentences are many, but their runs of letters are few. In ASCII, a label's last run is a label too."""
    seen: set[str] = set()
    for shapes in column.joined_shapes:
        if shapes.isascii():
            runs = set(shapes.translate(_TO_LETTERS).split()) - seen
            if not LABEL_WORD.search(" ".join(runs)):
                seen |= runs
                continue
        if LABEL_WORD.search(shapes):
            return True
    return False
