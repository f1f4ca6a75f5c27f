"""The words of a corpus, each with its number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, islice
from operator import itemgetter
from struct import Struct
from typing import Any
from unicodedata import category

import numpy as np

from ...arrays.arithmetic import spans
from .ragged import Mask, WordIds

#: This many tokens stay in the processor's cache from being gathered until they are looked up.
TOKENS_AT_A_TIME = 1 << 14


#: The keyword arguments of the `Tokenizer` that some text was read with.
TextRules = Mapping[str, Any]
#: Each merging that some text has been through: its phrases, and its delimiter.
Merges = Sequence[tuple[Sequence[Sequence[Hashable]], str]]


class Vocabulary:
    """Distinct words, numbered from 0. It never changes once it is built."""

    def __init__(self, words: Iterable[Hashable], text_options: TextRules | None = None) -> None:
        self.words, self.text_options = tuple(words), text_options

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.words)

    @cached_property
    def numbers(self) -> Mapping[Hashable, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def spellings(self) -> Sequence[Hashable]:
        """The words, with each (word, tag) tuple cut down to its word."""
        if set(map(type, self.words)) <= {str}:
            return self.words
        return [word[0] if isinstance(word, tuple) and word else word for word in self.words]

    @cached_property
    def punctuation(self) -> Mask:
        options = self.text_options or {}
        if options.get("symbols") and not (options["tokenizer"] or options["is_tokenized"]):
            return np.zeros(len(self), bool)  # such tokens as % and ** were asked for as words
        return self.where(is_punctuation)

    def where(self, test: Callable[[Hashable], object]) -> Mask:
        """Which words have a spelling that passes the test."""
        return np.fromiter(map(test, self.spellings), bool, len(self))

    def words_of(self, ids: WordIds) -> list[Hashable]:
        return list(map(self.words.__getitem__, ids.tolist()))


def is_punctuation(word: Hashable) -> bool:
    """Whether a token is only punctuation, as in a treebank or in a user's own tokens."""
    if not isinstance(word, str) or word[:1].isalnum():
        return False
    return bool(word) and all(category(c)[0] == "P" or c == "`" for c in word)


class VocabularyBuilder:
    """Numbers words from 0 as they are first looked up."""

    def __init__(self, known: Sequence[Hashable] = ()) -> None:
        """The `known` words are distinct, and keep their numbers."""
        # Not a subclass: that would slow every lookup by a third.
        self._numbers = defaultdict(count(len(known)).__next__, zip(known, count()))

    def ids_of(self, tokens: Sequence[Hashable]) -> WordIds:
        if len(tokens) > 2 * TOKENS_AT_A_TIME:
            parts = spans(len(tokens), TOKENS_AT_A_TIME)
            return np.concatenate([self.ids_of(tokens[part]) for part in parts])
        numbers = self._numbers
        try:
            # The quickest way from a dict to an array. One key alone would not give a tuple.
            ids = itemgetter(*tokens)(numbers) if len(tokens) > 1 else [numbers[x] for x in tokens]
        except TypeError as error:
            raise TypeError(
                f"a token must be a string or another hashable value ({error}); pass a flat "
                "iterable of sentences, each a sequence of tokens"
            ) from None
        return np.frombuffer(Struct(f"{len(ids)}i").pack(*ids), np.int32)

    def words_since(self, known: int) -> list[Hashable]:
        """The words with numbers from `known` on."""
        return list(islice(reversed(self._numbers), len(self._numbers) - known))[::-1]

    def build(self, text_options: TextRules | None = None) -> Vocabulary:
        return Vocabulary(self._numbers, text_options)
