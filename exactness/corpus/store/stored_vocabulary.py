"""The words of a saved corpus, on which no more work is done than a question needs."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from itertools import count
from weakref import ref

from .ragged import Bytes, Mask
from .values import decoded
from .vocabulary import TextRules, Vocabulary

# Building a dict of all the words takes about as long as searching through them so many times.
_SEARCHES_WORTH_A_DICT = 12


class StoredVocabulary(Vocabulary):
    """Its words are decoded when they are first needed."""

    def __init__(self, words: Bytes, punctuation: Mask, text_options: TextRules | None) -> None:
        self._encoded, self.punctuation, self.text_options = words, punctuation, text_options

    def __len__(self) -> int:
        return len(self.punctuation)

    def __reduce__(self) -> tuple[object, ...]:
        return Vocabulary, (self.words, self.text_options)  # a ranking's pickle holds one

    @cached_property
    def words(self) -> tuple[Hashable, ...]:  # type: ignore[override]
        return decoded(self._encoded)

    @cached_property
    def numbers(self) -> Mapping[Hashable, int]:
        return _Searched(self)


class _Searched(Mapping[Hashable, int]):
    """It searches for the first few words that are asked for, and then gives way to a dict."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # A cycle of references would keep the file mapped after the corpus is dropped.
        self._vocabulary, self._words = ref(vocabulary), vocabulary.words
        self._found: dict[Hashable, int] = {}  # -1 for a word that is absent
        self._is_complete = False

    def __getitem__(self, word: Hashable) -> int:
        if word not in self._found and not self._is_complete:
            self._look_for(word)
        if (number := self._found[word]) < 0:
            raise KeyError(word)
        return number

    def _look_for(self, word: Hashable) -> None:
        if len(self._found) >= _SEARCHES_WORTH_A_DICT:
            self._found, self._is_complete = dict(zip(self._words, count())), True
            if (vocabulary := self._vocabulary()) is not None:
                vocabulary.numbers = self._found
            return
        try:
            self._found[word] = self._words.index(word)
        except ValueError:
            self._found[word] = -1

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)
