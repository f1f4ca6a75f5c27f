"""Patterns of tags, such as ``(ADJ|NOUN)+ NOUN``."""

import numpy as np

from ..store.contents import Contents, Layer
from ..store.numbering import IntegerNumbers
from ..store.ragged import Ints, Mask, narrowed, packed
from ..store.vocabulary import VocabularyBuilder
from .grammar import PatternReader
from .matcher import match_whole
from .patterns import ANY_TOKEN, NO_TOKEN, Among, Pattern

_UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class TagPattern(PatternReader):
    """A regular expression whose letters are tags. ``.`` stands for any tag."""

    kind = "pattern"

    def __init__(self, pattern: str, contents: Contents) -> None:
        super().__init__(pattern)
        if (tags := tags_of(contents)) is None:
            raise ValueError(f"a pattern needs tags: {WHERE_TAGS_ARE}")
        self._tags = tags
        self._pattern = self.read()

    def token(self) -> Pattern | None:
        if not (found := self.take(r"([^\s()|+*?{}]+)")):
            return None
        tag, numbers = found[1], self._tags.vocabulary.numbers
        if tag in numbers:
            return Among(self._tags, np.array([numbers[tag]]))
        if tag == ".":
            return ANY_TOKEN
        if tag in _UNIVERSAL_TAGS.split() and not numbers.keys().isdisjoint(["NOUN", "VERB"]):
            return NO_TOKEN
        known = ", ".join(sorted(map(str, numbers))) or "none"
        raise ValueError(f"the corpus has no tag {tag!r}; it has {known:.400}")

    def matches(self, starts: Ints, length: int) -> Mask:
        """Whether the tags match, for so many tokens from each start."""
        sequences, numbers = IntegerNumbers(), np.zeros_like(starts)
        for place in range(length):
            numbers = sequences.numbers(packed(numbers, self._tags.ids[starts + place]) + 1)
        _, examples, inverse = np.unique(numbers, return_index=True, return_inverse=True)
        return match_whole(self._pattern, starts[examples], length)[inverse]


WHERE_TAGS_ARE = (
    "a corpus from read_conllu, read_vertical, read_tagged or spaCy, or tokens that are "
    "(word, tag) tuples"
)


def tags_of(contents: Contents) -> Layer | None:
    """The layer of tags, or else the tags in tokens that are (word, tag) tuples, or else None."""
    if "tag" in contents.layers:
        return contents.layers["tag"]
    words = [word for word in contents.words if isinstance(word, tuple) and len(word) > 1]
    if len(words) < len(contents.words):
        return None
    tags = VocabularyBuilder()
    numbers = tags.ids_of([word[1] for word in words])
    return Layer(tags.build(), narrowed(numbers, int(numbers.max(initial=0)))[contents.ids])
