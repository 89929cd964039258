import pytest

from evicard.posts.document import Document
from evicard.posts.full_stops import SENTENCE_END

CASES = {
    "It took 3 s. Then 4 s.": 2,
    "It took 3 s vs. 4 s, e.g. on Fig. 2 or p. 7.": 1,
    "Run No. 5 passed.": 1,
    "The answer is No. Five runs failed.": 2,
    "**It passed.** The next did not.": 2,
    "一回目は0.9。二回目は0.8": 2,
}


@pytest.mark.parametrize(("text", "count"), CASES.items())
def test_a_quotation_and_the_source_have_the_same_sentences(text, count):
    document = Document(text.encode())
    assert len(SENTENCE_END.split(text)) == count
    assert len({document.sentence(offset) for offset in range(len(document.content))}) == count
