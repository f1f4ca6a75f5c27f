"""Patterns of tags, such as ``(ADJ|NOUN)+ NOUN``."""

import re
from functools import cache

import numpy as np

from ..store.contents import Contents, Layer
from ..store.numbering import IntegerNumbers
from ..store.ragged import Ints, Mask, packed
from ..store.vocabulary import VocabularyBuilder

_PART = re.compile(r"\s*(?:(?P<operator>[()|+*?]|\{\d*,?\d*\})|(?P<tag>[^\s()|+*?{}]+))\s*")
_UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_FIRST_LETTER = 0x100  # each tag is matched as one letter, from here on


class TagPattern:
    """A regular expression whose letters are tags. ``.`` stands for any tag."""

    def __init__(self, pattern: str, contents: Contents) -> None:
        self._tags = _tags_of(contents)
        numbers = self._tags.vocabulary.numbers

        def translated(part: re.Match[str]) -> str:
            tag = part["tag"]
            if tag is None or (tag == "." and tag not in numbers):
                return tag or part["operator"]
            is_universal = not numbers.keys().isdisjoint(["NOUN", "VERB"])
            if tag not in numbers and not (is_universal and tag in _UNIVERSAL_TAGS.split()):
                known = ", ".join(sorted(map(str, numbers))) or "none"
                raise ValueError(f"the corpus has no tag {tag!r}; it has {known:.400}")
            return chr(_FIRST_LETTER + numbers.get(tag, len(numbers)))

        try:
            self._matches = cache(re.compile(_PART.sub(translated, pattern), re.DOTALL).fullmatch)
        except re.error as error:
            raise ValueError(f"the pattern {pattern!r} is malformed: {error.msg}") from None

    def matches(self, starts: Ints, length: int) -> Mask:
        """Whether the tags match, for so many tokens from each start."""
        sequences, numbers = IntegerNumbers(), np.zeros_like(starts)
        for place in range(length):
            numbers = sequences.numbers(packed(numbers, self._tags.ids[starts + place]) + 1)
        distinct, examples, inverse = np.unique(numbers, return_index=True, return_inverse=True)
        tags = self._tags.ids[starts[examples, None] + np.arange(length)].tolist()
        texts = ("".join(chr(_FIRST_LETTER + tag) for tag in row) for row in tags)
        return np.fromiter(map(self._matches, texts), bool, len(distinct))[inverse]


def _tags_of(contents: Contents) -> Layer:
    if "tag" in contents.layers:
        return contents.layers["tag"]
    words = [word for word in contents.words if isinstance(word, tuple) and len(word) > 1]
    if len(words) < len(contents.words):
        raise ValueError(
            "a pattern needs tags: a corpus from read_conllu, read_vertical or spaCy, or tokens "
            "that are (word, tag) tuples"
        )
    tags = VocabularyBuilder()
    numbers = tags.ids_of([word[1] for word in words])
    return Layer(tags.build(), numbers[contents.ids])
