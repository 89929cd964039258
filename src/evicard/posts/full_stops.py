"""Which punctuation ends a sentence. Quoting, rereading and the search for unbound figures all go by this."""

from evicard.base.patterns import lazy_pattern

FULL_STOP = r"""
      (?<! \b vs | \b cf | \b ca | \b al ) (?<! e\.g | i\.e | \b [Ff]ig ) (?<! approx )
      (?! (?: (?<= \b No | \b pp ) | (?<= \b p ) ) \. \s+ \d )   # "No. 5", but not "The answer is No. Then"
      [.!?] [*_"')]* (?= \s )
    | 。
"""
"""For a verbose pattern. Encoded as UTF-8, it serves for bytes too."""

SENTENCE_END = lazy_pattern(rf"(?x) (?: {FULL_STOP} ) \s?")
"""A full stop, with the space after it."""
